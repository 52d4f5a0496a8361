"""XGBoost follows a model's indices unchecked, so it must be shown only files that are sound."""

import copy
import json
import random

import pytest
import xgboost
from tables import dmatrix, generate, mixed_frame
from versions import DART

import reproboost as rb

FRAME, LABEL = mixed_frame(200)
X, CLASSES = generate("multiclass", 200)


@pytest.fixture(scope="module")
def model():
    return json.loads(rb.train({"max_depth": 2}, rb.Dataset(FRAME, LABEL), 2).save_raw("json"))


def ensemble_of(model):
    return model["learner"]["gradient_booster"]["model"]


@pytest.mark.parametrize(
    ("path", "value", "text"),
    [
        (("trees", 1, "parents", 2), 10**9, "tree 1: node 2 has the wrong parent"),
        (("trees", 1, "left_children", 0), 0, "tree 1: node 0 has the child 0"),
        (("trees", 0, "left_children", 0), 2**32 + 1, "entry 0 of left_children is not"),
        (("trees", 0, "split_indices", 0), 6, "splits on feature 6, of 6"),
        (("trees", 0, "split_type", 6), 1, "split_type of node 6 contradicts"),
        (("trees", 0, "categories_segments", 0), 1, "categories do not fit"),
        (("trees", 1, "id"), 0, "tree 1: its id is not its place"),
        (("tree_info", 0), 1, "entry 0 of tree_info is not a whole number from 0 to 0"),
        (("cats", "sorted_idx", 0), 3, "index of its categories does not fit"),
        (("cats", "enc", 3, "offsets", 0), 9, "offsets of categories descend"),
    ],
)
def test_a_bad_index_is_named(model, path, value, text):
    edited = copy.deepcopy(model)
    place = ensemble_of(edited)
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    with pytest.raises(ValueError, match=f"not a valid XGBoost model: .*{text}"):
        rb.digest(json.dumps(edited, ensure_ascii=False).encode())


def test_two_lists_of_a_columns_categories_must_agree(model):
    edited = copy.deepcopy(model)
    column = ensemble_of(edited)["cats"]["enc"][3]
    column["utf8_bytes"] = [byte % 256 for byte in column.get("values") or column["utf8_bytes"]]
    column["values"] = [(byte ^ 128) - 128 for byte in column["utf8_bytes"]]
    assert rb.digest(json.dumps(edited).encode()) == rb.digest(json.dumps(model).encode())
    column["utf8_bytes"][0] ^= 1
    with pytest.raises(ValueError, match="two lists of one column's categories"):
        rb.digest(json.dumps(edited).encode())


def test_a_key_that_is_given_twice_is_refused(model):
    text = json.dumps(model).replace('"tree_info":', '"trees": [], "tree_info":')
    with pytest.raises(ValueError, match="the key 'trees' is given twice"):
        rb.digest(text.encode())


def test_xgboosts_own_dialect_of_json_is_read():
    booster = rb.train({}, rb.Dataset(X, CLASSES), 1)
    booster.set_attr(é='NaN "\\\t\1', è="Infinity")
    text = bytes(booster.save_raw("json")).replace(
        b'"loss_changes":[', b'"x":[NaN,-Infinity],"loss_changes":['
    )
    assert rb.digest(text) == rb.digest(booster)


def places_in(value):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in items:
        yield value, key
        if isinstance(item, dict | list):
            yield from places_in(item)


@pytest.mark.parametrize(
    "params",
    [None, {"num_class": 3, "multi_strategy": "multi_output_tree"}, DART],
    ids=["categories", "vector leaves", "dart"],
)
@pytest.mark.filterwarnings("ignore:.*saved before XGBoost")
def test_xgboost_survives_whatever_edit_gets_past_us(params, model):
    matrix = dmatrix(FRAME) if params is None else dmatrix(X, CLASSES)
    if params is not None:
        model = json.loads(xgboost.train({"max_depth": 1, **params}, matrix, 2).save_raw("json"))
    choose, refused = random.Random(0).choice, 0
    edits = 1000
    for _ in range(edits):
        edited = copy.deepcopy(model)
        parent, key = choose(list(places_in(edited)))
        number = choose([-1, 0, 1, 2, 3, 7, 10**4, 2**31 - 1])
        if isinstance(parent[key], dict | list) or number == 7:
            del parent[key]
        else:
            parent[key] = type(parent[key])(number)
        contents = json.dumps(edited, ensure_ascii=False).encode()
        try:
            rb.diff(contents, contents, matrix)
        except ValueError:
            refused += 1
    assert 0.2 * edits < refused < 0.9 * edits
