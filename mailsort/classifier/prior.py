"""Fitted weights, in log odds, as `benchmarks/fit_prior.py` prints them.

CANDIDATE_WEIGHTS rank a message's folders, until a mailbox's own validation folds say otherwise. The other two
correct the likeliest folder's probability: for new mail, and for a pile of unsorted mail.
"""

CANDIDATE_WEIGHTS = {
    "base": 3.08,
    "score": 2.45,
    "low score": 3.53,
    "rival score": 0.69,
    "nearest": -0.11,
    "three nearest": 1.15,
    "neighbours": 1.20,
    "neighbours' votes": 0.54,
    "neighbours' mass": -0.86,
    "recent share": -1.33,
    "size": -0.44,
    "trend": 0.85,
    "few folders": 0.94,
    "idle days": -1.36,
    "thread for": 1.50,
    "thread against": -1.49,
    "thread streak": -0.00,
    "subject for": 0.80,
    "subject against": -0.02,
    "subject streak": 0.22,
    "sender for": -0.40,
    "sender against": 0.08,
    "sender streak": 0.89,
    "recipients for": 0.18,
    "recipients against": -0.01,
    "recipients streak": -0.46,
    "list for": 1.42,
    "list against": -1.10,
    "list streak": 0.02,
    "robot for": 1.69,
    "robot against": -1.25,
    "robot streak": 0.07,
    "domain for": 0.63,
    "domain against": -0.16,
    "domain streak": 0.04,
    "new list": -1.94,
    "settled": 3.92,
}

ARRIVAL_WEIGHTS = {
    "base": -1.17,
    "log odds": 0.65,
    "rival score": -0.67,
    "folder mistakes": -0.36,
    "sender errors": -0.28,
    "company": 1.55,
}

PILE_WEIGHTS = {
    "base": 6.89,
    "log odds": 0.10,
    "score": 1.96,
    "low score": 5.41,
    "nearest": -0.76,
    "size": -1.10,
    "pile size": -0.57,
    "growth": -0.90,
    "walk": 0.81,
    "folder's own neighbours": -0.40,
    "nearer in the pile": -0.48,
    "in the folder's time": -2.15,
    "days outside it": -0.74,
    "period's matches to its mail": 0.35,
    "period's matches to the filed": 0.85,
}
