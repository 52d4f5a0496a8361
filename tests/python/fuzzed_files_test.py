"""Damaged copies of each kind of file that Python reads. Each is used, or refused with a cause.

FUZZED_FILES sets how many are tried of each.
"""

import base64
import json
import os
import random
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from command import run
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from reproboost.__main__ import _differs
from reproboost._cli.options import parser

COUNT = int(os.environ.get("FUZZED_FILES", 200))
AWKWARD_BYTES = [
    *(bytes([byte]) for byte in b"\0\xff\n\r\t ,;\"'{}[]:=#.-e"),
    *(b"\xef\xbb\xbf", b"\xc3", b"nan", b"1e999", b"9" * 30, b"null", b"\\u0000", b"\\ud800"),
]
AWKWARD_VALUES = [
    None,
    True,
    0,
    -1,
    2**70,
    1.5,
    "",
    "x",
    "\0",
    "\ud800",
    [],
    [[]],
    [1],
    {},
    {"a": 1},
]


def with_edited_bytes(contents, draws):
    edited = bytearray(contents)
    for _ in range(draws.randint(1, 3)):
        start = draws.randrange(len(edited) + 1)
        stretch = slice(start, start + draws.choice([0, 1, 1, 8, len(edited)]))
        other = draws.randrange(len(contents))
        edited[stretch] = draws.choice([b"", contents[other : other + 9], *AWKWARD_BYTES])
    return bytes(edited)


def with_edited_value(contents, draws):
    document = json.loads(contents)
    places, pending = [], [document]
    while pending:
        parent = pending.pop()
        for key in parent if isinstance(parent, dict) else range(len(parent)):
            places.append((parent, key))
            pending += [parent[key]] if isinstance(parent[key], dict | list) else []
    parent, key = draws.choice(places)
    if draws.random() < 0.2:
        del parent[key]
    else:
        parent[key] = draws.choice(AWKWARD_VALUES)
    return json.dumps(document).encode()


def with_edited_json(contents, draws):
    return draws.choice([with_edited_bytes, with_edited_value, with_edited_value])(contents, draws)


def with_edited_envelope(contents, draws):
    if draws.random() < 0.5:
        return with_edited_json(contents, draws)
    envelope = json.loads(contents)
    payload = with_edited_json(base64.b64decode(envelope["payload"]), draws)
    return json.dumps(envelope | {"payload": base64.b64encode(payload).decode()}).encode()


def with_edited_recipe(contents, draws):
    model = json.loads(contents)
    attributes = model["learner"]["attributes"]
    recipe = with_edited_json(attributes["reproboost_recipe"].encode(), draws)
    attributes["reproboost_recipe"] = recipe.decode(errors="replace")
    return json.dumps(model, ensure_ascii=False).encode()


TRAIN = "train {} --label y --rounds 1 -p nthread=1 --out new.json"
CHECK = "check-certificate {} model.json --data rows.parquet"
# By file: how to damage it, and the command that reads it.
FILES = {
    "rows.csv": (with_edited_bytes, TRAIN),
    "rows.tsv": (with_edited_bytes, TRAIN),
    "rows.jsonl": (with_edited_bytes, TRAIN),
    "rows.libsvm": (with_edited_bytes, "train {} --rounds 1 --out new.json"),
    "rows.xlsx": (with_edited_bytes, TRAIN),
    "rows.parquet": (with_edited_bytes, TRAIN),
    "params.toml": (with_edited_bytes, f"{TRAIN.format('rows.csv')} --params {{}}"),
    "params.json": (with_edited_json, f"{TRAIN.format('rows.csv')} --params {{}}"),
    "model.json": (with_edited_recipe, "predict {} rows.csv --out predictions.csv"),
    "plain.cert": (with_edited_json, CHECK),
    "signed.cert": (with_edited_envelope, CHECK),
    "keyed.cert": (with_edited_envelope, f"{CHECK} --key public.pem"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    index = np.arange(12)
    rows = pd.DataFrame({"a": index / 4, "town": ["York", 'Å "re"', None] * 4, "e": 1 + index % 2})
    rows["y"] = index % 3
    rows.to_csv(folder / "rows.csv", index=False)
    rows.to_csv(folder / "rows.tsv", index=False, sep="\t", decimal=",")
    rows.to_json(folder / "rows.jsonl", orient="records", lines=True)
    rows.to_excel(folder / "rows.xlsx", index=False)
    rows.to_parquet(folder / "rows.parquet")
    (folder / "rows.libsvm").write_text("".join(f"{i % 3} 1:{i} 3:0.5 # x\n" for i in index))
    (folder / "params.toml").write_text(
        "max_depth = 1\neta = 0.5\nmonotone_constraints = {a = 1}\n"
    )
    params = {"max_depth": 1, "eval_metric": ["mae"], "interaction_constraints": [["a", "e"]]}
    (folder / "params.json").write_text(json.dumps(params | {"monotone_constraints": {"a": 1}}))

    key, pem = Ed25519PrivateKey.generate(), serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    public = key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo)
    (folder / "private.pem").write_bytes(private)
    (folder / "public.pem").write_bytes(public)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for command in [
            "train rows.csv --label y --exposure e --rounds 1 --out model.json",
            "verify model.json rows.csv --certificate plain.cert",
            "verify model.json rows.csv --certificate signed.cert --key private.pem",
            "verify model.json rows.csv --certificate keyed.cert --key private.pem",
        ]:
            assert run(*command.split()).status == 0
    return folder


def succeeds(command):
    """What the command line shows as a cause is caught here. Anything else is a fault of ours."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return not _differs(parser().parse_args(command.split()))
    except (ValueError, OSError) as error:
        if isinstance(error, UnicodeError) or not str(error):
            raise
        return False


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_copy_is_used_or_refused_with_a_cause(name, folder, monkeypatch):
    monkeypatch.chdir(folder)
    damage, command = FILES[name]
    assert succeeds(command.format(name))
    contents, copy, refused = Path(name).read_bytes(), Path(f"damaged.{name}"), 0
    for seed in range(COUNT):
        copy.write_bytes(damage(contents, random.Random(seed)))
        try:
            refused += not succeeds(command.format(copy))
        except Exception as error:
            error.add_note(f"seed {seed}: {copy.read_bytes()[:600]}")
            raise
    assert refused > COUNT / 10
