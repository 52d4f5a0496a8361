"""Models as the library reads them: UBJSON."""

import ctypes
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import xgboost
from xgboost.core import XGBoostError

from reproboost._library import DIGEST_SIZE, library
from reproboost._workers import unshared

ModelSource = xgboost.Booster | str | os.PathLike[str] | bytes | bytearray

MANIFEST_ATTRIBUTE = "reproboost_manifest"
_INVALID = "not a valid XGBoost model"


@unshared
def ubjson_of(model: ModelSource) -> bytes:
    if isinstance(model, xgboost.Booster):
        return bytes(model.save_raw("ubj"))
    if isinstance(model, bytes | bytearray):
        return _as_ubjson(bytes(model))
    if not isinstance(model, str | os.PathLike):
        raise TypeError(f"expected a Booster or a model file's path, not {type(model).__name__}")
    return _as_ubjson(Path(model).expanduser().read_bytes())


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


def _as_ubjson(contents: bytes) -> bytes:
    # XGBoost is not shown UBJSON: on a truncated file, its reader can run until memory is gone.
    if re.match(rb"\{\s*[A-Za-z]", contents):
        return contents
    if not contents.strip():
        raise XGBoostError(f"{_INVALID}: the file is empty")
    try:
        return bytes(xgboost.Booster(model_file=bytearray(contents)).save_raw("ubj"))
    except (XGBoostError, UnicodeDecodeError) as error:
        raise XGBoostError(f"{_INVALID}: incomplete, or not its JSON") from error
