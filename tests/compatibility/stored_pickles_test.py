"""Pickles that earlier releases wrote. If one of these fails, mend the code and not the file."""

import dataclasses
import io
import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from pickle_cases import ESTIMATORS, HERE, errors, margin_bits, names, results

import reproboost as rb

# XGBoost's advice, in any version but the one that wrote the pickle.
pytestmark = pytest.mark.filterwarnings("ignore:(?s).*If you are loading a serialized model")
# With the default algorithm version of each, and how many names it had.
RELEASES = {"0.1.0": (1, 14), "0.2.0": (2, 23)}


@pytest.fixture(params=RELEASES)
def release(request):
    return request.param


def load(release, name):
    return pickle.loads((HERE / f"releases/{release}/pickles/{name}.pickle").read_bytes())


def facts_of(release, name):
    return json.loads((HERE / f"releases/{release}/pickles/{name}.json").read_text())


def pins_of(release):
    return {"algorithm_version": RELEASES[release][0]}


def modules_named_in(contents):
    named = set()

    class Noting(pickle.Unpickler):
        def find_class(self, module, name):
            named.add(module)
            return super().find_class(module, name)

    Noting(io.BytesIO(contents)).load()
    return {module for module in named if module.startswith("reproboost")}


@pytest.mark.parametrize("name", ESTIMATORS)
def test_an_estimator_keeps_its_digest_its_predictions_and_its_history(release, name):
    stored, facts = load(release, name), facts_of(release, name)
    fresh, arguments = ESTIMATORS[name]
    assert type(stored) is type(fresh)
    assert rb.digest(stored.get_booster()) == facts["digest"]
    assert margin_bits(stored, arguments["X"]) == facts["margin_bits"]
    assert getattr(stored, "evals_result_", None) == facts["history"]


def test_a_stopped_estimator_keeps_its_best_round(release):
    stored = load(release, "stopped")
    scores = stored.evals_result()["validation_0"]["rmse"]
    assert stored.best_iteration == np.argmin(scores) == len(scores) - 3
    assert stored.best_score == min(scores)


@pytest.mark.parametrize("name", ESTIMATORS)
def test_an_estimator_is_fitted_again_to_the_same_model(release, name):
    stored, facts = load(release, name), facts_of(release, name)
    before = stored.get_booster()
    stored.set_params(**pins_of(release)).fit(**ESTIMATORS[name][1])
    assert stored.get_booster() is not before
    assert rb.digest(stored.get_booster()) == facts["digest"]
    assert getattr(stored, "evals_result_", None) == facts["history"]


def test_results_are_those_of_today(release):
    stored, fresh = load(release, "results"), results(pins_of(release))
    assert list(map(type, stored.values())) == list(map(type, fresh.values()))
    np.testing.assert_equal(*(dataclasses.asdict(own["cuts"]) for own in (stored, fresh)))
    assert (stored["diff"], stored["verify"]) == (fresh["diff"], fresh["verify"])


def test_errors_functions_and_classes_are_those_of_today(release):
    assert list(map(type, load(release, "errors"))) == list(map(type, errors()))
    assert load(release, "names").items() <= names().items()
    assert len(load(release, "names")) == RELEASES[release][1]


@pytest.mark.parametrize("name", ["results", "errors"])
def test_one_loads_in_a_process_that_has_not_imported_reproboost(name):
    path = HERE / f"releases/0.1.0/pickles/{name}.pickle"
    assert any("._" in module for module in modules_named_in(path.read_bytes()))
    script = "import pickle, sys; print(len(pickle.load(sys.stdin.buffer)))"
    assert (
        subprocess.check_output([sys.executable, "-c", script], input=path.read_bytes()) == b"3\n"
    )


def test_new_pickles_name_only_public_modules():
    fitted = [estimator.fit(**arguments) for estimator, arguments in ESTIMATORS.values()]
    contents = pickle.dumps([fitted, results({}), errors(), names()])
    assert modules_named_in(contents) == {"reproboost", "reproboost.dask"}
