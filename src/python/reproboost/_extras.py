"""Optional dependencies."""

import sys
from importlib.util import find_spec

import numpy as np


def is_from(package: str, value: object, *class_names: str) -> bool:
    """Whether the value is of one of the package's classes. The package need not be installed."""
    module = None if type(value) is np.ndarray else sys.modules.get(package)  # The usual case.
    return module is not None and isinstance(value, tuple(getattr(module, n) for n in class_names))


def require_extra(extra: str, purpose: str, *packages: str) -> None:
    for package in packages:
        if find_spec(package) is None:
            raise ModuleNotFoundError(
                f"{purpose} needs {package}; pip install 'reproboost[{extra}]'", name=package
            )
