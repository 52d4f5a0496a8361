import inspect
import pickle

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pytest
import xgboost.dask
from clusters import dask_warnings, local_client, spread
from tables import generate, mixed_frame
from tasks import rows_for

import reproboost as rb

pytestmark = [
    dask_warnings,
    pytest.mark.filterwarnings("ignore:(?s).*XGBRF.*deprecated"),
    pytest.mark.filterwarnings("ignore:(?s).*num_parallel_tree.*not used"),
]

NAMES = [name for name in xgboost.dask.__all__ if name.startswith("DaskXGB")]
OPTIONS = {"n_estimators": 5, "subsample": 0.7, "max_depth": 3}


@pytest.fixture(scope="module")
def client():
    with local_client(2, processes=False, protocol="tcp://") as own:
        yield own


def pair(name, **options):
    return (
        getattr(top, own)(**OPTIONS | options) for top, own in [(rb.dask, name), (rb, name[4:])]
    )


@pytest.mark.parametrize("name", NAMES)
def test_fit_takes_xgboosts_arguments_and_then_ours(name):
    ours, stocks = (getattr(top, name) for top in (rb.dask, xgboost.dask))
    assert issubclass(ours, stocks)
    given, expected = (
        list(inspect.signature(own.fit).parameters.values()) for own in (ours, stocks)
    )
    described = [[(p.name, p.kind, p.default) for p in own] for own in (given, expected)]
    assert described[0][: len(expected)] == described[1]


@pytest.mark.parametrize(
    ("name", "task", "options"),
    [
        ("DaskXGBRegressor", "regression", {"objective": "reg:absoluteerror"}),
        ("DaskXGBRegressor", "regression", {"objective": lambda y, m, **_: (m - y, m * 0 + 1)}),
        ("DaskXGBClassifier", "binary", {"eval_metric": "auc"}),
        ("DaskXGBClassifier", "multiclass", {}),
        ("DaskXGBClassifier", "multiclass", {"objective": "multi:softmax"}),
        ("DaskXGBRFRegressor", "regression", {}),
        ("DaskXGBRFClassifier", "multiclass", {}),
    ],
)
def test_each_gives_the_model_scores_and_predictions_of_one_process(client, name, task, options):
    (x, y), held_out = generate(task), generate(task, rows=300, seed=1)
    x, y = x[np.argsort(y)], np.sort(y)  # A worker lacks a class.
    ours, alone = pair(name, **options)
    alone.fit(x, y, eval_set=[held_out], verbose=False)
    parts = spread(client, x, [300]), da.from_array(y)
    assert ours.fit(*parts, eval_set=[tuple(map(da.from_array, held_out))], verbose=False) is ours
    assert rb.digest(ours) == rb.digest(alone)
    assert ours.evals_result() == alone.evals_result()
    assert np.array_equal(ours.predict(parts[0]).compute(), alone.predict(x))
    assert np.array_equal(ours.apply(parts[0]).compute(), alone.apply(x))
    if "Classifier" in name:
        assert np.array_equal(ours.classes_, alone.classes_)
        assert np.allclose(ours.predict_proba(parts[0]).compute(), alone.predict_proba(x))
    assert rb.dask.verify(client, ours, *parts)
    if not callable(ours.objective):
        again = pickle.loads(pickle.dumps(ours))
        assert (type(again), rb.digest(again)) == (type(ours), rb.digest(alone))


def test_a_frame_with_categories_weights_and_early_stopping(client):
    frame, y = mixed_frame()
    options = {"enable_categorical": True, "early_stopping_rounds": 1, "learning_rate": 1.5}
    ours, alone = pair("DaskXGBRegressor", **options, n_estimators=40)
    alone.fit(frame[300:], y[300:], sample_weight=y[300:] ** 2, eval_set=[(frame[:300], y[:300])])
    rows, held_out = (
        dd.from_pandas(own, npartitions=3)
        for own in (frame.assign(y=y)[300:], frame.assign(y=y)[:300])
    )
    x, eval_set = rows.drop(columns="y"), [(held_out.drop(columns="y"), held_out["y"])]
    ours.fit(x, rows["y"], sample_weight=rows["y"] ** 2, eval_set=eval_set)
    assert (rb.digest(ours), ours.best_iteration) == (rb.digest(alone), alone.best_iteration)
    assert ours.best_iteration < 30
    assert np.array_equal(ours.predict(x).compute(), alone.predict(frame[300:]))


def test_the_ranker_keeps_each_query_whole(client):
    rows = rows_for("grades")
    order = np.random.default_rng(0).permutation(len(rows["qid"]))
    x, y, qid = (da.from_array(rows[name][order], 250) for name in ("data", "label", "qid"))
    ours = rb.dask.DaskXGBRanker(**OPTIONS, allow_group_split=True)
    alone = rb.XGBRanker(**OPTIONS).fit(rows["data"], rows["label"], qid=rows["qid"])
    assert rb.digest(ours.fit(x, y, qid=qid, eval_set=[(x, y)], eval_qid=[qid])) == rb.digest(alone)
    with pytest.raises(ValueError, match="`qid` is required"):
        ours.fit(x, y)


def test_mistakes_are_named(client):
    x, y = map(da.from_array, generate("binary"))
    with pytest.raises(ValueError, match="they must be 0 to 1, but are"):
        rb.dask.DaskXGBClassifier().fit(x, y + 1)
    with pytest.raises(ValueError, match="cannot be merged exactly"):
        rb.dask.DaskXGBRegressor(eval_metric=np.add).fit(x, y)
    with pytest.raises(TypeError, match="X must be a Dask array or frame, not ndarray"):
        rb.dask.DaskXGBRegressor().fit(*generate())
