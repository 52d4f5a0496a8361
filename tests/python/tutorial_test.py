"""Runs the blocks of docs/tutorial.md, in their order."""

import re
from pathlib import Path

import matplotlib as mpl
from command import Page, run_in_shell

BLOCKS = re.findall(r"```(\w+)\n(.*?)```", Path("docs/tutorial.md").read_text(), re.DOTALL)


def test_it_ends_with_a_certificate_that_holds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mpl.use("agg")
    names, printed = {}, []
    for language, code in BLOCKS:
        if language == "python":
            exec(code, names)
        else:
            printed += run_in_shell(code).splitlines()
    digest = names["xgb"].digest(names["model"])
    assert re.fullmatch(rf"reproduced: \d+ rounds give {digest}", printed[0])
    assert printed[1] == "the certificate holds; signed with this key"
    assert not [line for line in printed if line.startswith("not checked")]
    assert digest in Page("report.html").text
    assert Path("orders.png").exists()
