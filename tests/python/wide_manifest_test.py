"""Manifest format 2, which summarizes the columns of a wide table."""

import json

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import xgboost
from manifest_formulas import cell, mix, summary_cells

import reproboost as rb

RANDOM = np.random.default_rng(0)
X = RANDOM.integers(0, 9, (60, 300)).astype(np.float32)
Y = X[:, 0] + X[:, 299]
FRAME = pd.DataFrame(X, columns=[f"c{i}" for i in range(300)])
MODEL = rb.train({}, rb.Dataset(FRAME, Y), 3)


def changed(columns):
    frame = FRAME.copy()
    frame.iloc[5, columns] += 1
    return rb.Dataset(frame, Y)


def test_a_model_is_about_as_small_as_stocks_and_names_a_changed_column():
    x = scipy.sparse.random(500, 500_000, 1e-4, "csr", np.float32, RANDOM)
    y = RANDOM.random(500)
    ours, stocks = rb.train({}, rb.Dataset(x, y), 5), xgboost.train({}, xgboost.DMatrix(x, y), 5)
    assert len(ours.save_raw()) < len(stocks.save_raw()) + 10_000
    assert rb.verify(ours, rb.Dataset(x[::-1], y[::-1]))
    x.data[77] += 1
    assert rb.verify(ours, rb.Dataset(x, y)).summary == f"column {x.indices[77]} has other values"


def test_a_narrow_table_keeps_format_1():
    versions = [rb.manifest(rb.train({}, rb.Dataset(X[:, :n], Y), 1)) for n in (256, 257)]
    assert [own["format_version"] for own in versions] == [1, 2]


def test_the_summary_follows_the_documented_formulas(device):
    summary = rb.manifest(rb.train({"device": device}, rb.Dataset(X, Y), 1))["column_summary"]
    assert summary["cells"] == summary_cells(sum(mix(cell(v)) for v in own) for own in X.T)
    assert (summary["count"], summary["names"]) == (300, None)


def test_verify_and_diff_name_the_changed_columns_or_say_that_there_are_too_many():
    some = list(range(3, 300, 10))
    assert rb.verify(MODEL, changed(some)).names == [f"c{i}" for i in some]
    assert rb.diff(MODEL, rb.train({}, changed([7]), 3)).names == ["c7"]
    found = rb.verify(MODEL, changed(list(range(300))))
    assert (found.verdict, found.names) == ("other data", [])
    assert "more columns have other values" in found.summary


def test_names_are_still_checked_though_the_manifest_does_not_list_them():
    assert "c299" not in MODEL.attr("reproboost_manifest")
    assert rb.verify(MODEL, rb.Dataset(X, Y))
    assert rb.verify(MODEL, rb.Dataset(FRAME.rename(columns={"c4": "d"}), Y)).names == ["c4", "d"]
    assert "another order" in rb.verify(MODEL, rb.Dataset(FRAME.iloc[:, ::-1], Y)).summary
    assert "300 columns" in rb.verify(MODEL, rb.Dataset(X[:, :10], Y)).summary
    renamed = MODEL.copy()
    renamed.feature_names = MODEL.feature_names[::-1]
    assert "renamed" in rb.verify(renamed, rb.Dataset(FRAME, Y)).summary
    renamed.feature_names = [f"x{i}" for i in range(300)]
    assert not rb.verify(renamed, rb.Dataset(X, Y, feature_names=renamed.feature_names))


def test_it_holds_for_any_order_of_named_columns():
    params = {"feature_order": "name"}
    model, other = (rb.train(params, rb.Dataset(f, Y), 3) for f in (FRAME, FRAME.iloc[:, ::-1]))
    assert rb.manifest(model) == rb.manifest(other)
    assert rb.verify(other, changed([12])).names == ["c12"]


def test_a_resume_leaves_no_trace_unless_the_data_differ():
    whole = rb.train({}, rb.Dataset(FRAME, Y), 5)
    assert rb.train({}, rb.Dataset(FRAME, Y), 2, xgb_model=MODEL).save_raw() == whole.save_raw()
    with pytest.warns(UserWarning, match="'c9' has other values"):
        other = rb.train({}, changed([9]), 2, xgb_model=MODEL)
    assert rb.verify(other, [changed([9]), rb.Dataset(FRAME, Y)])


@pytest.mark.parametrize("damage", [{"count": 299}, {"cells": []}, {"names": "x"}, {"cuts": None}])
def test_a_damaged_summary_is_an_error(damage):
    model, recorded = MODEL.copy(), rb.manifest(MODEL)
    recorded["column_summary"] |= damage
    model.set_attr(reproboost_manifest=json.dumps(recorded))
    with pytest.raises(ValueError, match="manifest is damaged"):
        rb.manifest(model)


def test_a_wide_model_in_format_1_opens_whole_verifies_and_resumes():
    """Release 0.1.0 listed every column. Those of each half, trained alone, are its lists."""
    model = rb.train({"algorithm_version": 1}, rb.Dataset(FRAME, Y), 3)
    recorded = rb.manifest(model)
    halves = [
        rb.manifest(rb.train({}, rb.Dataset(half, Y), 1))["fingerprints"]
        for half in np.hsplit(X, 2)
    ]
    for key in ("columns", "cuts"):
        recorded["fingerprints"][key] = halves[0][key] + halves[1][key]
    del recorded["column_summary"]
    recorded |= {"format_version": 1, "feature_names": list(FRAME)}
    old = model.copy()
    old.set_attr(reproboost_manifest=json.dumps(recorded))
    assert rb.manifest(old) == recorded
    assert rb.verify(old, rb.Dataset(FRAME, Y))
    assert len(rb.verify(old, changed(list(range(300)))).names) == 300
    assert rb.diff(old, model).cause is None
    longer = [rb.train({}, rb.Dataset(FRAME, Y), 2, xgb_model=m).save_raw() for m in (old, model)]
    assert longer[0] == longer[1]
