"""The options of the ``reproboost`` command."""

import argparse
from collections.abc import Collection
from pathlib import Path
from typing import Any, NoReturn

from reproboost._audit.pages import printable
from reproboost._cli import option_values as values
from reproboost._cli.compare_cuts import SOURCES
from reproboost._native.library import BUILD_INFO

_DATA = "CSV or TSV, Parquet or a folder of it, Feather, JSON Lines, .xlsx or libsvm"
_EXIT = "Exit status: 0 same or done, 1 differs, 2 cannot run."
_ROLES = {
    "label": "numbers, or texts that become classes",
    "weight": "each row's weight",
    "offset": "where each row's margin starts",
    "exposure": "such as years insured; its logarithm is the offset",
    "row-id": "unique ids, which decide the rows that subsample draws",
    "qid": "each row's query, for ranking",
    "event": "for survival: 1 if the label is the time of the event, 0 if it is censored",
    "lower": "for survival, in place of a label: the earliest that the time can be",
    "upper": "the latest; empty if there is none",
}
_LATER_OPTIONS = {
    f"--{name}" for name in (*list(_ROLES)[2:], "params", "sheet", "cache-dir", "early-stopping")
}
_REPEATABLE: dict[str, Any] = {"action": "append", "default": []}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {printable(message)}; see --help\n")

    def _get_option_tuples(self, option_string: str) -> Any:
        """An abbreviation keeps the meaning that it had in release 0.1.0."""
        found = super()._get_option_tuples(option_string)
        return [own for own in found if own[1] not in _LATER_OPTIONS] or found


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="reproboost", description="Reproducible XGBoost training.", epilog=_EXIT)
    top.add_argument("--version", action="version", version=f"reproboost {BUILD_INFO['version']}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, example: str = "") -> Any:
        return commands.add_parser(
            name,
            help=summary,
            description=summary,
            epilog=f"Example:\n  reproboost {name} {example}\n\n{_EXIT}" if example else _EXIT,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )

    _add_train(
        command(
            "train",
            "train a model on a file, and print its digest",
            "adult.csv --label income --out model.json -p max_depth=4 -p eta=0.1",
        )
    )
    _add_predict(
        command(
            "predict",
            "write a model's predictions for a file",
            "model.json new.csv --keep id --out predictions.csv",
        )
    )
    _add_verify(
        command(
            "verify",
            "train a model again from its manifest, and compare them",
            "model.json adult.csv --certificate model.cert.json --key private.pem",
        )
    )
    _add_check_certificate(
        command(
            "check-certificate",
            "check what verify certified, without training",
            "model.cert.json model.json --key public.pem --data adult.csv",
        )
    )
    _add_diff(
        command(
            "diff",
            "name the causes of a difference between two models",
            "old.json new.json --data adult.csv --report audit.html",
        )
    )
    _add_cuts(
        command(
            "cuts",
            "compare each column's quantile cuts between the CPU, a GPU and stock XGBoost",
            "adult.csv --compare cpu,cuda,xgboost --plot cuts.png",
        )
    )
    command("demo", "train a generated table in several ways, and compare digests with XGBoost's")
    command("check", "check that this machine gives the reference bits")
    return top


def _add_train(own: Any) -> None:
    own.add_argument("data", type=Path, metavar="DATA", help=_DATA)
    own.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="MODEL",
        help="JSON if it ends in .json, else UBJSON",
    )
    own.add_argument("--rounds", type=values.count, metavar="N", help="default: 100")
    own.add_argument(
        "-p",
        "--param",
        type=values.pair,
        metavar="KEY=VALUE",
        help="an XGBoost parameter; the default objective follows from the columns",
        **_REPEATABLE,
    )
    own.add_argument(
        "--params",
        type=Path,
        metavar="FILE",
        help="parameters as JSON or TOML, which options override",
    )
    own.add_argument(
        "--monotone",
        type=values.direction,
        metavar="COL=up|down",
        help="the only way in which that column may move the prediction",
        **_REPEATABLE,
    )
    own.add_argument(
        "--interact",
        type=values.names,
        metavar="COL,COL",
        help="a group of columns that may act together",
        **_REPEATABLE,
    )
    own.add_argument("--valid", type=Path, metavar="DATA", help="score each round on this file")
    own.add_argument(
        "--metric", metavar="NAME", help="early stopping watches the last", **_REPEATABLE
    )
    own.add_argument(
        "--early-stopping",
        type=values.count,
        metavar="N",
        help="stop after so many rounds without a better score",
    )
    _add_reading(own, _ROLES, is_new=True)


def _add_predict(own: Any) -> None:
    own.add_argument("model", type=Path, metavar="MODEL", help="ours or stock XGBoost's")
    own.add_argument("data", type=Path, metavar="DATA", help=_DATA)
    own.add_argument("--out", type=Path, required=True, metavar="FILE", help=".csv or .parquet")
    own.add_argument("--keep", metavar="COL", help="copy it to the output, as an id", **_REPEATABLE)
    own.add_argument("--margin", action="store_true", help="write the margins, without the link")
    own.add_argument(
        "--rounds",
        type=values.count,
        metavar="N",
        help="default: up to best_iteration, or else all",
    )
    _add_placement(own)
    _add_reading(own, ("offset", "exposure"), needs_labels=False)


def _add_verify(own: Any) -> None:
    own.add_argument("model", type=Path, metavar="MODEL", help="a model that reproboost trained")
    own.add_argument(
        "data",
        type=Path,
        nargs="+",
        metavar="DATA",
        help=f"{_DATA}. Several, if the model was resumed on other data",
    )
    own.add_argument(
        "--valid",
        type=Path,
        metavar="DATA",
        help="the file that early stopping watched, to repeat that too",
    )
    own.add_argument("--metric", metavar="NAME", help="what it watched, if the model does not say")
    own.add_argument(
        "--xgb-model", type=Path, metavar="MODEL", help="the stock model that it continued, if any"
    )
    own.add_argument("--certificate", type=Path, metavar="FILE", help="write an in-toto statement")
    own.add_argument("--key", type=Path, metavar="PRIVATE.pem", help="an Ed25519 key to sign it")
    own.add_argument("--report", type=Path, metavar="FILE", help="write one HTML page")
    _add_placement(own)
    _add_reading(own, _ROLES)


def _add_check_certificate(own: Any) -> None:
    own.add_argument("certificate", type=Path, metavar="FILE", help="from verify --certificate")
    own.add_argument("model", type=Path, metavar="MODEL", help="the file that it is about")
    own.add_argument(
        "--key", type=Path, metavar="PUBLIC.pem", help="the key that must have signed it"
    )
    own.add_argument(
        "--data",
        type=Path,
        metavar="DATA",
        help="a table that it must be about, in any format and order; may be repeated",
        **_REPEATABLE,
    )
    _add_reading(own, _ROLES)


def _add_diff(own: Any) -> None:
    for name in ("model_a", "model_b"):
        own.add_argument(name, type=Path, metavar=name.upper(), help="ours or stock XGBoost's")
    own.add_argument("--data", type=Path, help=f"also compare predictions on this: {_DATA}")
    own.add_argument("--report", type=Path, metavar="FILE", help="write one HTML page")
    _add_reading(own, ("label", "weight", "offset", "exposure"), needs_labels=False, streams=False)


def _add_cuts(own: Any) -> None:
    own.add_argument("data", type=Path, metavar="DATA", help=_DATA)
    own.add_argument(
        "--compare",
        type=values.sources,
        default=SOURCES,
        metavar="LIST",
        help=f"default: {','.join(SOURCES)}; cuda is skipped if there is no GPU",
    )
    own.add_argument("--max-bin", type=values.count, default=256, metavar="N", help="default: 256")
    own.add_argument(
        "--plot", type=Path, metavar="FILE", help="draw the cuts, as .png, .svg or .pdf"
    )
    _add_reading(own, ("label", "weight"), is_new=True, streams=False)


def _add_placement(own: Any) -> None:
    own.add_argument("--device", default="cpu", help="cpu (default), cuda or cuda:N")
    own.add_argument("--nthread", type=values.count, metavar="N", help="default: all cores")


def _add_reading(
    command: Any,
    roles: Collection[str],
    *,
    is_new: bool = False,
    needs_labels: bool = True,
    streams: bool = True,
) -> None:
    command.add_argument("--json", action="store_true", help="print the result as JSON")

    recorded = "" if is_new else ", which a model from `reproboost train` records itself"
    columns = command.add_argument_group(f"the columns{recorded}")
    for role in roles:
        columns.add_argument(f"--{role}", metavar="COL", help=_ROLES[role])
    columns.add_argument(
        "--drop", metavar="COL", help="leave it out; may be repeated", **_REPEATABLE
    )
    if is_new:
        columns.add_argument(
            "--categorical",
            metavar="COL",
            help="read it as categories even if it holds numbers",
            **_REPEATABLE,
        )
    if needs_labels:
        columns.add_argument(
            "--skip-unlabelled", action="store_true", help="leave out rows that have no label"
        )
    columns.add_argument("--na", metavar="WORD", help="also means missing", **_REPEATABLE)
    columns.add_argument(
        "--not-na",
        metavar="WORD",
        help="is a category, though it usually means missing",
        **_REPEATABLE,
    )

    files = command.add_argument_group("the files, where these cannot be worked out")
    files.add_argument("--encoding", type=values.encoding, help="such as utf-8 or cp1250")
    files.add_argument("--delimiter", type=values.delimiter, metavar="CHAR", help=r"\t for a tab")
    files.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="a point or a comma")
    files.add_argument("--sheet", metavar="NAME", help="of a workbook that has several")
    if streams:
        files.add_argument(
            "--cache-dir",
            type=values.folder,
            metavar="DIR",
            help="stream the rows through this folder; by default, only if they outgrow memory",
        )
