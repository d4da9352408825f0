"""A real Maildir and a proposal for it whose labels are fixed, so that no test depends on the clustering."""

from email.utils import formatdate

import numpy as np

from mailsort.arrays import UNASSIGNED, normalise_rows, number_values
from mailsort.clustering.hierarchy import Dendrogram
from mailsort.clustering.result import Clustering
from mailsort.features.corpus import build_corpus
from mailsort.mailbox.loading import load_messages
from mailsort.maildir.files import list_mail
from mailsort.naming.descriptions import Describer
from mailsort.proposing.proposal import BINNED, STAYS, Folder, Proposal
from mailsort.proposing.survey import Survey
from tests.mail import LONG_AGO, compose, deliver, make_maildir

LEAVES = {"cats": 10, "dogs": 8, "bank": 9, "taxes": 6, "roses": 7}
TREE = Dendrogram(5, ((0, 1), (2, 3), (5, 4), (7, 6)), (0.8, 0.6, 0.3, 0.1))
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
    """A folder whose name has a slash is one that exists."""
    loaded = load_messages(mailbox, list_mail(mailbox.tree.path("INBOX")))
    corpus = build_corpus(loaded.messages)
    ids = [message.message_id.partition("@")[0].split(".") for message in corpus.messages]
    ids = [(topic, int(number)) for topic, number in ids]
    home_of = {topic: label for label, topics in enumerate(folders.values()) for topic in topics}
    homes = np.array([home_of.get(topic, BINNED) for topic, _ in ids], np.int32)
    leaves = np.array([list(LEAVES).index(topic) if topic in LEAVES else UNASSIGNED for topic, _ in ids])
    threads = [
        ("cats", 0) if topic == "cats" and number in (1, 2, 20) else (topic, number) for topic, number in ids
    ]
    confidence = np.array([0.2 if each == ("dogs", 7) else 0.99 - 0.05 * (each[1] % 10) for each in threads])
    embeddings = np.zeros((len(ids), 9))
    for row, (_, number) in enumerate(ids):
        if (leaf := leaves[row]) != UNASSIGNED:
            embeddings[row, [leaf, 5 + (leaf in (2, 3)), 7, 8]] = 1, 0.8 if leaf < 4 else 0.4, number / 9, 0.1
    doubted = np.array([each == ("dogs", 7) for each in ids])
    clustering = Clustering(
        units=number_values(threads),
        labels=homes,
        confidence=confidence * (homes != BINNED),
        threshold=0.3,
        votes={
            "first": homes.copy(),
            "second": np.where(doubted, 2, homes),
            "third": np.where(doubted, -1, homes),
        },
        embeddings=normalise_rows(embeddings),
        typicality=confidence,
        leaves=leaves,
        tree=TREE,
    )
    survey = Survey(
        source="INBOX",
        files=loaded.files,
        messages=corpus.messages,
        threads=number_values(threads),
        unreadable=loaded.unreadable,
        held=np.array([file.flagged for file in loaded.files]),
        fresh=np.array([file.side == "new" for file in loaded.files]),
        clustering=clustering,
        describer=describer(corpus),
    )
    return Proposal(survey, tuple(Folder(name, exists="/" in name) for name in folders), homes, 0.3)


def sizes(proposal):
    names = {BINNED: "bin", STAYS: "stays"} | dict(enumerate(folder.name for folder in proposal.folders))
    return {name: len(proposal.rows(label)) for label, name in names.items()}


def rows_of(proposal, *subjects):
    known = [message.subject for message in proposal.survey.messages]
    return np.array([known.index(subject) for subject in subjects])


def places_of(proposal):
    """The folder of each subject."""
    names = [*(folder.name for folder in proposal.folders), "stays", "bin"]
    return {
        m.subject: names[label] for m, label in zip(proposal.survey.messages, proposal.labels, strict=True)
    }


def topics_in(proposal):
    """Each folder as the topics of its mail, for tests that must not depend on generated names."""
    subjects = [message.subject.split()[0] for message in proposal.survey.messages]
    return [
        " ".join(sorted({subjects[row] for row in proposal.rows(at)})) for at in range(len(proposal.folders))
    ]
