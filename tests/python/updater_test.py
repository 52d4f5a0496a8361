import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
import xgboost
from tables import InBatches, dmatrix, generate, mixed_frame, rmse
from versions import IS_FROM_PYPI, needs_updater

import reproboost as rb

pytestmark = [
    needs_updater,
    pytest.mark.filterwarnings("ignore:[\\s\\S]*manually specified the `updater`"),
]
SAMPLED = {"subsample": 0.7, "colsample_bytree": 0.9, "colsample_bynode": 0.8}
ON_CPU = {"updater": "grow_reproboost"}
if not IS_FROM_PYPI:
    rb.load_updater()


@pytest.fixture
def updater(device):
    return {"updater": "grow_reproboost_cuda"} if device == "cuda" else ON_CPU


def task(name):
    """Parameters, and a matrix of coarse values, on which our cuts are stock's."""
    x, y = generate(rows=1500)
    time = np.exp(np.round(y) / 2)
    params, per_row = {
        "regression": ({}, {"label": y}),
        "zero weights": ({}, {"label": y, "weight": np.arange(1500) % 3}),
        "two targets": ({}, {"label": np.column_stack([y, -(y**2)])}),
        "classes": (
            {"objective": "multi:softprob", "num_class": 3},
            {"label": np.digitize(y, [-0.5, 0.8])},
        ),
        "forest": ({"num_parallel_tree": 3}, {"label": y}),
        "ranking": (
            {"objective": "rank:ndcg"},
            {"label": np.digitize(y, [0, 1]), "group": [30] * 50, "weight": np.arange(50) % 2 + 1},
        ),
        "cox": ({"objective": "survival:cox"}, {"label": time * np.where(x[:, 3] > 1, -1, 1)}),
        "aft": (
            {"objective": "survival:aft"},
            {"label_lower_bound": time, "label_upper_bound": np.where(x[:, 3] > 1, np.inf, time)},
        ),
        "dart": ({"booster": "dart", "rate_drop": 0.5, "one_drop": 1}, {"label": y}),
        "constraints": (
            {"monotone_constraints": (1, -1), "interaction_constraints": "[[0,1],[1,2]]"},
            {"label": y},
        ),
        "lossguide": ({"grow_policy": "lossguide", "max_leaves": 6}, {"label": y}),
    }[name]
    return {"max_depth": 3, "base_score": 0.5, **params}, np.round(x).clip(-2, 2), per_row


@pytest.mark.parametrize(
    "name",
    [
        "regression",
        "zero weights",
        "two targets",
        "classes",
        "forest",
        "ranking",
        "cox",
        "aft",
        "constraints",
        "lossguide",
    ],
)
def test_on_stocks_cuts_it_learns_what_stock_learns(name, updater):
    params, x, per_row = task(name)
    matrices = [xgboost.DMatrix(x, **per_row) for _ in range(3)]
    booster = xgboost.Booster({**params, **updater}, [matrices[0]])
    for epoch in range(4):
        booster.update(matrices[0], epoch)
    cached, fresh = (booster.predict(matrix, output_margin=True) for matrix in matrices[:2])
    np.testing.assert_allclose(cached, fresh, atol=1e-6)
    stock = xgboost.train(params, matrices[2], 4).predict(matrices[2], output_margin=True)
    np.testing.assert_allclose(fresh, stock, atol=1e-4)


@pytest.mark.filterwarnings("ignore:[\\s\\S]*dart")
@pytest.mark.parametrize(
    "name", ["regression", "zero weights", "two targets", "classes", "forest", "aft", "dart"]
)
def test_order_threads_and_device_change_nothing(name, updater):
    params, x, per_row = task(name)
    params |= SAMPLED
    booster = xgboost.train({**params, **ON_CPU, "nthread": 1}, xgboost.DMatrix(x, **per_row))
    backwards = xgboost.DMatrix(x[::-1], **{key: values[::-1] for key, values in per_row.items()})
    assert (
        xgboost.train({**params, **updater, "nthread": 2}, backwards).save_raw()
        == booster.save_raw()
    )
    assert rb.digest(xgboost.train({**params, **ON_CPU, "seed": 1}, backwards)) != rb.digest(
        booster
    )
    if name == "dart":
        assert rmse(booster, x, per_row["label"]) < 0.8 * per_row["label"].std()


def test_from_equal_gradients_it_grows_the_trees_of_train(updater):
    frame, y = mixed_frame()
    frame = frame.apply(
        lambda c: c.cat.reorder_categories(sorted(c.cat.categories)) if c.dtype == "category" else c
    )
    params = {"base_score": 0.5, "eta": 0.25, "max_bin": 300, "monotone_constraints": {"x": 1}}
    ours = xgboost.train({**params, **updater}, dmatrix(frame, y))
    trained = rb.train(params, dmatrix(frame, y))
    trained.set_attr(reproboost_manifest=None)
    assert ours.save_raw() == trained.save_raw()


def test_unsorted_full_rows_and_pages_on_disk_are_read_rightly(tmp_path):
    x, y = generate(missing=0)
    params = {**ON_CPU, **SAMPLED, "base_score": 0}
    expected = rb.digest(xgboost.train(params, xgboost.DMatrix(x, y)))
    indices = np.tile(np.arange(6)[::-1], len(x))
    unsorted = scipy.sparse.csr_matrix((x[:, ::-1].ravel(), indices, np.arange(0, x.size + 1, 6)))
    pages = InBatches(4, data=x, label=y)
    pages.cache_prefix, pages.on_host = str(tmp_path / "cache"), False
    for matrix in (xgboost.DMatrix(unsorted, y), xgboost.DMatrix(pages)):
        assert rb.digest(xgboost.train(params, matrix)) == expected


def test_a_round_that_changes_nothing_is_not_repeated():
    x = np.ones((500, 20))
    x[:, 7] = np.arange(500)
    booster = xgboost.train({**ON_CPU, "colsample_bytree": 0.1}, xgboost.DMatrix(x, x[:, 7]), 200)
    assert 8 < sum("f7" in tree for tree in booster.get_dump()) < 35
    assert rmse(booster, x, x[:, 7]) < 10


def test_cv_with_early_stopping():
    matrix = xgboost.DMatrix(*generate())
    scores = xgboost.cv({**ON_CPU, **SAMPLED}, matrix, 300, early_stopping_rounds=3)
    stock = xgboost.cv(SAMPLED, matrix, 300, early_stopping_rounds=3)
    assert 5 < len(scores) < 300
    assert scores["test-rmse-mean"].min() < 1.05 * stock["test-rmse-mean"].min()


def test_it_stays_in_charge_after_set_param_and_in_copies(updater):
    matrix = xgboost.DMatrix(*generate())
    params = {"base_score": 0.5, "eta": 0.25}
    callbacks = [xgboost.callback.LearningRateScheduler([0.5, 0.125, 1, 1])]
    booster = xgboost.train({**params, **updater}, matrix, 4, callbacks=callbacks)
    expected = rb.train(params, matrix, 4, callbacks=callbacks)
    assert rb.digest(booster) == rb.digest(expected)
    resumed = xgboost.train({}, matrix, 2, xgb_model=pickle.loads(pickle.dumps(booster)))
    assert rb.digest(resumed) == rb.digest(rb.train({}, matrix, 2, xgb_model=expected))
    with pytest.raises(ValueError, match="this Booster uses grow_reproboost"):
        xgboost.train({"updater": "grow_quantile_histmaker"}, matrix, xgb_model=booster)


@pytest.mark.parametrize("version", [1, 2])
def test_it_takes_the_algorithm_version_and_fills_the_cache_from_mirrored_trees(version, updater):
    frame, y = mixed_frame()
    frame = frame.apply(lambda c: c.cat.codes.replace(-1, 0) if c.dtype == "category" else c)
    matrix = dmatrix(frame, y, feature_types=["q", "q", "q", "c", "c", "c"])
    params = {"base_score": 0.5, "algorithm_version": version}
    booster = xgboost.train(params | updater, matrix, 4)
    assert rb.digest(booster) == rb.digest(rb.train(params, matrix, 4))
    assert rb.digest(booster) != rb.digest(
        rb.train(params | {"algorithm_version": 3 - version}, matrix, 4)
    )

    # A configuration of release 0.1.0 names no version.
    config = booster.save_config().replace(f'"algorithm_version":"{version}",', "")
    assert "algorithm_version" not in config
    booster.load_config(config)
    assert '"algorithm_version":"1"' in booster.save_config()


def test_with_seed_per_iteration_a_resume_changes_nothing():
    matrix = xgboost.DMatrix(*generate())
    params = {**ON_CPU, **SAMPLED, "seed_per_iteration": True}
    start = xgboost.train(params, matrix, 4)
    for model in (start.save_raw(), pickle.loads(pickle.dumps(start))):
        resumed = xgboost.train(params, matrix, 6, xgb_model=model)
        assert resumed.save_raw() == xgboost.train(params, matrix, 10).save_raw()


def test_a_matrix_is_cut_once_until_it_changes(capfd):
    x, y = generate()
    first, second = xgboost.DMatrix(x, y), xgboost.DMatrix(x[:900], y[:900])
    with xgboost.config_context():
        booster = xgboost.Booster({**ON_CPU, "verbosity": 2}, [first, second])

        def preparations(matrices):
            for matrix in matrices:
                booster.update(matrix, booster.num_boosted_rounds())
            return capfd.readouterr().out.count("reproboost has cut and binned")

        assert preparations([first, second] * 3) == 2
        booster.set_param("eta", 0.1)
        assert preparations([first]) == 0
        first.set_weight(np.arange(len(y)))
        assert preparations([first] * 2) == 1
        booster.set_param("max_bin", 9)
        assert preparations([first] * 2) == 1
        # Each is freed before the next is made, often at the same address.
        assert sum(preparations([xgboost.DMatrix(x + shift, y)]) for shift in range(5)) == 5


@pytest.mark.parametrize(
    ("params", "make", "text"),
    [
        (
            {},
            xgboost.QuantileDMatrix,
            "needs a DMatrix.*reproboost.train, reproboost.XGBClassifier",
        ),
        ({"feature_order": "name"}, xgboost.DMatrix, "needs feature names"),
        ({"cuda_ordinal": 0}, xgboost.DMatrix, "for a GPU, use updater=grow_reproboost_cuda"),
        (
            {"updater": "grow_reproboost_cuda", "cuda_ordinal": 999},
            xgboost.DMatrix,
            "no usable GPU",
        ),
        ({"num_class": 2, "multi_strategy": "multi_output_tree"}, xgboost.DMatrix, "vector leaves"),
    ],
)
def test_what_it_cannot_do_is_an_error(params, make, text):
    with pytest.raises(ValueError, match=text):
        xgboost.train({**ON_CPU, **params}, make(*generate("binary")))


def test_stocks_estimators_are_pointed_to_ours():
    with pytest.raises(ValueError, match=r"reproboost\.XGBRegressor"):
        xgboost.XGBRegressor(**ON_CPU).fit(*generate())


@pytest.mark.parametrize(
    ("version", "text"),
    [
        ("3, 4, 1", "hides its C++ symbols"),
        ("3, 2, 0", "it is built for XGBoost 3.4, and this is 3.2.0"),
        (None, "the process has not loaded libxgboost 3.4"),
    ],
)
def test_a_libxgboost_that_cannot_take_it_is_named_and_nothing_crashes(version, text, tmp_path):
    folder = Path(rb.__file__).parent
    script = "from ctypes import *\n"
    if version:
        source = f"""extern "C" void XGBoostVersion(int* a, int* b, int* c) {{
            const int v[] = {{{version}}}; *a = v[0]; *b = v[1]; *c = v[2]; }}"""
        command = [
            "g++",
            "-shared",
            "-fPIC",
            "-Wl,-soname,libxgboost.so.3",
            "-xc++",
            "-",
            "-o",
            "x.so",
        ]
        subprocess.run(command, input=source, text=True, cwd=tmp_path, check=True)
        script += "CDLL('./x.so')\n"
    script += f"""
CDLL({os.fspath(folder / "libreproboost_updater.so")!r})
library = CDLL({os.fspath(folder / "libreproboost.so")!r})
library.RbLastError.restype = c_char_p
print(library.RbLoadUpdater(), library.RbLastError().decode())"""
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert result.stdout.startswith("2 ")
    for message in (result.stdout, result.stderr):
        assert text in message
        assert "reproboost.train, reproboost.XGBClassifier" in message


def test_it_draws_by_gradients_and_by_feature_weights_in_any_row_order(updater):
    x, y = generate()
    params = updater | {"base_score": 0, "subsample": 0.3, "colsample_bytree": 0.5}

    def train(method, step):
        matrix = xgboost.DMatrix(x[::step], y[::step], feature_weights=[1, 1, 1, 0, 0, 0])
        return xgboost.train(params | {"sampling_method": method}, matrix)

    model = train("gradient_based", 1)
    assert (
        rb.digest(model) == rb.digest(train("gradient_based", -1)) != rb.digest(train("uniform", 1))
    )
    assert set(model.get_score()) == {"f0", "f1", "f2"}
