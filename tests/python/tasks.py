"""Trainings that read more than a label, or grow other kinds of trees."""

import numpy as np
import pytest
from versions import XGBOOST

VECTORS = {"multi_strategy": "multi_output_tree"}
BY_GRADIENTS = {"sampling_method": "gradient_based", "subsample": 0.4}
SMOOTHING = {"cat_smooth": 10, "cat_l2": 10, "min_data_per_group": 100}
TYPES = ["q", "q", "q", "c"]


def rows_for(kind, rows=1200, seed=0):
    """A matrix's arguments. With so few values the cuts are stock's, and many rows are alike."""
    random = np.random.default_rng(seed)
    x = np.round(random.standard_normal((rows, 4)) * 2).astype(np.float32)
    x[:, 3] = random.integers(0, 12, rows)
    score = x[:, 0] / 2 + np.sin(x[:, 1]) + np.cos(x[:, 3] * 5) + random.standard_normal(rows) / 2
    x[random.random(rows) < 0.1, 1] = np.nan
    grade, time = np.clip(np.round(score + 1), 0, 4), np.exp(score / 2)
    qid, way = np.sort(random.integers(0, 60, rows)) * 7, np.arange(rows) % 4
    return {"data": x} | {
        "real": {"label": score},
        "positive": {"label": time},
        "binary": {"label": score > 0},
        "classes": {"label": grade},
        "targets": {"label": np.column_stack([score, score * x[:, 2], np.abs(score)])},
        "grades": {"label": grade, "qid": qid},
        "clicks": {"label": grade > 1, "qid": qid},
        "times": {"label": np.where(way == 0, -time, time)},
        "days": {"label": np.where(way == 0, -1, 1) * np.ceil(time * 3)},
        "bounds": {
            "label_lower_bound": np.where(way == 1, 0, time),
            "label_upper_bound": time * np.array([1, 1, np.inf, 2])[way],
        },
    }[kind]


# As its default, XGBoost's metric ignores the distribution.
_AFT = {
    "objective": "survival:aft",
    "aft_loss_distribution_scale": 1.2,
    "eval_metric": "aft-nloglik",
}
_CLASSES = {"objective": "multi:softprob", "num_class": 5}
TASKS = {
    "ndcg": ({"objective": "rank:ndcg", "lambdarank_num_pair_per_sample": 5}, "grades"),
    "linear gains": ({"objective": "rank:ndcg", "ndcg_exp_gain": False}, "grades"),
    "map": ({"objective": "rank:map", "eval_metric": ["map@5-", "pre@3", "aucpr"]}, "clicks"),
    "pairwise": ({"objective": "rank:pairwise", "lambdarank_normalization": False}, "grades"),
    "plain pairs": ({"objective": "rank:pairwise", "lambdarank_score_normalization": 0}, "grades"),
    "unbiased": (
        {"objective": "rank:ndcg", "lambdarank_unbiased": True, "lambdarank_bias_norm": 2}
        | {"lambdarank_num_pair_per_sample": 8},
        "grades",
    ),
    "drawn pairs": (
        {"objective": "rank:ndcg", "lambdarank_pair_method": "mean", "eval_metric": "auc"}
        | {"lambdarank_num_pair_per_sample": 3},
        "grades",
    ),
    "cox": ({"objective": "survival:cox"}, "times"),
    "cox with ties": ({"objective": "survival:cox"}, "days"),
    "aft": (_AFT | {"eval_metric": ["aft-nloglik", "interval-regression-accuracy"]}, "bounds"),
    "logistic aft": (_AFT | {"aft_loss_distribution": "logistic"}, "bounds"),
    "extreme aft": (_AFT | {"aft_loss_distribution": "extreme"}, "bounds"),
    "expectiles": ({"objective": "reg:expectileerror", "expectile_alpha": [0.1, 0.5, 0.9]}, "real"),
    "normal": ({"objective": "reg:normal"}, "real"),
    "log1p": ({"objective": "reg:squaredlog1perror"}, "positive"),
    "ams": ({"objective": "binary:logistic", "eval_metric": ["ams@0.15", "ams@0"]}, "binary"),
    "vectors": (VECTORS | {"alpha": 0.5}, "targets"),
    "monotone vectors": (VECTORS | {"monotone_constraints": "(1,0,-1)"}, "targets"),
    "class vectors": (VECTORS | _CLASSES | {"num_parallel_tree": 2}, "classes"),
    "projected": (VECTORS | _CLASSES | {"multi_projection_ratio": 0.5}, "classes"),
    "all dropped": ({"booster": "dart", "rate_drop": 1}, "real"),
    "forest dropped": ({"booster": "dart", "rate_drop": 1, "normalize_type": "forest"}, "real"),
    "dart": (_CLASSES | {"rate_drop": 0.3, "skip_drop": 0.2, "sample_type": "weighted"}, "classes"),
    "one dropped vector": (VECTORS | {"one_drop": True}, "targets"),
    "by gradients": (BY_GRADIENTS, "real"),
    "smoothed": (SMOOTHING, "real"),
    "version 3": (_CLASSES | {"algorithm_version": 3}, "classes"),
}
_SINCE = {"expectiles": (3, 3), "normal": (3, 5), "log1p": (3, 5)}


def task(name):
    """Its parameters and rows, if the installed XGBoost can load such a model."""
    if _SINCE.get(name, ()) > XGBOOST:
        pytest.skip("XGBoost lacks the objective")
    params, kind = TASKS[name]
    if "multi_strategy" in params and (3, 4 if "one_drop" in params else 3) > XGBOOST:
        pytest.skip("XGBoost cannot keep such vector leaves")
    return params | {"max_depth": 3}, rows_for(kind)


def some(rows, chosen):
    return {name: values[chosen] for name, values in rows.items()}
