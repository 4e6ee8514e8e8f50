"""What follows a chapter's parameters: they are checked, and a rerun says what it is."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sectcs.study.meaningful import Draws, check_meaningful
from sectcs.study.page import markdown, quote
from sectcs.study.parameters import (
    Corpus,
    Encoder,
    Methods,
    check_parameters,
    declared,
    defaults,
    located,
)
from sectcs.study.prose import literal
from sectcs.wording import count

START = Path.cwd()  # paths count from here, even after a chapter has moved to a scratch folder
HOW_TO_READ = (
    "Each table and figure names its data; those marked as stored are the book's own. Remarks "
    "that hold only at the book's defaults are left out. One method *beats* another if the 95% "
    "interval of their paired difference is above 0, and *does not clearly differ from* it if the "
    "interval holds 0."
)


def begin(namespace: dict[str, Any], book_cell: str) -> None:
    """Quote the parameters in `namespace`, and say how they differ from those of `book_cell`."""
    book = {"cells": [{"source": book_cell, "metadata": {"tags": ["parameters"]}}]}
    types = {name: kind for name, kind in declared(book).items() if name in namespace}
    usual = defaults(book)
    given = {name: namespace[name] for name in types if namespace[name] != usual[name]}
    namespace.update(
        check_parameters(types, {n: located(types[n], given[n], START) for n in given})
    )

    values = {name: namespace[name] for name in types}
    changed = [name for name in types if values[name] != usual[name]]
    own_copy = namespace.get("own_copy")  # `sectcs run` sets it to the name of the user's notebook
    is_rerun = bool(changed or own_copy)
    shown = {name: _shown(types[name], value) for name, value in values.items()}
    quote(rerun=is_rerun, **shown)
    if not is_rerun:
        return
    check_meaningful(types, [values])
    changes = [
        f"`{n}` = {literal(str(shown[n]))} (the book has {usual[n] or 'none'})" for n in changed
    ]
    heading = f" of {literal(own_copy)}" if own_copy else ""
    lines = [f"**This page is a rerun**{heading}.", ""]
    lines += [f"- {_sizes(name, values)}" for name in types if types[name] is Corpus]
    lines += [f"- Changed parameters: {'; '.join(changes) or 'none'}.", "", HOW_TO_READ]
    markdown("\n".join(lines))


def _shown(kind: Any, value: Any) -> Any:
    """Leave the folders out of a path."""
    if kind is Methods:
        return ", ".join(Path(method).name for method in value)
    return Path(value).name if kind in (Corpus, Encoder) else value


def _sizes(parameter: str, values: Mapping[str, Any]) -> str:
    draws = Draws(values[parameter])
    labelled = int(draws.train.count())
    drawn = draws.labels(values)
    sizes = (
        f"`{parameter}` is {literal(draws.name)}: {count(draws.train.nunique(), 'class')}, "
        f"{count(len(draws.train), 'training document')} ({labelled:,} with a label) and "
        f"{count(len(draws.test), 'test document')}."
    )
    if drawn < labelled:
        return f"{sizes} A draw keeps up to {count(drawn, 'label')}."
    return (
        f"{sizes} **A draw keeps all the labels,** so the draws are the same and their intervals "
        "say nothing. Lower `labels_per_class` to vary them."
    )
