import subprocess
import sys

import numpy as np
import onnxmltools
import onnxruntime
import pytest
from onnxmltools.convert.common.data_types import FloatTensorType
from tables import generate

import reproboost as rb

pytestmark = pytest.mark.filterwarnings("ignore:(?s).*XGBRF.*deprecated")


def run_exported(model, x):
    types = [("x", FloatTensorType([None, x.shape[1]]))]
    exported = onnxmltools.convert_xgboost(model, initial_types=types, target_opset=15)
    return onnxruntime.InferenceSession(exported.SerializeToString()).run(None, {"x": x})


@pytest.mark.parametrize("kind", [rb.XGBRegressor, rb.XGBRFRegressor])
def test_a_regressor_and_its_booster_predict_the_same_in_onnx(kind):
    x, y = generate()
    model = kind(n_estimators=10).fit(x, y)
    for source in (model, model.get_booster()):
        np.testing.assert_allclose(run_exported(source, x)[0].ravel(), model.predict(x), atol=1e-5)


@pytest.mark.parametrize(
    ("kind", "task"),
    [
        (rb.XGBClassifier, "binary"),
        (rb.XGBClassifier, "multiclass"),
        (rb.XGBRFClassifier, "binary"),
    ],
)
def test_a_classifier_does(kind, task):
    x, y = generate(task)
    model = kind(n_estimators=10).fit(x, y)
    labels, probabilities = run_exported(model, x)
    np.testing.assert_allclose(probabilities, model.predict_proba(x), atol=1e-5)
    assert np.array_equal(labels, model.predict(x))


@pytest.mark.parametrize(
    "imports",
    ["reproboost as rb, onnxmltools", "onnxmltools.convert.xgboost.convert, reproboost as rb"],
)
def test_the_order_of_imports_does_not_matter(imports):
    code = f"""
import {imports}
from onnxmltools.convert.common.data_types import FloatTensorType
model = rb.XGBRegressor(n_estimators=1).fit([[0], [1]], [0, 1])
assert onnxmltools.convert_xgboost(model, initial_types=[("x", FloatTensorType([None, 1]))])
"""
    subprocess.run([sys.executable, "-c", code], check=True)
