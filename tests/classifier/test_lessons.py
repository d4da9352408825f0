import pytest

from mailsort.classifier.decision import Example, Standing
from mailsort.classifier.lessons import Precedent, to_follow
from tests.filing.topics import parsed


@pytest.mark.parametrize(
    ("former", "unopposed", "favoured", "followed"),
    [
        ("Bank", False, "Bank", True),
        (None, True, None, True),
        (None, True, "Garden", True),
        (None, True, "Bank", False),
        (None, False, None, False),
    ],
)
def test_only_a_correction_overrules_the_model_and_the_senders_record(former, unopposed, favoured, followed):
    lesson = Example(parsed("Bank"), "Garden", Standing.MOVED, former)
    assert (to_follow([Precedent(lesson, 1, 1, unopposed)], favoured) is lesson) == followed
