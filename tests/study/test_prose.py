import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from sectcs.study.prose import fill, literal, verdict_on, verdicts_on

TEXT = "One[[, two]].\n[[Three.]]\nFour[[if big:  more]]. [[if not big: Five.]]\n\n[[Six.]] Seven."


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"big": True}, "One, two.\nThree.\nFour more.\n\nSix. Seven."),
        ({"big": False, "rerun": True}, "One.\nFour. Five.\n\n Seven."),
    ],
)
def test_a_remark_is_left_out_without_splitting_or_joining_paragraphs(values, expected):
    assert fill(TEXT, values) == expected


def test_a_value_that_nothing_quoted_is_an_error_unless_its_remark_is_left_out():
    assert fill("[[{glue:text}`gone`]]", {"rerun": True}) == ""
    with pytest.raises(ValueError, match="needs 'gone'"):
        fill("[[{glue:text}`gone`]]", {})


@given(st.text("a$<>_*%`=[]{}\\&#1. 体", min_size=1).filter(str.strip))
def test_a_users_text_stays_text(text):
    parser = MarkdownIt().use(dollarmath_plugin)
    (token,) = parser.parseInline(literal(text))[0].children
    assert token.type in ("text", "code_inline")
    assert token.content == " ".join(text.split())


@pytest.mark.parametrize(
    ("gains", "expected"),
    [
        ([4, 5, 6], "beats"),
        ([-4, -5, -6], "loses to"),
        ([-1, 5, 11], "does not clearly differ from"),
        ([0, 0, 0], "ties with"),
        ([4], "is ahead of"),
        ([-4, -4, -4], "is behind"),
    ],
)
def test_the_verdict_follows_the_paired_interval(gains, expected):
    rows = [("NB", draw, 20 * draw + 30) for draw in range(len(gains))]
    rows += [("EM", draw, 20 * draw + 30 + gain) for draw, gain in enumerate(gains)]
    results = pd.DataFrame(rows, columns=["method", "draw", "accuracy"])
    assert verdict_on(results, "EM", "NB") == expected
    assert verdicts_on(results, ["EM"], "NB") == f"EM {expected} NB"
