import re
from pathlib import Path


def test_no_kernel_spills_registers():
    logs = "".join(path.read_text() for path in Path("src/backend/cuda").glob("objects/*.log"))
    kernels = re.findall(r"properties for (\S+)\n.* (\d+) bytes spill stores", logs)
    assert any("HistogramKernel" in name for name, _ in kernels)
    # The others are Thrust's.
    assert [
        name for name, spilt in kernels if spilt != "0" and name.startswith("_ZN10reproboost")
    ] == []
