import argparse
import dataclasses

import xgboost

from reproboost._audit.diff import compare, with_predictions
from reproboost._audit.manifest import manifest
from reproboost._audit.predictions import Predictors, matrix_for
from reproboost._cli.file_names import with_file_names
from reproboost._cli.files.data_file import DataFile, Dialect
from reproboost._cli.inputs import ModelFile, dialect_of, recipe_of
from reproboost._cli.recipe import Recipe, naming
from reproboost._cli.table import open_table
from reproboost._cli.terminal import Outcome
from reproboost._data.model_file import MANIFEST_ATTRIBUTE
from reproboost._data.output_files import require_writable, write_atomically
from reproboost._extras import require_extra


def run_diff(options: argparse.Namespace) -> Outcome:
    paths = options.model_a, options.model_b
    if not options.data and (recipe_of(options), dialect_of(options)) != (Recipe(), Dialect()):
        raise ValueError("the options for reading a table need --data")
    if options.report:
        require_writable(options.report, *paths, options.data)
        require_extra("cli", "--report", "matplotlib")
    a, b = map(ModelFile.of, paths)
    boosters = a.booster, b.booster
    columns = [name for booster in boosters for name in booster.feature_names or ()]
    found, predictors = with_file_names(compare(a.ubjson, b.ubjson), columns), None
    if options.data:
        file = DataFile(options.data)
        predictors = Predictors(boosters, [_matrix(model, file, options) for model in (a, b)])
        found = with_predictions(found, predictors)
    if options.report:
        from reproboost._cli.diff_page import diff_page

        manifests = [manifest(own) if own.attr(MANIFEST_ATTRIBUTE) else {} for own in boosters]
        margins = predictors.divergence() if predictors else None
        write_atomically(
            options.report, diff_page(found, [path.name for path in paths], manifests, margins)
        )
    return Outcome(found._lines(), {"same": not found, **dataclasses.asdict(found)}, bool(found))


def _matrix(model: ModelFile, file: DataFile, options: argparse.Namespace) -> xgboost.DMatrix:
    recipe = recipe_of(options, Recipe.of(model.booster))
    table = open_table(file, recipe, dialect_of(options), model.expected("predict"))
    with naming(file.path):
        rows = table.whole(model.objective())
        return matrix_for(model.booster, rows["data"], rows.get("base_margin"))
