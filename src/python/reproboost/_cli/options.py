"""The options of the ``reproboost`` command."""

import argparse
import codecs
from pathlib import Path
from typing import Any, NoReturn

from reproboost._cli.compare_cuts import SOURCES
from reproboost._cli.terminal import printable
from reproboost._native.library import BUILD_INFO

_DATA = "CSV or TSV with a header, Parquet or libsvm; it may be compressed"
_RECORDED = "the columns, which a model from `reproboost train` records itself"
_EXIT = "Exit status: 0 same or done, 1 differs, 2 cannot run."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {printable(message)}; see --help\n")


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

    own = command(
        "train",
        "train a model on a file, and print its digest",
        "adult.csv --label income --out model.json -p max_depth=4 -p eta=0.1",
    )
    own.add_argument("data", type=Path, metavar="DATA", help=_DATA)
    own.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="MODEL",
        help="JSON if it ends in .json, else UBJSON",
    )
    own.add_argument("--rounds", type=_count, default=100, metavar="N", help="default: 100")
    own.add_argument(
        "-p",
        "--param",
        type=_pair,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="an XGBoost parameter; the objective defaults to a classifier's for text labels, "
        "and to squared error for numbers",
    )
    _add_shared(own, "the columns", is_new=True)

    own = command(
        "verify",
        "train a model again from its manifest, and compare digests",
        "model.json adult.csv",
    )
    own.add_argument("model", type=Path, metavar="MODEL", help="a model that reproboost trained")
    own.add_argument(
        "data",
        type=Path,
        nargs="+",
        metavar="DATA",
        help=f"{_DATA}. Several, if the model was resumed on other data",
    )
    own.add_argument("--device", default="cpu", help="cpu (default), cuda or cuda:N")
    own.add_argument("--nthread", type=_count, metavar="N", help="default: all cores")
    own.add_argument(
        "--xgb-model", type=Path, metavar="MODEL", help="the stock model that it continued, if any"
    )
    _add_shared(own, _RECORDED, is_new=False)

    own = command(
        "diff",
        "name the first cause of a difference between two models",
        "old.json new.json --data adult.csv --report audit.html",
    )
    for name in ("model_a", "model_b"):
        own.add_argument(name, type=Path, metavar=name.upper(), help="ours or stock XGBoost's")
    own.add_argument("--data", type=Path, help=f"also compare predictions on this: {_DATA}")
    own.add_argument(
        "--report", type=Path, metavar="FILE", help="write one self-contained HTML page"
    )
    _add_shared(own, _RECORDED, is_new=False, needs_labels=False)

    own = command(
        "cuts",
        "compare each column's quantile cuts between the CPU, a GPU and stock XGBoost",
        "adult.csv --compare cpu,cuda,xgboost --plot cuts.png",
    )
    own.add_argument("data", type=Path, metavar="DATA", help=_DATA)
    own.add_argument(
        "--compare",
        type=_sources,
        default=SOURCES,
        metavar="LIST",
        help=f"default: {','.join(SOURCES)}; cuda is skipped if there is no GPU",
    )
    own.add_argument("--max-bin", type=_count, default=256, metavar="N", help="default: 256")
    own.add_argument(
        "--plot", type=Path, metavar="FILE", help="draw the cuts, as .png, .svg or .pdf"
    )
    _add_shared(own, "the columns", is_new=True)

    command("demo", "train a generated table in several ways, and compare digests with XGBoost's")
    command("check", "check that this machine gives the reference bits")
    return top


def _add_shared(
    command: argparse.ArgumentParser, title: str, *, is_new: bool, needs_labels: bool = True
) -> None:
    command.add_argument("--json", action="store_true", help="print the result as JSON")

    columns = command.add_argument_group(title)
    repeatable: dict[str, Any] = {"action": "append", "default": []}
    columns.add_argument("--label", metavar="COL", help="numbers, or texts that become classes")
    columns.add_argument("--weight", metavar="COL", help="each row's weight")
    columns.add_argument(
        "--drop", metavar="COL", help="leave it out; may be repeated", **repeatable
    )
    if is_new:
        columns.add_argument(
            "--categorical",
            metavar="COL",
            help="read it as categories even if it holds numbers",
            **repeatable,
        )
    if needs_labels:
        columns.add_argument(
            "--skip-unlabelled", action="store_true", help="leave out rows that have no label"
        )
    columns.add_argument("--na", metavar="WORD", help="also means missing", **repeatable)
    columns.add_argument(
        "--not-na",
        metavar="WORD",
        help="is a category, though it usually means missing",
        **repeatable,
    )

    text = command.add_argument_group("text files, where these cannot be worked out")
    text.add_argument("--encoding", type=_encoding, help="such as utf-8 or cp1250")
    text.add_argument("--delimiter", type=_delimiter, metavar="CHAR", help=r"\t for a tab")
    text.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="a point or a comma")


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)


def _pair(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    return name.strip(), value.strip()


def _sources(text: str) -> list[str]:
    sources = list(dict.fromkeys(source.strip() for source in text.split(",")))
    if unknown := [source for source in sources if source not in SOURCES]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(SOURCES)}")
    return sources


def _encoding(text: str) -> str:
    try:
        return codecs.lookup(text).name
    except LookupError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _delimiter(text: str) -> str:
    text = text.replace("\\t", "\t")
    if len(text) != 1 or not text.isascii() or text in '"\r\n':
        raise argparse.ArgumentTypeError(f"{text!r} is not one ASCII character that can part cells")
    return text
