import ctypes
import json
from typing import Any

from reproboost._library import library
from reproboost._model_file import ModelSource, naming_the_file, ubjson_of


def manifest(booster: ModelSource) -> dict[str, Any]:
    """How a model was trained: its parameters, and fingerprints of its data and cuts.

    Takes a Booster, or a model file's path or bytes. docs/verifying.md describes the keys.
    """
    text = ctypes.c_char_p()
    with naming_the_file(booster):
        model = ubjson_of(booster)
        library.RbModelManifest(model, len(model), text)
    return parsed(text)


def parsed(text: ctypes.c_char_p) -> dict[str, Any]:
    """What the library has reported."""
    report: dict[str, Any] = json.loads(text.value or b"")
    return report
