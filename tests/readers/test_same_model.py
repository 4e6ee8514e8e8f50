"""However a corpus is saved, split and spelt, it trains the same model."""

import gzip
import json
import shutil

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from sectcs import read_corpus, train_model

WORDS = {
    "help desk": "crash login password screen 密码 系统".split(),
    "Billing": "invoice refund charge card 发票 退款".split(),
    "7": "parcel courier late box 快递 包裹".split(),
}
SPELLINGS = {
    "help desk": ["help desk", "Help Desk", "helpdesk", " help  desk ", "ｈｅｌｐ　ｄｅｓｋ"],
    "Billing": ["Billing", "billing", "BILLING", "Ｂｉｌｌｉｎｇ"],
    "7": ["7", "7.0", "７"],
}
CLASS_OF = {"".join(typed.split()): name for name, each in SPELLINGS.items() for typed in each}


def delimited(separator, encoding="utf-8", header=("text", "label")):
    return lambda docs, path: docs.to_csv(
        path, sep=separator, encoding=encoding, header=header, index=False
    )


def xlsx(docs, path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["A title"], ["内容", "类别"], *docs.fillna("").to_numpy()]):
            sheet.write_row(number, 0, row)


def records(make, lines=True):
    def write(docs, path):
        made = [make(text, label) for text, label in docs.fillna("").to_numpy()]
        path.write_text("\n".join(map(json.dumps, made)) if lines else json.dumps(made))

    return write


def label_studio(text, label):
    result = {"from_name": "topic", "type": "choices", "value": {"choices": [label]}}
    return {"data": {"text": text}, "annotations": [{"result": [result]}] if label else []}


def prodigy(text, label):
    return {"text": text, "accept": [label or "7"], "answer": "accept" if label else "ignore"}


def fasttext(docs, path):
    marks = ["" if pd.isna(x) else f"__label__{''.join(x.split())} " for x in docs.label]
    path.write_text("\n".join(marks + docs.text), encoding="utf-8")


def folder(docs, path):
    for number, (text, label) in enumerate(docs.fillna("unlabelled").to_numpy()):
        (path / label.strip()).mkdir(parents=True, exist_ok=True)
        (path / label.strip() / f"{number}.txt").write_text(text, encoding="utf-8")


def archive(docs, path):
    folder(docs, path.with_suffix(""))
    shutil.make_archive(path.with_suffix(""), "zip", path.with_suffix(""))


WRITERS = {
    "plain.csv": delimited(","),
    "gbk.csv": delimited(";", "gb18030", ("标题", "类别")),
    "unicode.txt": delimited("\t", "utf-16"),
    "bare.tsv": delimited("\t", header=False),
    "packed.csv.gz": lambda docs, path: path.write_bytes(gzip.compress(docs.to_csv().encode())),
    "book.xlsx": xlsx,
    "table.parquet": lambda docs, path: docs.to_parquet(path, index=False),
    "array.json": records(lambda text, label: {"sentence": text, "category": label}, lines=False),
    "doccano.jsonl": records(lambda text, label: {"text": text, "label": [label] if label else []}),
    "studio.json": records(label_studio, lines=False),
    "prodigy.jsonl": records(prodigy),
    "fasttext.train": fasttext,
    "folder": folder,
    "archive.zip": archive,
}


def probabilities(model, texts):
    names = [CLASS_OF["".join(name.split())] for name in model.classes]
    return pd.DataFrame(model.predict_proba(texts), columns=names)


@pytest.mark.parametrize("seed", range(2 * len(WRITERS)))
def test_format_order_and_spelling_do_not_matter(tmp_path, seed):
    rng = np.random.default_rng(seed)
    every = [word for words in WORDS.values() for word in words]
    classes = list(WORDS) * 24
    texts = [" ".join([*rng.choice(WORDS[x], 4), *rng.choice(every, 5)]) for x in classes]
    clean = pd.DataFrame({"text": texts, "label": classes[:54] + [None] * 18})

    respelt = clean.assign(label=clean.label.map(lambda x: rng.choice(SPELLINGS[x]), "ignore"))
    names = [list(WRITERS)[seed % len(WRITERS)], *rng.choice(list(WRITERS), seed % 4)]
    shares = np.array_split(rng.permutation(len(clean)), len(names))
    paths = [tmp_path / f"{number}-{name}" for number, name in enumerate(names)]
    for name, rows, path in zip(names, shares, paths, strict=True):
        WRITERS[name](respelt.iloc[rows], path)
    docs = read_corpus(list(rng.permutation(paths)))

    for method in ("NB", "EM", None):
        model, expected = train_model(docs, method), train_model(clean, method)
        assert model.vectorizer.vocabulary_ == expected.vectorizer.vocabulary_
        np.testing.assert_array_equal(model.seen, expected.seen)
        pd.testing.assert_frame_equal(
            probabilities(model, texts), probabilities(expected, texts), atol=1e-9, rtol=0
        )
