"""Mail on made-up topics, each with words and people of its own, and the means to propose folders for it."""

import random
import string

from mailsort.features.corpus import build_corpus
from mailsort.mailbox.opening import open_mailbox
from mailsort.proposing.outline import outline
from mailsort.proposing.propose import propose
from mailsort.proposing.settings import Settings
from mailsort.reading.message import Message
from tests.mail import compose, deliver, make_maildir

_TOPICS = {
    "hockey": "hockey puck goalie playoff rink skate penalty referee league overtime winger defence",
    "garden": "garden compost seedling tomato trellis mulch pruning greenhouse harvest weeds soil spade",
    "mortgage": "mortgage lender deposit valuation solicitor repayment fees equity tenant broker lease deed",
    "telescope": "telescope nebula eyepiece comet mirror eclipse galaxy tripod aperture lunar orbit zenith",
}
TOPICS = {name: words.split() for name, words in _TOPICS.items()}
_chance = random.Random(0)
FILLER = ["".join(_chance.choices(string.ascii_lowercase, k=7)) for _ in range(1500)]


def letter(topic, chance, body="", **headers):
    """A message on a topic, or on nothing for the topic None."""
    own = TOPICS[topic] if topic else FILLER
    words = chance.choices(own, k=15) + chance.choices(FILLER, k=25)
    chance.shuffle(words)
    subject = " ".join([topic or "", chance.choice(own), *chance.choices(FILLER, k=2)]).strip()
    person = chance.randrange(5) if topic else chance.choice(FILLER)
    sender = f"{topic or ''}{person}@{chance.choice(FILLER)}.example"
    identity = {"message_id": f"<{chance.getrandbits(64)}@example.org>", "subject": subject, "sender": sender}
    return compose(body=f"{' '.join(words)}\n{body}", **(identity | headers))


def fill(root, sizes, seed=0, folder="INBOX", **headers):
    """Delivers so many messages on each topic. Returns the topic of each one's bytes."""
    make_maildir(root, folder)
    chance = random.Random(seed)
    topics = {letter(topic, chance, **headers): topic for topic, size in sizes.items() for _ in range(size)}
    for content in topics:
        deliver(root / folder, content)
    return topics


def proposal_for(root, *sources, **settings):
    return propose(open_mailbox(root), sources or ["INBOX"], Settings(**settings))


def sizes_of(proposal):
    """The mail of each folder that gets any, by its last level."""
    return {node.name: node.own for node in outline(proposal) if node.folder and node.own}


def paths_of(proposal):
    return {node.path: node.own for node in outline(proposal) if node.folder and node.own}


def corpus_of(*messages):
    """From the fields of each message."""
    return build_corpus(Message(key=str(number), **fields) for number, fields in enumerate(messages))
