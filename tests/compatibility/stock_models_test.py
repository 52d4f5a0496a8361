"""Files that XGBoost itself wrote before 3.1, which changed the intercept and the categories."""

import json
import pickle

import numpy as np
import pytest
import xgboost
from stock_cases import CASES, CHECKED_ROWS, FOLDER, FRAME

import reproboost as rb

# XGBoost's advice to save such a file again.
pytestmark = pytest.mark.filterwarnings("ignore:(?s).*before (XGBoost )?1.6")
FILES = sorted([*FOLDER.glob("*/*.json"), *FOLDER.glob("*/*.ubj")])
CODES = FRAME.assign(town=FRAME["town"].cat.codes.replace(-1, np.nan))


@pytest.mark.parametrize("path", FILES, ids=lambda p: f"{p.parent.name}/{p.name}")
def test_a_resume_keeps_what_it_predicted_and_verifies(path):
    _, features, labels = CASES[path.stem]
    types = ["float", "int", "c"] if features is FRAME else None
    features = CODES if types else features
    data = rb.Dataset(features, labels, feature_types=types)
    resumed = rb.train({}, data, 2, xgb_model=path)

    assert rb.digest(resumed[:2]) == rb.digest(path)
    assert rb.verify(resumed, data, xgb_model=path).verdict == "reproduced"
    matrix = xgboost.DMatrix(
        np.asarray(features, float)[:CHECKED_ROWS], feature_names=resumed.feature_names
    )
    margins = resumed[:2].predict(matrix, output_margin=True)
    np.testing.assert_allclose(margins, json.loads(resumed.attr("margins")), atol=1e-6)


def test_a_model_without_a_list_of_categories_asks_for_codes():
    data = rb.Dataset(*CASES["categories"][1:])
    with pytest.raises(ValueError, match=r"column 'town' .* pass the codes that it was trained on"):
        rb.train({}, data, xgb_model=FOLDER / "3.0.5/categories.ubj")


def test_the_binary_format_and_a_pickle_are_refused_with_the_way_out():
    binary = FOLDER / "1.3.3/pruned.bin"
    for model in (binary, binary.read_bytes(), pickle.dumps(xgboost.Booster(model_file=FILES[-1]))):
        with pytest.raises(ValueError, match="load it in the XGBoost that wrote it"):
            rb.digest(model)


@pytest.mark.parametrize("path", FILES, ids=lambda p: f"{p.parent.name}/{p.name}")
def test_it_predicts_what_it_did_from_a_frame(path):
    margins = rb.predict(path, CASES[path.stem][1][:CHECKED_ROWS], output_margin=True)
    expected = json.loads(xgboost.Booster(model_file=path).attr("margins"))
    np.testing.assert_allclose(margins, expected, atol=1e-6)
