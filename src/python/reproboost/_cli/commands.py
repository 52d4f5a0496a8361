"""The commands that train and audit models. Each returns its result for people and for programs."""

import argparse
import dataclasses
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import scipy.sparse
import xgboost

from reproboost._audit.diff import compare, with_predictions
from reproboost._audit.digest import digest
from reproboost._audit.manifest import manifest
from reproboost._audit.predictions import Predictors
from reproboost._audit.verify import verify
from reproboost._cli.cells import Kind
from reproboost._cli.model_columns import in_order_of, kinds_of, matrix_on, with_file_names
from reproboost._cli.recipe import Recipe, Table, file_name, load, model_name, naming
from reproboost._cli.table_file import Dialect
from reproboost._cli.terminal import note, require_writable, write_atomically
from reproboost._data.dataset import Dataset, table_of
from reproboost._data.model_file import MANIFEST_ATTRIBUTE, checked_ubjson
from reproboost._extras import require_extra
from reproboost._native.libxgboost import booster_of
from reproboost._train.training import train

_TEXT: Kind = "text"


@dataclass(frozen=True)
class Outcome:
    lines: list[str]
    facts: dict[str, Any]
    differs: bool = False


def dialect_of(options: argparse.Namespace) -> Dialect:
    return Dialect(options.encoding, options.delimiter, options.decimal)


def recipe_of(options: argparse.Namespace, recorded: Recipe | None = None) -> Recipe:
    """Options add to what a model has recorded."""
    recipe = recorded or Recipe()
    return dataclasses.replace(
        recipe,
        label=options.label if options.label is not None else recipe.label,
        weight=options.weight if options.weight is not None else recipe.weight,
        drop=sorted({*recipe.drop, *options.drop}),
        na=sorted({*recipe.na, *options.na}),
        not_na=sorted({*recipe.not_na, *options.not_na}),
        skip_unlabelled=recipe.skip_unlabelled or getattr(options, "skip_unlabelled", False),
    )


def load_new(options: argparse.Namespace, recipe: Recipe) -> Table:
    kinds: dict[str, Kind] = dict.fromkeys(options.categorical, "integers")
    return load(options.data, recipe, dialect_of(options), kinds, is_new=True)


def run_train(options: argparse.Namespace) -> Outcome:
    require_writable(options.out, options.data)
    recipe = recipe_of(options)
    table = load_new(options, recipe)
    if table.labels is None:
        raise ValueError("name the label's column with --label")
    if not scipy.sparse.issparse(table.features):
        _note_reading(table.features)
    params = _with_objective(options.param, table)
    with naming(options.data):
        dataset = Dataset(table.features, table.labels, weight=table.weights)
    booster = train(params, dataset, options.rounds, progress=sys.stderr.isatty())
    dataclasses.replace(recipe, classes=table.classes).store_in(booster)
    write_atomically(
        options.out, booster.save_raw("json" if options.out.suffix == ".json" else "ubj")
    )

    recorded = manifest(booster)
    facts = {
        "digest": digest(booster),
        "rows": recorded["rows"],
        "rounds": recorded["rounds"],
        "objective": recorded["params"]["objective"],
        "classes": table.classes,
    }
    note("{objective}, {rounds} rounds on {rows} rows".format_map(facts))
    return Outcome([facts["digest"]], facts)


def run_verify(options: argparse.Namespace) -> Outcome:
    model, booster = _open_model(options.model)
    with naming(options.model):
        manifest(model)
    recipe = recipe_of(options, Recipe.of(booster))
    datasets = []
    for path in options.data:
        table = load(path, recipe, dialect_of(options), kinds_of(booster), is_new=False)
        if table.labels is None:
            raise ValueError("the model does not record its label's column; pass --label")
        with naming(path):
            features = in_order_of(booster, table.features)
            datasets.append(Dataset(features, table.labels, weight=table.weights))
    found = verify(
        model,
        datasets,
        xgb_model=options.xgb_model,
        device=options.device,
        nthread=options.nthread,
        progress=sys.stderr.isatty(),
    )
    columns = [name for dataset in datasets for name in table_of(dataset).names]
    found = with_file_names(found, [*columns, *(booster.feature_names or ())])
    # The label and the weight come after the features, of which one may have such a name too.
    fields = {
        field: column
        for field, column in {"label": recipe.label, "weight": recipe.weight}.items()
        if column and f"the {field} has other values" in found.findings
    }
    asides = [f"the {field} is column {column!r}" for field, column in fields.items()]
    names = [fields.pop(name, name) for name in reversed(found.names)][::-1]
    return Outcome([str(found), *asides], {**dataclasses.asdict(found), "names": names}, not found)


def run_diff(options: argparse.Namespace) -> Outcome:
    paths = options.model_a, options.model_b
    if not options.data and (recipe_of(options), dialect_of(options)) != (Recipe(), Dialect()):
        raise ValueError("the options for reading a table need --data")
    if options.report:
        require_writable(options.report, *paths, options.data)
    (a, booster_a), (b, booster_b) = map(_open_model, paths)
    columns = [*(booster_a.feature_names or ()), *(booster_b.feature_names or ())]
    found, predictors = with_file_names(compare(a, b), columns), None
    if options.data:
        boosters = booster_a, booster_b
        predictors = Predictors(boosters, [_matrix(booster, options) for booster in boosters])
        found = with_predictions(found, predictors)
    if options.report:
        require_extra("cli", "--report", "matplotlib")
        from reproboost._cli.report import report

        manifests = [
            manifest(booster) if booster.attr(MANIFEST_ATTRIBUTE) else {}
            for booster in (booster_a, booster_b)
        ]
        margins = predictors.divergence() if predictors else None
        page = report(found, [path.name for path in paths], manifests, margins)
        write_atomically(options.report, page.encode(errors="replace"))
    return Outcome(found._lines(), {"same": not found, **dataclasses.asdict(found)}, bool(found))


def _note_reading(frame: Any) -> None:
    sizes = [
        f"{file_name(name)!r} ({len(values.cat.categories)})"
        for name, values in frame.select_dtypes("category").items()
    ]
    if sizes:
        note(f"categorical columns: {', '.join(sizes)}")
    for name in frame:
        if file_name(name) != name:
            note(f"XGBoost refuses the name {file_name(name)!r}, so the model has {name!r}")


def _with_objective(params: list[tuple[str, str]], table: Table) -> list[tuple[str, str]]:
    given = dict(params)
    count = len(table.classes) if table.classes else int(table.labels.max()) + 1
    if table.classes:
        if count < 2:
            raise ValueError(f"every row has the label {table.classes[0]!r}")
        is_binary = count == 2 and "num_class" not in given
        objective = given.setdefault(
            "objective", "binary:logistic" if is_binary else "multi:softprob"
        )
        kinds = ("multi:", "binary:", "reg:logistic") if count == 2 else ("multi:",)
        if not objective.startswith(kinds):
            raise ValueError(f"the label has {count} classes, which {objective} does not fit")
        note(f"classes, from 0: {', '.join(map(repr, table.classes[:20]))}{', ...' * (count > 20)}")
    if given.get("objective", "").startswith("rank:"):
        raise ValueError("the command line cannot name queries; train a ranker from Python")
    if given.get("objective", "").startswith("multi:"):
        given.setdefault("num_class", str(count))
    return [*params, *(item for item in given.items() if item not in params)]


def _open_model(path: Path) -> tuple[bytes, xgboost.Booster]:
    model = checked_ubjson(path)
    return model, booster_of(bytearray(model))


def _matrix(booster: xgboost.Booster, options: argparse.Namespace) -> xgboost.DMatrix:
    recipe = recipe_of(options, Recipe.of(booster))
    unused = [name for name in (recipe.label, recipe.weight) if name is not None]
    # They are read all the same, as they may be what shows the decimal mark.
    kinds = kinds_of(booster) | dict.fromkeys(unused[:1] if recipe.classes else [], _TEXT)
    recipe = dataclasses.replace(recipe, label=None, weight=None)
    features = load(options.data, recipe, dialect_of(options), kinds, is_new=False).features
    if not scipy.sparse.issparse(features):
        features = features.drop(columns=list(map(model_name, unused)), errors="ignore")
    features = in_order_of(booster, features)
    with naming(options.data):
        return matrix_on(booster, features)
