"""What the workers of a cluster can be asked to do. A job is made in the client, and pickled."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import xgboost

from reproboost._audit.evidence import Evidence, Verification
from reproboost._audit.papers import Papers
from reproboost._audit.statement import file_facts, require_file
from reproboost._audit.verify import Inputs, examine
from reproboost._cluster.checkpoints import Checkpointing, Folder, Progress, folder_at
from reproboost._data.dataset import Dataset
from reproboost._data.model_file import (
    ModelSource,
    checked_ubjson,
    contents_of,
    naming_the_file,
    without_estimator,
)
from reproboost._native.hooks import warn
from reproboost._native.params import Params, given_value, main_name, pairs_of
from reproboost._train.booster_config import with_remembered_metrics
from reproboost._train.callbacks import reporters
from reproboost._train.evaluation import refuse_custom_metric
from reproboost._train.training import train

# Makes a Dataset of this worker's share of each table.
Shares = Callable[[], list[Dataset]]


@dataclass(frozen=True)
class Seat:
    """What the cluster gives one worker."""

    threads: int
    gpu: int

    def placed(self, params: Params) -> list[tuple[str, Any]]:
        threads = given_value(params, "nthread") or self.threads
        others = (pair for pair in pairs_of(params) if main_name(pair[0]) != "nthread")
        return [
            (name, f"cuda:{self.gpu}" if name == "device" and value in ("cuda", "gpu") else value)
            for name, value in (*others, ("nthread", threads))
        ]


class Training:
    """Its result is that of ``xgboost.dask.train``.

    The first table is to train on, and ``evals`` name tables by their places. The other arguments
    are those of ``train``.
    """

    def __init__(
        self,
        params: Params,
        evals: list[tuple[int, str]],
        *,
        num_boost_round: int,
        xgb_model: ModelSource | None = None,
        custom_metric: object = None,
        checkpoint_dir: str | PathLike[str] | None = None,
        **arguments: Any,
    ) -> None:
        refuse_custom_metric(custom_metric)
        _refuse_gpu_number(given_value(params, "device"))
        start = without_estimator(xgb_model)
        if isinstance(start, xgboost.Booster):
            params = with_remembered_metrics(params, start)  # A checkpoint would forget them.
        elif start is not None:
            start = checked_ubjson(start)  # The workers may not see our files.
        self._params, self._evals = pairs_of(params), evals
        self._arguments = {**arguments, "num_boost_round": num_boost_round, "xgb_model": start}
        self._folder = folder_at(checkpoint_dir)

    def __call__(self, seat: Seat, shares: Shares) -> dict[str, Any]:
        # An update cannot be taken up half-way, so it starts again.
        if self._folder is None or given_value(self._params, "process_type") == "update":
            return self._train(seat, shares)
        return self._train_from_checkpoint(self._folder, seat, shares)

    def _train(self, seat: Seat, shares: Shares, **changes: Any) -> dict[str, Any]:
        data = shares()
        history: dict[str, Any] = {}
        booster = train(
            seat.placed(self._params),
            data[0],
            evals=[(data[place], name) for place, name in self._evals],
            evals_result=history,
            **self._arguments | changes,
        )
        return {"booster": booster, "history": history}

    def _train_from_checkpoint(self, folder: Folder, seat: Seat, shares: Shares) -> dict[str, Any]:
        given = self._arguments
        rounds = given["num_boost_round"]
        if (latest := folder.latest()) is not None:
            start, progress = latest
            warn(f"the training went on from the checkpoint of {progress.rounds} round(s)")
        else:
            monitors = reporters(ExitStack(), rounds, given.get("verbose_eval", 1), progress=False)
            callbacks = [*(given.get("callbacks") or ()), *monitors]
            start, progress = given["xgb_model"], Progress(callbacks, given.get("obj"))
        result = self._train(
            seat,
            shares,
            num_boost_round=rounds - progress.rounds,
            xgb_model=start,
            obj=progress.obj,
            callbacks=[Checkpointing(folder, progress)],
            verbose_eval=False,
        )
        folder.clear()
        return {**result, "history": progress.history}


@dataclass(frozen=True)
class Repeat:
    """The workers' part of ``verify``. If ``is_watched``, the last table is the evaluation set."""

    model: bytes
    inputs: Inputs  # Without the tables.
    is_watched: bool
    papers: Papers

    def __call__(self, seat: Seat, shares: Shares) -> Evidence:
        data = shares()
        evaluation = data.pop() if self.is_watched else None
        placement = dict(seat.placed(self.inputs.placement))
        inputs = replace(self.inputs, datasets=data, evaluation=evaluation, placement=placement)
        return examine(self.model, inputs, self.papers)


class Audit:
    """The client's part. The files and the key stay with it."""

    def __init__(
        self, model: ModelSource, inputs: Inputs, is_watched: bool, papers: Papers
    ) -> None:
        _refuse_gpu_number(inputs.placement["device"])
        with naming_the_file(model):
            contents = contents_of(model)  # Read once, so that the hash is of what is verified.
            ubjson = checked_ubjson(model if contents is None else contents)
        if papers.certificate is not None:
            require_file(contents)
        if inputs.start is not None:
            inputs = replace(inputs, start=checked_ubjson(inputs.start))
        self.job = Repeat(ubjson, inputs, is_watched, papers.without_key())
        self._file = None if contents is None else file_facts(model, contents)
        self._papers = papers

    def conclude(self, evidence: Evidence) -> Verification:
        self._papers.write(replace(evidence, file=self._file))
        return evidence.result


def _refuse_gpu_number(device: object) -> None:
    if ":" in str(device):
        raise ValueError(f"device is {device!r}, but each worker takes its own GPU; use 'cuda'")
