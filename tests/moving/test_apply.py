import os
import sys

import pytest

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import open_mailbox
from mailsort.moving.apply import apply, finish_pending, preview
from mailsort.moving.plan import FILING
from mailsort.moving.undo import NothingToUndoError, preview_undos, undo
from mailsort.reports.history import filings, runs
from mailsort.store.placements import moves_made
from tests.mail import compose, counts, deliver, mail_files, make_folder, snapshot
from tests.moving.plans import configure, plan_for

PETS = {"INBOX/Cats": "cats", "INBOX/Dogs": "dogs"}


def test_a_move_changes_only_the_folder_and_the_name(root, mailbox):
    before, names = snapshot(root), {path.name for path in mail_files(root)}
    outcome = apply(mailbox, plan_for(mailbox, PETS))
    assert outcome.moved == counts(root) == {"INBOX/Cats": 3, "INBOX/Dogs": 3}
    assert {key: facts[1:] for key, facts in snapshot(root).items()} == {k: f[1:] for k, f in before.items()}
    assert names.isdisjoint(path.name for path in mail_files(root))


def test_undo_restores_the_tree_under_fresh_names(root, mailbox):
    before, names = snapshot(root), {path.name for path in mail_files(root)}
    apply(mailbox, plan_for(mailbox, PETS))
    outcome = undo(mailbox)
    assert snapshot(root) == before
    assert names.isdisjoint(path.name for path in mail_files(root))
    assert outcome.removed_folders == list(PETS)
    assert sorted(os.listdir(root / "INBOX")) == ["cur", "new", "tmp"]
    with pytest.raises(NothingToUndoError):
        undo(mailbox)


def test_a_preview_changes_nothing_and_tells_new_folders_from_old(root, mailbox):
    make_folder(root / "INBOX/cats")
    flagged = deliver(root / "INBOX", compose("dogs, flagged"), flags="FS")
    before = sorted(root.rglob("*"))
    expected = preview(mailbox, plan_for(mailbox, PETS))
    assert [(f.name, f.path, f.new, f.count) for f in expected.folders] == [
        ("INBOX/cats", root / "INBOX/cats", False, 3),
        ("INBOX/Dogs", root / "INBOX/Dogs", True, 3),
    ]
    assert [(stay.path, stay.reason) for stay in expected.staying] == [(str(flagged), "flagged")]
    assert sorted(root.rglob("*")) == before


def test_changes_since_the_proposal_are_respected(root, mailbox):
    plan = plan_for(mailbox, {"INBOX/All": 6})
    flagged, answered, deleted, rewritten = sorted((root / "INBOX/cur").iterdir())[:4]
    flagged.rename(flagged.with_name(flagged.name.replace(":2,", ":2,F")))
    answered.rename(answered.with_name(answered.name.replace(":2,", ":2,P")))
    deleted.unlink()
    deliver(root / "INBOX", b"X-TUID: abc\r\n" + rewritten.read_bytes().replace(b"\n", b"\r\n"))
    rewritten.unlink()
    (fresh,) = (root / "INBOX/new").iterdir()
    fresh.rename(root / f"INBOX/cur/{fresh.name}:2,S")
    before = snapshot(root)
    outcome = apply(mailbox, plan)
    assert counts(root) == {"INBOX": 1, "INBOX/All": 4}
    assert sorted(skip.reason for skip in outcome.skipped) == ["flagged", "moved or deleted in the meantime"]
    assert {key: facts[1:] for key, facts in snapshot(root).items()} == {k: f[1:] for k, f in before.items()}


def test_undo_leaves_what_the_user_has_moved_and_returns_what_they_flagged(root, mailbox):
    apply(mailbox, plan_for(mailbox, PETS))
    moved, flagged, _ = mail_files(root / "INBOX/Cats")
    moved.rename(make_folder(root / "Kept") / "cur" / moved.name)
    flagged.rename(flagged.with_name(flagged.name.replace(":2,", ":2,F")))
    deliver(root / "INBOX/Dogs", compose("put here by hand"))
    outcome = undo(mailbox)
    assert counts(root) == {"INBOX": 5, "Kept": 1, "INBOX/Dogs": 1}
    assert (len(outcome.skipped), outcome.removed_folders) == (1, ["INBOX/Cats"])
    with pytest.raises(NothingToUndoError):
        undo(mailbox)


def test_undo_goes_back_run_by_run_through_renamed_files(root, mailbox):
    before = snapshot(root)
    apply(mailbox, plan_for(mailbox, {"INBOX/Pets": 6}))
    apply(mailbox, plan_for(mailbox, {"INBOX/Pets/Cats": "cats"}, source="INBOX/Pets"))
    undo(mailbox)
    assert counts(root) == {"INBOX/Pets": 6}
    undo(mailbox)
    assert snapshot(root) == before


def test_undo_can_be_narrowed_to_a_folder_or_a_message(root, mailbox):
    plan = plan_for(mailbox, PETS)
    run = apply(mailbox, plan).run
    assert undo(mailbox, folder="inbox/cats").removed_folders == ["INBOX/Cats"]
    undo(mailbox, run, keys=[plan.destinations[1].messages[0].key])
    assert counts(root) == {"INBOX": 4, "INBOX/Dogs": 2}
    assert preview_undos(mailbox)[0].returning == {"INBOX/Dogs": 2}
    assert undo(mailbox).skipped == []
    assert counts(root) == {"INBOX": 6}


def test_copies_of_one_message_each_move_once(root, mailbox):
    content = compose("twins")
    for _ in range(2):
        deliver(root / "INBOX", content)
    apply(mailbox, plan_for(mailbox, {"INBOX/Twins": "twins"}))
    for number, path in enumerate(mail_files(root / "INBOX/Twins")):
        path.rename(path.with_name(f"1.other{number}:2,S"))
    assert undo(mailbox).total == 2
    assert counts(root) == {"INBOX": 8}


def test_a_file_name_that_is_not_text_moves_and_returns(root, mailbox):
    if sys.platform == "darwin":
        pytest.skip("macOS has no such names")
    deliver(root / "INBOX", compose("odd"), name=os.fsdecode(b"caf\xe9\n:2,S"))
    assert apply(mailbox, plan_for(mailbox, {"INBOX/Odd": "odd"})).total == 1
    assert undo(mailbox).total == 1


def test_the_journal_says_what_was_placed_and_undone(mailbox):
    plan = plan_for(mailbox, PETS)
    cats, dogs = ({message.key for message in each.messages} for each in plan.destinations)
    apply(mailbox, plan)
    undo(mailbox, folder="INBOX/Dogs")
    with mailbox.state() as state:
        latest = {move.key: move for move in moves_made(state)}
        assert {key for key in latest if latest[key].folder == "INBOX/Cats"} == cats
        assert {key for key in latest if latest[key].undone} == dogs
        assert [move.folder for move in moves_made(state, key=min(dogs))] == ["INBOX/Dogs", "INBOX"]


def test_filing_never_makes_a_folder(root, mailbox):
    outcome = apply(mailbox, plan_for(mailbox, {"INBOX/Cats": 1}, kind=FILING))
    assert (outcome.run, outcome.skipped[0].reason) == (None, "the folder INBOX/Cats no longer exists")
    assert mailbox.tree.folders() == ["INBOX"]


def test_filing_lists_no_folder_unless_a_file_is_missing(root, mailbox, monkeypatch):
    make_folder(root / "Cats")
    monkeypatch.setattr("mailsort.maildir.finder.scan_mail", lambda folder: pytest.fail(f"listed {folder}"))
    assert apply(mailbox, plan_for(mailbox, {"Cats": 1}, kind=FILING)).total == 1


def test_history_shows_filings_unread_first_as_they_are_now(root, mailbox):
    make_folder(root / "Pets")
    for subject in ("cats 2", "dogs 0", "cats 0"):
        apply(mailbox, plan_for(mailbox, {"Pets": subject}, kind=FILING))
    (fresh,) = (root / "Pets/new").iterdir()
    fresh.rename(root / f"Pets/cur/{fresh.name}:2,RS")
    listed = [(filing.subject, filing.unread) for filing in filings(mailbox)]
    assert listed == [("cats 2", True), ("cats 0", False), ("dogs 0", False)]
    assert [filing.subject for filing in filings(mailbox, limit=1)] == ["cats 0"]
    undo(mailbox)
    assert len(filings(mailbox)) == 2
    assert [(run.kind, run.can_undo) for run in runs(mailbox, limit=3)] == [
        ("undo", False),
        ("filing", False),
        ("filing", True),
    ]


def test_the_hook_runs_once_after_mail_has_moved(root, tmp_path, small_batches):
    log = tmp_path / "log"
    configure(f'after_move = ["sh", "-c", "ls {root}/INBOX/cur | wc -l >> {log}; exit 4"]')
    mailbox = open_mailbox(root)
    plan = plan_for(mailbox, PETS)
    assert "`after_move` exited with 4" in apply(mailbox, plan).warnings[0]
    apply(mailbox, plan)
    assert log.read_text().split() == ["0"]


def test_cancelling_keeps_the_rest_for_the_user_alone(root, mailbox, small_batches):
    def cancel(stage, done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        apply(mailbox, plan_for(mailbox, PETS), cancel)
    assert [(run.total, run.pending) for run in runs(mailbox)] == [(2, 4)]
    assert finish_pending(mailbox, unattended=True) == []
    assert finish_pending(mailbox)[0].moved == counts(root) == {"INBOX/Cats": 3, "INBOX/Dogs": 3}


@pytest.mark.parametrize("folder", ["Trash", "INBOX/Entwürfe"])
def test_special_folders_are_never_destinations(root, mailbox, folder):
    make_folder(root / folder)
    with pytest.raises(MailsortError, match="does not file mail in"):
        apply(mailbox, plan_for(mailbox, {folder: 1}))
    assert counts(root) == {"INBOX": 6}


def test_mail_never_crosses_accounts(tmp_path):
    for account in ("work", "home"):
        deliver(make_folder(tmp_path / "Mail" / account / "INBOX"))
    mailbox = open_mailbox(tmp_path / "Mail")
    outcome = apply(mailbox, plan_for(mailbox, {"home/INBOX": 1}, source="work/INBOX"))
    assert outcome.skipped[0].reason == "home/INBOX belongs to another account"
    assert apply(mailbox, plan_for(mailbox, {"work/INBOX/Kid": 1}, source="work/INBOX")).total == 1
    assert counts(tmp_path / "Mail") == {"home/INBOX": 1, "work/INBOX/Kid": 1}
