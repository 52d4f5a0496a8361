"""The Booster that callbacks see while a model trains."""

import json
from collections.abc import Callable
from typing import Any

import xgboost

from reproboost._native.libxgboost import XGBOOST_VERSION
from reproboost._native.params import Params
from reproboost._native.trainer import Trainer
from reproboost._native.workers import unshared
from reproboost._train.booster_config import remember_params


class LiveBooster(xgboost.Booster):
    """Loads the model into XGBoost only when its handle is used: doing so each round is quadratic.

    What stock callbacks ask for each round is answered without it.
    """

    def __init__(
        self, trainer: Trainer, params: Params, evals: object, evaluate: Callable[[], str]
    ) -> None:
        self._trainer: Trainer | None = trainer
        self._params, self._evals, self._evaluate = params, evals, evaluate
        self._loaded: xgboost.Booster | None = None
        self._attributes: dict[str, Any] = {}  # Those that callbacks set. None deletes one.
        self.current()  # Refuses, before any round, an XGBoost that would misread the model.

    def current(self) -> xgboost.Booster:
        """As a plain Booster."""
        if self._loaded is None:
            if self._trainer is None:
                raise ValueError("the training that made this booster has failed")
            self._loaded = self._load(self._trainer)
        return self._loaded

    @unshared
    def _load(self, trainer: Trainer) -> xgboost.Booster:
        loaded = trainer.booster()
        loaded.set_attr(**self._attributes)
        remember_params(loaded, trainer.model_params(), self._params)
        return loaded

    def note_new_round(self) -> None:
        self._loaded = None

    def note_early_stopping(self) -> None:
        """It has written to the model. A new best round replaces one that a callback has set."""
        self._loaded = None
        trainer = self._trainer
        if trainer is not None and trainer.attribute("best_iteration") == str(trainer.rounds - 1):
            for name in ("best_iteration", "best_score"):
                self._attributes.pop(name, None)

    def finished(self, returned: xgboost.Booster) -> xgboost.Booster:
        """What ``train`` gives, from the model that the callbacks have returned."""
        whole = self.current()
        return whole if returned is self else _with_categories_of(whole, returned)

    def detach(self) -> None:
        """Before the trainer is freed, as a callback may keep this booster."""
        self._trainer = None

    @property
    def handle(self) -> Any:  # type: ignore[override]
        return self.current().handle

    def num_boosted_rounds(self) -> int:
        return super().num_boosted_rounds() if self._trainer is None else self._trainer.rounds

    def attr(self, key: str) -> str | None:
        if self._trainer is None:
            return super().attr(key)
        value = self._attributes[key] if key in self._attributes else self._trainer.attribute(key)
        return None if value is None else str(value)

    def set_attr(self, **kwargs: Any) -> None:
        self._attributes |= kwargs
        if self._loaded is not None:
            self._loaded.set_attr(**kwargs)

    def set_param(self, params: Any, value: Any = None) -> None:
        if self._trainer is None:
            super().set_param(params, value)
            return
        self._trainer.set_params({params: value} if isinstance(params, str) else params)
        self._loaded = None

    def eval_set(self, evals: Any, iteration: int = 0, *args: Any, **kwargs: Any) -> str:
        if evals is self._evals and self._trainer is not None:
            return f"[{iteration}]{self._evaluate()}"
        return super().eval_set(evals, iteration, *args, **kwargs)

    def __getstate__(self) -> dict[str, Any]:
        return self.current().__getstate__()

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        # Unpickles as a plain Booster, with nothing of ours installed.
        return object.__new__, (xgboost.Booster,), self.__getstate__()

    def __del__(self) -> None:
        """The handle belongs to the loaded Booster."""


@unshared
def _with_categories_of(whole: xgboost.Booster, part: xgboost.Booster) -> xgboost.Booster:
    """XGBoost before 3.4 drops the categories from a slice, such as the one that save_best takes.

    It would then read a frame's own codes as the model's.
    """
    if (
        XGBOOST_VERSION >= (3, 4)
        or whole.get_categories().empty()
        or not part.get_categories().empty()
    ):
        return part
    source, document = (json.loads(booster.save_raw("json")) for booster in (whole, part))
    ensembles = [own["learner"]["gradient_booster"]["model"] for own in (source, document)]
    ensembles[1]["cats"] = ensembles[0]["cats"]
    part.load_model(bytearray(json.dumps(document, ensure_ascii=False).encode()))
    return part
