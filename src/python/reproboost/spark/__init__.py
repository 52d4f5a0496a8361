"""``xgboost.spark``, whose model is the one that a single process would give."""

from typing import Any

from reproboost._extras import require_extra

require_extra("spark", "reproboost.spark", "pyspark", "cloudpickle", "pandas", "pyarrow", "sklearn")

from xgboost.spark import SparkXGBClassifierModel, SparkXGBRankerModel, SparkXGBRegressorModel

from reproboost._names.lookup import resolve
from reproboost.spark._estimators import SparkXGBClassifier, SparkXGBRanker, SparkXGBRegressor

__all__ = ["SparkXGBClassifier", "SparkXGBRanker", "SparkXGBRegressor"]
for _name in __all__:  # A saved pipeline holds this path.
    globals()[_name].__module__ = __name__
__all__ += ["SparkXGBClassifierModel", "SparkXGBRankerModel", "SparkXGBRegressorModel"]


def __getattr__(name: str) -> Any:
    """The other names of ``xgboost.spark``."""
    return resolve(__name__, name)
