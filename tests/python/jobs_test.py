"""Whole jobs on the command line give the library's models and predictions."""

import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet
import pytest
import xgboost
from command import run
from memory import printed_by

import reproboost as rb
from reproboost._cli.files import blocks

RANDOM = np.random.default_rng(0)
ROWS = 600
FEATURES = pd.DataFrame(
    {
        "age": RANDOM.integers(18, 80, ROWS).astype(float),
        "power[kW]": RANDOM.integers(40, 900, ROWS) / 4,
        "fuel": pd.Categorical(RANDOM.choice(["diesel", "gas", "=1+1"], ROWS)),
    }
)
X = FEATURES.rename(columns={"power[kW]": "power%5BkW%5D"})
EXPOSURE = RANDOM.integers(1, 366, ROWS) / 365
COUNTS = RANDOM.poisson(EXPOSURE * np.exp(2 - FEATURES.age / 30))
DAYS, IS_SEEN = 1.0 + RANDOM.integers(0, 9, ROWS) * FEATURES.age, RANDOM.random(ROWS) < 0.7
UPPER, IDS, QUERIES = np.where(IS_SEEN, DAYS, np.inf), 2**57 + np.arange(ROWS), np.arange(ROWS) % 40
BOUNDS = {"label_lower_bound": DAYS, "label_upper_bound": UPPER}

# The other columns, the options, and the parameters and fields that the library would take.
JOBS = {
    "exposure": (
        {"y": COUNTS, "e": EXPOSURE},
        "--label y --exposure e",
        {"objective": "count:poisson"},
        {"label": COUNTS, "base_margin": np.log(EXPOSURE)},
    ),
    "offset": (
        {"y": COUNTS, "e": EXPOSURE},
        "--label y --offset e",
        {},
        {"label": COUNTS, "base_margin": EXPOSURE},
    ),
    "row ids": (
        {"y": COUNTS, "id": IDS},
        "--label y --row-id id -p subsample=0.5",
        {"subsample": 0.5},
        {"label": COUNTS, "row_id": IDS},
    ),
    "queries": (
        {"y": COUNTS, "q": [f"query {q}" for q in QUERIES]},
        "--label y --qid q",
        {"objective": "rank:ndcg"},
        {"label": COUNTS, "qid": QUERIES},
    ),
    "cox": (
        {"t": DAYS, "e": IS_SEEN},
        "--label t --event e",
        {"objective": "survival:cox"},
        {"label": np.where(IS_SEEN, DAYS, -DAYS)},
    ),
    "aft": (
        {"t": DAYS, "e": IS_SEEN * 1},
        "--label t --event e -p objective=survival:aft",
        {"objective": "survival:aft"},
        BOUNDS,
    ),
    "bounds": (
        {"a": DAYS, "b": DAYS.where(IS_SEEN)},
        "--lower a --upper b",
        {"objective": "survival:aft"},
        BOUNDS,
    ),
    "constraints": (
        {"y": COUNTS},
        "--label y --monotone age=down --monotone power[kW]=+1 --interact age,fuel",
        {"monotone_constraints": "(-1,1,0)", "interaction_constraints": "[[0,2]]"},
        {"label": COUNTS},
    ),
}


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def train(options, out="m.json", **columns):
    if columns:
        FEATURES.assign(**columns).to_csv("t.csv", index=False)
    return run("train", "t.csv", "--out", out, *options.split())


@pytest.mark.parametrize("name", JOBS)
def test_each_job_gives_the_librarys_model_and_needs_no_options_again(name, monkeypatch):
    columns, options, params, fields = JOBS[name]
    expected = rb.train(params, rb.Dataset(X, **fields), 4)
    ran = train(f"{options} --rounds 4", **columns)
    assert ran.out == rb.digest(expected) + "\n", ran.err

    FEATURES.assign(**columns).sample(frac=1, random_state=0).iloc[:, ::-1].to_parquet("copy")
    assert run("verify", "m.json", "copy").out.startswith("reproduced")
    run("predict", "m.json", "t.csv", "--out", "p.parquet")
    predictions = rb.predict(expected, X, base_margin=fields.get("base_margin"))
    np.testing.assert_array_equal(pd.read_parquet("p.parquet").prediction, predictions)

    monkeypatch.setattr(blocks, "BLOCK_CELLS", 70)
    for more in ("", "--cache-dir ."):
        train(f"{options} --rounds 4 {more}", "n.json")
        assert Path("n.json").read_bytes() == Path("m.json").read_bytes()
    assert run("verify", "m.json", "copy", "--cache-dir", ".").status == 0


def test_ids_may_be_texts_and_then_decide_the_sample_too():
    options, ids = (
        "--label y --row-id id -p subsample=0.5 --rounds 2",
        [f"P-{i}" for i in range(ROWS)],
    )
    first = train(options, y=COUNTS, id=ids).out
    pd.read_csv("t.csv")[::-1].to_csv("copy.csv", index=False)
    assert run("verify", "m.json", "copy.csv").status == 0
    assert train(options, y=COUNTS, id=ids[::-1]).out not in ("", first)


def test_ids_that_are_stored_as_floats_keep_their_digits():
    ids = 10**12 + 7 * np.arange(ROWS)
    train("--label y --row-id id -p subsample=0.5 --rounds 2", y=COUNTS, id=ids)
    FEATURES.assign(y=COUNTS, id=ids.astype(float)).to_parquet("copy")
    assert run("verify", "m.json", "copy").status == 0
    run("predict", "m.json", "copy", "--keep", "id", "--out", "p.csv")
    assert pd.read_csv("p.csv", dtype=str).id.tolist() == list(map(str, ids))


@pytest.mark.parametrize("form", ["csv", "parquet", "excel"])
def test_a_row_without_values_gets_its_prediction(form):
    train("--label y --rounds 2", y=COUNTS)
    new = FEATURES[:3].copy()
    new.loc[1] = None
    getattr(new, f"to_{form}")("new.xlsx", index=False)
    run("predict", "m.json", "new.xlsx", "--out", "p.parquet")
    expected = rb.predict("m.json", new.set_axis(X.columns, axis=1))
    np.testing.assert_array_equal(pd.read_parquet("p.parquet").prediction, expected)


def test_early_stopping_on_a_validation_file():
    table = FEATURES.assign(y=COUNTS, e=EXPOSURE)
    table[:400].to_csv("t.csv", index=False)
    table[400:].iloc[:, ::-1].to_feather("v")
    data, held_out = (
        rb.Dataset(X[own], COUNTS[own], base_margin=np.log(EXPOSURE[own]))
        for own in (slice(400), slice(400, None))
    )
    params = {"objective": "count:poisson", "eval_metric": ["mae", "poisson-nloglik"]}
    expected = rb.train(
        params, data, 100, evals=[(held_out, "v")], early_stopping_rounds=3, verbose_eval=False
    )
    options = (
        "--label y --exposure e --valid v --metric mae --metric poisson-nloglik --early-stopping 3"
    )
    found = train(f"{options} --json").json()
    assert (found["digest"], found["best_iteration"]) == (
        rb.digest(expected),
        expected.best_iteration,
    )
    assert found["scores"]["valid"]["poisson-nloglik"] == expected.best_score
    recipe = json.loads(xgboost.Booster(model_file="m.json").attr("reproboost_recipe"))
    assert (recipe["exposure"], recipe["metrics"], recipe["early_stopping"]) == (
        "e",
        params["eval_metric"],
        3,
    )

    assert "not checked: early stopping" in run("verify", "m.json", "t.csv").out
    assert run("verify", "m.json", "t.csv", "--valid", "v", "--json").json()["not_checked"] == []
    assert run("verify", "m.json", "t.csv", "--valid", "t.csv").status == 1
    for more, rounds in (([], expected.best_iteration + 1), (["--rounds", 2], 2)):
        run("predict", "m.json", "v", "--out", "p.csv", *more)
        found = pd.read_csv("p.csv", dtype=np.float32).prediction
        np.testing.assert_array_equal(
            found, rb.predict(expected, held_out, iteration_range=(0, rounds))
        )


@pytest.mark.parametrize(
    "text",
    [
        '{"learning_rate": 0.5, "max_depth": 2, "n_estimators": 3, "gamma": null,\n'
        ' "monotone_constraints": {"power[kW]": -1}, "interaction_constraints": [["age", "fuel"]]}',
        "\ufeff# Agreed in May.\r\nlearning_rate = 0.5\r\nmax_depth = 2\r\nnum_round = 3\r\n"
        'interaction_constraints = [["age", "fuel"]]\r\n[monotone_constraints]\r\n"power[kW]" = -1',
    ],
    ids=["JSON", "TOML"],
)
def test_a_file_of_parameters_which_options_override(text):
    Path("p").write_text(text)
    params = {
        "eta": 0.1,
        "max_depth": 2,
        "monotone_constraints": "(0,-1)",
        "interaction_constraints": "[[0,2]]",
    }
    expected = rb.digest(rb.train(params, rb.Dataset(X, COUNTS), 3))
    assert train("--label y --params p --par eta=0.1", y=COUNTS).out == expected + "\n"


def spoilt(values, value):
    return pd.Series(values, dtype=object).mask(np.arange(ROWS) == 5, value)


@pytest.mark.parametrize(
    ("options", "other", "text"),
    [
        ("--exposure e", spoilt(EXPOSURE, 0), "column 'e', row 5: an exposure must be above 0"),
        ("--exposure e -p objective=reg:squarederror", EXPOSURE, "an exposure, which reg:squ"),
        ("--exposure e --offset age", EXPOSURE, "--offset or --exposure, not both"),
        ("--offset e", spoilt(EXPOSURE, None), "column 'e', row 5: an offset must be given"),
        ("--qid e", spoilt(QUERIES, None), "column 'e', row 5: a qid must be given"),
        ("--row-id e", spoilt(IDS, IDS[0]), "row_id"),
        ("--event e", spoilt(IS_SEEN * 1, 2), "column 'e', row 5: an event must be 0 or 1"),
        ("--event e", COUNTS == 0, "an event needs a time above 0"),
        ("--lower e", DAYS, "--lower and --upper together"),
        ("--early-stopping 3", DAYS, "name it with --valid"),
        ("--monotone absent=up", DAYS, "names the feature 'absent', which the data lacks"),
        ("--monotone age=2", DAYS, "is not COL=up or COL=down"),
        ("--params t.csv", DAYS, "t.csv: parameters must be a JSON object or TOML"),
        ("-p objective=rank:map", DAYS, "name their column with --qid"),
        ("--cache-dir absent", DAYS, "is not a folder"),
    ],
)
def test_what_cannot_be_meant_is_named(options, other, text):
    assert text in train(f"--label y {options}", y=COUNTS, e=other).refusal()
    assert not Path("m.json").exists()


def test_classes_come_out_by_name_and_texts_stay_texts():
    ids = ["007", "=cmd|' /C calc'!A0", "@a", "-5", "-a", '+1 "b", c'] * 100
    labels = np.where(FEATURES.age > 60, "=old", np.where(FEATURES.age > 30, "mid", "young"))
    train("--label y --drop =id --rounds 5", y=labels, **{"=id": ids})
    assert run("predict", "m.json", "t.csv", "--keep", "=id", "--out", "p.csv").status == 0
    header, *rows = csv.reader(Path("p.csv").read_text().splitlines())
    assert header == [
        "'=id",
        "prediction",
        "probability_=old",
        "probability_mid",
        "probability_young",
    ]
    assert [row[0] for row in rows[:6]] == ["007", "'" + ids[1], "'@a", "-5", "'-a", "'" + ids[5]]
    assert [row[1] for row in rows] == [own.replace("=", "'=") for own in labels]
    np.testing.assert_array_equal(np.float32([row[2:] for row in rows]), rb.predict("m.json", X))

    run("predict", "m.json", "t.csv", "--keep", "=id", "--margin", "--out", "p.parquet")
    found = pd.read_parquet("p.parquet")
    assert found["=id"].tolist() == ids
    np.testing.assert_array_equal(found.iloc[:, 1:], rb.predict("m.json", X, output_margin=True))


def test_new_rows_need_no_label_and_may_have_other_columns_and_categories(monkeypatch):
    train("--label y --rounds 5", y=COUNTS > 0)
    new = FEATURES.assign(
        fuel=FEATURES.fuel.cat.rename_categories({"gas": "coal"}), id=IDS, notes="5 kg"
    )
    new.rename(columns=str.upper).to_parquet("new")
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 70)
    ran = run("predict", "m.json", "new", "--keep", "ID", "--out", "p.parquet")
    assert ran.err.count("treated as unseen") == 1
    found = pyarrow.parquet.read_table("p.parquet").to_pandas()
    with pytest.warns(UserWarning, match="unseen"):
        expected = rb.predict("m.json", X.assign(fuel=new.fuel))
    np.testing.assert_array_equal(found.ID, IDS)
    np.testing.assert_array_equal(found.probability_true, expected)
    np.testing.assert_array_equal(found.prediction, np.where(expected > 0.5, "true", "false"))

    new[:0].to_csv("none.csv", index=False)
    run("predict", "m.json", "none.csv", "--keep", "id", "--out", "p.csv")
    assert pd.read_csv("p.csv").shape == (0, 4)


def test_a_prediction_that_cannot_be_right_leaves_the_old_file():
    train("--label y --exposure e --rounds 2", y=COUNTS, e=EXPOSURE)
    rb.train({}, rb.Dataset(X, COUNTS, base_margin=EXPOSURE), 2).save_model("python.json")
    FEATURES.to_csv("bare.csv", index=False)
    pd.read_csv("t.csv").drop(columns="age").to_csv("short.csv", index=False)
    Path("p.csv").write_text("old")
    for arguments, text in [
        ("m.json bare.csv", "there is no column 'e'"),
        ("m.json short.csv", "there is no column 'age', which the model needs"),
        ("m.json t.csv --keep absent", "there is no column 'absent'"),
        ("m.json t.csv --rounds 3", "must be from 1 to the model's 2"),
        ("m.json t.csv --out p.xlsx", "must end in .csv or .parquet"),
        ("m.json t.csv --drop age", "the model needs the column 'age'"),
        ("python.json t.csv --exposure e", "an exposure, which reg:squarederror does not fit"),
        ("python.json t.csv", "trained with base margins; name their column"),
    ]:
        assert text in run("predict", "--out", "p.csv", *arguments.split()).refusal()
    assert Path("p.csv").read_text() == "old"
    assert run("predict", "python.json", "t.csv", "--offset", "e", "--out", "p.csv").status == 0


def test_a_table_that_outgrows_the_memory_limit_is_streamed():
    """Its 64 million cells take 512 MB as float64."""
    part = pd.DataFrame(RANDOM.integers(0, 9, (50_000, 32), np.int8)).add_prefix("c")
    Path("parts").mkdir()
    for index in range(40):
        part.to_parquet(f"parts/{index}.parquet")
    script = """
        import sys, threading, time, reproboost._cli.train_command
        from reproboost.__main__ import main

        # Pages of the cache on disk are the kernel's to drop, and do not count.
        sys.stderr, held = sys.stdout, [megabytes("RssAnon")]
        def watch():
            while True:
                held.append(megabytes("RssAnon"))
                time.sleep(0.01)
        threading.Thread(target=watch, daemon=True).start()
        resource.setrlimit(resource.RLIMIT_DATA, (2500 << 20, -1))
        main("train parts --label c0 --rounds 1 --out m.json -p nthread=2".split())
        print(max(held) - held[0])
    """
    first, *_, digest, megabytes = printed_by(script).splitlines()
    assert "is large, so it is streamed" in first
    assert float(megabytes) < 400
    whole = np.tile(part.to_numpy(), (40, 1))
    assert digest == rb.digest(rb.train({}, rb.Dataset(whole[:, 1:], whole[:, 0]), 1))
