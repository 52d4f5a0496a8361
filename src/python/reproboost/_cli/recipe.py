"""What each of a file's columns is for. A model keeps its recipe."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import xgboost

from reproboost._data.model_file import RECIPE_ATTRIBUTE

ROLES = ("label", "weight", "offset", "exposure", "row_id", "qid", "event", "lower", "upper")
# The keys of release 0.1.0. Any other is stored only if it is set, so that it can read the rest.
_FIRST_KEYS = ("label", "weight", "drop", "na", "not_na", "skip_unlabelled", "classes")


@dataclass(frozen=True)
class Recipe:
    label: str | None = None
    weight: str | None = None
    drop: list[str] = field(default_factory=list)
    na: list[str] = field(default_factory=list)
    not_na: list[str] = field(default_factory=list)
    skip_unlabelled: bool = False
    classes: list[str] | list[int] | None = None
    offset: str | None = None
    exposure: str | None = None
    row_id: str | None = None
    qid: str | None = None
    event: str | None = None
    lower: str | None = None
    upper: str | None = None
    decimal: str | None = None  # Of the training file, if it was given or is a comma.
    # The manifest has what these led to, and the parameters.
    metrics: list[str] = field(default_factory=list)
    early_stopping: int | None = None

    @staticmethod
    def of(booster: xgboost.Booster) -> "Recipe":
        try:
            return Recipe.parsed(json.loads(booster.attr(RECIPE_ATTRIBUTE) or "{}"))
        except ValueError as error:
            raise ValueError(
                f"the model's attribute {RECIPE_ATTRIBUTE} is damaged: {error}"
            ) from error

    @staticmethod
    def parsed(stored: Any) -> "Recipe":
        if not isinstance(stored, dict):
            raise ValueError("the recipe is not a JSON object")
        for key, value in stored.items():
            if key not in {own.name for own in fields(Recipe)}:
                raise ValueError(f"the recipe's key {key!r} is unknown, or of a later reproboost")
            if not _fits(key, value):
                raise ValueError(f"the recipe's {key} cannot be {str(value)[:40]}")
        return Recipe(**stored)

    def stored(self) -> dict[str, Any]:
        return {k: v for k, v in asdict(self).items() if k in _FIRST_KEYS or v not in (None, [])}

    def store_in(self, booster: xgboost.Booster) -> None:
        booster.set_attr(**{RECIPE_ATTRIBUTE: json.dumps(self.stored(), ensure_ascii=False)})

    def columns(self) -> dict[str, str]:
        """By role, those that it names."""
        return {role: name for role in ROLES if (name := getattr(self, role)) is not None}

    def check(self) -> None:
        named = list(self.columns().values())
        if len({*named, *self.drop}) < len(named) + len(set(self.drop)):
            roles = ", ".join(f"the {role}" for role in self.columns())
            raise ValueError(f"{roles} and the dropped columns must all differ")
        if self.offset is not None and self.exposure is not None:
            raise ValueError("pass --offset or --exposure, not both")
        if (self.lower is None) != (self.upper is None):
            raise ValueError("pass --lower and --upper together")
        if self.lower is not None and (self.label, self.event) != (None, None):
            raise ValueError("--lower and --upper stand in for --label and --event")


def _fits(key: str, value: Any) -> bool:
    if key in ROLES or key == "early_stopping":
        return value is None or isinstance(value, str if key in ROLES else int)
    if key == "decimal":
        return value in (None, ".", ",")
    if key == "skip_unlabelled":
        return isinstance(value, bool)
    kinds = set(map(type, value)) if isinstance(value, list) else {object}
    return kinds <= {str} or (key == "classes" and (value is None or kinds == {int}))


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
        if str(error).startswith(f"{path}: "):
            raise
        raise ValueError(f"{path}: {error}") from error
