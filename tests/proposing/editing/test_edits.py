import random
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from mailsort.maildir.names import name_problem
from mailsort.proposing.editing import controls
from mailsort.proposing.editing.folders import EditError, add_folder, merge, reject, rename, split
from mailsort.proposing.editing.messages import Index, reassign
from mailsort.proposing.proposal import BINNED, STAYS, Folder
from tests.proposing.editing.proposals import FIRST, places_of, rows_of, sizes, topics_in

TAKEN = ["miscellaneous", "Old"]


def test_rename_changes_only_the_name(proposal):
    assert sizes(proposal) == FIRST
    renamed = rename(proposal, 0, "Animals", TAKEN)
    assert sizes(renamed) == {"Animals": 16, "Money": 15, "Garden": 7, "bin": 5, "stays": 2}
    assert rename(proposal, 0, "PETS", TAKEN).folders[0].name == "PETS"


@pytest.mark.parametrize(
    "name", ["", "money", "OLD", "Miscellaneous", "../up", "a.b", "Trash", "cur", "x" * 41]
)
def test_a_taken_or_unsafe_name_is_refused(proposal, name):
    with pytest.raises(EditError):
        rename(proposal, 0, name, TAKEN)
    with pytest.raises(EditError):
        add_folder(proposal, Folder(name), TAKEN)


def test_a_merge_brings_its_doubtful_mail_along(proposal):
    merged = merge(proposal, 0, 2)
    assert sizes(merged) == {"Money": 15, "Garden": 23, "bin": 5, "stays": 2}
    assert places_of(controls.set_strictness(merged, 0))["dogs 7"] == "Garden"


def test_split_follows_the_tree_and_takes_a_merge_apart(proposal):
    assert topics_in(split(proposal, 0, TAKEN)) == ["cats", "dogs", "bank taxes", "roses"]
    assert topics_in(split(merge(proposal, 2, 1), 1, TAKEN)) == topics_in(proposal)
    with pytest.raises(EditError):
        split(proposal, 2, TAKEN)


def test_the_larger_part_keeps_the_users_name_and_placements(proposal):
    edited = reassign(rename(proposal, 0, "Animals", TAKEN), rows_of(proposal, "dogs 0"), 0)
    places = places_of(split(edited, 0, TAKEN))
    assert places["cats 0"] == places["dogs 0"] == "Animals" != places["dogs 1"]


def test_a_rejected_folders_mail_stays_at_any_strictness(proposal):
    rejected = reject(proposal, 0)
    assert sizes(rejected) == {"Money": 15, "Garden": 7, "bin": 5, "stays": 18}
    for step in (0, controls.STEPS):
        places = places_of(controls.set_strictness(rejected, step))
        assert (places["cats 0"], places["dogs 7"]) == ("stays", "bin")


def test_placed_mail_defies_strictness_but_flagged_mail_never_moves(proposal):
    moved = reassign(proposal, rows_of(proposal, "dogs 7", "odd 4", "cats 9"), 2)
    places = places_of(controls.set_strictness(moved, controls.STEPS))
    assert [places[subject] for subject in ("dogs 7", "odd 4", "cats 9")] == ["Garden", "Garden", "stays"]
    with pytest.raises(EditError):
        reassign(proposal, rows_of(proposal, "cats 9"), 2)


def test_a_folder_goes_with_its_last_message(proposal):
    roses = Index(proposal.survey).search("roses")
    assert sizes(reassign(proposal, roses, BINNED)) == {"Pets": 16, "Money": 15, "bin": 12, "stays": 2}


def test_fewer_and_more_walk_the_tree_and_back(proposal):
    steps = [controls.more(controls.more(proposal, TAKEN), TAKEN)]
    for _ in range(4):
        steps.append(controls.fewer(steps[-1], TAKEN))
    assert [topics_in(step) for step in steps] == [
        ["cats", "dogs", "bank", "taxes", "roses"],
        ["cats dogs", "bank", "taxes", "roses"],
        ["cats dogs", "bank taxes", "roses"],
        ["cats dogs roses", "bank taxes"],
        ["bank cats dogs roses taxes"],
    ]
    for finer, coarser in pairwise(steps):
        assert sorted(topics_in(controls.more(coarser, TAKEN))) == sorted(topics_in(finer))
    with pytest.raises(EditError):
        controls.fewer(steps[-1], TAKEN)
    with pytest.raises(EditError):
        controls.more(steps[0], TAKEN)


def test_the_controls_leave_edited_folders_alone(proposal):
    edited = rename(proposal, 0, "Animals", TAKEN)
    assert topics_in(controls.fewer(edited, TAKEN)) == ["cats dogs", "bank roses taxes"]
    with pytest.raises(EditError):
        controls.more(controls.more(edited, TAKEN), TAKEN)


def test_strictness_steps_from_between_two_settings(proposal):
    between = replace(proposal, threshold=0.33)
    assert (controls.looser(between).threshold, controls.stricter(between).threshold) == (0.3, 0.35)
    for step in range(controls.STEPS):
        at = controls.set_strictness(proposal, step)
        assert controls.looser(controls.stricter(at)).threshold == at.threshold


@pytest.mark.parametrize("seed", range(8))
def test_any_series_of_edits_keeps_a_proposal_sound(proposal, mailbox, seed):
    chance, count = random.Random(seed), len(proposal.homes)
    for turn in range(40):
        labels = range(len(proposal.folders))
        one, other = (chance.choice(labels or [None]) for _ in range(2))
        rows = np.array(chance.sample(range(count), 3))
        edits = [
            (controls.fewer, TAKEN),
            (controls.more, TAKEN),
            (controls.set_strictness, chance.randrange(controls.STEPS + 1)),
            (reassign, rows, chance.choice([*labels, BINNED, STAYS])),
        ]
        if labels:
            edits += [(merge, one, other), (split, one, TAKEN), (rename, one, f"Name {turn}", TAKEN)]
            edits += [(reject, one)] * (turn % 8 == 0)
        (edit, *arguments), before, places = chance.choice(edits), proposal, places_of(proposal)
        with suppress(EditError):
            proposal = edit(proposal, *arguments)

        assert places_of(replace(before)) == places
        names = [folder.name.lower() for folder in proposal.folders]
        assert len(set(names)) == len(names)
        assert not any(map(name_problem, names))
        assert places_of(proposal)["cats 9"] == "stays"
        planned = [each.key for place in proposal.plan(mailbox.tree).destinations for each in place.messages]
        assert len(set(planned)) == len(planned) == count - len(proposal.rows(STAYS))
        bins = [
            len(controls.set_strictness(proposal, step).rows(BINNED)) for step in range(controls.STEPS + 1)
        ]
        assert controls.bin_sizes(proposal) == bins
        if edit in (controls.fewer, controls.more, controls.set_strictness):
            assert {each for each in before.folders if each.edited} <= set(proposal.folders)
            by_hand = [proposal.survey.messages[row].subject for row in np.flatnonzero(before.by_hand)]
            assert all(places_of(proposal)[subject] == places[subject] for subject in by_hand)
