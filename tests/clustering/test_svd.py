import numpy as np
import pytest
from scipy.sparse import csr_array

from mailsort.clustering.svd import main_axes


def test_the_strongest_direction_comes_first():
    axes = main_axes(csr_array(np.diag([1, 1, 5, 1, 1, 9, 1]).astype(np.float32)), 2)
    assert abs(axes).argmax(axis=0).tolist() == [5, 2]


@pytest.mark.parametrize("rank", [1, 2, 5, 47, 49])
@pytest.mark.parametrize("blocks", [True, False])
def test_copies_of_a_few_documents_keep_their_lengths_and_get_the_same_space_each_time(rank, blocks):
    few = (
        np.repeat(np.eye(rank), 120 // rank + 1, axis=1)
        if blocks
        else np.random.default_rng(0).random((rank, 120))
    )
    vectors = csr_array(few[np.arange(10 * rank + 100) % rank].astype(np.float32))
    topics = vectors @ main_axes(vectors, 48)
    assert (topics**2).sum() == pytest.approx(vectors.power(2).sum(), rel=0.03)
    again = vectors @ main_axes(vectors, 48)
    np.testing.assert_allclose(again @ again.T, topics @ topics.T, atol=1e-2)
