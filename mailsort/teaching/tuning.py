"""The numbers that `benchmarks/teaching.py` chose."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TeachingTuning:
    votes: float = 0.25
    """This and the next seven weigh the parts of the kernel, and sum to 1."""
    topic: float = 0.15
    topic_in_season: float = 0.13
    close_topic: float = 0.1
    text: float = 0.12
    subject: float = 0.05
    people_in_season: float = 0.12
    sender: float = 0.08
    topic_sharpness: float = 2
    close_topic_sharpness: float = 12
    season_days: float = 150
    across_settled: float = 0.4
    """What is left of the kernel between a list's or a sender's folder and the other mail."""
    noise: float = 0.05
    least_score: float = 0.27
    """A thread whose best answer scores less keeps its folder."""
    doubt_power: float = 1.5
    """How strongly questions favour doubtful mail."""
    rival_weight: float = 2
    """A thread's doubt is 1, less its best score, plus so many times its second best."""
    settled_doubt: float = 0.3
    """What is left of it for the mail of a list, a sender or an existing folder."""
    least_likeness: float = 0.6
    """To follow an edit, a thread needs this kernel value with mail that the user moved."""
    least_lead: float = 0.1
    """It must also be that much more like the moved mail than like its own folder."""


TUNING = TeachingTuning()
