import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xgboost

import reproboost as rb

ROUNDS = 100
TABLES = {
    "flights": ("nycflights13.csv.gz", "arr_delay", ["arr_time", "air_time"]),
    "housing": ("california_housing.csv.gz", "median_house_value", []),
}


@pytest.fixture(scope="module", params=TABLES)
def table(request):
    file, label, leaks = TABLES[request.param]
    folder = os.environ.get("REPROBOOST_TABLES")
    if not folder or not (Path(folder) / file).exists():
        pytest.skip(f"needs {file} in the folder that REPROBOOST_TABLES names")
    frame = pd.read_csv(Path(folder) / file).dropna(subset=label)
    return frame.select_dtypes("number").drop(columns=[label, *leaks]), frame[label]


@pytest.fixture(scope="module")
def booster(table):
    return rb.train({}, rb.Dataset(*table), ROUNDS)


def test_shuffling_leaves_the_digest_unchanged(table, booster, device):
    order = np.random.default_rng(0).permutation(len(table[1]))
    shuffled = rb.Dataset(*(part.iloc[order] for part in table))
    assert rb.digest(rb.train({"device": device}, shuffled, ROUNDS)) == rb.digest(booster)


def test_held_out_error_is_within_two_percent_of_stocks(table):
    x, y = (part.to_numpy(np.float32) for part in table)
    folds = np.random.default_rng(0).permutation(len(y)) % 5
    errors = {rb.train: [], xgboost.train: []}
    for fold in range(5):
        held_out = folds == fold
        matrix = xgboost.DMatrix(x[~held_out], y[~held_out])
        for train, found in errors.items():
            predicted = train({}, matrix, ROUNDS).inplace_predict(x[held_out])
            found.append(np.sqrt(np.mean((predicted - y[held_out]) ** 2, dtype=np.float64)))
    ours, stock = (np.mean(found) for found in errors.values())
    print(f"RMSE {ours:.4f}, stock {stock:.4f}, ratio {ours / stock:.4f}")
    assert ours <= 1.02 * stock


@pytest.mark.parametrize("name", ["model.json", "model.ubj"])
def test_the_saved_model_predicts_without_reproboost(table, booster, name, tmp_path):
    booster.save_model(tmp_path / name)
    table[0].to_pickle(tmp_path / "x.pickle")
    script = (
        "import sys, numpy, pandas, xgboost\n"
        "booster = xgboost.Booster(model_file=sys.argv[1])\n"
        "matrix = xgboost.DMatrix(pandas.read_pickle('x.pickle'))\n"
        "numpy.save('predicted', booster.predict(matrix))\n"
        "assert 'reproboost' not in sys.modules\n"
        "assert 'libreproboost' not in open('/proc/self/maps').read()"
    )
    subprocess.run([sys.executable, "-I", "-c", script, name], cwd=tmp_path, check=True)
    predicted = np.load(tmp_path / "predicted.npy")
    np.testing.assert_array_equal(predicted, booster.inplace_predict(table[0]))
    assert np.corrcoef(predicted, table[1])[0, 1] > 0.9
