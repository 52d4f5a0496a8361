"""A Booster remembers its tree parameters, which a model file does not."""

import functools
import json
from typing import Any

import xgboost

from reproboost._params import Params, pairs_of


def remembered_params(booster: xgboost.Booster) -> dict[str, str]:
    """Those that are not XGBoost's defaults. As in XGBoost, a resume falls back on them."""
    return {name: text for name, text in _config(booster).items() if text != _defaults().get(name)}


def params_to_remember(model_params: dict[str, str], given: Params) -> dict[str, Any]:
    """Besides the trees' own, what makes predictions run where the training did."""
    params: dict[str, Any] = {k: text for k, text in model_params.items() if k in _defaults()}
    for name, value in pairs_of(given):
        if name in ("nthread", "n_jobs"):
            params["nthread"] = int(float(value))
        elif name == "device" and xgboost.build_info()["USE_CUDA"]:
            params["device"] = value
    return params


def _config(booster: xgboost.Booster) -> dict[str, str]:
    learner = json.loads(booster.save_config())["learner"]
    trees = learner["gradient_booster"].get("tree_train_param", {})
    # It lists aliases too, which may be out of date.
    aliases = ("learning_rate", "min_split_loss", "reg_alpha", "reg_lambda")
    return {name: trees[name] for name in trees if name not in aliases} | {
        "seed": learner["generic_param"]["seed"]
    }


@functools.cache
def _defaults() -> dict[str, str]:
    return _config(xgboost.Booster({"num_feature": 1}))
