"""MLflow's autologging, into a local store."""

import mlflow
import numpy as np
import pytest
import xgboost
from sklearn.model_selection import GridSearchCV
from tables import generate

import reproboost as rb

X, Y = generate("binary", rows=300, missing=0)
pytestmark = pytest.mark.filterwarnings("ignore", "error:.*reproboost", "error:MLflow could not")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mlflow")
    mlflow.set_tracking_uri(f"sqlite:///{folder}/runs.db")
    return folder


@pytest.fixture
def runs(store, request, monkeypatch):
    """A function that gives this test's runs, oldest first."""
    # Finding a model's requirements starts another Python, and takes most of the time.
    monkeypatch.setattr(mlflow.models, "infer_pip_requirements", lambda *_, **__: [])
    name = request.node.name
    mlflow.create_experiment(name, artifact_location=(store / name).as_uri())
    mlflow.set_experiment(name)
    mlflow.xgboost.autolog()
    yield lambda: mlflow.search_runs(output_format="list", order_by=["start_time"])
    mlflow.xgboost.autolog(disable=True)


def artifacts_of(run):
    return {item.path for item in mlflow.MlflowClient().list_artifacts(run.info.run_id)}


def model_of(run):
    (output,) = mlflow.get_run(run.info.run_id).outputs.model_outputs
    return mlflow.xgboost.load_model(f"models:/{output.model_id}")


def check_audit_trail(run, model):
    assert run.data.tags["reproboost.digest"] == rb.digest(model)
    manifest = mlflow.artifacts.load_dict(f"{run.info.artifact_uri}/reproboost_manifest.json")
    assert manifest == rb.manifest(model)
    assert rb.verify(model_of(run), X, Y)


def test_train_records_all_that_stocks_does_and_the_digest_and_manifest(runs):
    history, models = {}, []
    for top in (xgboost, rb):
        data = top.DMatrix(X, Y)
        options = {"evals": [(data, "t")], "early_stopping_rounds": 2, "evals_result": history}
        models.append(top.train({"max_depth": 2}, data, 4, verbose_eval=False, **options))
    stocks, ours = runs()
    assert ours.info.status == "FINISHED"
    assert ours.data.params == stocks.data.params | {"progress": "False"}
    assert ours.data.metrics.keys() == stocks.data.metrics.keys()
    assert len(ours.inputs.dataset_inputs) == len(stocks.inputs.dataset_inputs) > 0
    assert artifacts_of(ours) == artifacts_of(stocks) | {"reproboost_manifest.json"}
    steps = mlflow.MlflowClient().get_metric_history(ours.info.run_id, "t-rmse")
    assert [step.value for step in steps[:4]] == history["t"]["rmse"]
    check_audit_trail(ours, models[1])


@pytest.mark.parametrize("name", ["XGBClassifier", "XGBRegressor", "XGBRFClassifier"])
def test_an_estimator_is_one_run_and_is_still_trained_by_us(runs, name):
    for top in (xgboost, rb):
        model = getattr(top, name)(n_estimators=3).fit(X, Y, eval_set=[(X, Y)], verbose=False)
    stocks, ours = runs()
    assert ours.data.params.keys() >= stocks.data.params.keys()
    # Of stock's forests it records neither, as their fit calls another.
    assert ours.data.metrics.keys() >= stocks.data.metrics.keys()
    assert len(ours.data.metrics) == 1
    assert len(ours.inputs.dataset_inputs) >= max(1, len(stocks.inputs.dataset_inputs))
    check_audit_trail(ours, model)
    assert np.array_equal(model_of(ours).predict(X), model.predict(X))


def test_it_uses_the_callers_run_and_stops_when_autologging_does(runs):
    with mlflow.start_run() as own:
        model = rb.train({}, rb.QuantileDMatrix(X, Y), 2)
    mlflow.xgboost.autolog(disable=True)
    rb.train({}, rb.Dataset(X, Y), 2)
    rb.XGBRegressor(n_estimators=1).fit(X, Y)
    (run,) = runs()
    assert run.info.run_id == own.info.run_id
    check_audit_trail(run, model)


def test_a_search_under_scikit_learns_autologging_makes_no_run_for_each_fit(runs):
    mlflow.sklearn.autolog(log_models=False, max_tuning_runs=0)
    try:
        search = GridSearchCV(rb.XGBClassifier(n_estimators=2), {"max_depth": [1, 2]}, cv=2)
        assert rb.verify(search.fit(X, Y).best_estimator_, X, Y)
    finally:
        mlflow.sklearn.autolog(disable=True)
    assert len(runs()) == 1


def test_a_failure_reaches_the_caller_and_marks_the_run(runs):
    with pytest.raises(ValueError, match="tree_method"):
        rb.train({"tree_method": "exact"}, rb.DMatrix(X, Y))
    assert [run.info.status for run in runs()] == ["FAILED"]
