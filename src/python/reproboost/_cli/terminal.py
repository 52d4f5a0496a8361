"""What the command line prints."""

import sys
from dataclasses import dataclass
from typing import Any

from reproboost._audit.pages import printable


@dataclass(frozen=True)
class Outcome:
    """A command's result, for people and for programs."""

    lines: list[str]
    facts: dict[str, Any]
    differs: bool = False


def note(text: str) -> None:
    print(f"reproboost: {printable(text)}", file=sys.stderr)
