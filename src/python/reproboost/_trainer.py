"""The library's trainer and evaluators, as objects."""

import ctypes
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray

from reproboost._arrays import views_of
from reproboost._dataset import Dataset
from reproboost._hooks import Caller
from reproboost._library import library, owned_handle
from reproboost._objectives import derivative_columns
from reproboost._params import Params, encode_params
from reproboost._reader_check import checked_booster
from reproboost._structs import Floats, TrainerOptions, TrainerState


class Trainer:
    """Its handle and those of its evaluators last until ``lifetime`` closes."""

    def __init__(
        self,
        lifetime: ExitStack,
        dataset: Dataset,
        params: Params,
        *,
        fallback_params: Params,
        model: bytes | None,
        has_custom_objective: bool,
    ) -> None:
        self.lifetime, self.dataset, self.caller = lifetime, dataset, Caller()
        self.handle = lifetime.enter_context(owned_handle("Trainer"))
        given, fallback = (encode_params(p, dataset._names) for p in (params, fallback_params))
        options = TrainerOptions(
            model, len(model or b""), fallback, len(fallback), has_custom_objective
        )
        with self.caller as hooks:
            library.RbTrainerCreate(dataset._handle, given, len(given), options, hooks, self.handle)
        state = self._state()
        self.rounds: int = state.rounds
        self.metric_names = [name.decode() for name in state.metric_names[: state.metric_count]]
        self.metric_numbers: list[list[float]] = [
            own.data[: own.size] for own in state.metric_numbers[: state.metric_count]
        ]

    def boost(self) -> None:
        with self.caller:
            library.RbTrainerBoostRound(self.handle)
        self.rounds += 1

    def boost_with(self, gradient: Any, hessian: Any) -> None:
        g, h = derivative_columns(gradient, hessian, self.dataset.num_row())
        with self.caller:
            library.RbTrainerBoostWithGradients(
                self.handle, views_of(g), len(g), views_of(h), len(h)
            )
        self.rounds += 1

    def set_params(self, params: Params) -> None:
        encoded = encode_params(params)
        library.RbTrainerSetParams(self.handle, encoded, len(encoded))

    def model_params(self) -> dict[str, str]:
        state = self._state()
        return {p.name.decode(): p.value.decode() for p in state.params[: state.param_count]}

    def save_model(self) -> bytearray:
        model, size = ctypes.POINTER(ctypes.c_char)(), ctypes.c_size_t()
        library.RbTrainerSaveModel(self.handle, model, size)
        copy = bytearray(
            (ctypes.c_char * size.value).from_address(ctypes.addressof(model.contents))
        )
        self._state()  # Lets the library free its own before XGBoost makes two more.
        return copy

    def booster(self) -> xgboost.Booster:
        return checked_booster(
            self.save_model(), partial(library.RbTrainerCheckReader, self.handle)
        )

    def _state(self) -> TrainerState:
        state = TrainerState()
        library.RbTrainerGetState(self.handle, state)
        return state


class Evaluator:
    def __init__(self, trainer: Trainer, dataset: Dataset) -> None:
        self._trainer, self._dataset = trainer, dataset
        self._handle = trainer.lifetime.enter_context(owned_handle("Evaluator"))
        with trainer.caller:
            library.RbEvaluatorCreate(trainer.handle, dataset._handle, self._handle)

    def scores(self) -> list[tuple[str, float]]:
        names = self._trainer.metric_names
        scores = (ctypes.c_double * len(names))()
        with self._trainer.caller:
            library.RbEvaluatorScore(self._handle, scores, len(scores))
        return list(zip(names, scores, strict=True))

    def predict(self, *, as_margins: bool) -> NDArray[np.float32]:
        values = Floats()
        with self._trainer.caller:
            library.RbEvaluatorPredict(self._handle, as_margins, values)
        return values.by_row(self._dataset.num_row())

    def fingerprint(self) -> int:
        value = ctypes.c_uint64()
        with self._trainer.caller:
            library.RbEvaluatorFingerprint(self._handle, value)
        return value.value
