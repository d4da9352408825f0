"""When a message is unlike its sender's others."""

import pytest

from mailsort.filing.unusual import is_unusual
from mailsort.reading.message import Message

TEMPLATE = [f"statement {month} is ready" for month in range(6)]
VARIED = ["lunch today", "about the shed", "photos", "train times", "happy birthday", "keys found"]


@pytest.mark.parametrize(
    ("history", "subject", "kind", "expected"),
    [
        (TEMPLATE, "card frozen", "notification", True),
        ([*TEMPLATE, "card frozen"], "card frozen", "notification", True),
        (TEMPLATE, "statement 99 is ready", "notification", False),
        (TEMPLATE[:4], "card frozen", "notification", False),
        (TEMPLATE, "card frozen", "newsletter", False),
        (TEMPLATE, "Re: card frozen", "person", False),
        (VARIED, "card frozen", "person", False),
    ],
)
def test_only_a_break_in_a_pattern_counts(history, subject, kind, expected):
    earlier = [Message(str(number), each) for number, each in enumerate(history)]
    assert is_unusual(Message("new", subject, "a@b.example", kind=kind), lambda sender: earlier) == expected
