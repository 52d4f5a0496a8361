"""A pickle holds the path of each class and function in it, which must therefore never change."""

import sys
from types import ModuleType
from typing import Any

# Releases 0.1.0 and 0.2.0 wrote the private module that then defined each of these.
_FORMER_MODULES = {
    "_cuts": ("Cuts", "cuts"),
    "_dataset": ("Dataset",),
    "_diff": ("Difference", "diff"),
    "_digest": ("digest",),
    "_exact_sum": ("exact_sum",),
    "_library": ("ModelError", "NoDeviceError", "WorkerError"),
    "_manifest": ("manifest",),
    "_quantile_dmatrix": ("QuantileDMatrix",),
    "_training": ("train",),
    "_updater": ("load_updater",),
    "_verify": ("Verification", "verify"),
}


def fix_paths(*picklable: Any) -> None:
    """New pickles find each as ``reproboost.<name>``, and old ones still find it where it was."""
    by_name = {thing.__name__: thing for thing in picklable}
    for thing in picklable:
        thing.__module__ = "reproboost"
    for stem, names in _FORMER_MODULES.items():
        module = ModuleType(f"reproboost.{stem}")
        vars(module).update({name: by_name[name] for name in names})
        sys.modules[module.__name__] = module
