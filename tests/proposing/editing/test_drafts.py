import shutil
from functools import partial

import pytest

from mailsort.mailbox.opening import open_mailbox
from mailsort.moving.apply import apply
from mailsort.moving.undo import undo
from mailsort.proposing.editing.drafts import restore_draft
from mailsort.proposing.editing.places import EditError
from mailsort.proposing.editing.review import Review
from mailsort.proposing.editing.strictness import set_strictness
from mailsort.proposing.outline import outline
from mailsort.proposing.propose import propose
from mailsort.proposing.scope import draft_request
from mailsort.proposing.settings import Settings
from tests.mail import deliver, mail_files, make_folder
from tests.proposing.editing.proposals import (
    FIRST,
    fixed_proposal,
    label_of,
    letter,
    places_of,
    rows_of,
    sizes,
)
from tests.proposing.mailboxes import fill

OTHERWISE = {"One": ("cats", "bank"), "Two": ("dogs", "taxes", "roses")}


@pytest.fixture
def edited(review, proposal):
    review.rename(label_of(proposal, "Pets"), "Home/Animals")
    review.leave_alone([label_of(proposal, "Garden")])
    review.move(rows_of(proposal, "cats 0", "cats 1", "cats 2"), "Money")
    review.unspread()
    review.adjust(partial(set_strictness, step=12))
    review.toggle_bin()
    review.save()
    return review.proposal


def restored(mailbox, *folders):
    mailbox = open_mailbox(mailbox.root)
    return restore_draft(mailbox, fixed_proposal(mailbox, *folders))


def test_a_draft_outlasts_new_file_names_and_another_clustering(mailbox, root, edited):
    for number, path in enumerate(mail_files(root)):
        path.rename(path.with_name(f"{number}.other{''.join(path.name.partition(':')[1:])}"))
    again = restored(mailbox, OTHERWISE)
    assert places_of(again) == places_of(edited)
    assert again.keep_misc
    assert places_of(set_strictness(again, 20))["cats 1"] == "Money"


def test_leaving_alone_and_dissolving_can_be_reversed_in_a_later_sitting(mailbox, review, edited):
    review.dissolve([label_of(edited, "Money")])
    review.save()
    later = Review(mailbox, fixed_proposal(mailbox, OTHERWISE))
    later.restore([label_of(later.proposal, "Money"), label_of(later.proposal, "Garden")])
    places = places_of(later.proposal)
    assert (places["bank 0"], places["taxes 0"], places["roses 0"]) == ("Money", "Money", "Garden")


def test_new_mail_follows_its_thread_or_its_like(mailbox, root, edited):
    for topic, number in (("cats", 20), ("dogs", 21), ("roses", 21), ("odd", 21)):
        deliver(root / "INBOX", letter(topic, number))
    new = {"cats 20": "Money", "dogs 21": "Home/Animals", "roses 21": "stays", "odd 21": "bin"}
    assert places_of(restored(mailbox)) == places_of(edited) | new


def test_a_new_topic_gets_a_folder_of_its_own(mailbox, root, edited):
    for number in range(30, 36):
        deliver(root / "INBOX", letter("odd", number))
    places = places_of(restored(mailbox, {"Money": ("odd",)}))
    assert places.items() >= places_of(edited).items()
    assert places["odd 30"] == places["odd 35"] not in places_of(edited).values()


def test_mail_that_was_flagged_since_stays(mailbox, edited, root):
    path = next(path for path in mail_files(root) if b"cats 0" in path.read_bytes())
    path.rename(str(path).replace(":2,S", ":2,FS"))
    assert places_of(restored(mailbox))["cats 0"] == "stays"


def test_a_folder_that_was_made_since_counts_as_existing(mailbox, edited):
    apply(mailbox, edited.plan(mailbox.tree, only={label_of(edited, "Home/Animals")}))
    deliver(mailbox.root / "INBOX", letter("dogs", 21))
    shown = {
        node.path: node.folder.exists
        for node in outline(restored(mailbox, {"Home/Animals": ("dogs",)}))
        if node.folder
    }
    assert shown == {"Money": False, "Home": True, "Home/Animals": True, "Garden": False}


def test_a_folder_that_was_deleted_since_is_not_made_again(root):
    make_folder(root / "INBOX/Old")
    mailbox = open_mailbox(root)
    review = Review(mailbox, fixed_proposal(mailbox))
    review.merge([label_of(review.proposal, "Garden")], "Old")
    review.save()
    shutil.rmtree(root / "INBOX/Old")
    assert sizes(restored(mailbox)) == FIRST


def test_undo_and_redo_keep_the_draft_in_step(mailbox, proposal, review):
    review.leave_alone([label_of(proposal, "Pets")])
    review.save()
    resumed = Review(mailbox, proposal)
    assert "Pets" not in sizes(resumed.proposal)
    review.history.undo()
    assert sizes(review.proposal) == FIRST
    review.save()
    assert restore_draft(mailbox, proposal) is None
    with pytest.raises(EditError):
        review.history.undo()
    review.history.redo()
    assert sizes(review.proposal) == sizes(resumed.proposal)


def test_an_accepted_draft_is_offered_only_while_its_run_does_not_stand(mailbox, proposal, edited):
    plan = Review(mailbox, proposal).accept()
    assert restore_draft(mailbox, proposal)
    apply(mailbox, plan)
    assert restore_draft(mailbox, proposal) is None
    undo(mailbox)
    assert places_of(restored(mailbox)) == places_of(edited)


def test_a_draft_remembers_what_was_asked_for(tmp_path):
    for seed, folder in enumerate(("A", "B")):
        fill(tmp_path / "Other", {"garden": 20, "hockey": 20}, seed, folder)
    mailbox, settings = open_mailbox(tmp_path / "Other"), Settings(dissolve=True, since=5.0)
    assert draft_request(mailbox, "A") is None
    review = Review(mailbox, propose(mailbox, ["a", "b"], settings))
    review.toggle_bin()
    review.save()
    assert draft_request(mailbox, "A") == (["A", "B"], settings)


def test_looking_at_another_proposal_leaves_the_draft(mailbox, proposal, edited):
    review = Review(mailbox, proposal, resume=False)
    assert sizes(review.proposal) == FIRST
    review.save()
    assert places_of(restore_draft(mailbox, proposal)) == places_of(edited)
