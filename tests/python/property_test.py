"""Draws tables and parameters, and moves along each axis of the promise that Python can reach.

Batches, SIMD targets, compilers and the emulated GPU are the conformance driver's part.
"""

import ctypes
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from tables import ALL_OBJECTIVES, dmatrix, labels_from, with_shuffled_categories
from versions import readable

import reproboost as rb

ROUNDS = 6
# Labels that are all alike make a curve NaN, and the widest weights call for over three limbs.
pytestmark = pytest.mark.filterwarnings("ignore:the metric auc", "ignore:the gradients span")


@dataclass(frozen=True)
class Case:
    frame: pd.DataFrame
    per_row: dict
    params: dict
    seed: int

    def dataset(self, features=None):
        return rb.Dataset(self.frame if features is None else features, **self.per_row)

    def taken(self, rows):
        per_row = {name: values[rows] for name, values in self.per_row.items()}
        return replace(self, frame=self.frame.iloc[rows], per_row=per_row)

    def train(self, data=None, rounds=ROUNDS, model=None, **params):
        data, history = data or self.dataset(), {}
        booster = rb.train(
            {**self.params, **params},
            data,
            rounds,
            evals=[(data, "own")],
            evals_result=history,
            early_stopping_rounds=2,
            verbose_eval=False,
            xgb_model=model,
        )
        return booster, history

    def outcome(self, data=None, **params):
        booster, history = self.train(data, **params)
        return rb.digest(booster), repr(history)


def column(kind, rows, random):
    if kind == "text":
        return pd.Categorical(
            random.choice(readable(["a", "b", "ü", *"cdefgh"])[: random.integers(1, 10)], rows)
        )
    if kind == "integer":
        return pd.Categorical(random.integers(-3, random.integers(0, 40), rows) * 1000)
    return {
        "normal": random.standard_normal(rows),
        "coarse": random.integers(-1, 2, rows) * random.choice([1.0, -1.0], rows),
        "heavy": random.standard_cauchy(rows) ** 5,
        "constant": np.full(rows, 7.0),
    }[kind].astype(np.float32)


def optional(**choices):
    return st.fixed_dictionaries({}, optional={k: st.sampled_from(v) for k, v in choices.items()})


@st.composite
def cases(draw):
    seed = draw(st.integers(0, 2**32))
    random = np.random.default_rng(seed)
    rows = draw(st.sampled_from([300, 60, 7, 1]))
    kinds = st.sampled_from(["normal", "coarse", "heavy", "constant", "text", "integer"])
    frame = pd.DataFrame(
        {
            f"c{random.random():.9f}": column(kind, rows, random)
            for kind in draw(st.lists(kinds, min_size=1, max_size=6))
        }
    )
    frame = frame.mask(random.random(frame.shape) < draw(st.sampled_from([0, 0.1, 0.85])))
    objective, kind = ALL_OBJECTIVES[draw(st.sampled_from(list(ALL_OBJECTIVES)))]
    score = np.sin(pd.factorize(frame.iloc[:, 0])[0]) + np.round(random.standard_normal(rows), 1)
    per_row = {"label": labels_from(score, kind)}
    if draw(st.booleans()):
        per_row["weight"] = random.choice([0, 1, 0.3, draw(st.sampled_from([2, 1e7]))], rows)
        per_row["weight"][0] = 1
    if kind in ("real", "binary") and "quantile_alpha" not in objective and draw(st.booleans()):
        per_row["base_margin"] = np.round(random.standard_normal(rows))

    names = list(frame.columns)
    params = objective | draw(
        optional(
            subsample=[0.5, 0.9],
            colsample_bytree=[0.6],
            colsample_bylevel=[0.6],
            colsample_bynode=[0.6],
            seed=[1, -5],
            num_parallel_tree=[2],
            grow_policy=["lossguide"],
            max_leaves=[5],
            max_depth=[2, 0],
            max_bin=[3, 1000],
            max_cat_to_onehot=[1, 100],
            max_cat_threshold=[3],
            min_child_weight=[0],
            reg_alpha=[0.5],
            monotone_constraints=[{names[0]: -1}],
            interaction_constraints=[[names[:2], names[1:]]],
            **({"eval_metric": [["auc", "aucpr"]]} if kind in ("binary", "class") else {}),
        )
    )
    # Some rows come several times.
    case = Case(frame, per_row, params, seed).taken(
        np.append(np.arange(rows), random.integers(0, rows, rows // 2))
    )
    if draw(st.booleans()):
        case.per_row["row_id"] = random.permutation(len(case.frame))
    return case


@contextmanager
def rounding_upward():
    libm = ctypes.CDLL("libm.so.6")
    libm.fesetround(0x800)
    try:
        yield
    finally:
        libm.fesetround(0)


def drawn(test):
    checks = [
        HealthCheck.function_scoped_fixture,
        HealthCheck.too_slow,
        HealthCheck.differing_executors,
    ]
    options = settings(
        max_examples=100,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=checks,
    )
    return options(given(case=cases())(test))


@drawn
def test_run_device_threads_and_row_order(case, device):
    expected = case.outcome(nthread=1)
    shuffled = case.taken(np.random.default_rng(case.seed).permutation(len(case.frame)))
    assert shuffled.outcome(device=device, nthread=5) == expected
    with rounding_upward():
        booster, _ = case.train(device=device)
    assert rb.digest(booster) == expected[0]


@drawn
def test_containers(case):
    expected = case.outcome()
    frame = with_shuffled_categories(case.frame, case.seed)
    assert case.outcome(case.dataset(frame)) == expected
    assert case.outcome(case.dataset(pa.Table.from_pandas(frame, preserve_index=False))) == expected
    if "row_id" not in case.per_row:
        assert case.outcome(dmatrix(frame, **case.per_row)) == expected
    if frame.select_dtypes("category").empty:
        x = frame.to_numpy(np.float64)
        present = np.nonzero(~np.isnan(x))
        for features in (
            x,
            np.asfortranarray(x, np.float32),
            scipy.sparse.csr_array((x[present], present), x.shape),
        ):
            data = rb.Dataset(features, **case.per_row, feature_names=list(frame.columns))
            assert case.outcome(data) == expected


@drawn
def test_rows_of_weight_zero(case):
    weight = case.per_row.get("weight", np.ones(len(case.frame)))
    weighted = replace(case, per_row={**case.per_row, "weight": weight})
    assert weighted.taken(np.flatnonzero(weight)).outcome() == case.outcome()


@drawn
def test_interruption(case, device):
    first = case.seed % ROUNDS
    start = case.train(rounds=first)[0].save_raw("json" if case.seed % 5 < 2 else "ubj")
    resumed, _ = case.train(rounds=ROUNDS - first, model=start, device=device)
    assert resumed.save_raw() == case.train()[0].save_raw()


@drawn
def test_column_order(case):
    reordered = case.frame.sample(frac=1, axis=1, random_state=case.seed % 2**32)
    by_name = {"feature_order": "name"}
    assert replace(case, frame=reordered).outcome(**by_name) == case.outcome(**by_name)
