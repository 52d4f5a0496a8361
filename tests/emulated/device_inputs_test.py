"""Arrays on a GPU, from Python to the model, under the emulator."""

import math

import numpy as np
import pandas as pd
import pytest
import xgboost
from producers import DataFrame, Series, WithDlpack, WithInterface, library, produced

import reproboost as rb

ROWS = 300
RANDOM = np.random.default_rng(0)
X = RANDOM.integers(0, 30, (ROWS, 4))
Y = X[:, 0] + X[:, 1] % 3 * 5 + RANDOM.standard_normal(ROWS)
WEIGHT = np.arange(ROWS) % 3
PARAMS = {"max_depth": 3, "subsample": 0.7}
protocols = pytest.mark.parametrize("protocol", [WithInterface, WithDlpack])


def trained(data, device="cpu", **more):
    return rb.train(PARAMS | {"device": device} | more, data, 2)


def record(data, device="cpu", **more):
    booster = trained(data, device, **more)
    return rb.digest(booster), booster.attr("reproboost_manifest")


@protocols
@pytest.mark.parametrize("dtype", "?bBhHiIlLfd")
def test_every_type_gives_the_hosts_model_and_manifest(protocol, dtype):
    x, keywords = X.astype(dtype), {"missing": 7, "feature_types": list("qcqq")}
    features, label, weight = (protocol(produced(own)) for own in (x, Y, WEIGHT.astype(dtype)))
    expected = record(rb.Dataset(x, Y, weight=WEIGHT.astype(dtype), **keywords))
    assert record(rb.Dataset(features, label, weight=weight, **keywords), "cuda") == expected


@protocols
@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_any_strides_and_any_mix_with_the_host(protocol, device):
    expected = record(rb.Dataset(X, Y, weight=WEIGHT))
    spread = produced(np.repeat(X[::-1], 2, axis=1))[::-1, ::2]
    for x in (protocol(produced(X.T).T), protocol(spread), X):
        label = protocol(produced(np.repeat(Y, 2))[::2])
        assert record(rb.Dataset(x, label, weight=WEIGHT), device) == expected


@pytest.mark.parametrize("shape", [(ROWS, 2), (2 * ROWS,)])
def test_targets_base_margins_and_ids(shape):
    per_row = {
        "label": np.column_stack([Y, -Y]),
        "base_margin": RANDOM.random(2 * ROWS).reshape(shape),
        "row_id": RANDOM.permutation(ROWS),
    }
    moved = {name: WithDlpack(produced(values)) for name, values in per_row.items()}
    data = rb.Dataset(WithDlpack(produced(X)), **moved)
    assert record(data, "cuda") == record(rb.Dataset(X, **per_row))
    np.testing.assert_array_equal(data.get_label(), per_row["label"].astype(np.float32))


def test_nothing_for_each_row_crosses_to_the_host_or_back():
    def bytes_moved(copies):
        x, y, weight = (
            WithDlpack(produced(np.repeat(own, copies, 0))) for own in (X, Y > 20, WEIGHT)
        )
        before, data = library.RbTestBytesMoved(), rb.Dataset(x, y, weight=weight)
        params = PARAMS | {"device": "cuda", "objective": "binary:logistic", "eval_metric": "auc"}
        rb.train(params, data, 1, evals=[(data, "train")], verbose_eval=False)
        return library.RbTestBytesMoved() - before

    bytes_moved(1)  # The first use of a device checks it.
    assert bytes_moved(30) - bytes_moved(10) < ROWS * 20 / 8


def test_a_dlpack_producer_is_told_our_stream():
    features = WithDlpack(produced(X))
    rb.Dataset(features, Y)
    assert features.streams == [1]


@pytest.mark.parametrize("device", ["cpu", "cuda", "cuda:1"])
def test_pinned_memory_serves_any_device(device):
    data = rb.Dataset(*(WithInterface(produced(own, pinned=True)) for own in (X, Y)))
    assert record(data, device) == record(rb.Dataset(X, Y))


def test_a_frame_keeps_its_names_nulls_and_categories():
    frame = pd.DataFrame(
        {
            "count": pd.Series(X[:, 0], dtype="Int32").mask(X[:, 2] < 4),
            "city": pd.Categorical.from_codes(
                X[:, 1] % 5 - 1, ["Ulm", "Bonn", "Kiel", "Jena", "Hof"]
            ),
            "size": X[:, 3] / 7,
        }
    )
    on_device, on_host = rb.Dataset(DataFrame(frame), Series(pd.Series(Y))), rb.Dataset(frame, Y)
    for device in ("cpu", "cuda"):
        assert trained(on_device, device).save_raw() == trained(on_host).save_raw()
    assert rb.verify(trained(on_host), on_device, device="cuda").verdict == "reproduced"
    estimator = rb.XGBRegressor(n_estimators=2, device="cuda", enable_categorical=True)
    estimator.fit(DataFrame(frame), Y).set_params(device="cpu")
    np.testing.assert_array_equal(estimator.predict(DataFrame(frame)), estimator.predict(frame))


def test_batches_gradients_and_sums_are_copied_to_the_host():
    class Halves(xgboost.DataIter):
        def reset(self):
            self.left = [slice(100), slice(100, None)]

        def next(self, input_data):
            if not self.left:
                return False
            rows = self.left.pop()
            input_data(data=WithDlpack(produced(X[rows])), label=WithInterface(produced(Y[rows])))
            return True

    assert record(rb.Dataset(Halves()), "cuda") == record(rb.Dataset(X, Y))

    def with_objective(move):
        def objective(margins, _):
            return move(margins - Y), move(np.ones(ROWS))

        return rb.digest(rb.train({}, rb.Dataset(X, Y), 2, obj=objective))

    assert with_objective(lambda own: WithDlpack(produced(own))) == with_objective(np.asarray)
    cube = RANDOM.random((3, 5, 2))
    assert rb.exact_sum(WithInterface(produced(cube)[:, ::2])) == math.fsum(cube[:, ::2].flat)


def test_the_second_gpu(monkeypatch):
    data = rb.Dataset(*(WithInterface(produced(own, 1)) for own in (X, Y)))
    assert record(data, "cuda:1") == record(rb.Dataset(X, Y))
    with pytest.raises(ValueError, match="the data is on cuda:1, but the device is cuda:0"):
        trained(data, "cuda")
    with pytest.raises(ValueError, match="some arrays are on cuda:1 and some on cuda:0"):
        rb.Dataset(WithInterface(produced(X, 1)), WithInterface(produced(Y)))

    # This XGBoost reads no GPU's memory, so it is given the same values from the host.
    features = WithInterface(produced(X, 1))
    monkeypatch.setattr("reproboost._data.kept_rows.without_mask", lambda _: X)
    found, expected = (rb.QuantileDMatrix(x, max_bin=8).get_quantile_cut() for x in (features, X))
    np.testing.assert_array_equal(found[1], expected[1])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: WithInterface(X), "said to be on a GPU, but is not"),
        (lambda: WithInterface(produced(Y)), "must have rows and columns"),
        (lambda: WithInterface(produced(X.astype(">i4"))), "with the type >i4"),
        (lambda: WithDlpack(produced(X.astype("f2"))), "with the type <f2"),
        (lambda: WithDlpack(produced(X.astype("c8"))), "a type that is not supported"),
        (
            lambda: WithInterface(produced(np.zeros(9, "u1"))[1:].view("f4").reshape(1, 2)),
            "aligned",
        ),
        (
            lambda: WithDlpack(produced(np.where(X[5, 2] == X, np.inf, 0)[5:6])),
            "column 2, row 0: value is infinite",
        ),
        (
            lambda: DataFrame(pd.DataFrame({"when": pd.to_datetime([0])})),
            "column 'when' has the type",
        ),
    ],
)
def test_what_cannot_be_read_is_named(make, message):
    with pytest.raises(ValueError, match=message):
        rb.Dataset(make())


def test_folds_and_updates_from_arrays_on_the_gpu_are_the_hosts():
    on_gpu = rb.Dataset(*(WithInterface(produced(own)) for own in (X, Y)))
    assert rb.cv(PARAMS | {"device": "cuda"}, on_gpu, 2).equals(rb.cv(PARAMS, rb.Dataset(X, Y), 2))
    old = trained(rb.Dataset(X[:100], Y[:100]))
    update = {"process_type": "update", "updater": "refresh,prune", "gamma": 50}
    found = rb.train(update | {"device": "cuda"}, on_gpu, 2, xgb_model=old)
    assert found.save_raw() == rb.train(update, rb.Dataset(X, Y), 2, xgb_model=old).save_raw()


@protocols
def test_a_quantile_matrix_takes_them_whole_or_in_batches(protocol):
    class OneBatch(xgboost.DataIter):
        def reset(self):
            self.is_done = False

        def next(self, input_data):
            if not self.is_done:
                input_data(data=protocol(produced(X)), label=protocol(produced(Y)))
            self.is_done, was_done = True, self.is_done
            return not was_done

    whole = rb.QuantileDMatrix(protocol(produced(X)), protocol(produced(Y)))
    for matrix in (whole, rb.QuantileDMatrix(OneBatch())):
        assert record(matrix, "cuda") == record(rb.Dataset(X, Y))


@protocols
def test_predictions_have_the_hosts_bits(protocol):
    params = {"objective": "multi:softprob", "num_class": 3, "max_depth": 8, "min_child_weight": 0}
    # Its trees take several launches.
    model = rb.train(params, rb.Dataset(X, np.arange(ROWS) % 3, feature_types=list("qcqq")), 40)
    for margins in (None, X[:, :3] / 7):
        expected = rb.predict(model, X, base_margin=margins)
        on_device = None if margins is None else protocol(produced(margins))
        found = rb.predict(model, protocol(produced(X)), base_margin=on_device)
        assert found.tobytes() == expected.tobytes()
        assert rb.predict(model, X, base_margin=margins, device="cuda").tobytes() == found.tobytes()
