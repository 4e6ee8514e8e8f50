"""Labels as users give them, and the integer codes that the engine works on."""

from collections import Counter
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from sectcs import limits
from sectcs.arrays import Array


def as_labels(y: Any) -> Array:
    """Return `y` as an array, without turning numbers or NaN among strings into text."""
    if isinstance(y, list | tuple):
        return pd.Series(y, dtype=object).to_numpy()
    if isinstance(y, pd.Series) and not isinstance(y.dtype, np.dtype):
        return y.to_numpy(dtype=object)
    return np.asarray(y)


def is_unlabelled(y: Array, unlabelled: Any = None) -> Array:
    """Mark the rows whose label is missing, blank, or equal to `unlabelled`.

    With ``"auto"``, the integer -1 means unlabelled if no label is missing, unless it is plainly
    a class: beside only 1, or beside other negative numbers.
    """
    hidden = np.array(pd.isna(y))
    if y.dtype.kind in "OU":
        blank = [isinstance(label, str) and not label.strip() for label in y.ravel().tolist()]
        hidden |= np.array(blank, dtype=bool).reshape(y.shape)
    if _is_auto(unlabelled):
        unlabelled = None if hidden.any() or _is_signed(_numbers(y)) else -1
    if unlabelled is not None:
        hidden[~hidden] = y[~hidden].astype(object) == unlabelled
    return hidden


def _is_auto(unlabelled: Any) -> bool:
    return isinstance(unlabelled, str) and unlabelled == "auto"


def _numbers(y: Array) -> set[float]:
    """Return the distinct labels that are numbers."""
    labels = pd.unique(y.ravel()) if y.dtype.kind in "if" else y.ravel()
    return {float(label) for label in labels.tolist() if isinstance(label, Real)}


def _is_signed(numbers: set[float]) -> bool:
    return numbers == {-1, 1} or min(numbers, default=0) < -1


def refuse_doubtful_minus_one(y: Any, unlabelled: Any) -> None:
    """Stop at the labels -1, 0 and 1, which may be three classes, or two and unlabelled rows."""
    y = as_labels(y)
    if _is_auto(unlabelled) and not is_unlabelled(y).any() and _numbers(y) == {-1, 0, 1}:
        raise ValueError(
            "The labels are -1, 0 and 1. If -1 is a class, pass unlabelled=None. "
            "If it marks the unlabelled documents, pass unlabelled=-1."
        )


def encode_labels(y: Array, unlabelled: Any = None) -> tuple[Array, Array]:
    """Return the sorted classes, and each row's place among them (-1 if unlabelled)."""
    known = ~is_unlabelled(y, unlabelled)
    if not known.any():
        raise ValueError("No document has a label. Label at least one of each class.")
    kind = pd.api.types.infer_dtype(y[known])
    if kind == "mixed" and isinstance(y[known][0], list | tuple | set | np.ndarray):
        raise ValueError(
            "Each document has a list of labels. Use one label a document, or "
            "MultiLabelBinarizer with OneVsRestClassifier."
        )
    codes = np.full(len(y), -1)
    codes[known], classes = pd.factorize(y[known], sort=True)
    if classes.dtype == object and kind in ("integer", "floating", "boolean"):
        classes = np.array(classes.tolist())
    limits.check_limit(len(classes), limits.CLASSES, "classes")
    return classes, codes


def is_multilabel(labels: Iterable[Any]) -> bool:
    """Tell whether labels are tuples, as they are when a document may have several."""
    return any(isinstance(label, tuple) for label in labels)


def as_tuple(label: Any) -> tuple[str, ...]:
    """Return the classes in one label or several. A missing label has none."""
    if isinstance(label, tuple):
        return tuple(map(str, label))
    return () if pd.isna(label) else (str(label),)


def class_counts(labels: Iterable[Any]) -> Counter[str]:
    """Count the documents of each class, whether they have one label each or several."""
    counts: Counter[str] = Counter()
    for label, number in Counter(labels).items():
        counts.update(dict.fromkeys(as_tuple(label), number))
    return counts
