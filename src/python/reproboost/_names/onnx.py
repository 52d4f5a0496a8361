"""onnxmltools knows an estimator by its exact class, so ours join its tables on its import."""

import sys
from collections.abc import Sequence
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

import xgboost

from reproboost._names.lookup import ESTIMATORS

_PARSER = "onnxmltools.convert.xgboost._parse"


def register_with_onnxmltools() -> None:
    if _PARSER in sys.modules:
        _register(sys.modules[_PARSER])
    else:
        sys.meta_path.insert(0, _AfterImport())


def _register(parser: ModuleType) -> None:
    # With other tables it refuses our estimators by name, and their Boosters still convert.
    operators = getattr(parser, "xgboost_operator_name_map", {})
    classifiers = getattr(parser, "xgboost_classifier_list", [])
    for name, ours in ESTIMATORS.items():
        if (stocks := getattr(xgboost, name)) in operators:
            operators[ours] = operators[stocks]
        if stocks in classifiers:
            classifiers.append(ours)


class _AfterImport(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname != _PARSER or (spec := PathFinder.find_spec(fullname, path)) is None:
            return None
        loader: Any = spec.loader
        execute = loader.exec_module

        def execute_and_register(module: ModuleType) -> None:
            execute(module)
            _register(module)

        loader.exec_module = execute_and_register
        return spec
