"""The numbers that `benchmarks/teaching.py` chose."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TeachingTuning:
    topic: float = 0.45
    """This and the next five weigh the parts of the kernel, and sum to 1."""
    topic_in_season: float = 0.15
    cluster: float = 0.15
    text: float = 0.1
    people_in_season: float = 0.1
    sender: float = 0.05
    topic_sharpness: float = 2
    season_days: float = 150
    across_settled: float = 0.4
    """What is left of the kernel between a list's or a sender's folder and the other mail."""
    noise: float = 0.05
    least_score: float = 0.27
    """A thread whose best answer scores less keeps its folder."""
    doubt_power: float = 1.5
    """How strongly questions favour the mail whose best two answers score alike."""
    least_likeness: float = 0.6
    """To follow an edit, a thread needs this kernel value with mail that the user moved."""
    least_lead: float = 0.1
    """It must also be that much more like the moved mail than like its own folder."""


TUNING = TeachingTuning()
