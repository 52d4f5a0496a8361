"""XGBoost ``hist`` training that gives the same model, bit for bit, on any CPU or GPU."""

from reproboost._cuts import cuts
from reproboost._dataset import Dataset
from reproboost._digest import digest
from reproboost._estimators import XGBClassifier, XGBRegressor
from reproboost._exact_sum import exact_sum
from reproboost._training import train

__all__ = ["Dataset", "XGBClassifier", "XGBRegressor", "cuts", "digest", "exact_sum", "train"]
