"""Telling, from a column's name and contents, what it holds."""

import re
from collections.abc import Iterable, Mapping, Sequence
from statistics import median
from typing import TypeAlias

from sectcs.readers.cells import Cell, values_in
from sectcs.wording import some

_ROLES = {
    "text": "text texts content contents sentence title headline body review comment message "
    "document question ques query tweet description abstract summary article utterance feedback "
    "文本 内容 內容 正文 标题 標題 评论 評論 句子 问题 問題 摘要 描述 留言",
    "label": "label labels class classes category categories cat cats topic topics tag tags target "
    "sentiment polarity intent y 标签 標籤 类别 類別 分类 分類 类型 類型 类目 情感 意图",
    "split": "split subset set partition 划分 劃分",
    "other": "id idx index no row key file filename url date time prediction confidence annotator "
    "agreement 编号 編號 序号 序號 日期 时间",
}
ROLES = {name: kind for kind, names in _ROLES.items() for name in names.split()}
Columns: TypeAlias = Mapping[str, list[Cell]]  # the cells under each name
MARKS = {"1": True, "1.0": True, "true": True, "0": False, "0.0": False, "false": False}
NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?", re.I)

_DATE = re.compile(r"\d+[-/.年]\d+[-/.月]\d+")
_LETTER = re.compile(r"[^\W\d_]")


def fold(name: str) -> str:
    """Drop what does not tell the names of columns apart."""
    return name.strip().strip('#"').strip().casefold()


def role(name: str, exactly: bool = False) -> str | None:
    """Say what a column of this name holds, going by its last word.

    >>> [role(name) for name in ("Text", "review_id", "新闻标题", "newsCategory", "price")]
    ['text', 'other', 'text', 'label', None]
    """
    if len(name) > 40:
        return None
    if exactly:
        return ROLES.get(fold(name))
    words = re.findall(r"[^\W_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
    if not 0 < len(words) <= 3:
        return None
    chinese = not words[-1].isascii() and len(words[-1]) <= 6
    return ROLES.get(words[-1][-2:] if chinese else words[-1])


def named(names: Iterable[str], kind: str) -> list[str]:
    """Return the column called just `kind`, or else those whose names mean the same."""
    alike = [name for name in names if role(name) == kind]
    return [name for name in alike if fold(name) == kind] or alike


def find_column(asked: str, names: Sequence[str]) -> str | None:
    """Find a column by its name in any letter case, or by its number from 1."""
    if asked in names:
        return asked
    for name in names:
        if fold(name) == fold(asked):
            return name
    if asked.isdecimal() and 1 <= int(asked) <= len(names):
        return names[int(asked) - 1]
    return None


def choose_with(flag: str, names: Iterable[str]) -> str:
    """Return the sentence that tells a user how to name a column."""
    return f"Pass {flag} with one of: {some(map(repr, names), 30)}."


def find_text(columns: Columns) -> str | None:
    """Return the one column that plainly holds the documents, if there is one."""
    if len(columns) == 1:
        return next(iter(columns))
    by_name = named(columns, "text")
    if len(by_name) == 1 and fold(by_name[0]) == "text":
        return by_name[0]
    possible = [name for name in columns if role(name, exactly=True) in (None, "text")]
    prose = {name: _prose(columns[name]) for name in possible}
    most = max(prose.values(), default=0)
    if len(by_name) == 1 and prose[by_name[0]] >= most / 2:
        return by_name[0]
    rivals = [name for name in prose if prose[name] > most / 2 or name in by_name and prose[name]]
    if len(rivals) != 1:
        return None
    fits = rivals[0] in by_name if by_name else not _is_category(columns[rivals[0]])
    return rivals[0] if fits else None


def _prose(cells: list[Cell]) -> float:
    """Measure how much running text a column holds. Repeats and codes count for little."""
    total = 0.0
    for value in {value[:500] for value in values_in(cells)}:
        weight = 2 if not value.isascii() else 1 if " " in value else 0.2
        total += weight * len(_LETTER.findall(value))
    return total


def _is_category(cells: list[Cell]) -> bool:
    values = values_in(cells)
    return len(set(values)) <= len(values) / 2 and all(
        len(value.encode()) <= 12 or value.isascii() and len(value.split()) <= 2 for value in values
    )


def holds_marks(cells: list[Cell]) -> bool:
    """Tell whether a column holds only 0 and 1."""
    values = {value.lower() for value in values_in(list(set(cells)))}
    return bool(values) and values <= MARKS.keys()


def could_be_labels(cells: list[Cell]) -> bool:
    """Tell whether a column's values are short, and repeat or are mostly blank."""
    spread = cells[:: len(cells) // 2000 + 1]
    if sum(map(bool, spread)) > min(100, len(cells) / 2):  # a few labels may stand anywhere
        cells = spread
    values = values_in(cells)
    distinct = set(values)
    if len(distinct) < min(2, len(values)) or not values or any(map(_DATE.match, values[:20])):
        return False
    if len(distinct) <= 0.8 * len(values) or len(values) <= len(cells) / 2:
        return median(map(len, values)) <= 60
    if all(map(NUMBER.fullmatch, values)):
        return False
    return len(values) <= 100 and not any(re.search(r"\d|.{30}", value) for value in values)
