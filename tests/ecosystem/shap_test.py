import numpy as np
import pytest
import shap
from tables import generate, mixed_frame

import reproboost as rb


@pytest.mark.parametrize(
    ("kind", "task"),
    [
        (rb.XGBRegressor, "regression"),
        (rb.XGBClassifier, "binary"),
        (rb.XGBClassifier, "multiclass"),
    ],
)
@pytest.mark.parametrize("has_background", [False, True])
def test_values_add_up_to_the_margins(kind, task, has_background):
    x, y = generate(task, rows=500)
    model = kind(n_estimators=10).fit(x, y)
    for source in (model, model.get_booster()):
        found = shap.TreeExplainer(source, x[:50] if has_background else None)(x)
        margins = model.predict(x, output_margin=True)
        np.testing.assert_allclose(found.values.sum(axis=1) + found.base_values, margins, atol=1e-4)


def test_they_are_the_same_for_any_order_of_the_training_rows_with_categories():
    frame, y = mixed_frame(500)
    models = [
        rb.XGBRegressor(n_estimators=10, subsample=0.7, enable_categorical=True).fit(*rows)
        for rows in ((frame, y), (frame[::-1], y[::-1]))
    ]
    first, second = (shap.Explainer(model)(frame) for model in models)
    assert np.array_equal(first.values, second.values)
    total = first.values.sum(axis=1) + first.base_values
    np.testing.assert_allclose(total, models[0].predict(frame), atol=1e-4)
