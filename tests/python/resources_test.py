"""Running out of memory or threads, and giving back what was taken."""

import json

import pytest
from memory import printed_by


def test_the_process_can_train_again_after_running_out_of_memory():
    script = """
        x = np.random.default_rng(0).random((200_000, 20), np.float32)
        train = lambda: rb.digest(rb.train({"subsample": 0.5}, rb.Dataset(x, x[:, 0]), 2))
        expected = train()
        for memory in (1, 2, 4, 8, 12, 16, 20, 24):
            allow_more(memory)
            try:
                assert train() == expected
            except MemoryError as error:
                print(error)
            allow_more()
        print(train() == expected)
    """
    *errors, is_same = printed_by(
        "import ctypes; ctypes.CDLL(None).mallopt(-3, 1 << 17)", script
    ).splitlines()
    assert set(errors) == {"out of host memory"}
    assert is_same == "True"


def test_threads_that_cannot_start_are_an_error_and_not_the_end_of_the_process():
    script = """
        x = np.random.default_rng(0).random((50_000, 2))
        data = rb.Dataset(x, x[:, 0])
        expected = rb.digest(rb.train({}, data))
        allow_more(memory=200)
        try:
            rb.train({"nthread": 1000}, data)
        except MemoryError as error:
            print(error)
        print(rb.digest(rb.train({}, data)) == expected)
    """
    error, is_same = printed_by(script).splitlines()
    assert error.startswith("cannot start 1000 threads")
    assert is_same == "True"


@pytest.mark.parametrize(
    ("stack", "before"),
    [
        ("2M", ""),
        ("12M", ""),
        ("48M", "train(5); train(2)"),
        ("48M", "train(5); openmp.GOMP_parallel(openmp.omp_get_thread_num, None, 2, 0)"),
    ],
    ids=["at first", "with larger stacks", "after a smaller team", "after another library's"],
)
def test_no_amount_of_free_memory_ends_the_process_as_threads_start(stack, before, monkeypatch):
    """The C library keeps up to 40 MB of stacks for reuse, so it takes larger ones to lose them."""
    monkeypatch.setenv("OMP_STACKSIZE", stack)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # Or XGBoost starts threads of its own.
    script = f"""
        import ctypes, os, warnings
        openmp = ctypes.CDLL("libgomp.so.1")
        warnings.simplefilter("ignore", DeprecationWarning)
        x = np.random.default_rng(0).integers(0, 9, (20_000, 4)).astype(np.float32)
        data = rb.Dataset(x, x[:, 0], feature_types=["q", "q", "c", "c"])
        train = lambda threads: rb.train({{"nthread": threads}}, data, 1)
        expected = rb.digest(train(1))
        outcomes = set()
        for step in range(1, 120):
            if (child := os.fork()) == 0:
                {before}
                allow_more(step * {int(stack[:-1])} / 16)
                try:
                    model = train(5)
                except MemoryError:
                    os._exit(100)
                allow_more()
                os._exit(0 if rb.digest(model) == expected else 101)
            outcomes.add(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        print(sorted(outcomes))
    """
    assert printed_by(script) == "[0, 100]\n"


def test_a_thousand_trainings_leak_nothing():
    script = """
        import collections, ctypes, gc, json, os, tempfile, threading, weakref
        import pandas as pd, xgboost

        class Heap(ctypes.Structure):
            _fields_ = [("counts", ctypes.c_size_t * 10)]

        libc = ctypes.CDLL(None)
        libc.mallinfo2.restype = Heap
        frame = pd.DataFrame({"a": np.arange(40.0), "b": pd.Categorical(list("wxyz") * 10)})

        class OnDisk(xgboost.DataIter):
            def reset(self):
                self.left = [frame]
            def next(self, input_data):
                return bool(self.left) and not input_data(data=self.left.pop(), label=frame["a"])

        def is_alive(thing):
            # pandas keeps up to 500 dead references to each block.
            return type(thing) is not weakref.ref or thing() is not None

        outcomes = collections.Counter()

        def usage_after(trainings, folder):
            for run in range(trainings):
                rows = [OnDisk(f"{folder}/c")] if run % 10 == 0 else [frame, frame["a"]]
                data = rb.Dataset(*rows)
                params = {"subsample": 0.9, "nthread": 1, "max_depth": -1 if run % 10 == 5 else 2}
                options = dict(evals=[(data, "a")], early_stopping_rounds=5, verbose_eval=False)
                try:
                    outcomes[rb.train(params, data, 2, **options).num_boosted_rounds()] += 1
                except ValueError as error:
                    outcomes["refused" if "'max_depth'" in str(error) else str(error)] += 1
            gc.collect()
            counts = libc.mallinfo2().counts
            return {
                "heap": counts[4] + counts[7],
                "objects": sum(map(is_alive, gc.get_objects())),
                "files": len(os.listdir("/proc/self/fd")),
                "threads": len(os.listdir("/proc/self/task")),
                "cache mappings": open("/proc/self/maps").read().count(folder),
            }

        with tempfile.TemporaryDirectory() as folder:
            before, after = usage_after(100, folder), usage_after(1000, folder)
            kept = [rb.Dataset(OnDisk(f"{folder}/c")) for _ in range(20)]
            threading.Thread(target=threading.Event().wait, daemon=True).start()
            leaking = usage_after(0, folder)
        growth = lambda start, end: {name: end[name] - start[name] for name in start}
        print(json.dumps([outcomes, growth(before, after), growth(after, leaking)]))
    """
    outcomes, growth, on_purpose = json.loads(printed_by(script))
    assert outcomes == {"2": 990, "refused": 110}
    # The smallest block takes 32 bytes, so one lost in each training would show.
    allowed = {"heap": 16 * 1000 - 1, "objects": 49, "files": 0, "threads": 0, "cache mappings": 0}
    assert {name: size for name, size in growth.items() if size > allowed[name]} == {}
    # Each of the measures sees a leak that is made on purpose.
    assert {name: size for name, size in on_purpose.items() if size <= allowed[name]} == {}
