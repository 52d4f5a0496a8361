"""``verify`` and ``check-certificate``."""

import argparse
import dataclasses
import sys
from functools import partial
from typing import Any

from reproboost._audit.certificate import Exhibit, check_exhibits
from reproboost._audit.evidence import Verification
from reproboost._audit.manifest import manifest
from reproboost._audit.papers import Papers
from reproboost._audit.verify import Inputs, examine
from reproboost._cli.file_names import with_file_names
from reproboost._cli.files.data_file import DataFile
from reproboost._cli.inputs import ModelFile, dialect_of, recipe_of
from reproboost._cli.recipe import Recipe, file_name, naming
from reproboost._cli.streaming import Table
from reproboost._cli.table import open_table
from reproboost._cli.terminal import Outcome
from reproboost._data.dataset import Dataset, table_of
from reproboost._data.model_file import RECIPE_ATTRIBUTE

# By the library's name for a field, the roles of the columns that it may come from.
_ROLES = {
    "label": ("label",),
    "weight": ("weight",),
    "base_margin": ("offset", "exposure"),
    "row_id": ("row_id",),
}


def run_verify(options: argparse.Namespace) -> Outcome:
    paths = [*options.data, *filter(None, [options.valid])]
    papers = Papers(
        options.certificate, options.key, options.report, [options.model, options.xgb_model, *paths]
    )
    model = ModelFile.of(options.model)
    with naming(options.model):
        manifest(model.ubjson)
        recipe = recipe_of(options, Recipe.of(model.booster))
    files = list(map(DataFile, paths))
    tables = [_table_in(file, model, recipe, options) for file in files[: len(options.data)]]
    if options.valid:
        tables.append(_table_in(files[-1], model, recipe, options, "evaluate"))
    datasets = [table.dataset(model.objective(), options.cache_dir) for table in tables]
    inputs = Inputs(
        datasets[: len(options.data)],
        datasets[-1] if options.valid else None,
        options.metric,
        start=options.xgb_model,
        placement={"device": options.device, "nthread": options.nthread},
        progress=sys.stderr.isatty(),
        recipe=recipe.stored(),
    )
    evidence = examine(model.contents, inputs, papers)
    columns = [name for dataset in datasets for name in table_of(dataset).names]
    found = with_file_names(evidence.result, [*columns, *(model.booster.feature_names or ())])
    if (
        found
        and model.booster.attr(RECIPE_ATTRIBUTE)
        and tables[0].recipe.classes != recipe.classes
    ):
        lost = "the recipe does not name the classes that the data has"
        found = dataclasses.replace(
            found, verdict="other model", findings=[lost], names=["classes"], summary=lost
        )
    found, asides = _with_columns_of_fields(found, recipe)
    if papers:
        data = [file.facts() | own for file, own in zip(files, evidence.data, strict=True)]
        subject = {"name": options.model.name, **(evidence.file or {})}
        papers.write(
            dataclasses.replace(evidence, result=found, file=subject, data=data, spelling=file_name)
        )
    return Outcome([*found._lines(), *asides], dataclasses.asdict(found), not found)


def run_check_certificate(options: argparse.Namespace) -> Outcome:
    def read(file: DataFile, ubjson: bytes, stored: dict[str, Any] | None) -> Dataset:
        model = ModelFile.of(ubjson)
        recorded = Recipe.of(model.booster) if stored is None else Recipe.parsed(stored)
        table = _table_in(file, model, recipe_of(options, recorded), options)
        return table.dataset(model.objective(), options.cache_dir)

    files = map(DataFile, options.data)
    exhibits = [Exhibit(str(file.path), file.facts(), partial(read, file)) for file in files]
    found = check_exhibits(options.certificate, options.model, options.key, exhibits)
    return Outcome(found._lines(), {"holds": bool(found), **dataclasses.asdict(found)}, not found)


def _table_in(
    file: DataFile,
    model: ModelFile,
    recipe: Recipe,
    options: argparse.Namespace,
    purpose: str = "verify",
) -> Table:
    table = open_table(file, recipe, dialect_of(options), model.expected(purpose))
    if not table.has_labels:
        raise ValueError("the model does not record its label's column; pass --label")
    return table


def _with_columns_of_fields(found: Verification, recipe: Recipe) -> tuple[Verification, list[str]]:
    """The fields come after the features, of which one may have such a name too."""
    named = recipe.columns()
    fields = {
        field: named[role]
        for field, roles in _ROLES.items()
        for role in roles
        if role in named and f"the {field} has other values" in found.findings
    }
    asides = [f"the {field} is column {column!r}" for field, column in fields.items()]
    names = [fields.pop(name, name) for name in reversed(found.names)][::-1]
    return dataclasses.replace(found, names=names), asides
