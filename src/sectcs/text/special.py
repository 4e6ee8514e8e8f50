"""Terms that cutting at punctuation, or between scripts, would lose.

Each function takes normalised text, and returns it with such terms made safe.
"""

import re

import regex

EMOJI = r"(?![©®])[\p{Extended_Pictographic}★☆]|\p{Regional_Indicator}{2}"  # the last is a flag
_CONTRACTION = re.compile(r"n['’‘ʼ]t\b")
_IRREGULAR = re.compile(r"\b(ca|wo|sha|ai) not\b")
_VERBS = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}

# Common words that join Latin letters or digits to Chinese characters.
MIXED_WORDS = """
a股 b股 h股 st股 a轮 b轮 c轮 a型 b型 o型 ab型 aa制 b超 x光 x光片 x射线 γ射线 ph值 维c 维e
维生素a 维生素b 维生素c 维生素d 维生素e t恤 t恤衫 polo衫 v领 t台 c位 k歌 k线 卡拉ok q版 阿q
qq号 qq群 b站 up主 u盘 c盘 d盘 e盘 c语言 pc机 bp机 cd机 pos机 atm机 ic卡 ip卡 sim卡 sd卡
ip地址 ip电话 4s店 3d打印
""".split()
_MIXED = re.compile("|".join(sorted(MIXED_WORDS, key=len, reverse=True)))
_LATIN_PAIR = re.compile("[a-z0-9]{2}")
_SYMBOL = regex.compile(rf"({EMOJI})|[^\x00-\x7f\p{{L}}\p{{N}}\p{{M}}]|[\ufe00-\ufe0f\u20e3]")


def spell_negations(text: str) -> str:
    """Write each n't as a word of its own.

    >>> spell_negations("i can't, and she doesn’t")
    'i can not, and she does not'
    """
    text, found = _CONTRACTION.subn(" not", text)
    if not found:
        return text
    return _IRREGULAR.sub(lambda verb: f"{_VERBS[verb[1]]} not", text)


def space_emoji(text: str) -> str:
    """Put spaces around each emoji, and in place of any other symbol outside ASCII.

    >>> space_emoji("«ok»👍🏽👍").split()
    ['ok', '👍', '👍']
    """
    return _SYMBOL.sub(r" \1 ", text)


def protect_mixed_words(text: str, stand_ins: dict[str, str], keep_parts: bool) -> str:
    """Replace each of `MIXED_WORDS` by its stand-in, or with `keep_parts` add the stand-in.

    >>> protect_mixed_words("穿t恤, not恤", {"t恤": "P0"}, keep_parts=False)
    '穿 P0 , not恤'
    """

    def protect(found: re.Match[str]) -> str:
        start, end = found.span()
        cuts_a_word = any(_LATIN_PAIR.match(text, edge - 1) for edge in (start, end) if edge)
        if cuts_a_word:
            return found[0]
        stand_in = f" {stand_ins[found[0]]} "
        return stand_in + found[0] if keep_parts else stand_in

    return _MIXED.sub(protect, text)
