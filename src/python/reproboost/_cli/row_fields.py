"""From the columns that a recipe names to what a Dataset takes beside the features."""

import hashlib
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reproboost._cli.recipe import Recipe
from reproboost._cli.texts import cleaned, where
from reproboost._native.arithmetic import logs_of


def fields_of(frame: Any, recipe: Recipe, objective: str) -> dict[str, Any]:
    """Of those columns that the frame has. The recipe's classes must hold all of its labels."""
    given = {role: frame[name] for role, name in recipe.columns().items() if name in frame}
    found = _targets(given, recipe, objective) if given.keys() & {"label", "lower"} else {}
    if "weight" in given:
        found["weight"] = _checked(given["weight"], "weight", "be 0 or more", lambda own: own >= 0)
    if "offset" in given:
        found["base_margin"] = _checked(given["offset"], "offset", "be given", np.isfinite)
    if "exposure" in given:
        exposures = _checked(given["exposure"], "exposure", "be above 0", lambda own: own > 1e-300)
        found["base_margin"] = logs_of(exposures)
    for role in given.keys() & {"qid", "row_id"}:
        _require(given[role].notna(), given[role], f"a {role} must be given")
    if "qid" in given:
        found["qid"] = given["qid"].cat.codes.to_numpy()
    if "row_id" in given:
        found["row_id"] = given["row_id"].to_numpy(np.int64)
    return found


def to_row_ids(cells: Any) -> Any:
    """A whole number is itself. Any other text is the first 8 bytes of its SHA-256."""
    texts = cleaned(cells).fill_null("")
    is_whole = where(pc.match_substring_regex(texts, r"^(0|-?[1-9]\d{0,17})(\.0*)?$"))
    digits = pc.replace_substring_regex(pc.if_else(is_whole, texts, "0"), r"\..*", "")
    ids = np.array(digits.cast(pa.int64()))
    hashes = (
        hashlib.sha256(text.encode()).digest()[:8] for text in texts.filter(~is_whole).to_pylist()
    )
    ids[~is_whole] = np.frombuffer(b"".join(hashes), "<i8")
    return pd.arrays.IntegerArray(ids, where(pc.equal(texts, "")))


def classes_in(labels: Any) -> list[Any] | None:
    """In sorted order; None if they are numbers."""
    if labels.dtype == "boolean":
        return ["false", "true"]
    return list(labels.cat.categories.tolist()) if labels.dtype == "category" else None


def _targets(given: dict[str, Any], recipe: Recipe, objective: str) -> dict[str, Any]:
    if "lower" in given:
        _require(
            given["lower"].notna() | given["upper"].notna(),
            given["lower"],
            "both bounds are missing",
        )
        lower = _checked(
            given["lower"].pipe(_filled, 0), "time", "be 0 or more", lambda own: own >= 0
        )
        upper = _checked(
            given["upper"].pipe(_filled, np.inf),
            "time",
            "reach its lower bound",
            lambda own: own >= lower,
        )
        return {"label_lower_bound": lower, "label_upper_bound": upper}
    labels = given["label"]
    if "event" not in given and objective != "survival:aft":
        if labels.dtype == "category":
            return {"label": labels.cat.set_categories(recipe.classes).cat.codes.to_numpy()}
        return {"label": labels.to_numpy(float)}

    times = _checked(labels, "time", "be 0 or more", lambda own: own >= 0)
    is_seen = np.ones(len(times), bool)
    if "event" in given:
        is_seen = (
            _checked(given["event"], "event", "be 0 or 1", lambda own: np.isin(own, (0, 1))) == 1
        )
    # Cox would take it for a censored row, and its logarithm is not finite.
    _require(
        (times > 0) | ~is_seen, labels, "an event needs a time above 0; add half a step to each"
    )
    if objective == "survival:aft":
        return {"label_lower_bound": times, "label_upper_bound": np.where(is_seen, times, np.inf)}
    return {"label": np.where(is_seen, times, -times)}


def _filled(values: Any, default: float) -> Any:
    return values.fillna(default) if values.dtype == float else values


def _checked(values: Any, what: str, rule: str, is_right: Any) -> Any:
    if values.dtype == "category":
        raise ValueError(f"the {what}s in {values.name!r} are not numbers")
    numbers = values.to_numpy(float, na_value=np.nan)
    _require(is_right(numbers), values, f"{'an' if what[0] in 'eo' else 'a'} {what} must {rule}")
    return numbers


def _require(is_right: Any, values: Any, rule: str) -> None:
    if not np.all(is_right):
        raise ValueError(f"column {values.name!r}, row {values.index[np.argmin(is_right)]}: {rule}")
