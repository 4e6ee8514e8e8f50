import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer

from sectcs import TextVectorizer, limits, load_corpus
from sectcs.text import count


def terms(text, **options):
    return TextVectorizer(**{"stop_words": None} | options).analyse(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我 爱 猫 和 足球", "我 爱 猫 和 足球"),
        ("我喜欢足球，他喜欢篮球", "我 喜欢 足球 他 喜欢 篮球"),
        ("ＧＰＵ café cafe\u0301", "gpu café café"),
        ("機器學習與GPU訓練。", "机器 学习 与 gpu 训练"),
        ("Don’t—stop, STRAßE", "do not stop strasse"),
        ("I CAN'T, won’t; ain't", "i can not will not is not"),
        ("do n't say 'tis John's won't-do", "do not say tis john s will not do"),
        ("好😍😍ok👍🏽 🇨🇳 © 1️⃣", "好 😍 😍 ok 👍 🇨🇳 1"),
        ("他看著我很著急，睡不著", "他 看着 我 很着急 睡不着"),
        ("顯著 著作 原著", "显著 著作 原著"),
        ("穿T恤去做Ｂ超", "穿 t恤 去 做 b超"),
        ("唱卡拉OK 4S店", "唱 卡拉ok 4s店"),
        ("NBA股东", "nba 股东"),
        (
            "salt&notes rock&regulation &notes; &nbspa &eacute;",
            "salt notes rock regulation notes a é",
        ),
        ("हिन्दी русский", "हिन्दी русский"),
        ("co\u00adoperate 好\0人 ❤️ \ud83d", "cooperate 好 人 ❤"),
        ("足球|篮球", "足球 篮球"),
        ("<html><style>p{}</style><p>one</p><p>t<b>w</b>o&nbsp;3</p></html>", "one two 3"),
        ("<p>é\ud83d</p>", "é"),
        ("if a < b and b > c, mail <ann@example.org>", "if a b and b c mail ann example org"),
        ("R&amp;D", "r d"),
    ],
)
def test_tokens(text, expected):
    assert terms(text) == expected.split()


def test_cleaning_can_be_switched_off():
    assert terms("<p>電腦</p>", html=False, simplify=False) == ["p", "電腦", "p"]


def test_special_terms_can_be_switched_off():
    assert terms("can't 😍 T恤 看著", special=False) == ["can", "t", "t", "恤", "看著"]


def test_special_terms_survive_beside_user_words_and_characters():
    assert terms("C++ can’t 😍 T恤", user_words=["c++"]) == ["c++", "can", "not", "😍", "t恤"]
    assert terms("A股市", terms=["word", "char"]) == ["a股", "a", "股市", "股", "市"]


def test_a_word_list_may_be_a_jieba_dictionary(tmp_path):
    words = tmp_path / "words.txt"
    lines = "石墨烯电池 10 n\n云原生数据库 2000\n打底裤 nz\nC++ 3 nz\nWindows 10\nNew York\n"
    words.write_text(lines, encoding="utf-8")
    known = TextVectorizer(user_words=words).fit(["word"]).user_words_
    assert known == ["c++", "new york", "windows 10", "云原生数据库", "打底裤", "石墨烯电池"]


def test_the_default_stop_list_keeps_negations_and_nouns():
    assert TextVectorizer().analyse("the interest is not 我的 不") == ["interest", "not", "不"]


def test_a_character_inside_a_word_is_no_stop_word():
    assert TextVectorizer("char").analyse("the 地产") == ["地", "产"]


def test_characters_and_bigrams_stop_at_punctuation():
    assert terms("足球赛，AI猫", terms="char") == ["足", "球", "赛", "ai", "猫"]
    assert terms("足球赛，AI猫", terms="bigram") == ["足球", "球赛", "ai"]


def test_a_word_that_is_also_a_bigram_counts_once():
    found = terms("喜欢计算机", terms=["word", "char", "bigram"])
    assert Counter(found) == Counter([*"喜欢计算机", "喜欢", "欢计", "计算", "算机", "计算机"])


def test_short_chinese_documents_get_characters_and_bigrams_too():
    assert TextVectorizer().fit(["足球比赛"] * 10).terms_ == ("word", "char", "bigram")
    assert TextVectorizer().fit(["足球比赛" * 20] * 10).terms_ == ("word",)
    assert TextVectorizer().fit(["football"] * 10).terms_ == ("word",)


@pytest.mark.parametrize("segmenter", ["rjieba", "jieba"])
def test_user_words_stay_whole_and_do_not_leak_into_other_vectorizers(segmenter):
    words = ["支持向量機", "C++", "New York", "arni", "卡拉OK"]
    text = "用支持向量机学C++ in New\nYork: learning arni 唱卡拉ok"
    assert terms(text, user_words=words, segmenter=segmenter) == [
        *["用", "支持向量机", "学", "c++", "in", "new york", "learning", "arni", "唱", "卡拉ok"]
    ]
    assert terms("支持向量机", segmenter=segmenter) == ["支持", "向量", "机"]


def test_a_user_word_survives_any_kind_of_term():
    assert "支持向量机" in terms("用支持向量机", terms="char", user_words=["支持向量机"])


def test_synonyms_and_stems():
    synonyms = {"電腦": "计算机", "New York": "NYC", "cars": "automobiles"}
    found = terms("电脑 new york cars running", synonyms=synonyms, stem=True)
    assert found == ["计算机", "nyc", "automobil", "run"]


def test_a_saved_vectorizer_needs_neither_its_segmenter_nor_its_files(tmp_path):
    words = tmp_path / "words.txt"
    words.write_text("支持向量机\r\n\r\n", encoding="utf-8-sig")
    fitted = TextVectorizer(user_words=words).fit(["支持向量机很好"])
    words.unlink()
    loaded = pickle.loads(pickle.dumps(fitted))
    assert loaded.inverse_transform(loaded.transform(["支持向量机"])) == [["支持向量机"]]


def test_rjieba_gives_the_tokens_of_jieba():
    texts = load_corpus("thucnews").text
    fast, of_record = TextVectorizer("word"), TextVectorizer("word", segmenter="jieba")
    assert (fast.fit_transform(texts) != of_record.fit_transform(texts)).nnz == 0
    assert fast.vocabulary_ == of_record.vocabulary_


@pytest.mark.parametrize("min_df", [1, 3])
def test_english_counts_equal_scikit_learns(min_df, monkeypatch):
    monkeypatch.setattr(count, "BATCH_BYTES", 20_000)
    texts = load_corpus("r8").text
    ours = TextVectorizer(stop_words=None, min_df=min_df)
    theirs = CountVectorizer(token_pattern=r"\w+", min_df=min_df)
    assert (ours.fit_transform(texts[:300]) != theirs.fit_transform(texts[:300])).nnz == 0
    assert (ours.transform(texts[-300:]) != theirs.transform(texts[-300:])).nnz == 0
    assert ours.vocabulary_ == theirs.vocabulary_


@given(st.lists(st.text() | st.text("足球猫ab <>&，\n"), max_size=5))
def test_each_row_counts_that_documents_terms(texts):
    vectorizer = TextVectorizer()
    X = vectorizer.fit_transform([*texts, "word"])
    names = vectorizer.get_feature_names_out()
    assert X.has_canonical_format
    for text, row in zip(texts, X, strict=False):
        counted = dict(zip(names[row.indices], row.data, strict=True))
        assert counted == Counter(vectorizer.analyse(text))


def test_max_terms_keeps_the_most_widespread():
    assert [*TextVectorizer(max_terms=1).fit(["x x x z", "z"]).vocabulary_] == ["z"]


def test_missing_and_unknown_texts_give_empty_rows():
    vectorizer = clone(TextVectorizer()).fit(pd.Series(["cat", None]))
    assert vectorizer.transform([None, np.nan, "", "dog", "cat"]).sum(axis=1).T.tolist() == [
        [0, 0, 0, 0, 1]
    ]
    assert vectorizer.transform([]).shape == (0, 1)


@pytest.mark.parametrize(
    ("options", "texts", "message"),
    [
        ({}, "one string", "list or one column"),
        ({}, pd.DataFrame({"text": ["cat"]}), "list or one column"),
        ({}, ["cat", b"dog"], "Document 1 is of type bytes"),
        ({}, ["the", ""], "No terms are left"),
        ({}, [], "No terms are left"),
        ({}, ["猫" * (limits.DOCUMENT_BYTES // 3 + 1)], "bytes in document 0"),
        ({"terms": "words"}, ["cat"], "terms must be"),
        ({"min_df": 0.5}, ["cat"], "min_df must be"),
        ({"max_terms": 0}, ["cat"], "max_terms must be"),
        ({"segmenter": "x"}, ["cat"], "segmenter must be"),
        ({"stop_words": "english"}, ["cat"], "stop_words must be"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(options, texts, message):
    with pytest.raises(ValueError, match=message):
        TextVectorizer(**options).fit(texts)


def test_a_word_list_may_be_in_gbk(tmp_path):
    words = tmp_path / "stop.txt"
    words.write_text("的\n了\n是\n", encoding="gbk")
    assert terms("我的书是新的", stop_words=words) == ["我", "书", "新"]
