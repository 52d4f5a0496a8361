"""Lets a training that has lost a worker go on from a recent round, as if it had never stopped."""

import hmac
import json
import os
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
from xgboost import collective
from xgboost.callback import TrainingCallback

from reproboost._data.model_file import MANIFEST_ATTRIBUTE
from reproboost._data.output_files import require_writable, write_atomically
from reproboost._native.hooks import warn
from reproboost._native.workers import together, unshared
from reproboost._train.callbacks import Callbacks
from reproboost._train.live_booster import changed_params

_WORK_FOR_EACH_SAVE = 20  # So saving takes a twentieth of the time.
_SEAL_BYTES = 32


@dataclass
class Progress:
    """All that a training has come to, beside its model."""

    callbacks: list[TrainingCallback]
    obj: Callable[..., Any] | None
    rounds: int = 0
    history: dict[str, Any] = field(default_factory=dict)
    changed_params: dict[str, Any] = field(default_factory=dict)
    runs: int = 0  # That the model's manifest lists.


@dataclass(frozen=True)
class Folder:
    """The checkpoints of one job. Each is a model file and a pickle of its Progress."""

    path: Path
    job: str = field(default_factory=lambda: secrets.token_hex(8))
    # Others may be able to write to the folder, and loading a pickle runs its code.
    secret: bytes = field(default_factory=secrets.token_bytes, repr=False)

    def latest(self) -> tuple[bytes, Progress] | None:
        """That any worker can see. All of them call it."""
        with together():
            self.path.mkdir(parents=True, exist_ok=True)
            require_writable(self._file(0, "ubj"))
            rounds, files = self._read()
        count = collective.get_world_size()
        offers = np.array([rounds * count + collective.get_rank()], np.int64)
        rounds, holder = divmod(int(collective.allreduce(offers, collective.Op.MAX)[0]), count)
        if rounds == 0:
            return None
        model, progress = collective.broadcast(files, holder) if count > 1 else files
        return model, unshared(cloudpickle.loads)(progress)

    def save(self, rounds: int, model: bytes, progress: bytes) -> None:
        write_atomically(self._file(rounds, "state"), self._seal(model, progress) + progress)
        write_atomically(self._file(rounds, "ubj"), model)
        self.clear(before=rounds)

    def clear(self, before: float = np.inf) -> None:
        for rounds in self._saved_rounds():
            for kind in ("ubj", "state") if rounds < before else ():
                self._file(rounds, kind).unlink(missing_ok=True)

    def _read(self) -> tuple[int, tuple[bytes, bytes]]:
        for rounds in reversed(self._saved_rounds()):
            with suppress(FileNotFoundError):  # Its writer was lost between the two.
                model, state = (self._file(rounds, kind).read_bytes() for kind in ("ubj", "state"))
                seal, progress = state[:_SEAL_BYTES], state[_SEAL_BYTES:]
                if hmac.compare_digest(seal, self._seal(model, progress)):
                    return rounds, (model, progress)
                warn(f"the checkpoint {self._file(rounds, 'ubj')} is damaged, and was not used")
        return 0, (b"", b"")

    def _saved_rounds(self) -> list[int]:
        paths = self.path.glob(f"reproboost-{self.job}-*.state")
        return sorted(int(path.stem.rpartition("-")[2]) for path in paths)

    def _file(self, rounds: int, kind: str) -> Path:
        return self.path / f"reproboost-{self.job}-{rounds}.{kind}"

    def _seal(self, model: bytes, progress: bytes) -> bytes:
        return hmac.digest(self.secret, b"%d " % len(model) + model + progress, "sha256")


def folder_at(path: str | os.PathLike[str] | None) -> Folder | None:
    if path is not None and "://" in os.fspath(path):
        raise ValueError(f"checkpoint_dir is {path!r}, but must be a folder that workers can open")
    return None if path is None else Folder(Path(path).expanduser().absolute())


class Checkpointing(TrainingCallback):
    """Stands in for the caller's callbacks, which see one unbroken training."""

    def __init__(self, folder: Folder, progress: Progress) -> None:
        super().__init__()
        self._folder, self._progress = folder, progress
        self._next_save = 0.0 if collective.get_rank() == 0 else np.inf

    def before_training(self, model: Any) -> Any:
        progress = self._progress
        history = progress.history if progress.rounds else None
        self._listeners = Callbacks(progress.callbacks, model, history)
        progress.history = self._listeners.history
        if progress.changed_params:
            model.set_param(progress.changed_params)
        self._runs_to_expect = progress.runs if progress.rounds else None
        return model

    def before_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
        return self._listeners.before_round(self._progress.rounds)

    def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
        if epoch == 0 and self._runs_to_expect not in (None, _runs_in(model)):
            raise ValueError(
                "the rows that were computed again after the loss of a worker are not the same "
                "as before; give any sampling of them a seed, or store them first"
            )
        scores = [
            (name, metric, own[-1])
            for name, log in evals_log.items()
            for metric, own in log.items()
        ]
        should_stop = self._listeners.after_round(self._progress.rounds, scores)
        self._progress.rounds += 1
        if not should_stop and time.monotonic() >= self._next_save:
            self._save(model)
        return should_stop

    def after_training(self, model: Any) -> Any:
        return self._listeners.after_training(model)

    def _save(self, model: Any) -> None:
        start, progress = time.monotonic(), self._progress
        progress.changed_params, progress.runs = changed_params(model), _runs_in(model)
        try:
            pickled = unshared(cloudpickle.dumps)(progress)  # It may hold a Booster.
        except Exception as error:
            warn(f"no more checkpoints are saved, as a callback cannot be pickled: {error}")
            self._next_save = np.inf
            return
        self._folder.save(progress.rounds, bytes(model.save_raw("ubj")), pickled)
        self._next_save = time.monotonic() + (time.monotonic() - start) * _WORK_FOR_EACH_SAVE


def _runs_in(model: Any) -> int:
    return 1 + len(json.loads(model.attr(MANIFEST_ATTRIBUTE) or "{}").get("resumes", ()))
