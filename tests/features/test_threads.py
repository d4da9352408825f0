import random

import pytest

from mailsort.features.subjects import topic_of
from mailsort.features.threads import find_threads, thread_key
from mailsort.reading.message import Message

DAY = 86400
PLANS = "Summer party plans"


def mail(*fields):
    """To the user, and each from a stranger unless it says otherwise."""
    return [
        Message(
            **{"key": f"key{n}", "message_id": f"id{n}", "sender": f"p{n}@host{n}.example", "date": n}
            | {"recipients": ("me@home.example",)}
            | each
        )
        for n, each in enumerate(fields)
    ]


def threads(*fields):
    return find_threads(mail(*fields)).tolist()


@pytest.mark.parametrize(
    "prefix",
    [
        "Re :",
        "R:",
        "RES:",
        "Antwort:",
        "Ynt:",
        "Отв:",
        "ΑΠ:",
        "Vá:",
        "회신:",
        "Re^2:",
        "RE(3):",
        "Trả lời:",
        "EXTERNAL: RE:",
        "*EXT* Re:",
        "[EXT] - AW:",
    ],
)
def test_reply_prefixes_and_gateway_tags(prefix):
    assert topic_of(f"{prefix} Rota") == ("Rota", True)


@pytest.mark.parametrize("subject", ["Recipe: soup", "External audit", "Ride: Sunday"])
def test_other_words_belong_to_the_topic(subject):
    assert topic_of(subject) == (subject, False)


def test_an_unknown_prefix_counts_before_the_subject_of_another_message():
    assert threads({"subject": PLANS, "sender": "a"}, {"subject": f"Jibu: {PLANS}", "sender": "a"}) == [0, 0]


@pytest.mark.parametrize(
    ("first", "reply", "expected"),
    [
        ({}, {}, [0, 1]),
        ({"sender": "a@gmail.com"}, {"sender": "b@gmail.com"}, [0, 1]),
        ({"sender": "a@club.example"}, {"sender": "b@mail.club.example"}, [0, 0]),
        ({"sender": "a"}, {"recipients": ("a",)}, [0, 0]),
        ({"recipients": ("me", "c")}, {"recipients": ("me", "c")}, [0, 0]),
        ({"list_id": "plots"}, {"list_id": "plots"}, [0, 0]),
        ({"recipients": ()}, {"recipients": ()}, [0, 0]),
    ],
)
def test_a_subject_joins_only_people_who_have_to_do_with_each_other(first, reply, expected):
    assert threads({"subject": PLANS} | first, {"subject": f"Re: {PLANS}"} | reply) == expected


def test_a_reply_finds_its_thread_past_a_stranger_and_the_next_report_starts_its_own():
    report = {"subject": "Weekly report", "sender": "a"}
    reply = {"subject": "Re: Weekly report", "recipients": ("a",)}
    assert threads(report, {"subject": "Weekly report"}, reply, report | {"date": 7 * DAY}) == [0, 1, 0, 2]


@pytest.mark.parametrize("lacks_in_reply_to", [True, False])
@pytest.mark.parametrize("fixed", ["account-7", "id0"])
def test_one_references_value_on_unrelated_mail_makes_no_thread(fixed, lacks_in_reply_to):
    notice = {"references": (fixed,), "lacks_in_reply_to": lacks_in_reply_to}
    notices = [notice | {"subject": f"Notice {n}", "date": 2 * n * DAY} for n in range(1, 4)]
    assert threads({"subject": "Welcome"}, *notices) == [0, 1, 2, 3]


def test_receipts_with_one_subject_and_references_value_answer_nothing():
    assert threads(
        *[{"subject": "Your receipt", "references": ("shop",), "lacks_in_reply_to": True}] * 2
    ) == [0, 1]


def test_a_series_and_a_renamed_reply_stay_with_their_parent():
    patch = {"subject": "[PATCH 1/2] Oil the gate", "references": ("id0",)}
    reply = {"subject": "Re: Hinges", "references": ("id0",), "date": 9 * DAY}
    assert threads({"subject": "[PATCH 0/2] Gates"}, patch, reply) == [0, 0, 0]


def test_the_id_that_a_bridge_adds_does_not_part_a_reply_from_the_first_message():
    first = {"subject": "Saturday", "references": ("a@bridge",), "lacks_in_reply_to": True}
    assert (
        len(set(map(thread_key, mail(first, {"subject": "Re: Saturday", "references": ("id0", "b@bridge")}))))
        == 1
    )


@pytest.mark.parametrize("seed", range(20))
def test_messages_with_one_key_are_one_thread(seed):
    choose = random.Random(seed)
    messages = mail(
        *(
            {
                "subject": choose.choice(["", "Re: "]) + choose.choice(["Rota", "Seeds"]),
                "references": tuple(
                    choose.sample(["id0", "id1", "id2", "gone", "lost"], choose.randrange(3))
                ),
                "lacks_in_reply_to": choose.random() < 0.5,
                "date": choose.randrange(90) * DAY,
            }
            for _ in range(12)
        )
    )
    found = {}
    for message, thread in zip(messages, find_threads(messages), strict=True):
        assert found.setdefault(thread_key(message), thread) == thread
