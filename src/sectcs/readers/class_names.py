"""Which of the labels in a corpus are one class, which are no class, and which look mistyped."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from difflib import get_close_matches
from typing import TypeAlias

from sectcs.wording import count, some

Where: TypeAlias = Callable[[str], str]  # gives the file and row in which a label first stands

_PLACEHOLDERS = set(
    "na n/a n.a n.a. #n/a nan null none nil \\n unk unknown undefined missing blank empty tbd todo "
    "unlabelled unlabeled notlabelled notlabeled nolabel no_label unclassified uncategorised "
    "uncategorized -1 -99 -100 -999 #ref! #value! #div/0! #num! #name? "
    "无 無 空 空值 暂无 暫無 未知 待定 未定 无标签 無標籤 未标注 未標註 未标记 未標記 "
    "未分类 未分類 待标注 待標註 待分类 待分類".split()
)
_SIGNS = ({"-1", "1"}, {"-1", "+1"}, {"-", "+"})  # beside only its opposite, a minus is a class
_SEPARATORS = "|;,#，、；"
_JOINING_WORDS = "/+& "  # common inside one name too


def class_key(name: str) -> str:
    """Return what is left of a label without its letter case, width, spacing and ".0".

    >>> {class_key(name) for name in ("Ｉ Ｔ", "it")}, class_key("1.0"), class_key("007")
    ({'it'}, '1', '007')
    """
    key = "".join(unicodedata.normalize("NFKC", name).casefold().split())
    whole = re.fullmatch(r"([-+]?\d+)\.0+", key)
    return whole[1] if whole else key


def spellings(counts: Counter[str], known: Collection[str] = ()) -> dict[str, str]:
    """Map each label to its class's name: the `known` spelling, or else the most used one.

    >>> spellings(Counter(["Cat", "cat", "cat", "dog"]), known=["Dog"])
    {'Cat': 'cat', 'cat': 'cat', 'dog': 'Dog'}
    """

    def preference(name: str) -> tuple[int, bool, int, str]:
        return -counts[name], not unicodedata.is_normalized("NFKC", name), len(name), name

    chosen: dict[str, str] = {}
    for name in (*known, *sorted(counts, key=preference)):
        chosen.setdefault(class_key(name), name)
    exact = set(known)  # a model may have both Cat and cat
    return {name: name if name in exact else chosen[class_key(name)] for name in counts}


def _is_placeholder(name: str) -> bool:
    key = class_key(name).strip("()[]<>")
    is_only_dashes = bool(key) and not key.strip("-–—?._/*")
    return key in _PLACEHOLDERS or is_only_dashes


def refuse_placeholders(counts: Counter[str], allowed: Iterable[str], where: Where) -> None:
    """Stop at a label such as N/A, which may be a class or may mean that there is none."""
    keys = set(map(class_key, counts))
    settled = set(map(class_key, allowed))
    if keys | settled in _SIGNS:
        return
    doubtful = [name for name in counts if class_key(name) not in settled]
    doubtful = [name for name in doubtful if _is_placeholder(name)]
    if doubtful:
        name, *others = doubtful
        likewise = f" The same goes for {some(map(repr, others))}." if others else ""
        raise ValueError(
            f"{where(name)}: Is {name!r} a class? It is the label of {count(counts[name], 'row')}. "
            f'If it means that there is no label, pass --as-unlabelled "{name}". '
            f'If it is a class, pass --as-class "{name}".{likewise}'
        )


def refuse_joined(names: Collection[str], allowed: Collection[str], where: Where) -> None:
    """Stop at a label such as "a|b", if its pieces are labels elsewhere."""
    keys = set(map(class_key, names))
    for mark in _SEPARATORS + _JOINING_WORDS:
        pieces = {name: set(map(class_key, name.split(mark))) - {""} for name in names}
        uses = Counter(piece for own in pieces.values() for piece in own)
        for name, own in pieces.items():
            is_shared = mark in _SEPARATORS and any(uses[piece] > 1 for piece in own)
            if len(own) > 1 and name not in allowed and (is_shared or own <= keys):
                raise ValueError(
                    f"{where(name)}: Is {name!r} several labels? If so, pass "
                    f'--label-separator "{mark}". If it is one class, pass --label-separator "".'
                )


def likely_typos(counts: Counter[str], where: Where, allowed: Collection[str]) -> Iterator[str]:
    """Yield a sentence for each rare class whose name is nearly that of a commoner one."""
    names = {class_key(name): name for name in counts}
    rare = [key for key, name in names.items() if counts[name] <= 2 and name not in allowed]
    if len(rare) > 200:  # then rarity says nothing
        return
    for key in rare:
        name = names[key]
        commoner = [other for other in names if counts[names[other]] >= 2 * counts[name]]
        commoner = [other for other in commoner if _could_slip(key, other, counts[name])]
        for other in get_close_matches(key, commoner, 1, 0.75 if key.isascii() else 0.5):
            yield (
                f"{where(name)}: {name!r} is likely a typo for {names[other]!r}. "
                "Until it is corrected, it is a class of its own."
            )


def _could_slip(typed: str, meant: str, times: int) -> bool:
    """Rule out names that are alike by design, such as "class 1" and "class 2"."""
    if len(typed) == 2:  # one wrong character is half of a Chinese word, so ask for more
        return times == 1 and len(meant) == 2 and (typed[0] == meant[0] or typed[1] == meant[1])
    return _numbers(typed) == _numbers(meant)


def _numbers(key: str) -> list[str]:
    return [digits.lstrip("0") for digits in re.findall(r"\d+", key)]


def look_alikes(names: Iterable[str], where: Where) -> Iterator[str]:
    """Yield a sentence for each class that differs from another in hyphens or leading zeros."""
    first: dict[str, str] = {}
    for name in names:
        loose = re.sub(r"^0+(?=\d)|(?<=\D)[-_](?=\D)", "", class_key(name))
        if first.setdefault(loose, name) != name:
            yield f"{where(name)}: {name!r} looks like {first[loose]!r}, but is another class."
