"""Which query each row is in, where Python must know: to spread weights, and to take some rows."""

import numpy as np
from numpy.typing import NDArray

from reproboost._native.rows import Extras, Numbers


def query_of_each_row(extras: Extras, rows: int) -> NDArray[np.intp] | None:
    """Counted from 0, by ascending ``qid``. None without queries, or if they do not add up."""
    if "qid" in extras:
        ids = extras["qid"].values
        return np.unique(ids, return_inverse=True)[1] if ids.size == rows else None
    if "group" not in extras:
        return None
    sizes = extras["group"].values
    if not np.all((sizes >= 0) & (sizes <= rows) & (sizes == np.trunc(sizes))):
        return None
    counts = sizes.astype(np.intp)
    return np.repeat(np.arange(counts.size), counts) if counts.sum() == rows else None


def weights_by_row(weight: Numbers, extras: Extras, rows: int) -> Numbers:
    """From one for each query, as XGBoost takes them in ranking, or one for each row."""
    if weight.values.size == rows or not extras.keys() & {"qid", "group"}:
        return weight
    if (queries := query_of_each_row(extras, rows)) is None:
        return Numbers(np.ones(rows))  # The library is about to say what is wrong with them.
    count = extras["group"].values.size if "group" in extras else queries.max(initial=-1) + 1
    if weight.values.size != count:
        raise ValueError(
            f"weight has {weight.values.size} values, but their number must be equal to the number "
            f"of query groups, {count}, or of rows, {rows}"
        )
    return weight.at(queries)


def extras_at(
    extras: Extras, rows: int, chosen: NDArray[np.intp]
) -> dict[str, NDArray[np.generic]]:
    """Those of some of the rows."""
    own = {
        name: numbers.values if name == "feature_weights" else numbers.values[chosen]
        for name, numbers in extras.items()
        if name != "group"
    }
    if "group" in extras and (queries := query_of_each_row(extras, rows)) is not None:
        own["qid"] = queries[chosen]
    return own


def concatenated(parts: list[Numbers]) -> Numbers:
    filled = [part for part in parts if part.values.size] or parts
    masks = [np.zeros(p.values.size, bool) if p.mask is None else p.mask for p in filled]
    mask = np.concatenate(masks)
    return Numbers(np.concatenate([part.values for part in filled]), mask if mask.any() else None)
