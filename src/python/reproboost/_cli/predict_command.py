import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from reproboost._audit.manifest import manifest
from reproboost._audit.predict import predict
from reproboost._audit.predictions import classes_of
from reproboost._cli.cells import as_texts
from reproboost._cli.files.blocks import block_rows
from reproboost._cli.inputs import ModelFile, recipe_of, table_at
from reproboost._cli.parameters import LOG_LINKS
from reproboost._cli.recipe import Recipe, naming
from reproboost._cli.streaming import Table
from reproboost._cli.table import NamedTable
from reproboost._cli.terminal import Outcome, note
from reproboost._data.model_file import MANIFEST_ATTRIBUTE
from reproboost._data.output_files import replacing, require_writable

# A spreadsheet runs a cell that starts so, unless it is just a number.
_FORMULA = r"^\s*[=+\-@\x{ff1d}\x{ff0b}\x{ff0d}\x{ff20}]|^[\t\r\n]"
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


def run_predict(options: argparse.Namespace) -> Outcome:
    write = _writer_for(options.out)
    require_writable(options.out, options.model, options.data)
    model, kept = ModelFile.of(options.model), list(dict.fromkeys(options.keep))
    recipe = recipe_of(options, Recipe.of(model.booster))
    table = table_at(options.data, options, recipe, model.expected("predict", kept))
    _require_base_margins(model, recipe)
    rounds = _rounds_of(model, options.rounds)
    with naming(options.data):
        predictions = predict(
            model.ubjson,
            table.dataset(model.objective(), options.cache_dir),
            output_margin=options.margin,
            iteration_range=(0, rounds),
            device=options.device,
            nthread=options.nthread,
        )
    columns = _columns_of(predictions, model.objective(), recipe.classes, as_margins=options.margin)
    if taken := [name for name in kept if name in columns]:
        raise ValueError(
            f"the column {taken[0]!r} cannot be kept, as the predictions have that name"
        )
    with replacing(options.out) as file, naming(options.data):
        write(file, _beside(table, kept, pa.table(columns)))
    facts = {"rows": len(predictions), "rounds": rounds, "columns": [*kept, *columns]}
    whole = model.booster.num_boosted_rounds()
    note(f"{len(predictions)} rows, from {rounds} of the model's {whole} rounds")
    return Outcome([], facts)


def _writer_for(path: Path) -> Any:
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".parquet", ".pq", ""):
        raise ValueError(f"the name {path.name!r} must end in .csv or .parquet")
    return _write_parquet if suffix.startswith(".p") else _write_csv


def _require_base_margins(model: ModelFile, recipe: Recipe) -> None:
    if recipe.exposure is not None and model.objective() not in LOG_LINKS:
        raise ValueError(f"there is an exposure, which {model.objective()} does not fit")
    if (recipe.offset, recipe.exposure) != (None, None) or not model.booster.attr(
        MANIFEST_ATTRIBUTE
    ):
        return
    if manifest(model.ubjson).get("fingerprints", {}).get("base_margins"):
        raise ValueError(
            "the model was trained with base margins; name their column with --offset or --exposure"
        )


def _rounds_of(model: ModelFile, wanted: int | None) -> int:
    """As an estimator would predict."""
    rounds, best = model.booster.num_boosted_rounds(), model.booster.attr("best_iteration")
    if wanted is not None and not 0 < wanted <= rounds:
        raise ValueError(f"--rounds is {wanted}, but must be from 1 to the model's {rounds}")
    if wanted is None and best is not None and not (best.isdecimal() and int(best) < rounds):
        raise ValueError(
            f"best_iteration is {best!r}, but the model has {rounds} rounds; pass --rounds"
        )
    return wanted or (rounds if best is None else int(best) + 1)


def _columns_of(
    predictions: Any, objective: str, classes: list[Any] | None, *, as_margins: bool
) -> dict[str, Any]:
    def by_output(stem: str, values: Any) -> dict[str, Any]:
        if values.ndim == 1:
            return {stem: values}
        names = [*(classes or ()), *range(len(classes or ()), values.shape[1])]
        return {
            f"{stem}_{name}": np.ascontiguousarray(own)
            for name, own in zip(names, values.T, strict=False)
        }

    if as_margins:
        return by_output("margin", predictions)
    if classes is None and not objective.startswith("multi:"):
        return by_output("prediction", predictions)
    chosen = classes_of(
        "binary:logistic" if objective == "reg:logistic" else objective, predictions
    )
    if chosen is None:
        raise ValueError(f"the model's recipe names classes, but its objective is {objective}")
    codes = np.asarray(chosen, int)
    if classes is not None and codes.max(initial=0) >= len(classes):
        raise ValueError(f"the model predicts class {codes.max()}, which its recipe does not name")
    columns = {"prediction": codes if classes is None else pa.array(classes).take(codes)}
    if objective in ("binary:logistic", "reg:logistic"):
        predictions = np.column_stack([1 - predictions, predictions])
    return columns | (by_output("probability", predictions) if predictions.ndim == 2 else {})


def _beside(table: Table, kept: list[str], predictions: pa.Table) -> Iterator[pa.Table]:
    """Blocks of the kept cells, as the file has them, and of the predictions. At least one."""
    if not kept or not isinstance(table, NamedTable):
        step = block_rows(predictions.num_columns)
        yield from (predictions.slice(at, step) for at in range(0, max(len(predictions), 1), step))
        return
    empty = pa.table({name: pa.array([], pa.string()) for name in kept})
    done = 0
    for block in table.blocks if len(predictions) else [empty]:
        own = predictions.slice(done, len(block))
        yield pa.table([*block.select(kept).columns, *own.columns], [*kept, *own.column_names])
        done += len(block)
    table.file.require_unchanged()


def _write_parquet(file: BinaryIO, blocks: Iterator[pa.Table]) -> None:
    first = next(blocks)
    with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
        for block in itertools.chain([first], blocks):
            writer.write_table(block)


def _write_csv(file: BinaryIO, blocks: Iterator[pa.Table]) -> None:
    for index, block in enumerate(blocks):
        names = _inert(pa.array(block.column_names)).to_pylist()
        options = pyarrow.csv.WriteOptions(include_header=index == 0)
        pyarrow.csv.write_csv(pa.table(list(map(_inert, block.columns)), names), file, options)


def _inert(cells: Any) -> Any:
    """An apostrophe makes a spreadsheet show a text, and not run it."""
    if pa.types.is_integer(cells.type) or cells.type == pa.float32():
        return cells
    texts = as_texts(cells).cast(pa.string())
    is_formula = pc.and_not(*(pc.match_substring_regex(texts, own) for own in (_FORMULA, _NUMBER)))
    return pc.if_else(is_formula, pc.binary_join_element_wise("'", texts, ""), texts)
