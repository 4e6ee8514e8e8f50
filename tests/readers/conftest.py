from pathlib import Path

import pytest

from sectcs import read_corpus


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    """Write some files, given as name and content, and read them as one corpus."""
    monkeypatch.chdir(tmp_path)

    def read(files, **options):
        for name, content in files.items():
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_corpus(list(files), **options)

    return read


@pytest.fixture
def labels(corpus):
    """Do the same, and return the label of each text."""

    def read(files, **options):
        docs = corpus(files, **options).astype(object)
        return dict(zip(docs.text, docs.label.where(docs.label.notna(), None), strict=True))

    return read
