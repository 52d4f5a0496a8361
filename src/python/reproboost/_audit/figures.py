"""How figures look and are saved."""

import io
from typing import Any

from matplotlib.figure import Figure

# Column names stay text, and equal figures give equal files.
STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "svg.hashsalt": "reproboost",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 9,
}
_UNDATED: dict[str, dict[str, None]] = {
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "pdf": {"CreationDate": None},
    "png": {},
}
FORMATS = tuple(_UNDATED)


def saved(figure: Figure, file_format: str) -> bytes:
    contents = io.BytesIO()
    figure.savefig(contents, format=file_format, metadata=_UNDATED[file_format])
    return contents.getvalue()


def inline_svg(figure: Figure) -> str:
    text = saved(figure, "svg").decode()
    return text[text.index("<svg") :]
