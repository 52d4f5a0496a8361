import math

import numpy as np
import pytest
import scipy.sparse

import reproboost as rb


def test_cuts_of_a_sparse_table(device):
    x = scipy.sparse.csr_array(np.array([[1, 0, -4], [3, 0, 0], [2, 0, 0], [3, 0, 0]]))
    cuts = rb.cuts(x, device=device)
    assert cuts.ptrs.tolist() == [0, 3, 4, 5]
    np.testing.assert_allclose(cuts.values, [2, 3, 6, 0, 0], atol=2e-5)
    assert cuts.min_values.tolist() == [1, 0, -4]
    assert cuts.row_stride == 2


def test_cuts_follow_weights_given_either_way(device):
    x, weight = np.arange(1, 9).reshape(-1, 1), [1, 1, 20, 1, 1, 1, 1, 1]
    assert rb.cuts(x, 4, weight=weight, device=device).values[:-1].tolist() == [4, 5, 7]
    assert rb.cuts(rb.Dataset(x, weight=weight), 4).values[:-1].tolist() == [4, 5, 7]
    with pytest.raises(ValueError, match="pass weight to the Dataset"):
        rb.cuts(rb.Dataset(x), weight=weight)


def test_trees_split_at_those_cuts():
    x = np.random.default_rng(0).standard_normal((5000, 1))
    nodes = rb.train({"max_bin": 16}, rb.Dataset(x, x)).trees_to_dataframe()
    assert set(nodes["Split"].dropna().astype(np.float32)) == set(rb.cuts(x, 16).values[:-1])


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, np.int64])
def test_exact_sum_equals_fsum(dtype, device):
    random = np.random.default_rng(0)
    reach = {np.float16: 3, np.float32: 37, np.float64: 300, np.int64: 18}[dtype]
    values = random.standard_normal(300_000) * 10.0 ** random.uniform(-reach, reach, 300_000)
    values = values.astype(dtype)
    cancelling = np.concatenate([values, -values[1000:]])
    for array in (values, cancelling, values[::-3], values.reshape(100, 30, 100)[:, ::2].T):
        assert rb.exact_sum(array, device=device) == math.fsum(array.ravel().tolist())


def test_exact_sum_of_edge_cases():
    assert rb.exact_sum([]) == 0
    assert rb.exact_sum(2.5) == 2.5
    assert rb.exact_sum([0.1] * 10) == 1
    assert rb.exact_sum([1, np.inf]) == np.inf
    assert math.isnan(rb.exact_sum([1, np.nan]))
    with pytest.raises(ValueError, match="both inf and -inf"):
        rb.exact_sum([np.inf, -np.inf])
    with pytest.raises(OverflowError):
        rb.exact_sum([1e308, 1e308])
