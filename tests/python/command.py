"""The command line, run in this process."""

import contextlib
import html.parser
import io
import json
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from reproboost.__main__ import main


@dataclass(frozen=True)
class Ran:
    status: int
    out: str
    err: str

    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    def refusal(self):
        assert (self.status, self.out) == (2, "")
        return self.err.splitlines()[-1]


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as leaving:
            status = leaving.code
    return Ran(status, out.getvalue(), err.getvalue())


def run_in_shell(commands, folder=None):
    """What they print, with `python` and `reproboost` as in this process."""
    script = f"""
        reproboost() {{ python -m reproboost "$@"; }}
        PATH={shlex.quote(str(Path(sys.executable).parent))}:$PATH
    """
    return subprocess.check_output(["bash", "-euc", script + commands], cwd=folder, text=True)


def edited(model, destination, change):
    """A copy of a JSON model file, with `change` made to its learner."""
    contents = json.loads(model.read_text())
    change(contents["learner"])
    destination.write_text(json.dumps(contents, ensure_ascii=False))
    return destination


def edit_leaf(learner, index=2):
    tree = learner["gradient_booster"]["model"]["trees"][index]
    tree["split_conditions"][tree["left_children"].index(-1)] = 0.125


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), set(), ""
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links |= {value for name, value in attributes if name.endswith(("src", "href"))}

    def handle_data(self, data):
        self.text += data
