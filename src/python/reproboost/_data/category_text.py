"""One text for each category that XGBoost's dictionary cannot hold, whatever its container.

Digests and stored models depend on these spellings, so they never change. docs/usage.md lists them.
"""

import datetime
import decimal
import enum
import numbers
import re
from typing import Any

import numpy as np

from reproboost._extras import is_from


def text_of(value: Any) -> str:
    if isinstance(value, np.bool_ | np.number):
        value = value.item()
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, float):
        return repr(value + 0.0)
    if isinstance(value, decimal.Decimal):
        return _without_idle_zeros(f"{value if value else abs(value):f}")
    if isinstance(value, datetime.datetime):
        return _moment(value)
    if isinstance(value, datetime.time):
        return _without_idle_zeros(value.isoformat())
    if isinstance(value, datetime.timedelta):
        return _duration(value)
    if is_from("pandas", value, "Interval"):
        ends = f"{text_of(value.left)}, {text_of(value.right)}"
        return "(["[value.closed_left] + ends + ")]"[value.closed_right]
    if isinstance(value, tuple):
        return f"({', '.join(map(_member, value))})"
    if isinstance(value, frozenset):
        return f"{{{', '.join(sorted(map(_member, value)))}}}"
    if re.search(r" at 0x[0-9a-f]+>", text := str(value)):
        raise ValueError(f"a {type(value).__name__} has no text that lasts from run to run")
    return text


def is_integer(value: Any) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def _member(value: Any) -> str:
    return repr(str(value)) if isinstance(value, str) else text_of(value)


def _without_idle_zeros(text: str) -> str:
    return re.sub(r"(\.\d*[1-9])0+\b|\.0+\b", r"\1", text)


def _moment(value: datetime.datetime) -> str:
    """As the command line spells the times in a file."""
    if value.utcoffset() is None:
        return _without_idle_zeros(value.isoformat(" ")).removesuffix(" 00:00:00")
    in_utc = value.astimezone(datetime.UTC).replace(tzinfo=None)
    return _without_idle_zeros(in_utc.isoformat()) + "Z"


def _duration(value: datetime.timedelta) -> str:
    seconds = value.days * 86_400 + value.seconds
    nanoseconds = seconds * 10**9 + value.microseconds * 1000 + getattr(value, "nanoseconds", 0)
    whole, rest = divmod(abs(nanoseconds), 10**9)
    return _without_idle_zeros(f"{'-' * (nanoseconds < 0)}{whole}.{rest:09}") + "s"
