"""The classifier's tuned numbers. The weights of the features are in `prior.py`."""

from typing import NamedTuple


class Tuning(NamedTuple):
    # Examples
    filed_weight: float = 0.7
    """Of a message that mailsort filed, where one that was found in its folder has 1."""
    moved_weight: float = 1.5
    """Of one that the user moved."""
    presumed_weight: float = 0.3
    """Of one that may be in the inbox only because nobody has filed it yet."""
    backlog_probability: float = 0.25
    """Inbox mail that is this likely to fit a folder is no counter-example."""
    half_life: float = 0.25
    """An example's weight halves over this share of all the examples..."""
    oldest_weight: float = 0.25
    """...on top of this constant."""

    # Vectors and the SVM
    subject_scale: float = 2.5
    party_scale: float = 1.2
    """Subjects and addresses say more about where people file a message than about its topic."""
    svm_cost: float = 0.6
    blank_weight: float = 0.05
    """Of the empty counter-example, as a share of all the examples."""

    # Features
    neighbours: int = 20
    indexed_terms: int = 60
    recent: int = 150
    """Counted in examples: the time constant of the features that favour recent mail."""
    fading: float = 0.75
    """An example's vote for a trait shrinks by this factor with each later one that has the trait."""
    settled_list: int = 2
    settled_robot: int = 4
    """A list or automated sender is settled after so many messages in one folder and none elsewhere."""

    # Calibration
    prior_strength: float = 30.0
    """The L2 penalty for leaving the prior weights. A few hundred validation messages outweigh it."""
    unknown_share: float = 0.07
    """The weight of the held-out-folder folds, relative to the chronological ones."""
    offset_strength: float = 3.0
    """The L2 penalty on each folder's offset."""

    # Thresholds. The errors are multiples of the share of mistakes that the user allows.
    mean_error: float = 0.8
    most_error: float = 5.0
    least_error: float = 0.6
    least_error_in_drift: float = 0.4
    usual_drift: float = 1.25
    """Near misses may be this much commoner than in validation before the threshold rises."""
    drift_gain: float = 8.0

    least_belonging: float = 0.3
    """See `Surroundings.belonging`."""

    # Lessons
    lesson_cosine: float = 0.5
    """A message follows a lesson only if their sets of words are this alike..."""
    nearness_to_follow: float = 0.8
    """...and the lesson is this near, relative to the nearest example of another folder."""
    nearness_to_doubt: float = 0.6
    outvoted: int = 3
    """A lesson lapses once so many later messages of its sender are elsewhere."""


TUNING = Tuning()
