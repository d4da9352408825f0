"""The confidence that filing a new message needs."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from mailsort.arrays import Floats
from mailsort.classifier.calibration import Ranking
from mailsort.classifier.decision import Prediction
from mailsort.classifier.reliability import TrackRecord
from mailsort.classifier.tuning import TUNING

_HABIT = 0.7
"""The value of a streak feature after eight messages."""


def by_folder(precision: float, lately: Sequence[Prediction], folders: Sequence[str | None]) -> Floats:
    """The threshold of each folder. `lately` is oldest first.

    Where the user has corrected more of a folder's last filings than `precision` allows, and one besides,
    the doubt that is tolerated there shrinks in proportion.
    """
    allowed, filed, corrected = 1 - precision, Counter[str | None](), Counter[str | None]()
    for each in reversed(lately):
        if each.filed and filed[each.folder] < TUNING.filings_watched:
            filed[each.folder] += 1
            corrected[each.folder] += each.corrected
    excess = np.array([corrected[name] / (allowed * filed[name] + 1) for name in folders])
    return np.asarray(1 - min(0.5, TUNING.most_doubt * allowed) / excess.clip(1))


def with_caution(needed: Floats, ranking: Ranking, record: TrackRecord, sizes: Floats) -> Floats:
    """Raises the threshold of each message where it may be of a topic that has no folder.

    That is likelier after a drift or a surge, and when the `sizes` of the classes show few folders and little
    unfiled mail: such a model has seen too little else to know where a folder ends.
    """
    others = np.count_nonzero(sizes[1:]) - 1 + sizes[0] / TUNING.unfiled_per_folder
    habitual = (ranking.feature("sender streak") >= _HABIT) & (ranking.feature("sender against") == 0)
    change = TUNING.drift_caution * record.drift(ranking) + TUNING.surge_caution * record.surge(ranking)
    caution = TUNING.narrow_caution / max(1, others) + change * ~habitual
    factor = np.exp(caution * (ranking.feature("settled") == 0))
    return np.asarray(needed * factor / (needed * factor + 1 - needed))
