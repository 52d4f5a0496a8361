"""The library's questions to a finished model, which is given as UBJSON."""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproboost._native.hooks import Caller
from reproboost._native.library import c_text, keep_for_caller, library, reported
from reproboost._native.params import Params, encode_params
from reproboost._native.reader_check import checked_booster
from reproboost._native.rows import Numbers
from reproboost._native.structs import (
    DIGEST_SIZE,
    AfterRound,
    AuditOptions,
    CustomMetric,
    Derivatives,
    Floats,
    Objective,
    VerifyOptions,
)
from reproboost._native.table import Table, views_of
from reproboost._native.workers import unshared

# From a table's index, the round and the margins: the columns of gradients and of hessians.
Derive = Callable[[int, int, NDArray[np.float32]], tuple[list[Numbers], list[Numbers]]]


@dataclass(frozen=True)
class Watched:
    """The set that early stopping watched, and its metric by name or as a function."""

    table: Table
    metric: str | None = None
    score: Callable[[NDArray[np.float32]], float] | None = None


def check_json(text: bytes) -> None:
    library.RbModelCheckJson(text, len(text))


@unshared
def check_reader(model: bytes) -> None:
    checked_booster(bytearray(model), partial(library.RbModelCheckReader, model, len(model)))


def digest_of(model: bytes) -> str:
    digest = ctypes.create_string_buffer(DIGEST_SIZE)
    library.RbModelDigest(model, len(model), digest)
    return digest.value.decode()


def row_facts_of(model: bytes, table: Table) -> dict[str, Any]:
    with Caller() as hooks:
        return reported(library.RbModelHashRows, model, len(model), table.handle, hooks)


def manifest_of(model: bytes) -> dict[str, Any]:
    return reported(library.RbModelManifest, model, len(model))


def differences_of(a: bytes, b: bytes) -> dict[str, Any]:
    return reported(library.RbModelDiff, a, len(a), b, len(b))


def reproduce(
    model: bytes,
    tables: Sequence[Table],
    params: Params,
    *,
    start: bytes | None,
    derive: Derive | None,
    after_round: Callable[[], object] | None,
    watched: Watched | None,
    wants_curves: bool,
) -> dict[str, Any]:
    handles = (ctypes.c_void_p * len(tables))(*(table.handle for table in tables))
    encoded = encode_params(params)
    options = VerifyOptions(encoded, len(encoded), start, len(start or b""))
    if derive is not None:
        options.objective = _as_callback(derive, tables)
    if after_round is not None:
        options.after_round = AfterRound(lambda _: after_round())
    more = AuditOptions(wants_curves=wants_curves)
    if watched is not None:
        more.evaluation = watched.table.handle
        more.eval_metric = None if watched.metric is None else c_text(watched.metric)
        if watched.score is not None:
            more.custom_metric = _as_metric(watched.score, watched.table.row_count)
    with Caller() as hooks:
        return reported(
            library.RbModelAudit, model, len(model), handles, len(handles), options, more, hooks
        )


def _as_metric(score: Callable[[NDArray[np.float32]], float], rows: int) -> Any:
    def call(_: object, predictions: Floats, out: Any) -> int:
        try:
            out[0] = score(predictions.by_row(rows))
        except BaseException as error:
            keep_for_caller(error)
            return -1
        return 0

    return CustomMetric(call)


def _as_callback(derive: Derive, tables: Sequence[Table]) -> Any:
    lent: list[Any] = []

    def call(_: object, index: int, epoch: int, margins: Floats, out: Any) -> int:
        try:
            if rows := tables[index].row_count:
                g, h = derive(index, epoch, margins.by_row(rows))
                lent[:] = g, h, Derivatives(views_of(g), len(g), views_of(h), len(h))
                out[0] = lent[-1]
        except BaseException as error:
            keep_for_caller(error)
            return -1
        return 0

    return Objective(call)
