"""A training's parameters, from a file, from options, and from what the table holds."""

import argparse
import json
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reproboost._cli.files.json_lines import unique_keys
from reproboost._cli.recipe import model_name, naming
from reproboost._cli.streaming import Table
from reproboost._cli.terminal import note
from reproboost._native.params import main_name

_DEFAULT_ROUNDS = 100
_ROUNDS = ("n_estimators", "num_boost_round", "num_round")
LOG_LINKS = ("count:poisson", "reg:gamma", "reg:tweedie")


@dataclass(frozen=True)
class Plan:
    params: list[tuple[str, Any]]
    rounds: int
    patience: int | None

    def get(self, name: str) -> Any:
        return next((value for own, value in self.params if main_name(own) == name), None)

    def metrics(self) -> list[str]:
        given = [value for name, value in self.params if name == "eval_metric"]
        return [str(one) for own in given for one in (own if isinstance(own, list) else [own])]


def plan_of(options: argparse.Namespace) -> Plan:
    """Options go before the file."""
    in_file = _read(options.params) if options.params else {}
    rounds = _take_count(in_file, _ROUNDS)
    patience = _take_count(in_file, ("early_stopping_rounds",))
    given: list[tuple[str, Any]] = [
        *options.param,
        *(("eval_metric", own) for own in options.metric),
    ]
    if options.monotone:
        given.append(("monotone_constraints", unique_keys(options.monotone)))
    if options.interact:
        given.append(("interaction_constraints", options.interact))
    overridden = {main_name(name) for name, _ in given}
    params = [item for item in in_file.items() if main_name(item[0]) not in overridden] + given
    return Plan(
        [(name, _with_model_names(name, value)) for name, value in params if value is not None],
        next(own for own in (options.rounds, rounds, _DEFAULT_ROUNDS) if own is not None),
        patience if options.early_stopping is None else options.early_stopping,
    )


def objective_for(plan: Plan, table: Table) -> str:
    """The one that is given, if it fits the columns, or else the one that they suggest."""
    recipe, given = table.recipe, plan.get("objective")
    classes = recipe.classes or []
    if len(classes) == 1:
        raise ValueError(f"every row has the label {classes[0]!r}")
    is_binary = len(classes) == 2 and plan.get("num_class") is None
    of_classes = ("multi:", "binary:", "reg:logistic") if len(classes) == 2 else ("multi:",)
    # Whether it applies, what it is, the default, and the beginnings of those that fit.
    needs: list[tuple[object, str, str, tuple[str, ...]]] = [
        (
            classes,
            f"the label has {len(classes)} classes",
            "binary:logistic" if is_binary else "multi:softprob",
            of_classes,
        ),
        (
            recipe.lower is not None,
            "there are bounds on the time",
            "survival:aft",
            ("survival:aft",),
        ),
        (recipe.event is not None, "there are events", "survival:cox", ("survival:",)),
        (recipe.exposure is not None, "there is an exposure", "count:poisson", LOG_LINKS),
        (table.has_queries, "there are queries", "rank:ndcg", ("",)),
    ]
    needs = [need for need in needs if need[0]]
    # As XGBoost, num_class alone asks for classes.
    fallback = (
        "multi:softmax" if str(plan.get("num_class") or 1) not in "01" else "reg:squarederror"
    )
    objective = str(given or next((need[2] for need in needs), fallback))
    for _, what, _, fitting in needs:
        if not objective.startswith(fitting):
            raise ValueError(f"{what}, which {objective} does not fit")
    if objective.startswith("rank:") and not table.has_queries:
        raise ValueError(f"{objective} needs queries; name their column with --qid")
    if classes:
        note(
            f"classes, from 0: {', '.join(map(repr, classes[:20]))}{', ...' * (len(classes) > 20)}"
        )
    return objective


def _read(path: Path) -> dict[str, Any]:
    with naming(path):
        text = path.read_text("utf-8-sig")
        try:
            is_json = text.lstrip().startswith("{")
            params: dict[str, Any] = (
                json.loads(text, object_pairs_hook=unique_keys) if is_json else tomllib.loads(text)
            )
        except ValueError as error:
            raise ValueError(f"parameters must be a JSON object or TOML: {error}") from error
        for name, value in params.items():
            if isinstance(value, dict) and name != "monotone_constraints":
                raise ValueError(f"{name!r} is a section; put the parameters at the top level")
    return params


def _take_count(params: dict[str, Any], names: tuple[str, ...]) -> int | None:
    counts = {name: value for name in names if (value := params.pop(name, None)) is not None}
    for name, count in counts.items():
        if type(count) is not int or count < 0 or count != next(iter(counts.values())):
            raise ValueError(
                f"{name} is {count!r} in the file, but must be one whole number, 0 or more"
            )
    return next(iter(counts.values()), None)


def _with_model_names(name: str, value: Any) -> Any:
    if name == "monotone_constraints" and isinstance(value, dict):
        return {model_name(column): sign for column, sign in value.items()}
    if name == "interaction_constraints" and isinstance(value, list):
        return [
            _with_model_names(name, own) if not isinstance(own, str) else model_name(own)
            for own in value
        ]
    return value
