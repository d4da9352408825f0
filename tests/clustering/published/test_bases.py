import numpy as np
import pytest
from scipy.sparse import csr_array

from mailsort.clustering.measures import measure
from mailsort.clustering.published import bases
from tests.clustering.topics import groups, planted

METHODS = {name: bases.BASES[name] for name in ("base1", "base2", "base3", "em", "average")}
every_base = pytest.mark.parametrize("base", METHODS.values(), ids=METHODS)
TWO_TOPICS = csr_array([[2, 1, 0, 0], [10, 20, 0, 0], [0, 0, 3, 1], [0, 0, 1, 1], [0, 0, 0, 0]])


@every_base
def test_two_vocabularies_make_two_clusters_and_an_empty_document_joins_neither(base):
    assert groups(base(TWO_TOPICS, 2, 0).labels) == [[0, 1], [2, 3]]


@every_base
def test_a_document_between_the_topics_is_the_least_certain(base):
    counts = csr_array([[5, 0]] * 6 + [[0, 5]] * 6 + [[3, 2]])
    assert base(counts, 2, 0).confidence.argmin() == 12


@every_base
def test_planted_topics_are_found_and_a_seed_repeats_itself(base):
    errors = []
    for seed in range(5):
        counts, truth = planted(seed, k=2)
        before = counts.toarray()
        ballot = base(counts, 2, seed)
        assert np.array_equal(ballot, base(counts, 2, seed))
        assert np.array_equal(counts.toarray(), before)
        errors.append(measure(truth, ballot.labels).error)
    assert np.median(errors) < 0.05


@every_base
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("rows", "k", "expected"),
    [
        ([[1, 0], [0, 1]], 1, [[0, 1]]),
        ([[1, 0], [2, 0], [0, 1], [0, 1]], 9, [[0, 1], [2, 3]]),
        ([[1], [2]], 2, [[0, 1]]),
        ([[1, 1]], 2, [[0]]),
        ([[0, 0], [0, 0]], 2, []),
        (np.empty((2, 0)), 2, []),
        (np.empty((0, 2)), 2, []),
    ],
)
def test_degenerate_input(base, rows, k, expected):
    ballot = base(csr_array(rows), k, 0)
    assert groups(ballot.labels) == expected
    assert np.isfinite(ballot.confidence).sum() == len(rows)


def test_base2_keeps_the_informative_among_the_frequent_terms(monkeypatch):
    monkeypatch.setattr(bases, "FREQUENT_TERMS", 3)
    monkeypatch.setattr(bases, "INFORMATIVE_TERMS", 2)
    # The third term is frequent but says nothing. The fourth is rare.
    counts = csr_array([[4, 0, 1, 0]] * 4 + [[0, 4, 1, 0]] * 4 + [[0, 0, 1, 0], [0, 0, 0, 1]])
    assert groups(bases.base2(counts, 2, 0).labels) == [[0, 1, 2, 3], [4, 5, 6, 7]]


def test_base3_sees_only_the_two_strongest_directions():
    counts = csr_array([[1, 0, 0]] * 4 + [[0, 1, 0]] * 3 + [[1, 0, 1]])
    assert bases.base1(counts, 2, 0).confidence[7] < 0.9
    assert bases.base3(counts, 2, 0).confidence[7] == pytest.approx(1)


def test_em_gives_the_log_odds_of_its_smoothed_multinomials():
    ballot = bases.expectation_maximisation(csr_array([[4, 0], [0, 4]]), 2, 0)
    assert ballot.confidence == pytest.approx([4 * np.log(4.1 / 0.1)] * 2, rel=1e-3)
