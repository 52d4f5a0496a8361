"""Every shell block of the manual. Those that would take many minutes are run in part."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
ENVIRONMENT = Path(os.environ["REPROBOOST_ENV"])
WITH_THEIR_OWN_TESTS = ("claims", "tutorial")
AS_ONE_SCRIPT = ("c-api", "verifying")
# A step of .ci/full runs each of these whole.
BY_STEP = {
    r"pip install \"reproboost\[cli\] @ git": "install-git",
    r"tools/run tools/dist/build( |$)(?!--aarch64)": "wheel",
    r"tools/run tools/dist/build --aarch64": "aarch64-python",
    r"tools/run tools/dist/build_conda": "conda",
    r"tools/gpu_kit/pack|tar -xf kit": "gpu-kit",
    r"mkdocs build|pip install mkdocs": "browser",
    r"tools/run python tools/compile_commands": "clang-tidy",
}


def script_of(page):
    return "".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL))


COMMANDS = [
    pytest.param(command, id=f"{page.stem}: {command[:60]}")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if page.stem not in WITH_THEIR_OWN_TESTS + AS_ONE_SCRIPT
    for line in script_of(page).replace("\\\n", "").splitlines()
    if (command := re.sub(r"\s*#.*", "", line))
]


def shell(script, folder=ROOT, **variables):
    return subprocess.run(
        ["bash", "-euc", script],
        cwd=folder,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def succeeds(script, *arguments, **variables):
    ran = shell(script, *arguments, **variables)
    assert ran.returncode == 0, ran.stdout
    return ran.stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_works(command, tmp_path):
    if steps := [step for pattern, step in BY_STEP.items() if re.match(pattern, command)]:
        assert steps[0] in succeeds(".ci/full --list").split()
    elif found := re.match(r"tools/run bazel (?:test|run) (.*?)(?: -- .*)?$", command):
        succeeds(f"tools/run bazel build --nobuild {found[1]}")  # Its targets and options exist.
    elif command.endswith("tools/lint fix"):  # On a copy, as it changes files.
        copy = shutil.copytree(ROOT / "tools", tmp_path / "tools")
        (tmp_path / "untidy.py").write_text("x=1")
        succeeds(f"{copy}/lint fix", tmp_path)
        assert (tmp_path / "untidy.py").read_text() == "x = 1\n"
    elif "tools/bench/" in command and not command.endswith("stability.py"):
        # It understands all but the option that we add.
        assert "unrecognized arguments: --stop-here\n" in shell(f"{command} --stop-here").stdout
    elif "--write-baselines" in command:
        copy = shutil.copy(ROOT / shlex.split(command)[-1], tmp_path)
        succeeds(f"{command.rpartition(' ')[0]} {copy}")
        assert Path(copy).read_text() == (ROOT / shlex.split(command)[-1]).read_text()
    elif "reproboost check" in command and not re.search("--stage|--list", command):
        ran = shell(f"{command} --stage cuts --cfg u8")
        assert ran.returncode == 0 or "required, but no usable GPU" in ran.stdout, ran.stdout
    else:
        succeeds(command)


def test_the_c_examples_compile_and_run(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    script = re.sub(r"(?m)^g\+\+ .*", r"\g<0>\n./a.out", script_of(ROOT / "docs/c-api.md"))
    library = str(ENVIRONMENT / "lib")
    places = {"CPATH": str(ENVIRONMENT / "include"), "LIBRARY_PATH": library}
    assert "was the best of" in succeeds(script, tmp_path, **places, LD_LIBRARY_PATH=library)


def test_the_audit_commands_run(tmp_path):
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"age": random.integers(18, 70, 500), "hours": random.integers(5, 60, 500)})
    rows["income"] = np.where(rows.age + rows.hours > 80, ">50K", "<=50K")
    rows.to_csv(tmp_path / "adult.csv", index=False)
    rows[::-1].reset_index(drop=True).to_parquet(tmp_path / "shuffled.parquet")
    succeeds("reproboost train adult.csv --label income --out other.json", tmp_path)
    ran = shell(script_of(ROOT / "docs/verifying.md"), tmp_path)
    assert ran.returncode == 1  # From diff, as the two models differ.
    assert re.search(r"reproduced: \d+ rounds.*subsample", ran.stdout, re.DOTALL)
    assert (tmp_path / "audit.html").exists()
