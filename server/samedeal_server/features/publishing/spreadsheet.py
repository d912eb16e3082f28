"""Tables as CSV files, in which users' text stays text."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Final

Cell = str | int | float | None

_FORMULA_STARTS: Final = tuple("=+-@")


def as_lines(rows: Iterable[Sequence[Cell]]) -> str:
    """RFC 4180."""
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue()


def as_csv(header: Sequence[str], lines: Iterable[str]) -> bytes:
    """In UTF-8. Excel misreads any other letters than ASCII's unless a byte order mark comes first."""
    text = "".join([as_lines([header]), *lines])
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _cell(value: Cell) -> Cell:
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    if not isinstance(value, str):
        return value
    # Where lists are parted by semicolons, a spreadsheet starts a new cell at each one, even inside a name.
    return ";".join(f"'{part}" if _is_formula(part) else part for part in value.split(";"))


def _is_formula(text: str) -> bool:
    """Some spreadsheets take the full-width signs too."""
    return unicodedata.normalize("NFKC", text).lstrip(' \t\r\n"').startswith(_FORMULA_STARTS)
