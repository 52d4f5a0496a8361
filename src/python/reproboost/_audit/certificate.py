"""Checks a certificate against its model, its key and its data, without training."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reproboost._audit.papers import Location
from reproboost._audit.statement import (
    PREDICATE_TYPE,
    STATEMENT_TYPE,
    description_of,
    file_facts,
    require_file,
)
from reproboost._data.dataset import Data, own_table
from reproboost._data.model_file import ModelSource, checked_model, contents_of
from reproboost._extras import require_extra
from reproboost._native.audits import row_facts_of
from reproboost._native.library import ModelError
from reproboost._native.libxgboost import booster_of

_MOST_BYTES = 1 << 26
_SIGNATURES = {
    "valid": "signed with this key",
    "invalid": "the signature is not valid",
    "not checked": "no key was given to check its signature: anyone may have written this",
    "absent": "not signed: anyone may have written this",
}


@dataclass(frozen=True)
class CertificateCheck:
    """True just if the certificate says "reproduced", and all that was given matches it."""

    signature: str
    """One of "valid", "invalid", "not checked" (there is one, but no key was given), "absent"."""
    findings: list[str]
    """What does not match."""
    confirmed: list[str] = field(default_factory=list)
    not_checked: list[str] = field(default_factory=list)
    """By this check, or by the verification."""
    statement: dict[str, Any] | None = None
    """None if the key does not vouch for it."""

    def __bool__(self) -> bool:
        return not self.findings

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> list[str]:
        verdict = "holds" if self else "does not hold"
        return [
            f"the certificate {verdict}; {_SIGNATURES[self.signature]}",
            *(f"wrong: {own}" for own in self.findings),
            *(f"right: {own}" for own in self.confirmed),
            *(f"not checked: {own}" for own in self.not_checked),
        ]


@dataclass(frozen=True)
class Exhibit:
    """A table to be found among those of a certificate."""

    name: str
    file: dict[str, Any] | None
    # From the model and the statement's recipe. It is not called if the file is the same.
    read: Callable[[bytes, dict[str, Any] | None], Data]


def check_certificate(
    certificate: Location | bytes,
    model: ModelSource,
    *,
    key: Location | bytes | None = None,
    data: Data | Sequence[Data] | None = None,
) -> CertificateCheck:
    """Checks what ``verify`` certified, offline and without training.

    Args:
        certificate: Its path or its bytes.
        model: The model file's path or bytes.
        key: The signer's public key, as a PEM file's path or bytes. With it, a certificate that
            is not signed fails. Without it, nothing shows who wrote the certificate.
        data: A Dataset or a DMatrix, or a list of them. Each must have the rows of one of the
            certificate's tables, in any order.
    """
    listed = [] if data is None else list(data) if isinstance(data, list | tuple) else [data]
    exhibits = [
        Exhibit("the data" if len(listed) == 1 else f"dataset {i}", None, lambda *_, own=own: own)
        for i, own in enumerate(listed)
    ]
    return check_exhibits(certificate, model, key, exhibits)


def check_exhibits(
    certificate: Location | bytes,
    model: ModelSource,
    key: Location | bytes | None,
    exhibits: Sequence[Exhibit],
) -> CertificateCheck:
    contents = require_file(contents_of(model))
    signature, fault, payload = _unsealed(_read(certificate), key)
    if fault is not None:
        return CertificateCheck(signature, [fault])
    check = CertificateCheck(signature, [], statement=(statement := _parsed(payload)))
    try:
        if (statement["_type"], statement["predicateType"]) != (STATEMENT_TYPE, PREDICATE_TYPE):
            raise ValueError(
                f"the certificate is of the kind {statement['predicateType']!r}, and this "
                f"reproboost checks in-toto statements of the kind {PREDICATE_TYPE!r}"
            )
        (subject,), facts = statement["subject"], statement["predicate"]
        is_same_file = (
            subject["digest"]["sha256"] == file_facts(model, contents)["digest"]["sha256"]
        )
        tables = [(own["role"], own.get("digest"), own["rows_sha256"]) for own in facts["data"]]
        claims, recipe = {**facts["model"]}, facts["recipe"]
        if facts["verdict"] != "reproduced":
            reasons = "; ".join(facts["findings"])
            check.findings.append(f"its verdict is {facts['verdict']!r}: {reasons}")
        elif facts["findings"]:
            check.findings.append("the statement says 'reproduced', but lists what was wrong")
        check.not_checked.extend(map(str, facts["not_checked"]))
    except (KeyError, TypeError, AttributeError) as error:
        raise _damaged(error) from error

    if not is_same_file:
        check.findings.append(_how_changed(contents, claims))
        return check
    ubjson = checked_model(contents)[0]
    found = description_of(ubjson, booster_of(bytearray(ubjson)))
    check.confirmed.append(f"the model is the certified file, with the digest {found['digest']}")
    check.findings.extend(
        f"the statement misstates the model's {name}"
        for name, own in found.items()
        if claims.get(name) != own
    )
    unseen = {place: role for place, (role, _, _) in enumerate(tables)}
    for exhibit in exhibits:
        places, how = _places_of(exhibit, tables, ubjson, recipe)
        if not places:
            check.findings.append(
                f"{exhibit.name} has other rows or columns than any table that was certified"
            )
        for place in places:
            check.confirmed.append(f"{exhibit.name} {how} the certified {tables[place][0]} data")
            unseen.pop(place, None)
    check.not_checked.extend(
        f"the {role} data, of which no copy was found here"
        for role in dict.fromkeys(unseen.values())
    )
    return check


def _read(certificate: Location | bytes) -> bytes:
    if isinstance(certificate, bytes):
        return certificate
    with Path(certificate).expanduser().open("rb") as file:
        return file.read(_MOST_BYTES + 1)


def _damaged(error: Exception) -> ValueError:
    reason = f"it has no {error}" if isinstance(error, KeyError) else str(error)
    return ValueError(f"the certificate is damaged, or is none: {reason}")


def _parsed(contents: bytes) -> dict[str, Any]:
    try:
        if len(contents) > _MOST_BYTES:
            raise ValueError(f"it has more than the limit of {_MOST_BYTES} bytes")
        if not isinstance(document := json.loads(contents), dict):
            raise ValueError("it is not a JSON object")
    except (ValueError, RecursionError) as error:
        raise _damaged(error) from error
    return document


def _unsealed(contents: bytes, key: Location | bytes | None) -> tuple[str, str | None, bytes]:
    """The state of the signature, why the key does not vouch for it, and the statement."""
    document, unsigned = _parsed(contents), "a key was given, but the certificate is not signed"
    if "payload" not in document:
        return "absent", None if key is None else unsigned, contents
    require_extra("audit", "a signed certificate", "cryptography", "securesystemslib")
    from reproboost._audit import signing

    try:
        envelope = signing.opened(document)
    except Exception as error:
        raise _damaged(error) from error
    if not envelope.signatures:
        return "absent", None if key is None else unsigned, envelope.payload
    if key is not None and (fault := signing.fault_in(envelope, signing.public_key(key))):
        return "invalid", fault, b""
    if envelope.payload_type != signing.PAYLOAD_TYPE:
        raise _damaged(ValueError(f"its envelope holds a {envelope.payload_type!r}"))
    return "not checked" if key is None else "valid", None, envelope.payload


def _how_changed(contents: bytes, claims: dict[str, Any]) -> str:
    lead = "the model is not the file that was certified"
    try:
        if checked_model(contents)[1] != claims.get("digest"):
            return f"{lead}, and has other trees"
    except ModelError as error:
        return f"{lead}, and is {error}"
    return f"{lead}; it has the same trees, so it was edited elsewhere or saved again"


def _places_of(
    exhibit: Exhibit, tables: list[tuple[str, Any, str]], model: bytes, recipe: Any
) -> tuple[list[int], str]:
    if exhibit.file is not None:
        digest = exhibit.file["digest"]
        if places := [place for place, (_, own, _) in enumerate(tables) if own == digest]:
            return places, "is the file of"
    columns = booster_of(bytearray(model)).num_features()
    table = own_table(exhibit.read(model, recipe), named_like=model, fewest_columns=columns)
    facts = row_facts_of(model, table)
    rows = facts["rows_sha256"] if facts["has_models_columns"] else ""
    return [place for place, (_, _, own) in enumerate(tables) if own == rows], "has the rows of"
