import bz2
import gzip
import io
import os
import re
import threading
import unicodedata
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow.csv
import pyarrow.parquet
import pytest
import scipy.sparse
from command import run

import reproboost as rb
from reproboost._cli import texts
from reproboost._cli.files import blocks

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


def zipped(**members):
    contents = io.BytesIO()
    with zipfile.ZipFile(contents, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return contents.getvalue()


def as_workbook(**sheets):
    book, contents = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([None if pd.isna(cell) else cell for cell in row])
    book.save(contents)
    return contents.getvalue()


def as_feather(frame):
    frame.to_feather(contents := io.BytesIO())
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


SHEET = [list(FRAME), *FRAME.assign(day=pd.to_datetime(FRAME.day.astype(str))).to_numpy().tolist()]
NUMBERED = FRAME.set_axis(range(1, 81))
LINES = CLEAN.splitlines(keepends=True)
VARIANTS = {
    "zip": zipped(**{"data.csv": CLEAN, "__MACOSX/._data.csv": "x"}),
    "compressed Parquet": bz2.compress(FRAME.to_parquet()),
    "Feather": as_feather(FRAME),
    "JSON Lines": FRAME.to_json(orient="records", lines=True),
    "JSON Lines without nulls": re.sub(
        r',"city":null', "", FRAME.to_json(orient="records", lines=True)
    ),
    "workbook": as_workbook(data=SHEET),
    "workbook with a title": as_workbook(data=[["Sales"], [], *SHEET, [], [None] * 9]),
    "pandas' index": FRAME.to_csv(),
    "R's write.csv": NUMBERED.to_csv(quoting=1, na_rep="NA"),
    "R's write.table": NUMBERED.to_csv(quoting=1, sep=" ", index_label=False, na_rep="NA"),
    "R's, unquoted": NUMBERED.to_csv(sep="\t", index_label=False),
    "capital header": LINES[0].upper() + "".join(LINES[1:]),
    "rows that end in a delimiter": LINES[0] + "".join(LINES[1:]).replace("\n", ",\n"),
    "text formulas": LINES[0] + re.sub(r"[^,\n]+", r'="\g<0>"', "".join(LINES[1:])),
    "two Unicode forms": "".join(LINES[:40]) + unicodedata.normalize("NFD", "".join(LINES[40:])),
    "no-break spaces": CLEAN.replace("Côte d", "Côte\xa0d", 5),
    "two encodings": "".join(LINES[:40]).encode("cp1252") + "".join(LINES[40:]).encode(),
    "end of file mark": CLEAN + "\x1a",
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
@pytest.mark.parametrize("block_cells", [blocks.BLOCK_CELLS, 9])
def test_each_spelling_gives_the_digest_of_the_frame(name, block_cells, train, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CELLS", block_cells)
    monkeypatch.setattr(texts, "_MOST_NUMBERS", block_cells)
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
        (FRAME.set_axis([1, 2] * 40).to_csv(), "column 0 has no name; name it, or pass --drop ''"),
        (CLEAN.replace("count", "price"), "two columns are named 'price'"),
        (CLEAN.encode() + CLEAN.encode("cp1252"), "is not utf-8; pass --encoding"),
        (VARIANTS["gzip"][:-20], "the compressed file is damaged"),
        (VARIANTS["Parquet from pandas"][:-20], "the Parquet file is damaged"),
        (b"PK\x03\x04", "the compressed file is damaged"),
        (b"\xd0\xcf\x11\xe0", "save it as CSV"),
        (zipped(a=CLEAN, b=CLEAN), "the zip archive has 2 files"),
        (VARIANTS["Feather"][:-20], "the Feather file is damaged"),
        (as_workbook(a=SHEET, b=SHEET), "has data in 'a', 'b'; pass --sheet"),
        (as_workbook(a=[["x", "y"], [1, "=A2"]]), "the formula in B2 has no stored result"),
        (as_workbook(a=[["x", "y"], [1, 2], ["#DIV/0!", 3]]), "'#DIV/0!' is not a number"),
        ('{"y": 1}\n{"y": 2,\n', "line 2 is not one JSON object"),
        (FRAME.to_json(orient="records"), "this is one JSON array"),
        ("t,y\n0000-00-00 00:00:00+00:00,1\n", "column 't' has the time '0000-00-00T00"),
        ("x,z,y\n" + "1.01,7,2\n3.01,9,4\n" * 3 + "12.058,8,18\n", "row 6 holds totals"),
        (
            pd.DataFrame({"c": pd.Categorical(["Total", "a", "b"]), "y": [7, 3, 4]}).to_parquet(),
            "('Total') holds",
        ),
        ('{"y": 1, "y": 2}\n', "the key 'y' is given twice"),
        ('{"y": 1, "x": [1]}\n', "column 'x' holds a list or an object"),
        ("x,y\n1,5,2\n3,5,4\n", "line 2 has 3 cell(s), but the header has 2"),
        ("x\ty\n947\t1\n1.229\t2\n", "row 1: '1.229' may have decimals or thousands"),
        ("x|y\n47|1\n1.220|2\n", "row 1: '1.220' may have decimals or thousands"),
        (
            'x,c,y\n1.041,"0,1",1\n2.500,"1,2",2\n',
            "has thousands going by column 'c', row 0: '0,1'",
        ),
        ("x,y\n1,100 kg\n2,200 kg\n3,1 t\n", "column 'y', row 0: '100 kg' is not a plain number"),
        ("x,y\n1,USD 1.5\n2,USD 2\n3,USD 7\n", "'USD 1.5' is not a plain number"),
        ("x,y\n" + "".join(f"{i} km,{i % 3}\n" for i in range(30)), "'0 km' is not a plain number"),
        ("c,x,y\na,1,2\nb,2,3.3\nGrand Total,1.5,5.3\n", "row 2 ('Grand Total') holds totals"),
        ("c,y\nSumme,7\na,3\nb,4\n", "row 0 ('Summe') holds totals"),
        ("c,y\na,1\na,2\na Total,3\nb,3\nb,4\nb,5\nb Total,12\n", "row 2 ('a Total') holds totals"),
        ("x,y\n" + "1,2\n3,4\n" * 3 + ",18\n", "row 6 holds totals"),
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
    assert train(text, "--cache-dir", tmp_path, label=()).out == expected + "\n"
    ranked = [
        line.replace(" ", f" qid:{i % 6} ", 1) if " " in line else f"{line} qid:{i % 6}"
        for i, line in enumerate(lines)
    ]
    ranker = rb.train({"objective": "rank:ndcg"}, rb.Dataset(x, y, qid=np.arange(60) % 6), 8)
    assert train("\n".join(ranked), label=()).out == rb.digest(ranker) + "\n"
    assert "some of the rows have a qid" in train("1 qid:1 0:2\n1 0:3", label=()).refusal()
    assert "not valid libsvm" in train("1 0:2\n1 0:x\n", label=()).refusal()


@pytest.mark.parametrize(
    ("contents", "plain"),
    [
        ('x,y\n1,"1,00,500"\n2,"12,34,567.5"\n', "x,y\n1,100500\n2,1234567.5\n"),
        ("x;z;y\n947;1,5;1\n1.229;2;5\n", "x,z,y\n947,1.5,1\n1229,2,5\n"),
        ("x\ty\n2\t1\n1.125\t5\n", "x,y\n2.0,1\n1.125,5\n"),
        ("x\ty\n947\t1.5\n1.229\t5\n", "x,y\n947.0,1.5\n1.229,5\n"),
        ("x,y\n100,1\n1.125,5\n", "x,y\n100.0,1\n1.125,5\n"),
        (
            "c,y\na,1\na,1\nTotal loss,2\nTotal loss,0\n",
            "y,c\n1,a\n1,a\n0,Total loss\n2,Total loss\n",
        ),
        ("x,y\n1,1080p\n2,480p\n3,720p\n", "x,y\n1,a\n2,b\n3,c\n"),
        ("X,Y\nx,y\n1,2\n3,5\n", "x,y\n1,2\n3,5\n"),
        ("c\ty\nr7\tY\t1\nr2\tN\t5\n", "c,y\nY,1\nN,5\n"),
        ("C,Y\ny,1\ny,5\nn,2\n", "c,y\ny,1\ny,5\nn,2\n"),
        ("x,y\n1,1\n2,2\n3,3\n", "x,y\n3,3\n1,1\n2,2\n"),
        ("c,y\nShell,3\nBP,4\nTotal,5\n", "c,y\nTotal,5\nShell,3\nBP,4\n"),
        ("x,y\n1,1 star\n2,2 stars\n3,3 stars\n", "x,y\n1,a\n2,b\n3,c\n"),
        ("c\ty\na,b\t1\nc,d\t5\n", 'c,y\n"a,b",1\n"c,d",5\n'),
        ("c, in words;y\na,b;1\nc;5\nd;7\n", 'c,y\n"a,b",1\nc,5\nd,7\n'),
        (
            "t,y\n9999-12-31T23:00:00.5+01:00,1\n2024-01-01T00:00:00Z,5\n",
            "t,y\n9999-12-31T22:00:00.5Z,1\n2024-01-01T00:00:00Z,5\n",
        ),
        (as_workbook(a=[["x", "y"], [947, 1], [1.229, 5]]), "x,y\n947.0,1\n1.229,5\n"),
    ],
    ids=range(17),
)
def test_what_only_looks_doubtful_is_read(contents, plain, train):
    ran = train(contents)
    assert ran.out == train(plain).out != "", ran.err


def test_a_mark_that_another_column_decides_is_not_taken_in_silence(train):
    assert (
        "'1.041' is read as thousands, going by column 'c'" in train("x\tc\ty\n1.041\t0,1\t1\n").err
    )


def test_a_lone_spelling_keeps_its_digest_and_a_model_lends_its_own(train, tmp_path):
    frame = FRAME.assign(
        city=FRAME.city.cat.rename_categories(lambda own: unicodedata.normalize("NFD", own))
    )
    ran = train(frame.to_csv(index=False))
    assert (
        ran.out == rb.digest(rb.train({}, rb.Dataset(frame.drop(columns="y"), frame.y), 8)) + "\n"
    )
    assert "is kept as it is" in ran.err
    (tmp_path / "copy").write_text(VARIANTS["capital header"])
    assert run("verify", tmp_path / "m", tmp_path / "copy").status == 0


def test_ids_that_begin_as_numbers_are_all_kept(train, monkeypatch):
    text = "c,y\n" + "".join(f"{i if i < 30 else f'id {i}'},{i % 7}\n" for i in range(90))
    expected = train(text).out
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 20)
    monkeypatch.setattr(texts, "_MOST_NUMBERS", 5)
    ran = train(text)
    assert (ran.out, "'c' (90)" in ran.err) == (expected, True)


def test_the_year_9999_in_parquet(train):
    frame = pd.DataFrame(
        {"t": np.array(["9999-12-31", "2024-01-01"] * 4, "M8[us]"), "y": [1, 5] * 4}
    )
    expected = train(frame.to_csv(index=False)).out
    for options in ({}, {"use_deprecated_int96_timestamps": True}):
        assert train(frame.to_parquet(**options)).out == expected != ""


def test_a_sheet_is_chosen_by_name(train):
    assert train(as_workbook(notes=[["a"]], data=SHEET), "--sheet", "data").out == EXPECTED + "\n"


def test_a_folder_of_parquet_files_with_its_partitions(train, tmp_path):
    train(CLEAN)
    folder = tmp_path / "parts"
    FRAME.astype({"city": object}).to_parquet(folder, partition_cols=["city", "count"], index=False)
    (folder / "_SUCCESS").touch()
    assert run("verify", tmp_path / "m", folder).status == 0
    FRAME.drop(columns="flag").to_parquet(folder / "z.parquet")
    assert "column 'flag' is in only one of" in run("verify", tmp_path / "m", folder).refusal()
    (folder / "_delta_log").mkdir()
    assert "_delta_log says which" in run("verify", tmp_path / "m", folder).refusal()
    (folder / "_delta_log").rmdir()
    (folder / "z.parquet").write_text(CLEAN)
    assert "z.parquet is damaged" in run("verify", tmp_path / "m", folder).refusal()


def test_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=(tmp_path / "pipe").write_text, args=[CLEAN])
    writer.start()
    ran = run("train", tmp_path / "pipe", "--label", "y", "--rounds", 8, "--out", tmp_path / "m")
    writer.join()
    assert ran.out == EXPECTED + "\n"


def test_the_recipe_keeps_the_decimal_mark_for_files_that_do_not_show_it(train, tmp_path):
    train("x\ty\n" + "".join(f"{i}.500\t{i}\n" for i in range(1, 9)), "--decimal", ",")
    model, new, out = tmp_path / "m", tmp_path / "new", tmp_path / "out.parquet"
    assert run("verify", model, tmp_path / "data").status == 0
    new.write_text("x\ty\n8.500\t0\n")
    run("predict", model, new, "--out", out)
    assert pd.read_parquet(out).prediction.tolist() == rb.predict(model, [[8500]]).tolist()
    new.write_text("x,y\n8.500,0\n")
    assert "pass --decimal" in run("predict", model, new, "--out", out).refusal()
