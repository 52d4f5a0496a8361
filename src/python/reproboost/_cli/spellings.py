"""One spelling for each category, whichever program wrote it."""

import contextlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from reproboost._cli.terminal import note
from reproboost._cli.texts import AS_FORMULA, where
from reproboost._data.category_text import text_of

_ISO_TIME = r"^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:(\.\d*[1-9])0*|\.0+)?"
_WITH_OFFSET = _ISO_TIME + r"([-+]\d\d:?\d\d)$"


def with_plain_times(name: str, texts: Any) -> Any:
    if (has_offset := where(pc.match_substring_regex(texts, _WITH_OFFSET))).any():
        zoned = pc.if_else(has_offset, texts, None)
        # In whole seconds, as nanoseconds end with the year 2262.
        seconds = pc.replace_substring_regex(zoned, _WITH_OFFSET, r"\1T\2\4")
        try:
            in_utc = seconds.cast(pa.timestamp("s", "UTC")).cast(pa.timestamp("s")).cast(texts.type)
        except pa.ArrowInvalid as error:
            cell = "".join(re.findall("'.*?'", str(error))[:1])
            raise ValueError(
                f"column {name!r} has the time {cell}, which is none; correct it, or pass --na"
            ) from error
        ends = pc.replace_substring_regex(zoned, _WITH_OFFSET, r"\3Z")
        texts = pc.coalesce(
            pc.binary_join_element_wise(in_utc, ends, pa.scalar("", texts.type)), texts
        )
    texts = pc.replace_substring_regex(texts, _ISO_TIME + "Z$", r"\1T\2\3Z")
    texts = pc.replace_substring_regex(texts, _ISO_TIME + "$", r"\1 \2\3")
    return pc.replace_substring_regex(texts, r"^(\d{4}-\d\d-\d\d) 00:00:00$", r"\1")


def unified(name: str, texts: Any, known: Sequence[str], *, from_python: bool) -> Any:
    """Texts that look alike become one: that which is ``known`` to a model, or the plain one.

    A text with no twin stays as it is, as digests depend on it.
    """
    listed = set(known)
    given = [text for text in pc.unique(texts).drop_null().to_pylist() if text not in listed]
    of_model = {_plain(text): text for text in known}
    twins = Counter(map(_plain, given))
    changes = {}
    for text in given:
        if (plain := _plain(text)) in of_model:
            changes[text] = of_model[plain]
        elif from_python and (stored := _as_python_stores(text)) in listed:
            changes[text] = stored
        elif plain != text and twins[plain] > 1:
            changes[text] = plain
    if odd := [text for text in given if _plain(text) != text]:
        text = min(odd, key=lambda own: (own not in changes, own))
        fate = f"is read as {changes[text]!a}" if text in changes else "is kept as it is"
        note(f"column {name!r}: {text!a} has an unusual space or Unicode form, and {fate}")
    if not changes:
        return texts
    places = pc.index_in(texts, pa.array(list(changes), texts.type))
    return pc.coalesce(pa.array(list(changes.values()), texts.type).take(places), texts)


def _plain(text: str) -> str:
    if text.startswith('="'):  # Release 0.1.0 kept these in its models.
        text = re.sub(AS_FORMULA, r"\1", text)
    if text.isascii():
        return text
    with contextlib.suppress(UnicodeError):  # It has been through a program that misread it.
        text = text.encode("cp1252").decode()
    text = re.sub("[\u200b\u2060\ufeff]", "", unicodedata.normalize("NFC", text))
    return re.sub("[\xa0\u2000-\u200a\u202f]", " ", text)


def _as_python_stores(text: str) -> str:
    """A model from Python has its own texts for categories that were booleans or floats."""
    with contextlib.suppress(ValueError):
        return text_of(float(text))
    return text_of(text == "true") if text in ("true", "false") else text
