import ctypes
import os
import re
from pathlib import Path

import xgboost
from xgboost.core import XGBoostError

from reproboost._library import DIGEST_SIZE, library


def digest(booster: xgboost.Booster | str | os.PathLike[str]) -> str:
    """SHA-256, in hex, of what determines a tree model's predictions.

    Takes a Booster or the path of a model file, from reproboost or from stock XGBoost.
    """
    if isinstance(booster, xgboost.Booster):
        return _digest_of_ubjson(bytes(booster.save_raw("ubj")))
    if not isinstance(booster, str | os.PathLike):
        raise TypeError(f"expected a Booster or a model file's path, not {type(booster).__name__}")
    try:
        return _digest_of_ubjson(_as_ubjson(Path(booster).read_bytes()))
    except XGBoostError as error:
        raise XGBoostError(f"{os.fspath(booster)}: {error}") from error


def _digest_of_ubjson(model: bytes) -> str:
    text = ctypes.create_string_buffer(DIGEST_SIZE)
    library.RbModelDigest(model, len(model), text)
    return text.value.decode()


def _as_ubjson(contents: bytes) -> bytes:
    # XGBoost is not shown UBJSON: on a truncated file, its reader can run until memory is gone.
    if re.match(rb"\{\s*[A-Za-z]", contents):
        return contents
    if not contents.strip():
        raise XGBoostError("not a valid XGBoost model: the file is empty")
    try:
        return bytes(xgboost.Booster(model_file=bytearray(contents)).save_raw("ubj"))
    except (XGBoostError, UnicodeDecodeError) as error:
        raise XGBoostError("not a valid XGBoost model: incomplete, or not its JSON") from error
