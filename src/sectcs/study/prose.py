"""Prose that follows the results: quoted values, remarks that may be left out, and verdicts."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from sectcs.evaluation.intervals import paired_difference

_VALUE = re.compile(r"\{glue:text\}`(?P<name>[^`:]+):?(?P<style>[^`]*)`")
_REMARK = re.compile(
    r"(?P<gap>(?<=\S) *\n? *)?\[\[(?:if (?P<negated>not )?(?P<name>\w+):\s)?(?P<text>.*?)\]\]",
    re.DOTALL,
)
NOT_MEASURED = "(not measured)"


def is_live(text: str) -> bool:
    """Tell whether a text depends on the run."""
    return bool(_VALUE.search(text) or _REMARK.search(text))


def fill(text: str, values: Mapping[str, Any]) -> str:
    """Put quoted values into a text, and leave out the remarks that do not hold.

    ``[[A remark.]]`` holds only at the chapter's defaults. ``[[if name: A remark.]]`` and
    ``[[if not name: A remark.]]`` depend on a quoted value.

    >>> text = "It gains {glue:text}`gain:.1f`. [[How odd.]] [[if large: That is much.]]"
    >>> fill(text, {"gain": 4.44, "large": True, "rerun": True})
    'It gains 4.4. That is much.'
    """
    values = {"rerun": False, **values}

    def quoted(name: str) -> Any:
        if name not in values:
            raise ValueError(f"The text needs {name!r}, which no cell above it has quoted.")
        return values[name]

    def remark(found: re.Match[str]) -> str:
        if found["name"]:
            holds = bool(quoted(found["name"])) != bool(found["negated"])
        else:
            holds = not quoted("rerun")
        return (found["gap"] or "") + found["text"] if holds else ""

    def value(found: re.Match[str]) -> str:
        value = quoted(found["name"])
        if isinstance(value, float) and not math.isfinite(value):
            return NOT_MEASURED
        return literal(value) if isinstance(value, str) else format(value, found["style"])

    return _VALUE.sub(value, _REMARK.sub(remark, text))


def literal(text: str) -> str:
    """Write text so that Markdown shows it as it is: as code, if it has more than plain words.

    >>> literal("is level with"), literal("$5 or $6")
    ('is level with', '`$5 or $6`')
    """
    text = " ".join(text.split())
    if re.fullmatch(r"[^\W_]+(,?[ -][^\W_]+)*", text):
        return text
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * (longest + 1)
    return f"{fence} {text} {fence}" if longest else f"{fence}{text}{fence}"


def verdict_on(results: pd.DataFrame, method: str, baseline: str, metric: str = "accuracy") -> str:
    """Say that a method "beats" or "loses to" a baseline, on paired draws.

    It "does not clearly differ from" it if the interval of the difference holds 0. Draws that do
    not differ give no interval, and then it "is ahead of", "ties with" or "is behind" it.
    """
    gain = paired_difference(results, baseline, metric=metric).loc[method].round(6)
    if not gain.high > gain.low:
        return compared(gain["mean"], 0, "is ahead of", "ties with", "is behind")
    if gain.low > 0:
        return "beats"
    return "loses to" if gain.high < 0 else "does not clearly differ from"


def verdicts_on(results: pd.DataFrame, methods: Iterable[str], baseline: str) -> str:
    """Set each of several methods against a baseline, in one clause."""
    clauses = (f"{name} {verdict_on(results, name, baseline)} {baseline}" for name in methods)
    return ", and ".join(clauses)


def compared(
    first: float,
    second: float,
    above: str = "above",
    level: str = "level with",
    below: str = "below",
    digits: int = 1,
) -> str:
    """Choose the words that are true of two numbers, as they are printed.

    >>> compared(70.04, 69.96), compared(3, 2, "rises", "stays", "falls")
    ('level with', 'rises')
    """
    difference = round(float(first), digits) - round(float(second), digits)
    if difference > 0:
        return above
    return below if difference < 0 else level
