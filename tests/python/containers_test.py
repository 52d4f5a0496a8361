"""Every table that trains must predict: each container, with each type of column that it has."""

import datetime
import decimal
import enum
import pickle
import subprocess
import sys
import uuid
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
import xgboost
from versions import XGBOOST

import reproboost as rb

# Each row's place among three values, or 3 where it has none. That is its label too.
PLACES = np.array([2, 0, 3, 1] * 15)
FIT = {"n_estimators": 8, "learning_rate": 1, "min_child_weight": 0, "enable_categorical": True}
DAY = datetime.datetime(2024, 2, 29)
HOURS = [datetime.timedelta(hours=hours) for hours in (0, 1.5, 48)]

NUMBERS = ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"]
# Each with the values, and how the model lists them.
ARROW_CATEGORIES = {
    "text": (["north", "east", "west"], None),
    "not ASCII": (["été", "Über", "a"], None),
    "bytes": ([b"b", b"", b"a"], ["b", "", "a"]),
    **{
        dtype: (
            np.array([min(np.iinfo(dtype).max, 2**63 - 1), np.iinfo(dtype).min, 5], dtype),
            None,
        )
        for dtype in NUMBERS[3:]
    },
    "hashes": (np.array([2**64 - 1, 2**63, 5], "u8"), [str(2**64 - 1), str(2**63), "5"]),
    "float64": ([0.1, -0.0, 1e20], ["0.1", "0.0", "1e+20"]),
    "float16": (np.array([0.5, 2, 3], "f2"), ["0.5", "2.0", "3.0"]),
    "float32": (np.array([0.5, 2, -np.inf], "f4"), ["0.5", "2.0", "-inf"]),
    "dates": ([(DAY + 48 * h).date() for h in HOURS], ["2024-02-29", "2024-03-03", "2024-06-04"]),
    "times": ([DAY + h for h in HOURS], ["2024-02-29", "2024-02-29 01:30:00", "2024-03-02"]),
    "zoned times": (
        [(DAY + h / 10**4).replace(tzinfo=datetime.timezone(HOURS[1])) for h in HOURS],
        ["2024-02-28T22:30:00Z", "2024-02-28T22:30:00.54Z", "2024-02-28T22:30:17.28Z"],
    ),
    "clock times": ([(DAY + h / 5).time() for h in HOURS], ["00:00:00", "00:18:00", "09:36:00"]),
    "durations": ([h / -(10**4) for h in HOURS], ["0s", "-0.54s", "-17.28s"]),
    "decimals": (list(map(decimal.Decimal, ["1.50", "10", "-0.0"])), ["1.5", "10", "0"]),
}
PANDAS_CATEGORIES = {
    "intervals": (pd.interval_range(0, 1.5, 3), ["(0.0, 0.5]", "(0.5, 1.0]", "(1.0, 1.5]"]),
    "periods": (pd.period_range("2024-01", periods=3, freq="M"), ["2024-01", "2024-02", "2024-03"]),
    "nanoseconds": (
        pd.to_datetime([1, 2, 10]),
        [f"1970-01-01 00:00:00.0000000{end}" for end in ("01", "02", "1")],
    ),
    "nullable": (pd.array([7, -1, 3], "Int16"), None),
    "string": (pd.array(["b", "c", "a"], "string"), None),
    "arrow": (pd.array([7, 9, 3], "uint16[pyarrow]"), None),
    "mixed": ([1, "a", 2.5], ["1", "a", "2.5"]),
    "tuples": (
        pd.Index([(1, "a"), (1, "b"), (2,)], tupleize_cols=False),
        ["(1, 'a')", "(1, 'b')", "(2)"],
    ),
    "enums": (list(enum.Enum("Colour", "RED GREEN BLUE")), ["RED", "GREEN", "BLUE"]),
    "uuids": ([uuid.UUID(int=i) for i in range(3)], [str(uuid.UUID(int=i)) for i in range(3)]),
}


def pandas_category(values, places):
    if getattr(values, "dtype", None) == np.float16:  # pandas has no index of them.
        values = values.astype("f4")
    return pd.DataFrame({"c": pd.Categorical.from_codes(np.where(places < 3, places, -1), values)})


def arrow_dictionary(values, places):
    return pa.DictionaryArray.from_arrays(pa.array(places, mask=places > 2), pa.array(values))


def in_chunks(values, places):
    """Each with a dictionary of its own, which lists a value twice, and a null."""
    values = pa.array(values)
    first = pa.DictionaryArray.from_arrays(places[:1] % 4, values.take([0, 1, 2, None, 0]))
    rest = pa.DictionaryArray.from_arrays(4 - places[1:], values.take([1, None, 2, 1, 0]))
    return pa.table({"c": pa.chunked_array([first, rest])})


CATEGORY_HOLDERS = {
    "pandas": pandas_category,
    "series": lambda *given: pandas_category(*given)["c"],
    "ArrowDtype": lambda *given: pd.DataFrame(
        {"c": pd.arrays.ArrowExtensionArray(arrow_dictionary(*given))}
    ),
    "table": lambda *given: pa.table({"c": arrow_dictionary(*given)}),
    "record batch": lambda *given: pa.record_batch({"c": arrow_dictionary(*given)}),
    "chunks": in_chunks,
}


def polars_texts(values, places, dtype):
    return pl.DataFrame({"c": pl.Series([[*values, None][place] for place in places], dtype=dtype)})


TEXT_HOLDERS = {
    "polars": lambda *given: polars_texts(*given, pl.Categorical),
    "polars enum": lambda values, places: polars_texts(values, places, pl.Enum(values)),
    "string_view": lambda *given: pa.table(polars_texts(*given, pl.Categorical)),
    "lazy polars": lambda *given: polars_texts(*given, pl.Categorical).lazy(),
}


def masked(dtype, places):
    """What lies under the mask is another row's value."""
    return np.ma.masked_array(np.array([1, 5, 9, 5], dtype)[places], places > 2).reshape(-1, 1)


def plain(dtype, places):
    return np.array([1, 5, 9, 0], dtype)[places].reshape(-1, 1)


def arrow_numbers(dtype, places):
    return pa.array(masked(dtype, places).data.ravel(), mask=places > 2)


def with_levels(levels):
    columns = pd.MultiIndex.from_tuples([("a", "b")[:levels]])
    return lambda *given: pd.DataFrame(plain(*given), columns=columns)


NUMBER_HOLDERS = {
    "array": plain,
    "big-endian": lambda dtype, places: plain(">" + dtype, places),
    "strided": lambda *given: np.repeat(plain(*given), 3, axis=1)[:, 1:2],
    "masked": masked,
    "masked big-endian": lambda dtype, places: masked(">" + dtype, places),
    "objects": lambda *given: plain(*given).astype(object),
    "list": lambda *given: plain(*given).tolist(),
    "pandas": lambda *given: pd.DataFrame(plain(*given)),
    "pandas big-endian": lambda dtype, places: pd.DataFrame(plain(">" + dtype, places)),
    "series": lambda *given: pd.Series(plain(*given).ravel(), name="c"),
    "one level": with_levels(1),
    "two levels": with_levels(2),
    "ArrowDtype": lambda *g: pd.DataFrame({"c": pd.arrays.ArrowExtensionArray(arrow_numbers(*g))}),
    "table": lambda *given: pa.table({"c": arrow_numbers(*given)}),
    "record batch": lambda *given: pa.record_batch({"c": arrow_numbers(*given)}),
    "polars": lambda *given: pl.DataFrame({"c": arrow_numbers(*given)}),
}
WITHOUT_FLOAT16 = {
    "nullable": lambda *given: pd.DataFrame({"c": pd.array(plain(*given).ravel())}).replace(
        0, None
    ),
    "pandas sparse": lambda *given: pd.DataFrame(
        {"c": pd.arrays.SparseArray(plain(*given).ravel())}
    ),
    **{
        kind: lambda *given, kind=kind: getattr(scipy.sparse, kind)(plain(*given))
        for kind in ("csr_matrix", "csr_array", "csc_matrix", "coo_array", "lil_matrix")
    },
}


def cases(holders, types):
    return [
        pytest.param(holder, values, id=f"{holder_name}-{type_name}")
        for holder_name, holder in holders.items()
        for type_name, values in types.items()
    ]


def values_of(categories, *names):
    return {name: categories[name][0] for name in names or categories}


@pytest.mark.parametrize(
    ("holder", "values"),
    [
        *cases(NUMBER_HOLDERS, {dtype: dtype for dtype in NUMBERS}),
        *cases(WITHOUT_FLOAT16, {dtype: dtype for dtype in NUMBERS[1:]}),
        *cases(CATEGORY_HOLDERS, values_of(ARROW_CATEGORIES)),
        *cases(TEXT_HOLDERS, values_of(ARROW_CATEGORIES, "text", "not ASCII")),
        *cases({"pandas": pandas_category}, values_of(PANDAS_CATEGORIES)),
    ],
)
def test_what_trains_predicts(holder, values):
    table = holder(values, PLACES)
    # Fewer rows, in which a container may list its categories in another order.
    places = np.array([1, 3, 0])
    other = holder(values, places)

    regressor = pickle.loads(pickle.dumps(rb.XGBRegressor(**FIT).fit(table, PLACES)))
    np.testing.assert_allclose(regressor.predict(table), PLACES, atol=0.01)
    np.testing.assert_array_equal(regressor.predict(other), regressor.predict(table)[[3, 2, 1]])
    np.testing.assert_array_equal(regressor.apply(other), regressor.apply(table)[[3, 2, 1]])
    assert len(np.unique(regressor.apply(table), axis=0)) == 4

    classifier = rb.XGBClassifier(**FIT).fit(table, PLACES, eval_set=[(other, places)], verbose=0)
    np.testing.assert_array_equal(classifier.predict(other), places)
    chances = classifier.predict_proba(other)[range(3), places]
    loss = classifier.evals_result()["validation_0"]["mlogloss"][-1]
    assert -np.log(chances).mean() == pytest.approx(loss, rel=1e-3)

    data = rb.Dataset(table, PLACES)
    booster = rb.train({"eta": 1, "min_child_weight": 0}, data, 8)
    assert rb.verify(booster.save_raw("json"), data)
    assert rb.diff(booster, regressor.get_booster(), other).largest_change == 0
    assert rb.digest(booster) == rb.digest(regressor.get_booster())


@pytest.mark.parametrize("name", [*ARROW_CATEGORIES, *PANDAS_CATEGORIES])
def test_a_category_is_stored_by_its_value_or_its_text_in_any_container(name):
    values, texts = (ARROW_CATEGORIES | PANDAS_CATEGORIES)[name]
    stored = pandas_category(texts or [getattr(v, "item", lambda v=v: v)() for v in values], PLACES)
    expected = rb.digest(rb.train({"subsample": 0.8}, rb.Dataset(stored, PLACES)))
    for holder in CATEGORY_HOLDERS.values() if name in ARROW_CATEGORIES else [pandas_category]:
        booster = rb.train({"subsample": 0.8}, rb.Dataset(holder(values, PLACES), PLACES))
        assert rb.digest(booster) == expected


@pytest.mark.parametrize("holder", [pandas_category, CATEGORY_HOLDERS["table"]])
def test_booleans_are_stored_as_texts_from_which_a_plain_booster_predicts(holder):
    places = np.array([1, 0, 3] * 10)
    fitted = rb.XGBRegressor(**FIT).fit(holder([True, False], places), places)
    np.testing.assert_allclose(fitted.predict(holder([True, False], places)), places, atol=0.01)
    texts = pandas_category(["True", "False"], places)
    np.testing.assert_allclose(fitted.get_booster().inplace_predict(texts), places, atol=0.01)


def test_intervals_keep_their_texts_in_arrow():
    frame = pandas_category(PANDAS_CATEGORIES["intervals"][0], PLACES)
    fitted = rb.XGBRegressor(**FIT).fit(pa.Table.from_pandas(frame), PLACES)
    np.testing.assert_allclose(fitted.predict(frame), PLACES, atol=0.01)


def test_integers_and_the_floats_that_a_gap_makes_of_them_are_one_category():
    whole, gapped = (pd.DataFrame({"c": [10, 1, -2, v] * 9}).astype("category") for v in (0, None))
    for training, other in ((whole, gapped), (gapped, whole[:3])):
        fitted = rb.XGBRegressor(**FIT).fit(training, [5, 6, 7, 8] * 9)
        np.testing.assert_allclose(fitted.predict(other[:3]), [5, 6, 7], atol=0.01)


@pytest.mark.parametrize("values", [["1", "2", "10"], [1.0, 2.0, 10.0], [0, 1, 2]], ids=str)
def test_a_frames_numbers_are_never_taken_for_codes(values):
    fitted = rb.XGBRegressor(**FIT).fit(pandas_category(values, PLACES), PLACES)
    with pytest.raises(ValueError, match="'c' holds numbers in the data, but categories in"):
        fitted.predict(pd.DataFrame({"c": [1, 2]}))


def test_an_unused_category_does_not_turn_integers_into_texts():
    expected = rb.digest(rb.train({}, rb.Dataset(pandas_category([7, 1, 3], PLACES), PLACES)))
    for listed in ([7, 1, 3, "none"], np.array([7, 1, 3, 2**63], "u8")):
        assert (
            rb.digest(rb.train({}, rb.Dataset(pandas_category(listed, PLACES), PLACES))) == expected
        )


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "u8"])
def test_unsigned_categories_predict_and_resume_in_a_plain_booster(dtype):
    frame = pandas_category(ARROW_CATEGORIES[dtype][0], PLACES)
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        data = rb.Dataset(frame, PLACES)
    assert ["damaged pickles" in str(w.message) for w in seen] == [True] * (
        XGBOOST < (3, 4) and dtype != "u1"
    )
    start = rb.train({"eta": 1}, data, 4)
    for model in (start, start.save_raw("json"), start.save_raw("ubj")):
        resumed = rb.train({}, data, 4, xgb_model=model)
        np.testing.assert_allclose(resumed.inplace_predict(frame), PLACES, atol=0.01)


EMPTY = {
    "pandas": lambda: pd.Categorical([None] * 60),
    "float": lambda: pd.Series([np.nan] * 60).astype("category"),
    "arrow": lambda: pd.arrays.ArrowExtensionArray(pa.nulls(60, pa.string()).dictionary_encode()),
}


@pytest.mark.parametrize("kind", EMPTY)
def test_a_category_column_with_no_values_fits_any_other(kind):
    full = pandas_category(["a", "b", "c"], PLACES).assign(x=PLACES)
    empty = full.assign(c=EMPTY[kind]())
    fitted = rb.XGBRegressor(**FIT).fit(empty, PLACES, eval_set=[(empty.copy(), PLACES)], verbose=0)
    for table in (empty, full):
        np.testing.assert_allclose(fitted.predict(table), PLACES, atol=0.01)
    with pytest.warns(match="resumed on other data"):
        rb.XGBRegressor(**FIT).fit(full, PLACES, xgb_model=fitted)

    fitted = rb.XGBRegressor(**FIT).fit(full, PLACES, eval_set=[(empty, PLACES)], verbose=0)
    gaps = full.assign(c=full["c"].where(PLACES < 0))
    np.testing.assert_array_equal(fitted.predict(empty), fitted.predict(gaps))


def test_a_plain_booster_predicts_on_a_multiindex():
    frame = with_levels(1)("f4", PLACES)
    booster = rb.train({"eta": 1}, rb.Dataset(frame, PLACES))
    np.testing.assert_allclose(booster.inplace_predict(frame), PLACES, atol=0.01)


def test_a_model_with_the_first_releases_names_for_a_multiindex_still_fits_its_frame():
    frame = with_levels(1)("f4", PLACES)
    data, params = rb.Dataset(frame, PLACES, weight=PLACES + 1), {"algorithm_version": 1}
    as_then = rb.Dataset(frame, PLACES, weight=PLACES + 1, feature_names=["('a',)"])
    stored = rb.train(params, as_then, 2).save_raw()
    assert rb.verify(stored, data)
    evals = [(rb.Dataset(frame, PLACES), "test")]
    resumed = rb.train({}, data, 2, xgb_model=stored, evals=evals, verbose_eval=False)
    assert resumed.save_raw() == rb.train(params, as_then, 4).save_raw()


@pytest.mark.parametrize(
    ("change", "text"),
    [
        (lambda f: f[["x", "id"]], "feature_names mismatch; they are in another order"),
        (lambda f: f.rename(columns={"x": "z"}), "the data lacks 'x'; the model lacks 'z'"),
        (lambda f: f.astype({"id": int}), "'id' holds numbers in the data, but categories"),
        (lambda f: f.astype("category"), "'x' holds categories in the data, but numbers"),
    ],
)
def test_a_table_that_does_not_fit_the_model_is_refused(change, text):
    frame = pd.DataFrame({"id": pd.Categorical([7, 1, 3] * 5), "x": np.arange(15.0)})
    fitted = rb.XGBClassifier(**FIT).fit(frame, frame["id"] == 1)
    for method in (fitted.predict, fitted.predict_proba, fitted.apply):
        with pytest.raises(ValueError, match=text):
            method(change(frame))


def test_every_method_takes_a_category_that_the_model_does_not_list():
    frame = pd.DataFrame({"id": pd.Categorical([7, 1, 3] * 5), "x": np.arange(15.0)})
    declared = frame.assign(id=frame["id"].cat.add_categories(8))
    fitted, listing = (
        rb.XGBClassifier(**FIT).fit(own, frame["id"] == 1) for own in (frame, declared)
    )
    new = frame.assign(id=frame["id"].cat.rename_categories({1: 8}))
    for name in ("predict", "predict_proba", "apply"):
        with pytest.warns(UserWarning, match="5 cell.s. of column 'id', such as 8") as caught:
            np.testing.assert_array_equal(getattr(fitted, name)(new), getattr(listing, name)(new))
        assert len(caught) == 1


def test_options_of_predict_reach_xgboost():
    frame = pandas_category(["b", "a", "c"], PLACES)
    fitted = rb.XGBClassifier(**FIT).fit(frame, PLACES > 1)
    booster, margin = fitted.get_booster(), np.linspace(-1, 1, 60)
    expected = booster.inplace_predict(
        frame, iteration_range=(0, 2), predict_type="margin", base_margin=margin
    )
    options = {"base_margin": pl.Series(margin), "iteration_range": (0, 2)}
    renamed = frame.set_axis(["d"], axis=1)
    found = fitted.predict(renamed, output_margin=True, validate_features=False, **options)
    np.testing.assert_array_equal(found, expected)
    assert fitted.predict_proba(renamed, False, margin.astype(">f8")).shape == (60, 2)
    assert fitted.apply(frame, (0, 3)).shape == (60, 3)


def test_a_saved_estimator_predicts_from_stored_texts_without_pyarrow(tmp_path):
    frame = pandas_category([0.5, 2.0, 1.0], PLACES)
    rb.XGBRegressor(**FIT).fit(frame, PLACES).save_model(tmp_path / "model.json")
    script = """if True:
        import sys
        sys.modules["pyarrow"] = None
        import pandas as pd, reproboost as rb
        loaded = rb.XGBRegressor()
        loaded.load_model("model.json")
        print(loaded.predict(pd.DataFrame({"c": pd.Categorical([1.0, 2.0])})).round().tolist())
    """
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path) == b"[2.0, 1.0]\n"


@pytest.mark.parametrize("holder", ["masked", "big-endian"])
def test_a_quantile_matrix_reads_arrays_as_training_does(holder):
    matrix = rb.QuantileDMatrix(NUMBER_HOLDERS[holder]("f8", PLACES), PLACES)
    np.testing.assert_allclose(xgboost.train({"eta": 1}, matrix).predict(matrix), PLACES, atol=0.01)
