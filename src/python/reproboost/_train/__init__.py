"""``train``, the estimators, and XGBoost's conventions around the engine's rounds."""
