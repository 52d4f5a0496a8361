import re
import subprocess
import sys


def test_the_libraries_are_matched_well_enough_to_reach_one_error():
    command = [sys.executable, "tools/bench/bench.py", "sampled", "--scale=0.03", "--rounds=10"]
    output = subprocess.check_output([*command, "--repeats=1", "--threads=1"], text=True)
    errors = dict(re.findall(r"^  (\w+), .* ([\d.]+)$", output, re.MULTILINE))
    assert list(errors) == ["reproboost", "xgboost", "lightgbm"]
    assert max(map(float, errors.values())) < 1.03 * min(map(float, errors.values()))
