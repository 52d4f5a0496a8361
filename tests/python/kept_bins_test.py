"""A Dataset keeps its bins for the next training, which no result may show."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import xgboost
from tables import generate

import reproboost as rb


class Counted(xgboost.DataIter):
    def __init__(self, x, y):
        super().__init__()
        self.rows, self.passes, self.is_done = (x, y), 0, False

    def reset(self):
        self.is_done = False

    def next(self, input_data):
        if self.is_done:
            return False
        input_data(data=self.rows[0], label=self.rows[1])
        self.passes, self.is_done = self.passes + 1, True
        return True


def digest_of(data, **params):
    return rb.digest(rb.train(params, data, 2))


def test_a_later_training_reads_the_rows_once():
    x, y = generate()
    batches = Counted(x, y)
    data = rb.Dataset(batches)
    digest_of(data)
    batches.passes = 0
    assert digest_of(data, max_depth=2) == digest_of(rb.Dataset(x, y), max_depth=2)
    assert batches.passes == 1


@pytest.mark.parametrize("edit", [lambda x: x[::-1], lambda x: x**2, lambda x: x[:, ::-1]])
def test_features_that_are_edited_in_place_are_binned_again(edit):
    x, y = generate(missing=0)
    data, options = rb.Dataset(x, y), {"params": {}, "num_boost_round": 2, "as_pandas": False}
    before = digest_of(data), rb.cv(dtrain=data, **options)
    assert (digest_of(data), rb.cv(dtrain=data, **options)) == before
    x[:] = edit(x.copy())
    fresh = rb.Dataset(x, y)
    assert digest_of(data) == digest_of(fresh) != before[0]
    assert rb.cv(dtrain=data, **options) == rb.cv(dtrain=fresh, **options) != before[1]


def test_threads_share_a_dataset_with_any_max_bin():
    x, y = generate()
    data, bins = rb.Dataset(x, y), np.tile([16, 16, 64, 256], 4)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda count: digest_of(data, max_bin=count), bins))
    assert found == [digest_of(rb.Dataset(x, y), max_bin=count) for count in bins]
