"""``import reproboost.callback``, and so on for each submodule of the installed XGBoost."""

import functools
import importlib
import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

from reproboost._names.lookup import CLUSTER_MODULES, public_names, resolve, stock_name
from reproboost._native.hooks import warn

# These hold something that trains or joins workers. Each of the others is XGBoost's own module.
_VIEWED = ("collective", "core", "dask", "sklearn", "spark", "training")


class Submodules(MetaPathFinder, Loader):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if (
            not fullname.startswith("reproboost.")
            or "._" in fullname
            or fullname in CLUSTER_MODULES
        ):
            return None
        if (stocks := find_spec(stock_name(fullname))) is None:
            return None
        return ModuleSpec(fullname, self, is_package=stocks.submodule_search_locations is not None)

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        stocks, top = importlib.import_module(stock_name(name)), name.split(".")[1]
        if name == "reproboost.testing":
            warn("reproboost.testing is xgboost.testing, whose helpers train with stock XGBoost")
        if top not in _VIEWED:
            sys.modules[name] = stocks
            return
        vars(module).update(
            __doc__=stocks.__doc__,
            __all__=public_names(name),
            __getattr__=functools.partial(resolve, name),
            __dir__=lambda: dir(stocks),
        )
