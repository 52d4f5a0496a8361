import os
import re
import subprocess
import sys
import textwrap

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import xgboost

import reproboost as rb

X = np.arange(6.0).reshape(3, 2)
Y = [0, 1, 0]
LOGISTIC = {"objective": "binary:logistic"}
THREE_CLASSES = {"objective": "multi:softprob", "num_class": 3}


def with_cell(value):
    x = X.copy()
    x[2, 1] = value
    return x


def raises(text, kind=ValueError):
    return pytest.raises(kind, match=re.escape(text))


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ({"data": with_cell(np.inf)}, "column 1, row 2: value is infinite"),
        ({"data": with_cell(1e39)}, "column 1, row 2: value is infinite, or too large for float32"),
        ({"data": scipy.sparse.csr_array(with_cell(-np.inf))}, "or pass missing=-inf"),
        (
            {"data": pd.DataFrame(with_cell(np.inf), columns=["age", "income"])},
            "column 'income', row 2: value is infinite",
        ),
        ({"label": [0, np.nan, 0]}, "row 1: label is NaN"),
        ({"label": pd.Series([0, 1, None], dtype="Int8")}, "row 2: label is NaN"),
        ({"label": [np.inf, 0, 0]}, "row 0: label is infinite"),
        ({"label": ["a", "b", "c"]}, "label has the type <U1"),
        ({"label": [0, 1]}, "label has 2 values, but the data has 3 rows"),
        (
            {"label": X[:, :, None]},
            "label must have one value per row, but has the shape (3, 2, 1)",
        ),
        ({"weight": X}, "weight must have one value per row, but has 2 columns"),
        ({"base_margin": [0, np.nan, 0]}, "row 1: base_margin is NaN"),
        ({"row_id": [7, 8, 7]}, "rows 0 and 2 have the same row_id"),
        ({"row_id": [0.5, 1, 2]}, "row_id must hold integers"),
        ({"data": np.array([["1"]] * 3, object)}, "data has the type object, with text in it"),
        ({"weight": [1, -2, 1]}, "row 1: weight -2 is negative"),
        ({"weight": [1, np.nan, 1]}, "row 1: weight is NaN"),
        ({"weight": [1] * 4}, "weight has 4 values, but the data has 3 rows"),
        ({"data": np.empty((3, 0))}, "the data has no columns"),
        ({"data": np.zeros(3)}, "data must have rows and columns, but has the shape (3,)"),
        ({"data": X + 1j}, "data has the type complex128"),
        ({"data": pd.DataFrame({"city": ["a", "b", "c"]})}, "column 'city' has the type"),
        ({"data": pd.DataFrame({"zip": pd.Categorical([1, "1", 1])})}, "the category '1' twice"),
        (
            {"data": pd.DataFrame({"zip": pd.Categorical([object()] * 3)})},
            "column 'zip' has a category that cannot be stored",
        ),
        (
            {"data": pd.DataFrame({"zip": pd.Categorical([1, 2, 1])}), "feature_types": ["q"]},
            "column 'zip' has categories, so its feature type must be 'c'",
        ),
        (
            {"data": scipy.sparse.coo_array(([1, 2], ([0, 0], [1, 1])), shape=(3, 2))},
            "two entries for one cell",
        ),
        ({"feature_names": ["a"]}, "feature_names has 1 entries, but the data has 2 columns"),
        ({"feature_names": ["a", "a"]}, "feature name 'a' is used twice"),
        ({"feature_names": ["a", "b<1"]}, "feature name 'b<1' has a [, ] or <"),
        ({"feature_names": ["a", "b\0"]}, "holds a null character"),
        *(
            ({"data": with_cell(code), "feature_types": ["q", "c"]}, f"row 2: {code} is not a cat")
            for code in (-1, 0.5, np.inf)
        ),
    ],
)
def test_bad_data_is_named(arguments, text):
    with raises(text):
        rb.Dataset(**{"data": X, "label": Y, **arguments})


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ({"weight": [0, 0, 0]}, "all weights are zero"),
        ({"data": np.empty((0, 2)), "label": []}, "the data has no rows"),
        ({"data": scipy.sparse.csr_array((0, 2)), "label": []}, "the data has no rows"),
    ],
)
def test_an_empty_dataset_serves_only_as_a_workers_share(arguments, text):
    empty = rb.Dataset(**{"data": X, "label": Y, **arguments})
    with raises(text):
        rb.train({}, empty)
    with raises(text):
        rb.train({}, rb.Dataset(X, Y), evals=[(empty, "test")])
    with raises(text):
        rb.cuts(empty)


def test_the_first_bad_cell_is_named_whichever_thread_finds_it():
    x = np.zeros((200_000, 2))
    x[50_000:, 1] = np.inf
    with raises("row 50000:"):
        rb.Dataset(x)


@pytest.mark.parametrize(
    ("params", "label", "text"),
    [
        (LOGISTIC, [0, 1.0000001, 0], "row 1: label 1.0000001 is out of range"),
        (
            LOGISTIC,
            [-1, 1, 1],
            "row 0: label -1 is out of range; binary:logistic needs labels from",
        ),
        (THREE_CLASSES, [0, 1, 3], "row 2: label 3 is out of range"),
        (THREE_CLASSES, [0, 0.5, 2], "needs whole numbers from 0 to 2"),
        ({**LOGISTIC, "base_score": 2}, Y, "base_score is 2, but binary:logistic needs a probab"),
        ({}, None, "the training data has no label"),
        ({"max depth": 3}, Y, "'max depth' contains whitespace"),
        ({"booster": "gblinear"}, Y, "'booster' is 'gblinear', which reproboost does not support"),
        (
            {"objective": "reg:gamma"},
            Y,
            "row 0: label 0 is out of range; reg:gamma needs labels ab",
        ),
        ({"objective": "count:poisson"}, [1, -1, 0], "needs labels of 0 or more"),
        ({"objective": "reg:squaredlogerror"}, [1, -1, 0], "needs labels above -1"),
        ({"objective": "binary:hinge"}, [1, -1, 1], "needs labels that are 0 or 1"),
        ({"objective": "reg:quantileerror"}, Y, "needs the parameter 'quantile_alpha'"),
        ({"objective": "reg:tweedie", "base_score": -1}, Y, "base_score is -1, but"),
        ({"base_score": [1, 2]}, Y, "'base_score' has 2 numbers"),
        (THREE_CLASSES, X % 2, "multi:softprob needs one label per row, but there are 2"),
        ({"num_target": 2}, Y, "num_target is 2, but there are 1 label column(s)"),
        ({"feature_order": "name"}, Y, "feature_order=name needs feature names"),
        ({"monotone_constraints": (1, 0, 1)}, Y, "has 3 entries, but the data has 2 columns"),
        ({"interaction_constraints": [[0, 2]]}, Y, "names column 2, but the data has 2 columns"),
        ({"objective": "reg:expectileerror"}, Y, "needs the parameter 'expectile_alpha'"),
        ({"eta": "fast"}, Y, "parameter 'eta' is 'fast', but must be"),
    ],
)
def test_bad_training_is_named(params, label, text):
    with raises(text, xgboost.core.XGBoostError):
        rb.train(params, rb.Dataset(X, label))


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ({"early_stopping_rounds": 3}, "needs at least one evaluation set"),
        ({"evals": [(rb.Dataset(X, Y), "hold-out")]}, "name must be text without '-'"),
        ({"evals": [(rb.Dataset(X, Y), "a")] * 2}, "two evaluation sets have the same name"),
        ({"evals": [(rb.Dataset(X[:, :1], Y), "a")]}, "set 'a': the data has 1 columns, but the"),
        ({"evals": [(rb.Dataset(X), "a")]}, "set 'a': the metric rmse needs 1 label column(s)"),
        ({"params": {"eval_metric": "merror"}, "evals": [(rb.Dataset(X, Y), "a")]}, "does not fit"),
        (
            {"params": THREE_CLASSES, "evals": [(rb.Dataset(X, [0, 1, 9]), "a")]},
            "set 'a': row 2: label 9 is out of range",
        ),
        ({"params": {"monotone_constraints": {"age": 1}}}, "names the feature 'age', which the"),
        ({"obj": lambda margins, _: (margins[:2], margins)}, "gave 2 values of the gradient for 3"),
        ({"obj": lambda margins, _: (X, X)}, "2 column(s) of gradients and 2 of hessians"),
        ({"dtrain": rb.Dataset(X, Y, base_margin=X)}, "base_margin has 2 column(s), but the model"),
    ],
)
def test_bad_arguments_are_named(arguments, text):
    with raises(text):
        rb.train(**{"params": {}, "dtrain": rb.Dataset(X, Y), **arguments})


@pytest.mark.parametrize(
    ("make", "text"),
    [
        (lambda: xgboost.QuantileDMatrix(X, Y), "make it with reproboost.QuantileDMatrix"),
        (lambda: xgboost.DMatrix(X, label_lower_bound=[1, 2, 3]), "label_upper_bound is missing"),
    ],
)
def test_a_dmatrix_is_refused_if_part_of_it_would_be_lost(make, text):
    with raises(text):
        rb.train({}, make())


def test_other_containers_are_refused():
    with raises("data is a builtins.str", TypeError):
        rb.Dataset("table.csv")
    with raises("feature_names must be a list", TypeError):
        rb.Dataset(X, feature_names={"a", "b"})
    with raises("missing must be a number", TypeError):
        rb.Dataset(X, missing=pd.NA)
    with raises("params must be a dict", TypeError):
        rb.train(None, rb.Dataset(X, Y))
    with raises("not ndarray", TypeError):
        rb.train({}, X)


@pytest.mark.parametrize("share_missing", [0.0, 0.9])
def test_data_that_changed_under_its_dataset_is_noticed(share_missing, device):
    x = np.ones((100, 2))
    x[: int(100 * share_missing)] = np.nan
    data = rb.Dataset(x, np.ones(100))
    x[:10, 0] = 1 if share_missing else np.nan
    with raises("the data has changed since its Dataset was made"):
        rb.train({"device": device}, data)


@pytest.mark.parametrize(
    "call",
    [
        "rb.train({'device': 'cuda'}, rb.Dataset([[1]], [1]))",
        "rb.cuts([[1]], device='cuda')",
        "rb.exact_sum([1], device='cuda')",
    ],
)
def test_cuda_without_a_gpu_is_an_error_and_never_the_cpu_or_the_emulator(call):
    result = subprocess.run(
        [sys.executable, "-c", f"import reproboost as rb; {call}"],
        env={**os.environ, "CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    assert "no usable GPU" in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("shape", "rounds", "params"),
    [
        ((50_000, 10), 10**9, {}),
        ((4_000_000, 400), 0, {}),
        (
            (50_000, 10),
            1,
            {
                "objective": "reg:quantileerror",
                "quantile_alpha": [0.2, 0.8],
                "num_parallel_tree": 10_000,
            },
        ),
    ],
    ids=["in the rounds", "in the cuts", "in a forest for each output"],
)
def test_ctrl_c_stops_training_and_the_process_can_go_on(shape, rounds, params):
    # The delay is in this thread's own processor time, which a busy machine does not stretch.
    script = f"""
        import os, signal, threading, time
        import numpy as np, reproboost as rb

        column = np.random.default_rng(0).random(({shape[0]}, 1), dtype=np.float32)
        data = rb.Dataset(np.broadcast_to(column, {shape}), column)
        clock, pressed = time.pthread_getcpuclockid(threading.get_ident()), []

        def press():
            pressed.append(time.clock_gettime(clock))
            os.kill(os.getpid(), signal.SIGINT)

        threading.Timer(0.3, press).start()
        try:
            rb.train({{"nthread": 2, **{params}}}, data, {rounds})
        except KeyboardInterrupt:
            assert time.clock_gettime(clock) - pressed[0] < 1
            assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
            print(rb.train({{}}, rb.Dataset([[1]], [1]), 3).num_boosted_rounds())
    """
    result = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(script)], capture_output=True, text=True, timeout=120
    )
    assert (result.stdout, result.stderr) == ("3\n", "")
