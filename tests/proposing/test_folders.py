"""Which folders the default method proposes."""

import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from mailsort.arrays import number_values
from mailsort.clustering.default import space
from mailsort.clustering.measures import measure
from mailsort.features import corpus
from mailsort.mailbox.demo import write_demo
from mailsort.proposing.proposal import BINNED, STAYS
from mailsort.reading.parse import read_message
from tests.mail import compose, deliver, mail_files, make_maildir
from tests.proposing.mailboxes import FILLER, TOPICS, fill, letter, proposal_for, sizes_of

LABELS = json.loads((Path(__file__).parents[1] / "sample_labels.json").read_text())
TOPIC_OF = {name.strip("<>"): topic for topic, names in LABELS["topics"].items() for name in names}


@pytest.fixture
def root(tmp_path):
    return make_maildir(tmp_path / "Mail")


def test_the_number_of_folders_and_their_names_come_from_the_mail(root):
    fill(root, {"hockey": 60, "garden": 50, "mortgage": 40})
    assert sizes_of(proposal_for(root)) == {"Hockey": 60, "Garden": 50, "Mortgage": 40}


@pytest.mark.parametrize("folders", [None, 3])
def test_one_topic_may_be_fifty_times_the_size_of_another(root, folders):
    fill(root, {"hockey": 750, "garden": 60, "mortgage": 15})
    assert sizes_of(proposal_for(root, folders=folders)) == {"Hockey": 750, "Garden": 60, "Mortgage": 15}


def test_one_offs_go_to_the_bin(root):
    topics = fill(root, {"hockey": 60, "garden": 50, None: 25})
    proposal = proposal_for(root)
    binned = Counter(
        topics[Path(proposal.survey.files[row].path).read_bytes()] for row in proposal.rows(BINNED)
    )
    assert len(sizes_of(proposal)) == 2
    assert set(binned) == {None}
    assert binned[None] >= 15


def test_the_one_offs_of_the_sample_get_no_folder_by_themselves(tmp_path):
    write_demo(tmp_path / "demo")
    for file in mail_files(tmp_path / "demo"):
        if TOPIC_OF[read_message(str(file)).message_id.strip("<>")] != "one-off":
            file.unlink()
    assert not sizes_of(proposal_for(tmp_path / "demo"))


def test_a_pile_without_structure_gets_no_folders(root):
    fill(root, {None: 200})
    proposal = proposal_for(root)
    assert not sizes_of(proposal)
    assert len(proposal.rows(BINNED)) == 200


@pytest.mark.parametrize("topics", [{None: 100}, {"hockey": 50, "garden": 50}])
@pytest.mark.parametrize("folders", [1, 2, 7, 40])
def test_asking_for_so_many_folders_gives_so_many(root, topics, folders):
    fill(root, topics)
    assert sum(map(bool, sizes_of(proposal_for(root, folders=folders)).values())) == folders


@pytest.mark.parametrize("loss", [0, 0.1, 0.5, 1])
def test_the_loss_is_the_share_in_the_bin(root, loss):
    fill(root, {"hockey": 50, "garden": 50})
    assert len(proposal_for(root, loss=loss).rows(BINNED)) == 100 * loss


def test_no_loss_files_even_the_one_offs(root):
    fill(root, {"hockey": 50, "garden": 50, None: 20})
    assert sum(sizes_of(proposal_for(root, loss=0)).values()) == 120


def test_a_list_is_one_folder_whatever_it_discusses(root):
    fill(root, {"hockey": 30, "garden": 30}, list_id="<village-chat.lists.example.org>")
    fill(root, {"mortgage": 30, "telescope": 25}, seed=1)
    assert sizes_of(proposal_for(root)) == {"village-chat": 60, "Mortgage": 30, "Telescope": 25}


def test_a_folder_that_is_all_one_list_is_sorted_by_topic(root):
    fill(root, {"hockey": 40, "garden": 30}, list_id="<village-chat.lists.example.org>")
    assert list(sizes_of(proposal_for(root)).values()) == [40, 30]


@pytest.mark.parametrize("size", [6, 20, 150])
def test_each_series_of_notifications_is_a_folder(root, size):
    for topic, words in TOPICS.items():
        for number in range(size):
            notice = compose(f"{topic} {number}", " ".join(words), f"bot@{topic}.example", message_id=None)
            deliver(root / "INBOX", notice)
    assert sizes_of(proposal_for(root)) == {topic.title(): size for topic in TOPICS}


def test_a_footer_makes_no_folder(root):
    footer = " ".join(FILLER[:60])
    fill(root, {"hockey": 40, "garden": 30}, body=footer)
    fill(root, {"hockey": 40, "garden": 30}, seed=1)
    assert sizes_of(proposal_for(root)) == {"Hockey": 80, "Garden": 60}


def test_a_language_makes_no_folder(root):
    fill(root, {"hockey": 50, "garden": 40})
    german = "Ich habe das nicht mit dem und der anderen, aber wir werden auch noch eine für Sie sein."
    chance = random.Random(1)
    for _ in range(30):
        words = german.split()
        chance.shuffle(words)
        deliver(root / "INBOX", letter(None, chance, body=" ".join(words)))
    assert len(sizes_of(proposal_for(root))) == 2


def test_a_thread_stays_whole_when_it_changes_topic(root):
    fill(root, {"hockey": 40, "garden": 40})
    chance = random.Random(1)
    deliver(root / "INBOX", letter("hockey", chance, message_id="<first@example.org>"))
    for topic in ("garden", "hockey", "hockey"):
        deliver(root / "INBOX", letter(topic, chance, in_reply_to="<first@example.org>"))
    assert sizes_of(proposal_for(root)) == {"Hockey": 44, "Garden": 40}


def test_flagged_mail_and_fresh_mail_without_a_folder_stay(root):
    fill(root, {"hockey": 40, "garden": 40})
    chance = random.Random(1)
    flagged = deliver(root / "INBOX", letter("hockey", chance), flags="FS")
    fresh = deliver(
        root / "INBOX", compose("Lunch?", "Zucchini fritters.", message_id=None, date=None), new=True
    )
    deliver(root / "INBOX", letter("hockey", chance), new=True)
    proposal = proposal_for(root)
    assert {proposal.survey.files[row].path for row in proposal.rows(STAYS)} == {str(flagged), str(fresh)}


def test_file_names_and_order_change_nothing(tmp_path):
    contents = list(fill(tmp_path / "one", {"hockey": 40, "garden": 30, None: 30}))
    make_maildir(tmp_path / "other")
    for content in reversed(contents):
        deliver(tmp_path / "other" / "INBOX", content)
    one, other = proposal_for(tmp_path / "one"), proposal_for(tmp_path / "other")
    assert one.folders == other.folders
    assert np.array_equal(one.labels, other.labels)
    assert np.array_equal(one.confidence, other.confidence)


def test_mail_beyond_the_sample_is_placed_like_the_rest(root, monkeypatch):
    monkeypatch.setattr(space, "SAMPLE", 120)
    monkeypatch.setattr(corpus, "SAMPLE", 200)
    monkeypatch.setattr(corpus, "OWN_CHARACTERS", 250)
    fill(root, {"hockey": 150, "garden": 100, "mortgage": 80})
    assert sizes_of(proposal_for(root)) == {"Hockey": 150, "Garden": 100, "Mortgage": 80}


ODD_MAILBOXES = {
    "copies": lambda number: b"Subject: Ping\n\nPing.\n",
    "no words": lambda number: f"Message-ID: <{number}@example.org>\n\n".encode(),
    "notifications": lambda number: compose(f"Build {number} passed", f"Build {number} has passed."),
    "one thread": lambda number: compose(
        "Re: Plans for the summer", FILLER[number], references="<a@b.example>"
    ),
    "nothing shared": lambda number: compose(FILLER[number], "", f"a@{number}.example", to=None),
    "two kinds": lambda number: compose(FILLER[number % 2], FILLER[number % 2]),
}


@pytest.mark.parametrize("shape", ODD_MAILBOXES)
@pytest.mark.parametrize(
    "settings",
    [{}, {"folders": 5}, {"folders": 50, "loss": 0}, {"method": "paper"}, {"method": "monothetic"}],
    ids=str,
)
@pytest.mark.filterwarnings("error")
def test_odd_mailboxes_get_a_proposal(root, shape, settings):
    for number in range(30):
        deliver(root / "INBOX", ODD_MAILBOXES[shape](number))
    proposal = proposal_for(root, **settings)
    assert sum(sizes_of(proposal).values()) + len(proposal.rows(BINNED)) == 30
    assert all(proposal.describe(label).names for label in proposal.targets() if label >= 0)


def test_the_sample_gets_folders_that_a_person_would_keep(tmp_path):
    write_demo(tmp_path / "demo")
    proposal = proposal_for(tmp_path / "demo")
    truth = [TOPIC_OF[message.message_id.strip("<>")] for message in proposal.survey.messages]
    filed = np.maximum(proposal.labels, BINNED)
    one_offs = np.array(truth) == "one-off"

    assert measure(np.where(one_offs, BINNED, number_values(truth)), filed).f > 0.85
    assert np.mean(filed[one_offs] == BINNED) > 0.6
    assert {"larkdb-dev", "beekeepers", "CodeHarbor", "Northgate Bank"} <= set(sizes_of(proposal))
