import pytest

from sectcs import load_corpus
from sectcs.corpus import editions


@pytest.mark.parametrize(
    ("name", "train", "test", "classes"),
    [
        ("20news", 11293, 7528, 20),
        ("r8", 5485, 2189, 8),
        ("R52", 6532, 2568, 52),
        ("thucnews", 7000, 3000, 10),
    ],
)
def test_default_corpora_have_their_published_sizes(name, train, test, classes):
    docs = load_corpus(name)
    assert list(docs) == ["text", "label", "split"]
    assert docs.split.tolist() == ["train"] * train + ["test"] * test
    assert docs.label.nunique() == classes


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match="'20new' is neither a file nor one of 20news, r8"):
        load_corpus("20new")


@pytest.mark.parametrize(
    "footer",
    [
        "搜狗(www.sogou.com)搜索:“面试”,共找到\n\n1,234\n个相关网页.",
        "   共找到7\n个相关网页. \0\0",
    ],
)
def test_sogou_loses_its_footer_and_its_debris(footer):
    docs = editions.sogou({"C000022/1.txt": f"求职&nbsp技巧{footer}".encode("gb18030") + b"\xff"})
    assert docs.label.tolist() == ["招聘"]
    assert editions.without_sogou_footer(docs.text[0]) == "求职 技巧"


def test_webkb_pairs_the_views_and_keeps_addresses_out():
    files = {"fulltext/course/http:^^x": b"<p>caf\xe9</p>", "inlinks/course/http:^^x": b"CS1"}
    assert editions.webkb(files).to_numpy().tolist() == [["<p>café</p>", "course", "CS1"]]


def test_reuters_has_several_topics_a_story():
    files = {"cats.txt": b"test/1 corn grain\n", "test/1": b"&lt;ACME> sells"}
    assert editions.reuters(files).iloc[0].tolist() == ["<ACME> sells", ("corn", "grain"), "test"]


def test_a_post_keeps_only_its_subject_and_body():
    post = b"From: someone\nSubject: Orbits\nLines: 1\n\nUp\n\nSubject: down"
    docs = editions.newsgroups({"20news-bydate-train/sci.space/1": post})
    assert (docs.label[0], docs.split[0]) == ("sci.space", "train")
    assert editions.without_headers(docs.text[0]) == "Orbits\nUp\n\nSubject: down"


def test_a_banking_request_may_span_lines():
    docs = editions.banking77({"test.csv": b'text,category\n"lost\ncard",lost_card\n'})
    assert docs.to_numpy().tolist() == [["lost\ncard", "lost_card", "test"]]


def test_film_reviews_are_latin_1_and_only_a_line_feed_ends_one():
    files = {"text_train.txt": b"caf\xe9\x85 good \n", "label_train.txt": b"1\r\n"}
    files |= {"text_test.txt": b"dull\n", "label_test.txt": b"0\r\n"}
    assert editions.movie_reviews(files).to_numpy().tolist() == [
        ["café\x85 good", "positive", "train"],
        ["dull", "negative", "test"],
    ]


def test_take_away_reviews():
    docs = editions.waimai({"waimai_10k.csv": "label,review\n1,好吃\n0,NA\n".encode()})
    assert docs.to_numpy().tolist() == [["好吃", "positive"], ["NA", "negative"]]


def test_ag_news_joins_title_and_body():
    files = {"classes.txt": b"World\nSci/Tech\n", "test.csv": b'"2","Moon","A second\\\\team"\n'}
    ((text, label),) = editions.ag_news(files).to_numpy()
    assert (text.split(), label) == (["Moon", "A", "second", "team"], "Sci/Tech")


def test_csl_tests_on_its_development_and_test_parts():
    line = "to category\t水运工程\t工学\n".encode()
    docs = editions.csl(dict.fromkeys(["dev.tsv", "test.tsv", "train.tsv"], line))
    assert docs.split.tolist() == ["test", "test", "train"]
    assert (docs.text[0], docs.label[0]) == ("水运工程", "工学")
