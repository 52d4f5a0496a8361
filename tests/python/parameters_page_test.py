"""Holds docs/parameters.md to the engine, and to what XGBoost has."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import xgboost
from versions import XGBOOST

import reproboost as rb

PAGE = Path("docs/parameters.md").read_text()
SECTIONS = dict(re.findall(r"^## (.+)\n((?:.*\n)*?)(?=^## |\Z)", PAGE, re.MULTILINE))
X = np.array([[row * 7 % 300, row % 11] for row in range(900)])
BOUNDS = {"label_lower_bound": X[:, 1] + 1, "label_upper_bound": X[:, 1] + 2}
DATA = rb.Dataset(X, np.arange(900) % 7 > 2, feature_types=["q", "c"], **BOUNDS)
NEEDS = {
    "reg:quantileerror": {"quantile_alpha": 0.5},
    "reg:expectileerror": {"expectile_alpha": 0.5},
    "multi:softprob": {"num_class": 2},
    "multi:softmax": {"num_class": 2},
    "refresh_leaf": {"process_type": "update", "updater": "refresh"},
    "quantile_alpha": {"objective": "reg:quantileerror"},
    "huber_slope": {"objective": "reg:pseudohubererror"},
    "tweedie_variance_power": {"objective": "reg:tweedie"},
    "expectile_alpha": {"objective": "reg:expectileerror"},
    **{name: {"rate_drop": 0.5} for name in ("skip_drop", "sample_type", "normalize_type")},
    **{name: {"objective": "survival:aft"} for name in re.findall(r"`(aft_\w+)`", PAGE)},
    **{
        name: {"objective": "rank:ndcg"}
        for name in re.findall(r"`(lambdarank_\w+|ndcg_\w+)`", PAGE)
    },
}
ADDED = {"reg:expectileerror": (3, 3), "reg:normal": (3, 5), "reg:squaredlog1perror": (3, 5)}


def found_in(text, pattern):
    """A loop over nothing would check nothing."""
    found = re.findall(pattern, text, re.MULTILINE)
    assert found, pattern
    return found


def rows_of(section):
    lines = found_in(SECTIONS[section], r"^\| `.*")
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines]


def objectives_in_stock():
    with pytest.raises(ValueError, match="Unknown objective") as caught:
        xgboost.train({"objective": "?"}, xgboost.DMatrix(X, X[:, 0]))
    return found_in(str(caught.value), r"Objective candidate: (\S+)")


def refusal(params):
    with pytest.raises(ValueError, match="parameter") as caught:
        rb.train(params, DATA)
    return str(caught.value)


@pytest.mark.parametrize("row", rows_of("Supported parameters"), ids=lambda row: row[0])
def test_defaults_and_aliases_are_the_engines(row):
    name, alias, default, _ = row
    needs = NEEDS.get(name, {})
    assert f"'{name}' is '?'" in refusal({**needs, name: "?"})
    if default:
        given = {**needs, name: default, alias or name: default}
        start = rb.train({"eta": 1}, DATA) if "updater" in needs else None
        first, second = (rb.train(params, DATA, xgb_model=start) for params in (given, needs))
        assert rb.digest(first) == rb.digest(second)


def test_only_other_methods_and_the_linear_booster_are_refused():
    refused = found_in(SECTIONS["Refused parameters"], r"`(\w+)=(\w+)`")
    assert {name for name, _ in refused} == {"booster", "tree_method", "updater"}
    for name, value in refused:
        assert f"'{name}' is '{value}', which reproboost does not support" in refusal({name: value})


def test_those_that_are_left_over_warn_or_pass_as_listed():
    unused, hints, _ = SECTIONS["Parameters that are left over"].split("\n\n**")[1:]
    clean = rb.train({}, DATA).save_raw()
    assert rb.train(dict.fromkeys(found_in(hints, r"`(\w+)`"), 0.5), DATA).save_raw() == clean
    for name in found_in(unused, r"`(\w+)`"):
        with pytest.warns(UserWarning, match=f"'{name}' \\((?!did you mean|no such name)"):
            assert rb.train({name: 0.5}, DATA).save_raw() == clean


def test_every_parameter_in_xgboosts_configurations_is_listed():
    def names_in(config):
        for key, value in config.items():
            if isinstance(value, dict):
                yield from value if key.endswith("_param") else names_in(value)
            elif key == "updater":
                yield from (name for updater in value for name in names_in(updater))

    listed = set(re.findall(r"`(\w+)`", PAGE)) | {"num_trees", "rng_state", "updater_seq"}
    for objective in objectives_in_stock():
        params = {
            "objective": objective,
            "num_feature": 1,
            "verbosity": 0,
            **NEEDS.get(objective, {}),
        }
        with xgboost.config_context():
            config = json.loads(xgboost.Booster(params).save_config())
        assert {"eta", "seed"} <= set(names_in(config)) <= listed


def test_the_objectives_are_the_engines_and_xgboosts():
    supported = {row[0]: row[2] for row in rows_of("Objectives")}
    assert set(refusal({"objective": "?"}).split("one of ")[1].split(", ")) == set(supported)
    listed = [name for name in supported if ADDED.get(name, ()) <= XGBOOST]
    assert sorted(objectives_in_stock()) == sorted([*listed, "reg:linear"])

    data = rb.Dataset(X, np.ones(len(X)), **BOUNDS)
    for name in listed:
        history = {}
        params = {"objective": name, **NEEDS.get(name, {})}
        rb.train(params, data, 1, evals=[(data, "t")], evals_result=history)
        assert list(history["t"]) == [supported[name]]


def test_the_metrics_are_the_engines():
    supported = re.findall(r"`([a-z-]+)[@`]", SECTIONS["Metrics"].split("\n\n")[0])
    assert set(refusal({"eval_metric": "?"}).split("one of ")[1].split(", ")) == set(supported)
