"""The limits of docs/limits.md."""

import json

import numpy as np
import pytest
import scipy.sparse
from manifest_formulas import cell, mix, summary_cells
from memory import printed_by

import reproboost as rb

SETUP = """
import ctypes, json, mmap, pandas as pd, xgboost
from reproboost._native.rows import CategoryList, Features, Numbers
from reproboost._native.library import library
import reproboost._audit.signing

x, y = np.arange(8.0).reshape(4, 2), [0, 1, 0, 1]
small = rb.Dataset(x, y)
model = rb.train({"nthread": 1}, small, 1)
zeros = lambda *shape: np.broadcast_to(np.int8(0), shape)
medians = str([0.5] * (2**20 + 1))

class OneBatch(xgboost.DataIter):
    def __init__(self, data):
        super().__init__()
        self.data = data
    def reset(self):
        self.left = [self.data]
    def next(self, input_data):
        return bool(self.left) and not input_data(data=self.left.pop())

def stating(**params):
    edited = json.loads(model.save_raw("json"))
    edited["learner"]["learner_model_param"] |= params
    edited["learner"]["attributes"] = {}
    return json.dumps(edited).encode()

def with_manifest(text):
    edited = model.copy()
    edited.set_attr(reproboost_manifest=text)
    return edited

def huge_file(start):
    with open("huge", "wb") as file:
        file.write(start)
        file.truncate(2**33 + 1)
    return "huge"

nothing = mmap.mmap(-1, 2**33 + 1, mmap.MAP_PRIVATE, prot=mmap.PROT_READ)
huge_buffer = ctypes.c_char_p(np.frombuffer(nothing, np.uint8).ctypes.data), len(nothing)
many_categories = Features(
    (4, 1), [Numbers(zeros(4))], types=["c"], categories={0: CategoryList(Numbers(zeros(2**40)))}
)
"""

PAST_A_LIMIT = {
    "rb.Dataset(zeros(2**32, 1), zeros(2**32))": "4294967296 rows; the limit is 4294967295",
    "rb.Dataset(OneBatch(zeros(2**40, 1)))": "rows; the limit is 4294967295",
    "rb.diff(stating(num_feature='2000000000'), model, x)": "but a model has 2000000000",
    "rb.diff(*[stating(num_feature='2000000000')] * 2, scipy.sparse.csr_array((1, 2 * 10**9)))": (
        "2000000000 columns; the limit is 67108864"
    ),
    "rb.Dataset(zeros(1, 2**26 + 1))": "67108865 columns; the limit is 67108864",
    "rb.Dataset(scipy.sparse.csr_array((1, 2**26 + 1)))": "67108865 columns; the limit is 67108864",
    "rb.Dataset(OneBatch(scipy.sparse.csr_array((1, 2**40))))": "columns; the limit is 67108864",
    "rb.Dataset(many_categories)": "categories; the limit is 16777216",
    "rb.Dataset([[2**24]], feature_types=['c'])": "whole numbers from 0 to 16777215",
    "rb.train({'max_bin': 2**31}, small)": "from 2 to 2147483647",
    "rb.train({'num_class': 2**20 + 1}, small)": "from 2 to 1048576",
    "rb.train({'num_target': 2**20 + 1}, small)": "from 1 to 1048576",
    "rb.train({'num_parallel_tree': 2**20 + 1}, small)": "from 1 to 1048576",
    "rb.Dataset(x, zeros(4, 2**20 + 1))": "1048577 columns; the limit is 1048576",
    "rb.Dataset(x, y, base_margin=zeros(2**33))": "2147483648 columns; the limit is 1048576",
    "rb.train({'objective': 'reg:quantileerror', 'quantile_alpha': medians}, small)": (
        "1048577 outputs; the limit is 1048576"
    ),
    "rb.Dataset(x, y, group=zeros(2**32))": "4294967296 queries; the limit is 4294967295",
    "rb.Dataset(x, y, group=[2**63 - 1] * 2 + [6])": "the sizes must add up",
    "rb.Dataset(x, y, qid=zeros(2**40))": "but the data has 4 rows",
    "rb.Dataset(x, y, qid=[2.0**53 + 2] * 4)": "above 2^53, give them all in one integer type",
    "rb.train({'objective': 'rank:map', 'lambdarank_num_pair_per_sample': 2**32}, small)": (
        "from 1 to 4294967295"
    ),
    "rb.check_certificate(huge_file(b'{'), model.save_raw())": "the limit of 67108864 bytes",
    "rb.check_certificate(b'[' * 10**6, model.save_raw())": "the certificate is damaged",
    "rb.verify(model.save_raw(), small, certificate='proof', key=huge_file(b'-'))": (
        "the limit of 1048576 bytes"
    ),
    "rb.train({'nthread': 1025}, small)": "to 1024",
    "rb.digest(stating(num_class='4000000000'))": "num_class is 4000000000; the limit is 1048576",
    "rb.digest(huge_file(b'{'))": "8589934593 bytes; the limit is 8589934592",
    "library.RbModelCheckJson(*huge_buffer)": "8589934593 bytes; the limit is 8589934592",
    "rb.digest(huge_file(b'a,b'))": "neither JSON nor UBJSON",
    "rb.digest(b'{\"a\":' * 10**6)": "nested deeper than the limit of 64",
    "rb.digest(b'{U\\1a' + b'[' * 10**6)": "nested deeper than the limit of 64",
    "rb.manifest(with_manifest('[' * 10**6))": "nested deeper than the limit of 64",
    "rb.digest(b'{U\\1a[$Z#l\\x7f\\0\\0\\0}')": "more values than it has bytes",
}


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    script = f"""
        texts = {{}}
        for call in {list(PAST_A_LIMIT)!r}:
            allow_more(memory=100, seconds=1)
            try:
                eval(call)
            except Exception as error:
                texts[call] = str(error)
        print(json.dumps(texts))
    """
    return json.loads(printed_by(SETUP, script, folder=tmp_path_factory.mktemp("limits")))


@pytest.mark.parametrize("call", PAST_A_LIMIT)
def test_past_a_limit_the_refusal_needs_little_memory_and_time(call, refusals):
    assert PAST_A_LIMIT[call] in refusals[call]


def test_the_largest_parameters_cost_no_more_than_the_data_allows():
    script = """
        data = rb.Dataset(np.arange(8.0).reshape(4, 2), [0, 1, 0, 1])
        names = "max_bin", "max_depth", "max_leaves", "max_cat_threshold", "max_cat_to_onehot"
        usual = rb.train({}, data)
        allow_more(memory=100, seconds=1)
        print(rb.digest(rb.train(dict.fromkeys(names, 2**31 - 1), data)) == rb.digest(usual))
    """
    assert printed_by(script) == "True\n"


def chain(depth):
    """Each split takes one row from the end."""
    x = np.arange(depth + 1.0).reshape(-1, 1)
    params = {"max_depth": 0, "max_bin": len(x), "lambda": 0, "base_score": 0.5, "nthread": 1}
    return rb.train(params, rb.Dataset(x, x[:, 0] % 2), 1)


def test_a_tree_may_be_as_deep_as_the_limit_and_no_deeper():
    deepest = chain(2**14)
    contents = json.loads(deepest.save_raw("json"))
    tree = contents["learner"]["gradient_booster"]["model"]["trees"][0]
    depths = [0]
    for parent in tree["parents"][1:]:
        depths.append(depths[parent] + 1)
    assert max(depths) == 2**14
    assert deepest.inplace_predict([[0], [2**14 - 1]]) == pytest.approx([0.35, 0.65])
    assert not rb.diff(deepest, json.dumps(contents).encode())
    with pytest.raises(ValueError, match=r"limit of 16384 levels.*set max_depth"):
        chain(2**14 + 1)

    for values in tree.values():
        if isinstance(values, list) and len(values) == len(depths):
            values += values[-2:]
    tree["left_children"][-3], tree["right_children"][-3] = len(depths), len(depths) + 1
    tree["tree_param"]["num_nodes"] = str(len(depths) + 2)
    with pytest.raises(ValueError, match="tree 0: it is deeper than the limit of 16384"):
        rb.digest(json.dumps(contents).encode())


def test_cells_beyond_two_to_the_31_are_binned_split_and_fingerprinted():
    """Each row is a window on one array, so only the bins take memory: 4.5 GB."""
    rows, columns = 2**21, 1025 + 64
    values = np.random.default_rng(0).integers(0, 3, rows + columns - 1, np.int8)
    x = np.lib.stride_tricks.sliding_window_view(values, columns)
    y = x[:, -1] * 4 + (x[:, -2] > 0)
    model = rb.train({"max_depth": 3, "eta": 1, "lambda": 0}, rb.Dataset(x, y), 1)
    assert model.inplace_predict(x[-1000:].astype(np.float32)) == pytest.approx(y[-1000:], abs=1e-5)
    before = [np.cumsum(np.r_[0, values == value]) for value in range(3)]
    fingerprints = (
        sum(int(n[column + rows] - n[column]) * mix(cell(value)) for value, n in enumerate(before))
        for column in range(columns)
    )
    assert rb.manifest(model)["column_summary"]["cells"] == summary_cells(fingerprints)


def test_csr_offsets_and_sums_hold_beyond_two_to_the_31():
    size, y = 2**32 + 3, [1, 2, 4, 8]
    matrix = scipy.sparse.csr_array((4, 1))
    matrix.indptr = size - np.array([3, 2, 2, 1, 0])
    matrix.indices, matrix.data = (np.broadcast_to(np.int8(value), size) for value in (0, 5))
    dense = [[5], [np.nan], [5], [5]]
    assert rb.train({}, rb.Dataset(matrix, y)).save_raw() == (
        rb.train({}, rb.Dataset(dense, y)).save_raw()
    )
    assert rb.exact_sum(np.broadcast_to(np.float32(3), 2**31 + 1)) == 3 * (2**31 + 1)
