"""All that a verification found, from which its certificate and its report are made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import xgboost

from reproboost._native.libxgboost import booster_of
from reproboost._native.workers import unshared


@dataclass(frozen=True)
class Verification:
    """True just if the whole model was reproduced."""

    verdict: str
    """One of "reproduced", "other data", "other model" and "incomplete"."""
    digest: str
    rounds_reproduced: int
    findings: list[str]
    names: list[str]
    """Of the columns or fields that the findings are about."""
    summary: str
    not_checked: Sequence[str] = field(default=(), compare=False)
    """What even "reproduced" does not vouch for, each with the reason."""

    def __bool__(self) -> bool:
        return self.verdict == "reproduced"

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> list[str]:
        verdict = {
            "reproduced": f"reproduced: {self.rounds_reproduced} rounds give {self.digest}",
            "other data": f"the data differ, so nothing was trained: {self.summary}",
            "other model": f"the data are right, but they give another model; {self.summary}",
            "incomplete": f"only {self.rounds_reproduced} rounds were reproduced: {self.summary}",
        }[self.verdict]
        left = [own for own in self.not_checked if own not in self.findings]
        return [verdict, *(f"not checked: {own}" for own in left)]


@dataclass(frozen=True)
class Evidence:
    result: Verification
    model: bytes  # As UBJSON.
    file: dict[str, Any] | None  # The model's name and hash, if it is a file.
    data: list[dict[str, Any]]  # Each table's role, size and hashes.
    curves: dict[str, Any]
    implementation: str
    recipe: dict[str, Any] | None = None  # By which files were read.
    spelling: Callable[[str], str] = str  # From the model's name for a column to the reader's.

    @unshared
    def booster(self) -> xgboost.Booster:
        booster = booster_of(bytearray(self.model))
        booster.num_features()  # Makes it configure itself here.
        return booster
