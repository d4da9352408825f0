import numpy as np
import pytest

from mailsort.clustering.default.members import cut_into_pieces, exponentials
from mailsort.clustering.default.merging import Clusters, Merges, merge
from mailsort.clustering.default.refinement import refine
from mailsort.clustering.default.tuning import TUNING, Cost, Evidence
from mailsort.clustering.measures import measure
from tests.clustering.default.spaces import documents_of, space_of, two_levels
from tests.clustering.topics import groups

NONE = Evidence(0, 0, 0, 0)


def test_a_documents_random_number_depends_on_its_key_and_the_seed_alone():
    keys = np.arange(5000, dtype=np.uint64)
    numbers = exponentials(keys, 0)
    assert np.array_equal(exponentials(keys[1:], 0), numbers[1:])
    assert (numbers.mean(), numbers.std()) == pytest.approx((1, 1), abs=0.1)
    assert abs(np.corrcoef(numbers, exponentials(keys, 1))[0, 1]) < 0.1


def test_one_document_less_leaves_the_pieces_as_they_were_even_where_chance_decides():
    documents = documents_of(np.random.default_rng(0).random((300, 20)) ** 4)

    def pieces(rows, seed):
        part = documents.take(rows)
        points = part.vectors.toarray()
        tuning = TUNING._replace(piece_rounds=0)
        return cut_into_pieces(space_of(part), part, points, points, 10, seed, tuning).labels[-299:]

    whole = pieces(slice(None), 0)
    assert measure(whole, pieces(slice(1, None), 0)).f > 0.9 > 0.7 > measure(whole, pieces(slice(None), 1)).f


def test_a_link_between_mail_of_one_day_is_four_times_as_strong():
    links = space_of(documents_of([[1]] * 3, days=[0, 0, 9999]), hub_damping=0).links
    assert links[0, 1] / links[0, 2] == pytest.approx(4)


def test_links_to_a_hub_are_damped():
    # Documents 0 to 3 are all alike, and 4 and 5 have only each other.
    links = space_of(documents_of(np.eye(2)[[0, 0, 0, 0, 1, 1]])).links
    assert (links[0, 1], links[4, 5]) == pytest.approx((1 / 3, 1))


@pytest.mark.parametrize(("term", "view"), list(zip(Cost._fields[1:6], range(5), strict=True)))
def test_each_likeness_can_decide_a_merge(term, view):
    products = np.stack([np.eye(3)] * 6)
    products[view, 1, 2] = products[view, 2, 1] = 0.5
    assert groups(merge(Clusters(np.ones(3), products), Cost(**{term: 1})).cut(2, 2)) == [[0], [1, 2]]


@pytest.mark.parametrize(
    ("term", "shares", "links"),
    [("size", [8, 1, 1], 0), ("tightness", [8, 1, 1], 0), ("links", [1, 1, 1], 1)],
)
def test_small_tight_or_linked_clusters_merge_first(term, shares, links):
    products = np.stack([np.eye(3)] * 6)
    products[5, 1, 2] = products[5, 2, 1] = links
    clusters = Clusters(np.array(shares, float), products)
    assert groups(merge(clusters, Cost(**{term: 1})).cut(2, 2)) == [[0], [1, 2]]


@pytest.mark.parametrize(
    ("fewest", "most", "limit", "count"),
    [(1, 4, 0, 4), (1, 4, 2.5, 2), (1, 3, 0, 3), (3, 4, 9, 3), (9, 9, 0, 4)],
)
def test_merging_stops_at_the_limit_within_the_range(fewest, most, limit, count):
    merges = Merges(np.array([[0, 1, 2, 3], [0, 0, 2, 3], [0, 0, 2, 2], [0] * 4]), np.array([1.0, 2, 3]))
    assert len(set(merges.cut(fewest, most, limit))) == count


@pytest.mark.parametrize("evidence", [NONE._replace(terms=4), NONE._replace(topics=0.3)])
def test_each_classifier_takes_a_misplaced_document_home(evidence):
    documents, truth = two_levels()
    assert groups(refine(space_of(documents), np.append(5, truth[1:]), evidence, 1).labels) == groups(truth)


def test_a_document_does_not_vouch_for_itself():
    # Only documents 0 and 1 hold the last term, so it would keep the misplaced 0 where it is.
    documents = documents_of([[1, 0, 3], [1, 0, 0.01]] + [[1, 0, 0]] * 3 + [[0, 1, 0]] * 4)
    labels = np.array([1, 0, 0, 0, 0, 1, 1, 1, 1])
    assert refine(space_of(documents), labels, NONE._replace(terms=4), 1).labels[0] == 0
