"""Model: the text pipeline and the classifier in one object, whatever the method."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from sectcs import limits
from sectcs.arrays import Array, Sparse, best_first
from sectcs.base import read_counts
from sectcs.readers.copies import text_key
from sectcs.system.scorers import Fitted, Linear
from sectcs.text.vectorizer import TextVectorizer, read_texts


def fingerprints(texts: Iterable[str]) -> Array:
    """Return a 64-bit hash of each text. White space does not count."""
    bare = (text_key(text).encode(errors="replace") for text in texts)
    return np.frombuffer(b"".join(hashlib.blake2b(t, digest_size=8).digest() for t in bare), "<u8")


@dataclass(repr=False)
class Model:
    """A trained classifier of raw text, as `train_model` and `load_model` return it.

    Attributes
    ----------
    classes : list of str
    about : dict
        The ``method`` and its ``parameters``, the numbers of ``documents`` and of ``labelled``
        ones, and the ``text`` and ``label`` columns that it was trained from.
    """

    vectorizer: TextVectorizer
    scorer: Linear | Fitted
    classes: list[str]
    about: dict[str, Any]
    seen: Array  # the fingerprints of the labelled training documents

    def __repr__(self) -> str:
        terms = len(self.vectorizer.vocabulary_)
        return f"<Model: {self.about['method']}, {len(self.classes)} classes, {terms:,} terms>"

    def counts(self, texts: Iterable[str]) -> Sparse:
        """Return the counts of the model's terms."""
        return read_counts(self.vectorizer.transform(texts))

    def predict_proba(self, texts: Iterable[str]) -> Array:
        """Return the probability of each class, as documents by classes."""
        return self.scorer.proba(self.counts(texts))

    def predict(self, texts: Iterable[str]) -> Array:
        """Return each document's class, or its tuple of classes if the model is multi-label.

        A document with none of the model's terms gets None.
        """
        return self.classify(texts)[0]

    def classify(self, texts: Iterable[str]) -> tuple[Array, Array]:
        """Return the predictions and the confidence in each: None and NaN, without a known term."""
        counts = self.counts(texts)
        labels, confidence = self.decide(self.scorer.proba(counts))
        is_unknown = ~self.vectorizer.has_known_term(counts)
        labels[is_unknown] = None
        confidence[is_unknown] = np.nan
        return labels, confidence

    def decide(self, proba: Array) -> tuple[Array, Array]:
        """Return the predictions that probabilities stand for, and the confidence in each.

        With several labels, each class above one half is chosen, and the confidence is that
        of the closest call. If every training document had a class, the best one always is.
        """
        classes, proba = np.array(self.classes, dtype=object), np.round(proba, 9)
        best = proba.argmax(axis=1)
        if not self.scorer.multilabel:
            return classes[best], proba.max(axis=1)
        chosen = proba > 0.5
        chosen[np.arange(len(best)), best] |= self.about["at_least_one"]
        labels = np.fromiter((tuple(classes[row]) for row in chosen), dtype=object)
        return labels, np.where(chosen, proba, 1 - proba).min(axis=1)

    def explain(self, text: str, n: int = 10) -> pd.DataFrame:
        """Return the `n` terms that did most for the best class.

        A term's ``weight`` is what it adds to the score of that class, over the mean of all
        classes. If the model is not linear, it is how far that lead falls without the term.
        """
        row = self.counts([text])
        best = np.round(self.scorer.proba(row)[0], 9).argmax()
        columns, share = row.indices, 0 if self.scorer.multilabel else 1
        if isinstance(self.scorer, Linear):
            coef = self.scorer.coef[columns]
            lead = coef[:, best] - share * coef.mean(axis=1)
            weight = lead * self.scorer.weighting.apply(row).data
        else:
            places = best_first(row.data)[:300]  # each costs a prediction
            columns, kept = columns[places], np.tile(row.data, (len(places) + 1, 1))
            kept[np.arange(len(places)) + 1, places] = 0
            spread = sparse.eye_array(row.shape[1], format="csr")[row.indices]
            proba = self.scorer.proba(read_counts(sparse.csr_array(kept) @ spread))
            scores = np.log(np.maximum(proba, 1e-300))
            lead = scores[:, best] - share * scores.mean(axis=1)
            weight = lead[0] - lead[1:]
        top = best_first(weight)[:n]
        terms = self.vectorizer.get_feature_names_out()[columns[top]]
        return pd.DataFrame({"term": terms, "weight": weight[top]})

    def has_seen(self, texts: Iterable[str]) -> Array:
        """Mark the texts whose labels the model was trained on, whole or as Excel cut them."""
        texts = read_texts(texts)
        seen = np.isin(fingerprints(texts), self.seen)
        for place, text in enumerate(texts):
            if len(text) > limits.EXCEL_CHARACTERS:
                seen[place] |= fingerprints([text[: limits.EXCEL_CHARACTERS]])[0] in self.seen
        return seen
