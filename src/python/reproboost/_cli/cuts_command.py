import argparse
import dataclasses
from collections.abc import Sequence
from typing import Any

import scipy.sparse

from reproboost._audit.pages import printable
from reproboost._cli.compare_cuts import ColumnCuts, Comparison, compare_cuts
from reproboost._cli.inputs import recipe_of, table_at
from reproboost._cli.recipe import file_name, naming
from reproboost._cli.table import Expected
from reproboost._cli.terminal import Outcome, note
from reproboost._data.output_files import require_writable, write_atomically
from reproboost._extras import require_extra


def run_cuts(options: argparse.Namespace) -> Outcome:
    if options.plot:
        require_extra("cli", "--plot", "matplotlib")
        from reproboost._audit.figures import FORMATS
        from reproboost._cli import plots

        require_writable(options.plot, options.data)
        if (file_format := options.plot.suffix[1:].lower()) not in FORMATS:
            raise ValueError(f"the name of the plot must end in .{', .'.join(FORMATS)}")
    table = table_at(
        options.data,
        options,
        recipe_of(options),
        Expected("train", categorical=options.categorical),
    )
    with naming(options.data):
        rows = table.whole("")
        numbers, names, categorical = _numeric_part(rows["data"])
        found = compare_cuts(numbers, names, rows.get("weight"), options.max_bin, options.compare)
    if options.plot:
        if len(found.columns) > plots.MOST_PANELS:
            note(f"the plot has the first {plots.MOST_PANELS} columns; --drop leaves others out")
        shown = found.columns[: plots.MOST_PANELS]
        write_atomically(options.plot, plots.cuts_figure(shown, file_format))

    facts = {
        "reference": next(iter(found.columns[0].cuts)),
        "columns": [_facts_of(column) for column in found.columns],
        "categorical": categorical,
        "skipped": found.skipped,
        "rank_margin": found.rank_margin,
    }
    return Outcome(_lines(found, categorical), facts, found.differs())


def _numeric_part(features: Any) -> tuple[Any, list[str], dict[str, int]]:
    """With its names, and how many categories each other column has."""
    if scipy.sparse.issparse(features):
        return features, [str(column) for column in range(features.shape[1])], {}
    numbers = features.select_dtypes(float)
    if numbers.empty:
        raise ValueError("no column holds numbers, so there are no cuts")
    sizes = features.select_dtypes("category").nunique()
    categorical = {file_name(name): int(size) for name, size in sizes.items()}
    return numbers.to_numpy(), [file_name(name) for name in numbers], categorical


def _facts_of(column: ColumnCuts) -> dict[str, Any]:
    return {
        "name": column.name,
        "bins": {source: len(cuts) + 1 for source, cuts in column.cuts.items()},
        "differences": {source: dataclasses.asdict(gap) for source, gap in column.gaps.items()},
    }


def _lines(found: Comparison, categorical: dict[str, int]) -> list[str]:
    reference, *others = found.columns[0].cuts
    header = ["column", f"{reference} bins"]
    for source in others:
        header += [f"{source} bins", "value", "rank", "verdict"]
    rows = [header]
    for column in found.columns:
        rows.append([printable(column.name), str(len(column.cuts[reference]) + 1)])
        for source, gap in column.gaps.items():
            bins = len(column.cuts[source]) + 1
            rows[-1] += [str(bins), f"{gap.value:.4g}", f"{gap.rank:.3%}", gap.verdict]
    lines = _aligned(rows)
    lines += [f"{name}: {size} categories, one bin each" for name, size in categorical.items()]
    lines += [f"{source}: skipped ({reason})" for source, reason in found.skipped.items()]
    if others:
        lines.append(f"value, rank: the largest difference from the nearest cut of {reference}")
    if "xgboost" in others:
        lines.append(f"margin: {found.rank_margin:.3%} in rank for xgboost, none between ours")
    return lines


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]
