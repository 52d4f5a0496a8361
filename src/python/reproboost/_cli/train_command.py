import argparse
import dataclasses
import sys
from typing import Any

import xgboost

from reproboost._audit.digest import digest
from reproboost._audit.manifest import manifest
from reproboost._cli.inputs import recipe_of, table_at
from reproboost._cli.parameters import Plan, objective_for, plan_of
from reproboost._cli.recipe import model_name
from reproboost._cli.streaming import Table
from reproboost._cli.table import Expected, NamedTable
from reproboost._cli.terminal import Outcome, note
from reproboost._data.dataset import Dataset
from reproboost._data.output_files import require_writable, write_atomically
from reproboost._train.training import train


def run_train(options: argparse.Namespace) -> Outcome:
    require_writable(options.out, options.data, options.valid, options.params)
    plan = plan_of(options)
    if plan.patience and options.valid is None:
        raise ValueError("early stopping needs a file to watch; name it with --valid")
    if options.valid is not None and options.valid.resolve() == options.data.resolve():
        note("the validation rows are the training rows, so their score says nothing of new ones")
    has_classes = str(plan.get("objective")).startswith(("multi:", "binary:"))
    expected = Expected("train", categorical=options.categorical, has_classes=has_classes)
    table = table_at(options.data, options, recipe_of(options), expected)
    if not table.has_labels:
        raise ValueError("name the label's column with --label")
    if isinstance(table, NamedTable):
        _note_reading(table)
    objective = objective_for(plan, table)
    dataset = table.dataset(objective, options.cache_dir)
    evals = [(dataset, "train")] if options.metric and options.valid is None else []
    if options.valid is not None:
        valid = table_at(options.valid, options, table.recipe, _like(table))
        evals = [(valid.dataset(objective, options.cache_dir), "valid")]

    history: dict[str, Any] = {}
    booster = train(
        _params_for(plan, objective, table, dataset),
        dataset,
        plan.rounds,
        evals=evals,
        early_stopping_rounds=plan.patience,
        evals_result=history,
        verbose_eval=False,
        progress=sys.stderr.isatty(),
    )
    choices: dict[str, Any] = {
        "metrics": plan.metrics() if evals else [],
        "early_stopping": plan.patience or None,
    }
    dataclasses.replace(table.recipe, **choices).store_in(booster)
    write_atomically(
        options.out, booster.save_raw("json" if options.out.suffix == ".json" else "ubj")
    )
    facts: dict[str, Any] = _facts(booster, history) | {"classes": table.recipe.classes}
    note("{objective}, {rounds} rounds on {rows} rows".format_map(facts))
    for name, scores in facts["scores"].items():
        when = (
            ""
            if facts["best_iteration"] is None
            else f" at the best round, {facts['best_iteration']}"
        )
        listed = ", ".join(f"{metric} {score:.6g}" for metric, score in scores.items())
        note(f"{name}{when}: {listed}")
    return Outcome([facts["digest"]], facts)


def _like(table: Table) -> Expected:
    if not isinstance(table, NamedTable):
        return Expected("evaluate", column_count=table.column_count)
    return Expected("evaluate", table.features, table.column_count, table.categories())


def _params_for(
    plan: Plan, objective: str, table: Table, dataset: Dataset
) -> list[tuple[str, Any]]:
    added: list[tuple[str, Any]] = [] if plan.get("objective") else [("objective", objective)]
    if objective.startswith("multi:") and plan.get("num_class") is None:
        added.append(
            (
                "num_class",
                len(table.recipe.classes or ()) or int(dataset.get_label().max(initial=0)) + 1,
            )
        )
    return [*plan.params, *added]


def _note_reading(table: NamedTable) -> None:
    if sizes := [f"{name!r} ({len(listed)})" for name, listed in table.categories().items()]:
        note(f"categorical columns: {', '.join(sizes)}")
    for name in table.features:
        if model_name(name) != name:
            note(f"XGBoost refuses the name {name!r}, so the model has {model_name(name)!r}")


def _facts(booster: xgboost.Booster, history: dict[str, Any]) -> dict[str, Any]:
    recorded = manifest(booster)
    best = recorded.get("early_stopping", {}).get("best_iteration")
    return {
        "digest": digest(booster),
        "rows": recorded["rows"],
        "rounds": recorded["rounds"],
        "objective": recorded["params"]["objective"],
        "best_iteration": best,
        "scores": {
            name: {metric: scores[-1 if best is None else best] for metric, scores in own.items()}
            for name, own in history.items()
        },
    }
