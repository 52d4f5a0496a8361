"""tools/run and the steps and the counting of .ci/run."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

UTILITIES = [
    "bash",
    "uname",
    "realpath",
    "dirname",
    "sha256sum",
    "cut",
    "mkdir",
    "sed",
    "flock",
    "rm",
    "g++",
    "micromamba",
]


@pytest.mark.parametrize(
    ("absent", "line"),
    [
        ("g++", "tools/run: needs g++ 12 or later on PATH (Debian: apt install g++)"),
        ("micromamba", "tools/run: needs micromamba, mamba or conda on PATH"),
    ],
)
def test_a_missing_prerequisite_gets_one_line(absent, line, tmp_path):
    checkout = tmp_path / "checkout"
    (checkout / "tools").mkdir(parents=True)
    for script in ("tools/run", "tools/environment"):
        shutil.copy(script, checkout / "tools")
    (checkout / "environment.yml").write_text("dependencies:\n  - python\n")
    for name in UTILITIES:
        if name != absent and (path := shutil.which(name)):
            (tmp_path / name).symlink_to(path)
    result = subprocess.run(
        [checkout / "tools/run", "true"],
        env={"PATH": str(tmp_path), "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stdout, result.stderr) == (2, "", line + "\n")


def count(folder, steps):
    script = [sys.executable, "tools/ci/count_cases.py"]
    xml = folder / "overwritten by each step"
    event = {"testResult": {"testActionOutput": [{"name": "test.xml", "uri": xml.as_uri()}]}}
    for name, (status, cases) in steps.items():
        (folder / f"{name}.status").write_text(f"{status}\n")
        if cases is not None:
            xml.write_text(f"<testsuite>{cases}</testsuite>")
            (folder / f"{name}.events").write_text(f"{{}}\n{json.dumps(event)}\n")
            subprocess.run([*script, "keep", folder / f"{name}.events"], check=True)
    result = subprocess.run([*script, "total", folder], capture_output=True, text=True)
    return result.returncode, result.stdout.splitlines()[-1]


PASS = "<testcase/>"
SKIP = '<testcase><skipped message="no GPU"/></testcase>'
FAIL = "<testcase><failure/></testcase>"


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ({"tests": (0, PASS * 2 + SKIP), "ruff": (0, None)}, (0, "3 passed, 0 failed, 1 skipped")),
        ({"tests": (3, PASS + FAIL * 2)}, (1, "1 passed, 2 failed, 0 skipped")),
        ({"tests": (1, PASS)}, (1, "1 passed, 1 failed, 0 skipped")),
        ({"tests": (0, PASS), "ruff": (1, None)}, (1, "1 passed, 1 failed, 0 skipped")),
        ({"tests": (0, PASS * 3), "again": (0, SKIP)}, (0, "3 passed, 0 failed, 1 skipped")),
        ({"tests": (0, SKIP)}, (1, "0 passed, 0 failed, 1 skipped")),
    ],
    ids=["green", "failed cases", "failed build", "failed linter", "two runs", "only skips"],
)
def test_cases_are_counted_and_no_failure_is_lost(steps, expected, tmp_path):
    assert count(tmp_path, steps) == expected


def ci(folder, script, *arguments):
    """With a tools/run that only notes its arguments, and fails as a linter."""
    shutil.copytree(".ci", folder / ".ci", dirs_exist_ok=True)
    (folder / "tools").mkdir(exist_ok=True)
    (folder / "tools/run").write_text(f"""#!/bin/bash
        [[ $3 != */count_cases.py ]] || exec {sys.executable} '{Path.cwd()}'/"${{@:3}}"
        echo "$*" >>calls
        [[ $2 != tools/lint ]]
    """)
    (folder / "tools/run").chmod(0o755)
    return subprocess.run([folder / ".ci" / script, *arguments], capture_output=True, text=True)


def test_the_full_checks_start_with_the_quick_ones_and_the_manual_lists_them(tmp_path):
    quick, full = (ci(tmp_path, script, "--list").stdout.split() for script in ("run", "full"))
    assert quick[0] == "tests"
    assert full[: len(quick)] == quick != full
    page = Path("docs/contributing.md").read_text()
    unlisted = [step for step in full if f"`{step}`" not in page]
    assert unlisted == ["xgboost-3.2.0", "xgboost-3.3.0", "xgboost-3.4.1"]  # In a range there.


def test_named_steps_run_alone_and_a_failure_neither_stops_the_rest_nor_is_lost(tmp_path):
    result = ci(tmp_path, "full", "ruff", "install-git")
    assert (result.returncode, result.stdout.splitlines()[-1]) == (
        1,
        "1 passed, 1 failed, 0 skipped",
    )
    calls = (tmp_path / "calls").read_text().splitlines()
    assert calls == [
        "--no-build tools/lint ruff",
        "--no-build tools/dist/test_install git",
        "bazel shutdown",
    ]


def test_an_unknown_step_is_named_before_any_runs(tmp_path):
    result = ci(tmp_path, "run", "ruff", "threads")
    assert result.returncode == 2
    assert "there is no step 'threads'" in result.stderr
    assert not (tmp_path / "calls").exists()
