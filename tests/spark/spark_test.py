import contextlib
import json
import os
import re
import signal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import xgboost.spark
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.evaluation import BinaryClassificationEvaluator
from pyspark.ml.feature import VectorAssembler
from pyspark.ml.linalg import Vectors
from pyspark.ml.tuning import CrossValidator, CrossValidatorModel, ParamGridBuilder
from pyspark.sql import functions
from tables import generate
from tasks import rows_for

import reproboost as rb
import reproboost.spark

# PySpark leaves sockets to the collector, and warns of the version of pandas.
pytestmark = pytest.mark.filterwarnings(
    "ignore::ResourceWarning",
    "ignore::pytest.PytestUnraisableExceptionWarning",
    "ignore:PySpark does not yet fully support pandas",
    "ignore:::pyspark",
)

OPTIONS = {"n_estimators": 6, "subsample": 0.7, "max_depth": 4}
# Two are what XGBoost calls its own columns.
NAMES = ["a", "weight", "c", "qid", "e", "f"]
X, Y = generate(rows=1200)


def frame_of(spark, x=X, **others):
    """With the features as columns, and as an array."""
    names = NAMES[: x.shape[1]]
    table = pd.DataFrame(x, columns=names).assign(row=np.arange(len(x)), **others)
    return spark.createDataFrame(table).withColumn("features", functions.array(*names))


def digest_of(model):
    return rb.digest(model.get_booster())


def column_of(frame, name):
    return np.array([row[name] for row in frame.orderBy("row").select(name).collect()])


@pytest.fixture(scope="module")
def frame(spark):
    return frame_of(spark, label=Y).cache()


@pytest.fixture(scope="module")
def alone():
    return rb.XGBRegressor(**OPTIONS).fit(X, Y)


@pytest.mark.parametrize(
    ("workers", "partition", "options"),
    [
        (1, lambda rows: rows, {}),
        (2, lambda rows: rows.repartition(7), {"repartition_random_shuffle": True}),
        (3, lambda rows: rows.repartitionByRange(3, "label"), {"launch_tracker_on_driver": False}),
        # Two of the three are empty.
        (3, lambda rows: rows.repartition(3, functions.col("row") * 0), {}),
    ],
)
def test_any_partitioning_gives_the_model_of_one_process(frame, alone, workers, partition, options):
    estimator = rb.spark.SparkXGBRegressor(**OPTIONS, **options, num_workers=workers)
    model = estimator.fit(partition(frame))
    assert digest_of(model) == rb.digest(alone)
    assert np.array_equal(column_of(model.transform(frame), "prediction"), alone.predict(X))


def test_columns_weights_margins_row_ids_and_validation(spark, tmp_path):
    weight, margin, is_held_out = 1 + np.arange(1200) % 3, Y / 4, np.arange(1200) % 5 == 0
    rows = frame_of(spark, y=Y, w=weight, m=margin, held_out=is_held_out)
    options = OPTIONS | {"n_estimators": 50, "learning_rate": 0.9, "early_stopping_rounds": 2}
    roles = {"label_col": "y", "weight_col": "w", "base_margin_col": "m", "row_id_col": "row"}
    estimator = rb.spark.SparkXGBRegressor(
        **options, **roles, features_col=NAMES, validation_indicator_col="held_out", num_workers=2
    )
    model = estimator.fit(rows)

    x, kept = pd.DataFrame(X, columns=NAMES), ~is_held_out
    expected = rb.XGBRegressor(**options).fit(
        x[kept],
        Y[kept],
        sample_weight=weight[kept],
        base_margin=margin[kept],
        row_id=np.flatnonzero(kept),
        eval_set=[(x[~kept], Y[~kept])],
        sample_weight_eval_set=[weight[~kept]],
        base_margin_eval_set=[margin[~kept]],
    )
    assert digest_of(model) == rb.digest(expected)
    assert model.get_booster().feature_names == NAMES
    assert model.get_booster().best_iteration == expected.best_iteration < 40
    history = model.training_summary.validation_objective_history
    assert history == expected.evals_result()["validation_0"]
    predictions = column_of(model.transform(rows), "prediction")
    assert np.array_equal(predictions, expected.predict(x, base_margin=margin))

    model.get_booster().save_model(tmp_path / "model.json")
    result = estimator.verify(tmp_path / "model.json", rows, certificate=tmp_path / "proof.json")
    assert result
    assert not any("stopping" in gap for gap in result.not_checked)
    assert rb.check_certificate(tmp_path / "proof.json", tmp_path / "model.json")
    assert estimator.verify(model, rows.where("row > 1")).verdict == "other data"


@pytest.mark.parametrize(
    ("options", "absent"),
    [
        ({}, 0),
        ({"missing": 0.0}, np.nan),
        ({"missing": 0.0, "enable_sparse_data_optim": True}, np.nan),
    ],
)
def test_a_sparse_vectors_absent_entries_are_zeros_unless_zero_is_missing(spark, options, absent):
    x = np.where(np.abs(X) > 0.7, X, 0)

    def vector(row):
        entries = scipy.sparse.coo_array(x[row])
        is_dense = row % 3 == 0
        return (
            Vectors.dense(x[row])
            if is_dense
            else Vectors.sparse(6, entries.coords[0], entries.data)
        )

    listed = [(row, vector(row), float(Y[row])) for row in range(len(Y))]
    rows = spark.createDataFrame(listed, ["row", "features", "label"])
    model = rb.spark.SparkXGBRegressor(**OPTIONS, **options, num_workers=2).fit(rows)
    as_read = np.where(x == 0, absent, x)
    expected = rb.XGBRegressor(**OPTIONS).fit(as_read, Y)
    assert digest_of(model) == rb.digest(expected)
    # XGBoost's own code reads the vectors for this.
    assert np.array_equal(column_of(model.transform(rows), "prediction"), expected.predict(as_read))


@pytest.mark.parametrize("unbiased", [False, True])
def test_the_ranker_keeps_each_query_whole_and_in_order(spark, unbiased):
    given = rows_for("grades")
    rows = frame_of(spark, given["data"], label=given["label"], query=given["qid"])
    options = OPTIONS | {"lambdarank_unbiased": unbiased}
    model = rb.spark.SparkXGBRanker(**options, qid_col="query", num_workers=3).fit(rows)
    expected = rb.XGBRanker(**options).fit(given["data"], given["label"], qid=given["qid"])
    assert digest_of(model) == rb.digest(expected)


def test_a_pipeline_with_many_classes_is_saved_as_xgboosts_own(spark, tmp_path):
    x, y = generate("multiclass", rows=1200)
    rows = frame_of(spark, x, label=y).drop("features")
    assembler = VectorAssembler(inputCols=NAMES, outputCol="features", handleInvalid="keep")
    estimator = rb.spark.SparkXGBClassifier(**OPTIONS, num_workers=2, checkpoint_dir=str(tmp_path))
    Pipeline(stages=[assembler, estimator]).save(str(tmp_path / "pipeline"))
    Pipeline.load(str(tmp_path / "pipeline")).fit(rows).save(str(tmp_path / "fitted"))

    metadata = [path.read_text() for path in tmp_path.glob("fitted/**/metadata/part*")]
    classes = {json.loads(text)["class"] for text in metadata}
    assert "xgboost.spark.estimator.SparkXGBClassifierModel" in classes
    assert not any("reproboost" in name for name in classes)
    [stage] = tmp_path.glob("fitted/stages/1_*")
    expected = rb.XGBClassifier(**OPTIONS).fit(x, y)
    loaded = xgboost.spark.SparkXGBClassifierModel.load(str(stage))
    assert digest_of(loaded) == rb.digest(expected)
    assert rb.verify(loaded.get_booster(), x, y)
    predicted = PipelineModel.load(str(tmp_path / "fitted")).transform(rows)
    assert np.array_equal(column_of(predicted, "prediction"), expected.predict(x))


def test_a_cross_validator_finds_the_better_depth(spark, tmp_path):
    x, y = generate("binary", rows=1200)
    estimator = rb.spark.SparkXGBClassifier(**OPTIONS, num_workers=2)
    validator = CrossValidator(
        estimator=estimator,
        estimatorParamMaps=ParamGridBuilder().addGrid(estimator.max_depth, [1, 4]).build(),
        evaluator=BinaryClassificationEvaluator(),
        numFolds=2,
        seed=1,
    )
    validator.fit(frame_of(spark, x, label=y)).save(str(tmp_path / "validated"))
    best = CrossValidatorModel.load(str(tmp_path / "validated")).bestModel
    assert digest_of(best) == rb.digest(rb.XGBClassifier(**OPTIONS).fit(x, y))


@pytest.mark.parametrize("has_folder", [False, True])
def test_a_stage_that_loses_a_task_is_retried_to_the_same_model(frame, alone, tmp_path, has_folder):
    class Kill(xgboost.callback.TrainingCallback):
        def before_iteration(self, model, epoch, evals_log):
            if xgboost.collective.get_rank() == 0:
                with (tmp_path / "epochs").open("a") as log:
                    print(epoch, file=log)
            elif epoch == 3 and not (tmp_path / "killed").exists():
                (tmp_path / "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)

    options = {"checkpoint_dir": str(tmp_path / "checkpoints")} if has_folder else {}
    estimator = rb.spark.SparkXGBRegressor(**OPTIONS, **options, num_workers=2, callbacks=[Kill()])
    with pytest.warns(UserWarning, match="it is run again|from the checkpoint"):
        assert digest_of(estimator.fit(frame)) == rb.digest(alone)
    assert (tmp_path / "epochs").read_text().split().count("0") == (1 if has_folder else 2)


def test_a_frozen_task_or_one_that_cannot_join_holds_up_no_one(frame, alone, tmp_path):
    def is_first(name):
        with contextlib.suppress(FileExistsError):
            (tmp_path / name).touch(exist_ok=False)
            return True
        return False

    class Freeze(xgboost.callback.TrainingCallback):
        def before_iteration(self, model, epoch, evals_log):
            if epoch == 2 and is_first("frozen"):
                os.kill(os.getpid(), signal.SIGSTOP)

    config = xgboost.collective.Config(timeout=10)
    estimator = rb.spark.SparkXGBRegressor(**OPTIONS, num_workers=2, callbacks=[Freeze()])
    with pytest.warns(UserWarning, match="silent for 5 s; it is run again"):
        assert digest_of(estimator.set_coll_cfg(config).fit(frame)) == rb.digest(alone)

    config = xgboost.collective.Config(worker_port=lambda: 1 // (not is_first("port")) - 1)
    with pytest.raises(rb.WorkerError, match=r"\(Spark task .\) cannot join: .* by zero"):
        estimator.set_coll_cfg(config).fit(frame)


def test_mistakes_are_named(spark, frame):
    def fit(rows, **options):
        rb.spark.SparkXGBRegressor(**{"num_workers": 2} | options).fit(rows)

    by_halves = frame.repartitionByRange(2, "row")
    shorter = functions.slice("features", 1, functions.when(frame.row > 1100, 5).otherwise(6))
    with pytest.raises(ValueError, match=r"from 5 to 6 values.* worker 1 \(Spark task 1 on "):
        fit(by_halves.withColumn("features", shorter))
    narrower = functions.slice("features", 1, 6 - functions.spark_partition_id())
    with pytest.raises(ValueError, match=r"worker 1 \(Spark task 1 on .* columns: 5, not 6"):
        fit(by_halves.withColumn("features", narrower))
    with pytest.raises(ValueError, match="the column 'label' has a null"):
        fit(frame.withColumn("label", functions.when(frame.row > 0, frame.label)))
    with pytest.raises(ValueError, match="'row' is of bigint, but must be vectors or arrays"):
        fit(frame, features_col="row")
    with pytest.raises(Exception, match="DIVIDE_BY_ZERO"):  # And it is not tried again.
        fit(by_halves.withColumn("label", 1 / frame.row))
    with pytest.raises(ValueError, match="no rows"):
        fit(frame.where("row < 0"))
    with pytest.raises(ValueError, match="num_workers is 4, but Spark can run only 3"):
        fit(frame, num_workers=4)
    with pytest.raises(ValueError, match="'tree_method' is 'approx'"):
        fit(frame, tree_method="approx")


@pytest.mark.filterwarnings("ignore:.*GPU")
def test_cuda_is_never_a_quiet_run_on_the_cpu(frame, alone):
    estimator = rb.spark.SparkXGBRegressor(**OPTIONS, device="cuda")
    try:
        rb.exact_sum([1.0], device="cuda")
    except rb.NoDeviceError:
        with pytest.raises(rb.NoDeviceError):
            estimator.fit(frame)
    else:
        assert digest_of(estimator.fit(frame)) == rb.digest(alone)


def test_workers_that_lack_the_package_are_named(spark, frame, monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['reproboost'] = None")
    # Spark starts other Python processes for another environment.
    monkeypatch.setitem(spark.sparkContext.environment, "PYTHONPATH", str(tmp_path))
    with pytest.raises(rb.WorkerError, match=r"Spark task 0 on \S+ says ModuleNotFound.*; install"):
        rb.spark.SparkXGBRegressor(num_workers=2).fit(frame)


def test_every_name_of_xgboosts_is_here_and_ours_if_it_trains():
    assert set(rb.spark.__all__) == set(xgboost.spark.__all__)
    for name in xgboost.spark.__all__:
        ours, stocks = getattr(rb.spark, name), getattr(xgboost.spark, name)
        assert issubclass(ours, stocks)
        assert (ours is stocks) == name.endswith("Model")
    from reproboost.spark.estimator import SparkXGBRanker

    assert SparkXGBRanker is reproboost.spark.SparkXGBRanker


@pytest.mark.usefixtures("spark")
def test_the_example_in_the_manual_runs():
    page = Path(__file__).parents[2] / "docs/spark.md"
    [code] = re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
    exec(code, {})
