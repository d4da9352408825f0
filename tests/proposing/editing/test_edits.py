import random
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from mailsort.mailbox.opening import open_mailbox
from mailsort.maildir.names import name_problem
from mailsort.moving.apply import apply
from mailsort.proposing.editing import strictness
from mailsort.proposing.editing.places import EditError
from mailsort.proposing.editing.review import Review
from mailsort.proposing.outline import outline
from mailsort.proposing.proposal import BINNED, STAYS
from tests.mail import counts, make_folder
from tests.proposing.editing.proposals import (
    FIRST,
    fixed_proposal,
    label_of,
    places_of,
    rows_of,
    sizes,
    topics_in,
)


@pytest.fixture
def pets(proposal):
    return label_of(proposal, "Pets")


@pytest.fixture
def money(proposal):
    return label_of(proposal, "Money")


@pytest.fixture
def garden(proposal):
    return label_of(proposal, "Garden")


def review_beside(root, *folders):
    for folder in folders:
        make_folder(root / folder)
    mailbox = open_mailbox(root)
    return Review(mailbox, fixed_proposal(mailbox))


def test_rename_changes_only_the_name(review, pets):
    assert sizes(review.proposal) == FIRST
    assert review.rename(pets, "Animals").text == "Renamed Pets to Animals"
    assert sizes(review.proposal) == {"Animals": 16, "Money": 15, "Garden": 7, "bin": 5, "stays": 2}


@pytest.mark.parametrize(
    "name", ["", "/", "money", "OLD", "Miscellaneous", "../up", "Trash", "cur", "x" * 99]
)
def test_a_taken_or_unsafe_name_is_refused(root, name):
    review = review_beside(root, "INBOX/Old")
    with pytest.raises(EditError):
        review.rename(label_of(review.proposal, "Pets"), name)


def test_a_slash_in_a_name_moves_the_folder(review, root, pets, garden, money):
    review.rename(pets, "Home/Animals")
    review.nest([garden], "home")
    review.rename(money, "Money/Old")
    shown = [
        (node.depth, node.name, node.own, node.total) for node in outline(review.proposal) if node.folder
    ]
    assert shown == [
        (0, "Home", 0, 23),
        (1, "Animals", 16, 16),
        (1, "Garden", 7, 7),
        (0, "Money", 0, 15),
        (1, "Old", 15, 15),
    ]
    apply(review.mailbox, review.accept())
    assert (
        counts(root).items()
        >= {"INBOX/Home/Animals": 16, "INBOX/Home/Garden": 7, "INBOX/Money/Old": 15}.items()
    )


def test_a_folder_cannot_go_inside_itself(review, pets, garden):
    review.nest([garden], pets)
    with pytest.raises(EditError, match="inside itself"):
        review.nest([pets], garden)


def test_a_new_folder_can_go_under_one_of_the_users_or_to_the_top(root):
    review = review_beside(root, "Hobbies/Chess")
    review.nest([label_of(review.proposal, "Garden")], "hobbies")
    review.rename(label_of(review.proposal, "Pets"), "/Pets")
    assert {each.folder for each in review.accept().destinations} >= {"Hobbies/Garden", "Pets", "INBOX/Money"}


@pytest.mark.parametrize("target", ["Trash", "/Trash/Old", "/Sent"])
def test_no_edit_sends_mail_to_a_special_folder(root, target):
    review = review_beside(root, "Trash", "Sent")
    with pytest.raises(EditError, match="does not file"):
        review.merge([label_of(review.proposal, "Pets")], target)


def test_a_merge_brings_subfolders_and_doubtful_mail_along(review, pets, money, garden):
    review.nest([money], pets)
    review.merge([pets], garden)
    assert sizes(review.proposal) == {"Garden": 38, "bin": 5, "stays": 2}
    assert places_of(strictness.set_strictness(review.proposal, 0))["dogs 7"] == "Garden"
    review.rename(garden, "Pets")


def test_split_finds_the_topics_of_any_folder(review, pets, money, garden):
    review.nest([pets], garden)
    added = review.split(pets).select
    assert topics_in(review.proposal) == ["bank taxes", "cats", "dogs", "roses"]
    assert review.proposal.folders[added].parent == garden
    with pytest.raises(EditError):
        review.split(garden)


def test_the_larger_part_keeps_the_users_name_and_placements(review, pets):
    review.rename(pets, "Animals")
    review.move(rows_of(review.proposal, "dogs 0"), pets)
    review.split(pets)
    places = places_of(review.proposal)
    assert places["cats 0"] == places["dogs 0"] == "Animals" != places["dogs 1"]


def test_clustering_again_makes_subfolders(review, pets, money):
    review.merge([money], pets)
    review.recluster(pets)
    places = places_of(review.proposal)
    assert places["cats 3"] != places["bank 3"]
    assert all(places[subject].startswith("Pets/") for subject in ("cats 3", "bank 3"))


def test_a_bad_grouping_is_clustered_afresh_and_can_be_restored_later(mailbox):
    review = Review(mailbox, fixed_proposal(mailbox, {"Odd": ("cats", "bank"), "Garden": ("roses",)}))
    before, odd = places_of(review.proposal), label_of(review.proposal, "Odd")
    review.dissolve([odd])
    assert topics_in(review.proposal) == ["bank", "cats", "roses"]
    review.rename(label_of(review.proposal, "Garden"), "Roses")
    review.restore([odd])
    assert places_of(review.proposal) == {
        s: "Roses" if place == "Garden" else place for s, place in before.items()
    }


def test_doubtful_mail_is_doubtful_again_once_its_folder_is_restored(review, pets):
    review.dissolve([pets])
    assert places_of(review.proposal)["dogs 7"] != "bin"
    review.restore([pets])
    assert sizes(review.proposal) == FIRST


def test_mail_left_alone_stays_at_any_strictness_until_it_is_restored(review, pets, money):
    review.leave_alone([pets])
    assert sizes(review.proposal) == {"Money": 15, "Garden": 7, "bin": 5, "stays": 18}
    assert places_of(strictness.set_strictness(review.proposal, 0))["cats 0"] == "stays"
    review.rename(money, "Cash")
    review.restore([pets])
    assert sizes(review.proposal)["Pets"] == 16


def test_a_moved_message_draws_in_its_like_and_one_step_takes_that_back(review):
    change = review.move(rows_of(review.proposal, "dogs 3"), "Dogs")
    assert topics_in(review.proposal) == ["bank taxes", "cats", "dogs", "roses"]
    assert change.followed == 7
    review.unspread()
    assert sizes(review.proposal)["Dogs"] == 1
    with pytest.raises(EditError):
        review.unspread()


def test_a_message_that_is_like_its_whole_folder_leaves_it_alone(review):
    assert review.move(rows_of(review.proposal, "roses 3"), "Money").followed == 0


def test_placed_mail_never_moves_again(review, pets, garden):
    review.move(rows_of(review.proposal, "dogs 7", "odd 4"), garden)
    review.move(rows_of(review.proposal, "dogs 3"), "Dogs")
    review.adjust(partial(strictness.set_strictness, step=strictness.STEPS))
    review.dissolve([garden])
    places = places_of(review.proposal)
    assert (places["dogs 7"], places["odd 4"], places["dogs 3"]) == ("Garden", "Garden", "Dogs")


def test_flagged_mail_moves_only_if_the_user_insists(review, root, garden):
    flagged = rows_of(review.proposal, "cats 9")
    with pytest.raises(EditError):
        review.move(flagged, garden)
    review.move(flagged, "Keep", insist=True)
    apply(review.mailbox, review.accept())
    assert any("F" in path.name.partition(":")[2] for path in (root / "INBOX/Keep/cur").iterdir())


def test_a_folder_goes_with_its_last_message(review):
    review.move(review.index.search("roses"), BINNED)
    assert [node.name for node in outline(review.proposal) if node.folder] == ["Pets", "Money"]


def test_more_parts_the_loosest_folder_and_fewer_joins_the_closest(review):
    review.more()
    review.more()
    assert topics_in(review.proposal) == ["bank", "cats", "dogs", "roses", "taxes"]
    with pytest.raises(EditError):
        review.more()
    for count in (4, 3, 2, 1):
        review.fewer()
        assert len(topics_in(review.proposal)) == count
    with pytest.raises(EditError):
        review.fewer()


def test_fewer_joins_the_halves_of_one_topic_first(review, garden):
    proposal = review.proposal
    folders, other = proposal.folders.adding(replace(proposal.folders[garden], name="Other"))
    grouped = proposal.grouped.copy()
    grouped[rows_of(proposal, "roses 0", "roses 1", "roses 2")] = other
    review = Review(review.mailbox, replace(proposal, folders=folders, grouped=grouped))
    assert review.fewer().text.startswith("Joined Other to Garden")


def test_fewer_and_more_leave_edited_folders_alone(review, pets):
    review.rename(pets, "Animals")
    review.fewer()
    assert topics_in(review.proposal) == ["bank roses taxes", "cats dogs"]


def test_strictness_steps_from_between_two_settings(proposal):
    between = replace(proposal, threshold=0.33)
    assert (strictness.looser(between).threshold, strictness.stricter(between).threshold) == (0.3, 0.35)


@pytest.mark.parametrize("seed", range(8))
def test_any_series_of_edits_keeps_a_proposal_sound(review, mailbox, seed):
    chance, count = random.Random(seed), len(review.proposal.homes)
    for turn in range(40):
        before = review.proposal
        labels = [node.label for node in outline(before) if node.folder]
        one, other = (chance.choice(labels or [None]) for _ in range(2))
        target = chance.choice([*labels, BINNED, STAYS, f"New {turn}", f"Deep/Down {turn % 3}"])
        keeping = [
            (review.fewer,),
            (review.more,),
            (review.adjust, partial(strictness.set_strictness, step=turn % 21)),
        ]
        edits = [
            (review.move, np.array(chance.sample(range(count), 3)), target),
            (review.unspread,),
            (review.history.undo,),
        ]
        if question := review.teacher.question():
            keeping.append((review.teacher.answer, question, target))
        if labels:
            edits += [
                (review.merge, [one], target),
                (review.nest, [one], other),
                (review.rename, one, f"Name {turn % 4}"),
            ]
            keeping += [(review.split, one), (review.dissolve, [one]), (review.recluster, one)]
            edits += [(review.leave_alone, [one]), (review.restore, [one])]
        (edit, *arguments), places = (chosen := chance.choice(keeping + edits)), places_of(before)
        with suppress(EditError):
            edit(*arguments)

        proposal = review.proposal
        assert places_of(replace(before)) == places
        nodes = [node for node in outline(proposal) if node.folder]
        assert len({node.path.lower() for node in nodes}) == len(nodes)
        assert not any(name_problem(node.name) for node in nodes)
        assert sum(node.own for node in nodes) == np.count_nonzero(proposal.intended >= 0)
        assert places_of(proposal)["cats 9"] == "stays"
        planned = [each.key for place in proposal.plan(mailbox.tree).destinations for each in place.messages]
        assert len(set(planned)) == len(planned) == count - len(proposal.rows(STAYS))
        bins = [
            len(strictness.set_strictness(proposal, step).rows(BINNED))
            for step in range(strictness.STEPS + 1)
        ]
        assert strictness.bin_sizes(proposal) == bins
        if any(chosen is each for each in keeping):
            assert np.array_equal(proposal.homes[before.by_hand], before.homes[before.by_hand])
