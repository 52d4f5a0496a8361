"""From the options that several commands share to the models and tables that they name."""

import argparse
import dataclasses
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

import xgboost

from reproboost._cli.files.data_file import DataFile, Dialect
from reproboost._cli.recipe import ROLES, Recipe, file_name, naming
from reproboost._cli.streaming import Table
from reproboost._cli.table import Expected, open_table
from reproboost._data.model_file import (
    RECIPE_ATTRIBUTE,
    checked_ubjson,
    contents_of,
    naming_the_file,
)
from reproboost._native.libxgboost import booster_of, categories_in


@dataclasses.dataclass(frozen=True)
class ModelFile:
    contents: bytes
    ubjson: bytes
    booster: xgboost.Booster

    @staticmethod
    def of(source: Path | bytes) -> "ModelFile":
        with naming_the_file(source):
            contents = contents_of(source) or b""
            ubjson = checked_ubjson(contents)
        return ModelFile(contents, ubjson, booster_of(bytearray(ubjson)))

    def objective(self) -> str:
        return str(json.loads(self.booster.save_config())["learner"]["objective"]["name"])

    def expected(self, purpose: Any, kept: Collection[str] = ()) -> Expected:
        booster = self.booster
        names = [file_name(name) for name in booster.feature_names or ()]
        categories = {
            names[column]: [v.decode() if isinstance(v, bytes) else v for v in listed.items()]
            for column, listed in categories_in(booster).items()
            if names
        }
        from_python = booster.attr(RECIPE_ATTRIBUTE) is None
        return Expected(
            purpose, names or None, booster.num_features(), categories, from_python, kept=kept
        )


def dialect_of(options: argparse.Namespace) -> Dialect:
    return Dialect(options.encoding, options.delimiter, options.decimal, options.sheet)


def recipe_of(options: argparse.Namespace, recorded: Recipe | None = None) -> Recipe:
    """Options add to what a model has recorded."""
    recipe, given = recorded or Recipe(), vars(options)
    changes: dict[str, Any] = {role: given[role] for role in ROLES if given.get(role) is not None}
    for name in ("drop", "na", "not_na"):
        changes[name] = sorted({*getattr(recipe, name), *given.get(name, ())})
    changes["skip_unlabelled"] = recipe.skip_unlabelled or given.get("skip_unlabelled", False)
    return dataclasses.replace(recipe, **changes)


def table_at(path: Path, options: argparse.Namespace, recipe: Recipe, expected: Expected) -> Table:
    with naming(path):
        return open_table(DataFile(path), recipe, dialect_of(options), expected)
