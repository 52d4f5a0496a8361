from typing import Any

from reproboost._library import library, reported
from reproboost._model_file import ModelSource, naming_the_file, ubjson_of


def manifest(booster: ModelSource) -> dict[str, Any]:
    """How a model was trained: its parameters, and fingerprints of its data and cuts.

    Takes a Booster, or a model file's path or bytes. docs/verifying.md describes the keys.
    """
    with naming_the_file(booster):
        model = ubjson_of(booster)
        return reported(library.RbModelManifest, model, len(model))
