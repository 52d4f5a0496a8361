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
    """The other architectures' code becomes zeros, which pack to nothing and move no address.

    A fat binary is a header of 16 bytes and then its entries, each a header and its code. The
    driver chooses by those headers, and reads only the code that it has chosen.
    """
    result, kept, start = bytearray(library), 0, library.find(_MAGIC)
    while start >= 0:
        place, end = start + 16, start + 16 + struct.unpack_from("<Q", library, start + 8)[0]
        while place < end:
            kind, header, size, own = struct.unpack_from("<H2xIQ12xI", library, place)
            if (kind, own) == (_MACHINE_CODE, architecture):
                kept += 1
            else:
                result[place + header : place + header + size] = bytes(size)
            place += header + size
        start = library.find(_MAGIC, end)
    if not kept:
        raise ValueError(f"XGBoost {VERSION} has no machine code for sm_{architecture}")
    return result
