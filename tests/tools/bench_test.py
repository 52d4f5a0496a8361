import re
import subprocess
import sys
from pathlib import Path


def test_the_libraries_are_matched_well_enough_to_reach_one_error(tmp_path):
    command = [sys.executable, "tools/bench/bench.py", "sampled", "--scale=0.03", "--rounds=10"]
    trainers, plot = ["reproboost", "xgboost", "lightgbm"], tmp_path / "times.svg"
    command += ["--repeats=1", "--threads=1", f"--plot={plot}", "--trainers", *trainers]
    output = subprocess.check_output(command, text=True)
    errors = dict(re.findall(r"^  (\w+): .* ([\d.]+)$", output, re.MULTILINE))
    assert list(errors) == trainers
    assert "LightGBM" in plot.read_text()
    assert max(map(float, errors.values())) < 1.03 * min(map(float, errors.values()))


def test_the_guarantee_page_has_the_verdicts_that_the_script_finds():
    def rows(text):
        """How many classes flip depends on the peers' libm."""
        return re.findall(r"^\|.*", re.sub(r"[\d.]+% flip", "flip", text), re.MULTILINE)

    found = rows(subprocess.check_output([sys.executable, "tools/bench/stability.py"], text=True))
    section = Path("docs/guarantee.md").read_text().split("## Beside")[1].split("\n## ")[0]
    assert found == rows(section)
    assert {row.split(" | ")[1] for row in found[2:]} == {"Same"}
