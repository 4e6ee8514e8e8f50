"""What every file format is turned into: rows of text cells."""

import json
import math
import re
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, TypeAlias

Cell: TypeAlias = str | tuple[str, ...]  # a tuple holds a list, such as several labels
Row: TypeAlias = list[Any]  # of cells
Rows: TypeAlias = Generator[Row, None, None]
Opener: TypeAlias = Callable[[], IO[bytes]]  # opens a file, or a member of an archive
Lines: TypeAlias = Callable[[], Generator[str, None, None]]  # reads from the top each time

_FORMULA = re.compile(r"'*\s*(?:[=@]|[+-](?![\d.,]*(?:[eE][+-]?\d+)?%?\s*$))")


@dataclass
class Grid:
    """The cells of a file, and what its format says about them."""

    kind: str  # the format, for the summary
    rows: Callable[[], Rows]  # reads from the top each time; a blank line is an empty row
    names: list[str] | None = None  # of the columns, if the format gives them
    labels: list[str] | None = None  # the columns that may hold labels, if the format says
    files: list[str] | None = None  # that each row came from, in a folder
    separator: str = ""  # between the cells of a line
    notes: list[str] = field(default_factory=list)


def file_opener(path: Path) -> Opener:
    """Return what opens a file on disk."""
    return lambda: path.open("rb")


def as_cell(value: Any) -> Cell:
    """Write a value of a typed format as a person would have typed it. Structure stays JSON.

    >>> [as_cell(value) for value in (3.0, 0.5, None, "007", ["a", 1], [[0, 4]])]
    ['3', '0.5', '', '007', ('a', '1'), ('[0, 4]',)]
    """
    if isinstance(value, list):
        return tuple(map(_as_string, value))
    return _as_string(value)


def _as_string(value: Any) -> str:
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, dict | list | tuple):
        return _as_string(json.dumps(value, ensure_ascii=False, default=str))
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(value).removesuffix(".0")
    return "" if value is None else str(value)


def as_text(cell: Cell) -> str:
    """Put several labels in one piece of text."""
    return cell if isinstance(cell, str) else "|".join(cell)


def defuse(cell: Any) -> Any:
    """Put an apostrophe before what a spreadsheet would run as a formula.

    >>> [defuse(cell) for cell in ("=1+1", "-1", "+", "@home", ("a", "b"))]
    ["'=1+1", '-1', '+', "'@home", 'a|b']
    """
    if not isinstance(cell, str | tuple):
        return cell
    text = as_text(cell)
    return f"'{text}" if _FORMULA.match(text) else text


def restored(cell: str) -> str:
    """Undo `defuse`, so that a file that sectcs wrote reads as it was meant.

    >>> restored(defuse("'=1")), restored("'tis")
    ("'=1", "'tis")
    """
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def values_in(cells: list[Cell]) -> list[str]:
    """Return the cells that are not blank, as text."""
    return [value for cell in cells if (value := as_text(cell).strip())]


def filled(row: Row) -> int:
    """Count the cells that are not blank."""
    return len(values_in(row))
