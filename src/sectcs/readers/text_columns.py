"""Opening the files of one corpus, and finding the text in each with the help of the others."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from sectcs.readers.cells import filled, values_in
from sectcs.readers.columns import choose_with, find_text
from sectcs.readers.file_table import FileTable
from sectcs.readers.options import NO_PRECEDENT, Precedent, Reading, as_names


def open_tables(
    paths: Sequence[str | PathLike[str]],
    reading: Reading,
    precedent: Precedent = NO_PRECEDENT,
    pools: Sequence[Path] = (),
) -> list[FileTable]:
    """Return a table for each of `paths` and then of `pools`, with its text columns set."""
    asked = as_names(reading.text)
    expected = [*asked, *as_names(reading.label), *precedent.text]
    hints = [name for name in expected if not name.isdecimal()]
    tables = [FileTable(path, reading, hints) for path in paths]
    if asked and not any(table.find(asked) for table in tables):
        missing = next(name for name in asked if not tables[0].find([name]))
        advice = choose_with("--text", tables[0].names)
        raise tables[0].error(f"No column is named {missing!r}. {advice}")
    for table in tables:
        table.text = table.find(asked)
    # A pool is often a plainer file, which has no such sheet or header.
    tables += [FileTable(path, Reading(encoding=reading.encoding), hints) for path in pools]
    if reading.header is None:
        _share_headers(tables)
    _tell_apart(tables)
    usual = [precedent.text, *(table.text for table in tables if table.has_names)]
    for table in tables:
        table.text = table.text or _first_of(usual, table) or as_names(find_text(table.sample()))
    usual = [table.text for table in tables if table.has_names]
    for table in tables:
        table.text = table.text or _first_of(usual, table)
        if not table.text:
            advice = choose_with("--text", table.names)
            raise table.error(f"Which column holds the text? {advice} Or name that column 'text'.")
    return tables


def _first_of(choices: list[Sequence[str]], table: FileTable) -> list[str]:
    """Return the first choice of columns that the table has."""
    return next(filter(None, map(table.find, choices)), []) if table.has_names else []


def _share_headers(tables: list[FileTable]) -> None:
    """Recognise the header of a file too short to show it, by that of another file."""
    known = {name for table in tables if table.has_names for name in table.names}
    for table in tables:
        first = next(filter(filled, table.top), [])
        if first and not table.has_names and not table.text and set(values_in(first)) <= known:
            table.name_columns(has_header=True)


def _tell_apart(tables: list[FileTable]) -> None:
    """Call files of the same name by their paths."""
    names = [table.name for table in tables]
    for table in tables:
        if names.count(table.name) > 1:
            table.name = str(table.path)
