"""How a file's columns become features, labels and weights. A model keeps its recipe."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xgboost

from reproboost._cli.cells import Kind, Rules, typed_columns
from reproboost._cli.table_file import Columns, Dialect, SparseRows, read_file
from reproboost._cli.terminal import note

_ATTRIBUTE = "reproboost_recipe"
_LIBSVM_LABEL = "label"


@dataclass(frozen=True)
class Recipe:
    label: str | None = None
    weight: str | None = None
    drop: list[str] = field(default_factory=list)
    na: list[str] = field(default_factory=list)
    not_na: list[str] = field(default_factory=list)
    skip_unlabelled: bool = False
    classes: list[str] | list[int] | None = None

    @staticmethod
    def of(booster: xgboost.Booster) -> "Recipe":
        try:
            return Recipe(**json.loads(booster.attr(_ATTRIBUTE) or "{}"))
        except (TypeError, ValueError) as error:
            raise ValueError(f"the model's attribute {_ATTRIBUTE} is damaged: {error}") from error

    def store_in(self, booster: xgboost.Booster) -> None:
        booster.set_attr(**{_ATTRIBUTE: json.dumps(asdict(self), ensure_ascii=False)})


@dataclass(frozen=True)
class Table:
    features: Any  # A frame under the model's names for the columns, or a CSR matrix.
    labels: Any = None
    weights: Any = None
    classes: list[str] | list[int] | None = None


def model_name(name: str) -> str:
    """XGBoost refuses these three in a feature's name."""
    return re.sub(r"[<\[\]]", lambda found: f"%{ord(found[0]):X}", name)


def file_name(name: str) -> str:
    return re.sub("%(3C|5B|5D)", lambda found: chr(int(found[1], 16)), name)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def load(
    path: Path, recipe: Recipe, dialect: Dialect, kinds: Mapping[str, Kind], *, is_new: bool
) -> Table:
    """A name in a recipe that `is_new` must be a column's; an old one's may have gone."""
    named = [name for name in (recipe.label, recipe.weight) if name is not None]
    with naming(path):
        read = read_file(path, dialect, {*named, *recipe.drop, *kinds})
        if isinstance(read, SparseRows):
            if recipe.weight or recipe.drop or kinds or recipe.label not in (None, _LIBSVM_LABEL):
                raise ValueError("a libsvm file has no named columns; its first field is the label")
            read.matrix.data = Rules(recipe.na, (), {}, None, None).without_na(read.matrix.data)
            return Table(read.matrix, read.labels)
        present = read.table.column_names
        for name in [*named, *([*recipe.drop, *kinds] if is_new else [])]:
            if name not in present:
                raise ValueError(f"there is no column {name!r}; there are {_listed(present)}")
        if len({*named, *recipe.drop}) < len(named) + len(set(recipe.drop)):
            raise ValueError("the label, the weight and the dropped columns must all differ")
        return _from_columns(read, recipe, dialect, kinds)


def _from_columns(
    read: Columns, recipe: Recipe, dialect: Dialect, kinds: Mapping[str, Kind]
) -> Table:
    if recipe.label is not None and recipe.classes:
        kinds = {
            **kinds,
            recipe.label: "text" if isinstance(recipe.classes[0], str) else "integers",
        }
    rules = Rules(recipe.na, recipe.not_na, kinds, dialect.decimal, read.delimiter)
    frame = pd.DataFrame(typed_columns(_kept(read.table, recipe.drop), rules), copy=False)
    if frame.empty:
        raise ValueError("the file has no rows")
    for name, values in frame.select_dtypes(float).items():
        if (is_huge := values.abs() >= 2.0**128 - 2.0**103).any():
            row = is_huge.idxmax()
            raise ValueError(
                f"column {name!r}, row {row}: {values[row]} does not fit a float32; "
                "correct it, or pass --na for it"
            )
    table = Table(frame)
    if recipe.label is not None:
        table = _with_labels(frame, recipe.label, recipe)
    frame = table.features
    if recipe.weight is not None:
        table = replace(table, weights=_weights(frame.pop(recipe.weight)))
    flags = frame.select_dtypes("boolean").columns
    frame = frame.astype(dict.fromkeys(flags, float)).rename(columns=model_name)
    return replace(table, features=frame)


def _kept(table: pa.Table, dropped: list[str]) -> pa.Table:
    """Without blank rows, dropped columns, and the empty ones that trailing delimiters make."""
    is_filled = [_is_filled(cells) for cells in table.columns]
    places = []
    for place, name in enumerate(table.column_names):
        if not name and name not in dropped and is_filled[place].any():
            raise ValueError(f"column {place} has no name; name it, or pass --drop ''")
        places += [place] if name and name not in dropped else []
    return table.select(places).filter(np.any(is_filled, axis=0))


def _is_filled(cells: Any) -> Any:
    if pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type):
        return pc.not_equal(pc.utf8_trim_whitespace(cells), "").fill_null(False).to_numpy()
    return cells.is_valid().to_numpy()


def _with_labels(frame: Any, name: str, recipe: Recipe) -> Table:
    if (is_unlabelled := frame[name].isna()).any():
        count = f"{is_unlabelled.sum()} row(s) with no label in {name!r}"
        if not recipe.skip_unlabelled:
            raise ValueError(
                f"there are {count}, from row {is_unlabelled.idxmax()}; "
                "pass --skip-unlabelled to leave them out"
            )
        note(f"skipped {count}")
        frame = frame[~is_unlabelled].copy()
        for column in frame.select_dtypes("category"):
            frame[column] = frame[column].cat.remove_unused_categories()
    labels = frame.pop(name)
    if labels.dtype == "boolean":
        labels = pd.Series(pd.Categorical.from_codes(labels.astype(int), ["false", "true"]))
    if labels.dtype != "category":
        return Table(frame, labels.to_numpy())
    # One that the recipe lacks gets a new number, so that the labels differ.
    classes = list(dict.fromkeys([*(recipe.classes or []), *labels.cat.categories.tolist()]))
    return Table(frame, labels.cat.set_categories(classes).cat.codes.to_numpy(), None, classes)


def _weights(values: Any) -> Any:
    if values.dtype == "category":
        raise ValueError(f"the weights in {values.name!r} are not numbers")
    if (is_bad := ~(values.astype(float) >= 0)).any():
        raise ValueError(
            f"column {values.name!r}, row {is_bad.idxmax()}: a weight must be 0 or more"
        )
    return values.to_numpy(float)


def _listed(names: list[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:20]) + (", ..." if len(names) > 20 else "")
