from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from reproboost._data.dataset import Data, share_of
from reproboost._data.model_file import ModelSource, checked_ubjson, naming_the_file, ubjson_of
from reproboost._native.audits import Derive, check_reader, manifest_of, reproduce
from reproboost._native.workers import together
from reproboost._train.objectives import derivatives_of
from reproboost._train.progress import progress_bar


@dataclass(frozen=True)
class Verification:
    """True just if the whole model was reproduced."""

    verdict: str
    """One of "reproduced", "other data", "other model" and "incomplete"."""
    digest: str
    rounds_reproduced: int
    findings: list[str]
    names: list[str]
    """Of the columns that the findings are about."""
    summary: str

    def __bool__(self) -> bool:
        return self.verdict == "reproduced"

    def __str__(self) -> str:
        return {
            "reproduced": f"reproduced: {self.rounds_reproduced} rounds give {self.digest}",
            "other data": f"the data differ, so nothing was trained: {self.summary}",
            "other model": f"the data are right, but they give another model; {self.summary}",
            "incomplete": f"only {self.rounds_reproduced} rounds were reproduced: {self.summary}",
        }[self.verdict]


def verify(
    booster: ModelSource,
    dataset: Data | Sequence[Data],
    *,
    obj: Callable[..., Any] | None = None,
    xgb_model: ModelSource | None = None,
    device: str = "cpu",
    nthread: int | None = None,
    progress: bool = False,
) -> Verification:
    """Trains the model again from its manifest, unless the data differ, and compares digests.

    Args:
        dataset: The training data; for a model that was resumed on other data, a list of them all.
        obj: The custom objective, if the model had one.
        xgb_model: The stock XGBoost model that the training continued, if it did.
    """
    with together() as workers, ExitStack() as lifetime:
        with naming_the_file(booster):
            model = ubjson_of(booster)
            recorded = manifest_of(model)
        start = None if xgb_model is None else checked_ubjson(xgb_model)
        given: list[Any] = list(dataset) if isinstance(dataset, list | tuple) else [dataset]
        columns = len(recorded.get("fingerprints", {}).get("columns", ()))
        tables = [
            share_of(data, workers, named_like=model, fewest_columns=columns) for data in given
        ]
        bar = lifetime.enter_context(progress_bar(recorded["rounds"])) if progress else None
        report = reproduce(
            model,
            tables,
            {"device": device, "nthread": nthread},
            start=start,
            derive=None if obj is None else _deriving(obj, given),
            after_round=None if bar is None else bar.update,
        )
        if report["verdict"] in ("reproduced", "incomplete"):
            check_reader(model)
        return Verification(**report)


def _deriving(obj: Callable[..., Any], given: Sequence[Data]) -> Derive:
    return lambda index, epoch, margins: derivatives_of(obj, epoch, margins, given[index])
