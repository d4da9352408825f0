import time
from datetime import datetime

import pytest

from mailsort.errors import UsageError
from mailsort.times import parse_age, parse_period


@pytest.mark.parametrize(
    ("text", "days"), [("3d", 3), (" 2 Weeks ago", 14), ("6mo", 182.64), ("2Y", 730.5), ("36h", 1.5)]
)
def test_ages(text, days):
    assert (time.time() - parse_age(text)) / 86400 == pytest.approx(days, abs=0.01)


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("2032", (2032, 1, 1), (2033, 1, 1)),
        ("2031", (2031, 1, 1), (2032, 1, 1)),
        ("2031-2", (2031, 2, 1), (2031, 3, 1)),
        ("2031/12", (2031, 12, 1), (2032, 1, 1)),
        ("2031.05.31", (2031, 5, 31), (2031, 6, 1)),
    ],
)
def test_years_months_and_days(text, start, end):
    assert parse_period(text) == (datetime(*start).timestamp(), datetime(*end).timestamp())


@pytest.mark.parametrize("text", ["6m", "01/02/2031", "soon", "", "2031-02-30", "3 parsecs", "9999"])
def test_what_is_ambiguous_or_no_time_is_refused(text):
    with pytest.raises(UsageError):
        parse_age(text)
