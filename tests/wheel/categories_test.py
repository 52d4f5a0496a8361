"""XGBoost's versions store and search categories in different ways."""

import contextlib

import pandas as pd
import pytest
import xgboost

import reproboost as rb

IS_OLD = tuple(map(int, xgboost.__version__.split(".")[:2])) < (3, 4)
LABEL = [0, 1, 2, 3] * 20


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("names", [["b", "a", "Z", "cc"], ["é", "Über", "Z", "a"]], ids=ascii)
def test_xgboost_predicts_from_our_list_of_categories_or_we_warn(names, tmp_path):
    frame = pd.DataFrame({"c": pd.Categorical.from_codes(LABEL, names)})
    is_misread = IS_OLD and not "".join(names).isascii()
    with pytest.warns(match="upgrade XGBoost") if is_misread else contextlib.nullcontext():
        data = rb.Dataset(frame, LABEL)
    booster = rb.train({}, data, 30)
    assert is_misread or booster.inplace_predict(frame).round().tolist() == LABEL

    booster.save_model(tmp_path / "model.json")
    resumed = rb.train({}, data, 1, xgb_model=tmp_path / "model.json")
    assert rb.digest(resumed) == rb.digest(rb.train({}, data, 31))
