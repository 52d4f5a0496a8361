from reproboost._data.model_file import ModelSource, checked_model


def digest(booster: ModelSource) -> str:
    """SHA-256, in hex, of what determines a tree model's predictions.

    Takes a Booster, an estimator, or a model file's path or bytes, ours or stock XGBoost's.
    """
    return checked_model(booster)[1]
