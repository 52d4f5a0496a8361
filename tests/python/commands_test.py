import os
import pty
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xgboost
from command import Page, edit_leaf, edited, run

import reproboost as rb
from reproboost._cli import compare_cuts

SCRIPT = "<script>"


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    x = random.standard_normal((3000, 2))
    kind = random.choice(["b", "a", "<img src=x>\x1b[2J"], 3000)
    label = np.array(["low", "mid", "high"])[np.digitize(x[:, 0] + (kind == "a"), [0, 1])]
    frame = pd.DataFrame({SCRIPT: x[:, 0], "$x$": x[:, 1], "kind": kind, "w": 1 + x[:, 1] ** 2})
    frame = frame.assign(id=range(3000), y=label)
    frame.to_csv("data.csv", index=False)
    return frame


def train(out, *more, data="data.csv"):
    return run("train", data, "--label", "y", "--out", out, "--rounds", 5, *more)


def test_train_gives_the_librarys_model_and_verify_needs_no_options(frame):
    ran = train("m.json", "--drop", "id", "--weight", "w", "-p", "max_depth=3", "--json")
    features = frame.iloc[:, :3].astype({"kind": "category"}).rename(columns={SCRIPT: "s"})
    data = rb.Dataset(features, frame.y.astype("category").cat.codes, weight=frame.w)
    params = {"objective": "multi:softprob", "num_class": 3, "max_depth": 3}
    assert ran.json()["digest"] == rb.digest("m.json") == rb.digest(rb.train(params, data, 5))
    assert ran.json()["classes"] == ["high", "low", "mid"]
    assert sorted(path.name for path in Path().iterdir()) == ["data.csv", "m.json"]

    frame.iloc[::-1, ::-1].drop(columns="id").to_parquet("other.parquet")
    assert run("verify", "m.json", "other.parquet", "--json").json()["verdict"] == "reproduced"
    for name, value in {SCRIPT: 9.0, "kind": "new", "y": "new", "w": 9.0}.items():
        frame.assign(**{name: frame[name].mask(frame.id == 5, value)}).to_csv("x.csv", index=False)
        ran = run("verify", "m.json", "x.csv")
        assert (ran.status, f"column '{name}'" in ran.out) == (1, True)
        assert run("verify", "m.json", "x.csv", "--json").json()["names"] == [name]


def test_a_model_from_python_verifies_given_its_label(frame):
    features = frame[["$x$", "kind"]].astype({"kind": "category"})
    rb.train({}, rb.Dataset(features, frame.w), 3).save_model("m.ubj")
    frame[["w", "kind", "$x$"]].to_csv("own.csv", index=False)
    assert "pass --label" in run("verify", "m.ubj", "own.csv").refusal()
    assert run("verify", "m.ubj", "own.csv", "--label", "w").status == 0


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_a_model_from_python_with_categories_of_other_types_verifies(frame, form):
    table = pd.DataFrame(
        {
            "flag": frame.id % 2 == 0,
            "step": frame.id % 3 / 2,
            "day": pd.to_datetime(frame.id % 5 * 6, unit="h"),
        }
    )
    y = frame.id % 7
    rb.train({}, rb.Dataset(table.astype("category"), y), 3).save_model("m.ubj")
    for step, status in ((table.step, 0), (table.step * 2, 1)):
        getattr(table.assign(y=y, step=step), f"to_{form}")("own", index=False)
        assert run("verify", "m.ubj", "own", "--label", "y").status == status


def test_rows_without_a_label_are_an_error_that_names_the_flag(frame):
    frame.assign(y=frame.y.mask(frame.id >= 2990)).to_csv("gaps.csv", index=False)
    assert "10 row(s) with no label in 'y', from row 2990; pass --skip-unlabelled" in (
        train("m.json", data="gaps.csv").refusal()
    )
    frame[:2990].to_csv("data.csv", index=False)
    assert train("m.json", "--skip-unlabelled", data="gaps.csv").out == train("n.json").out
    assert run("verify", "m.json", "gaps.csv").status == 0


@pytest.mark.parametrize(
    ("more", "text"),
    [
        (["-p", "booster=gblinear"], "'booster' is 'gblinear', which reproboost does not"),
        (["-p", "eta"], "'eta' is not KEY=VALUE"),
        (["-p", "objective=reg:squarederror"], "3 classes, which reg:squarederror does not fit"),
        (["--drop", "absent"], "there is no column 'absent'; there are '<script>', "),
        (["--drop", "y"], "must all differ"),
        (["--weight", "kind"], "the weights in 'kind' are not numbers"),
        (["--weight", "$x$"], "column '$x$', row 0: a weight must be 0 or more"),
        (["--out", "absent/m.json"], "absent/m.json: No such file or directory"),
        (["--out", "data.csv"], "data.csv is also an input"),
        (["--rounds", "-1"], "is not a whole number"),
    ],
)
def test_a_refused_training_leaves_the_old_model(frame, more, text):
    Path("m.json").write_text("old")
    assert text in train("m.json", *more).refusal()
    assert Path("m.json").read_text() == "old"


def test_a_write_that_fails_leaves_the_old_model(frame, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    Path("m.json").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    assert train("m.json").refusal().endswith("m.json: No space left on device")
    assert {path.name: path.read_text()[:3] for path in Path().glob("*m*")} == {"m.json": "old"}


@pytest.mark.parametrize("name", ["m.json", "m.ubj"])
def test_a_truncated_model_or_a_missing_file_is_one_line(frame, name):
    train(name)
    whole = Path(name).read_bytes()
    for size in (0, 62, len(whole) // 2, len(whole) - 1):
        Path("cut").write_bytes(whole[:size])
        for ran in (run("verify", "cut", "data.csv"), run("diff", name, "cut")):
            assert ran.err == ran.refusal() + "\n"
            assert ran.err.startswith("reproboost: cut: not a valid XGBoost model")
    command = [sys.executable, "-m", "reproboost", "verify", name, "absent.csv"]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (ran.returncode, ran.stderr) == (
        2,
        "reproboost: absent.csv: No such file or directory\n",
    )


def test_users_text_stays_text_in_the_report_and_on_the_terminal(frame):
    train("<b>.json")
    frame.assign(**{SCRIPT: frame[SCRIPT] * 2}).to_csv("other.csv", index=False)
    train("b.json", data="other.csv")
    ran = run("diff", "<b>.json", "b.json", "--data", "data.csv", "--report", "page.html")
    assert ran.status == 1
    assert "classes flipped: " in ran.out
    page = Page("page.html")
    for text in (f"column '{SCRIPT}' has other values", "<b>.json", rb.digest("b.json")):
        assert text in page.text
    assert "svg" in page.tags
    assert not page.tags & {"script", "img", "b", "link"}
    assert all(link.startswith("#") for link in page.links)

    frame.assign(y=frame.kind).to_csv("other.csv", index=False)
    assert "\x1b" not in train("c.json", data="other.csv").err
    assert run("diff", "b.json", "b.json", "--report", "same.html").status == 0
    assert "The models are the same" in Page("same.html").text


def test_diff_compares_a_stock_model_and_unknown_categories(frame):
    train("a.json", "--drop", "id")
    own = frame[frame.kind != "a"]
    features = own[["$x$", "kind"]].astype({"kind": "category"})
    matrix = xgboost.DMatrix(features, own.y.astype("category").cat.codes, enable_categorical=True)
    xgboost.train({"objective": "multi:softprob", "num_class": 3}, matrix, 2).save_model("b.json")
    ran = run("diff", "a.json", "b.json", "--data", "data.csv", "--report", "page.html", "--json")
    assert (ran.json()["cause"], ran.json()["same"]) == ("intercept", False)
    assert 0.3 < ran.json()["flipped"] < 1
    assert f"unseen in training: {len(frame) - len(own)} cell(s) of column 'kind'" in ran.err


def test_a_terminal_gets_a_progress_bar(frame):
    assert "round" not in train("m.json").err.replace("rounds on", "")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "reproboost", "verify", "m.json", "data.csv"]
    subprocess.run(
        command,
        stderr=theirs,
        check=True,
        env=os.environ | {"TQDM_NCOLS": "80", "TQDM_NROWS": "20"},
    )
    assert b"5/5" in os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)


def test_cuts_are_exact_between_ours_and_near_stocks(frame, why_no_gpu):
    ran = run("cuts", "data.csv", "--max-bin", 16, "--weight", "w", "--plot", "p.svg", "--json")
    found = ran.json()
    assert (ran.status, found["categorical"]) == (0, {"kind": 3, "y": 3})
    assert found["skipped"] == ({"cuda": why_no_gpu} if why_no_gpu else {})
    column = found["columns"][0]
    assert (column["name"], column["bins"]["cpu"]) == (SCRIPT, 16)
    assert 0 < column["differences"]["xgboost"]["rank"] <= found["rank_margin"]
    assert why_no_gpu or column["differences"]["cuda"] == {
        "value": 0,
        "rank": 0,
        "verdict": "exact",
    }
    assert "script" not in Page("p.svg").tags
    assert ("cuda: skipped (no usable GPU" in run("cuts", "data.csv").out) == bool(why_no_gpu)


@pytest.mark.parametrize(
    ("source", "fault", "gap"),
    [
        ("cuda", lambda cuts: cuts + np.float32([0, 0.5, 0]), (0.5, 0.01)),
        ("xgboost", lambda cuts: cuts[:0], (50, 0.5)),
    ],
)
def test_wrong_cuts_fail_the_comparison(source, fault, gap, monkeypatch):
    real = compare_cuts._inner_cuts
    monkeypatch.setattr(
        compare_cuts,
        "_inner_cuts",
        lambda own, *rest: [fault(c) if own == source else c for c in real("cpu", *rest)],
    )
    pd.DataFrame({"x": range(100)}).to_csv("line.csv", index=False)
    ran = run("cuts", "line.csv", "--max-bin", 4, "--compare", f"cpu,{source}", "--json")
    found = ran.json()["columns"][0]["differences"][source]
    assert (ran.status, found["verdict"]) == (1, "differs")
    assert (found["value"], found["rank"]) == pytest.approx(gap, rel=0.03)


@pytest.mark.parametrize(
    ("table", "label", "column"),
    [("adult", "income", "education"), ("nycflights13", "arr_delay", "distance")],
)
def test_an_audit_of_a_real_table(table, label, column):
    path = Path(os.environ.get("REPROBOOST_TABLES", ""), f"{table}.csv.gz")
    if not path.exists():
        pytest.skip(f"needs {path.name} in the folder that REPROBOOST_TABLES names")
    options = ["--label", label, "--rounds", 6, "--skip-unlabelled", "-p", "subsample=0.8"]
    assert run("train", path, "--out", "a.json", *options).status == 0
    frame = pd.read_csv(path).sample(frac=1, random_state=0)
    frame.to_csv("shuffled.csv", index=False)
    assert run("verify", "a.json", "shuffled.csv").status == 0

    frame.to_parquet("copy.parquet")
    run("train", "copy.parquet", "--out", "b.json", *options)
    assert Path("a.json").read_bytes() == Path("b.json").read_bytes()
    run("train", "copy.parquet", "--out", "b.json", *options, "-p", "lambda=2")
    assert "lambda is 1 in A, but 2 in B" in run("diff", "a.json", "b.json").out
    assert (
        "[leaf 0.125] in B"
        in run("diff", "a.json", edited(Path("a.json"), Path("c.json"), edit_leaf)).out
    )

    frame.loc[0, column] = frame[column].max()
    frame.to_parquet("changed.parquet")
    ran = run("verify", "a.json", "changed.parquet")
    assert (ran.status, ran.out.split(": ")[1]) == (1, f"column '{column}' has other values\n")
    assert run("cuts", "copy.parquet").status == 0


@pytest.mark.parametrize("option", ["--drop=id", "--decimal=,"])
@pytest.mark.usefixtures("frame")
def test_diff_refuses_options_for_a_table_that_it_is_not_given(option):
    train("m.json")
    assert run("diff", "m.json", "m.json", option).refusal().endswith("need --data")
