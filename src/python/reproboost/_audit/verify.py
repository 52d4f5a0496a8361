from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import xgboost

from reproboost._data.dataset import Data, Dataset, share_of
from reproboost._data.model_file import ModelSource, checked_ubjson, naming_the_file, ubjson_of
from reproboost._native.audits import Derive, check_reader, manifest_of, reproduce
from reproboost._native.workers import together
from reproboost._train.fit_inputs import as_objective, dataset_for, feature_weights_for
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
    dataset: Any,
    y: Any = None,
    *,
    sample_weight: Any = None,
    base_margin: Any = None,
    row_id: Any = None,
    qid: Any = None,
    group: Any = None,
    feature_weights: Any = None,
    obj: Callable[..., Any] | None = None,
    xgb_model: ModelSource | None = None,
    device: str = "cpu",
    nthread: int | None = None,
    progress: bool = False,
) -> Verification:
    """Trains the model again from its manifest, unless the data differ, and compares digests.

    Args:
        dataset: The training data; for a model that was resumed on other data, a list of them all.
            With ``y``, it is the ``X`` that an estimator's ``fit`` took, and the next six
            arguments are those of ``fit`` too.
        obj: The custom objective, if the model had one. An estimator knows its own.
        xgb_model: The stock XGBoost model that the training continued, or the one that it updated.
    """
    with together() as workers, ExitStack() as lifetime:
        with naming_the_file(booster):
            model = ubjson_of(booster)
            recorded = manifest_of(model)
        start = None if xgb_model is None else checked_ubjson(xgb_model)
        per_row = {
            "weight": sample_weight,
            "base_margin": base_margin,
            "row_id": row_id,
            "qid": qid,
            "group": group,
        }
        given = _datasets(booster, dataset, y, feature_weights, per_row)
        if obj is None and isinstance(booster, xgboost.XGBModel) and callable(booster.objective):
            obj = as_objective(booster.objective)
        listed = recorded.get("fingerprints", {}).get("columns", ())
        columns = recorded.get("column_summary", {}).get("count", len(listed))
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


def _datasets(
    model: ModelSource, data: Any, y: Any, feature_weights: Any, per_row: dict[str, Any]
) -> list[Data]:
    if y is not None:
        if not isinstance(model, xgboost.XGBModel):
            return [Dataset(data, y, feature_weights=feature_weights, **per_row)]
        of_columns = feature_weights_for(model, feature_weights)
        return [dataset_for(model, data, y, feature_weights=of_columns, **per_row)]
    listed = list(data) if isinstance(data, list | tuple) else [data]
    others = (feature_weights, *per_row.values())
    if any(given is not None for given in others) or not all(isinstance(d, Data) for d in listed):
        raise TypeError("pass a Dataset or a DMatrix, a list of them, or X and y as fit took them")
    return listed


def _deriving(obj: Callable[..., Any], given: Sequence[Data]) -> Derive:
    return lambda index, epoch, margins: derivatives_of(obj, epoch, margins, given[index])
