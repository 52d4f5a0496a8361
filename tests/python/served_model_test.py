"""verify and diff cover all that XGBoost reads from a model, and not only its digest."""

import copy
import json
import warnings

import numpy as np
import pandas as pd
import pytest
import xgboost
from command import run
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from tables import dmatrix, generate
from versions import XGBOOST
from workers import run_workers

import reproboost as rb

X, Y = generate(rows=400, columns=3)
FRAME = pd.DataFrame(X, columns=["a", "b", "c"]).assign(
    town=pd.Categorical.from_codes(np.arange(400) % 6, list("pqrstu")),
    zip=pd.Categorical(np.arange(400) % 3 * 10 + 10),
)
SCORE = Y + np.isin(np.arange(400) % 6, [1, 4]) * 2 - (np.arange(400) % 3 == 2)
KINDS = {
    "stopped": ({"objective": "binary:logistic", "eta": 2.5, "scale_pos_weight": 2}, SCORE > 0.5),
    "classes": ({"objective": "multi:softprob", "num_class": 3}, np.digitize(SCORE, [0, 1])),
    "dart": ({"rate_drop": 1, "num_parallel_tree": 2, "subsample": 0.8}, SCORE),
    "vectors": ({"multi_strategy": "multi_output_tree"}, np.column_stack([SCORE, Y])),
}


def trained(kind):
    if kind == "vectors" and XGBOOST < (3, 3):
        pytest.skip("XGBoost cannot keep such vector leaves")
    params, y = KINDS[kind]
    data, held_out = rb.Dataset(FRAME[:300], y[:300]), rb.Dataset(FRAME[300:], y[300:])
    stopping = {"evals": [(held_out, "v")], "early_stopping_rounds": 1, "verbose_eval": False}
    options = {"num_boost_round": 9, **stopping} if kind == "stopped" else {"num_boost_round": 2}
    model = rb.train(params | {"max_depth": 2}, data, **options)
    return json.loads(model.save_raw("json")), data


def as_bytes(document):
    return json.dumps(document).encode()


def served(document):
    """All that an estimator, a SHAP plot and a table of importances would show."""
    booster = xgboost.Booster(model_file=bytearray(as_bytes(document)))
    rounds = 0, int(booster.attr("best_iteration") or -1) + 1
    matrix = dmatrix(FRAME)
    found = [booster.predict(matrix, iteration_range=own) for own in (rounds, (0, 1))]
    found += [booster.inplace_predict(FRAME), booster.predict(matrix, pred_leaf=True)]
    if "leaf_weights" not in json.dumps(document) or XGBOOST >= (3, 4):
        found += [booster.predict(matrix, pred_contribs=True)]
    kinds = ("weight", "total_gain", "total_cover")
    return [own.tobytes() for own in found], [booster.get_score(importance_type=k) for k in kinds]


def paths_in(value, path=()):
    """To each field, and to each element of a list."""
    members = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for key, member in members:
        yield (*path, key)
        yield from paths_in(member, (*path, key))


def others_for(value):
    if isinstance(value, dict):
        return []
    if isinstance(value, list):
        return [own for own in (value[::-1], value[1:] + value[:1], []) if own != value]
    if isinstance(value, str) and not value.lstrip("-").isdecimal():
        digits = "".join(str((int(c) + 1) % 10) if c.isdecimal() else c for c in value)
        return [own for own in {digits, value + "x", "c", "q", "reg:squarederror"} if own != value]
    steps = (0.25,) if isinstance(value, float) else (1, -1)
    return [str(int(value) + step) if isinstance(value, str) else value + step for step in steps]


REMOVED = object()


def changed(document, path, value):
    document = copy.deepcopy(document)
    parent = document
    for key in path[:-1]:
        parent = parent[key]
    if value is REMOVED:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return document


def edits_of(document):
    for path in paths_in(document):
        value = document
        for key in path:
            value = value[key]
        for other in [*others_for(value), *([REMOVED] if isinstance(path[-1], str) else [])]:
            yield path, other


def outcome_of(document, edited, data):
    """Asserts the property."""
    with warnings.catch_warnings(action="ignore"):
        try:
            found = rb.verify(as_bytes(edited), data)
        except ValueError:
            return "refused"
        if found and "integer type" in str(found):  # Another container of the rows could give it.
            with pytest.raises(ValueError, match="type"):
                served(edited)
        elif found:
            assert served(edited) == served(document)
        elif found.verdict == "other model":
            assert len(rb.diff(as_bytes(document), as_bytes(edited)).causes) > 0
    return found.verdict


@pytest.mark.parametrize("kind", KINDS)
def test_a_change_to_any_field_fails_or_changes_nothing_that_is_served(kind):
    document, data = trained(kind)
    assert outcome_of(document, document, data) == "reproduced"
    outcomes = []
    for path, other in edits_of(document):
        try:
            outcomes.append(outcome_of(document, changed(document, path, other), data))
        except (AssertionError, ValueError) as error:
            raise AssertionError(f"{path} = {other}") from error
    assert min(map(outcomes.count, ("refused", "other model", "reproduced"))) > 10


STOPPED, STOPPED_DATA = trained("stopped")


@settings(
    max_examples=150,
    deadline=None,
    database=None,
    derandomize=True,
    suppress_health_check=list(HealthCheck),
)
@given(
    st.lists(
        st.sampled_from([e for e in edits_of(STOPPED) if not isinstance(e[0][-1], str)]),
        min_size=2,
        max_size=2,
    )
)
def test_nor_does_one_change_hide_another(edits):
    edited = STOPPED
    for path, other in sorted(edits, key=lambda edit: -len(edit[0])):
        edited = changed(edited, path, other)
    outcome_of(STOPPED, edited, STOPPED_DATA)


ENSEMBLE = ("learner", "gradient_booster", "model")


@pytest.mark.parametrize(
    ("path", "value", "cause", "text"),
    [
        (("learner", "attributes", "best_iteration"), "7", "attributes", "best_iteration is"),
        (("learner", "attributes", "best_iteration"), REMOVED, "attributes", "best_iteration is"),
        (
            (*ENSEMBLE, "trees", 1, "sum_hessian", 2),
            5.0,
            "statistics",
            "tree 1, the cover of node 2",
        ),
        ((*ENSEMBLE, "trees", 0, "loss_changes", 0), 5.0, "statistics", "the gain of node 0"),
        ((*ENSEMBLE, "cats", "sorted_idx", 0), 1, "columns", "'town' has a damaged index"),
        (("learner", "feature_names"), ["b", "a", "c", "town", "zip"], "columns", "'b'"),
        (("learner", "feature_types", 0), "c", "columns", "'a' is categorical only in"),
        ((*ENSEMBLE, "iteration_indptr", 1), 2, "trees", "grouped into other rounds"),
    ],
)
def test_both_name_the_field(path, value, cause, text):
    edited = as_bytes(changed(STOPPED, path, value))
    found, difference = rb.verify(edited, STOPPED_DATA), rb.diff(as_bytes(STOPPED), edited)
    assert (found.verdict, found.digest) == ("other model", rb.digest(as_bytes(STOPPED)))
    assert (bool(difference), difference.cause) == (True, cause)
    assert text in found.summary
    assert text in difference.summary


def test_a_leaf_with_a_right_child_is_refused():
    edited = as_bytes(changed(STOPPED, (*ENSEMBLE, "trees", 0, "right_children", 3), 0))
    with pytest.raises(ValueError, match="leaf 3 has a right child"):
        rb.verify(edited, STOPPED_DATA)


def test_names_cannot_be_moved_under_another_feature_order():
    data = rb.Dataset(X, Y, feature_names=list("abc"))
    model = rb.train({}, data, 2)
    model.set_attr(reproboost_feature_order="name")
    model.feature_names = list("cba")
    assert rb.verify(model, data).names == ["feature_order"]


@pytest.mark.filterwarnings("ignore:the model is resumed on other data")
def test_a_slice_may_have_the_settings_of_a_resume_that_was_cut_off():
    data = rb.Dataset(X, Y > 0)
    first = rb.train({"objective": "binary:logistic"}, data, 3)
    assert rb.verify(rb.train({"scale_pos_weight": 2}, data, 2, xgb_model=first)[:2], data)


def test_an_objectives_setting_is_compared():
    path = ("learner", "objective", "reg_loss_param", "scale_pos_weight")
    edited = as_bytes(changed(STOPPED, path, "1"))
    assert "scale_pos_weight is 1 in the model, but 2" in rb.verify(edited, STOPPED_DATA).summary
    assert rb.diff(as_bytes(STOPPED), edited).names == ["scale_pos_weight"]


def test_diff_lists_every_cause_in_order():
    a = rb.train({}, rb.Dataset(X, Y, feature_names=list("abc")), 3)
    b = rb.train({"eta": 0.1}, rb.Dataset(X * [1, 2, 1], Y + 1, feature_names=list("abc")), 3)
    b.feature_names = list("cba")
    b.set_attr(best_iteration="0")
    found = rb.diff(a, b)
    causes = ["data", "parameters", "cuts", "intercept", "trees", "columns", "attributes"]
    assert [own["cause"] for own in found.causes] == causes
    assert found.causes[5]["findings"][0] == "column 0 is named 'a' in A, but 'c' in B"
    assert [line.split(":")[0].split()[-1] for line in str(found).splitlines()] == causes


def test_categories_that_are_only_declared_make_no_difference():
    declared = FRAME.assign(town=FRAME.town.cat.add_categories("a"))
    a, b = (rb.train({}, rb.Dataset(own, SCORE), 2) for own in (FRAME, declared))
    assert rb.verify(a, rb.Dataset(declared, SCORE))
    assert rb.verify(b, rb.Dataset(FRAME, SCORE))
    found = rb.diff(a, b)
    assert (bool(found), found.findings) == (
        False,
        ["column 'town' lists the category 'a' only in B"],
    )


def test_a_renamed_category_that_no_split_lists_is_found_by_every_worker():
    def share(rows):
        return rb.Dataset(FRAME[["a", "town"]][rows], np.nan_to_num(X[rows, 0]))

    document = json.loads(rb.train({"max_depth": 1}, share(slice(None)), 1).save_raw("json"))
    listed = document["learner"]["gradient_booster"]["model"]["cats"]["enc"][1]
    for key in listed.keys() - {"offsets"}:
        listed[key][-1] = ord("z")
    is_last = (FRAME.town == "u").to_numpy()
    found = run_workers(
        2, lambda rank: rb.verify(as_bytes(document), share(is_last == rank)).summary
    )
    assert found == ["column 'town' has the category 'u', which the model does not list"] * 2


def test_names_that_the_data_cannot_show_are_not_vouched_for():
    model = rb.train({}, rb.Dataset(X, Y), 2)
    assert rb.verify(model, rb.Dataset(X, Y)).not_checked == []
    model.feature_names = list("cba")
    assert "not checked: which column" in str(rb.verify(model, rb.Dataset(X, Y)))
    assert rb.verify(model, rb.Dataset(X, Y, feature_names=list("abc"))).verdict == "other model"


@pytest.mark.parametrize("classes", [["yes", "no"], ["no", "yes", "zzz"], ["no", "yep"], None])
def test_the_recipes_classes_are_compared(classes, tmp_path):
    table, a, b = (tmp_path / name for name in ("t.csv", "a.json", "b.json"))
    FRAME.assign(y=np.where(SCORE > 0, "yes", "no")).to_csv(table, index=False)
    run("train", table, "--label", "y", "--rounds", 2, "--out", a)
    booster = xgboost.Booster(model_file=a)
    recipe = json.loads(booster.attr("reproboost_recipe"))
    booster.set_attr(reproboost_recipe=json.dumps(recipe | {"classes": classes}))
    booster.save_model(b)
    assert [run("verify", own, table).status for own in (a, b)] == [0, 1]
    ran = run("diff", a, b, "--json")
    assert (ran.status, ran.json()["names"]) == (1, ["classes"])
    numbered = rb.Dataset(FRAME.astype({"zip": int}), SCORE > 0)
    assert "not checked: the recipe" in str(rb.verify(a, numbered))
