"""`reorganize` proposes mail for the user's own folders first."""

import random
from collections import Counter

import pytest

from mailsort.features.corpus import build_corpus
from mailsort.filing.destinations import learn
from mailsort.mailbox.loading import load_messages
from mailsort.mailbox.opening import open_mailbox
from mailsort.maildir.files import list_mail
from mailsort.progress import silently
from mailsort.proposing.existing import match_existing
from tests.filing.topics import FOLDERS, about, address, configure
from tests.mail import deliver, make_folder, make_maildir
from tests.proposing.mailboxes import TOPICS, letter


def matches(root, source):
    mailbox = open_mailbox(root)
    corpus = build_corpus(load_messages(mailbox, list_mail(root / source)).messages)
    names, ballot = match_existing(mailbox, source, corpus, silently)
    pairs = zip(corpus.messages, ballot.labels, strict=True)
    return Counter((message.sender, names[label]) for message, label in pairs if label >= 0)


@pytest.mark.parametrize("source", ["INBOX", "Old", "Archive"])
@pytest.mark.parametrize("learned", [False, True])
def test_only_mail_like_a_folder_is_matched(unlearned, source, learned):
    for topic in ("Bank", "Sailing", "Offers") * 20:
        deliver(make_folder(unlearned / source), about(topic))
    if learned:
        learn(open_mailbox(unlearned), FOLDERS)
    assert matches(unlearned, source) == {(address("Bank"), "Bank"): 20}


def test_the_stored_model_is_reused(root):
    deliver(root / "INBOX", about("Bank"))
    (model,) = open_mailbox(root).cache_path.parent.glob("model-*")
    trained = model.stat().st_mtime_ns
    for path in (root / "Bank/cur").iterdir():
        path.write_bytes(b"")  # In place, which no look notices. Only the stored model still knows them.
    assert matches(root, "INBOX") == {(address("Bank"), "Bank"): 1}
    assert model.stat().st_mtime_ns == trained


def test_rules_apply_even_to_an_empty_folder(tmp_path):
    root = make_maildir(tmp_path / "Mail", "Boats")
    configure('rules = [{domain="sailing.example", folder="Boats"}, {domain="bank.example", folder="INBOX"}]')
    for topic in ("Bank", "Sailing", "Offers"):
        deliver(root / "INBOX", about(topic))
    assert matches(root, "INBOX") == {(address("Sailing"), "Boats"): 1, (address("Bank"), "INBOX"): 1}


def test_an_unsorted_topic_that_is_only_near_a_folder_is_left_for_clustering(tmp_path):
    root, chance = make_maildir(tmp_path / "Mail", "Ice", "Plants"), random.Random(0)
    for folder, topic in [("Ice", "hockey"), ("Plants", "garden"), ("INBOX", "hockey")] * 40:
        deliver(root / folder, letter(topic, chance))
    for _ in range(200):
        jargon = chance.choices(TOPICS["mortgage"], k=30)
        headers = {"sender": "treasurer@example.org", "subject": " ".join(["hockey", *jargon[:2]])}
        deliver(root / "INBOX", letter("hockey", chance, body=" ".join(jargon), **headers))
    found = matches(root, "INBOX")
    assert not found["treasurer@example.org", "Ice"]
    assert found.total() >= 30
