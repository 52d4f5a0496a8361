"""The library's trainer and evaluators, as objects."""

import ctypes
import operator
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

import numpy as np
import xgboost
from numpy.typing import NDArray

from reproboost._native.hooks import Caller
from reproboost._native.library import c_text, library, owned_handle
from reproboost._native.params import Params, encode_params
from reproboost._native.reader_check import checked_booster
from reproboost._native.rows import Numbers
from reproboost._native.structs import (
    BY_METRIC,
    MAXIMIZE,
    MINIMIZE,
    Floats,
    TrainerOptions,
    TrainerState,
)
from reproboost._native.table import Table, views_of


class Trainer:
    """Its handle and those of its evaluators last until ``lifetime`` closes."""

    def __init__(
        self,
        lifetime: ExitStack,
        table: Table,
        params: Params,
        *,
        fallback_params: Params,
        model: bytes | None,
        has_custom_objective: bool,
        caller: Caller,
    ) -> None:
        self.table, self._lifetime, self._caller = table, lifetime, caller
        self._own_evaluator: Evaluator | None = None
        self._handle = lifetime.enter_context(owned_handle("Trainer"))
        given, fallback = (encode_params(p, table.names) for p in (params, fallback_params))
        options = TrainerOptions(
            model, len(model or b""), fallback, len(fallback), has_custom_objective
        )
        with self._caller as hooks:
            library.RbTrainerCreate(table.handle, given, len(given), options, hooks, self._handle)
        state = self._state()
        self.rounds: int = state.rounds
        self.metric_names = [name.decode() for name in state.metric_names[: state.metric_count]]

    def boost(self) -> None:
        with self._caller:
            library.RbTrainerBoostRound(self._handle)
        self.rounds += 1

    def boost_with(self, g: list[Numbers], h: list[Numbers]) -> None:
        with self._caller:
            library.RbTrainerBoostWithGradients(
                self._handle, views_of(g), len(g), views_of(h), len(h)
            )
        self.rounds += 1

    def margins(self) -> NDArray[np.float32]:
        """Of the training rows, for a custom objective."""
        if self.table.row_count == 0:
            return np.empty(0, np.float32)
        return self.evaluator(self.table).margins_to_fit()

    def evaluator(self, table: Table) -> "Evaluator":
        """That of the training rows is made once."""
        if table is not self.table:
            return self._new_evaluator(table)
        if self._own_evaluator is None:
            self._own_evaluator = self._new_evaluator(table)
        return self._own_evaluator

    def set_params(self, params: Params) -> None:
        encoded = encode_params(params, self.table.names)
        with self._caller:
            library.RbTrainerSetParams(self._handle, encoded, len(encoded))

    def model_params(self) -> dict[str, str]:
        state = self._state()
        return {p.name.decode(): p.value.decode() for p in state.params[: state.param_count]}

    def attribute(self, name: str) -> str | None:
        text = ctypes.c_char_p()
        library.RbTrainerGetAttribute(self._handle, c_text(name), text)
        return None if text.value is None else text.value.decode()

    def save_model(self) -> bytearray:
        return self._saved(partial(library.RbTrainerSaveModel, self._handle))

    def save_rounds(self, first: int, end: int) -> bytearray:
        """As a model of their own, without attributes."""
        return self._saved(partial(library.RbTrainerSaveRounds, self._handle, first, end))

    def booster(self) -> xgboost.Booster:
        return checked_booster(
            self.save_model(), partial(library.RbTrainerCheckReader, self._handle)
        )

    def _saved(self, save: Callable[..., object]) -> bytearray:
        model, size = ctypes.POINTER(ctypes.c_char)(), ctypes.c_size_t()
        save(model, size)
        copy = bytearray(
            (ctypes.c_char * size.value).from_address(ctypes.addressof(model.contents))
        )
        self._state()  # Lets the library free its own before XGBoost makes two more.
        return copy

    def _new_evaluator(self, table: Table) -> "Evaluator":
        handle = self._lifetime.enter_context(owned_handle("Evaluator"))
        with self._caller:
            library.RbEvaluatorCreate(self._handle, table.handle, handle)
        return Evaluator(handle, table, self._caller, self.metric_names)

    def _state(self) -> TrainerState:
        state = TrainerState()
        library.RbTrainerGetState(self._handle, state)
        return state


class Evaluator:
    def __init__(
        self, handle: ctypes.c_void_p, table: Table, caller: Caller, metric_names: list[str]
    ) -> None:
        self._handle, self._table, self._caller = handle, table, caller
        self._metric_names = metric_names

    def scores(self) -> list[tuple[str, float]]:
        names = self._metric_names
        scores = (ctypes.c_double * len(names))()
        with self._caller:
            library.RbEvaluatorScore(self._handle, scores, len(scores))
        return list(zip(names, scores, strict=True))

    def predict(self, *, as_margins: bool) -> NDArray[np.float32]:
        values = Floats()
        with self._caller:
            library.RbEvaluatorPredict(self._handle, as_margins, values)
        return values.by_row(self._table.row_count)

    def margins_to_fit(self) -> NDArray[np.float32]:
        values = Floats()
        with self._caller:
            library.RbEvaluatorMarginsToFit(self._handle, values)
        return values.by_row(self._table.row_count)

    def stop_early(
        self, patience: int, maximize: bool | None, custom: tuple[str, float] | None
    ) -> bool:
        """Whether to. Call it before the first round and after each."""
        goal = BY_METRIC if maximize is None else MAXIMIZE if maximize else MINIMIZE
        name, score = (None, 0.0) if custom is None else (c_text(custom[0]), custom[1])
        rounds = min(operator.index(patience), sys.maxsize)  # ctypes would wrap a larger one.
        should_stop = ctypes.c_int32()
        with self._caller:
            library.RbEvaluatorStopEarly(self._handle, rounds, goal, name, score, should_stop)
        return bool(should_stop)
