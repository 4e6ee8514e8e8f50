"""Workbooks of Excel and OpenDocument."""

import re
import zipfile
from typing import TYPE_CHECKING

from sectcs.readers.cells import Grid, Opener, as_cell
from sectcs.readers.columns import fold, role
from sectcs.readers.header import TITLE_ROWS
from sectcs.wording import some

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_spreadsheet(open_bytes: Opener, asked: str | None) -> Grid:
    """Read the only sheet, or else the one that was `asked` for, or the only one with texts."""
    is_open_document = _check_open_document(open_bytes)
    sheets = _sheets(open_bytes, asked, merged=not is_open_document)
    sheet = _choose(sheets, asked)
    cells = sheet.to_python(skip_empty_area=False)
    merged = [] if is_open_document else sheet.merged_cell_ranges or []
    for (top, left), (bottom, right) in merged:
        if left == right:  # one label for several rows
            for row in cells[top + 1 : bottom + 1]:
                row[left : left + 1] = cells[top][left : left + 1]
    _, first_column = sheet.start or (0, 0)
    grid = Grid(
        f"sheet {sheet.name!r}",
        lambda: ([as_cell(value) for value in row[first_column:]] for row in cells),
    )
    if asked is None and (others := [repr(other.name) for other in sheets if other is not sheet]):
        grid.notes.append(f"Sheets not read: {some(others)}. Choose one with --sheet.")
    return grid


def _sheets(open_bytes: Opener, asked: str | None, merged: bool) -> list["CalamineSheet"]:
    """Return the sheets that hold anything. A hidden one must be asked for."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with open_bytes() as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = [
                book.get_sheet_by_name(about.name, load_merged_cells=merged)
                for about in book.sheets_metadata
                if about.typ == SheetTypeEnum.WorkSheet
                and (about.visible == SheetVisibleEnum.Visible or about.name == asked)
            ]
    except CalamineError as error:
        raise ValueError(
            f"This is not a readable spreadsheet ({error}). If it is text, name it .csv."
        ) from None
    return [sheet for sheet in sheets if sheet.height]


def _choose(sheets: list["CalamineSheet"], asked: str | None) -> "CalamineSheet":
    if not sheets:
        raise ValueError("The spreadsheet is empty.")
    if len(sheets) == 1:
        return sheets[0]
    if asked is None:
        fitting = list(filter(_has_text_column, sheets))
        problem = "Which sheet holds the documents? Pass --sheet."
    else:
        fitting = [sheet for sheet in sheets if fold(sheet.name) == fold(asked)]
        problem = f"No sheet with rows is named {asked!r}."
    if len(fitting) != 1:
        raise ValueError(f"{problem} The sheets are {some((s.name for s in sheets), 30)}.")
    return fitting[0]


def _has_text_column(sheet: "CalamineSheet") -> bool:
    top = sheet.to_python(nrows=TITLE_ROWS)
    return any(role(str(cell), exactly=True) == "text" for row in top for cell in row)


def _check_open_document(open_bytes: Opener) -> bool:
    """Tell whether a workbook is .ods. calamine sees no merged cells there, so stop at any."""
    with open_bytes() as file:
        if not zipfile.is_zipfile(file):
            return False
        with zipfile.ZipFile(file) as book:
            if "content.xml" not in book.namelist():
                return False
            if re.search(rb'number-rows-spanned="(?!1")', book.read("content.xml")):
                raise ValueError("Cells are merged down a column. Save the workbook as .xlsx.")
    return True
