import os
import subprocess
import sys

import numpy as np
import pytest
from real_tables import load
from tables import with_shuffled_categories

import reproboost as rb

ROUNDS = 100
PARAMS = {"subsample": 0.8, "colsample_bynode": 0.8}


@pytest.fixture(scope="module", params=["flights", "housing"])
def table(request):
    return load(request.param)


@pytest.fixture(scope="module")
def booster(table):
    return rb.train(PARAMS, rb.Dataset(*table), ROUNDS)


def test_shuffling_leaves_the_digest_unchanged(table, booster, device):
    order = np.random.default_rng(0).permutation(len(table[1]))
    shuffled = rb.Dataset(with_shuffled_categories(table[0]).iloc[order], table[1][order])
    assert rb.digest(rb.train({**PARAMS, "device": device}, shuffled, ROUNDS)) == rb.digest(booster)


@pytest.mark.parametrize("name", ["model.json", "model.ubj"])
def test_the_saved_model_predicts_without_reproboost(table, booster, name, tmp_path):
    booster.save_model(tmp_path / name)
    x, y = table
    x.to_pickle(tmp_path / "x.pickle")
    script = (
        "import sys, numpy, pandas, xgboost\n"
        "booster = xgboost.Booster(model_file=sys.argv[1])\n"
        "matrix = xgboost.DMatrix(pandas.read_pickle('x.pickle'), enable_categorical=True)\n"
        "numpy.save('predicted', booster.predict(matrix))\n"
        "assert 'reproboost' not in sys.modules\n"
        "assert 'libreproboost' not in open('/proc/self/maps').read()"
    )
    paths = {"PYTHONPATH": os.environ.get("REPROBOOST_PACKAGES", "")}
    subprocess.run([sys.executable, "-sP", "-c", script, name], cwd=tmp_path, env=paths, check=True)
    predicted = np.load(tmp_path / "predicted.npy")
    np.testing.assert_array_equal(predicted, booster.inplace_predict(x))
    assert np.corrcoef(predicted, y)[0, 1] > 0.9
