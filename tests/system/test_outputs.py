"""What a command may replace, and what it leaves behind when it cannot finish."""

import errno
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import pytest

from sectcs import save_model, train_model


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, tickets):
    monkeypatch.chdir(tmp_path)
    tickets(30, labelled=15).drop(columns="split").to_csv("docs.csv", index=False)
    save_model(train_model(tickets(), "NB"), "model")


COMMANDS = {
    "train docs.csv --method nb -o": "out.csv",
    "predict model docs.csv -o": "out.xlsx",
    "suggest docs.csv -o": "out.csv",
    "compare docs.csv --method nb --folds 2 -o": "out.html",
}


@pytest.mark.parametrize("command, name", COMMANDS.items())
def test_only_force_replaces_a_file_of_another_kind(sectcs, command, name):
    Path(name).write_text("text,label\nmy work,a\n")
    refused = sectcs(f"{command} {name}", status=1).err
    assert refused.startswith(f"Error: {name} exists") and "--force" in refused  # before any work
    assert Path(name).read_text() == "text,label\nmy work,a\n"
    sectcs(f"{command} {name} --force")
    assert b"my work" not in Path(name).read_bytes()
    assert "is an input" in sectcs(f"{command} docs.csv --force", status=1).err


@pytest.mark.parametrize("command, name", COMMANDS.items())
def test_an_output_replaces_an_earlier_one_unless_it_is_for_labelling(sectcs, command, name):
    Path(name).touch()
    sectcs(f"{command} {name}")
    sectcs(f"{command} {name}", status=int(command.startswith("suggest")))


@pytest.mark.parametrize("column", ["label", "prediction", "checked"])
def test_predictions_that_a_person_has_edited_are_kept(sectcs, column):
    sectcs("predict model docs.csv -o out.csv")
    shutil.copy("out.csv", "copy.csv")
    sectcs("predict model docs.csv -o copy.csv")
    edited = pd.read_csv("out.csv")
    edited.loc[20, column] = "by hand"
    edited.to_csv("out.csv", index=False, encoding="utf-8-sig", lineterminator="\r\n")
    sectcs("predict model docs.csv -o out.csv", status=1)
    assert pd.read_csv("out.csv")[column][20] == "by hand"


def test_a_file_that_excel_has_open_is_refused_at_once(sectcs, monkeypatch):
    sectcs("predict model docs.csv -o out.xlsx")
    Path("~$out.xlsx").touch()
    assert "out.xlsx is open in" in sectcs("predict model docs.csv -o out.xlsx", 1).err
    opened = Path.open

    def as_on_windows(path, mode="r", *more, **options):
        if path.name == "out.xlsx" and mode != "rb":
            raise PermissionError(errno.EACCES, "Permission denied")
        return opened(path, mode, *more, **options)

    monkeypatch.setattr(Path, "open", as_on_windows)
    refused = sectcs("predict model docs.csv -o out.xlsx --force", 1).err
    assert refused.startswith("Error: out.xlsx is read-only, or open in another program")


@pytest.mark.parametrize("step", ["workbook.Workbook._store_workbook", "worksheet.Worksheet.write"])
def test_a_full_disk_gives_one_message_and_no_litter(sectcs, monkeypatch, tmp_path, step):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(f"xlsxwriter.{step}", full)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    printed = sectcs("predict model docs.csv -o out.xlsx", 1)
    assert printed.err == f"Error: {Path('out.xlsx').resolve()}: No space left on device.\n"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["docs.csv", "model"]


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without a signal")
def test_a_terminated_command_leaves_no_litter(tmp_path):
    Path("many.txt").write_text("refund my card\n" * 1_000_000)
    line = [sys.executable, "-m", "sectcs", *"predict model many.txt -o out.xlsx".split()]
    with subprocess.Popen(line, env=os.environ | {"TMPDIR": str(tmp_path)}) as process:
        while not any(path.stat().st_size for path in tmp_path.glob("tmp*/tmp*")):
            assert process.poll() is None
            time.sleep(0.05)
        process.terminate()
    assert process.returncode == 143
    assert sorted(path.name for path in tmp_path.iterdir()) == ["docs.csv", "many.txt", "model"]


def test_chinese_is_printed_as_typed_where_the_locale_has_none():
    Path("zh.csv").write_text("text,label\n主队获胜,体育\n", encoding="utf-8")
    line = [sys.executable, "-m", "sectcs", "inspect", "zh.csv"]
    printed = subprocess.check_output(line, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "体育" in printed.decode()
