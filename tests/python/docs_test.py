import re
from pathlib import Path

import pytest
from versions import needs_updater

PAGES = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
PAGES = [page for page in PAGES if page.stem not in ("spark", "tutorial")]  # Tested elsewhere.
EXAMPLES = [
    pytest.param(code, id=page.name, marks=[needs_updater] * ("load_updater()" in code))
    for page in PAGES
    for code in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_examples_run_and_their_assertions_hold(code):
    assert "assert " in code
    exec(code, {})
