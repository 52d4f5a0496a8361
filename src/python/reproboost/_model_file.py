"""Models as the library reads them: UBJSON."""

import ctypes
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import xgboost
from xgboost.core import XGBoostError

from reproboost._library import BUILD_INFO, ModelError, library
from reproboost._libxgboost import XGBOOST_VERSION
from reproboost._structs import DIGEST_SIZE
from reproboost._workers import unshared

ModelSource = xgboost.Booster | str | os.PathLike[str] | bytes | bytearray

MANIFEST_ATTRIBUTE = "reproboost_manifest"


@unshared
def ubjson_of(model: ModelSource) -> bytes:
    if isinstance(model, xgboost.Booster):
        return _mended(bytes(model.save_raw("ubj")))
    if isinstance(model, bytes | bytearray):
        return _as_ubjson(bytes(model))
    if not isinstance(model, str | os.PathLike):
        raise TypeError(f"expected a Booster or a model file's path, not {type(model).__name__}")
    return _as_ubjson(_read(Path(model).expanduser()))


def booster_of(contents: bytearray) -> xgboost.Booster:
    """Quietly, as XGBoost's advice to save it again in a newer form is not for our copies."""
    with xgboost.config_context(verbosity=0):
        return xgboost.Booster(model_file=contents)


@unshared
def names_in(model: ModelSource | None) -> Sequence[str] | None:
    return None if model is None else booster_of(bytearray(checked_ubjson(model))).feature_names


@unshared
def with_categories_of(whole: xgboost.Booster, part: xgboost.Booster) -> xgboost.Booster:
    """XGBoost before 3.4 drops the categories from a slice, such as the one that save_best takes.

    It would then read a frame's own codes as the model's.
    """
    if (
        XGBOOST_VERSION >= (3, 4)
        or whole.get_categories().empty()
        or not part.get_categories().empty()
    ):
        return part
    source, document = (json.loads(booster.save_raw("json")) for booster in (whole, part))
    ensembles = [own["learner"]["gradient_booster"]["model"] for own in (source, document)]
    ensembles[1]["cats"] = ensembles[0]["cats"]
    part.load_model(bytearray(json.dumps(document, ensure_ascii=False).encode()))
    return part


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
    library.RbModelCheckJson(contents, len(contents))
    try:
        return ubjson_of(booster_of(bytearray(contents)))
    except (XGBoostError, UnicodeDecodeError) as error:
        reason = re.sub(r"^\[.*?\] \S+: ", "", str(error).partition("\n")[0])
        raise _invalid(f"XGBoost says: {reason}") from error
