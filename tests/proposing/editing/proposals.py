"""A real Maildir and a proposal for it whose labels are fixed, so that no test depends on the clustering."""

from dataclasses import replace
from email.utils import formatdate

import numpy as np

from mailsort.arrays import UNASSIGNED, number_values
from mailsort.naming.descriptions import Describer
from mailsort.progress import silently
from mailsort.proposing.editing.places import with_path
from mailsort.proposing.folders import FolderTree
from mailsort.proposing.gathering import gather
from mailsort.proposing.holds import FLAGGED, Holds
from mailsort.proposing.outline import name_of, outline
from mailsort.proposing.proposal import BINNED, STAYS, Proposal
from mailsort.proposing.scope import find_scope
from mailsort.proposing.settings import Settings
from mailsort.proposing.survey import Survey
from tests.mail import LONG_AGO, compose, deliver, make_maildir

LEAVES = {"cats": 10, "dogs": 8, "bank": 9, "taxes": 6, "roses": 7}
FOLDERS = {"Pets": ("cats", "dogs"), "Money": ("bank", "taxes"), "Garden": ("roses",)}
FIRST = {"Pets": 16, "Money": 15, "Garden": 7, "bin": 5, "stays": 2}
"""Of the cats, 0 to 2 are a thread and 9 is flagged. Dog 7 is doubtful, and of the 5 odd ones 4 is new."""
WORDS = {
    "cats": "kitten whiskers purring litter",
    "dogs": "puppy leash barking kennel",
    "bank": "account statement balance overdraft",
    "taxes": "refund deduction allowance assessment",
    "roses": "pruning thorns blossom compost",
    "odd": "whatever",
}


def letter(topic, number, **changes):
    parts = {
        "subject": f"{topic} {number}",
        "body": f"This is about {topic}: {WORDS[topic]}.",
        "sender": f"{topic.title()} Desk <desk@{topic}.example>",
        "message_id": f"<{topic}.{number}@example.org>",
        "date": formatdate(LONG_AGO + (number * 37 + len(WORDS[topic])) * 86400),
    }
    return compose(**parts | changes)


def write_mail(root, *folders):
    inbox = make_maildir(root, *folders) / "INBOX"
    for topic, count in (LEAVES | {"odd": 5}).items():
        for number in range(count):
            flags = {("cats", 9): "FS", ("bank", 0): ""}.get((topic, number), "S")
            deliver(inbox, letter(topic, number), flags=flags, new=(topic, number) == ("odd", 4))
    return root


def fixed_proposal(mailbox, folders=FOLDERS, describer=Describer):
    """`folders` has the topics for each path."""
    scope = find_scope(mailbox, ["INBOX"], Settings())
    files, corpus, unreadable, _ = gather(mailbox, scope.sources, silently)
    ids = [message.message_id.partition("@")[0].split(".") for message in corpus.messages]
    ids = [(topic, int(number)) for topic, number in ids]
    tree, home_of = FolderTree.of_account(mailbox.tree, scope), {}
    for path, topics in folders.items():
        tree, label = with_path(tree, path)
        home_of |= dict.fromkeys(topics, label)
    homes = np.array([home_of.get(topic, BINNED) for topic, _ in ids], np.int32)
    threads = [
        ("cats", 0) if topic == "cats" and number in (1, 2, 20) else (topic, number) for topic, number in ids
    ]
    corpus = replace(corpus, threads=number_values(threads))
    confidence = np.array([0.2 if each == ("dogs", 7) else 0.99 - 0.05 * (each[1] % 10) for each in threads])
    confidence *= homes != BINNED
    doubted = np.array([each == ("dogs", 7) for each in ids])
    survey = Survey(
        scope=scope,
        settings=Settings(),
        files=files,
        corpus=corpus,
        unreadable=unreadable,
        holds=Holds.of(corpus.threads, {FLAGGED: np.array([file.flagged for file in files])}),
        fresh=np.array([file.side == "new" for file in files]),
        groups=homes,
        sure=confidence >= 0.3,
        settled=np.full(len(ids), UNASSIGNED),
        typicality=confidence,
        votes={
            "first": homes.copy(),
            "second": np.where(doubted, home_of.get("roses", UNASSIGNED), homes),
            "third": np.where(doubted, UNASSIGNED, homes),
        },
        describer=describer(corpus),
    )
    return Proposal.unedited(survey, tree, homes, confidence, 0.3)


def label_of(proposal, path):
    return next(label for label in range(len(proposal.folders)) if name_of(proposal, label) == path)


def short_name(proposal, label):
    return {BINNED: "bin", STAYS: "stays"}.get(label) or name_of(proposal, label)


def sizes(proposal):
    """How many messages go to each place that gets any."""
    labels, counts = np.unique(proposal.labels, return_counts=True)
    return {
        short_name(proposal, label): count
        for label, count in zip(labels.tolist(), counts.tolist(), strict=True)
    }


def rows_of(proposal, *subjects):
    known = [message.subject for message in proposal.survey.messages]
    return np.array([known.index(subject) for subject in subjects])


def places_of(proposal):
    """The folder of each subject."""
    pairs = zip(proposal.survey.messages, proposal.labels.tolist(), strict=True)
    return {message.subject: short_name(proposal, label) for message, label in pairs}


def topics_in(proposal):
    """Each folder as the topics of its mail, for tests that must not depend on generated names."""
    subjects = [message.subject.split()[0] for message in proposal.survey.messages]
    filled = (node.label for node in outline(proposal) if node.folder and node.own)
    return sorted(" ".join(sorted({subjects[row] for row in proposal.rows(label)})) for label in filled)
