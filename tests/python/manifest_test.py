import json

import numpy as np
import pandas as pd
import pytest
import xgboost
from manifest_formulas import MASK, cell, mix
from tables import generate, mixed_frame

import reproboost as rb


def total(hashes):
    return f"{sum(hashes) & MASK:016x}"


def test_fingerprints_follow_the_documented_formulas(device):
    frame = pd.DataFrame({"x": [1.5, np.nan, -2, 9], "c": pd.Categorical(["é", "b", None, "z"])})
    y, weight, ids = [3, 4, 5, 6], [1, 2, 0.5, 0], [7, 8, 9, 10]
    data = rb.Dataset(frame, y, weight=weight, row_id=ids)
    found = rb.manifest(rb.train({"device": device}, data, 1))

    def row_hash(i):
        cells = [(rank, v) for rank, v in enumerate(frame.iloc[i]) if not pd.isna(v)]
        whole = mix(sum(mix(cell(v)) * (mix(rank) | 1) for rank, v in cells) & MASK)
        for more in (cell(weight[i]), ids[i], cell(y[i])):
            whole = mix(whole ^ more)
        return whole

    def column(values):
        return total(mix(cell(value)) for value in values)

    assert found["rows"] == 3
    assert found["fingerprints"] == {
        "table": total(map(row_hash, range(3))),
        "columns": [column([1.5, -2]), column(["é", "b"])],
        "labels": [column(y[:3])],
        "weight": column(weight[:3]),
        "base_margins": [],
        "row_id": total(map(mix, ids[:3])),
        "cuts": [column(np.split(rb.cuts(data).values, [2])[0]), column(["b", "é"])],
    }


@pytest.mark.parametrize("suffix", ["json", "ubj"])
def test_it_holds_resolved_parameters_and_survives_stock_xgboost(suffix, tmp_path):
    frame, y = mixed_frame()
    frame = frame.rename(columns={"x": 'größe "\\'})
    params = {"learning_rate": 0.1, "random_state": 5, "nthread": 1, "eval_metric": "mae"}
    model = rb.train(params, rb.Dataset(frame, y), 3)
    found = rb.manifest(model)
    assert (found["format_version"], found["algorithm_version"], found["rounds"]) == (1, 2, 3)
    assert {"eta": "0.1", "seed": "5", "max_depth": "6"}.items() <= found["params"].items()
    assert not {"nthread", "device", "eval_metric"} & found["params"].keys()
    assert found["feature_names"] == list(frame)

    model.save_model(tmp_path / f"a.{suffix}")
    xgboost.Booster(model_file=tmp_path / f"a.{suffix}").save_model(tmp_path / f"b.{suffix}")
    assert rb.manifest(tmp_path / f"b.{suffix}") == found


def test_a_resume_leaves_a_trace_only_on_other_data_or_parameters():
    x, y = generate()
    data = rb.Dataset(x, y)
    start = rb.train({"eta": 0.2}, data, 3)
    same = rb.train({"eta": 0.2}, rb.Dataset(x[::-1], y[::-1]), 2, xgb_model=start)
    assert rb.manifest(same) == rb.manifest(rb.train({"eta": 0.2}, data, 5))

    with pytest.warns(UserWarning, match="eta is 0.2 in the earlier training, but 0.1 in this one"):
        slower = rb.train({"eta": 0.1}, data, 2, xgb_model=start)
    assert rb.manifest(slower)["param_changes"] == [{"round": 3, "params": {"eta": "0.1"}}]

    with pytest.warns(UserWarning, match="there are 2000 rows in the earlier training, but 900"):
        other = rb.train({"max_bin": 9}, rb.Dataset(x[:900], y[:900]), 2, xgb_model=start)
    [run] = rb.manifest(other)["resumes"]
    assert (run["first_round"], run["rows"], run["params"]["max_bin"]) == (3, 900, "9")
    assert rb.manifest(other[:3]) == rb.manifest(start)


@pytest.mark.parametrize(
    ("change", "text"),
    [
        ({"format_version": 3}, "has the format 3, and this reproboost reads up to 2; upgrade"),
        ({"algorithm_version": 99}, "trained with algorithm version 99"),
        ({"rounds": -1}, "damaged: rounds is not a count"),
        ({"first_round": 1}, "damaged: its rounds are out of order"),
        ({"feature_names": ["a"]}, "damaged: it does not list the model's 6 columns"),
        ({"fingerprints": {}}, "damaged"),
        ({"params": {"eta": "fast"}}, "parameter 'eta' is 'fast'"),
    ],
)
def test_a_newer_or_damaged_manifest_is_refused(change, text):
    data = rb.Dataset(*generate())
    model = rb.train({}, data, 2)
    model.set_attr(reproboost_manifest=json.dumps(rb.manifest(model) | change))
    with pytest.raises(ValueError, match=text):
        rb.verify(model, data)


def test_a_file_with_a_damaged_manifest_is_named(tmp_path):
    model = rb.train({}, rb.Dataset(*generate()), 1)
    model.set_attr(reproboost_manifest="{")
    model.save_model(tmp_path / "model.ubj")
    with pytest.raises(ValueError, match=r"model\.ubj: the model's manifest is damaged"):
        rb.manifest(tmp_path / "model.ubj")


def test_a_stock_model_has_none():
    with pytest.raises(ValueError, match="the model has no manifest"):
        rb.manifest(xgboost.train({}, xgboost.DMatrix(*generate()), 1))
