"""What the command line prints and writes."""

import os
import re
import sys
import tempfile
from pathlib import Path


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal would take for a command."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], text)


def note(text: str) -> None:
    print(f"reproboost: {printable(text)}", file=sys.stderr)


def require_writable(path: Path, *inputs: Path | None) -> None:
    """Before the work, so that none is lost."""
    if path.is_dir():
        raise ValueError(f"{path} is a folder; name a file in it")
    if path.exists() and any(own and own.exists() and path.samefile(own) for own in inputs):
        raise ValueError(f"{path} is also an input; write to another file")
    try:
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def write_atomically(path: Path, contents: bytes | bytearray) -> None:
    if path.exists() and not path.is_file():  # Such as /dev/null, which must not be replaced.
        path.write_bytes(contents)
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
