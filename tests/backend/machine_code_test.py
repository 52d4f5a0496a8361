"""What nvcc has made of the kernels, which needs no GPU to read."""

import functools
import re
import subprocess
from pathlib import Path

import pytest

OBJECTS = Path("src/backend/cuda/objects")
TOOLS = Path("../disassembler").absolute()
FORBIDDEN = {
    "fused": r"\b(fma|mad)(\.\w+)*\.(b?f16|f32|f64)",
    # Without a rounding mode, ptxas may fuse these later.
    "fusable": r"\b(add|sub|mul)\.(f32|f64)",
    "flushed": r"\.ftz\b",
    "approximate": r"\.approx\b|\bdiv\.full",
    "float atomic": r"\b(atom|red)(\.[\w:]+)*\.(b?f16|f32|f64)",
}


def dump(path, *options):
    command = [TOOLS / "cuobjdump", *options, path]
    return subprocess.run(command, env={"PATH": str(TOOLS)}, capture_output=True, text=True).stdout


@functools.cache
def ptx():
    return "".join(dump(path, "--dump-ptx") for path in OBJECTS.glob("*.o"))


@pytest.mark.parametrize("kind", FORBIDDEN)
def test_the_ptx_has_no_instruction_that_could_change_a_bit(kind):
    assert "div.rn.f64" in ptx()
    assert re.findall(r"\.entry \w*GradientKernel", ptx())
    assert [line for line in ptx().splitlines() if re.search(FORBIDDEN[kind], line)] == []


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("fused", "fma.rn.f32 %f4, %f1, %f2, %f3;"),
        ("fusable", "mul.f64 %fd3, %fd1, %fd2;"),
        ("flushed", "add.rn.ftz.f32 %f3, %f1, %f2;"),
        ("approximate", "ex2.approx.f32 %f2, %f1;"),
        ("approximate", "div.full.f32 %f3, %f1, %f2;"),
        ("float atomic", "atom.global.add.f32 %f2, [%rd1], %f1;"),
        ("float atomic", "red.shared::cta.add.f64 [%r1], %fd1;"),
    ],
)
def test_such_an_instruction_would_be_found(kind, line):
    assert re.search(FORBIDDEN[kind], line)


def test_no_kernel_spills_registers():
    logs = "".join(path.read_text() for path in OBJECTS.glob("*.log"))
    kernels = re.findall(r"properties for (\S+)\n.* (\d+) bytes spill stores", logs)
    assert any("HistogramKernel" in name for name, _ in kernels)
    # The others are CUB's.
    assert [
        name for name, spilt in kernels if spilt != "0" and name.startswith("_ZN10reproboost")
    ] == []


def test_the_histograms_inner_loop_takes_at_most_21_instructions_a_cell():
    sass = "".join(
        dump(path, "--dump-sass", "--gpu-architecture=sm_90")
        for path in OBJECTS.glob("*.o")
        if re.match("histograms|objects_joined", path.name)
    )
    (of_bytes,) = (
        part
        for part in sass.split("Function : ")
        if re.match(r"\S*HistogramKernel\S*DenseBinsViewIh", part)
    )
    code = {
        int(at, 16): text for at, text in re.findall(r"/\*([0-9a-f]{4,})\*/ +(.*?) ?;", of_bytes)
    }
    jumps = {at: re.search(r"\bBRA\b.*0x([0-9a-f]+)", text) for at, text in code.items()}
    loops = [
        [text for at, text in code.items() if int(jump[1], 16) <= at <= end]
        for end, jump in jumps.items()
        if jump
    ]
    inner = min((loop for loop in loops if sum("ATOMS" in text for text in loop) >= 3), key=len)
    cells = sum("ATOMS" in text for text in inner) / 3
    print(f"{len(inner)} instructions for {cells} cells: {len(inner) / cells:.1f} a cell")
    assert cells == 16
    assert len(inner) / cells <= 21
