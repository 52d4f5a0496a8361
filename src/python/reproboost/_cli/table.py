"""A data file, read by a recipe.

A first pass over the file settles what each column holds. A second converts it a block at a time,
so that only a table that fits in memory need be put there.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import scipy.sparse

from reproboost._cli.cells import Convert, Kind, Role, converter_for, plain, to_numbers
from reproboost._cli.decimal_mark import decimal_mark
from reproboost._cli.files.blocks import Columns, SparseRows
from reproboost._cli.files.data_file import DataFile, Dialect
from reproboost._cli.named_blocks import NamedBlocks, require_no_unnamed
from reproboost._cli.recipe import Recipe, model_name, naming
from reproboost._cli.row_fields import classes_in, fields_of, to_row_ids
from reproboost._cli.streaming import Table, memory_limit
from reproboost._cli.terminal import note
from reproboost._cli.texts import Missing, Tally
from reproboost._cli.totals import Totals

_MOST_KEPT_BYTES = 1 << 28
_FLOAT32_END = 2.0**128 - 2.0**103


@dataclass(frozen=True)
class Expected:
    """What a file is read for, and what the model, or else the training file, says of it."""

    purpose: Literal["train", "evaluate", "verify", "predict"]
    columns: Sequence[str] | None = None  # The features, in their order.
    column_count: int = 0
    categories: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    from_python: bool = False
    categorical: Collection[str] = ()  # By an option.
    has_classes: bool = False  # By the objective.
    kept: Collection[str] = ()  # Columns to be carried through.


def open_table(file: DataFile, recipe: Recipe, dialect: Dialect, expected: Expected) -> Table:
    recipe.check()
    known = {*recipe.columns().values(), *recipe.drop, *expected.categorical, *expected.kept}
    known |= {*(expected.columns or ()), *expected.categories}
    with naming(file.path):
        read = file.read(dialect, known - {""}, recipe.drop)
        if isinstance(read, Columns):
            return NamedTable(file, read, known, recipe, dialect, expected)
        if known - {"label"} or recipe.label not in (None, "label"):
            raise ValueError("a libsvm file has no named columns; its first field is the label")
        return _SparseTable(file, read, recipe, expected)


class _SparseTable(Table):
    def __init__(
        self, file: DataFile, read: SparseRows, recipe: Recipe, expected: Expected
    ) -> None:
        self._read, self._missing = read, Missing(recipe.na)
        self._only_features = expected.purpose == "predict"
        self.column_count, entries, has_queries = expected.column_count, 0, False
        for block in read.blocks():
            self.column_count = max(self.column_count, block["data"].shape[1])
            entries, has_queries = entries + block["data"].nnz, "qid" in block
        super().__init__(file, replace(recipe, classes=None), 2 * entries)
        self.has_queries, self.has_labels = has_queries, True

    def parts(self, objective: str) -> Iterator[dict[str, Any]]:
        for block in self._read.blocks():
            matrix = block["data"]
            matrix.data = self._missing.among(matrix.data)
            matrix.resize(matrix.shape[0], self.column_count)
            yield {"data": matrix} if self._only_features else block

    def whole(self, objective: str) -> dict[str, Any]:
        parts = list(self.parts(objective))
        joined = {
            name: np.concatenate([own[name] for own in parts])
            for name in parts[0].keys() - {"data"}
        }
        return {"data": scipy.sparse.vstack([own["data"] for own in parts], "csr"), **joined}


class NamedTable(Table):
    def __init__(
        self,
        file: DataFile,
        read: Columns,
        known: Collection[str],
        recipe: Recipe,
        dialect: Dialect,
        expected: Expected,
    ) -> None:
        self.recipe, self._expected = recipe, expected
        self.blocks = NamedBlocks(
            read,
            known,
            min(_MOST_KEPT_BYTES, memory_limit() // 16),
            keeps_blanks=expected.purpose == "predict",
        )
        self._missing, self._is_checked = Missing(recipe.na, recipe.not_na), False
        self.features, used, witnesses = self._choose_columns()
        self._roles = {name: self._role_of(name) for name in (*used, *witnesses)}
        tallies, rows = self._tally([name for name in self._roles if name != recipe.row_id])
        if rows == 0 and expected.purpose != "predict":
            raise ValueError("the file has no rows")
        if read.decimal and dialect.decimal not in (None, read.decimal):
            raise ValueError("the numbers in this format always have a point; leave out --decimal")
        unforced = (own for name, own in tallies.items() if self._roles[name].kind is None)
        decimal = (
            dialect.decimal
            or read.decimal
            or decimal_mark(unforced, read.delimiter, recipe.decimal)
        )
        if expected.purpose == "train" and (dialect.decimal or decimal == ","):
            recipe = replace(recipe, decimal=decimal)
        self._converters = {
            name: self._converter(name, tallies.get(name), decimal) for name in used
        }

        self._empty = self._typed(
            pa.table({name: pa.array([], pa.large_string()) for name in used}), 0
        )
        if recipe.label in self._converters:
            recipe = replace(recipe, classes=self._classes(classes_in(self._empty[recipe.label])))
        super().__init__(file, recipe, rows * len(used))
        self.column_count, self.has_queries = len(self.features), recipe.qid is not None
        self.has_labels = (recipe.label, recipe.lower) != (None, None)

    def categories(self) -> dict[str, list[Any]]:
        """By feature, those of the file."""
        frame = self._empty[self.features].select_dtypes("category")
        return {name: values.cat.categories.tolist() for name, values in frame.items()}

    def parts(self, objective: str) -> Iterator[dict[str, Any]]:
        return (self._split(frame, objective) for frame in self._frames() if len(frame))

    def whole(self, objective: str) -> dict[str, Any]:
        return self._split(pd.concat(list(self._frames()) or [self._empty]), objective)

    def _choose_columns(self) -> tuple[list[str], list[str], list[str]]:
        """The features, all that are converted, and others that may show the decimal mark."""
        recipe, expected, blocks = self.recipe, self._expected, self.blocks
        named = list(recipe.columns().values())
        excluded = {*named, *recipe.drop, ""}
        present = [name for name in blocks.names if name not in excluded]
        if expected.purpose == "train":
            blocks.require([*named, *recipe.drop, *expected.categorical])
            return present, [*present, *named], []
        is_predicting = expected.purpose == "predict"
        needed = (
            [n for n in (recipe.offset, recipe.exposure) if n is not None]
            if is_predicting
            else named
        )
        blocks.require([*needed, *expected.kept])
        if expected.columns is None:
            features = present
            if len(present) != expected.column_count:
                features = [name for name in present if name not in expected.kept]
            if is_predicting and len(features) != expected.column_count:
                raise ValueError(
                    f"there are {len(features)} columns, but the model has "
                    f"{expected.column_count}; --drop leaves one out"
                )
        elif expected.purpose == "verify":  # It is for the verdict to say which differ.
            found = set(present).intersection(expected.columns)
            features = [name for name in expected.columns if name in found]
            features += [name for name in present if name not in found]
        else:
            blocks.require(expected.columns, ", which the model needs")
            if dropped := set(expected.columns).intersection(recipe.drop):
                raise ValueError(f"the model needs the column {min(dropped)!r}; leave out --drop")
            features = list(expected.columns)
        others = [n for n in (recipe.label, recipe.weight) if n in blocks.names and n not in needed]
        return features, list(dict.fromkeys([*features, *needed])), others

    def _role_of(self, name: str) -> Role:
        recipe, expected = self.recipe, self._expected
        listed = recipe.classes if name == recipe.label else expected.categories.get(name)
        if name in (recipe.qid, recipe.row_id) or name in expected.categorical:
            return Role("integers")
        if not listed:
            return Role(may_be_quantity=name == recipe.label and not expected.has_classes)
        kind: Kind = "text" if isinstance(listed[0], str) else "integers"
        return Role(kind, [own for own in listed if isinstance(own, str)], expected.from_python)

    def _tally(
        self, names: Sequence[str], *, shortens: bool = True
    ) -> tuple[dict[str, Tally], int]:
        """Of those that are stored as texts; and the number of rows."""
        tallies: dict[str, Tally] = {}
        rows, is_strict = 0, self._expected.purpose != "predict" and "" not in self.recipe.drop
        for block in self.blocks:
            if shortens and is_strict:
                require_no_unnamed(block, is_first=rows == 0)
            for name in names:
                cells = plain(name, block[name], self._roles[name])
                if pa.types.is_floating(cells.type):
                    continue
                may_shorten = shortens and self._roles[name].kind is None
                own = Tally.of(name, cells, rows, self._missing)
                if name in tallies:
                    own = tallies[name].joined(own.shortened() if may_shorten else own)
                tallies[name] = own.shortened() if may_shorten else own
            rows += len(block)
        return tallies, rows

    def _converter(self, name: str, tally: Tally | None, decimal: str) -> Convert:
        if name == self.recipe.row_id:
            return to_row_ids
        if tally is None:
            return partial(to_numbers, decimal, self._missing)
        if tally.is_short() and not tally.has_mostly(tally.is_number[decimal]):
            tally = self._tally([name], shortens=False)[0][
                name
            ]  # They may be categories after all.
        return converter_for(tally, self._roles[name], decimal, self._missing)

    def _classes(self, found: list[Any] | None) -> list[Any] | None:
        """Numbered as a training numbers them, whatever order the recipe states."""
        known: list[Any] = sorted(self.recipe.classes or [])
        new = sorted(set(found or ()).difference(known))
        if new and self._expected.purpose == "evaluate":
            raise ValueError(f"the label {new[0]!r} is not among those of the training data")
        # One that the recipe lacks gets a new number, so that the labels differ.
        return [*known, *new] if found is not None else None

    def _typed(self, block: pa.Table, first_row: int) -> Any:
        columns = {
            name: own(plain(name, block[name], self._roles[name]))
            for name, own in self._converters.items()
        }
        frame = pd.DataFrame(columns, pd.RangeIndex(first_row, first_row + len(block)), copy=False)
        for name, values in frame.select_dtypes(float).items():
            if name != self.recipe.upper and (is_huge := values.abs() >= _FLOAT32_END).any():
                row = is_huge.idxmax()
                raise ValueError(
                    f"column {name!r}, row {row}: {values[row]} does not fit a float32; "
                    "correct it, or pass --na for it"
                )
        return frame

    def _frames(self) -> Iterator[Any]:
        """Of the rows that have a label. The first whole pass also checks them together."""
        label, rows, skipped, totals = self.recipe.label, 0, [], Totals()
        checks_totals = not self._is_checked and self._expected.purpose in ("train", "evaluate")
        for block in self.blocks:
            self.file.require_unchanged()
            frame, rows = self._typed(block, rows), rows + len(block)
            if label in self._converters and (is_unlabelled := frame[label].isna()).any():
                skipped.append((is_unlabelled.idxmax(), is_unlabelled.sum()))
                frame, block = frame[~is_unlabelled], block.filter(~is_unlabelled.to_numpy())
            if checks_totals:
                numbers = frame.select_dtypes(float)
                others = [
                    i
                    for i, own in enumerate(block.schema)
                    if own.name not in numbers and own.type in (pa.string(), pa.large_string())
                ]
                totals.add(numbers, block.select(others))
            yield frame
        if skipped and not self._is_checked:
            count = f"{sum(own for _, own in skipped)} row(s) with no label in {label!r}"
            if not self.recipe.skip_unlabelled:
                raise ValueError(
                    f"there are {count}, from row {skipped[0][0]}; "
                    "pass --skip-unlabelled to leave them out"
                )
            note(f"skipped {count}")
        totals.require_none()
        self._is_checked = True

    def _split(self, frame: Any, objective: str) -> dict[str, Any]:
        features = frame[self.features]
        features = features.astype(dict.fromkeys(features.select_dtypes("boolean"), float))
        if self.recipe.skip_unlabelled and self.recipe.label in frame:
            for name, values in features.select_dtypes("category").items():
                features[name] = values.cat.remove_unused_categories()
        return {
            "data": features.rename(columns=model_name),
            **fields_of(frame, self.recipe, objective),
        }
