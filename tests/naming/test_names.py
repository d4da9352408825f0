"""The terms and names of a folder."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailsort.maildir.names import name_problem
from mailsort.naming.descriptions import Describer
from mailsort.naming.names import distinct_names, offer_names
from mailsort.reading.words import words_of
from tests.proposing.mailboxes import FILLER, corpus_of

ME = {"recipients": ("ada.quill@example.org",), "recipient_name": "Ada Quill"}
OTHERS = [
    ME | {"sender": f"{word}@{word}.example", "words": "weather forecast"} for word in FILLER[1000:1060]
]


def describer_of(*groups):
    """Twenty messages for each group of fields, among others. `{}` is a word that differs each time."""
    inside = [
        ME
        | {"sender": f"{word}@{word}.example"}
        | {key: value.replace("{}", word) for key, value in fields.items()}
        for number, fields in enumerate(groups)
        for word in FILLER[20 * number : 20 * number + 20]
    ]
    return Describer(corpus_of(*inside, *OTHERS))


def describe(*groups, **fields):
    groups = groups or [fields]
    size = 20 * len(groups)
    return describer_of(*groups).describe(np.arange(size), np.ones(size + len(OTHERS)))


def text(sentence):
    return " ".join(words_of(sentence))


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"kind": "list", "list_id": "dev.larkdb.example", "subject": "Patch {}"}, "larkdb-dev"),
        (
            {"kind": "travel", "sender": "a@mail.bahn.example", "sender_name": "Deutsche Bahn"},
            "Deutsche Bahn",
        ),
        ({"sender": "info@north-gate.example"}, "North Gate"),
        ({"sender": "jo@gmail.com", "sender_name": "Marsh, Jo"}, "Jo Marsh"),
        ({"sender_name": "{} Quill", "subject": "Birthday {}"}, "Family"),
        ({"sender": "{}@firm.example", "subject": "Heron {}"}, "Heron"),
        ({"subject": "{} red rock expansion"}, "Red Rock Expansion"),
        ({"subject": "El Paso {}"}, "El Paso"),
        ({"subject": "HOCKEY {}"}, "Hockey"),
        ({"subject": "Ada Quill: 2019 January tickets.pdf FW-123 {}"}, "Tickets"),
        ({"subject": "Prüfung {}", "words": "und die nicht eine oder aber"}, "Prüfung"),
        ({"subject": "羽毛球 {}"}, "羽毛球"),
        ({"subject": "セキュリティについて {}"}, "セキュリティ"),
        ({"subject": "{}", "words": "telescope"}, "Telescope"),
    ],
)
def test_the_best_name(fields, name):
    assert describe(**fields).names[0] == name


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"subject": "Hello {}"}, "General"),
        ({"subject": "Bullshit {}"}, "General"),
        ({"subject": "Urgent update {}"}, "General"),
        ({"sender": "{}@runtogetherdomain.example"}, "General"),
        ({"sender": "ellie.{}@gmail.com", "subject": "Ellie {}"}, "Personal"),
        ({"sender": "jo@gmail.com", "sender_name": "Jo"}, "Personal"),
        ({"kind": "receipt"}, "Receipts"),
        ({"subject": "{}", "words": "flight hotel"}, "Travel"),
    ],
)
def test_a_plain_name_is_better_than_a_bad_one(fields, name):
    assert describe(**fields).names[0] == name


def test_a_folder_is_named_in_the_plural_if_other_subjects_use_that():
    describer = describer_of({"subject": "Turbine {}"}, {"subject": "Turbines {}"})
    assert describer.names(np.arange(20))[0] == "Turbines"


def test_a_phrase_must_cover_the_folder():
    chess, rowing, nothing = ({"subject": subject} for subject in ("Chess {}", "Rowing {}", "{}"))
    assert describe(rowing, rowing, rowing, chess).names[0] == "Rowing"
    assert describe(rowing, chess).names[0] == "Chess & Rowing"
    assert describe(rowing, *[nothing] * 9).names[0] == "General"


def test_a_parent_is_named_by_what_all_its_children_share_and_they_by_the_rest():
    describer = describer_of({"subject": "Heron budget {}"}, {"subject": "Heron firmware {}"})
    children = [np.arange(20), np.arange(20, 40)]
    assert describer.parent_names(children)[0] == "Heron"
    assert [describer.names(rows, parent="Heron")[0] for rows in children] == ["Budget", "Firmware"]


def test_subfolders_do_not_repeat_their_parents_theme():
    describer = describer_of({"subject": "Agreement {}: Heron"})
    assert "Agreement" not in describer.names(np.arange(20), parent="Contracts")


def test_a_parent_is_not_named_after_its_largest_child_alone():
    describer = describer_of(*[{"subject": "Rowing {}"}] * 3, {"subject": "Chess {}"})
    assert describer.parent_names([np.arange(60), np.arange(60, 80)])[0] == "Rowing & More"
    assert describer.names(np.arange(60), parent="Rowing & More")[0] == "Rowing"


def test_the_parent_of_colleagues_topics_is_work_however_much_machines_send():
    topics = ("Rowing", "Chess", "Opera")
    colleagues = [{"sender": "{}@acme.example", "subject": f"{topic} Acme {{}}"} for topic in topics]
    describer = describer_of(*colleagues, *[{"kind": "notification"}] * 10)
    assert describer.parent_names(np.split(np.arange(60), 3))[0] == "Work"


def test_one_repository_of_a_code_host_is_named_after_the_repository():
    host = {"kind": "notification", "sender": "notifications@github.com"}
    groups = [
        host | {"list_id": f"{name}.github.com", "list_name": f"kim/{name}"} for name in ("plots", "dots")
    ]
    assert describer_of(*groups).names(np.arange(20))[0] == "plots"


def test_terms_are_whole_words_that_the_folder_has_more_of():
    terms = describe(words="batteries 12345 ada weather").terms
    assert terms[0].word == "batteries"
    assert {term.word for term in terms}.isdisjoint({"batteri", "battery", "12345", "ada", "forecast"})


@pytest.mark.parametrize(
    ("subject", "body", "terms"),
    [
        ("羽毛球", "羽毛球，体育馆 racket", {"羽毛球", "体育馆", "racket"}),
        ("セミナーを開催します", "セミナーを開催していました", {"セミナー", "開催"}),
        ("Spotkanie", "Witam, to jest spotkanie, ale nie tylko dla nas. Pozdrawiam", {"spotkanie"}),
        ("Güvenlik", "Merhabalar, güvenlik konusunda bir şey daha için selamlar", {"güvenlik"}),
    ],
)
def test_terms_are_content_words_in_any_language(subject, body, terms):
    assert {term.word for term in describe(subject=subject, words=text(body)).terms} == terms


def test_words_from_a_signature_are_no_terms_beside_those_of_the_subjects():
    described = describe(subject="puck goalie rink skate referee {}", words="suite boulevard")
    assert {term.word for term in described.terms} == {"puck", "goalie", "rink", "skate", "referee"}


def test_a_chinese_sentence_that_all_the_mail_repeats_is_no_name():
    described = describe(words=text("如有一切疑问请致电客服，账单，银行，利息"))
    assert set(described.names) == {"账单", "银行", "利息"}


def test_three_names_are_offered():
    first, *others = describe(subject="Hockey {}", words="puck goalie").names
    assert (first, set(others)) == ("Hockey", {"Puck", "Goalie"})


def test_a_name_that_is_taken_gives_way_to_the_next_and_then_to_a_number():
    offers = [["Cars", "Ford"], ["Cars", "Ford"], ["Cars"]]
    assert distinct_names(offers, ["cars"]) == ["Ford", "Cars 2", "Cars 3"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text(min_size=1) | st.sampled_from(["Sent", "new", "../x", "INBOX", "2020"]), max_size=4))
def test_any_words_give_legal_and_distinct_names(words):
    offer = offer_names(words)
    names = distinct_names([offer] * 5, [])
    assert len({name.lower() for name in names}) == 5
    assert not any(map(name_problem, [*offer, *names]))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(), st.text(), st.text(), st.text(), st.sampled_from(["person", "list", "notification"]))
def test_any_headers_give_legal_names(subject, sender, name, list_id, kind):
    described = describe(subject=subject, sender=sender, sender_name=name, list_id=list_id, kind=kind)
    assert described.names
    assert not any(map(name_problem, described.names))
