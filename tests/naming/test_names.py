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


def describe(**fields):
    """A folder of 20 messages among 40 others. `{}` in a field is a word that differs each time."""
    inside = [
        ME
        | {"sender": f"{word}@{word}.example"}
        | {
            key: value.replace("{}", word) if isinstance(value, str) else value
            for key, value in fields.items()
        }
        for word in FILLER[:20]
    ]
    outside = [
        ME | {"sender": f"{word}@{word}.example", "words": "weather forecast"} for word in FILLER[20:60]
    ]
    return Describer(corpus_of(*inside, *outside)).describe(np.arange(20), np.ones(60))


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"list_id": "samba-technical.lists.example.org", "subject": "Patch {}"}, "samba-technical"),
        ({"list_id": "dev.larkdb.example", "subject": "Patch {}"}, "larkdb-dev"),
        ({"sender": "noreply@mail.bahn.example", "sender_name": "Deutsche Bahn"}, "Deutsche Bahn"),
        ({"sender": "hi@saltsimmer.example", "sender_name": "Salt & Simmer"}, "Salt and Simmer"),
        ({"sender": "info@north-gate.example"}, "North Gate"),
        ({"sender": "jo@gmail.com", "sender_name": "Marsh, Jo"}, "Jo Marsh"),
        ({"sender_name": "{} Quill", "subject": "Birthday {}"}, "Family"),
        ({"sender": "{}@firm.example", "subject": "Heron {}"}, "Heron"),
        ({"subject": "{} red rock expansion"}, "Red rock expansion"),
        ({"subject": "HOCKEY {}"}, "Hockey"),
        ({"subject": "Ada Quill: 2019 January tickets.pdf FW-123 {}"}, "Tickets"),
        ({"subject": "Prüfung {}", "words": "und die nicht eine oder aber"}, "Pruefung"),
    ],
)
def test_the_best_name(fields, name):
    assert describe(**fields).names[0] == name


def test_terms_are_whole_words_that_the_folder_has_more_of():
    terms = describe(words="batteries 12345 ada weather").terms
    assert terms[0].word == "batteries"
    assert {term.word for term in terms}.isdisjoint({"batteri", "battery", "12345", "ada", "forecast"})


def test_chinese_terms_and_names_are_whole_words():
    described = describe(subject="羽毛球 {}", words=" ".join(words_of("羽毛球，体育馆 racket")))
    assert sorted(term.word for term in described.terms) == ["racket", "体育馆", "羽毛球"]
    assert sorted(described.names) == ["Racket", "TiYuGuan", "YuMaoQiu"]


def test_a_chinese_sentence_that_all_the_mail_repeats_is_the_last_name_offered():
    described = describe(words=" ".join(words_of("一切疑问请致电客服，账单，银行，利息")))
    assert set(described.names) == {"ZhangDan", "YinXing", "LiXi"}


def test_three_names_are_offered():
    first, *others = describe(subject="Hockey {}", words="puck goalie").names
    assert (first, set(others)) == ("Hockey", {"Puck", "Goalie"})


def test_a_name_that_is_taken_gives_way_to_the_next_and_then_to_a_number():
    assert distinct_names([["Cars", "Ford"], ["Cars", "Ford"], ["Cars"]], ["cars"]) == [
        "Ford",
        "Cars 2",
        "Cars 3",
    ]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text(min_size=1) | st.sampled_from(["Sent", "new", "../x", "INBOX", "2020"]), max_size=4))
def test_any_words_give_legal_and_distinct_names(words):
    offer = offer_names([], [], words)
    names = distinct_names([offer] * 5, [])
    assert len({name.lower() for name in names}) == 5
    assert not any(map(name_problem, [*offer, *names]))
