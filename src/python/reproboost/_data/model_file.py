"""Models as the library reads them: UBJSON."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import xgboost
from xgboost.core import XGBoostError

from reproboost._native.audits import check_json, digest_of
from reproboost._native.library import BUILD_INFO, ModelError
from reproboost._native.libxgboost import booster_of
from reproboost._native.stock_limits import XGBOOST_VERSION, require_loadable
from reproboost._native.workers import unshared

ModelSource = xgboost.Booster | xgboost.XGBModel | str | os.PathLike[str] | bytes | bytearray

MANIFEST_ATTRIBUTE = "reproboost_manifest"
RECIPE_ATTRIBUTE = "reproboost_recipe"


def without_estimator(model: Any) -> Any:
    """An estimator's Booster. Anything else as it is."""
    return model.get_booster() if isinstance(model, xgboost.XGBModel) else model


@unshared
def ubjson_of(model: ModelSource) -> bytes:
    model = without_estimator(model)
    if isinstance(model, xgboost.Booster):
        saved = bytes(model.save_raw("ubj"))
        return _mended(saved) if XGBOOST_VERSION < (3, 4) else saved
    if (contents := contents_of(model)) is None:
        raise TypeError(
            f"expected a Booster, an estimator or a model file's path, not {type(model).__name__}"
        )
    return _as_ubjson(contents)


def contents_of(model: ModelSource) -> bytes | None:
    """A file's bytes, as they are. None for a Booster or an estimator."""
    if isinstance(model, str | os.PathLike):
        return _read(Path(model).expanduser())
    return bytes(model) if isinstance(model, bytes | bytearray) else None


@unshared
def names_in(model: ModelSource | None) -> Sequence[str] | None:
    return None if model is None else booster_of(bytearray(checked_ubjson(model))).feature_names


def checked_model(model: ModelSource) -> tuple[bytes, str]:
    """As UBJSON that the library has read, and its digest."""
    with naming_the_file(model):
        contents = ubjson_of(model)
        return contents, digest_of(contents)


def checked_ubjson(model: ModelSource) -> bytes:
    return checked_model(model)[0]


@contextmanager
def naming_the_file(model: ModelSource | None) -> Iterator[None]:
    """Puts the model's path, if it has one, before an error that says it is damaged."""
    try:
        yield
    except ModelError as error:
        if isinstance(model, str | os.PathLike):
            raise ModelError(f"{os.fspath(model)}: {error}") from error
        raise


def _invalid(reason: str) -> ModelError:
    return ModelError(f"not a valid XGBoost model: {reason}")


def _check_first_byte(contents: bytes) -> None:
    if not contents:
        raise _invalid("the file is empty")
    if not contents.startswith(b"{"):
        raise _invalid(
            "it is neither JSON nor UBJSON; if it is a pickle or in the old binary format, "
            "load it in the XGBoost that wrote it, and call save_model('model.json')"
        )


def _read(path: Path) -> bytes:
    """A file that is plainly something else may be huge, and is not read."""
    limit = BUILD_INFO["max_model_bytes"]
    with path.open("rb") as file:
        _check_first_byte(file.peek(1))
        if (size := os.fstat(file.fileno()).st_size) > limit:
            raise _invalid(f"it has {size} bytes; the limit is {limit}")
        return file.read()


def _mended(ubjson: bytes) -> bytes:
    """XGBoost before 3.4 puts JSON's commas between the unsigned categories in UBJSON."""
    number = rb"(?s:[iU].|I.{2}|l.{4}|L.{8})"
    listed = rb"(\x06values\[)(%b(?:,%b)+)(?=\]\})" % (number, number)
    return re.sub(listed, lambda found: found[1] + b"".join(re.findall(number, found[2])), ubjson)


def _as_ubjson(contents: bytes) -> bytes:
    if re.match(rb"\{\s*[A-Za-z]", contents):
        return _mended(contents)
    _check_first_byte(contents)
    # What its JSON means is for XGBoost to say, but its reader trusts the file.
    check_json(contents)
    require_loadable(contents)
    try:
        return ubjson_of(booster_of(bytearray(contents)))
    except (XGBoostError, UnicodeDecodeError) as error:
        reason = re.sub(r"^\[.*?\] \S+: ", "", str(error).partition("\n")[0])
        raise _invalid(f"XGBoost says: {reason}") from error
