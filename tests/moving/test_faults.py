"""Whatever goes wrong, each message exists once, and the next run finishes or undoes the work."""

import errno
import itertools
import os
import random
import resource
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from benchmarks.kills import kill_locally
from mailsort.errors import MailsortError
from mailsort.maildir import disk, move
from mailsort.moving.apply import apply, finish_pending
from mailsort.moving.plan import FILING
from mailsort.moving.undo import undo
from mailsort.reports.history import runs
from tests.mail import counts, deliver, mail_files, make_folder, run, snapshot
from tests.moving.plans import configure, plan_for, saved_plan
from tests.sync.programs import require

PETS = {"INBOX/Cats": "cats", "INBOX/Dogs": "dogs"}
SORTED = {"INBOX/Cats": 3, "INBOX/Dogs": 3}


def fail_renames(patch, code, after=0):
    calls = itertools.count()

    def rename(*arguments):
        if next(calls) >= after:
            raise OSError(code, os.strerror(code))
        disk.rename(*arguments)

    patch.setattr(move, "rename", rename)


@pytest.mark.parametrize("then", ["finish", "undo"])
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (errno.ENOSPC, "the disk is full"),
        (errno.EROFS, "read-only"),
        (errno.EACCES, "permission denied"),
        (errno.EXDEV, "different filesystems"),
    ],
)
def test_a_failing_rename_is_named_and_the_run_can_be_finished_or_undone(root, mailbox, code, cause, then):
    before = snapshot(root)
    with pytest.MonkeyPatch.context() as patch:
        fail_renames(patch, code, after=2)
        with pytest.raises(MailsortError, match=cause):
            apply(mailbox, plan_for(mailbox, PETS))
    assert snapshot(root).keys() == before.keys()
    assert [(run.total, run.pending) for run in runs(mailbox)] == [(2, 4)]
    if then == "finish":
        assert finish_pending(mailbox)[0].moved == counts(root) == SORTED
    undo(mailbox)
    assert snapshot(root) == before


def test_a_folder_that_fails_does_not_stop_filing(root, mailbox, monkeypatch):
    make_folder(root / "Cats")
    fail_renames(monkeypatch, errno.EACCES)
    outcome = apply(mailbox, plan_for(mailbox, {"Cats": 1}, kind=FILING))
    assert "permission denied" in outcome.skipped[0].reason
    assert runs(mailbox) == []


def apply_as_user(root, plan):
    # Root ignores modes unless it gives up these capabilities.
    as_user = (
        [require("setpriv"), "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    )
    command = [*as_user, sys.executable, "-m", "mailsort", "apply", plan, "--maildir", root]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)


def test_a_really_read_only_folder_is_named_and_the_others_get_their_mail(root, mailbox, tmp_path):
    plan = saved_plan(mailbox, PETS, tmp_path / "plan.json")
    (make_folder(root / "INBOX/Cats") / "cur").chmod(0o500)
    done = apply_as_user(root, plan)
    assert (done.returncode, "INBOX/Cats: permission denied" in done.stderr) == (1, True)
    assert counts(root) == {"INBOX": 3, "INBOX/Dogs": 3}


def test_a_message_that_may_be_a_placeholder_but_cannot_be_read_stays_alone(root, mailbox, tmp_path):
    configure('moves = "local"')
    plan = saved_plan(mailbox, {"Pets": 6}, tmp_path / "plan.json")
    for folder in (root / "INBOX", make_folder(root / "Pets")):
        (folder / ".uidvalidity").write_text("7\n0\n")
        (folder / ".mbsyncstate").write_text("FarUidValidity 5\nNearUidValidity 7\n")
    mail_files(root)[0].chmod(0)
    done = apply_as_user(root, plan)
    assert (done.returncode, "permission to read it" in done.stdout) == (0, True)
    assert counts(root) == {"INBOX": 1, "Pets": 5}


def test_the_one_rename_never_replaces_a_file_or_copies_to_another_filesystem(tmp_path):
    for name in ("old", "new"):
        (tmp_path / name).write_text(name)
    here = os.open(tmp_path, os.O_RDONLY)
    with pytest.raises(FileExistsError):
        disk.rename(here, b"old", here, b"new")
    if os.path.isdir("/dev/shm") and os.stat("/dev/shm").st_dev != tmp_path.stat().st_dev:
        with tempfile.TemporaryDirectory(dir="/dev/shm") as other:
            there = os.open(other, os.O_RDONLY)
            with pytest.raises(OSError, match="cross-device"):
                disk.rename(here, b"old", there, b"new")
            os.close(there)
    os.close(here)
    assert [(tmp_path / name).read_text() for name in ("old", "new")] == ["old", "new"]


def test_nothing_moves_when_the_journal_cannot_be_written(root, mailbox, tmp_path):
    plan = saved_plan(mailbox, PETS, tmp_path / "plan.json")
    run("status", maildir=root)

    def no_space():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    done = run("apply", plan, maildir=root, check=False, preexec_fn=no_space)
    assert (done.returncode, "full" in done.stderr, counts(root)) == (1, True, {"INBOX": 6})
    run("apply", plan, maildir=root)
    assert counts(root) == SORTED


def test_a_client_that_renames_files_throughout_loses_nothing(root, mailbox):
    for number in range(400):
        deliver(root / "INBOX", b"Subject: %d\n\n" % number)
    before, plan, finished = snapshot(root), plan_for(mailbox, {"INBOX/All": 406}), threading.Event()

    def client():
        chooser = random.Random(0)
        while not finished.is_set():
            for path in (paths := mail_files(root)) and chooser.sample(paths, min(40, len(paths))):
                with suppress(FileNotFoundError):
                    flags = chooser.choice(["S", "RS", "PS"])
                    path.rename(Path(path.parent.parent, "cur", f"{path.name.partition(':')[0]}:2,{flags}"))

    thread = threading.Thread(target=client)
    thread.start()
    try:
        outcome = apply(mailbox, plan)
    finally:
        finished.set()
        thread.join()
    assert snapshot(root).keys() == before.keys()
    assert outcome.total == counts(root)["INBOX/All"] == 406 - len(outcome.skipped) > 400


def test_two_mailsorts_at_once_move_each_message_once(root, mailbox, tmp_path):
    for number in range(500):
        deliver(root / "INBOX", b"Subject: %d\n\n" % number)
    before = snapshot(root)
    plans = [saved_plan(mailbox, {name: 506}, tmp_path / name) for name in ("One", "Two")]
    command = [sys.executable, "-m", "mailsort", "apply", "--maildir", root]
    processes = [subprocess.Popen([*command, plan], stdin=subprocess.DEVNULL) for plan in plans]
    assert [process.wait() for process in processes] == [0, 0]
    assert counts(root) in ({"One": 506}, {"Two": 506})
    undo(mailbox)
    assert snapshot(root) == before


def test_real_kills_lose_and_duplicate_nothing(tmp_path):
    assert kill_locally(tmp_path, kills=6, messages=2500).kills == 6
