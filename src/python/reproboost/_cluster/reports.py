"""What the workers say of a job, and the one result or error that the client makes of it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from reproboost._native.hooks import warn
from reproboost._native.library import BUILD_INFO, WorkerError

_LOST_CONTACT = re.compile(r"worker \d+ lost contact with ")
_GIVEN_UP = re.compile(r"worker \d+ (lost contact with|has waited) ")


class LostError(Exception):
    """Nothing went wrong but the loss of a worker, so another attempt may succeed."""


@dataclass(frozen=True)
class Report:
    result: Any  # Only worker 0 sends it.
    error: Exception | None
    warnings: list[str]
    has_joined: bool

    def may_strand_others(self) -> bool:
        """Whether one of them may never report."""
        return not self.has_joined or bool(_GIVEN_UP.match(str(self.error)))


def _error_in(reports: Mapping[int, Report], names: Sequence[str]) -> Exception | None:
    """The cause, and not its echoes. Both arguments are by rank."""
    errors = {rank: own.error for rank, own in sorted(reports.items()) if own.error is not None}
    causes = {rank: own for rank, own in errors.items() if not isinstance(own, WorkerError)}
    if not errors:
        return None
    rank, error = next(iter((causes or errors).items()))
    is_shared = not causes or [str(own) for own in causes.values()] == [str(error)] * len(names)
    where = "" if is_shared else f"this happened on worker {rank}"
    text = _named(f"{error}; {where}" if where else str(error), names)
    if isinstance(error, ImportError):
        error.msg = text
    elif error.args == (str(error),):
        error.args = (text,)
    if where and str(error) != text:  # It makes its message in some way of its own.
        error.add_note(_named(where, names))
    return error


def result_of(reports: Mapping[int, Report], names: Sequence[str]) -> Any:
    """Gives the workers' warnings here, once each."""
    errors = [str(report.error) for report in reports.values() if report.error is not None]
    if errors and all(map(_LOST_CONTACT.match, errors)):
        raise LostError(_error_in(reports, names))
    for message in dict.fromkeys(text for own in reports.values() for text in own.warnings):
        warn(_named(message, names))
    if (error := _error_in(reports, names)) is not None:
        raise error
    return reports[0].result


def require_package(versions: Mapping[str, str]) -> None:
    """From what importing reproboost gave in each place: its version, or an error."""
    wanted = BUILD_INFO["version"]
    for place, found in versions.items():
        if found != wanted:
            what = f"has reproboost {found}" if found[:1].isdigit() else f"says {found}"
            raise WorkerError(f"{place} {what}; install reproboost {wanted} there, as here")


def _named(text: str, names: Sequence[str]) -> str:
    known = {str(rank): name for rank, name in enumerate(names)}
    return re.sub(
        r"\bworker (\d+)\b",
        lambda found: f"{found[0]} ({known.pop(found[1])})" if found[1] in known else found[0],
        text,
    )
