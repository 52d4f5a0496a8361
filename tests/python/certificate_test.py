import base64
import hashlib
import json
import struct
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import xgboost
from command import Page, edit_leaf, edited, run
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from tables import InBatches, generate, mixed_frame, with_shuffled_categories
from workers import run_workers

import reproboost as rb

FRAME, Y = mixed_frame(rows=300)
DATA = rb.Dataset(FRAME, Y)


def write_keys(stem, key=None, encryption=None):
    key = key or ed25519.Ed25519PrivateKey.generate()
    private = key.private_bytes(
        pem.Encoding.PEM, pem.PrivateFormat.PKCS8, encryption or pem.NoEncryption()
    )
    public = key.public_key().public_bytes(pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo)
    Path(f"{stem}.pem").write_bytes(private)
    Path(f"{stem}.pub").write_bytes(public)
    return key


@pytest.fixture(autouse=True)
def key(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rb.train({"subsample": 0.8}, DATA, 3).save_model("m.json")
    own = write_keys("ours")
    assert rb.verify("m.json", DATA, certificate="c.json", key="ours.pem")
    return own


def load(name="c.json"):
    return json.loads(Path(name).read_text())


def sha256(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def test_it_is_an_in_toto_statement_signed_as_dsse_specifies(key):
    envelope = load()
    kind, payload = envelope["payloadType"].encode(), base64.b64decode(envelope["payload"])
    signed = b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload)
    key.public_key().verify(base64.b64decode(envelope["signatures"][0]["sig"]), signed)
    statement = json.loads(payload)
    assert (kind, statement["_type"]) == (
        b"application/vnd.in-toto+json",
        "https://in-toto.io/Statement/v1",
    )
    assert statement["subject"] == [{"name": "m.json", "digest": {"sha256": sha256("m.json")}}]
    facts = statement["predicate"]
    assert (facts["verdict"], facts["model"]["digest"]) == ("reproduced", rb.digest("m.json"))
    assert facts["model"]["training"][0]["params"]["subsample"] == "0.8"
    assert facts["versions"]["reproboost"] == rb.__version__
    assert facts["platform"]["implementation"].startswith("cpu:")

    other_order = rb.Dataset(with_shuffled_categories(FRAME)[::-1], Y[::-1])
    found = rb.check_certificate("c.json", "m.json", key="ours.pub", data=other_order)
    assert (bool(found), found.signature, found.not_checked, found.statement) == (
        True,
        "valid",
        [],
        statement,
    )
    assert "the training data" in rb.check_certificate("c.json", "m.json").not_checked[0]


def test_a_tables_columns_go_by_their_names():
    def holds(frame):
        return bool(rb.check_certificate("c.json", "m.json", data=rb.Dataset(frame, Y)))

    assert holds(FRAME.iloc[:, ::-1])
    assert not holds(FRAME.rename(columns={"x": "b", "b": "x"}))
    assert not holds(FRAME.rename(columns={"x": "other"}))


def rewrite(change):
    envelope = load()
    change(envelope)
    Path("c.json").write_text(json.dumps(envelope))


def change_statement(envelope):
    payload = base64.b64decode(envelope["payload"]).replace(b'"0.8"', b'"0.9"')
    envelope["payload"] = base64.b64encode(payload).decode()


def set_attribute(learner):
    learner["attributes"]["best_iteration"] = "0"


@pytest.mark.parametrize(
    ("spoil", "signature", "text"),
    [
        (lambda: edited(Path("m.json"), Path("m.json"), edit_leaf), "valid", "has other trees"),
        (
            lambda: edited(Path("m.json"), Path("m.json"), set_attribute),
            "valid",
            "edited elsewhere",
        ),
        (lambda: Path("m.json").write_text("{}"), "valid", "is not a valid XGBoost model"),
        (lambda: rewrite(change_statement), "invalid", "has been changed since this key signed"),
        (lambda: rewrite(lambda own: own.update(payloadType="x")), "invalid", "has been changed"),
        (lambda: write_keys("ours"), "invalid", "not signed with this key"),
        (lambda: rewrite(lambda own: own.update(signatures=[])), "absent", "is not signed"),
        (lambda: rb.verify("m.json", DATA, certificate="c.json"), "absent", "is not signed"),
    ],
)
def test_whatever_has_changed_is_named(spoil, signature, text):
    spoil()
    found = rb.check_certificate("c.json", "m.json", key="ours.pub")
    assert (bool(found), found.signature) == (False, signature)
    assert text in found.findings[0]
    assert (found.statement is None) == (signature != "valid")
    ran = run("check-certificate", "c.json", "m.json", "--key", "ours.pub")
    assert (ran.status, ran.out) == (1, f"{found}\n")


def test_without_a_key_nothing_is_reported_as_signed():
    assert rb.check_certificate("c.json", "m.json").signature == "not checked"
    rewrite(change_statement)
    assert rb.check_certificate("c.json", "m.json").findings == [
        "the statement misstates the model's training"
    ]
    rb.verify("m.json", DATA, certificate="c.json")
    rewrite(lambda own: own.update(signatures=[{"keyid": "a", "sig": "AA=="}]))
    found = rb.check_certificate("c.json", "m.json")
    assert (bool(found), found.signature) == (True, "absent")
    assert "not signed" in str(found)


def test_a_certificate_of_a_failure_does_not_hold():
    assert not rb.verify("m.json", rb.Dataset(FRAME, Y + 1), certificate="c.json", key="ours.pem")
    found = rb.check_certificate("c.json", "m.json", key="ours.pub")
    assert found.findings == ["its verdict is 'other data': the label has other values"]


@pytest.mark.parametrize(
    "contents",
    [
        "",
        "[]",
        "{}",
        "[" * 100_000,
        '{"payload": 5}',
        '{"payload": "e30=", "payloadType": "x", "signatures": []}',
    ],
    ids=range(6),
)
def test_what_is_no_certificate_cannot_be_checked(contents):
    Path("c.json").write_text(contents)
    assert (
        "certificate is damaged, or is none"
        in run("check-certificate", "c.json", "m.json").refusal()
    )


def test_bad_keys_and_places_are_refused_before_the_training(monkeypatch):
    write_keys("curve", ec.generate_private_key(ec.SECP256R1()))
    write_keys("locked", encryption=pem.BestAvailableEncryption(b"secret"))
    before = Path("c.json").read_bytes()
    for options, text in [
        ({"key": "ours.pub"}, "is a public key"),
        ({"key": "curve.pem"}, "not an Ed25519 key"),
        ({"key": "m.json"}, "is not a private key"),
        ({"key": "locked.pem"}, "put its passphrase in REPROBOOST_KEY_PASSPHRASE"),
        ({"key": "ours.pem", "certificate": None}, "a key is for signing a certificate"),
        ({"key": "ours.pem", "certificate": "ours.pem"}, "also an input"),
        ({"certificate": "m.json"}, "also an input"),
        ({"report": "c.json"}, "a file each"),
    ]:
        with pytest.raises(ValueError, match=text):
            rb.verify("m.json", None, **{"certificate": "c.json"} | options)
    with pytest.raises(TypeError, match="save the model"):
        rb.verify(xgboost.Booster(model_file="m.json"), DATA, certificate="c.json")
    with pytest.raises(ValueError, match="is a private key"):
        rb.check_certificate("c.json", "m.json", key="ours.pem")
    assert Path("c.json").read_bytes() == before
    monkeypatch.setenv("REPROBOOST_KEY_PASSPHRASE", "secret")
    rb.verify("m.json", DATA, certificate="c.json", key="locked.pem")
    assert rb.check_certificate("c.json", "m.json", key=Path("locked.pub").read_bytes())


def hash_of(data, model="m.json", name="h.json"):
    rb.verify(model, data, certificate=name)
    return load(name)["predicate"]["data"][0]["rows_sha256"]


def test_the_hash_of_the_rows_is_the_documented_one():
    weight, rows = np.arange(300) % 3, []
    for (_, row), label, own in zip(FRAME.iterrows(), Y, weight, strict=True):
        text = b""
        for rank, (name, value) in enumerate(row.items()):
            if isinstance(value, str):
                text += struct.pack("<cIQ", b"t", rank, len(value.encode())) + value.encode()
            elif not pd.isna(value):
                text += (
                    struct.pack("<cIq", b"i", rank, int(value))
                    if name == "zip"
                    else struct.pack("<cIf", b"n", rank, value)
                )
        rows += [
            hashlib.sha256(text + struct.pack("<cfcf", b"y", label, b"w", own)).digest()
        ] * bool(own)
    head = struct.pack("<Q17s3Q", 17, b"reproboost rows 1", 6, 0, 0)
    expected = hashlib.sha256(head + b"".join(sorted(rows))).hexdigest()
    assert hash_of(rb.Dataset(FRAME, Y, weight=weight)) == expected


def test_it_follows_the_rows_and_nothing_else(tmp_path):
    x, y = generate(rows=300)
    qid, present = np.arange(300) // 10, ~np.isnan(x)
    model = rb.train({}, rb.Dataset(x, y), 1).save_raw()
    expected = hash_of(rb.Dataset(x, y), model)
    for same in (
        rb.Dataset(np.asfortranarray(x[::-1], float), y[::-1], weight=np.ones(300)),
        rb.Dataset(scipy.sparse.csr_matrix((x[present], np.nonzero(present)), x.shape), y),
        rb.Dataset(InBatches(7, str(tmp_path / "cache"), data=x, label=y)),
    ):
        assert hash_of(same, model) == expected
    on_workers = run_workers(3, lambda r: hash_of(rb.Dataset(x[r::3], y[r::3]), model, f"{r}.json"))
    assert on_workers == [expected] * 3
    by_query = hash_of(rb.Dataset(x, y, qid=qid), model)
    assert hash_of(rb.Dataset(x[::-1], y[::-1], qid=qid), model) == by_query

    twice = np.r_[:300, 0, 0]
    others = [
        rb.Dataset(x, np.roll(y, 1)),
        rb.Dataset(x[:, ::-1], y),
        rb.Dataset(np.nan_to_num(x), y),
        rb.Dataset(x[twice], y[twice]),
        rb.Dataset(x, base_margin=y),
        rb.Dataset(x, y, row_id=np.arange(300)),
        rb.Dataset(x, y, qid=np.roll(qid, 1)),
        rb.Dataset(x, y, feature_weights=np.ones(6)),
        rb.Dataset(x, y, label_lower_bound=y**2, label_upper_bound=y**2),
    ]
    assert len({expected, by_query, *(hash_of(own, model) for own in others)}) == len(others) + 2


def test_the_command_hashes_the_files_and_finds_their_copies():
    table = FRAME.assign(y=Y, size=FRAME["size"].cat.codes)
    table[:200].to_csv("t.csv", index=False)
    table[200:].to_parquet("valid", partition_cols=["size"])
    run(
        "train",
        "t.csv",
        "--label",
        "y",
        "--valid",
        "valid",
        "--early-stopping",
        2,
        "--out",
        "m.ubj",
    )
    assert (
        run("verify", "m.ubj", "t.csv", "--valid", "valid", "--certificate", "c.json").status == 0
    )
    training, evaluation = load()["predicate"]["data"]
    assert (training["name"], training["digest"], training["rows"]) == (
        "t.csv",
        {"sha256": sha256("t.csv")},
        200,
    )
    parts = sorted(Path("valid").rglob("*.parquet"))
    listing = "".join(f"{sha256(own)}  {own.relative_to('valid')}\n" for own in parts)
    assert evaluation["digest"] == {"dirHash": hashlib.sha256(listing.encode()).hexdigest()}

    copy = pd.read_csv("t.csv", float_precision="round_trip").iloc[::-1, ::-1]
    copy.to_parquet("copy.parquet")
    ran = run("check-certificate", "c.json", "m.ubj", "--data", "copy.parquet", "--data", "valid")
    assert ran.status == 0
    assert "copy.parquet has the rows of the certified training data" in ran.out
    assert "valid is the file of the certified evaluation data" in ran.out
    copy.assign(x=copy.x.mask(copy.index == 7, 9)).to_parquet("copy.parquet")
    ran = run("check-certificate", "c.json", "m.ubj", "--data", "copy.parquet", "--json")
    assert (ran.status, ran.json()["findings"]) == (
        1,
        ["copy.parquet has other rows or columns than any table that was certified"],
    )


@pytest.mark.parametrize(
    ("shift", "headline"), [(0, "The model was reproduced"), (1, "Not reproduced")]
)
def test_the_report_leads_with_the_verdict_and_keeps_names_as_text(shift, headline):
    names = [
        '"><script>alert(1)</script>',
        "<img src=x onerror=alert(1)>",
        "$\\frac{$",
        "\u202eevil",
    ]
    table = FRAME.iloc[:, :4].set_axis(names, axis=1).assign(y=Y)
    table.to_csv("t.csv", index=False)
    run("train", "t.csv", "--label", "y", "--rounds", 5, "--out", "<b>.json")
    table.assign(y=Y + shift).to_csv("t.csv", index=False)
    assert run("verify", "<b>.json", "t.csv", "--report", "page.html").status == shift
    page = Page("page.html")
    parts = [headline, "Data", "Parameters", "Learning curve", "Which columns matter", "<b>.json"]
    places = [page.text.index(part) for part in parts]
    assert places == sorted(places)
    assert all(name in page.text for name in [*names[:3], "\\u202eevil"])
    assert ("svg" in page.tags) == (shift == 0)
    assert not page.tags & {"script", "img", "link"}
    assert all(link.startswith("#") for link in page.links)


def test_a_report_of_a_booster_has_the_importances_that_xgboost_finds():
    model = xgboost.Booster(model_file="m.json")
    assert rb.verify(model, DATA, report="page.html")
    gains = model.get_score(importance_type="total_gain")
    assert f"x{gains['x'] / sum(gains.values()):.1%}" in Page("page.html").text
