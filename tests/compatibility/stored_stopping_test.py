"""Early stopping carries on from the state that earlier releases stored, and stores the same."""

import cases
import pytest
import xgboost
from stopping_cases import CASES, HERE, LATER_CASES, PATIENCE, train

import reproboost as rb

STORED = sorted(HERE.glob("releases/*/stopping/*.ubj"))
each = pytest.mark.parametrize("path", STORED, ids=lambda p: f"{p.parents[1].name}/{p.stem}")


def pins_of(path):
    return {"algorithm_version": rb.manifest(path)["algorithm_version"]}


def state_of(booster):
    attributes = booster.attributes()
    return [
        attributes[name] for name in ("best_iteration", "best_score", "reproboost_early_stopping")
    ]


def test_every_case_is_stored():
    found = {(path.parents[1].name, path.stem) for path in STORED}
    assert found >= {("0.1.0", name) for name in CASES}
    assert found >= {("0.2.0", name) for name in CASES | LATER_CASES}


@each
def test_the_same_training_stores_the_same_state(path):
    stored = xgboost.Booster(model_file=path)
    again = train(path.stem, stored.num_boosted_rounds(), pins_of(path))
    assert state_of(again) == state_of(stored)


@each
def test_a_resume_waits_only_for_the_rounds_that_were_left(path):
    stored, resumed = xgboost.Booster(model_file=path), train(path.stem, 100, {}, path)
    assert resumed.best_iteration == stored.best_iteration
    assert resumed.num_boosted_rounds() == stored.best_iteration + PATIENCE + 1
    assert state_of(resumed) == state_of(train(path.stem, 100, pins_of(path)))


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_verify_repeats_it_though_the_manifest_has_no_record(release):
    path = HERE / f"releases/{release}/stopped.ubj"
    data, held_out = cases.CASES[path.name][1]["dataset"], (cases.FRAME[80:], cases.AMOUNT[80:])
    assert "best_iteration" in rb.verify(path, data).not_checked[0]
    found = rb.verify(path, data, eval_set=held_out)
    assert (found.verdict, found.not_checked) == ("reproduced", [])


def test_the_plain_case_is_the_model_that_the_c_api_is_held_to():
    """As in tests/c_api/early_stopping_test.cc."""
    booster = train("plain", 100, {"algorithm_version": 2})
    assert rb.digest(booster) == "fcf050f9b8c44df8d671ceec3cfdf6569b546e7a4eec7171dd2ccf6c3fe70313"
    state = "c5cbc13598d6813e48f218bcd7fe9391 0x1.0f33972076466p+3"
    assert state_of(booster) == ["2", "8.475047648813597", state]
