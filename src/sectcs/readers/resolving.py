"""Giving every document of a corpus its label, once the label columns are chosen."""

import re
from collections import Counter
from collections.abc import Collection
from functools import partial
from itertools import chain

from sectcs import limits
from sectcs.labels import class_counts
from sectcs.readers import class_names, prodigy
from sectcs.readers.class_names import class_key
from sectcs.readers.label_cells import CellError, Label, labels_in
from sectcs.readers.options import Precedent, Reading, as_names
from sectcs.readers.parts import Part
from sectcs.wording import some

_FIGURE = re.compile(r"(?<![A-Za-z\d])\d+(?![A-Za-z\d])")
_DOCCANO_COLUMNS = {"id", "text", "label", "Comments"}  # its CSV joins labels with "#"


def resolve_labels(parts: list[Part], reading: Reading, precedent: Precedent) -> list[str]:
    """Set the `labels` of each part, with one spelling for each class. Returns any remarks."""
    allowed = [*precedent.classes, *as_names(reading.as_class)]
    blank = as_names(reading.as_unlabelled)
    for part in parts:
        _read_labels(part, reading.label_separator, {*allowed, *blank})
    prodigy.settle_rejections(parts, list(precedent.classes))
    where = partial(_first_place, parts)

    blank_keys = set(map(class_key, blank))
    counts = _counts(parts)
    limits.check_limit(len(counts), limits.CLASSES, "classes")
    counts = Counter({name: n for name, n in counts.items() if class_key(name) not in blank_keys})
    class_names.refuse_placeholders(counts, allowed, where)
    if reading.label_separator is None:
        class_names.refuse_joined(counts, allowed, where)
    for part in parts:
        _refuse_odd_ends(part, counts, allowed)

    spellings = class_names.spellings(counts, precedent.classes)
    respelt = [f"{old!r} ({where(old)}) as {new!r}" for old, new in spellings.items() if old != new]
    for part in parts:
        renamed = {label: _renamed(label, spellings) for label in set(part.labels)}
        part.labels = [renamed[label] for label in part.labels]
    remarks = [f"Read {some(respelt)}."] if respelt else []
    counts = _counts(parts)
    remarks += class_names.likely_typos(counts, where, allowed)
    remarks += class_names.look_alikes(counts, where)
    return remarks


def _read_labels(part: Part, separator: str | None, literal: Collection[str]) -> None:
    if separator is None and _DOCCANO_COLUMNS.issubset(part.table.names):
        separator = "#"

    def read(columns: list[str]) -> list[Label]:
        cells = {name: part.columns[name] for name in columns if name in part.columns}
        try:
            return labels_in(cells, separator, literal) if cells else [None] * len(part.texts)
        except CellError as error:
            raise ValueError(f"{part.place(error.index)}: {error}") from None

    if set(part.label_columns) & set(prodigy.label_columns(part)):
        prodigy.apply_answers(part, read([prodigy.TICKED]), read([prodigy.ASKED]))
    else:
        part.labels = read(part.label_columns)
    # What stands beside no text is a footnote or a heading, and must not become a class.
    pairs = zip(part.labels, part.texts, strict=True)
    part.labels = [label if text else None for label, text in pairs]


def _counts(parts: list[Part]) -> Counter[str]:
    return class_counts(chain.from_iterable(part.labels for part in parts))


def _first_place(parts: list[Part], name: str) -> str:
    return next(
        part.place(index)
        for part in parts
        for index, label in enumerate(part.labels)
        if label and name in label
    )


def _refuse_odd_ends(part: Part, counts: Counter[str], allowed: Collection[str]) -> None:
    """Stop at a lone label, unlike all others, where a second header or a total would stand."""
    for index in (0, len(part.labels) - 1):
        label = part.labels[index] or ()
        if len(label) != 1 or counts[label[0]] != 1 or label[0] in allowed:
            continue
        name = label[0]
        others = [other for other in counts if other != name]
        is_figure = [*filter(_FIGURE.search, counts)] == [name]
        is_phrase = len(name) > 2.5 * max(map(len, others), default=0) + 4
        is_odd = is_figure if index else is_phrase and part.table.header is not None
        if is_odd and len(others) > 1:
            raise ValueError(
                f"{part.place(index)}: Is {name!r} a class? If the row is a heading or a total, "
                f'remove it. If it is a document, pass --as-class "{name}".'
            )


def _renamed(label: Label, spellings: dict[str, str]) -> Label:
    """Respell a label's classes. One that had only names for "no label" is unlabelled."""
    if not label:
        return label
    return tuple(dict.fromkeys(spellings[name] for name in label if name in spellings)) or None
