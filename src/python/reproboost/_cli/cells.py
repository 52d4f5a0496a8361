"""Turns a file's cells into numbers or categories, by the same rules for every format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reproboost._cli.spellings import unified, with_plain_times
from reproboost._cli.terminal import note
from reproboost._cli.texts import Mask, Missing, Tally, Texts, where, with_point

# "integers" makes categories of whole numbers if all cells are, and else of texts.
Kind = Literal["text", "integers"]

# With a currency or a percent sign, or negative as accountants write it.
_AMOUNT = (
    r"^[-+(]?\p{Sc} ?[-+]?[\d.,]+\)?$|^[-+]?[\d.,]+[ \x{a0}]?(%|\p{Sc})$|^\([\d.,]+\)$|^[\d.,]+-$"
)
_DIGITS = r"[-+]?\d(?:[\d.,' \x{a0}\x{202f}]*\d)?"
_UNIT = r"[\pL°/][\pL°/²³.]{0,11}2?"
_CURRENCY = r"USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|Rs\.?|kr\.?|[A-Z]{1,2}\$"
_MEASURED = rf"^(?:{_DIGITS}[ \x{{a0}}]?({_UNIT})|({_CURRENCY})[ \x{{a0}}]?{_DIGITS})$"
_MOST_GRADES = 20
_INTEGER = r"^-?(0|[1-9]\d*)(\.0*)?$"  # Not 007, which as a code differs from 7.

# From a block's plain cells to an array of float64, a Categorical, or nullable booleans.
Convert = Callable[[Any], Any]


@dataclass(frozen=True)
class Role:
    """What is known of a column beforehand."""

    kind: Kind | None = None  # If it must be categorical.
    known: Sequence[str] = ()  # A model's texts for it.
    from_python: bool = False  # Whether that model is.
    may_be_quantity: bool = False  # It is a label, and nothing says that it has classes.


def plain(name: str, cells: Any, role: Role) -> Any:
    """As float64, or else as the texts that a CSV file would have."""
    types = pa.types
    if role.kind is None and types.is_decimal(cells.type):
        cells = cells.cast(pa.large_string()).cast(pa.float64())
    if role.kind is None and (types.is_integer(cells.type) or types.is_floating(cells.type)):
        return cells.cast(pa.float64(), safe=False).combine_chunks()
    if types.is_timestamp(cells.type) and cells.type.tz:
        cells = cells.cast(pa.timestamp(cells.type.unit, "UTC"))
    try:
        return as_texts(cells).combine_chunks()
    except pa.ArrowException as error:
        raise ValueError(f"column {name!r} has the type {cells.type}; --drop it") from error


def as_texts(cells: Any) -> Any:
    """An id that a gap has turned into a float keeps all its digits."""
    texts = cells.cast(pa.large_string())
    if cells.type != pa.float64():
        return texts
    is_whole = pc.and_(pc.equal(cells, pc.floor(cells)), pc.less(pc.abs(cells), 2.0**53))
    digits = pc.if_else(is_whole, cells, None).cast(pa.int64()).cast(texts.type)
    return pc.coalesce(digits, texts)


def to_numbers(decimal: str, missing: Missing, cells: Any) -> Any:
    if pa.types.is_floating(cells.type):
        return missing.among(cells.to_numpy(zero_copy_only=False))
    return missing.among(Texts(cells, missing).numbers(decimal))


def converter_for(column: Tally, role: Role, decimal: str, missing: Missing) -> Convert:
    is_number = column.is_number[decimal]
    strays = column.is_word & ~is_number
    if role.kind is None:
        if not strays.any():
            return partial(to_numbers, decimal, missing)
        _refuse_near_numbers(column, role, is_number, strays)
    if role.kind == "integers" and not strays.any():
        numbers = column.numbers(decimal)
        is_whole = column.matches(_INTEGER, with_point(column.texts, decimal))
        if (np.abs(numbers[is_number]) < 2**53).all() and is_whole[is_number].all():
            return _to_categories(column, pa.array(numbers, from_pandas=True).cast(pa.int64()))

    texts, is_flag = column.texts, column.matches("(?i)^(true|false)$")
    if is_flag.any() and np.array_equal(is_flag, where(texts.is_valid())):
        if role.kind is None:
            flags = pd.arrays.BooleanArray(column.matches("(?i)^t"), ~is_flag)
            return lambda cells: flags[_places_of(cells, column.cells)]
        texts = pc.utf8_lower(texts)
    elif words := ", ".join(map(repr, column.na_found())):
        note(f"column {column.name!r}: {words} read as missing; --not-na makes a category of one")
    texts = unified(
        column.name, with_plain_times(column.name, texts), role.known, from_python=role.from_python
    )
    return _to_categories(column, texts)


def _refuse_near_numbers(column: Tally, role: Role, is_number: Mask, strays: Mask) -> None:
    if column.is_mostly(is_number):
        raise ValueError(
            f"{column.example(strays)} is not a number, as others in the column are; correct it, "
            "or pass --na for that word or --categorical for the column"
        )
    amounts = column.matches(_AMOUNT) | _measured(column, role, strays)
    if amounts.any() and column.is_mostly(is_number | amounts):
        raise ValueError(
            f"{column.example(amounts)} is not a plain number; make it one, or pass --categorical"
        )


def _measured(column: Tally, role: Role, strays: Mask) -> Mask:
    """Numbers with a unit, unless they may be grades or codes, as "3 stars" and "12B" are."""
    found = strays & column.matches(_MEASURED) & ~column.matches(r"^\d+\pL$")
    texts = column.texts.filter(found)
    units = pc.unique(pc.replace_substring_regex(texts, _MEASURED, r"\1\2"))
    is_fine = column.matches(r"\d[.,]\d|\d{3}", texts).any()
    if role.may_be_quantity:
        return found & (len(texts) > _MOST_GRADES or (len(texts) > 2 and is_fine))
    return found & (len(units) == 1 and len(texts) > _MOST_GRADES)


def _places_of(cells: Any, distinct: Any) -> Any:
    return pc.index_in(cells, distinct).to_numpy()


def _to_categories(column: Tally, values: Any) -> Convert:
    listed = pc.unique(values.drop_null()).sort()
    codes, distinct = pc.index_in(values, listed).fill_null(-1).to_numpy(), column.cells
    dtype = pd.CategoricalDtype(listed.to_pandas())
    return lambda cells: pd.Categorical.from_codes(codes[_places_of(cells, distinct)], dtype=dtype)
