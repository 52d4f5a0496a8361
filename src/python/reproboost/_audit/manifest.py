from typing import Any

from reproboost._data.model_file import ModelSource, naming_the_file, ubjson_of
from reproboost._native.audits import manifest_of


def manifest(booster: ModelSource) -> dict[str, Any]:
    """How a model was trained: its parameters, and fingerprints of its data and cuts.

    Takes a Booster, an estimator, or a model file's path or bytes. docs/verifying.md has the keys.
    """
    with naming_the_file(booster):
        return manifest_of(ubjson_of(booster))
