"""A verification as one page, for a reader who is no engineer."""

import contextlib
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import matplotlib as mpl
import xgboost
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from xgboost.core import XGBoostError

from reproboost._audit.evidence import Evidence
from reproboost._audit.figures import STYLE, inline_svg
from reproboost._audit.pages import bullets, page, printable, shown
from reproboost._native.params import with_constraints_by_name

_VERDICTS = {
    "reproduced": (
        "same",
        "The model was reproduced",
        "It was trained again from the data below, with the settings that it records. The result "
        "is the same model, to the last bit.",
    ),
    "other data": (
        "differs",
        "Not reproduced: these are not the model's data",
        "The data below differ from those that the model records, so it was not trained again.",
    ),
    "other model": (
        "differs",
        "Not reproduced: the model is not what its data give",
        "The data are those that the model records, but the model does not match them. It may "
        "have been changed after training.",
    ),
    "incomplete": (
        "open",
        "Only a part of the model was reproduced",
        "Nothing was found to be wrong, but some of the training could not be repeated.",
    ),
}
_MEANINGS = {
    "objective": "What the model is trained to predict",
    "eta": "The size of each learning step",
    "max_depth": "How many questions a tree may ask about a row",
    "min_child_weight": "How much data a branch needs",
    "subsample": "The share of the rows that each tree sees",
    "colsample_bytree": "The share of the columns that each tree sees",
    "lambda": "How strongly extreme answers are damped",
    "monotone_constraints": "A column with 1 may only raise the prediction, and -1 only lower it",
    "interaction_constraints": "Which columns may act together",
    "seed": "What fixes the random choices",
}
_MOST_COLUMNS = 30
_FOOTER = """Reproducing a model shows where it came from. It does not show that the data are true,
or that the model is accurate, fair or fit for its purpose. This page is not signed, and anyone can
edit it: the evidence is a signed certificate, or running <code>reproboost verify</code> again."""


def verification_page(evidence: Evidence, statement: dict[str, Any]) -> bytes:
    facts = statement["predicate"]
    kind, headline, meaning = _VERDICTS[facts["verdict"]]
    parts = [f'<h1 class="{kind}">{headline}</h1>', f"<p>{meaning}</p>"]
    if facts["findings"]:
        parts += ["<h2>What was found</h2>", bullets(facts["findings"])]
    if facts["not_checked"]:
        parts += ["<h2>What was not checked</h2>", bullets(facts["not_checked"])]
    parts += [
        *_data(facts),
        *_parameters(facts["model"], _ranked_names(evidence)),
        *_learning_curve(evidence.curves, facts["model"]["best_iteration"]),
        *_importances(evidence, facts["model"]["best_iteration"]),
        *_identity(statement),
    ]
    return page("Model verification", parts, _FOOTER)


def _table(rows: Iterable[Sequence[str]]) -> str:
    """The first cell of a row is text, and the others are HTML."""
    lines = (
        f'<tr><th scope="row">{shown(name)}</th>{"".join(f"<td>{c}</td>" for c in cells)}</tr>'
        for name, *cells in rows
    )
    return "\n".join(['<table class="plain">', *lines, "</table>"])


def _code(value: object) -> str:
    return f"<code>{shown(value)}</code>"


def _file_rows(file: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if "name" in file:
        yield "File", shown(file["name"])
    yield from (("SHA-256 of the file", _code(own)) for own in file.get("digest", {}).values())


def _data(facts: dict[str, Any]) -> Iterator[str]:
    yield "<h2>Data</h2>"
    yield "<p>A hash stands for its contents: if one value changes, so does the hash.</p>"
    for table in facts["data"]:
        use = "Training" if table["role"] == "training" else "Choosing when to stop training"
        size = f"{table['rows']:,} rows, {table['columns']:,} columns"
        rows = ("Hash of the rows, in any order", _code(table["rows_sha256"]))
        yield _table([("Used for", f"<b>{use}</b>"), ("Size", size), *_file_rows(table), rows])
    recipe = facts["recipe"] or {}
    if chosen := {k: v for k, v in recipe.items() if v and k not in ("metrics", "early_stopping")}:
        yield "<p>How the columns were read:</p>"
        yield _table(
            (name, shown(", ".join(map(str, own)) if isinstance(own, list) else own))
            for name, own in chosen.items()
        )


def _ranked_names(evidence: Evidence) -> list[str]:
    """In the order in which the manifest has the constraints."""
    booster = evidence.booster()
    names = list(booster.feature_names or ())
    return list(
        map(evidence.spelling, sorted(names) if booster.attr("reproboost_feature_order") else names)
    )


def _parameters(model: dict[str, Any], names: list[str]) -> Iterator[str]:
    yield "<h2>Parameters</h2>"
    yield f"<p>The model has {model['rounds']:,} rounds. Each adds trees that correct those before."
    if (best := model["best_iteration"]) is not None:
        yield f"Early stopping chose round {shown(best)}, counted from 0, as the last one to use."
    yield "</p>"
    for run in (run for run in model["training"] if "params" in run):
        params = {"algorithm_version": run["algorithm_version"], **run["params"]}
        with contextlib.suppress(ValueError, IndexError, TypeError):  # The manifest may be damaged.
            params = with_constraints_by_name(params, names)
        if run["first_round"] > 0:
            yield f"<p>From round {run['first_round']}:</p>"
        main = [name for name in _MEANINGS if name in params]
        yield _table((name, _code(params[name]), _MEANINGS[name]) for name in main)
        rest = ", ".join(f"{name} = {text}" for name, text in params.items() if name not in main)
        yield f"<p><small>The others: {shown(rest)}.</small></p>"
        if changes := len(run["param_changes"]):
            yield f"<p>Some were changed along the way, {changes} time(s).</p>"


def _learning_curve(curves: dict[str, Any], best: str | None) -> Iterator[str]:
    yield "<h2>Learning curve</h2>"
    drawn = {role: curve for role, curve in curves.items() if curve and curve["scores"]}
    if not drawn:
        yield "<p>There is none, as no round was trained again and scored.</p>"
        return
    yield "<p>The score after each round of the repeated training. If only the score on the "
    yield "training data still improves, the model is learning noise.</p>"
    metrics = list(dict.fromkeys(curve["metric"] for curve in drawn.values()))
    with mpl.rc_context(STYLE):
        figure = Figure((8, 3 * len(metrics)), layout="constrained")
        panels = figure.subplots(len(metrics), sharex=True, squeeze=False)[:, 0]
        for role, curve in sorted(drawn.items(), reverse=True):
            scores = [math.nan if score is None else score for score in curve["scores"]]
            rounds = range(curve["first_round"], curve["first_round"] + len(scores))
            panel = panels[metrics.index(curve["metric"])]
            panel.plot(rounds, scores, marker="." * (len(scores) < 30), label=f"{role} data")
        for panel, metric in zip(panels, metrics, strict=True):
            if best is not None and best.isdecimal():
                panel.axvline(int(best), color="gray", linestyle="--", label="last round used")
            panel.set(xlabel="round", ylabel=printable(metric)[:40])
            panel.xaxis.set_major_locator(MaxNLocator(integer=True))
            panel.legend(frameon=False)
        yield f'<div role="img" aria-label="The score by round">{inline_svg(figure)}</div>'


def _importances(evidence: Evidence, best: str | None) -> Iterator[str]:
    yield "<h2>Which columns matter</h2>"
    booster = evidence.booster()
    if best is not None and best.isdecimal() and int(best) < booster.num_boosted_rounds():
        booster = booster[: int(best) + 1]
    try:
        gains: dict[str, Any] = booster.get_score(importance_type="total_gain")
    except XGBoostError:
        yield f"<p>XGBoost {xgboost.__version__} cannot say that of such a model.</p>"
        return
    if not 0 < (total := math.fsum(map(abs, gains.values()))) < math.inf:
        yield "<p>No column improves the model.</p>"
        return
    yield "<p>Each column's share of all that the model gained in training. It says what the "
    yield "model relies on, not what causes the outcome.</p>"
    ranked = sorted(gains.items(), key=lambda item: -item[1])[:_MOST_COLUMNS]
    yield _table(
        (
            evidence.spelling(name),
            f'{gain / total:.1%}<div class="bar" style="width:{max(gain / total, 0):.2%}"></div>',
        )
        for name, gain in ranked
    )
    if len(gains) > len(ranked):
        yield f"<p>{len(gains) - len(ranked):,} more column(s) have less.</p>"


def _identity(statement: dict[str, Any]) -> Iterator[str]:
    facts = statement["predicate"]
    yield "<h2>The model, and this check</h2>"
    yield _table(
        [
            *(row for subject in statement["subject"] for row in _file_rows(subject)),
            ("Digest of its trees", _code(facts["model"]["digest"])),
            ("Rounds reproduced", f"{facts['rounds_reproduced']:,}"),
            ("Checked at", shown(facts["verified_at"])),
            ("With", shown(", ".join(map(" ".join, facts["versions"].items())))),
            ("On", shown(", ".join(facts["platform"].values()))),
        ]
    )
