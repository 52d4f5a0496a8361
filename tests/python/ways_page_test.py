"""Each "Yes" in the table of docs/choosing.md is shown to hold, and each "No" to fail."""

import re
from pathlib import Path

import numpy as np
import pytest
import xgboost
from tables import dmatrix, generate, mixed_frame, with_shuffled_categories
from versions import IS_FROM_PYPI, needs_updater

import reproboost as rb

pytestmark = [
    needs_updater,
    pytest.mark.filterwarnings("ignore:[\\s\\S]*manually specified the `updater`"),
]
FRAME, Y = mixed_frame(5000)
SAMPLED = {"subsample": 0.7, "colsample_bytree": 0.8}
# Labels whose float sum depends on their order.
CANCELLING = np.tile([1e20, 1, -1e20, 1], 100)
if not IS_FROM_PYPI:
    rb.load_updater()


def by_train(params, x, y, rounds=8, model=None, **per_row):
    return rb.train(params, dmatrix(x, y, **per_row), rounds, xgb_model=model)


def by_updater(params, x, y, rounds=8, model=None, **per_row):
    name = "grow_reproboost_cuda" if params.get("device") == "cuda" else "grow_reproboost"
    params = {
        "base_score": 0.5,
        **params,
        "device": "cpu",
        "updater": name,
        "seed_per_iteration": True,
    }
    return xgboost.train(params, dmatrix(x, y, **per_row), rounds, xgb_model=model)


def by_matrix(params, x, y, rounds=8, model=None, **per_row):
    matrix = rb.QuantileDMatrix(x, y, enable_categorical=True, **per_row)
    return xgboost.train(params, matrix, rounds, xgb_model=model)


def same(first, second):
    return rb.digest(first) == rb.digest(second)


def in_either_order(train, params, x=FRAME, y=Y, **keywords):
    return same(train(params, x, y, **keywords), train(params, x[::-1], y[::-1], **keywords))


def exact_cuts(train):
    splits = train({}, FRAME[["x"]], Y).trees_to_dataframe()["Split"].dropna().astype(np.float32)
    assert splits.nunique() > 50
    return set(splits) <= {
        *rb.cuts(FRAME[["x"]]).values,
        FRAME["x"].max(),
        -np.inf,
        np.finfo("f").min,
    }


def exact_sums(train):
    booster = train({"base_score": 0, "lambda": 0, "eta": 1}, np.ones((400, 1)), CANCELLING, 1)
    return booster.inplace_predict(np.ones((1, 1)))[0] == 0.5


def fitted_intercept(train):
    x, y = np.ones((400, 1)), CANCELLING
    return in_either_order(train, {"base_score": None, "eta": 0}, x, y, rounds=1)


def resumed(train):
    start = train(SAMPLED, FRAME, Y, 3).save_raw()
    return same(train(SAMPLED, FRAME, Y, 5, start), train(SAMPLED, FRAME, Y))


def column_order(train):
    params, x = (
        {"feature_order": "name", "colsample_bytree": 0.8, "verbosity": 0},
        FRAME[["x", "b", "m"]],
    )
    with xgboost.config_context():
        first, second = (train(params, f, Y).inplace_predict(f) for f in (x, x[x.columns[::-1]]))
    return np.array_equal(first, second)


def ranking(train):
    x, y = generate("multiclass")
    params = {"objective": "rank:ndcg", "base_score": 0}
    return same(*(train(params, x[::step], y[::step], group=[100] * 20) for step in (1, -1)))


def thread_count(train):
    x, y = generate(rows=100_000)  # Enough for each thread to get some.
    return same(*(train({"nthread": threads}, x, y, 2) for threads in (1, 3)))


CHECKS = {
    "The cuts are exact": exact_cuts,
    "The gradient sums are exact": exact_sums,
    "Any number of threads": thread_count,
    "Any row order": lambda t: in_either_order(t, {}),
    "Any row order, with `subsample`": lambda t: in_either_order(t, SAMPLED),
    "Any row order, for the fitted intercept": fitted_intercept,
    "Any order of a category list": lambda t: same(
        t(SAMPLED, FRAME, Y), t(SAMPLED, with_shuffled_categories(FRAME), Y)
    ),
    'Any column order, with `feature_order="name"`': column_order,
    "A resume from a file, with sampling": resumed,
    "Any row order, in ranking": ranking,
}
WAYS = (by_train, by_updater, by_matrix)
TABLE = {
    cells[0]: cells[1:]
    for line in re.findall(
        r"^\| (.+ \| (?:Yes|No).*) \|$", Path("docs/choosing.md").read_text(), re.MULTILINE
    )
    if (cells := line.split(" | "))
}


def test_every_row_is_checked():
    assert list(TABLE) == [*CHECKS, "CPU or GPU"]


@pytest.mark.parametrize("way", range(3), ids=[way.__name__ for way in WAYS])
@pytest.mark.parametrize("row", CHECKS)
def test_the_cell_is_true(row, way):
    claim = {"Yes": True, "No": False}[TABLE[row][way].partition(",")[0]]
    assert CHECKS[row](WAYS[way]) == claim


def by_careless_threads(params, x, y, rounds=8):
    """Stock's own cuts, and rows dropped by their place and by the number of threads."""
    weight = np.arange(len(y)) % (params.get("nthread", 2) + 1) > 0
    return xgboost.train(params, dmatrix(x, y, weight=weight), rounds)


@pytest.mark.parametrize(
    "row", [row for row in CHECKS if all(cell.startswith("Yes") for cell in TABLE[row])]
)
def test_a_check_that_every_way_passes_can_fail(row):
    assert not CHECKS[row](by_careless_threads)


@pytest.mark.parametrize("way", range(2), ids=[way.__name__ for way in WAYS[:2]])
def test_cpu_or_gpu(way, why_no_gpu):
    assert TABLE["CPU or GPU"][way].startswith("Yes")
    if why_no_gpu:
        pytest.skip(why_no_gpu)
    assert same(*(WAYS[way]({**SAMPLED, "device": device}, FRAME, Y) for device in ("cpu", "cuda")))
