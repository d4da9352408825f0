"""What is said of a proposal."""

import random

from tests.mail import deliver, run
from tests.proposing.mailboxes import fill, letter


def test_a_few_new_strays_are_no_reason_to_advise_forcing_folders(tmp_path):
    root = tmp_path / "Mail"
    fill(root, {"hockey": 30, "garden": 30, None: 20})
    run("reorganize", "--yes", maildir=root)
    for seed in (1, 2):
        deliver(root / "INBOX", letter(None, random.Random(seed)))
    printed = run("reorganize", maildir=root).stdout
    assert "INBOX/miscellaneous  2  " in printed
    assert "--folders" not in printed
