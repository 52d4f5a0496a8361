import ctypes

from reproboost._library import DIGEST_SIZE, library
from reproboost._model_file import ModelSource, naming_the_file, ubjson_of


def digest(booster: ModelSource) -> str:
    """SHA-256, in hex, of what determines a tree model's predictions.

    Takes a Booster, or a model file's path or bytes, from reproboost or from stock XGBoost.
    """
    text = ctypes.create_string_buffer(DIGEST_SIZE)
    with naming_the_file(booster):
        model = ubjson_of(booster)
        library.RbModelDigest(model, len(model), text)
    return text.value.decode()
