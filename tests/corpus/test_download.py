import io
import os
import subprocess
import sys
import tarfile
import threading
import time
import zipfile
from dataclasses import replace
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from sectcs.corpus.download import CorpusError, Source, digest, get_files

FILES = {"a/1.txt": b"one", "b/2.txt": "二".encode()}


def tarred(files, folder="project-main/data/"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in (files | {"README": b"not a document"}).items():
            entry = tarfile.TarInfo(folder + name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A corpus's home on loopback, and an empty cache."""
    state = SimpleNamespace(body=tarred(FILES), requests=0, cut=None, delay=0, status=200)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests += 1
            time.sleep(state.delay)
            self.send_response(state.status)
            self.send_header("Content-Length", str(len(state.body)))
            self.end_headers()
            self.wfile.write(state.body[: state.cut])

        def log_message(self, *arguments):
            pass

    state.cache = tmp_path / "cache"
    monkeypatch.setenv("SECTCS_CACHE", str(state.cache))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("SECTCS_DATA", raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/tiny.tar.gz"
        state.source = Source("tiny.tar.gz", url, r"[ab]/\d\.txt", digest(FILES))
        yield state
        server.shutdown()


def test_a_corpus_is_fetched_once(home):
    assert get_files(home.source) == get_files(home.source) == FILES
    assert home.requests == 1


def test_an_interrupted_download_leaves_nothing_and_is_tried_again(home):
    home.cut = 40
    with pytest.raises(CorpusError, match="Could not fetch"):
        get_files(home.source)
    assert not list(home.cache.glob("*.gz"))
    home.cut = None
    assert get_files(home.source) == FILES


def test_other_documents_are_refused(home):
    home.body = tarred(FILES | {"a/1.txt": b"changed"})
    with pytest.raises(CorpusError, match="digest differs"):
        get_files(home.source)
    assert not (home.cache / "tiny.tar.gz").exists()


def test_a_damaged_cache_is_replaced(home):
    get_files(home.source)
    (home.cache / "tiny.tar.gz").write_bytes(home.body[:60])
    assert get_files(home.source) == FILES
    assert home.requests == 2


def test_two_processes_share_one_download(home):
    home.delay = 1
    code = f"from sectcs.corpus.download import *; assert get_files({home.source!r}) == {FILES!r}"
    both = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(2)]
    assert [process.wait() for process in both] == [0, 0]
    assert home.requests == 1


def test_the_data_folder_comes_first_and_may_be_repacked(home, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "tiny.tar.gz", "w") as archive:
        for name, content in FILES.items():
            archive.writestr(name, content)
    monkeypatch.setenv("SECTCS_DATA", str(tmp_path))
    assert get_files(home.source) == FILES
    assert home.requests == 0


def test_a_failed_fetch_says_what_to_get_and_where_to_put_it(home):
    home.status = 503
    with pytest.raises(CorpusError) as caught:
        get_files(home.source)
    assert f"download {home.source.home}" in str(caught.value)
    assert str(home.cache / "tiny.tar.gz") in str(caught.value)


def test_offline_pip_gives_the_command_to_run_elsewhere(home, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    source = replace(home.source, home=f"tiny==1.0 --hash=sha256:{'0' * 64}")
    with pytest.raises(CorpusError, match="pip download --no-deps tiny==1.0`.*SECTCS_DATA"):
        get_files(source)


@pytest.mark.parametrize("setting", ["find-links", "index-url"])
def test_a_source_archive_is_fetched_without_building_it(home, tmp_path, monkeypatch, setting):
    archive = tarred(FILES | {"setup.py": b"raise SystemExit(1)"}, "tiny-1.0/")
    (folder := tmp_path / "simple" / "tiny").mkdir(parents=True)
    (folder / "tiny-1.0.tar.gz").write_bytes(archive)
    (folder / "index.html").write_text('<a href="tiny-1.0.tar.gz">tiny-1.0.tar.gz</a>')
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_ONLY_BINARY", ":all:")
    if setting == "find-links":
        monkeypatch.setenv("PIP_NO_INDEX", "1")
        monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    else:
        monkeypatch.setenv("PIP_INDEX_URL", folder.parent.as_uri())
    source = replace(home.source, file="tiny-1.0.tar.gz", home="tiny==1.0 --hash=sha256:")
    with pytest.raises(CorpusError, match="hash is not the expected one"):
        get_files(replace(source, home=source.home + "0" * 64))
    assert get_files(replace(source, home=source.home + sha256(archive).hexdigest())) == FILES


def test_loose_files_are_fetched_one_by_one_and_kept_as_an_archive(home):
    home.body = b"same"
    files = {"a/1.txt": b"same", "b/2.txt": b"same"}
    source = replace(home.source, digest=digest(files), loose=tuple(files))
    assert get_files(source) == get_files(source) == files
    assert home.requests == 2
