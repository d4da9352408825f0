"""The classifier's tuned numbers. The weights of the features are in `prior.py`."""

from typing import NamedTuple

import numpy as np

from mailsort.arrays import Floats


class ClassifierTuning(NamedTuple):
    # Examples
    filed_weight: float = 0.7
    """Of a message that mailsort filed, where one that was found in its folder has 1."""
    moved_weight: float = 1.5
    """Of one that the user moved."""
    presumed_weight: float = 0.3
    """Of one that may be in the inbox only because nobody has filed it yet."""
    backlog_probability: float = 0.5
    """Inbox mail that is this likely to fit a folder is no counter-example."""
    half_life: float = 0.15
    """An example's weight halves over this share of all the examples..."""
    oldest_weight: float = 0.2
    """...on top of this constant."""
    balance: float = 0.5
    """It is divided by this power of the size of its class."""

    # Vectors and the SVM
    subject_scale: float = 2.5
    party_scale: float = 1.7
    """Subjects and addresses say more about where people file a message than about its topic."""
    svm_cost: float = 0.6
    blank_weight: float = 0.05
    """Of the empty counter-example, as a share of all the examples."""

    # Features
    neighbours: int = 20
    indexed_terms: int = 60
    recent: int = 150
    """Counted in examples: the time constant of the features that favour recent mail."""
    longest_idle: int = 365
    """Days. A folder that has had no mail for longer is no less likely for it."""
    fading: float = 0.75
    """An example's vote for a trait shrinks by this factor with each later one that has the trait."""
    settled_list: int = 2
    settled_robot: int = 4
    """A list or automated sender is settled after so many messages in one folder and none elsewhere."""

    # Themes
    least_threads: int = 8
    """A folder with fewer is too small to be called a junk drawer."""
    theme_source: float = 0.9
    """A folder has a theme if this share is from one list or sender..."""
    theme_cosine: float = 0.3
    """...or its mail has this mean cosine."""
    theme_contrast: tuple[float, float] = (1.8, 1.3)
    """It stands out from all other mail, and from the unfiled, if it is so many times as like itself..."""
    theme_kappa: tuple[float, float] = (0.15, 0.08)
    """...or has this kappa with its nearest neighbours."""
    theme_margin: float = 4.0
    """Both are raised by this share over its number of threads, as a few can be alike by chance."""

    # Calibration
    prior_strength: float = 50.0
    """The L2 penalty for leaving the prior weights. A few hundred validation messages outweigh it."""
    validation_decay: float = 2.0
    """The oldest validation message weighs exp(-this), and the newest 1."""
    company_span: int = 60
    """Counted in messages: the time constant of an arrival's company."""

    # Thresholds
    most_doubt: float = 3.4
    """The doubt that one filing may have, as a multiple of the share of mistakes that the user allows."""
    most_doubt_in_pile: float = 4.0
    """The same in a proposal, which the user sees before any mail moves."""
    narrow_caution: float = 2.1
    """Log odds that are added to the threshold, divided by the number of other folders..."""
    unfiled_per_folder: int = 20
    """...of which so many unfiled examples count as one."""
    usual_drift: float = 0.05
    drift_caution: float = 10.0
    usual_surge: float = 0.3
    surge_caution: float = 2.0
    """Log odds that are added for each unit of drift, and of surge, beyond the usual."""
    surge_slack: int = 10
    """Added to the messages that a folder gets and to those expected, before they are compared."""
    filings_watched: int = 30
    """So many of a folder's last filings show whether its threshold is too low."""

    # Lessons
    lesson_cosine: float = 0.5
    """A message follows a lesson only if their sets of words are this alike..."""
    nearness_to_follow: float = 0.8
    """...and the lesson is this near, relative to the nearest example of another folder."""
    nearness_to_doubt: float = 0.6
    outvoted: int = 3
    """A lesson lapses once so many later messages of its sender are elsewhere."""

    def recency(self, count: int) -> Floats:
        """The weights of so many validation messages, oldest first."""
        return np.exp(np.linspace(-self.validation_decay, 0, count))


TUNING = ClassifierTuning()
