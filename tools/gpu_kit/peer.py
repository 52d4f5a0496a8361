"""Stock XGBoost with its CUDA code, from PyPI."""

import struct
import subprocess
import sys
from pathlib import Path

VERSION = "3.4.1"
_MAGIC = struct.pack("<IHH", 0xBA55ED50, 1, 16)
_MACHINE_CODE = 2


def install(folder: Path, architecture: int | None) -> None:
    """With the code for that architecture alone, or for all."""
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--root-user-action=ignore"]
    options = ["--no-deps", "--no-compile", "--target", str(folder)]
    subprocess.run([*pip, *options, f"xgboost=={VERSION}"], check=True)
    if architecture is not None:
        library = folder / "xgboost/lib/libxgboost.so"
        library.write_bytes(pruned(library.read_bytes(), architecture))


def pruned(library: bytes, architecture: int) -> bytearray:
    """Each fat binary keeps its place and that one entry. The rest is zeros, which pack to nothing.

    A fat binary is a header of 16 bytes, which ends with the size of the entries that follow.
    """
    result, count, start = bytearray(library), 0, library.find(_MAGIC)
    while start >= 0:
        place, end = start + 16, start + 16 + struct.unpack_from("<Q", library, start + 8)[0]
        kept = b""
        while place < end:
            kind, header, size, own = struct.unpack_from("<H2xIQ12xI", library, place)
            if (kind, own) == (_MACHINE_CODE, architecture):
                kept += library[place : place + header + size]
                count += 1
            place += header + size
        result[start + 8 : end] = (struct.pack("<Q", len(kept)) + kept).ljust(
            end - start - 8, b"\0"
        )
        start = library.find(_MAGIC, end)
    if not count:
        raise ValueError(f"XGBoost {VERSION} has no machine code for sm_{architecture}")
    return result
