"""The words with which a column or a folder marks documents for training or for testing."""

import re

_WORDS = {
    "train": "train training dev development val valid validation 训练 训练集 验证 验证集 "
    "訓練 訓練集 unsup unsupervised unlabelled unlabeled pool",
    "test": "test testing eval evaluation holdout heldout 测试 测试集 測試 測試集",
}
_SPLITS = {word: split for split, words in _WORDS.items() for word in words.split()}


def split_of(value: str) -> str | None:
    """Return "train" or "test", or None for a value that means neither.

    >>> [split_of(value) for value in ("Dev", "test_matched", "20news-bydate-train", "B")]
    ['train', 'test', 'train', None]
    """
    words = re.findall(r"[^\W\d_]+", value.lower().replace("-out", "out"))
    found = {_SPLITS[word] for word in words if word in _SPLITS}
    return found.pop() if len(found) == 1 else None
