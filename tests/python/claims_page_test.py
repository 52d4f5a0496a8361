"""Runs the commands of docs/claims.md, as they stand there."""

import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from command import Page, run, run_in_shell

COMMANDS = "".join(re.findall(r"```sh\n(.*?)```", Path("docs/claims.md").read_text(), re.DOTALL))
TABLE = "bemtpl97.csv.gz"


def generated(rows=20_000):
    """With the columns that the page names, for where the real table is not."""
    random = np.random.default_rng(0)
    expo, bm = random.integers(1, 366, rows) / 365, random.integers(0, 23, rows)
    nclaims = random.poisson(expo * (0.1 + bm / 30))
    given_away = {"claim": np.sign(nclaims), "amount": nclaims * 1e3, "average": np.nan}
    others = {"bm": bm, "fuel": random.choice(["diesel", "gasoline"], rows)}
    return pd.DataFrame({"id": range(rows), "expo": expo, "nclaims": nclaims} | given_away | others)


@pytest.mark.parametrize("source", ["generated", "real"])
def test_the_commands_end_with_a_certificate_that_holds(source, tmp_path, monkeypatch):
    real = Path(os.environ.get("REPROBOOST_TABLES", ""), TABLE).resolve()
    if source == "generated":
        generated().to_csv(tmp_path / TABLE, index=False)
    elif real.exists():
        (tmp_path / TABLE).symlink_to(real)
    else:
        pytest.skip(f"needs {TABLE} in the folder that REPROBOOST_TABLES names")
    printed = run_in_shell(COMMANDS, tmp_path)

    digest, verified, *checked = printed.splitlines()
    assert re.fullmatch(rf"reproduced: \d+ rounds give {digest}", verified)
    assert checked == [
        "the certificate holds; signed with this key",
        f"right: the model is the certified file, with the digest {digest}",
        "right: train.csv has the rows of the certified training data",
        "right: valid.csv is the file of the certified evaluation data",
    ]
    monkeypatch.chdir(tmp_path)
    assert "Early stopping chose round" in Page("claims.html").text
    valid, expected = pd.read_csv("valid.csv"), pd.read_csv("expected.csv")
    assert expected.id.equals(valid.id)
    assert expected.prediction.sum() == pytest.approx(valid.nclaims.sum(), rel=0.06)

    valid.assign(expo=2 * valid.expo).to_csv("longer.csv", index=False)
    run("predict", "claims.json", "longer.csv", "--out", "twice.csv")
    np.testing.assert_allclose(pd.read_csv("twice.csv").prediction, 2 * expected.prediction, 1e-4)
