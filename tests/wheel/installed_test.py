"""The installed wheel, beside PyPI's XGBoost. tools/dist/test runs this folder."""

import importlib.metadata
import multiprocessing
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import xgboost

import reproboost as rb

COMMAND = Path(sys.executable).with_name("reproboost")
X = np.random.default_rng(0).random((20_000, 4))


def test_it_is_the_installed_package_that_runs():
    print(f"Python {sys.version}, XGBoost {xgboost.__version__}")
    assert Path(rb.__file__).is_relative_to(sys.prefix)


def test_the_library_has_the_version_of_the_package():
    assert rb.__version__ == importlib.metadata.version("reproboost")


def test_the_driver_passes():
    subprocess.run([COMMAND, "check", "--backend=cpu", "--cfg=u8", "--repeat=1"], check=True)


def test_stock_hist_on_our_cuts_gives_one_model_for_any_order():
    first, second = (xgboost.train({}, rb.QuantileDMatrix(x, x[:, 0])) for x in (X, X[::-1]))
    assert rb.digest(first) == rb.digest(second)


def test_the_updater_is_refused_with_the_way_out():
    with pytest.raises(ValueError, match=r"reproboost\.train"):
        rb.load_updater()


def digest_on_two_threads():
    return rb.digest(rb.train({"nthread": 2}, rb.Dataset(X, X[:, 0])))


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_forked_child_trains_though_xgboost_has_an_openmp_of_its_own():
    expected = digest_on_two_threads()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(digest_on_two_threads).get(timeout=60) == expected
