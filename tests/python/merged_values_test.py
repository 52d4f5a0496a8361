"""The warning that float32 has merged a column's values."""

import warnings

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from tables import InBatches

import reproboost as rb

ROW = np.arange(600)
MERGED = {
    "seconds": 1_700_000_000 + ROW % 300,
    "seconds as floats": 1.7e9 + ROW % 300,
    "seconds and a sentinel": np.where(ROW == 0, 0, 1_700_000_000 + ROW % 50),
    "nanoseconds": (1_700_000_000 * 10**9 + ROW % 2).astype(np.uint64),
    "ids": (2**24 + ROW % 2).astype(np.int32),
    "negative": -(2**40) - ROW,
    "tiny": 1e-50 * ROW,
    "one tiny value": np.where(ROW == 599, 1e-300, ROW % 3),
    "tiny among others": np.where(ROW < 100, ROW, 1e-50 * ROW),
    "near one": 1 + 1e-8 * (ROW % 2),
    "long double": 1 + np.longdouble(1e-8) * (ROW % 2),
}
ORDINARY = {
    "continuous": np.random.default_rng(0).standard_normal(600),
    "a chance collision": np.where(ROW % 200 == 1, 100 + 1e-6, 100 + ROW % 200 / 7),
    "tenths": ROW % 50 / 10,
    "rounding noise": (ROW * 1000.1 + 0.3) - ROW * 1000.1,
    "constant": np.full(600, 0.1),
    "empty": np.full(600, np.nan),
    "small integers": ROW % 7,
    "large but apart": 10**12 * (ROW % 7) + 1,
    "merged, with every bin used": 1_700_000_000 + ROW // 2 * 1024 + ROW % 2,
    "float32 already": (1.7e9 + ROW).astype(np.float32),
}


def said_by(data, params=None, **keywords):
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        rb.train(params or {}, rb.Dataset(data, **keywords), 2)
    return [str(warning.message) for warning in seen]


@pytest.fixture(params=["frame", "array", "sparse", "batches", "sparse batches", "disk"])
def said_of(request, tmp_path, device):
    def said(values, **per_row):
        data = np.column_stack([(ROW % 2).astype(values.dtype), values])
        if request.param == "frame":
            data = pd.DataFrame(data)
        elif request.param.startswith("sparse"):
            data = scipy.sparse.csr_matrix((data.ravel(), [0, 1] * 600, range(0, 1201, 2)))
        per_row["label"] = ROW
        if request.param.endswith(("batches", "disk")):
            prefix = str(tmp_path / "cache") if request.param == "disk" else None
            data, per_row = InBatches(7, prefix, data=data, **per_row), {}
        return said_by(data, {"device": device}, **per_row)

    return said


@pytest.mark.parametrize("name", MERGED)
def test_a_column_that_loses_bins_is_named(name, said_of):
    (message,) = said_of(MERGED[name])
    assert message.replace("'", "").count("column 1 (") == message.count("column") == 1


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_columns_are_not(name, said_of):
    assert said_of(ORDINARY[name]) == []


def test_rows_of_weight_zero_do_not_count(said_of):
    assert said_of(MERGED["near one"], weight=ROW % 2) == []


def test_nor_do_masked_or_missing_values():
    values = MERGED["near one"].reshape(-1, 1)
    assert said_by(np.ma.masked_greater(values, 1), label=ROW) == []
    assert said_by(values, label=ROW, missing=1) == []


def test_small_tables_of_ordinary_numbers_do_not_warn():
    random = np.random.default_rng(0)
    assert said_by(random.normal(100, 15, (250, 2000)), label=ROW[:250]) == []
    assert said_by(random.normal(48.85, 0.02, (200, 100)), label=ROW[:200]) == []


def test_an_iterator_of_many_times_in_their_order_is_found():
    stamps = 1_700_000_000 + np.arange(20_000).reshape(-1, 1)
    assert len(said_by(InBatches(3, data=stamps, label=stamps % 7))) == 1


def test_one_warning_names_all_columns_and_the_values_left():
    frame = pd.DataFrame({"stamp": MERGED["seconds"], "x": ROW / 7, "p": MERGED["tiny"]})
    (message,) = said_by(frame, label=ROW)
    assert "for column 'stamp' (3 left), column 'p' (1 left);" in message


def test_it_goes_by_max_bin_and_verbosity():
    data = ORDINARY["merged, with every bin used"].reshape(-1, 1)
    assert said_by(data, {"max_bin": 300}, label=ROW) == []
    assert len(said_by(data, {"max_bin": 301}, label=ROW)) == 1
    assert said_by(data, {"max_bin": 301, "verbosity": 0}, label=ROW) == []


@pytest.mark.parametrize(
    "function", [rb.cuts, lambda *a, **k: rb.QuantileDMatrix(*a, **k).get_quantile_cut()]
)
def test_cuts_alone_warn_too(function):
    with pytest.warns(match="column 'stamp'") as seen:
        function(pd.DataFrame({"stamp": MERGED["seconds"]}), weight=ROW % 3)
    assert len(seen) == 1
