"""The conformance driver as users run it."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DRIVER = Path("src/conformance/reproboost-check")


@pytest.mark.parametrize("backend", ["cpu", "cuda-emulated", "cuda"])
@pytest.mark.parametrize(
    "options",
    # The other stages have the same goldens under both versions.
    [[], ["--algorithm-version=1", "--stage=model,evaluation"]],
    ids=["default", "version 1"],
)
def test_this_machine_gives_the_reference_bits(backend, options, tmp_path):
    # From a copy, with no paths set: the one file is all that it needs.
    command = [shutil.copy(DRIVER, tmp_path), "--backend", backend, "--json", *options]
    environment = {"OMP_WAIT_POLICY": "passive"}
    result = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True)
    cases = json.loads(result.stdout)["cases"]
    if backend == "cuda" and all(case["state"] == "SKIPPED" for case in cases):
        assert result.returncode == 2
        pytest.skip(cases[0]["reason"])
    assert [case for case in cases if case["state"] in ("FAILED", "UNIMPLEMENTED")] == []
    assert result.returncode == 0


def test_the_driver_needs_only_the_c_library():
    dynamic = subprocess.check_output(["readelf", "--dynamic", DRIVER], text=True)
    needed = set(re.findall(r"Shared library: \[([^.]+)", dynamic))
    assert {"libc"} <= needed <= {"libc", "libm", "libdl", "libpthread", "librt", "ld-linux-x86-64"}


def test_reproboost_check_passes_on_its_arguments_and_status(tmp_path):
    shutil.copytree("src/python/reproboost", tmp_path / "reproboost")
    shutil.copy(DRIVER, tmp_path / "reproboost")
    command = [sys.executable, "-m", "reproboost", "check", "--stage=cuts", "--cfg=u8"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0
    assert re.search(r"^PASSED +cuts +u8 +cpu:scalar$", result.stdout, re.MULTILINE)
    command.append("--skip-impl=cpu,cuda,cuda-emulated")
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 2


@pytest.mark.parametrize(
    "flag",
    [
        "-ffast-math",
        "-Ofast",
        "-funsafe-math-optimizations",
        "-ffinite-math-only",
        "-freciprocal-math",
        "-fno-signed-zeros",
        "-mfpmath=387",
    ],
)
def test_a_build_with_loose_arithmetic_does_not_compile(flag):
    command = [
        "g++",
        "-fsyntax-only",
        "-xc++",
        "-include",
        "src/runtime/host_device.h",
        "/dev/null",
    ]
    subprocess.run(command, check=True)
    result = subprocess.run([*command, flag], capture_output=True, text=True)
    assert result.returncode != 0
    assert "reproboost needs IEEE arithmetic" in result.stderr
