import shutil
import zipfile

import pytest

from sectcs import limits, read_corpus

FILES = {
    "体育/1.txt": "主队在最后一分钟进球，赢得了这场比赛。",
    "体育/旧闻/2.html": "<p>教练表示球员的状态已经恢复。</p>",
    "未标注/3": "新赛季的第一场比赛明天开始。",
    "财经/4.txt": "股市今天大涨，银行股领先。\r\n第二行。",
}
LABELS = ["体育", "体育", "", "财经"]


def write(folder, files, encoding="utf-8"):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode(encoding))
    return folder


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_a_folder_for_each_class(tmp_path, encoding, packing):
    others = {"README.md": "About", "体育/.DS_Store": "x", "财经/chart.png": "x"}
    path = write(tmp_path / "news", FILES | others, encoding)
    if packing:
        path = shutil.make_archive(tmp_path / "packed", packing, tmp_path, "news")
    docs = read_corpus(path)
    assert docs.text.tolist() == list(FILES.values())
    assert docs.label.fillna("").tolist() == LABELS
    assert "Left out 2 other files" in docs.attrs["summary"]


def test_a_zip_from_chinese_windows(tmp_path):
    path = tmp_path / "a.zip"
    with zipfile.ZipFile(path, "w") as zipped:
        zipped.writestr("AAAA/1.txt", "one")
        zipped.writestr("BBBB/2.txt", "two")
    named = path.read_bytes().replace(b"AAAA", "体育".encode("gbk"))
    path.write_bytes(named.replace(b"BBBB", "财经".encode("gbk")))
    assert read_corpus(path).label.tolist() == ["体育", "财经"]


def test_train_and_test_folders(tmp_path):
    names = ["test/neg/1.txt", "train/neg/2.txt", "train/pos/3.txt", "train/unsup/4.txt"]
    docs = read_corpus(write(tmp_path, {name: f"words of {name}" for name in names}))
    assert docs.split.tolist() == ["test", "train", "train", "train"]
    assert docs.label.fillna("").tolist() == ["neg", "neg", "pos", ""]


def test_loose_files_are_unlabelled(tmp_path):
    docs = read_corpus(write(tmp_path, {"a.txt": "one\ntwo", "b.txt": "three"}))
    assert docs.text.tolist() == ["one\ntwo", "three"] and docs.label.isna().all()


def test_one_table_in_an_archive_is_read_and_several_are_refused(tmp_path):
    folder = write(tmp_path / "data", {"train.csv": "text,label\none,a\ntwo,b\n"})
    assert read_corpus(shutil.make_archive(folder, "zip", folder)).label.tolist() == ["a", "b"]
    write(folder, {"test.csv": "text,label\nthree,a\n"})
    with pytest.raises(ValueError, match="several tables: test.csv, train.csv"):
        read_corpus(folder)


def test_a_missing_path_and_an_empty_folder(tmp_path):
    with pytest.raises(FileNotFoundError, match="nothing.csv"):
        read_corpus(tmp_path / "nothing.csv")
    with pytest.raises(ValueError, match="holds no text"):
        read_corpus(tmp_path)


@pytest.mark.parametrize("packing", ["zip", "gztar"])
@pytest.mark.parametrize("limit", ["UNPACKED_BYTES", "DOCUMENT_BYTES"])
def test_size_limits(tmp_path, monkeypatch, packing, limit):
    path = shutil.make_archive(tmp_path / "a", packing, write(tmp_path / "news", FILES))
    monkeypatch.setattr(limits, limit, 50)
    with pytest.raises(ValueError, match="Too many bytes.*limit is 50"):
        read_corpus(path)
