"""A Booster remembers its tree parameters, which a model file does not."""

import functools
import json
from typing import Any

import xgboost

from reproboost._data.model_file import MANIFEST_ATTRIBUTE
from reproboost._native.params import (
    Params,
    given_value,
    main_name,
    pairs_of,
    texts_of,
    with_constraints_by_name,
)
from reproboost._native.workers import unshared

_METRIC_NUMBERS = (
    "huber_slope",
    "quantile_alpha",
    "expectile_alpha",
    "ndcg_exp_gain",
    "aft_loss_distribution",
    "aft_loss_distribution_scale",
)
# Before 3.4, only the booster dart has these.
_OF_DART = ("rate_drop", "skip_drop", "one_drop", "sample_type", "normalize_type")
# Tells a configuration that we made from the defaults that XGBoost puts back when it loads a model.
# It must be part of that configuration to go when it does. This one only affects stock's speed.
_MARK = ("sparse_threshold", "0.203125")
_OF_METRICS = ("disable_default_eval_metric", *_METRIC_NUMBERS)


@unshared
def remembered_params(booster: xgboost.Booster) -> dict[str, Any]:
    """Those that were set on it, and are not just the installed XGBoost's defaults.

    A resume takes them before those of the manifest.
    """
    config = _config(booster)
    changed = {name: text for name, text in config.items() if text != _defaults().get(name)}
    if changed.get(_MARK[0]) == _MARK[1]:
        del changed[_MARK[0]]
        # We set them all, so one that has its default value was given that.
        recorded = json.loads(booster.attr(MANIFEST_ATTRIBUTE) or "{}")
        ours = [recorded, *recorded.get("resumes", ())][-1].get("params", ())
        known = config | _objective_settings(booster)
        changed |= {name: known[name] for name in ours if name in known}
    return with_constraints_by_name(changed, booster.feature_names or ())


@unshared
def with_remembered_metrics(params: Params, booster: xgboost.Booster) -> list[tuple[str, Any]]:
    pairs = pairs_of(params)
    if {"eval_metric", "disable_default_eval_metric"} & dict(pairs).keys():
        return pairs
    metrics = json.loads(booster.save_config())["learner"]["metrics"]
    names = [metric.pop("name") for metric in metrics]
    settled = dict(pairs) | _objective_settings(booster)
    numbers = {
        name: text
        for metric in metrics
        for section in metric.values()
        for name, text in section.items()
        if name in _METRIC_NUMBERS and name not in settled
    }
    return [*pairs, ("eval_metric", names), *numbers.items()]


def remember_params(booster: xgboost.Booster, model_params: dict[str, str], given: Params) -> None:
    with xgboost.config_context(verbosity=0):
        booster.set_param([*_params_to_remember(model_params, given), _MARK])
        booster.save_config()  # Makes it configure itself here, and not on its first use.


def placement_params(given: Params) -> list[tuple[str, Any]]:
    """Those that make predictions run where the training did."""
    params: list[tuple[str, Any]] = []
    if (threads := given_value(given, "nthread")) is not None:
        params.append(("nthread", int(float(threads))))
    if (device := given_value(given, "device")) is not None and xgboost.build_info()["USE_CUDA"]:
        params.append(("device", device))
    return params


def _params_to_remember(model_params: dict[str, str], given: Params) -> list[tuple[str, Any]]:
    """The trees' own, the metrics, and where to predict."""
    params: list[tuple[str, Any]] = [
        item
        for item in model_params.items()
        if item[0] in _defaults() or item[0] in (*_METRIC_NUMBERS, *_OF_DART)
    ]
    for name, value in pairs_of(given):
        if name == "eval_metric":
            params += [(name, metric) for metric in texts_of(name, value)]
        elif name in ("tree_method", *_OF_METRICS) and name not in model_params:
            params.append((name, "hist" if value == "gpu_hist" else value))
        elif name.endswith("_constraints") and str(value).replace(" ", "") == model_params.get(
            name
        ):
            params.append((name, str(value)))  # As it was spelt.
    return params + placement_params(given)


def _config(booster: xgboost.Booster) -> dict[str, str]:
    learner = json.loads(booster.save_config())["learner"]
    outer = learner["gradient_booster"]
    trees = outer.get("gbtree", outer).get("tree_train_param", {}) | outer.get(
        "dart_train_param", {}
    )
    # It lists aliases too, which may be out of date.
    return {name: trees[name] for name in trees if name == main_name(name)} | {
        "seed": learner["generic_param"]["seed"],
        "multi_strategy": learner["learner_train_param"]["multi_strategy"],
    }


def _objective_settings(booster: xgboost.Booster) -> dict[str, str]:
    parts = json.loads(booster.save_config())["learner"]["objective"].values()
    return {name: text for part in parts if isinstance(part, dict) for name, text in part.items()}


@functools.cache
def _defaults() -> dict[str, str]:
    # Before 3.5 it needs num_feature, and from then on it warns of it.
    with xgboost.config_context(verbosity=0):
        return _config(xgboost.Booster({"num_feature": 1}))
