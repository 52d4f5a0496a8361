"""What a callback learns from the model is what a whole Booster would say, at a linear cost."""

import json
import pickle

import numpy as np
import pytest
import xgboost
from tables import ALL_OBJECTIVES, dmatrix, labels_from, mixed_frame

import reproboost as rb
from reproboost._native.trainer import Trainer

FRAME, Y = mixed_frame(300)
NEW = mixed_frame(100, seed=1)[0]


def mean_of(predictions, _):
    return "mean", float(predictions.mean())


def config_of(model):
    learner = json.loads(model.save_config())["learner"]
    return learner["gradient_booster"], learner["objective"], learner["metrics"]


WITHOUT_TREES = {
    "attributes": lambda model, _: model.attributes(),
    "names": lambda model, _: (model.feature_names, model.feature_types, model.num_features()),
    "rounds": lambda model, _: model.num_boosted_rounds(),
    "config": lambda model, _: config_of(model),
    "categories": lambda model, _: model.get_categories().empty(),
}
WITH_TREES = {
    "predict": lambda model, data: model.predict(data),
    "margins": lambda model, data: model.predict(data, output_margin=True, strict_shape=True),
    "new matrix": lambda model, _: model.predict(dmatrix(NEW)),
    "last round": lambda model, data: model.predict(data, iteration_range=last_round(model)),
    "in place": lambda model, _: model.inplace_predict(NEW),
    "leaves": lambda model, data: model.predict(data, pred_leaf=True),
    "eval": lambda model, data: model.eval(data),
    "own metric": lambda model, data: model.eval_set([(data, "t")], 3, mean_of, False),
    "splits": lambda model, _: list(model.get_score().items()),
    "dump": lambda model, _: model.get_dump(with_stats=True),
    "slice": lambda model, _: model[last_round(model)[0]].get_dump(),
}


def last_round(model):
    return model.num_boosted_rounds() - 1, model.num_boosted_rounds()


class Asking(xgboost.callback.TrainingCallback):
    def __init__(self, ask):
        self.ask = ask

    def after_iteration(self, model, epoch, evals_log):
        self.ask(model, epoch)
        return False


@pytest.mark.parametrize(
    "name", ["squared", "poisson", "logistic", "softprob", "softmax", "quantiles", "two targets"]
)
@pytest.mark.parametrize("has_margins", [False, True])
def test_every_answer_is_the_whole_boosters(name, has_margins):
    params, kind = ALL_OBJECTIVES[name]
    label, data = labels_from(Y, kind), rb.Dataset(FRAME, labels_from(Y, kind))
    start = rb.train(params | {"max_depth": 3}, data, 2)
    margins = start.predict(dmatrix(FRAME), output_margin=True) if has_margins else None
    matrix, asked = dmatrix(FRAME, label, base_margin=margins), []

    def compare(model, epoch):
        model.set_attr(note=epoch)
        model.set_param("eta", 0.5 / (1 + epoch))
        whole = pickle.loads(pickle.dumps(model))
        for question, ask in (WITHOUT_TREES | WITH_TREES).items():
            if epoch % 5 != 3:  # So that some answers span two rounds.
                fresh = dmatrix(FRAME, label, base_margin=margins)
                np.testing.assert_equal(ask(model, matrix), ask(whole, fresh), err_msg=question)
        for importance in ("gain", "cover", "total_gain"):
            expected = whole.get_score(importance_type=importance)
            assert model.get_score(importance_type=importance) == pytest.approx(expected, rel=1e-5)
        assert matrix.get_base_margin().size == (margins.size if has_margins else 0)
        asked.append(epoch)

    rb.train({}, data, 10, xgb_model=start, callbacks=[Asking(compare)])
    assert len(asked) == 10


@pytest.fixture
def rounds_loaded(monkeypatch):
    counts = []
    save_model, save_rounds = Trainer.save_model, Trainer.save_rounds

    def whole(trainer):
        counts.append(trainer.rounds)
        return save_model(trainer)

    def some(trainer, first, end):
        counts.append(end - first)
        return save_rounds(trainer, first, end)

    monkeypatch.setattr(Trainer, "save_model", whole)
    monkeypatch.setattr(Trainer, "save_rounds", some)
    return counts


@pytest.mark.parametrize("question", WITHOUT_TREES | WITH_TREES)
def test_few_trees_are_loaded(question, rounds_loaded):
    ask, matrix, rounds = (WITHOUT_TREES | WITH_TREES)[question], dmatrix(FRAME, Y), 200
    asking = Asking(lambda model, _: ask(model, matrix))
    rb.train({"max_depth": 1}, matrix, rounds, callbacks=[asking])
    in_callbacks = sum(rounds_loaded) - rounds
    # Each time in full would be 100 for each round. All trees must run on new rows.
    most = (
        0
        if question in WITHOUT_TREES
        else 20
        if question in ("new matrix", "in place", "leaves")
        else 1.1
    )
    assert in_callbacks <= most * rounds


def test_renaming_the_columns_is_an_error_and_not_lost():
    def rename(model, _):
        model.feature_names = list("abcdef")

    with pytest.raises(ValueError, match="feature_names cannot change"):
        rb.train({}, rb.Dataset(FRAME, Y), callbacks=[Asking(rename)])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda model, train, _: model.update(train, 0), "cannot call update"),
        (lambda model, *_: model.load_model(model.save_raw()), "cannot call load_model"),
        (lambda _, train, __: train.set_base_margin(Y), "base margins or groups of dtrain"),
        (lambda _, train, __: train.set_group([train.num_row()]), "groups of dtrain"),
        (lambda model, *_: model.set_param("rate_drop", 0.5), "'rate_drop' cannot change"),
        (lambda _, __, test: test.set_label(Y + 1), "of the evaluation set 't'"),
    ],
)
def test_nor_is_any_other_change_lost(change, message):
    train, test = dmatrix(FRAME, Y), dmatrix(FRAME, Y)
    asking = Asking(lambda model, _: change(model, train, test))
    with pytest.raises(ValueError, match=message):
        rb.train({}, train, evals=[(test, "t")], verbose_eval=False, callbacks=[asking])


def test_a_schedule_may_pass_all_the_parameters_again():
    params = {"objective": "reg:absoluteerror", "nthread": 1, "monotone_constraints": {"x": 1}}
    models = [
        rb.train(params, rb.Dataset(FRAME, Y), 3, callbacks=[Asking(change)]).save_raw()
        for change in (
            lambda model, _: model.set_param(params | {"eta": 0.1}),
            lambda model, _: model.set_param("eta", 0.1),
        )
    ]
    assert models[0] == models[1]


def test_after_training_gets_the_plain_booster_with_what_was_hung_on_the_model():
    class Finishing(Asking):
        def after_training(self, model):
            assert type(model) is xgboost.Booster
            model.feature_names = list("abcdef")
            return model

    callback = Finishing(lambda model, epoch: setattr(model, "last", epoch))
    model = rb.train({}, rb.Dataset(FRAME, Y), 3, callbacks=[callback])
    assert (model.last, model.feature_names) == (2, list("abcdef"))
