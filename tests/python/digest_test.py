import hashlib
import json
import struct

import numpy as np
import pandas as pd
import pytest
import xgboost
from tables import OBJECTIVES, generate
from versions import DART, ONE_HOT, XGBOOST

import reproboost as rb


def documented_digest(booster):
    """The byte layout of docs/guarantee.md, for numeric splits, from XGBoost's own JSON."""
    learner = json.loads(booster.save_raw("json"))["learner"]
    model = learner["gradient_booster"]["model"]
    scores = json.loads(learner["learner_model_param"]["base_score"])

    def node(tree, i):
        value = tree["split_conditions"][i]
        if tree["left_children"][i] == -1:
            return struct.pack("<QQf", 0, 1, value)
        split = struct.pack("<QQQf", 1, tree["split_indices"][i], tree["default_left"][i], value)
        return split + node(tree, tree["left_children"][i]) + node(tree, tree["right_children"][i])

    data = b""
    for text in ("reproboost digest 1", learner["objective"]["name"]):
        data += struct.pack("<Q", len(text)) + text.encode()
    data += struct.pack(f"<Q{len(scores)}fQ", len(scores), *scores, len(model["trees"]))
    for output, tree in zip(model["tree_info"], model["trees"], strict=True):
        data += struct.pack("<Qf", output, 1) + node(tree, 0)
    return hashlib.sha256(data).hexdigest()


def edited(booster, edit):
    model = json.loads(booster.save_raw("json"))
    ensemble = model["learner"]["gradient_booster"]
    edit(ensemble if "weight_drop" in ensemble else ensemble["model"])
    return xgboost.Booster(model_file=bytearray(json.dumps(model).encode()))


def next_float(value):
    return float(np.nextafter(np.float32(value), np.float32(np.inf)))


@pytest.fixture(scope="module")
def booster():
    return rb.train({"max_depth": 2}, rb.Dataset(*generate()), 3)


@pytest.mark.parametrize("train", [rb.train, xgboost.train])
@pytest.mark.parametrize("task", OBJECTIVES)
def test_digest_is_the_documented_one(task, train):
    trained = train(OBJECTIVES[task], xgboost.DMatrix(*generate(task)), 3)
    assert rb.digest(trained) == documented_digest(trained)


@pytest.mark.parametrize("raw_format", ["json", "ubj"])
def test_a_file_has_its_boosters_digest_whatever_its_name(booster, raw_format, tmp_path):
    path = tmp_path / "model.bin"
    path.write_bytes(booster.save_raw(raw_format))
    assert rb.digest(path) == rb.digest(str(path)) == rb.digest(booster)


@pytest.mark.parametrize(
    ("field", "node", "change", "matters"),
    [
        ("split_conditions", 0, next_float, True),
        ("split_conditions", -1, next_float, True),
        ("split_indices", 0, lambda feature: feature + 1, True),
        ("default_left", 0, lambda left: 1 - left, True),
        ("loss_changes", 0, next_float, False),
        ("sum_hessian", 0, next_float, False),
    ],
)
def test_only_what_predicts_counts(booster, field, node, change, matters):
    def edit(model):
        values = model["trees"][1][field]
        values[node] = change(values[node])

    assert (rb.digest(edited(booster, edit)) != rb.digest(booster)) == matters


def test_names_and_attributes_do_not_count(booster):
    other = booster.copy()
    other.feature_names = list("abcdef")
    other.set_attr(note="audited")
    assert rb.digest(other) == rb.digest(booster)


@pytest.mark.parametrize("values", [list("abcde"), [5, 7, 9, 11, 40_000]])
def test_categories_count_by_value_and_not_by_code(values):
    codes = np.arange(50) % 5

    def digest(categories, labels):
        column = pd.Categorical([values[code] for code in codes], categories=categories)
        matrix = xgboost.DMatrix(pd.DataFrame({"c": column}), labels, enable_categorical=True)
        return rb.digest(xgboost.train({"max_depth": 1, **ONE_HOT}, matrix, 1))

    assert digest(values, codes) == digest(values[::-1], codes)
    assert digest(values, codes) != digest(values[::-1], 4 - codes)


VECTORS = "leaf_weights" if XGBOOST >= (3, 2) else "base_weights"


@pytest.mark.parametrize(
    ("params", "locate"),
    [
        ({"multi_strategy": "multi_output_tree"}, lambda model: model["trees"][0][VECTORS]),
        (DART, lambda model: model["weight_drop"]),
    ],
    ids=["vector leaves", "dart"],
)
def test_stocks_other_kinds_of_tree_are_covered(params, locate):
    x, y = generate()
    stock = xgboost.train(params, xgboost.DMatrix(x, np.c_[y, -y]), 3)

    def edit(model):
        locate(model)[-1] = next_float(locate(model)[-1])

    assert rb.digest(edited(stock, lambda model: None)) == rb.digest(stock)
    assert rb.digest(edited(stock, edit)) != rb.digest(stock)


def test_dart_weights_count_wherever_a_version_has_put_them(booster):
    # As XGBoost 3.3 saves them. UBJSON, as no other version would write this form again.
    as_saved = bytes(booster.save_raw("ubj")).replace(
        b"gradient_booster{", b"gradient_booster{i\x0bweight_drop[d\x3f\x00\x00\x00]"
    )
    assert rb.diff(as_saved, booster).node["a"] == "a tree of weight 0.5 for output 0"


@pytest.mark.filterwarnings("ignore:.*gblinear")
def test_what_is_no_tree_model_is_refused(tmp_path):
    with pytest.raises(ValueError, match="booster is gblinear"):
        rb.digest(xgboost.train({"booster": "gblinear"}, xgboost.DMatrix(*generate()), 1))
    with pytest.raises(FileNotFoundError):
        rb.digest(tmp_path / "absent.json")
    (tmp_path / "table.csv").write_text("a,b\n1,2\n")
    with pytest.raises(ValueError, match=r"table\.csv: not a valid XGBoost model"):
        rb.digest(tmp_path / "table.csv")


@pytest.mark.parametrize("raw_format", ["json", "ubj"])
def test_every_truncation_of_a_file_is_refused(raw_format, tmp_path):
    whole = rb.train({"max_depth": 1}, rb.Dataset(*generate()), 1).save_raw(raw_format)
    path = tmp_path / "cut"
    for size in range(len(whole)):
        path.write_bytes(whole[:size])
        with pytest.raises(ValueError, match="cut: not a valid XGBoost model"):
            rb.digest(path)
