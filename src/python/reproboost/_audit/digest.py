from reproboost._data.model_file import ModelSource, checked_model


def digest(booster: ModelSource) -> str:
    """SHA-256, in hex, of what determines a tree model's predictions.

    Takes a Booster, or a model file's path or bytes, from reproboost or from stock XGBoost.
    """
    return checked_model(booster)[1]
