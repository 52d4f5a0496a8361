"""Models that earlier releases stored. If one of these fails, mend the code and not the file."""

import json

import pytest
import xgboost
from cases import (
    AMOUNT,
    CASES,
    CERTIFIED,
    COMMANDS,
    FRAME,
    HERE,
    ROWS_FILE,
    SAMPLED,
    is_loadable,
    run_command,
)

import reproboost as rb

STORED = {
    listing.with_name(name): digest
    for listing in sorted(HERE.glob("releases/*/digests"))
    for name, digest in json.loads(listing.read_text()).items()
}
FROM_PYTHON = [path for path in STORED if path.name in CASES]


def pins_of(path):
    return {"algorithm_version": rb.manifest(path)["algorithm_version"]}


def each(paths):
    skip = pytest.mark.skip(reason="the installed XGBoost cannot load it")
    cases = [pytest.param(path, marks=[] if is_loadable(path.name) else skip) for path in paths]
    return pytest.mark.parametrize("path", cases, ids=lambda p: f"{p.parent.name}/{p.name}")


def test_this_version_has_stored_every_case():
    own = {path.name for path in STORED if path.parent.name == rb.__version__}
    assert own == {*CASES, *COMMANDS}


@each(STORED)
def test_it_opens_with_its_digest_and_its_whole_manifest(path):
    booster = xgboost.Booster(model_file=path)
    assert rb.digest(path) == rb.digest(booster) == STORED[path]
    assert rb.manifest(path).items() >= json.loads(booster.attr("reproboost_manifest")).items()


@each(FROM_PYTHON)
def test_it_verifies(path):
    result = rb.verify(path, **CASES[path.name][1])
    assert (result.verdict, result.digest) == ("reproduced", STORED[path])


@each(FROM_PYTHON)
def test_the_same_program_still_trains_it(path):
    difference = rb.diff(path, CASES[path.name][0](pins_of(path)))
    assert (difference.digests, difference.cause) == ([STORED[path]] * 2, None)


@each([path for path in STORED if path.name in COMMANDS])
def test_the_command_verifies_it_with_no_options(path):
    assert STORED[path] in run_command("verify", path, ROWS_FILE)


@each([path for path in STORED if path.name == CERTIFIED])
def test_its_certificates_still_hold(path):
    folder = path.with_name("certificates")
    assert rb.check_certificate(folder / "plain.json", path).findings == []
    rows = ["--key", folder / "public.pem", "--data", ROWS_FILE]
    answer = run_command("check-certificate", folder / "signed.json", path, *rows)
    assert answer.startswith("the certificate holds; signed with this key")
    assert rb.check_certificate(folder / "plain.json", path.with_name("command.json")).findings


@each([path for path in STORED if path.name == "binary_logistic.json"])
def test_it_resumes_as_if_never_stopped(path):
    data, params = CASES[path.name][1]["dataset"], {**SAMPLED, "objective": "binary:logistic"}
    whole = rb.train(params | pins_of(path), data, 5)
    difference = rb.diff(rb.train(params, data, 3, xgb_model=path), whole)
    assert (bool(difference), difference.cause) == (False, None)


@each([path for path in STORED if path.name == "stopped.ubj"])
def test_it_remembers_that_it_has_stopped(path):
    data, held_out = CASES[path.name][1]["dataset"], rb.Dataset(FRAME[80:], AMOUNT[80:])
    resumed = rb.train(
        SAMPLED, data, 1, xgb_model=path, evals=[(held_out, "test")], early_stopping_rounds=1
    )
    assert rb.digest(resumed) == STORED[path]
