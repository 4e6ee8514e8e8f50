"""Turning each catalogue corpus's files into a table of text, label and split."""

import html
import re
from io import BytesIO

import pandas as pd

Files = dict[str, bytes]
COLUMNS = ["text", "label", "split"]

OPINIONS = ("negative", "positive")
SOGOU_CLASSES = {
    "C000008": "财经",
    "C000010": "IT",
    "C000013": "健康",
    "C000014": "体育",
    "C000016": "旅游",
    "C000020": "教育",
    "C000022": "招聘",
    "C000023": "文化",
    "C000024": "军事",
}
# A search advert that follows most 招聘 articles and few others, in a long and a short form.
SOGOU_FOOTER = re.compile(
    r"(?:搜狗\(www\.sogou\.com\)搜索.{0,80}?)?共找到[\s\d,]*个相关网页\.?", re.DOTALL
)


def _split_of(name: str) -> str:
    return "test" if "test" in name.split("/")[0] else "train"


def cardoso(files: Files) -> pd.DataFrame:
    """Read Cardoso-Cachopo's editions: four header lines, then label TAB text."""
    rows = []
    for name in sorted(files, reverse=True):  # train before test
        for line in files[name].decode().splitlines()[4:]:
            label, _, text = line.partition("\t")
            rows.append((text, label, _split_of(name)))
    return pd.DataFrame(rows, columns=COLUMNS)


def thucnews(files: Files) -> pd.DataFrame:
    """Read label TAB headline."""
    (content,) = files.values()
    rows = [line.split("\t", 1) for line in content.decode().strip().split("\n")]
    return pd.DataFrame([(text.strip(), label) for label, text in rows], columns=COLUMNS[:2])


def sogou(files: Files) -> pd.DataFrame:
    """Read a folder a class of GB18030 articles."""
    texts = (content.decode("gb18030", "replace") for content in files.values())
    return pd.DataFrame(
        {
            "text": [re.sub("\0+|\ufffd|&nbsp;?", " ", text).strip() for text in texts],
            "label": [SOGOU_CLASSES[name.split("/")[0]] for name in files],
        }
    )


def without_sogou_footer(text: str) -> str:
    """Remove the advert that gives a class away."""
    return SOGOU_FOOTER.sub("", text).strip()


def webkb(files: Files) -> pd.DataFrame:
    """Pair each page's HTML with the text of the links that point to it."""
    pages = [name.removeprefix("fulltext/") for name in files if name.startswith("fulltext/")]
    return pd.DataFrame(
        {
            "text": [files[f"fulltext/{page}"].decode("latin-1") for page in pages],
            "label": [page.split("/")[0] for page in pages],
            "inlinks": [files[f"inlinks/{page}"].decode("latin-1") for page in pages],
        }
    )


def reuters(files: Files) -> pd.DataFrame:
    """Read the ModApte split; a label is a tuple of topics."""
    rows = []
    for line in files["cats.txt"].decode().splitlines():
        name, *topics = line.split()
        rows.append((html.unescape(files[name].decode("latin-1")), tuple(topics), _split_of(name)))
    return pd.DataFrame(rows, columns=COLUMNS)


def newsgroups(files: Files) -> pd.DataFrame:
    """Read the by-date release, headers included."""
    rows = [
        (content.decode("latin-1"), name.split("/")[1], _split_of(name))
        for name, content in files.items()
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def banking77(files: Files) -> pd.DataFrame:
    """Read two tables of requests and their intents."""
    tables = [
        pd.read_csv(BytesIO(content), names=COLUMNS[:2], header=0).assign(split=_split_of(name))
        for name, content in files.items()
    ]
    return pd.concat(tables, ignore_index=True)


def movie_reviews(files: Files) -> pd.DataFrame:
    """Read a file of sentences and a file of their labels, for each side of the split."""
    rows = []
    for split in ("train", "test"):
        sentences = files[f"text_{split}.txt"].splitlines()
        labels = files[f"label_{split}.txt"].split()
        for sentence, label in zip(sentences, labels, strict=True):
            rows.append((sentence.decode("latin-1").strip(), OPINIONS[int(label)], split))
    return pd.DataFrame(rows, columns=COLUMNS)


def waimai(files: Files) -> pd.DataFrame:
    """Read a table of opinions and reviews."""
    (content,) = files.values()
    table = pd.read_csv(BytesIO(content), keep_default_na=False)
    return pd.DataFrame({"text": table.review, "label": [OPINIONS[i] for i in table.label]})


def ag_news(files: Files) -> pd.DataFrame:
    """Read a table of class number, title and body, and the list of the classes."""
    names = files["classes.txt"].decode().split()
    table = pd.read_csv(BytesIO(files["test.csv"]), names=["number", "title", "body"])
    text = (table.title + "\n" + table.body).str.replace("\\", " ")  # a backslash ends a line
    return pd.DataFrame({"text": text, "label": [names[number - 1] for number in table.number]})


def csl(files: Files) -> pd.DataFrame:
    """Read prompt TAB title TAB field. The development part joins the test side."""
    rows = []
    for name, content in files.items():
        for line in content.decode().strip().split("\n"):
            _, title, field = line.split("\t")
            rows.append((title, field.strip(), "train" if name == "train.tsv" else "test"))
    return pd.DataFrame(rows, columns=COLUMNS)


def without_headers(post: str) -> str:
    """Keep a post's subject and body; the other headers name its sender and its group."""
    head, _, body = post.partition("\n\n")
    return "\n".join([*re.findall(r"^Subject: (.*)", head, re.MULTILINE), body])
