import json

import pandas as pd
import pytest


def table(*cells):
    texts = [f"text number {i}" for i in range(len(cells))]
    return {"a.csv": pd.DataFrame({"text": texts, "label": cells}).to_csv(index=False)}


def lines(*values):
    records = ({"text": f"text number {i}", "label": x} for i, x in enumerate(values))
    return {"a.jsonl": "\n".join(map(json.dumps, records))}


@pytest.fixture
def read(labels):
    return lambda files, **options: list(labels(files, **options).values())


@pytest.mark.parametrize(
    "usual, other",
    [
        ("billing", "BILLING"),
        ("IT", "ＩＴ"),
        ("new york", "New  York"),
        ("体育", "体　育"),
        ("1", "1.0"),
    ],
)
def test_spellings_of_one_class(corpus, usual, other):
    docs = corpus(table(other, usual, usual, "rest"))
    assert docs.label.tolist() == [usual, usual, usual, "rest"]
    assert f"{other!r} (a.csv row 2) as {usual!r}" in docs.attrs["summary"]


def test_names_that_differ_in_more_stay_apart(read):
    names = ["007", "7", "1.1", "1.10", "C#", "C++", "R&D", "Food, drink", "other (misc)"]
    assert read(table(*names)) == names


@pytest.mark.parametrize(
    "value",
    ["N/A", "NA", "#N/A", "-1", "-1.0", "?", "-", "NULL", "None", "nan", "(blank)", "未标注", "无"],
)
def test_a_placeholder_stops_until_its_meaning_is_given(read, value):
    files = table("a", value, "b")
    with pytest.raises(ValueError) as stop:
        read(files)
    for part in ("a.csv row 3", f'--as-unlabelled "{value}"', f'--as-class "{value}"'):
        assert part in str(stop.value)
    assert read(files, as_unlabelled=value.lower()) == ["a", None, "b"]
    assert read(files, as_class=[value]) == ["a", value, "b"]


def test_minus_one_in_parquet(read):
    frame = pd.DataFrame({"text": ["one", "two", "three"], "label": [0, 1, -1]})
    with pytest.raises(ValueError, match="a.parquet row 3: Is '-1' a class"):
        read({"a.parquet": frame.to_parquet()})
    assert read({"a.parquet": frame.to_parquet()}, as_unlabelled=-1) == ["0", "1", None]


@pytest.mark.parametrize("pair", [["-1", "1"], ["-", "+"]])
def test_a_minus_beside_only_its_opposite_is_a_class(read, pair):
    assert read(table(*pair)) == pair


@pytest.mark.parametrize(
    "right, typo",
    [("城乡建设", "城乡建没"), ("体育", "体肓"), ("billing", "biling"), ("tech", "tehc")],
)
def test_a_likely_typo_is_named(corpus, right, typo):
    summary = corpus(table(right, right, right, typo, "sport")).attrs["summary"]
    assert f"a.csv row 5: {typo!r} is likely a typo for {right!r}" in summary
    assert summary.count("typo") == 1


def test_classes_that_look_alike_are_named(corpus):
    summary = corpus(table("007", "7", "top-up", "top_up")).attrs["summary"]
    assert "row 3: '7' looks like '007'" in summary and "'top_up' looks like 'top-up'" in summary


def test_numbered_classes_are_no_typos(corpus):
    assert "typo" not in corpus(table("level 1", "level 1", "level 1", "level 2")).attrs["summary"]


@pytest.mark.parametrize("mark", "#|;,、/+ ")
def test_joined_labels_stop_until_the_separator_is_given(read, mark):
    files = table("a", "b", f"a{mark}b")
    with pytest.raises(ValueError, match=f'a.csv row 4: .*--label-separator "\\{mark}"'):
        read(files)
    assert read(files, label_separator=mark) == [("a",), ("b",), ("a", "b")]
    assert read(files, label_separator="") == ["a", "b", f"a{mark}b"]


@pytest.mark.parametrize(
    "cells",
    [
        ["[0]", "[0 2]", "[]"],
        ["[0]", "[0, 2]", ""],
        ["(0,)", "(0, 2)", "()"],
        ["{0}", "{0, 2}", ""],
        ["['0']", "['0' '2']", ""],
        ['["0"]', '["\\u0030","2"]', ""],
        ["[np.int64(0)]", "[np.int64(0), np.str_('2')]", ""],
        ["[1, 0, 0]", "[1, 0, 1]", ""],
        ["[1. 0. 0.]", "[1. 0. 1.]", ""],
        ["[True False False]", "[ True False  True]", ""],
    ],
)
def test_lists_as_programs_print_them(read, cells):
    assert read(table(*cells)) == [("0",), ("0", "2"), None]


def test_lists_of_0_and_1_name_classes_by_position(read):
    assert read(lines([1, 0, 0], [0, 1, 1], [0, 0, 0])) == [("0",), ("1", "2"), ()]
    assert read(lines([0.0, 1.0], [1.0, 0.0], None)) == ["1", "0", None]
    assert read(lines([0], [0, 1], [1])) == [("0",), ("0", "1"), ("1",)]  # too uneven to be marks


def test_an_object_of_0_and_1_names_its_classes(read):
    assert read(lines({"a": 1, "b": 0}, {"a": 0.0, "b": 1.0})) == ["a", "b"]
    records = [
        {"text": f"no {i}", "cats": {"a": i % 2, "b": 1 - i % 2}, "via": "xxy"[i]} for i in range(3)
    ]
    assert read({"a.json": json.dumps(records)}) == ["b", "a", "b"]


@pytest.mark.parametrize(
    "files",
    [
        lines(["a"], [[0, 4, "PERSON"]]),
        lines(["a"], [{"name": "b", "score": 1}]),
        lines(["a"], [["news", "sport"]]),
        lines([1, 0, 0], [0, 1]),
        lines(["a"], [0.25, 0.75]),
        lines(["a"], ["O", "B-PER", "O"]),
        table("a", "{'name': 'b'}"),
        table("a", '[{"start": 0, "labels": ["b"]}]'),
        table("a", "array(['a', 'b'], dtype=object)"),
        table("a", "[('a', 0.9)]"),
    ],
)
def test_structure_never_becomes_a_class(read, files):
    with pytest.raises(ValueError, match=r"a\.\w+ row \d: .* is structure"):
        read(files)


def test_a_bad_mark_is_given_with_its_row(read):
    with pytest.raises(ValueError, match="a.csv row 3: .*0 or 1, not 'x'"):
        read({"a.csv": "text,a,b\none,1,0\ntwo,x,1\n"}, label=["a", "b"])
