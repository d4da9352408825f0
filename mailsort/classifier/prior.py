"""What each feature is worth, in log odds, until a mailbox's own folds say otherwise.

Fitted on public mailboxes of very different kinds and sizes, and rounded. Those say little about threads,
lists and robots, whose weights started from common sense. A feature that is left out starts at 0.
"""

PRIOR = {
    "base": 1.7,
    "score": 2.0,
    "low score": 2.3,
    "nearest": 0.9,
    "neighbours": 0.9,
    "recent share": -1.8,
    "size": -0.6,
    "trend": 0.5,
    "few folders": -1.8,
    "thread for": 1.5,
    "thread against": -1.5,
    "subject for": 1.4,
    "subject streak": 0.6,
    "sender for": 1.3,
    "recipients for": 0.3,
    "recipients against": -0.5,
    "recipients streak": 0.2,
    "list for": 1.4,
    "list against": -1.1,
    "list streak": 0.2,
    "robot for": 1.5,
    "robot against": -1.2,
    "robot streak": 0.2,
    "domain for": 1.2,
    "new list": -1.8,
    "settled": 3.9,
}
