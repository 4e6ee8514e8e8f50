"""Numbers and lists, as messages spell them."""

from collections.abc import Iterable


def some(items: Iterable[object], shown: int = 5) -> str:
    """List the first few items.

    >>> some("abcd", 2)
    'a, b and 2 more'
    """
    names = [str(item) for item in items]
    listed = ", ".join(names[:shown])
    return f"{listed} and {len(names) - shown:,} more" if len(names) > shown else listed


def count(number: int, noun: str) -> str:
    """Put a number before its noun.

    >>> count(1, "row"), count(1200, "class")
    ('1 row', '1,200 classes')
    """
    if number != 1:
        noun += "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}"
