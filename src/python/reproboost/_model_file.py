"""Models as the library reads them: UBJSON."""

import ctypes
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import xgboost
from xgboost.core import XGBoostError

from reproboost._library import library
from reproboost._structs import DIGEST_SIZE
from reproboost._workers import unshared

ModelSource = xgboost.Booster | str | os.PathLike[str] | bytes | bytearray

MANIFEST_ATTRIBUTE = "reproboost_manifest"
_INVALID = "not a valid XGBoost model"
_MAX_BYTES = 8 << 30  # The library's limit.


@unshared
def ubjson_of(model: ModelSource) -> bytes:
    if isinstance(model, xgboost.Booster):
        return bytes(model.save_raw("ubj"))
    if isinstance(model, bytes | bytearray):
        return _as_ubjson(bytes(model))
    if not isinstance(model, str | os.PathLike):
        raise TypeError(f"expected a Booster or a model file's path, not {type(model).__name__}")
    return _as_ubjson(_read(Path(model).expanduser()))


def booster_of(contents: bytearray) -> xgboost.Booster:
    """Quietly, as XGBoost's advice to save it again in a newer form is not for our copies."""
    with xgboost.config_context(verbosity=0):
        return xgboost.Booster(model_file=contents)


def checked_model(model: ModelSource) -> tuple[bytes, str]:
    """As UBJSON that the library has read, and its digest."""
    digest = ctypes.create_string_buffer(DIGEST_SIZE)
    with naming_the_file(model):
        contents = ubjson_of(model)
        library.RbModelDigest(contents, len(contents), digest)
    return contents, digest.value.decode()


def checked_ubjson(model: ModelSource) -> bytes:
    return checked_model(model)[0]


@contextmanager
def naming_the_file(model: ModelSource | None) -> Iterator[None]:
    """Puts the model's path, if it has one, before an error that says it is not valid."""
    try:
        yield
    except XGBoostError as error:
        if isinstance(model, str | os.PathLike) and str(error).startswith(_INVALID):
            raise XGBoostError(f"{os.fspath(model)}: {error}") from error
        raise


def _read(path: Path) -> bytes:
    """A file that is plainly something else may be huge, and is not read."""
    with path.open("rb") as file:
        if file.peek(1)[:1] not in (b"{", b""):
            raise XGBoostError(f"{_INVALID}: it is neither JSON nor UBJSON")
        if (size := os.fstat(file.fileno()).st_size) > _MAX_BYTES:
            raise XGBoostError(f"{_INVALID}: it has {size} bytes; the limit is {_MAX_BYTES}")
        return file.read()


def _as_ubjson(contents: bytes) -> bytes:
    if re.match(rb"\{\s*[A-Za-z]", contents):
        return contents
    if not contents.strip():
        raise XGBoostError(f"{_INVALID}: the file is empty")
    # What its JSON means is for XGBoost to say, but its reader trusts the file.
    library.RbModelCheckJson(contents, len(contents))
    try:
        return bytes(booster_of(bytearray(contents)).save_raw("ubj"))
    except (XGBoostError, UnicodeDecodeError) as error:
        reason = re.sub(r"^\[.*?\] \S+: ", "", str(error).partition("\n")[0])
        raise XGBoostError(f"{_INVALID}: XGBoost says: {reason}") from error
