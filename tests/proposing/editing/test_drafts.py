import shutil

import pytest

from mailsort.moving.apply import apply
from mailsort.moving.undo import undo
from mailsort.proposing.editing import controls
from mailsort.proposing.editing.drafts import restore_draft, save_draft
from mailsort.proposing.editing.folders import EditError, add_folder, merge, reject, rename, toggle_bin
from mailsort.proposing.editing.messages import reassign
from mailsort.proposing.editing.review import Review
from mailsort.proposing.proposal import Folder
from tests.mail import deliver, mail_files, make_folder
from tests.proposing.editing.proposals import FIRST, fixed_proposal, letter, places_of, rows_of, sizes

OTHERWISE = {"One": ("cats", "bank"), "Two": ("dogs", "taxes", "roses")}


@pytest.fixture
def edited(mailbox, proposal):
    proposal = reject(rename(proposal, 0, "Animals", []), 2)
    proposal = reassign(proposal, rows_of(proposal, "cats 0", "cats 1", "cats 2"), 1)
    proposal = toggle_bin(controls.set_strictness(proposal, 12))
    save_draft(mailbox, proposal)
    return proposal


def test_a_draft_outlasts_new_file_names_and_another_clustering(mailbox, root, edited):
    for number, path in enumerate(mail_files(root)):
        path.rename(path.with_name(f"{number}.other{''.join(path.name.partition(':')[1:])}"))
    restored = restore_draft(mailbox, fixed_proposal(mailbox, OTHERWISE))
    assert places_of(restored) == places_of(edited)
    assert (restored.folders, restored.keep_misc) == (edited.folders, True)
    assert places_of(controls.set_strictness(restored, 20))["cats 1"] == "Money"


def test_new_mail_follows_its_thread_or_its_like(mailbox, root, edited):
    for topic, number in (("cats", 20), ("dogs", 21), ("roses", 21), ("odd", 21)):
        deliver(root / "INBOX", letter(topic, number))
    new = {"cats 20": "Money", "dogs 21": "Animals", "roses 21": "stays", "odd 21": "bin"}
    assert places_of(restore_draft(mailbox, fixed_proposal(mailbox))) == places_of(edited) | new


def test_a_new_topic_gets_a_folder_of_its_own(mailbox, root, edited):
    for number in range(30, 36):
        deliver(root / "INBOX", letter("odd", number))
    fresh = fixed_proposal(mailbox, {"Animals": ("odd",)})
    places = places_of(restore_draft(mailbox, fresh))
    assert places.items() >= places_of(edited).items()
    assert places["odd 30"] == places["odd 35"] not in places_of(edited).values()


def test_mail_that_was_flagged_since_stays(mailbox, edited, root):
    path = next(path for path in mail_files(root) if b"cats 0" in path.read_bytes())
    path.rename(str(path).replace(":2,S", ":2,FS"))
    assert places_of(restore_draft(mailbox, fixed_proposal(mailbox)))["cats 0"] == "stays"


def test_a_folder_that_was_made_since_counts_as_existing(mailbox, edited):
    apply(mailbox, edited.plan(mailbox.tree, only={0}))
    restored = restore_draft(mailbox, fixed_proposal(mailbox))
    assert [(folder.name, folder.exists) for folder in restored.folders] == [
        ("INBOX/Animals", True),
        ("Money", False),
    ]


def test_a_folder_that_was_deleted_since_is_not_made_again(mailbox, root, proposal):
    make_folder(root / "INBOX/Old")
    save_draft(mailbox, merge(add_folder(proposal, Folder("INBOX/Old", exists=True), []), 2, 3))
    shutil.rmtree(root / "INBOX/Old")
    restored = restore_draft(mailbox, proposal)
    assert not any(folder.exists for folder in restored.folders)
    assert sorted(sizes(restored).values()) == sorted(FIRST.values())


def test_undo_and_redo_keep_the_draft_in_step(mailbox, proposal):
    review = Review(mailbox, proposal)
    review.edit(reject(review.proposal, 0), "Rejected")
    review.save()
    resumed = Review(mailbox, proposal)
    assert "Pets" not in sizes(resumed.proposal)
    assert (review.undo(), sizes(review.proposal)) == ("Rejected", FIRST)
    review.save()
    assert restore_draft(mailbox, proposal) is None
    with pytest.raises(EditError):
        review.undo()
    review.redo()
    assert sizes(review.proposal) == sizes(resumed.proposal)


def test_an_accepted_draft_is_offered_only_while_its_run_does_not_stand(mailbox, proposal, edited):
    plan = Review(mailbox, proposal).accept()
    assert restore_draft(mailbox, proposal)
    apply(mailbox, plan)
    assert restore_draft(mailbox, proposal) is None
    undo(mailbox)
    assert places_of(restore_draft(mailbox, fixed_proposal(mailbox))) == places_of(edited)


def test_looking_at_another_proposal_leaves_the_draft(mailbox, proposal, edited):
    review = Review(mailbox, proposal, resume=False)
    assert sizes(review.proposal) == FIRST
    review.save()
    assert places_of(restore_draft(mailbox, proposal)) == places_of(edited)
