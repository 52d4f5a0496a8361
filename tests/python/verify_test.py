import numpy as np
import pytest
import xgboost
from command import edit_leaf, edited
from tables import ALL_OBJECTIVES, dmatrix, generate, labels_from, mixed_frame
from workers import run_workers
from xgboost.callback import EarlyStopping, LearningRateScheduler

import reproboost as rb

X, Y = generate()
DATA = rb.Dataset(X, Y)
SHUFFLED = rb.Dataset(X[::-1], Y[::-1])
SAMPLED = {"subsample": 0.7, "colsample_bylevel": 0.8, "seed": 3}

resumes_on_other_data = pytest.mark.filterwarnings("ignore:the model is resumed on other data")


@pytest.mark.parametrize("name", ALL_OBJECTIVES)
def test_every_objective_verifies_in_another_order_and_container(name, device):
    params, kind = ALL_OBJECTIVES[name]
    y = labels_from(Y, kind)
    model = rb.train(params | SAMPLED, rb.Dataset(X, y), 3)
    found = rb.verify(model, dmatrix(X[::-1], y[::-1]), device=device)
    assert (found.verdict, found.digest, found.rounds_reproduced) == (
        "reproduced",
        rb.digest(model),
        3,
    )
    assert found


def with_one_changed(values):
    values = np.array(values, float)
    values[7] += 1e6
    return values


@pytest.mark.parametrize(
    ("change", "names", "text"),
    [
        (lambda d: {"data": d["data"].assign(b=with_one_changed(d["data"].b))}, ["b"], "'b' has"),
        (lambda d: {"data": d["data"].assign(zip=d["data"].zip.shift())}, ["zip"], "'zip' has"),
        (lambda d: {"label": with_one_changed(d["label"])}, ["label"], "the label has other"),
        (lambda d: {"weight": None}, ["weight"], "the weight has other values"),
        (lambda d: {"base_margin": None}, ["base_margin"], "1 base_margin column(s) in the train"),
        (lambda d: {"row_id": d["row_id"] + 1}, ["row_id"], "the row_id has other values"),
        (lambda d: {"label": d["label"][::-1]}, [], "same values, but they are in other rows"),
        (lambda d: {"data": d["data"].iloc[:, ::-1]}, [], "the columns are in another order"),
        (lambda d: {"data": d["data"].drop(columns="m")}, ["m"], "is only in the training data"),
        (lambda d: {"data": d["data"].assign(n=1)}, ["n"], "column 'n' is only in this data"),
        (
            lambda d: {k: v[1:] for k, v in d.items()},
            [],
            "2000 rows in the training data, but 1999",
        ),
    ],
)
def test_other_data_are_named_without_training(change, names, text):
    frame, y = mixed_frame()
    given = {
        "data": frame,
        "label": y,
        "weight": y**2,
        "base_margin": y / 3,
        "row_id": np.arange(2000),
    }
    model = rb.train({}, rb.Dataset(**given), 2, obj=lambda margins, _: (margins - y, y * 0 + 1))
    found = rb.verify(model, rb.Dataset(**given | change(given)), obj=lambda *_: 1 / 0)
    assert (bool(found), found.verdict, found.names) == (False, "other data", names)
    assert text in str(found)


def test_an_edited_leaf_is_found(tmp_path):
    rb.train({}, DATA, 4).save_model(tmp_path / "model.json")
    found = rb.verify(edited(tmp_path / "model.json", tmp_path / "edited.json", edit_leaf), DATA)
    assert (bool(found), found.verdict) == (False, "other model")
    assert "tree 2" in found.summary
    assert "[leaf 0.125] in the model" in found.summary


@pytest.mark.parametrize(
    "options",
    [
        {"early_stopping_rounds": 2},
        {"callbacks": [EarlyStopping(rounds=2, save_best=True)]},
        {"callbacks": [LearningRateScheduler(lambda epoch: 0.9**epoch), EarlyStopping(rounds=2)]},
    ],
)
def test_early_stopping_and_schedules_need_neither_evals_nor_callbacks(options):
    evals = [(rb.Dataset(*generate(seed=1)), "test")]
    model = rb.train({"eta": 0.9}, DATA, 60, evals=evals, verbose_eval=False, **options)
    assert 2 < model.num_boosted_rounds() < 60
    found = rb.verify(model, SHUFFLED)
    assert (bool(found), found.rounds_reproduced) == (True, model.num_boosted_rounds())


@resumes_on_other_data
def test_a_model_resumed_on_other_data_needs_all_of_it():
    (old, y), (new, new_y) = mixed_frame(rows=300), mixed_frame(seed=1)
    old = old.assign(city=old.city.cat.remove_categories("city 3"))
    params = {"feature_order": "name", "monotone_constraints": {"x": 1}, **SAMPLED}
    first, second = rb.Dataset(old, y), rb.Dataset(new.iloc[:, ::-1], new_y)
    model = rb.train(params | {"max_bin": 20}, second, 2, xgb_model=rb.train(params, first, 3))
    assert rb.verify(model, [second, first]).rounds_reproduced == 5
    assert rb.verify(model, [first, rb.Dataset(new, new_y)])

    found = rb.verify(model, second)
    assert (bool(found), found.verdict, found.rounds_reproduced) == (False, "incomplete", 2)
    assert found.findings == ["rounds 0 to 2 came from other data, of 300 rows; pass that too"]


def test_rounds_from_stock_xgboost_are_not_vouched_for():
    matrix = xgboost.DMatrix(X, Y)
    stock = xgboost.train({}, matrix, 3)
    model = rb.train({}, DATA, 2, xgb_model=stock)
    assert "rounds 0 to 2 came from a training outside" in str(rb.verify(model, DATA))
    assert rb.verify(model, DATA, xgb_model=stock).verdict == "reproduced"
    assert rb.verify(model, DATA, xgb_model=stock).rounds_reproduced == 2
    with pytest.raises(ValueError, match="no manifest"):
        rb.verify(model[:2], DATA, xgb_model=stock)
    other = xgboost.train({"eta": 0.1}, matrix, 3)
    assert rb.verify(model, DATA, xgb_model=other).verdict == "other model"

    extended = xgboost.train({}, matrix, 2, xgb_model=rb.train({}, DATA, 3))
    found = rb.verify(extended, DATA)
    assert (found.verdict, found.rounds_reproduced) == ("incomplete", 3)


def test_a_custom_objective_is_asked_for():
    def objective(margins, data):
        return np.tanh(margins - data.get_label()), np.ones_like(margins)

    model = rb.train(SAMPLED, DATA, 3, obj=objective)
    with pytest.raises(ValueError, match=r"custom objective.*pass that function .* as obj"):
        rb.verify(model, DATA)
    assert rb.verify(model, SHUFFLED, obj=objective)
    assert rb.verify(model, DATA, obj=lambda m, _: (m, m * 0 + 1)).verdict == "other model"
    with pytest.raises(ZeroDivisionError):
        rb.verify(model, DATA, obj=lambda *_: 1 / 0)


def test_an_objective_that_reads_its_round_verifies_after_a_resume():
    classes = pytest.importorskip("xgboost.objective", reason="only some versions have it")

    class Fading(classes.Objective):
        def __call__(self, iteration, margins, data):
            return (margins - data.get_label()) / (1 + iteration), np.ones_like(margins)

    model = rb.train({}, DATA, 2, obj=Fading(), xgb_model=rb.train({}, DATA, 2, obj=Fading()))
    assert rb.digest(model) == rb.digest(rb.train({}, DATA, 4, obj=Fading()))
    assert rb.verify(model, DATA, obj=Fading())


def test_swapped_names_do_not_verify():
    names, swapped = list("abcdef"), list("bacdef")
    model = rb.train({}, rb.Dataset(X, Y, feature_names=names), 2)
    assert rb.verify(model, rb.Dataset(X, Y, feature_names=swapped)).verdict == "other data"
    model.feature_names = swapped
    assert rb.verify(model, rb.Dataset(X, Y, feature_names=names)).verdict == "other model"


def test_estimators_verify_also_across_workers(capsys):
    model = rb.XGBClassifier(n_estimators=4, **SAMPLED).fit(X, Y > 0).get_booster()
    assert rb.verify(model, rb.Dataset(X, Y > 0), progress=True)
    assert "4/4" in capsys.readouterr().err
    found = run_workers(2, lambda r: rb.verify(model, rb.Dataset(X[r::2], Y[r::2] > 0)).verdict)
    assert found == ["reproduced"] * 2
