import re
import subprocess
import sys
from pathlib import Path

import reproboost as rb

LIBRARY = Path(rb.__file__).with_name("libreproboost.so")
HEADER = LIBRARY.with_name("reproboost.h")


def test_the_library_needs_no_driver_and_nothing_from_the_environment():
    dynamic = subprocess.check_output(["readelf", "--dynamic", LIBRARY], text=True)
    needed = set(re.findall(r"Shared library: \[([^.]+)", dynamic))
    assert "libc" in needed
    assert needed <= {"libc", "libm", "libstdc++", "libgcc_s", "libgomp", "ld-linux-x86-64"} | {
        "libdl",
        "libpthread",
        "librt",
    }
    assert "PATH" not in dynamic


def exported_by(name):
    command = ["nm", "-D", "--defined-only", "-j", LIBRARY.with_name(name)]
    return set(subprocess.check_output(command, text=True).split())


def test_the_libraries_export_just_the_header_and_hold_no_emulator():
    declared = re.findall(r"RB_API [^(]*?(Rb\w+)\(", HEADER.read_text())
    assert "RbTrainerCreate" in declared
    assert exported_by(LIBRARY.name) == set(declared)
    assert (
        exported_by("libreproboost_updater.so") == exported_by("libreproboost_plugin.so") == set()
    )
    assert b"emulat" not in LIBRARY.read_bytes().replace(b"emulation", b"")


def test_the_header_is_plain_c():
    flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-xc"]
    subprocess.run(["g++", *flags, HEADER], check=True)


def test_demo_shows_one_model_where_stock_has_several(why_no_gpu):
    output = subprocess.check_output([sys.executable, "-m", "reproboost", "demo"], text=True)
    rows = re.findall(r"^(.+?) +([0-9a-f]{12}) .+? ([0-9a-f]{12}) ", output, re.MULTILINE)
    assert [row[0] for row in rows][:4] == ["as given", "shuffled rows", "1 thread", "3 threads"]
    assert len({row[1] for row in rows}) == 1
    assert rows[0][2] != rows[1][2]
    assert f"reproboost: 1 model(s) from {4 if why_no_gpu else 5} runs" in output
    assert (f"skipped ({why_no_gpu})" in output) == bool(why_no_gpu)
