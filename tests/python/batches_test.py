import weakref

import numpy as np
import pytest
import scipy.sparse
from tables import InBatches, generate, mixed_frame, with_shuffled_categories

import reproboost as rb

SAMPLED = {"subsample": 0.7, "colsample_bytree": 0.9}


@pytest.mark.parametrize("count", [1, 7, 100])
def test_any_number_of_batches_gives_the_file_of_the_whole(count, device):
    frame, y = mixed_frame(rows=95)
    per_row = {"weight": np.arange(95) % 3, "base_margin": y / 2, "row_id": np.arange(95)}
    expected = rb.train(SAMPLED, rb.Dataset(frame, y, **per_row)).save_raw()
    data = rb.Dataset(InBatches(count, data=frame, label=y, **per_row))
    assert rb.train({**SAMPLED, "device": device}, data).save_raw() == expected


def test_sparse_batches_are_held_one_at_a_time():
    x, y = generate(missing=0.8)
    lent = []

    class Watched(InBatches):
        def next(self, input_data):
            def watch(data, **rest):
                assert sum(batch() is not None for batch in lent) <= 1
                lent.append(weakref.ref(data.data))
                input_data(data=data, **rest)

            return super().next(watch)

    data = rb.Dataset(Watched(9, data=scipy.sparse.csr_array(np.nan_to_num(x)), label=y))
    assert rb.digest(rb.train(SAMPLED, data)) == rb.digest(rb.train(SAMPLED, rb.Dataset(x, y)))


@pytest.mark.parametrize(
    ("change", "kind", "text"),
    [
        (lambda frame: 1 / 0, ZeroDivisionError, "division by zero"),
        (
            lambda frame: frame.iloc[:, 1:],
            ValueError,
            "differs from the first in its number of col",
        ),
        (with_shuffled_categories, ValueError, "differs from the first in its lists of categories"),
        (lambda frame: frame[1:], ValueError, "the data has changed since its Dataset was made"),
    ],
)
def test_an_iterator_that_goes_wrong_on_a_later_pass_is_named(change, kind, text):
    class Changing(InBatches):
        change = None

        def next(self, input_data):
            return super().next(
                lambda data, label: input_data(
                    data=self.change(data) if self.change else data, label=label
                )
            )

    frame, y = mixed_frame()
    iterator = Changing(3, data=frame, label=y)
    data = rb.Dataset(iterator)
    iterator.change = change
    with pytest.raises(kind, match=text):
        rb.train({}, data)
    iterator.change = None
    assert rb.digest(rb.train({}, data)) == rb.digest(rb.train({}, rb.Dataset(frame, y)))


def test_what_would_be_lost_is_refused():
    x, y = generate()
    with pytest.raises(ValueError, match="a batch has qid, which"):
        rb.Dataset(InBatches(2, data=x, qid=np.zeros(len(x))))
    with pytest.raises(ValueError, match="pass labels and other per-row values in its batches"):
        rb.Dataset(InBatches(2, data=x), y)
    cached = InBatches(2, data=x)
    cached.cache_prefix = "cache"
    with pytest.raises(ValueError, match="remove the iterator's cache_prefix"):
        rb.Dataset(cached)
