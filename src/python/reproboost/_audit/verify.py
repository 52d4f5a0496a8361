from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import xgboost

from reproboost._audit.evidence import Evidence, Verification
from reproboost._audit.papers import Location, Papers
from reproboost._audit.statement import file_facts, require_file
from reproboost._data.dataset import Data, Dataset, share_of
from reproboost._data.model_file import (
    RECIPE_ATTRIBUTE,
    ModelSource,
    checked_ubjson,
    contents_of,
    naming_the_file,
    ubjson_of,
)
from reproboost._native.audits import (
    Derive,
    Watched,
    check_reader,
    manifest_of,
    reproduce,
    row_facts_of,
)
from reproboost._native.table import Table
from reproboost._native.workers import reporting_failure, together
from reproboost._train.evaluation import refuse_custom_metric
from reproboost._train.fit_inputs import (
    as_objective,
    dataset_for,
    feature_weights_for,
    split_metrics,
    without_qid,
)
from reproboost._train.objectives import derivatives_of
from reproboost._train.progress import progress_bar


@dataclass(frozen=True)
class Inputs:
    """What a repeat takes beside the model."""

    datasets: Sequence[Data]
    evaluation: Data | None = None
    eval_metric: str | None = None
    custom_metric: Callable[..., Any] | None = None
    obj: Callable[..., Any] | None = None
    start: ModelSource | None = None
    placement: dict[str, Any] = field(default_factory=dict)
    progress: bool = False
    recipe: dict[str, Any] | None = None  # By which the datasets were read from files.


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
    eval_set: Any = None,
    eval_metric: str | None = None,
    custom_metric: Callable[..., Any] | None = None,
    obj: Callable[..., Any] | None = None,
    xgb_model: ModelSource | None = None,
    certificate: Location | None = None,
    key: Location | bytes | None = None,
    report: Location | None = None,
    device: str = "cpu",
    nthread: int | None = None,
    progress: bool = False,
) -> Verification:
    """Trains the model again from its manifest, and compares all that XGBoost reads from it.

    Args:
        dataset: The training data; for a model that was resumed on other data, a list of them all.
            With ``y``, it is the ``X`` that an estimator's ``fit`` took, and the next six
            arguments are those of ``fit`` too.
        eval_set: The set that early stopping watched, to repeat that too: a Dataset, a DMatrix,
            ``(X, y)``, or the list that ``train`` or ``fit`` took, of which the last counts.
            If it had weights, base margins or queries, it must be a Dataset or a DMatrix with them.
        eval_metric: The metric that it watched, if that was not the objective's own and the
            manifest does not record it.
        custom_metric: As for ``train``, if it watched one. An estimator knows its own.
        obj: The custom objective, if the model had one. An estimator knows its own.
        xgb_model: The stock XGBoost model that the training continued, or the one that it updated.
        certificate: Where to write an in-toto statement of the result, whatever that is. The model
            must then be a file's path or bytes.
        key: An Ed25519 key that signs it, as a PEM file's path or bytes.
        report: Where to write the result as an HTML page.
    """
    per_row = {
        "weight": sample_weight,
        "base_margin": base_margin,
        "row_id": row_id,
        "qid": qid,
        "group": group,
    }
    with reporting_failure():
        papers = Papers(certificate, key, report, [booster, xgb_model])
        datasets = _datasets(booster, dataset, y, feature_weights, per_row)
        evaluation = None if eval_set is None else _evaluation(booster, eval_set)
        if isinstance(booster, xgboost.XGBModel):
            if obj is None and callable(booster.objective):
                obj = as_objective(booster.objective)
            if evaluation is not None and eval_metric is None and custom_metric is None:
                eval_metric, custom_metric = _metric_of(booster)
    placement = {"device": device, "nthread": nthread}
    inputs = Inputs(
        datasets, evaluation, eval_metric, custom_metric, obj, xgb_model, placement, progress
    )
    evidence = examine(booster, inputs, papers)
    papers.write(evidence)
    return evidence.result


def examine(source: ModelSource, inputs: Inputs, papers: Papers) -> Evidence:
    """It gathers only what those papers need."""
    with together() as workers, ExitStack() as lifetime:
        with naming_the_file(source):
            # Read once, so that the hash is of what is verified.
            contents = contents_of(source)
            model = ubjson_of(source if contents is None else contents)
            recorded = manifest_of(model)
        if papers.certificate is not None:
            require_file(contents)
        if workers.handle is not None:
            refuse_custom_metric(inputs.custom_metric)
        workers.require_same({"certificate or report": bool(papers), "report": bool(papers.report)})
        listed = recorded.get("fingerprints", {}).get("columns", ())
        columns = recorded.get("column_summary", {}).get("count", len(listed))

        def share(data: Data) -> Table:
            return share_of(data, workers, named_like=model, fewest_columns=columns)

        tables, watched = list(map(share, inputs.datasets)), _watched(inputs, share)
        bar = lifetime.enter_context(progress_bar(recorded["rounds"])) if inputs.progress else None
        found = reproduce(
            model,
            tables,
            inputs.placement,
            start=None if inputs.start is None else checked_ubjson(inputs.start),
            derive=None if inputs.obj is None else _deriving(inputs.obj, inputs.datasets),
            after_round=None if bar is None else bar.update,
            watched=watched,
            wants_curves=papers.report is not None,
        )
        if found["verdict"] in ("reproduced", "incomplete"):
            check_reader(model)
        roles = [("training", table) for table in tables]
        roles += [("evaluation", watched.table)] if watched else []
        data = [{"role": role, **row_facts_of(model, table)} for role, table in roles if papers]
    curves, implementation = found.pop("curves", {}), found.pop("implementation")
    file = file_facts(source, contents) if contents and papers else None
    if inputs.recipe is None and RECIPE_ATTRIBUTE.encode() in model:
        found["not_checked"].append(
            "the recipe by which the command line reads files for this model, and names its classes"
        )
    return Evidence(Verification(**found), model, file, data, curves, implementation, inputs.recipe)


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


def _evaluation(model: ModelSource, given: Any) -> Data:
    last = given[-1] if isinstance(given, list) and given else given
    if isinstance(last, Data):
        return last
    if not isinstance(last, tuple | list) or len(last) != 2:
        raise TypeError("eval_set must be a Dataset, a DMatrix, (X, y), or the list that fit took")
    if isinstance(last[0], Data):
        return last[0]
    if isinstance(model, xgboost.XGBRanker) and without_qid(last[0], None)[1] is None:
        raise TypeError("pass a ranker's eval_set as a Dataset, with its qid or group")
    return dataset_for(model, *last) if isinstance(model, xgboost.XGBModel) else Dataset(*last)


def _metric_of(estimator: xgboost.XGBModel) -> tuple[str | None, Callable[..., Any] | None]:
    """What its early stopping watched, as far as the manifest leaves that open."""
    by_query = isinstance(estimator, xgboost.XGBRanker)
    names, function = split_metrics(estimator.eval_metric, by_query=by_query)
    is_recorded = "early_stopping" in manifest_of(ubjson_of(estimator))
    return None if is_recorded or function or not names else names[-1], function


def _watched(inputs: Inputs, share: Callable[[Data], Table]) -> Watched | None:
    data, metric = inputs.evaluation, inputs.custom_metric
    if data is None:
        if metric is not None or inputs.eval_metric is not None:
            raise ValueError(
                "a metric is for repeating early stopping; pass the evaluation set too"
            )
        return None
    if metric is None:
        return Watched(share(data), inputs.eval_metric)

    def score(predictions: Any) -> float:
        found = metric(predictions, data)
        return float((found[-1] if isinstance(found, list) else found)[1])

    return Watched(share(data), inputs.eval_metric, score)
