"""Stand-ins for what XGBoost trains and reproboost does not, so that no name trains in silence."""

import functools
from collections.abc import Callable
from typing import Any, NoReturn

from xgboost.core import XGBoostError


def refusing(stocks: Callable[..., Any], name: str) -> Any:
    """A function with that signature."""

    @functools.wraps(stocks)
    def refuse(*_: Any, **__: Any) -> NoReturn:
        raise XGBoostError(
            f"reproboost does not support training with {name}; "
            "import that from xgboost, for a model that is not reproducible"
        )

    return refuse


@functools.cache
def refusing_to_fit(stocks: Any, module: str) -> type:
    """A subclass of an estimator."""
    name = stocks.__name__
    return type(name, (stocks,), {"fit": refusing(stocks.fit, name), "__module__": module})
