"""What a user says about their files, and what a model remembers of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

Names: TypeAlias = str | int | Sequence[str | int] | None


@dataclass(frozen=True)
class Reading:
    """The options of `read_corpus`, which describes them."""

    text: Names = None
    label: Names = None
    encoding: str | None = None
    sheet: str | None = None
    header: bool | None = None
    label_separator: str | None = None
    as_class: Names = None
    as_unlabelled: Names = None


@dataclass(frozen=True)
class Precedent:
    """How a model's training files were read. Its later files are read the same way."""

    text: Sequence[str] = ()  # the columns of the text
    label: Sequence[str] = ()  # and of the labels
    classes: Sequence[str] = ()
    beside: Sequence[str] = ()  # the other columns, which are therefore not labels
    as_unlabelled: Sequence[str] = ()
    label_separator: str | None = None


NO_PRECEDENT = Precedent()


def as_names(names: Names) -> list[str]:
    """Accept one name or several. An empty name stands for none."""
    each = [names] if isinstance(names, str | int) else names or []
    return [str(name) for name in each if name != ""]
