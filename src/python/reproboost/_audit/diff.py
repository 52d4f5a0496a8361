from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from reproboost._audit.predictions import Predictors
from reproboost._data.model_file import ModelSource, checked_ubjson
from reproboost._native.audits import differences_of


@dataclass(frozen=True)
class Difference:
    """How model A differs from model B. True just if XGBoost may answer otherwise from them.

    That takes in SHAP values, importances, names and ``best_iteration``, which digests leave out.
    """

    digests: list[str]
    cause: str | None
    """The first of ``causes``, which the next three describe.

    It may be set though the models are the same, as not every change reaches the trees.
    """
    findings: list[str]
    names: list[str]
    """Of the columns or parameters that the findings are about."""
    summary: str
    has_manifests: bool
    """If not, the data, the cuts and most parameters could not be compared."""
    node: dict[str, Any] | None
    """The first that differs: its "tree", "round", "node" and "path", and it in "a" and "b"."""
    nodes_by_round: list[float]
    """The share of each round's nodes that differ."""
    largest_change: float | None = None
    """In a prediction on the data, if there is data."""
    flipped: float | None = None
    """The share of predicted classes that differ, if there is data and both are classifiers."""
    causes: Sequence[dict[str, Any]] = field(default=(), compare=False)
    """Each with its "cause", "findings", "names" and "summary". They come in the order "data",
    "parameters", "cuts", "intercept", "trees", "statistics", "columns" and "attributes"."""
    differs: bool = field(default=False, compare=False)

    def __bool__(self) -> bool:
        return self.differs or self.digests[0] != self.digests[1]

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> list[str]:
        if self:
            lines = [f"the models differ, first in the {self.cause}: {self.summary}"]
        else:
            lines = [f"the models are the same: {self.digests[0]}"]
            if self.cause:
                lines.append(f"they differ in the {self.cause}, to no effect: {self.summary}")
        lines += ["also in the {cause}: {summary}".format_map(own) for own in self.causes[1:]]
        if self and not self.has_manifests:
            lines.append("data, parameters and cuts are not compared: that needs both manifests")
        if self.largest_change is not None:
            lines.append(f"largest change in a prediction: {self.largest_change:.6g}")
        if self.flipped is not None:
            lines.append(f"classes flipped: {100 * self.flipped:.3g}%")
        return lines


def diff(a: ModelSource, b: ModelSource, data: Any = None) -> Difference:
    """Names the causes of a difference between two tree models, ours or stock XGBoost's.

    Each is a Booster, an estimator, or a model file's path or bytes.
    With ``data``, a Dataset or anything that a DMatrix takes, it also compares their predictions.
    """
    models = checked_ubjson(a), checked_ubjson(b)
    found = compare(*models)
    if data is None:
        return found
    missing = [getattr(model, "missing", None) for model in (a, b)]  # An estimator has one.
    return with_predictions(found, Predictors.on(models, data, missing))


def compare(a: bytes, b: bytes) -> Difference:
    return Difference(**differences_of(a, b))


def with_predictions(found: Difference, predictors: Predictors) -> Difference:
    largest_change, flipped = predictors.changes()
    return replace(found, largest_change=largest_change, flipped=flipped)
