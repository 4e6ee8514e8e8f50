"""FewLabelClassifier against frozen sentence embeddings with logistic regression.

Needs ``pip install sentence-transformers``. To keep a run to minutes on a CPU, every method is
scored on the same 600 test documents. Chapter 9 reads the table that this writes.
"""

from dataclasses import replace
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from report import write_table
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegression

from sectcs import Split, compare, load_corpus, summarise
from sectcs.classifiers.classic import svm
from sectcs.files import atomic
from sectcs.study.ablation import FewLabelAblation
from sectcs.study.page import spread
from sectcs.study.paths import RESULTS

ENCODERS = {
    "20news": "sentence-transformers/all-MiniLM-L6-v2",
    "r8": "sentence-transformers/all-MiniLM-L6-v2",
    "thucnews": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
SIZES, DRAWS, TESTED = (2, 10), 3, 600


def embedded(texts: Split, name: str) -> Split:
    """Embed the test documents, and those training documents that some draw labels."""
    encoder = SentenceTransformer(name, device="cpu")
    drawn = np.any([pd.notna(texts.draw(max(SIZES), draw)) for draw in range(DRAWS)], axis=0)
    known, X_test = (
        encoder.encode(list(part), normalize_embeddings=True)
        for part in (texts.X[drawn], texts.X_test)
    )
    X = np.zeros((len(drawn), known.shape[1]))
    X[drawn] = known
    return replace(texts, X=X, X_test=X_test)


def run(corpus: str) -> pd.DataFrame:
    texts = Split.texts(load_corpus(corpus))
    tested = np.random.default_rng(0).permutation(len(texts.y_test))[:TESTED]
    texts = replace(texts, X_test=texts.X_test[tested], y_test=texts.y_test[tested])
    with TemporaryDirectory() as cache:
        sides = [
            ({"SVM": svm()}, texts.counted()),
            ({"FewLabelClassifier": FewLabelAblation(memory=cache)}, texts),
            ({"Embeddings": LogisticRegression(C=10)}, embedded(texts, ENCODERS[corpus])),
        ]
        return pd.concat(
            compare(methods, data, size, draws=DRAWS).assign(corpus=corpus, size=size)
            for methods, data in sides
            for size in SIZES
        )


if __name__ == "__main__":
    results = pd.concat(map(run, ENCODERS))
    with atomic(RESULTS / "09-embeddings.csv") as scratch:
        results.round(4).to_csv(scratch, index=False, lineterminator="\n")
    table = spread(summarise(results, ["corpus", "size", "method"]), "method").reset_index()
    table = table.rename(columns={"size": "labels a class"})
    write_table("few_label_embeddings", table, ("sentence-transformers",))
