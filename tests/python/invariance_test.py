import ctypes
import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import xgboost
from tables import OBJECTIVES, generate

import reproboost as rb


def model_file(params, data):
    return bytes(rb.train(params, data, 8).save_raw())


@contextmanager
def rounding(mode):
    libm = ctypes.CDLL("libm.so.6")
    assert libm.fesetround(mode) == 0
    try:
        yield
    finally:
        libm.fesetround(0)


def csr_of(x):
    rows, columns = np.nonzero(~np.isnan(x))
    return scipy.sparse.csr_array((x[rows, columns], (rows, columns)), shape=x.shape)


@pytest.mark.parametrize("task", OBJECTIVES)
def test_row_order_threads_and_device_leave_the_file_unchanged(task, device):
    x, y = generate(task, rows=40_000)
    weight = np.random.default_rng(1).exponential(size=len(y))
    expected = model_file({**OBJECTIVES[task], "nthread": 1}, rb.Dataset(x, y, weight=weight))
    for threads in (1, 2, 3, 8):
        order = np.random.default_rng(threads).permutation(len(y))
        shuffled = rb.Dataset(x[order], y[order], weight=weight[order])
        params = {**OBJECTIVES[task], "nthread": threads, "device": device}
        assert model_file(params, shuffled) == expected


def test_stock_xgboost_fails_that_test():
    x, y = generate(rows=40_000)
    order = np.random.default_rng(1).permutation(len(y))
    models = [xgboost.train({}, xgboost.DMatrix(*t), 8) for t in ((x, y), (x[order], y[order]))]
    assert rb.digest(models[0]) != rb.digest(models[1])


CONTAINERS = {
    "fortran": lambda x, y: rb.Dataset(np.asfortranarray(x), y),
    "float64": lambda x, y: rb.Dataset(x.astype(np.float64), y.astype(np.float64)),
    "big-endian": lambda x, y: rb.Dataset(x.astype(">f4"), y.astype(">f8")),
    "strided": lambda x, y: rb.Dataset(np.repeat(x, 2, axis=1)[::-1, ::2], y[::-1]),
    "lists": lambda x, y: rb.Dataset(x.tolist(), y.tolist()),
    "label column": lambda x, y: rb.Dataset(x, y[:, None]),
    "masked": lambda x, y: rb.Dataset(np.ma.array(np.nan_to_num(x), mask=np.isnan(x)), y),
    "missing=-999": lambda x, y: rb.Dataset(np.nan_to_num(x, nan=-999), y, missing=-999),
    "missing=inf": lambda x, y: rb.Dataset(np.where(np.isnan(x), np.inf, x), y, missing=np.inf),
    "unit weights": lambda x, y: rb.Dataset(x, y, weight=np.ones(len(y))),
    "pandas": lambda x, y: rb.Dataset(pd.DataFrame(x), pd.Series(y)),
    "nullable": lambda x, y: rb.Dataset(pd.DataFrame(x).astype("Float32"), pd.DataFrame(y)),
    "csr": lambda x, y: rb.Dataset(csr_of(x), y),
    "csc": lambda x, y: rb.Dataset(scipy.sparse.csc_matrix(csr_of(x)), y),
    "coo": lambda x, y: rb.Dataset(csr_of(x).tocoo(), y),
    "DMatrix": xgboost.DMatrix,
}


@pytest.mark.parametrize("missing", [0.1, 0.9])
@pytest.mark.parametrize("container", CONTAINERS)
def test_container_leaves_the_digest_unchanged(container, missing):
    x, y = generate(missing=missing)
    x[::5, 0] = 0  # A stored zero is a value, not a gap.
    expected = rb.digest(rb.train({}, rb.Dataset(x, y), 5))
    assert rb.digest(rb.train({}, CONTAINERS[container](x, y), 5)) == expected


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "g"])
@pytest.mark.filterwarnings("ignore:the conversion to float32")  # Negatives wrap around.
def test_every_numeric_type_is_read_by_value(dtype):
    x = np.random.default_rng(0).integers(-128, 128, (500, 3)).astype(dtype)
    y = x[:, 0] > x[:, 1]
    expected = model_file({}, rb.Dataset(x.astype(np.float32), y.astype(np.float32)))
    assert model_file({}, rb.Dataset(x, y)) == expected


LARGE = np.array([0, 2**60 + 2**36 + 1, 2**53 + 1, 5])  # Rounds differently by way of float64.


@pytest.mark.parametrize("mode", [0, 0x800], ids=["nearest", "up"])
@pytest.mark.parametrize(
    "column",
    [
        pd.DataFrame({"n": [*LARGE, None]}, dtype="Int64"),
        np.ma.masked_equal([*LARGE, -1], -1)[:, None],
        np.append(LARGE.astype(np.longdouble), np.nan)[:, None],
    ],
    ids=["nullable", "masked", "long double"],
)
def test_values_are_rounded_to_float32_only_once(column, mode):
    with rounding(mode):
        cuts = rb.cuts(column)
    assert cuts.values[:-1].tolist() == [5, 2**53, 2**60 + 2**37]


def test_negative_zero_is_zero():
    x, y = generate()
    x[::3], y[::2] = 0.0, 0.0
    negated = [np.where(values == 0, np.float32(-0.0), values) for values in (x, y)]
    assert model_file({}, rb.Dataset(*negated)) == model_file({}, rb.Dataset(x, y))


@pytest.mark.parametrize("task", OBJECTIVES)
@pytest.mark.parametrize("mode", [0x400, 0x800, 0xC00], ids=["down", "up", "toward zero"])
def test_callers_rounding_mode_changes_nothing(mode, task):
    x, y = generate(task)
    x = x.astype(np.float64) / 3  # These need rounding to float32.
    params = {**OBJECTIVES[task], "eta": 0.1}
    expected = model_file(params, rb.Dataset(x, y))
    with rounding(mode):
        actual = model_file(params, rb.Dataset(x, y))
    assert actual == expected


def test_trainings_in_several_threads_share_a_dataset(device):
    data = rb.Dataset(*generate(rows=20_000))
    settings = [{"max_depth": depth, "device": device} for depth in range(1, 7)]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda params: model_file(params, data), settings))
    assert together == [model_file(params, data) for params in settings]


def digest_on_two_threads():
    return rb.digest(rb.train({"nthread": 2}, rb.Dataset(*generate(rows=20_000))))


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_forked_child_trains_the_same_model():
    expected = digest_on_two_threads()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(digest_on_two_threads).get(timeout=120) == expected
