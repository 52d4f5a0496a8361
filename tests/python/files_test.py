import gzip
import io
import re

import numpy as np
import pandas as pd
import pyarrow.csv
import pyarrow.parquet
import pytest
import scipy.sparse
from command import run

import reproboost as rb

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "price": np.where(RANDOM.random(80) < 0.1, np.nan, RANDOM.integers(1, 999_999, 80) / 100),
        "city": pd.Categorical(RANDOM.choice(["Zürich", "Côte d’Or", "Rome", None], 80)),  # noqa: RUF001
        "count": RANDOM.integers(-5, 5, 80),
        "flag": RANDOM.random(80) < 0.5,
        "day": pd.Categorical(RANDOM.choice(["2024-01-31", "2024-02-01"], 80)),
        "time": pd.Categorical(RANDOM.choice(["2024-01-31T05:00:00Z", "2024-02-01T06:30:00Z"], 80)),
        "y": RANDOM.integers(0, 999, 80) / 8,
    }
)
CLEAN = FRAME.to_csv(index=False)
EXPECTED = rb.digest(rb.train({}, rb.Dataset(FRAME.drop(columns="y"), FRAME.y), 8))


def as_parquet(table):
    contents = io.BytesIO()
    pyarrow.parquet.write_table(table, contents)
    return contents.getvalue()


def with_cell(column, text):
    frame = FRAME.astype(object)
    frame.loc[40, column] = text
    return frame.to_csv(index=False)


@pytest.fixture
def train(tmp_path):
    def on(contents, *more, label=("--label", "y")):
        (tmp_path / "data").write_bytes(
            contents.encode() if isinstance(contents, str) else contents
        )
        return run(
            "train", tmp_path / "data", *label, "--rounds", 8, "--out", tmp_path / "m", *more
        )

    return on


VARIANTS = {
    "clean": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "decimal commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "declared delimiter": "sep=|\n" + FRAME.to_csv(index=False, sep="|"),
    "thousands": FRAME.to_csv(index=False, float_format="{:,.3f}".format),
    "quoted": FRAME.to_csv(index=False, quoting=1),
    "padded": CLEAN.replace(",", "  ,  "),
    "padded and quoted": FRAME.to_csv(index=False, quoting=1).replace(",", " , "),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,,,,,\n", 9),
    "title": "Sales, 2024\n\nby region\n" + CLEAN,
    "padded title": "Sales,,,,,,\n,,,,,,\n" + CLEAN,
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    **{
        f"NA as {w}": FRAME.to_csv(index=False, na_rep=w)
        for w in ("NA", "null", "#N/A", "?", "NaN")
    },
    "Parquet from pandas": FRAME.sample(frac=1, random_state=0).to_parquet(),
    "Parquet from Arrow": as_parquet(pyarrow.csv.read_csv(io.BytesIO(CLEAN.encode()))),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_each_spelling_gives_the_digest_of_the_frame(name, train):
    ran = train(VARIANTS[name])
    assert ran.out == EXPECTED + "\n", ran.err


@pytest.mark.parametrize(
    ("contents", "text"),
    [
        (with_cell("price", "unknown"), "column 'price', row 40: 'unknown' is not a number"),
        (with_cell("count", "1O"), "column 'count', row 40: '1O' is not a number"),
        (with_cell("y", "high"), "column 'y', row 40: 'high' is not a number"),
        (with_cell("price", "12,5"), "column 'price', row 40: '12,5' is not a number"),
        (with_cell("price", "1e39"), "column 'price', row 40: 1e+39 does not fit a float32"),
        ("x,y\n" + "1,2\n" + "tbd,3\n", "column 'x', row 1: 'tbd' is not a number"),
        ("x,y\n$5,1\n$6.50,2\n", "column 'x', row 0: '$5' is not a plain number"),
        ("x,y\n(5),1\n6.5-,2\n", "column 'x', row 0: '(5)' is not a plain number"),
        ("x;y\n1,234;1\n2,500;2\n", "'1,234' may have decimals or thousands; pass --decimal"),
        ("x;y\n1.234;1\n2.500;2\n", "'1.234' may have decimals or thousands"),
        ("x;y\n1,5;1.5\n", "a point in column 'y', row 0: '1.5', but a comma in column 'x'"),
        (CLEAN + CLEAN, "row 80: 'price' is not a number"),
        (CLEAN + "Total,5\n", "line 82 has 2 cell(s), but the header has 7: 'Total,5'"),
        ('y,c\n1,"a\n2,b\n3,c\n', "line 2: a quote is not closed"),
        ('y,c,x\n1,"a,0\n2,b,1\n3,"c",0\n', "line 2: a quote is not closed"),
        (with_cell("count", "none"), "'none' is not a number"),
        (CLEAN.partition("\n")[0], "the file has no rows"),
        ("1,2\n3,4\n", "line 1 has numbers where the column names should be"),
        (FRAME.to_csv(), "column 0 has no name; name it, or pass --drop ''"),
        (CLEAN.replace("count", "price"), "two columns are named 'price'"),
        (CLEAN.encode() + CLEAN.encode("cp1252"), "is not utf-8; pass --encoding"),
        (VARIANTS["gzip"][:-20], "the compressed file is damaged"),
        (VARIANTS["Parquet from pandas"][:-20], "the Parquet file is damaged"),
        (b"PK\x03\x04", "save the table as CSV"),
        ("", "the file is empty"),
    ],
    ids=lambda value: re.sub(r"\W+", " ", str(value))[:30],
)
def test_what_is_ambiguous_or_broken_is_named(contents, text, train):
    assert text in train(contents).refusal()


def test_options_settle_what_is_ambiguous(train):
    assert (
        train(with_cell("price", "unknown"), "--na", "unknown").out
        == train(with_cell("price", "")).out
    )
    assert train(FRAME.to_csv(), "--drop", "").out == EXPECTED + "\n"
    assert (
        train("x;y\n1,234;1\n2,500;2\n", "--decimal", ",").out == train("x,y\n1.234,1\n2.5,2\n").out
    )
    assert (
        train("x;y\n1,234;1\n2,500;2\n", "--decimal", ".").out == train("x,y\n1234,1\n2500,2\n").out
    )
    assert "'c' (1)" in train("c,y\nNA,1\nZA,2\n").err
    assert "'c' (2)" in train("c,y\nNA,1\nZA,2\n", "--not-na", "NA").err

    frame = FRAME.astype({"count": "category"})
    expected = rb.digest(rb.train({}, rb.Dataset(frame.drop(columns="y"), frame.y), 8))
    for contents in (CLEAN, VARIANTS["Parquet from pandas"]):
        assert train(contents, "--categorical", "count").out == expected + "\n"


def test_codes_and_texts_of_several_lines_are_kept_apart(train):
    assert "'c' (3)" in train("c,y\n1,1\n01,2\n001,3\n", "--categorical", "c").err
    assert "'c' (2)" in train("c,y\n-,1\n1,2\n", "--categorical", "c", "--not-na", "-").err
    assert "'c' (2)" in train('y,c\n1,"Hello,\nworld"\n2,"a ""b""\n"\n').err


def test_times_and_numbers_that_mean_missing_are_alike_in_csv_and_parquet(train):
    days = pd.Timestamp("2024-01-31") + pd.to_timedelta(np.arange(80) % 4, "D")
    frame = pd.DataFrame({"x": FRAME.price.fillna(-999), "y": FRAME.y})
    assert (
        train(frame.to_parquet(), "--na=-999").out == train(FRAME[["price", "y"]].to_parquet()).out
    )
    assert (
        train(frame.to_csv(index=False), "--na=-999").out
        == train(frame.to_parquet(), "--na=-999").out
    )
    for times in (days, days + np.timedelta64(1500, "ms"), days.tz_localize("+01:00")):
        frame = pd.DataFrame({"time": times, "y": np.arange(80) % 4})
        assert train(frame.to_csv(index=False)).out == train(frame.to_parquet()).out != ""


def test_libsvm_keeps_its_indices_and_stored_zeros(train, tmp_path):
    x = scipy.sparse.random_array((60, 5), density=0.5, rng=0, format="csr")
    x.data[::4] = 0
    y = np.arange(60) % 7
    lines = [
        " ".join(
            [
                str(y[i]),
                *(f"{j}:{v!r}" for j, v in zip(x[[i]].indices, x[[i]].data.tolist(), strict=True)),
            ]
        )
        for i in range(60)
    ]
    text = "# rows\n" + "\r\n".join(lines)
    expected = rb.digest(rb.train({}, rb.Dataset(x, y), 8))
    assert train(gzip.compress(text.encode()), label=()).out == expected + "\n"
    assert run("verify", tmp_path / "m", tmp_path / "data").status == 0
    assert run("cuts", tmp_path / "data").status == 0
    assert "ranking is not supported" in train("1 qid:1 0:2\n", label=()).refusal()
    assert (
        "cannot name queries" in train("1 0:2\n", "-p", "objective=rank:ndcg", label=()).refusal()
    )
    assert "not valid libsvm" in train("1 0:2\n1 0:x\n", label=()).refusal()
