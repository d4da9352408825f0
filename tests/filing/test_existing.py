"""`reorganize` proposes mail for the user's own folders first."""

import random
from collections import Counter

import pytest

from mailsort.features.corpus import build_corpus
from mailsort.filing.destinations import learn
from mailsort.mailbox.loading import load_messages
from mailsort.mailbox.opening import open_mailbox
from mailsort.mailbox.roles import roles_of
from mailsort.maildir.files import list_mail
from mailsort.progress import silently
from mailsort.proposing.existing import match_existing
from tests.filing.topics import FOLDERS, about, address, configure, move, sort
from tests.mail import deliver, make_folder, make_maildir
from tests.proposing.mailboxes import TOPICS, letter


def match(root, source="INBOX", among=None):
    mailbox = open_mailbox(root)
    loaded = load_messages(mailbox, list_mail(root / source))
    corpus, among = build_corpus(loaded.messages), among or roles_of(mailbox, source).attracting
    return corpus.messages, match_existing(mailbox, [source], corpus, loaded.files, silently, among)


def matches(root, source, among=None):
    messages, found = match(root, source, among)
    rows = zip(messages, found.labels, found.sure, strict=True)
    return Counter((message.sender, found.names[label]) for message, label, sure in rows if sure)


@pytest.mark.parametrize("source", ["INBOX", "Old", "Archive"])
@pytest.mark.parametrize("learned", [False, True])
def test_only_mail_like_a_folder_is_matched(unlearned, source, learned):
    for topic in ("Bank", "Sailing", "Offers") * 20:
        deliver(make_folder(unlearned / source), about(topic))
    if learned:
        learn(open_mailbox(unlearned), FOLDERS)
    assert matches(unlearned, source) == {(address("Bank"), "Bank"): 20}


@pytest.mark.parametrize("seed", range(3))
def test_a_junk_drawer_attracts_nothing_and_is_named(tmp_path, seed):
    root, chance = make_maildir(tmp_path / "Mail", "Ice", "Old stuff"), random.Random(seed)
    for _ in range(30):
        deliver(root / "Ice", letter("hockey", chance))
        for topic in TOPICS:
            deliver(root / ("Old stuff" if chance.random() < 0.2 else "INBOX"), letter(topic, chance))
    _, found = match(root)
    assert found.unthemed == ["Old stuff"]
    assert {found.names[label] for label in found.labels} == {"Ice"}
    assert 15 <= found.sure.sum() <= 30


def test_a_folder_that_may_get_no_mail_is_still_a_rival(unlearned):
    for topic in ("Bank", "Choir") * 10:
        deliver(unlearned / "INBOX", about(topic))
    messages, found = match(unlearned, among=["Choir", "Garden"])
    assert {each.sender for each, label in zip(messages, found.labels, strict=True) if label < 0} == {
        address("Bank")
    }
    assert found.sure.sum() == 10


def test_unsure_mail_has_a_best_folder_and_a_known_sender_has_a_folder(unlearned):
    deliver(unlearned / "INBOX", about("Sailing", body="harbour mooring regatta tomato"))
    deliver(unlearned / "INBOX", about("Garden", sender=address("Choir")))
    messages, found = match(unlearned)
    stranger, known = sorted(range(2), key=lambda row: messages[row].date)
    assert (found.sure[stranger], found.names[found.labels[stranger]]) == (False, "Garden")
    assert (found.acquainted[stranger], found.names[found.acquainted[known]]) == (-1, "Choir")


def test_a_proposal_follows_the_users_correction(root):
    first = about("Bank", subject="Plans", message_id="<plans@x>")
    deliver(root / "Bank", first)
    sort(root)
    move(root, first, "Garden")
    deliver(root / "INBOX", about("Bank", subject="Re: Plans", references="<plans@x>"))
    assert matches(root, "INBOX") == {(address("Bank"), "Garden"): 1}


def test_rules_apply_even_to_an_empty_folder(tmp_path):
    root = make_maildir(tmp_path / "Mail", "Boats")
    configure('rules = [{domain="sailing.example", folder="Boats"}, {domain="bank.example", folder="INBOX"}]')
    for topic in ("Bank", "Sailing", "Offers"):
        deliver(root / "INBOX", about(topic))
    assert matches(root, "INBOX") == {(address("Sailing"), "Boats"): 1}
    messages, found = match(root)
    assert [each.sender for each, pinned in zip(messages, found.pinned, strict=True) if pinned] == [
        address("Bank")
    ]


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
