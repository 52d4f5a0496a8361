"""From an option's text to its value."""

import argparse
import codecs
import csv
from pathlib import Path

from reproboost._cli.compare_cuts import SOURCES


def count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)


def pair(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    return name.strip(), value.strip()


def sources(text: str) -> list[str]:
    listed = list(dict.fromkeys(source.strip() for source in text.split(",")))
    if unknown := [source for source in listed if source not in SOURCES]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(SOURCES)}")
    return listed


def encoding(text: str) -> str:
    try:
        return codecs.lookup(text).name
    except LookupError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def delimiter(text: str) -> str:
    text = text.replace("\\t", "\t")
    if len(text) != 1 or not text.isascii() or text in '"\r\n':
        raise argparse.ArgumentTypeError(f"{text!r} is not one ASCII character that can part cells")
    return text


def direction(text: str) -> tuple[str, int]:
    name, _, sign = text.rpartition("=")
    signs = {"1": 1, "+1": 1, "up": 1, "-1": -1, "down": -1}
    if not name or sign.strip() not in signs:
        raise argparse.ArgumentTypeError(f"{text!r} is not COL=up or COL=down")
    return name.strip(), signs[sign.strip()]


def names(text: str) -> list[str]:
    """Between commas, and in quotes if they hold one."""
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True))]


def folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text!r} is not a folder")
    return Path(text)
