"""The slow steps are kept between proposals, and never change one."""

import random

import numpy as np
import pytest

from mailsort.mailbox.opening import open_mailbox
from mailsort.proposing.propose import propose
from mailsort.proposing.settings import Settings
from mailsort.proposing.summary import summarise
from tests.mail import deliver, mail_files, run
from tests.proposing.mailboxes import fill, letter, sizes_of


@pytest.fixture
def root(tmp_path):
    fill(tmp_path / "Mail", {"hockey": 40, "garden": 30, None: 10})
    deliver(tmp_path / "Mail/INBOX", b"\x1f\x8b\x08 cut off")
    return tmp_path / "Mail"


def proposed(root, **settings):
    stages = set()
    return propose(
        open_mailbox(root), ["INBOX"], Settings(**settings), lambda stage, *_: stages.add(stage)
    ), stages


def test_the_same_mail_is_neither_counted_nor_clustered_again_under_new_names(root):
    first, slow = proposed(root)
    for path in mail_files(root)[::2]:
        path.rename(str(path).replace(":2,S", ":2,RS"))
    second, quick = proposed(root)
    assert quick <= {"Listing mail", "Reading mail", "Naming folders"} < slow
    assert np.array_equal(first.labels, second.labels)
    tree = open_mailbox(root).tree
    assert summarise(first, tree).folders == summarise(second, tree).folders
    assert [file.inode for file in first.survey.files] == [file.inode for file in second.survey.files]
    assert len(second.survey.unreadable) == 1


def test_other_mail_or_settings_give_their_own_proposal(root):
    proposed(root)
    assert len(sizes_of(proposed(root, folders=5)[0])) == 5
    deliver(root / "INBOX", letter("hockey", random.Random(1)))
    assert len(proposed(root)[0].survey.messages) == 81


def test_a_damaged_result_is_made_again_and_none_outlasts_an_accept(root):
    expected = sizes_of(proposed(root)[0])
    kept = sorted(open_mailbox(root).cache_path.parent.glob("c*.npz"))
    for path in kept:
        path.write_bytes(path.read_bytes()[:2000])
    assert (len(kept), sizes_of(proposed(root)[0])) == (2, expected)
    run("reorganize", "--yes", maildir=root)
    assert not any(path.exists() for path in kept)
