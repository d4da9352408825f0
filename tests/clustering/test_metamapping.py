from itertools import product

import numpy as np
import pytest

from mailsort.clustering.ballot import Ballot
from mailsort.clustering.metamapping import (
    MAPPINGS,
    align,
    map_by_overlap,
    map_by_purity,
    map_by_rules,
    purity,
)

every_mapping = pytest.mark.parametrize("mapping", MAPPINGS.values(), ids=MAPPINGS)


def two_members(table):
    """Two members whose clusters share as many documents as the table says."""
    cells = np.array(list(np.ndindex(np.shape(table))))
    return np.repeat(cells, np.ravel(table), axis=0).T


def targets(mapping, table):
    labels = two_members(table)
    mapped = mapping(labels)
    return [int(mapped[1][labels[1] == cluster][0]) for cluster in range(len(table[0]))]


@every_mapping
def test_labels_are_rewritten_and_disagreement_remains(mapping):
    labels = np.array([[0, 0, 0, 1, 1, 2, 2], [2, 2, 0, 0, 0, 1, 1], [1, 1, 1, 2, 2, 0, -1]])
    assert mapping(labels).tolist() == [[0, 0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 2, 2], [0, 0, 0, 1, 1, 2, -1]]


def test_overlap_seeks_the_best_total_and_not_the_best_pair():

    # Straight: 10/18 + 0, with the best pair. Crossed: 4/14 + 4/14, a little more.
    assert targets(map_by_overlap, [[10, 4], [4, 0]]) == [1, 0]


def test_purity_starts_from_the_cluster_with_one_clear_partner():
    # The small clusters have overlaps (4/20, 0) and purity 0.05; the large (16/24, 4/20) and 0.082.
    assert targets(map_by_purity, [[16, 4], [4, 0]]) == [0, 1]
    # Here the small have (4/14, 0) and 0.071; the large (10/18, 4/14) and 0.033.
    assert targets(map_by_purity, [[10, 4], [4, 0]]) == [1, 0]


def test_rules_follow_confidence_where_overlap_would_not():
    # Each small cluster implies the other member's large one with confidence 1.
    assert targets(map_by_rules, [[16, 4], [4, 0]]) == [1, 0]
    assert targets(map_by_overlap, [[16, 4], [4, 0]]) == [0, 1]


def test_a_rule_without_support_is_ignored():
    assert targets(map_by_rules, [[100, 1], [1, 0]]) == [0, 1]


def test_purity_counts_the_combinations_that_share_nothing():
    found = purity(np.array([0, 0, 1]), np.array([0.5, 0.1, 0.2]), 4)
    np.testing.assert_allclose(found, [np.var([0.5, 0.1, 0, 0]) / 0.5, np.var([0.2, 0, 0, 0]) / 0.2])


@every_mapping
def test_forty_shuffled_noisy_clusters_are_recovered(mapping):
    random = np.random.default_rng(0)
    truth = random.integers(0, 40, 4000)
    noisy = np.where(random.random((6, 4000)) < 0.2, random.integers(-1, 40, (6, 4000)), truth)
    shuffled = [noisy[0], *(np.append(random.permutation(40), -1)[row] for row in noisy[1:])]
    assert np.array_equal(mapping(np.array(shuffled)), noisy)


@every_mapping
def test_finer_and_coarser_members_are_mapped(mapping):
    labels = np.array([[0, 0, 0, 0, 1, 1, 2], [4, 4, 0, 0, 1, 2, 3], [1, 1, 1, 1, 0, 0, 0]])
    assert mapping(labels).tolist() == [[0, 0, 0, 0, 1, 1, 2], [0, 0, 0, 0, 1, 1, 2], [0, 0, 0, 0, 1, 1, 1]]


@every_mapping
@pytest.mark.parametrize("seed", range(5))
def test_weights_equal_repeats_and_equal_members_map_one_to_one(mapping, seed):
    random = np.random.default_rng(seed)
    labels, repeats = random.integers(0, 4, (3, 50)), random.integers(1, 9, 50)
    mapped = mapping(labels, repeats.astype(float))
    assert np.array_equal(np.repeat(mapped, repeats, axis=1), mapping(np.repeat(labels, repeats, axis=1)))
    assert all(set(row) == {0, 1, 2, 3} for row in mapped)


@every_mapping
def test_every_tiny_input_keeps_its_abstentions_and_its_first_member(mapping):
    for cells in product([-1, 0, 2], repeat=4):
        labels = np.reshape(cells, (2, 2))
        mapped = mapping(labels)
        assert np.array_equal(mapped[0], labels[0])
        assert (mapped[labels == -1] == -1).all()
        assert set(mapped[1]) <= {-1, *labels[0]}
    assert mapping(np.array([[1, 0]])).tolist() == [[1, 0]]
    assert mapping(np.empty((3, 0), int)).shape == (3, 0)


def test_aligned_ballots_keep_their_confidence():
    ballots = [Ballot(np.array([0, 1]), np.ones(2)), Ballot(np.array([1, 0]), np.array([0.2, 0.3]))]
    assert [part.tolist() for part in align(ballots)[1]] == [[0, 1], [0.2, 0.3]]
