import contextlib
import os
import resource
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse
from tables import InBatches, generate, mixed_frame, with_shuffled_categories

import reproboost as rb

SAMPLED = {"subsample": 0.7, "colsample_bytree": 0.9}


@pytest.fixture(params=["memory", "disk"])
def prefix(request, tmp_path):
    yield tmp_path / "cache" if request.param == "disk" else None
    assert list(tmp_path.iterdir()) == []


class Changing(InBatches):
    """From the given pass on, `change` is applied to each batch's arguments."""

    change, from_pass, passes = None, 1, 0

    def next(self, input_data):
        self.passes += self.index == 0
        change = self.change if self.change and self.passes >= self.from_pass else dict
        return super().next(lambda **given: input_data(**change(**given)))


@pytest.mark.parametrize("count", [1, 7, 100])
def test_any_number_of_batches_gives_the_file_of_the_whole(count, prefix, device):
    frame, y = mixed_frame(rows=95)
    per_row = {"weight": np.arange(95) % 3, "base_margin": y / 2, "row_id": np.arange(95)}
    other, other_y = mixed_frame(rows=150, seed=1)

    def train(params, data, held_out):
        options = {"early_stopping_rounds": 2, "verbose_eval": False}
        return rb.train(params, data, 50, evals=[(held_out, "test")], **options)

    expected = train(SAMPLED, rb.Dataset(frame, y, **per_row), rb.Dataset(other, other_y))
    assert expected.num_boosted_rounds() < 50
    data = rb.Dataset(InBatches(count, prefix, data=frame, label=y, **per_row))
    held_out = rb.Dataset(InBatches(count, prefix, data=other, label=other_y))
    assert train({**SAMPLED, "device": device}, data, held_out).save_raw() == expected.save_raw()


def test_each_batch_may_list_its_own_categories_in_any_order(prefix):
    def own_categories(data, label):
        data = data.apply(
            lambda c: c.cat.remove_unused_categories() if c.dtype == "category" else c
        )
        return {"data": with_shuffled_categories(data, iterator.passes), "label": label}

    frame, y = mixed_frame(rows=600)
    iterator = Changing(60, prefix, data=frame, label=y)
    iterator.change = own_categories
    expected = rb.train(SAMPLED, rb.Dataset(frame, y)).save_raw()
    assert rb.train(SAMPLED, rb.Dataset(iterator)).save_raw() == expected


def test_sparse_batches_are_held_one_at_a_time(prefix):
    x, y = generate(missing=0.8)
    lent = []

    class Watched(InBatches):
        def next(self, input_data):
            def watch(data, **rest):
                assert sum(batch() is not None for batch in lent) == 0
                lent.append(weakref.ref(data.data))
                input_data(data=data, **rest)

            return super().next(watch)

    data = rb.Dataset(Watched(9, prefix, data=scipy.sparse.csr_array(np.nan_to_num(x)), label=y))
    assert rb.digest(rb.train(SAMPLED, data)) == rb.digest(rb.train(SAMPLED, rb.Dataset(x, y)))


@pytest.mark.parametrize(
    ("change", "kind", "text"),
    [
        (lambda frame, y: 1 / 0, ZeroDivisionError, "division by zero"),
        (lambda frame, y: (frame.iloc[:, 1:], y), ValueError, "its number of columns: 5, not 6"),
        (lambda frame, y: (frame.rename(columns={"b": "c"}), y), ValueError, "1: 'c', not 'b'"),
        (lambda frame, y: (frame[1:], y[1:]), ValueError, "other data in batch 0 on a later pass"),
        (lambda frame, y: (frame[::-1], y[::-1]), ValueError, "other data in batch 0"),
        (lambda frame, y: (frame.assign(m=frame.m * 1.001), y), ValueError, "other data"),
        (lambda frame, y: (frame, y + 1), ValueError, "other data in batch 0"),
        (lambda frame, y: (frame[:0], y[:0]), ValueError, "fewer batches on a later pass"),
    ],
)
def test_an_iterator_that_goes_wrong_on_its_second_pass_is_named(change, kind, text, prefix):
    frame, y = mixed_frame()
    iterator = Changing(3, prefix, data=frame, label=y)
    iterator.change = lambda data, label: dict(
        zip(("data", "label"), change(data, label), strict=True)
    )
    iterator.from_pass = 2
    with pytest.raises(kind, match=text):
        rb.Dataset(iterator)


def test_a_dataset_outlives_a_pass_that_went_wrong():
    x, y = generate()
    iterator = Changing(3, data=x, label=y)
    data = rb.Dataset(iterator)
    iterator.change = lambda data, label: {"data": -data, "label": label}
    with pytest.raises(ValueError, match="other data in batch 0"):
        rb.train({}, data)
    iterator.change = None
    assert rb.digest(rb.train({}, data)) == rb.digest(rb.train({}, rb.Dataset(x, y)))


def test_two_runs_share_a_folder_and_read_their_iterators_twice(tmp_path):
    tables = [generate(seed=seed) for seed in range(2)]
    iterators = [Changing(5, tmp_path / "cache", data=x, label=y) for x, y in tables]
    datasets = [rb.Dataset(iterator) for iterator in iterators]
    with ThreadPoolExecutor(2) as threads:
        found = list(threads.map(lambda data: rb.digest(rb.train(SAMPLED, data)), datasets))
    assert found == [rb.digest(rb.train(SAMPLED, rb.Dataset(*table))) for table in tables]
    assert [iterator.passes for iterator in iterators] == [2, 2]
    assert list(tmp_path.iterdir()) == []


@contextlib.contextmanager
def files_of_at_most(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_disk_that_takes_no_more_is_an_error_that_loses_nothing(tmp_path):
    x, y = generate(rows=50_000)
    iterator = InBatches(4, tmp_path / "cache", data=x, label=y)
    text = "cannot write a cache file at '.*cache': File too large"
    with files_of_at_most(100_000), pytest.raises(OSError, match=text):
        rb.Dataset(iterator)
    data = rb.Dataset(iterator)
    with files_of_at_most(100_000), pytest.raises(OSError, match=text):
        rb.train({}, data)
    assert rb.digest(rb.train({}, data)) == rb.digest(rb.train({}, rb.Dataset(x, y)))
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(OSError, match=r"cannot create a cache file .* No such file"):
        rb.Dataset(InBatches(4, tmp_path / "absent/cache", data=x))


def test_a_table_on_disk_takes_a_fraction_of_its_size_in_memory(tmp_path):
    script = f"""
import resource, numpy as np, xgboost, reproboost as rb

class Generated(xgboost.DataIter):
    def reset(self):
        self.index = 0

    def next(self, input_data):
        if self.index < 50:
            x = np.random.default_rng(self.index).random((10_000, 400), np.float32)
            input_data(data=x, label=x[:, 0])
        self.index += 1
        return self.index <= 50

def train(data):
    return rb.train({{"nthread": 1, "max_depth": 3}}, data, 2)

train(rb.Dataset(np.eye(3), [1, 2, 3]))
# This limit counts the memory that no file backs. The table has 800 MB, and its bins 400.
used = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_DATA, (used + 200_000_000, -1))
assert train(rb.Dataset(Generated({str(tmp_path / "cache")!r}))).num_boosted_rounds() == 2
"""
    subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"OMP_NUM_THREADS": "1"}, check=True
    )


def test_what_would_be_lost_is_refused():
    x, y = generate()
    with pytest.raises(ValueError, match="a batch has offset, which"):
        rb.Dataset(InBatches(2, data=x, offset=np.zeros(len(x))))
    with pytest.raises(ValueError, match="pass labels and other per-row values in its batches"):
        rb.Dataset(InBatches(2, data=x), y)
    with pytest.raises(ValueError, match="the data has no rows"):
        rb.train({}, rb.Dataset(InBatches(2, data=x[:0])))


def test_a_last_batch_that_comes_with_false_is_not_lost():
    class EndsEarly(InBatches):
        def next(self, input_data):
            return super().next(input_data) and self.index < 3

    with pytest.raises(ValueError, match="gave a batch but returned false"):
        rb.Dataset(EndsEarly(3, data=np.ones((30, 2))))
