import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse
from memory import megabytes_taken
from tables import dmatrix, generate, mixed_frame, with_shuffled_categories

import reproboost as rb

SAMPLED = {"subsample": 0.7, "colsample_bytree": 0.9}


def digest(*arguments, params=SAMPLED, **keywords):
    return rb.digest(rb.train(params, rb.Dataset(*arguments, **keywords), 4))


def polars(table):
    return pytest.importorskip("polars").from_arrow(table)


def chunked(table):
    halves = (table.slice(0, 700).to_pandas(), table.slice(700).to_pandas())
    parts = [pa.Table.from_pandas(with_shuffled_categories(h, i)) for i, h in enumerate(halves)]
    return pa.concat_tables(part.cast(table.schema) for part in parts)


@pytest.fixture
def frame():
    made, y = mixed_frame()
    gaps = np.arange(len(y)) % 7 == 0
    return made.drop(columns="zip").assign(
        count=pd.Series(np.round(y * 9), dtype="Int16").mask(gaps),
        flag=pd.Series(y > 1, dtype="boolean").mask(np.roll(gaps, 1)),
        label=y,
    )


@pytest.mark.parametrize(
    "convert",
    [
        lambda table: table,
        lambda table: table.to_batches()[0],
        chunked,
        lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
        polars,
        lambda table: polars(table).lazy(),
    ],
    ids=["pyarrow", "record batch", "chunks", "pandas with Arrow types", "Polars", "lazy Polars"],
)
def test_frames_give_one_file_with_their_names_and_types(frame, convert):
    label = frame.pop("label")
    expected = rb.train(SAMPLED, rb.Dataset(frame, label))
    assert expected.feature_names == list(frame.columns)
    assert expected.feature_types == dmatrix(frame).feature_types
    data = rb.Dataset(convert(pa.Table.from_pandas(frame)), convert(pa.table({"y": label})))
    assert rb.train(SAMPLED, data).save_raw() == expected.save_raw()


def test_stock_predicts_on_the_polars_frame_that_we_trained_on(frame):
    label = frame.pop("label")
    table = polars(pa.Table.from_pandas(frame))
    booster = rb.train({}, rb.Dataset(table, polars(pa.array(label))))
    pl = pytest.importorskip("polars")
    listed = table.with_columns(
        pl.col(n).cast(pl.Enum(list(frame[n].cat.categories))) for n in ("size", "city")
    )
    np.testing.assert_array_equal(booster.inplace_predict(listed), booster.inplace_predict(frame))


def test_a_dmatrix_keeps_its_categories():
    made, y = mixed_frame()
    matrix = dmatrix(with_shuffled_categories(made), y)
    expected = rb.train(SAMPLED, rb.Dataset(made, y))
    assert (
        rb.train(SAMPLED | {"category_order": "sorted"}, matrix).save_raw() == expected.save_raw()
    )
    assert rb.digest(rb.train(SAMPLED, matrix)) == rb.digest(expected)


@pytest.mark.parametrize("dtype", [*"?bBhHiIlLefdg", ">i4", ">f8", object])
def test_every_dtype_order_and_stride_gives_one_model(dtype):
    x, y = generate(missing=0)
    x = (x > 0) if dtype == "?" else np.round(np.abs(x) * 20)
    typed = x.astype(dtype)
    spread = np.repeat(typed[::-1], 2, axis=1)[::-1, ::2]
    expected = digest(x.astype(np.float32), y)
    assert {digest(form, y) for form in (typed, np.asfortranarray(typed), spread)} == {expected}


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil"])
def test_every_sparse_format_gives_the_dense_model(form):
    x, y = generate(missing=0.6)
    assert digest(scipy.sparse.csr_array(np.nan_to_num(x)).asformat(form), y) == digest(x, y)


def test_a_wide_sparse_matrix_takes_memory_by_its_entries():
    # Its cells would take 2.5 GB as bytes; its 500,000 entries take 6 MB.
    taken = megabytes_taken(
        """
        x = scipy.sparse.random_array((50_000, 50_000), density=2e-4, format="csr", rng=0)
        y = x[:, :5000].sum(axis=1)
        """,
        """
        data, other = rb.Dataset(x, y), rb.Dataset(x, y)
        params = {"max_depth": 4, "subsample": 0.8, "colsample_bynode": 0.8}
        model = rb.train(params, data, 2, evals=[(other, "x")], verbose_eval=False)
        rb.train(params, data, 1, xgb_model=model)
        """,
    )
    assert taken < 250


@pytest.fixture
def cupy(why_no_gpu):
    if why_no_gpu:
        pytest.skip(why_no_gpu)
    return pytest.importorskip("cupy")


@pytest.mark.parametrize("dtype", "?bBhHiIlLefd")
def test_cupy_gives_the_hosts_model_on_either_device(cupy, dtype):
    x, y = generate(missing=0)
    x = np.round(np.abs(x) * 20).astype(dtype)
    keywords = {"weight": np.arange(len(y)) % 3, "missing": 7, "feature_types": list("qqcqqq")}
    expected = digest(x, y, **keywords)
    on_device = cupy.asarray(x)
    spread = cupy.repeat(on_device[::-1], 2, axis=1)[::-1, ::2]
    for form in (on_device, cupy.asfortranarray(on_device), spread):
        for device in ("cuda", "cpu"):
            params = {**SAMPLED, "device": device}
            assert digest(form, cupy.asarray(y), params=params, **keywords) == expected


def test_cupy_is_evaluated_resumed_and_checked(cupy):
    x, y = generate()
    results = []
    for move, device in ((np.asarray, "cpu"), (cupy.asarray, "cuda")):
        params, data, history = {**SAMPLED, "device": device}, rb.Dataset(move(x), y), {}
        options = {"evals": [(rb.Dataset(move(x[::2]), y[::2]), "t")], "evals_result": history}
        booster = rb.train(params, data, xgb_model=rb.train(params, data), **options)
        results.append((rb.digest(booster), history))
    assert results[0] == results[1]
    x[1500, 2] = np.inf
    with pytest.raises(ValueError, match="column 2, row 1500: value is infinite"):
        rb.Dataset(cupy.asarray(x))


@pytest.mark.parametrize("package", ["torch", "jax.numpy", "cudf"])
def test_other_libraries_give_the_hosts_model(why_no_gpu, package):
    if why_no_gpu:
        pytest.skip(why_no_gpu)
    library = pytest.importorskip(package)
    move = {
        "torch": lambda own: library.tensor(own, device="cuda", requires_grad=True),
        "jax.numpy": lambda own: library.asarray(own),
        "cudf": lambda own: (library.Series if own.ndim == 1 else library.DataFrame)(own),
    }[package]
    x, y = (np.float32(own) for own in generate())
    assert digest(move(x), move(y), params={**SAMPLED, "device": "cuda"}) == digest(x, y)


def test_host_memory_posing_as_a_gpus_is_refused(why_no_gpu):
    class Posing:
        values = np.ones((2, 2))
        __cuda_array_interface__ = values.__array_interface__

    with pytest.raises(ValueError, match="no usable GPU" if why_no_gpu else "but is not"):
        rb.Dataset(Posing())


@pytest.mark.parametrize("dtype", ["category", object])
def test_labels_count_by_their_values_in_any_series(dtype):
    x, y = generate()
    y = np.round(y).astype(int) * 10
    assert digest(x, pd.Series(y).astype(dtype)) == digest(x, y)
