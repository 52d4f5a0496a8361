import re
from pathlib import Path

import pytest

import reproboost as rb

PAGES = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
EXAMPLES = [
    pytest.param(code, id=page.name)
    for page in PAGES
    for code in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_examples_run_and_their_assertions_hold(code):
    assert "assert " in code
    exec(code, {})


def test_documented_defaults_and_aliases_are_the_engines():
    data = rb.Dataset([[row * 7 % 300, row % 11] for row in range(900)], range(900))
    expected = rb.digest(rb.train({}, data))
    page = Path("docs/parameters.md").read_text()
    rows = re.findall(r"^\| `(\w+)` \| (?:`(\w+)` )?\| `?([^|` ]+)`? \|", page, re.MULTILINE)
    assert len(rows) == 15
    for name, alias, default in rows:
        value = None if default == "fitted" else default
        assert rb.digest(rb.train({name: value, alias or name: value}, data)) == expected, name
