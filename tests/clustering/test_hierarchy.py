import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.sparse import csr_array

from mailsort.clustering.hierarchy import build_tree, link

LINKAGES = ["single", "complete", "average", "centroid"]
CHAIN = np.array([[1, 0.9, 0.1, 0], [0.9, 1, 0.8, 0], [0.1, 0.8, 1, 0.4], [0, 0, 0.4, 1]])


@pytest.mark.parametrize(
    ("linkage", "labels", "similarity"),
    [
        ("single", [1, 1, 1, 0], 0.8),
        ("complete", [0, 0, 1, 1], 0.4),
        ("average", [1, 1, 1, 0], 0.45),
        ("centroid", [1, 1, 1, 0], 0.45 / 0.95**0.5),
    ],
)
def test_the_linkage_decides_the_second_merge(linkage, labels, similarity):
    tree = link(CHAIN, linkage=linkage)
    assert tree.cut(2).tolist() == labels
    assert tree.similarities[:2] == pytest.approx((0.9, similarity))


def test_a_heavy_point_pulls_the_average():
    assert link(CHAIN, np.array([9.0, 1, 1, 1])).cut(2).tolist() == [0, 0, 1, 1]


def test_a_tree_can_be_cut_anywhere():
    cuts = [link(CHAIN, linkage="complete").cut(k).tolist() for k in (0, 1, 2, 3, 9)]
    assert cuts == [[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 1, 1], [2, 2, 0, 1], [0, 1, 2, 3]]


@pytest.mark.parametrize("linkage", LINKAGES[:3])
def test_unweighted_trees_match_scipy(linkage):
    points = np.random.default_rng(0).normal(size=(30, 5))
    tree, expected = build_tree(points, linkage=linkage), hierarchy.linkage(points, linkage, "cosine")
    assert np.sort(tree.merges).tolist() == expected[:, :2].tolist()
    np.testing.assert_allclose(tree.similarities, 1 - expected[:, 2], atol=1e-5)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_weights_equal_repeats_and_sparse_equals_dense(linkage):
    random = np.random.default_rng(1)
    points, repeats = random.random((12, 6)), random.integers(1, 5, 12)
    weighted = build_tree(csr_array(points), repeats.astype(float), linkage)
    repeated = build_tree(np.repeat(points, repeats, axis=0), linkage=linkage)
    np.testing.assert_allclose(weighted.similarities, repeated.similarities[-11:], atol=1e-5)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("count", [0, 1, 5])
def test_empty_and_weightless_points_still_make_a_tree(linkage, count):
    tree = build_tree(np.zeros((count, 3)), np.zeros(count), linkage)
    assert len(set(tree.cut(2))) == min(2, count)
    assert np.isfinite(tree.similarities).all()
