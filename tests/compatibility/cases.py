"""What the stored models were trained on, and how. Add cases, but never change one.

tools/run python tests/compatibility/cases.py    stores those that this version has not yet
"""

import json
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost

import reproboost as rb

HERE = Path(__file__).parent
ROWS_FILE = HERE / "rows.csv"
ROWS = pd.read_csv(ROWS_FILE, dtype={"town": "category"}, float_precision="round_trip")
FRAME, NUMBERS = ROWS[["size", "age", "town"]], ROWS[["size", "age"]].to_numpy()
AMOUNT = ROWS["amount"].to_numpy()
SAMPLED = {"max_depth": 2, "max_bin": 16, "subsample": 0.7, "colsample_bynode": 0.7, "seed": 7}

LABELS = {
    "reg:squarederror": np.column_stack([AMOUNT, AMOUNT > 3]),
    "reg:squaredlogerror": AMOUNT,
    "reg:logistic": AMOUNT / 16,
    "reg:pseudohubererror": AMOUNT,
    "reg:absoluteerror": AMOUNT,
    "reg:quantileerror": AMOUNT,
    "reg:gamma": AMOUNT,
    "reg:tweedie": np.floor(AMOUNT),
    "count:poisson": np.floor(AMOUNT),
    "binary:logistic": AMOUNT > 3,
    "binary:logitraw": AMOUNT > 3,
    "binary:hinge": AMOUNT > 3,
    "multi:softprob": np.digitize(AMOUNT, [2, 4]),
    "multi:softmax": np.digitize(AMOUNT, [2, 4]),
}


def underestimates_cost_more(margins, data):
    errors = margins - data.get_label()
    cost = np.where(errors < 0, 4, 1)
    return cost * errors, cost


def with_objective(name):
    own = {"multi": {"num_class": 3}, "reg:quantileerror": {"quantile_alpha": 0.8}}
    params = {**SAMPLED, "objective": name, **own.get(name, own.get(name[:5], {}))}
    data = rb.Dataset(NUMBERS, LABELS[name])
    return lambda pins: rb.train(params | pins, data, 2), {"dataset": data}


def with_everything_about_a_row():
    per_row = {"weight": ROWS["share"], "base_margin": ROWS["share"], "row_id": ROWS.index * 3}
    data = rb.Dataset(FRAME, AMOUNT, **per_row)
    params = SAMPLED | {
        "feature_order": "name",
        "grow_policy": "lossguide",
        "max_depth": 0,
        "max_leaves": 5,
        "num_parallel_tree": 2,
        "alpha": 0.5,
        "monotone_constraints": {"size": 1},
        "interaction_constraints": [["size", "town"], ["age"]],
    }
    return lambda pins: rb.train(params | pins, data, 2), {"dataset": data}


class Schedule(xgboost.callback.TrainingCallback):
    """Not XGBoost's own, which acts before a round in some versions and after it in others."""

    def after_iteration(self, model, epoch, evals_log):
        model.set_param("learning_rate", 1 + epoch / 2)


def with_schedule_and_early_stopping():
    data, held_out = rb.Dataset(FRAME[:80], AMOUNT[:80]), rb.Dataset(FRAME[80:], AMOUNT[80:])
    options = {"evals": [(held_out, "test")], "early_stopping_rounds": 1, "verbose_eval": False}

    def train(pins):
        return rb.train(SAMPLED | pins, data, 20, callbacks=[Schedule()], **options)

    return train, {"dataset": data}


def with_resume_on_other_data():
    first, second = rb.Dataset(FRAME[:60], AMOUNT[:60]), rb.Dataset(FRAME[60:], AMOUNT[60:])

    def train(pins):
        start = rb.train(SAMPLED | pins, first, 2)
        with warnings.catch_warnings(action="ignore"):
            return rb.train({"max_depth": 1}, second, 2, xgb_model=start)

    return train, {"dataset": [first, second]}


def with_custom_objective():
    data, obj = rb.Dataset(NUMBERS, AMOUNT), underestimates_cost_more
    return lambda pins: rb.train(SAMPLED | pins, data, 2, obj=obj), {"dataset": data, "obj": obj}


def with_extra_limbs():
    data = rb.Dataset(NUMBERS, np.where(ROWS.index == 5, 1e12, AMOUNT))
    params = {"max_depth": 3, "base_score": 0}
    return lambda pins: rb.train(params | pins, data, 2), {"dataset": data}


def with_tiny_rates():
    data = rb.Dataset(NUMBERS, AMOUNT * 1e-8, weight=[1e8] * len(ROWS))
    params = {**SAMPLED, "objective": "count:poisson"}
    return lambda pins: rb.train(params | pins, data, 2), {"dataset": data}


def with_categories_as_texts():
    frame = pd.DataFrame(
        {
            "band": pd.cut(ROWS["size"], [-100, 0.5, 1, 100]),
            "day": pd.to_datetime(ROWS.index % 5 * 6, unit="h"),
            "is_large": AMOUNT > 3,
            "step": ROWS.index % 3 / 2,
        }
    ).astype("category")
    data = rb.Dataset(frame, AMOUNT)
    return lambda pins: rb.train(SAMPLED | pins, data, 2), {"dataset": data}


def with_params(params, label=AMOUNT, features=NUMBERS, **per_row):
    data = rb.Dataset(features, label, **per_row)
    return lambda pins: rb.train(SAMPLED | params | pins, data, 2), {"dataset": data}


def with_update():
    first, second = rb.Dataset(NUMBERS[:60], AMOUNT[:60]), rb.Dataset(NUMBERS[60:], AMOUNT[60:])
    start = rb.train(SAMPLED | {"algorithm_version": 2}, first, 2)
    params = {"process_type": "update", "updater": "refresh,prune", "gamma": 5}

    def train(pins):
        with warnings.catch_warnings(action="ignore"):
            return rb.train(params | pins, second, 2, xgb_model=start.save_raw())

    return train, {"dataset": second, "xgb_model": start}


GRADES, QUERIES = np.digitize(AMOUNT, [2, 4]), {"qid": ROWS.index // 8}
BOUNDS = {"label_lower_bound": AMOUNT, "label_upper_bound": np.where(GRADES, AMOUNT, np.inf)}
CLASSES = {"objective": "multi:softprob", "num_class": 3}
WIDE = np.column_stack([np.roll(NUMBERS, shift, axis=0) for shift in range(130)])
# With the first XGBoost that can load each. They are stored under one that can.
NEEDS_XGBOOST = {
    "dart.ubj": (3, 4),
    "vector_leaves.ubj": (3, 4),
    "reg_expectileerror.ubj": (3, 3),
    "reg_normal.ubj": (3, 5),
    "reg_squaredlog1perror.ubj": (3, 5),
}

# By file name: how to train it, given the parameters that pin its version, and
# the arguments that verify it.
CASES = {name.replace(":", "_") + ".json": with_objective(name) for name in LABELS} | {
    "per_row.json": with_everything_about_a_row(),
    "stopped.ubj": with_schedule_and_early_stopping(),
    "resumed.json": with_resume_on_other_data(),
    "custom.json": with_custom_objective(),
    "limbs.ubj": with_extra_limbs(),
    "tiny_rates.json": with_tiny_rates(),
    "texts.json": with_categories_as_texts(),
    "version_1.ubj": with_params({"algorithm_version": 1}, features=FRAME),
    "version_3.ubj": with_params(CLASSES | {"algorithm_version": 3}, GRADES, FRAME),
    "version_3_poisson.ubj": with_params({"objective": "count:poisson", "algorithm_version": 3}),
    "rank_ndcg.ubj": with_params({"objective": "rank:ndcg"}, GRADES, **QUERIES),
    "rank_map.ubj": with_params({"objective": "rank:map"}, GRADES > 1, **QUERIES),
    "rank_pairwise.ubj": with_params(
        {"objective": "rank:pairwise", "lambdarank_pair_method": "mean"}, GRADES, **QUERIES
    ),
    "unbiased.ubj": with_params(
        {"objective": "rank:ndcg", "lambdarank_unbiased": True}, GRADES, **QUERIES
    ),
    "survival_cox.ubj": with_params(
        {"objective": "survival:cox"}, np.where(GRADES, 1, -1) * AMOUNT
    ),
    "survival_aft.ubj": with_params({"objective": "survival:aft"}, None, **BOUNDS),
    "reg_expectileerror.ubj": with_params(
        {"objective": "reg:expectileerror", "expectile_alpha": [0.2, 0.8]}
    ),
    "reg_normal.ubj": with_params({"objective": "reg:normal"}),
    "reg_squaredlog1perror.ubj": with_params({"objective": "reg:squaredlog1perror"}),
    "vector_leaves.ubj": with_params(CLASSES | {"multi_strategy": "multi_output_tree"}, GRADES),
    "dart.ubj": with_params({"rate_drop": 1}),
    "smoothed.ubj": with_params({"cat_smooth": 2, "cat_l2": 3}, features=FRAME),
    "weighted_draws.ubj": with_params(
        {"sampling_method": "gradient_based"}, feature_weights=[3, 1]
    ),
    "wide.ubj": with_params({}, features=WIDE),
    "updated.ubj": with_update(),
}
# By file name: the options of `reproboost train`.
COMMANDS = {
    "command.json": ["--label=kind", "--weight=share", "--drop=amount", "--rounds=2"],
    "command_exposure.json": [
        *("--label=amount", "--exposure=age", "--monotone=size=up", "--rounds=3"),
        *(f"--valid={ROWS_FILE}", "--early-stopping=1", "--metric=mae"),
    ],
}
CERTIFIED = "command_exposure.json"


def run_command(*arguments):
    return subprocess.check_output([sys.executable, "-m", "reproboost", *arguments], text=True)


def is_loadable(name):
    return NEEDS_XGBOOST.get(name, ()) <= tuple(map(int, xgboost.__version__.split(".")[:2]))


def store_certificates(model, folder):
    """The private key is thrown away."""
    folder.mkdir()
    verify = ["verify", model, ROWS_FILE, "--valid", ROWS_FILE, "--certificate"]
    run_command(*verify, folder / "plain.json")
    with tempfile.NamedTemporaryFile() as key:
        subprocess.run(
            ["openssl", "genpkey", "-algorithm", "ed25519", "-out", key.name], check=True
        )
        public = subprocess.check_output(["openssl", "pkey", "-pubout", "-in", key.name])
        (folder / "public.pem").write_bytes(public)
        run_command(*verify, folder / "signed.json", "--key", key.name)


def store():
    folder = HERE / "releases" / rb.__version__
    folder.mkdir(parents=True, exist_ok=True)
    for name, (train, _) in CASES.items():
        if not (folder / name).exists() and is_loadable(name):
            train({}).save_model(folder / name)
    for name, options in COMMANDS.items():
        if not (folder / name).exists():
            run_command("train", ROWS_FILE, *options, "-p", "max_depth=2", "--out", folder / name)
    if not (folder / "certificates").exists():
        store_certificates(folder / CERTIFIED, folder / "certificates")
    digests = {path.name: rb.digest(path) for path in sorted(folder.glob("*.*"))}
    (folder / "digests").write_text(json.dumps(digests, indent=2) + "\n")


if __name__ == "__main__":
    store()
