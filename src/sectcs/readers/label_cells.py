"""From what a cell holds to the names of classes. Structure is read, or else refused."""

import ast
import json
import os
import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from typing import TypeAlias

from sectcs.readers.cells import Cell, as_cell, as_text
from sectcs.readers.columns import MARKS, NUMBER, Columns
from sectcs.readers.label_studio import is_choices

Label: TypeAlias = tuple[str, ...] | None  # a document's classes, or None if it is unlabelled

_QUOTED = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_ITEM = rf"{_QUOTED}|[-+]?\d++(?:\.\d*+)?|True|False"
_LIST = re.compile(rf"[\[({{]\s*(?:(?:{_ITEM})[,\s]*+)*[\])}}]")  # as Python or NumPy prints it
_BARE_LIST = re.compile(r"""\[([^\[\]{}()'":]+)\]""")
_NUMPY_SCALAR = re.compile(rf"np\.\w+\(({_ITEM})\)")
_STRUCTURE = re.compile(
    r"""(   \{                                       # an object
          | (\[ | (array|list|c)\() .* [\[{,'"]      # a list with more than a word in it
          | \( \s* ['"(\[]                           # a tuple, but not "(other)"
        ) .* [\])}]""",
    re.DOTALL | re.VERBOSE,
)
_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\ufeff"))


class CellError(ValueError):
    """The cell at an `index` of its column cannot be read as labels."""

    def __init__(self, index: int, problem: str) -> None:
        super().__init__(problem)
        self.index = index


def labels_in(
    columns: Columns, separator: str | None, literal: Collection[str] = ()
) -> list[Label]:
    """Read one column of labels, or a column of 0 and 1 for each class.

    A cell among the `literal` ones is one name, whatever it looks like.

    >>> labels_in({"label": ["a", "", "['a', 'b']", "b; c"]}, ";")
    [('a',), None, ('a', 'b'), ('b', 'c')]
    >>> labels_in({"label": ["[0 1 1]", "[0 0 0]"]}, None)
    [('1', '2'), ()]
    """
    if len(columns) > 1:
        return _marked(columns)
    (cells,) = columns.values()
    items = {cell: _items(cell, separator, literal) for cell in dict.fromkeys(cells)}
    if _are_marks([listed for listed in items.values() if listed]):
        meanings = {cell: _ticked(listed) for cell, listed in items.items()}
    else:
        for cell, listed in items.items():
            is_typed = isinstance(cell, str) and not _LIST.fullmatch(cell)
            if _is_structure(listed, literal) or not is_typed and _is_sequence(listed):
                raise CellError(cells.index(cell), _not_labels(cell))
        meanings = {cell: tuple(dict.fromkeys(listed)) or None for cell, listed in items.items()}
    return [meanings[cell] for cell in cells]


def _items(cell: Cell, separator: str | None, literal: Collection[str]) -> list[str]:
    """Return the items of a list, however it is written. A name is a list of one."""
    if isinstance(cell, tuple):
        parts = list(cell)
    elif cell.strip() in literal:
        parts = [cell]
    elif (listed := _printed_list(cell.strip())) is not None:
        parts = listed
    elif separator and not _STRUCTURE.fullmatch(cell.strip()):
        parts = cell.split(separator)
    else:
        parts = [cell]
    names = (unicodedata.normalize("NFC", part.translate(_INVISIBLE)).strip() for part in parts)
    return list(filter(None, names))


def _printed_list(text: str) -> list[str] | None:
    """Return the items of a list that a program wrote into one cell, or None if it is no list."""
    if not text.startswith(("[", "(", "{")):
        return None
    with suppress(ValueError):
        value = json.loads(text)
        value = value["choices"] if is_choices(value) else value
        if isinstance(value, list):
            return list(as_cell(value))
    text = _NUMPY_SCALAR.sub(r"\1", text)
    if _LIST.fullmatch(text):
        with suppress(SyntaxError, ValueError):
            return list(as_cell([ast.literal_eval(item) for item in re.findall(_ITEM, text)]))
    bare = _BARE_LIST.fullmatch(text)
    return bare[1].split(",") if bare else None


def _are_marks(lists: list[list[str]]) -> bool:
    """Tell whether all the lists are as long as each other, and hold only 0 and 1."""
    lengths = set(map(len, lists))
    values = {item.lower() for listed in lists for item in listed}
    return len(lengths) == 1 and lengths != {1} and values <= MARKS.keys()


def _ticked(marks: list[str]) -> Label:
    """Name each class by its position in a list of 0 and 1."""
    return tuple(str(i) for i, mark in enumerate(marks) if MARKS[mark.lower()]) if marks else None


def _is_structure(names: list[str], literal: Collection[str]) -> bool:
    return any(_STRUCTURE.fullmatch(name) for name in names if name not in literal)


def _is_sequence(items: list[str]) -> bool:
    """Tell a list of scores, or of a tag for each word, from a list of classes."""
    has_repeats = len(set(items)) < len(items)
    has_fractions = any(NUMBER.fullmatch(item) and item.startswith("0.") for item in items)
    return has_repeats or has_fractions and len(items) > 1


def _not_labels(cell: Cell) -> str:
    shown = cell if isinstance(cell, str) else f"[{', '.join(cell)}]"
    return (
        f"{shown[:80]!r} is structure that is not read as labels. Give a document a name, a list "
        "of names, or a list of 0 and 1; or choose another column with --label. If this is the "
        "name of a class, pass it to --as-class."
    )


def _marked(columns: Columns) -> list[Label]:
    """Read a column of 0 and 1 for each class. A row of blanks is unlabelled."""
    # The fields of an inner object are named like "cats.sport".
    prefix = os.path.commonprefix(list(columns)).rfind(".") + 1
    classes = [name[prefix:] or name for name in columns]
    rows = list(zip(*columns.values(), strict=True))
    meanings: dict[tuple[Cell, ...], Label] = {}
    for row in dict.fromkeys(rows):
        marks = [as_text(cell).strip().lower() for cell in row]
        if odd := [mark for mark in marks if mark and mark not in MARKS]:
            problem = f"Several label columns must each hold 0 or 1, not {odd[0]!r}."
            raise CellError(rows.index(row), problem)
        ticked = tuple(name for name, mark in zip(classes, marks, strict=True) if MARKS.get(mark))
        meanings[row] = ticked if any(marks) else None
    return [meanings[row] for row in rows]
