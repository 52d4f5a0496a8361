"""``Dataset``, and the one way from it or a DMatrix to the table that the engine reads."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn

import numpy as np
import xgboost
from numpy.typing import NDArray

from reproboost._data.batches import batches_of, cache_prefix_of, table_of_batches
from reproboost._data.containers import extras_of, features_at, rows_of, values_at
from reproboost._data.dmatrix import extras_in, rows_of_dmatrix, slice_of
from reproboost._data.matrices import KeptValues, extras_kept_in, is_batched, refuse_bins, table_in
from reproboost._data.model_file import ModelSource, names_in
from reproboost._data.queries import extras_at
from reproboost._native.rows import Rows
from reproboost._native.table import Table
from reproboost._native.workers import Workers, reporting_failure


class Dataset:
    """Rows to train on, checked once.

    The features are borrowed, not copied: leave them unchanged while the dataset is in use. After a
    training on the CPU it keeps their bins, about two bytes a value, for the next; after
    ``cv``, those of each fold.

    Args:
        data: A NumPy, CuPy, PyTorch or JAX array, a pandas, pyarrow, Polars or cuDF table, a SciPy
            sparse matrix, or an ``xgboost.DataIter`` of those, whose ``cache_prefix`` puts the
            table on disk. Numbers become float32. What is on a GPU stays there.
        label: One value per row, or a column for each target.
        weight: One value per row, zero or more. Rows of weight zero count as absent.
        base_margin: Where each row's margins start, in place of the intercept.
        row_id: Unique integers that decide which rows ``subsample`` draws. By default a row's
            content decides.
        qid: For ranking, a whole number for each row. The rows of a query need not be together.
            ``weight`` may then have one value for each query, by ascending ``qid``.
        group: In place of ``qid``, the number of rows in each query, which follow one another.
        label_lower_bound: For ``survival:aft``, the earliest that each row's time can be.
        label_upper_bound: The latest, which may be infinity.
        feature_weights: One value per column, in proportion to which ``colsample_*`` draw it.
        missing: A value that is missing, as are NaN and absent sparse entries.
        feature_names: By default a frame's column names.
        feature_types: As in XGBoost, where "c" marks category codes. By default from a frame.
    """

    def __init__(
        self,
        data: Any,
        label: Any = None,
        *,
        weight: Any = None,
        base_margin: Any = None,
        row_id: Any = None,
        missing: float | None = None,
        feature_names: Sequence[str] | None = None,
        feature_types: Sequence[str] | None = None,
        qid: Any = None,
        group: Any = None,
        label_lower_bound: Any = None,
        label_upper_bound: Any = None,
        feature_weights: Any = None,
    ) -> None:
        per_row = {
            "label": label,
            "weight": weight,
            "base_margin": base_margin,
            "row_id": row_id,
            "qid": qid,
            "group": group,
            "label_lower_bound": label_lower_bound,
            "label_upper_bound": label_upper_bound,
        }
        of_columns = {"feature_weights": feature_weights}
        self._given = data, base_margin, missing
        self._rows: Rows | None = None
        with reporting_failure():
            if not isinstance(data, xgboost.DataIter):
                rows = rows_of(
                    data,
                    missing=missing,
                    feature_names=feature_names,
                    feature_types=feature_types,
                    **per_row,
                    **of_columns,
                )
                self._rows, self._table = rows, Table.of(rows)
            elif all(given is None for given in per_row.values()):
                self._table = table_of_batches(
                    partial(batches_of, data),
                    cache_prefix_of(data),
                    missing,
                    feature_names,
                    feature_types,
                ).extended(extras_of(of_columns))
            else:
                raise ValueError(
                    "with an iterator, pass labels and other per-row values in its batches"
                )

    def num_row(self) -> int:
        return self._table.row_count

    def get_label(self) -> NDArray[np.float32]:
        """A copy of the labels, with a column for each target if there are several; or empty."""
        return self._table.label()

    def get_weight(self) -> NDArray[np.float32]:
        """A copy of the weights; empty if there are none."""
        return self._table.weight()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Dataset cannot be pickled or copied; pass its arrays instead")


Data = Dataset | xgboost.DMatrix


def share_of(
    data: Data,
    workers: Workers,
    *,
    named_like: Table | ModelSource | None = None,
    fewest_columns: int = 0,
) -> Table:
    """This worker's share of the table of all, which is the whole of it if there are no others."""
    return own_table(data, named_like=named_like, fewest_columns=fewest_columns).joined(workers)


def own_table(data: Data, *, named_like: Table | ModelSource | None, fewest_columns: int) -> Table:
    """Its columns take the names that release 0.1.0 gave them, if ``named_like`` has those."""
    if isinstance(data, KeptValues):
        table = table_in(data)
    elif isinstance(data, xgboost.DMatrix):
        refuse_bins(data)
        table = Table.of(rows_of_dmatrix(data, fewest_columns))
    elif not isinstance(data, Dataset):
        raise TypeError(f"expected a reproboost.Dataset or a DMatrix, not {type(data).__name__}")
    elif (rows := data._rows) and _has_names(named_like, former := rows.features.former_names):
        table = Table.of(replace(rows, features=replace(rows.features, names=former)))
    else:
        table = data._table
    return table


def some_rows(data: Data, rows: NDArray[np.intp]) -> Data:
    """A copy of them."""
    if isinstance(data, xgboost.DMatrix) and not is_batched(data):
        extras = extras_kept_in(data) if isinstance(data, KeptValues) else extras_in(data)
        return slice_of(data, extras, rows)
    if not isinstance(data, Dataset) or data._rows is None:
        raise ValueError("the rows of an iterator cannot be split into folds; pass them in memory")
    whole = data._rows
    kept: dict[str, Any] = extras_at(whole.extras, data.num_row(), rows)
    return Dataset(
        features_at(whole.features, rows),
        values_at(whole.label, rows),
        weight=values_at(whole.weight, rows),
        base_margin=values_at(whole.base_margin, rows),
        row_id=values_at(whole.row_id, rows),
        missing=whole.missing,
        **kept,
    )


def table_of(dataset: Dataset) -> Table:
    return dataset._table


def rows_in(dataset: Dataset) -> Rows | None:
    """None if they came in batches."""
    return dataset._rows


def prediction_inputs(dataset: Dataset) -> tuple[Any, Any, float | None]:
    """Its features or its iterator, its base margins, and its missing value."""
    data, base_margin, missing = dataset._given
    is_iterator = isinstance(data, xgboost.DataIter)
    return data if is_iterator else dataset._table.features, base_margin, missing


def _has_names(other: Table | ModelSource | None, wanted: list[str] | None) -> bool:
    if not wanted:
        return False
    names = other.names if isinstance(other, Table) else names_in(other)
    return set(names or ()) == set(wanted)
