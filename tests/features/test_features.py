"""From messages to threads, lists, terms and units."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailsort.arrays import UNASSIGNED
from mailsort.features import counts
from mailsort.features.subjects import topic_of
from mailsort.features.units import find_units
from mailsort.features.vocabulary import Vocabulary
from mailsort.reading.words import words_of
from tests.proposing.mailboxes import FILLER, corpus_of

DAY = 86400


def terms_of(*texts):
    lexicon = corpus_of(*({"words": " ".join(words_of(text))} for text in texts)).lexicon
    return dict(zip(lexicon.words, lexicon.terms.tolist(), strict=True))


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("Re: [dev] AW: Fwd: Release", ("Release", True)),
        ("RE[2]: Release ", ("Release", True)),
        ("回复：发布", ("发布", True)),
        ("[dev] Recipe: soup", ("Recipe: soup", False)),
        ("", ("", False)),
    ],
)
def test_prefixes_are_no_part_of_the_topic(subject, expected):
    assert topic_of(subject) == expected


def test_replies_to_a_missing_message_are_one_thread():
    corpus = corpus_of({"references": ("gone",)}, {"message_id": "other"}, {"references": ("gone", "lost")})
    assert corpus.threads.tolist() == [0, 1, 0]


def test_a_subject_links_a_reply_for_a_month():
    subjects = {0: "Summer party plans", 3: "Re: Summer party plans", 400: "Re: Summer party plans"}
    corpus = corpus_of(*({"subject": subject, "date": day * DAY} for day, subject in subjects.items()))
    assert corpus.threads.tolist() == [0, 0, 1]


def test_a_short_subject_links_only_people_who_wrote_to_each_other():
    corpus = corpus_of(
        {"subject": "Hi", "sender": "a", "recipients": ("b",)},
        {"subject": "Re: Hi", "sender": "b", "recipients": ("a",)},
        {"subject": "Re: Hi", "sender": "c", "recipients": ("d",)},
    )
    assert corpus.threads.tolist() == [0, 0, 1]


def test_a_mailer_that_repeats_its_message_id_makes_no_thread():
    assert corpus_of(*[{"message_id": "same"}] * 10).threads.tolist() == list(range(10))


def test_words_are_stemmed_and_stopped_in_their_own_language():
    english, german = (
        "the invoices and the invoice",
        "die Rechnungen und die Rechnung sind nicht von dem Mann",
    )
    terms = terms_of(english, english, german, german)
    assert terms["invoices"] == terms["invoice"] != UNASSIGNED
    assert terms["rechnungen"] == terms["rechnung"] != UNASSIGNED
    assert {terms[word] for word in ("the", "und", "nicht")} == {UNASSIGNED}


def test_chinese_and_japanese_have_terms():
    terms = terms_of("请查收发票", "发票已寄出", "会議の予定", "明日の会議")
    assert UNASSIGNED not in (terms["发票"], terms["会議"])


def test_a_stop_word_in_many_subjects_is_kept_unless_it_is_grammar():
    lexicon = corpus_of(*[{"subject": "Your order"}] * 10).lexicon
    assert dict(zip(lexicon.words, lexicon.terms.tolist(), strict=True)) == {"your": UNASSIGNED, "order": 0}


@pytest.mark.parametrize(("senders", "kept"), [(1, True), (10, False)])
def test_what_many_senders_repeat_is_a_footer_and_what_one_repeats_is_not(senders, kept):
    chance = random.Random(0)
    corpus = corpus_of(
        *(
            {
                "sender": str(number % senders),
                "subject": FILLER[100 + number],
                "words": " ".join(chance.choices(FILLER[200:], k=20) + FILLER[:20]),
            }
            for number in range(10)
        )
    )
    assert bool(corpus.counts.text[:, [corpus.counts.words.index(FILLER[5])]].sum()) == kept


@pytest.mark.parametrize(
    ("varied", "count"), [({}, 8), ({"sender": "{}@example.org"}, 50), ({"subject": "{}"}, 50)], ids=str
)
def test_the_issues_of_one_report_are_a_few_units(varied, count):
    report = {"sender": "cron@example.org", "words": " ".join(FILLER[:7])}
    issues = [
        report
        | {"subject": f"Backup {number}"}
        | {key: text.replace("{}", word) for key, text in varied.items()}
        for number, word in enumerate(FILLER[100:150])
    ]
    assert len(find_units(corpus_of(*issues), np.arange(50)).sizes) == count


def test_the_date_of_a_unit_ignores_messages_without_one():
    corpus = corpus_of(*({"references": ("first",), "date": day * DAY} for day in (10, 0, 12)), {})
    assert find_units(corpus, np.arange(4)).days.tolist() == [11, 0]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.lists(st.text("ab é日", max_size=40), max_size=5), max_size=3))
def test_each_word_has_one_number_from_block_to_block(blocks):
    vocabulary = Vocabulary()
    numbered = [vocabulary.number(texts) for texts in blocks]
    words = vocabulary.words()
    assert len(set(words)) == len(words)
    for texts, (numbers, places) in zip(blocks, numbered, strict=True):
        expected = [(place, word) for place, text in enumerate(texts) for word in text.split()]
        assert [(place, words[number]) for place, number in zip(places, numbers, strict=True)] == expected


def test_words_are_counted_in_every_block(monkeypatch):
    monkeypatch.setattr(counts, "BLOCK", 2)
    found = corpus_of(
        {"subject": "Tea", "words": "tea tea", "quoted_words": "tea cake"}, {}, {"words": "jam tea"}
    ).counts
    table = dict(zip(found.words, found.text.toarray().T.tolist(), strict=True))
    assert table == {"tea": [3.5, 0, 1], "cake": [0.5, 0, 0], "jam": [0, 0, 1]}
