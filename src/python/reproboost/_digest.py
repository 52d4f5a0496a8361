import ctypes
import os
from pathlib import Path

import xgboost
from xgboost.core import XGBoostError

from reproboost._library import DIGEST_SIZE, library


def digest(booster: xgboost.Booster | str | os.PathLike[str]) -> str:
    """SHA-256, in hex, of what determines a tree model's predictions.

    Takes a Booster or the path of a model file, from reproboost or from stock XGBoost.
    """
    if isinstance(booster, str | os.PathLike):
        booster = _load(Path(booster))
    if not isinstance(booster, xgboost.Booster):
        raise TypeError(f"expected a Booster or a model file's path, not {type(booster).__name__}")
    model = bytes(booster.save_raw("ubj"))
    text = ctypes.create_string_buffer(DIGEST_SIZE)
    library.RbModelDigest(model, len(model), text)
    return text.value.decode()


def _load(path: Path) -> xgboost.Booster:
    # From bytes, XGBoost goes by the contents and not by the file's extension.
    contents = bytearray(path.read_bytes())
    if not contents:
        raise ValueError(f"{path} is empty, and so not an XGBoost model")
    try:
        return xgboost.Booster(model_file=contents)
    except (XGBoostError, UnicodeDecodeError) as error:
        raise ValueError(f"{path} is not a complete XGBoost model, in JSON or UBJSON") from error
