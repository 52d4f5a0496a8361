"""Whether a file's numbers have a decimal point or a decimal comma."""

from collections.abc import Iterable

from reproboost._cli.terminal import note
from reproboost._cli.texts import Mask, Tally

_ADVICE = "pass --decimal . or --decimal ,"


def decimal_mark(columns: Iterable[Tally], delimiter: str | None, recorded: str | None) -> str:
    """``recorded`` is that of a model's training file, which counts if this one does not show."""
    evidence: dict[str, str] = {}  # A cell that is a number under only that mark.
    # By mark, the columns where it always has three digits after it, and those cells.
    doubts: dict[str, list[tuple[Tally, Mask]]] = {".": [], ",": []}
    for column in columns:
        for mark, other in (".,", ",."):
            own = column.is_number[mark]
            if not column.is_mostly(own):
                continue
            decides, against = own & ~column.is_number[other], column.is_number[other] & ~own
            if decides.any() and column.distinct[decides].sum() >= column.distinct[against].sum():
                evidence.setdefault(mark, column.example(decides))
            elif (either := own & column.matches(f"[{mark}]")).any() and not against.any():
                doubts[mark].append((column, either))
    if len(evidence) == 2:
        raise ValueError(
            f"the decimal mark is a point in {evidence['.']}, but a comma in {evidence[',']}; "
            "pass --decimal, or --categorical for a column that holds no numbers"
        )
    if not evidence and recorded is None:
        return _by_default(doubts, delimiter)
    if not evidence:
        evidence[recorded or "."] = "the training file's decimal mark"

    ((mark, reason),) = evidence.items()
    for column, cells in doubts["," if mark == "." else "."]:
        # Where commas part the cells, one inside a cell may as well part a list.
        if _looks_grouped(column, cells) or (mark == "." and delimiter == ","):
            continue
        if mark == "," and delimiter in (",", None):
            raise ValueError(
                f"{column.example(cells)} has thousands going by {reason}, and else decimals; "
                f"{_ADVICE}"
            )
        note(
            f"{column.example(cells)} is read as thousands, going by {reason}; "
            "if not, pass --decimal"
        )
    return mark


def _by_default(doubts: dict[str, list[tuple[Tally, Mask]]], delimiter: str | None) -> str:
    grouped = [own for own in doubts["."] if delimiter == ";" or _looks_grouped(*own)]
    # Commas part the cells where numbers have a decimal point, as a rule.
    for column, cells in [*doubts[","], *(grouped if delimiter not in (",", None) else ())]:
        raise ValueError(f"{column.example(cells)} may have decimals or thousands; {_ADVICE}")
    for column, cells in grouped:
        note(f"{column.example(cells)} is read as decimals; if it has thousands, pass --decimal ,")
    return "."


def _looks_grouped(column: Tally, marked: Mask) -> bool:
    """As 1.229 does beside 947. Decimals would be written with three digits always, or seldom."""
    return bool(
        column.matches(r"^[-+]?[1-9]\d\d$").any()
        or (
            column.matches(r"^[-+]?[1-9]\d?$").any()
            and ((marked & column.matches("0$")).any() or column.distinct[marked].sum() >= 40)
        )
    )
