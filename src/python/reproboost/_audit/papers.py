"""The certificate and the report that a verification writes."""

import copy
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from reproboost._audit.evidence import Evidence
from reproboost._audit.statement import statement_of
from reproboost._data.output_files import require_writable, write_atomically
from reproboost._extras import require_extra

Location = str | os.PathLike[str]


class Papers:
    """Finds before the training whatever would keep them from being written."""

    def __init__(
        self,
        certificate: Location | None,
        key: Location | bytes | None,
        report: Location | None,
        inputs: Iterable[object],
    ) -> None:
        self.certificate = None if certificate is None else Path(certificate).expanduser()
        self.report = None if report is None else Path(report).expanduser()
        if self.certificate and self.report and self.certificate.resolve() == self.report.resolve():
            raise ValueError("the certificate and the report need a file each")
        read = [
            Path(own).expanduser() for own in (*inputs, key) if isinstance(own, str | os.PathLike)
        ]
        for path in filter(None, (self.certificate, self.report)):
            require_writable(path, *read)
        if report is not None:
            require_extra("audit", "a report", "matplotlib")
        self._key: Any = None
        if key is None:
            return
        if certificate is None:
            raise ValueError("a key is for signing a certificate; name its file too")
        require_extra("audit", "signing", "cryptography", "securesystemslib")
        from reproboost._audit.signing import private_key

        self._key = private_key(key)

    def __bool__(self) -> bool:
        return bool(self.certificate or self.report)

    def without_key(self) -> "Papers":
        """For workers, which gather the evidence but sign nothing."""
        others = copy.copy(self)
        others._key = None
        return others

    def write(self, evidence: Evidence) -> None:
        if not self:
            return
        statement = statement_of(evidence)
        if self.certificate is not None:
            contents = _as_json(statement)
            if self._key is not None:
                from reproboost._audit.signing import envelope_of

                contents = _as_json(envelope_of(contents, self._key))
            write_atomically(self.certificate, contents)
        if self.report is not None:
            from reproboost._audit.verification_page import verification_page

            write_atomically(self.report, verification_page(evidence, statement))


def _as_json(document: dict[str, Any]) -> bytes:
    return json.dumps(document, indent=2).encode() + b"\n"
