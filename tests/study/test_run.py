import json
import sys

import nbformat
import pandas as pd
import pytest

from sectcs.study import run
from sectcs.study.page import quoted
from sectcs.study.paths import BOOK, find_chapter


@pytest.fixture
def no_kernel(monkeypatch):
    monkeypatch.setattr(run, "execute", lambda *a, **k: pytest.fail("a kernel was started"))


@pytest.mark.parametrize("name", ["3", "03", "03-feature-functions", "03-Feature-Functions.ipynb"])
def test_a_chapter_goes_by_number_or_name(name):
    assert find_chapter(name) == BOOK / "03-feature-functions.ipynb"


@pytest.mark.parametrize(
    ("chapter", "parameters", "message"),
    [
        ("33", {}, "No chapter is named '33'"),
        ("03", {"label_per_class": "5"}, "Did you mean 'labels_per_class'"),
        ("03", {"draws": "three"}, "'draws' cannot be 'three'"),
        ("03", {"power": "-1"}, "'power' cannot be '-1'"),
    ],
)
def test_a_mistake_stops_before_the_kernel(no_kernel, tmp_path, chapter, parameters, message):
    with pytest.raises(ValueError, match=message):
        run.run_chapter(chapter, parameters, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_neither_the_stored_chapter_nor_the_corpus_is_overwritten(no_kernel, tmp_path):
    with pytest.raises(ValueError, match="holds the stored chapters"):
        run.run_chapter("03", {}, BOOK)
    corpus = tmp_path / "03-feature-functions.csv"
    corpus.write_text("text,label\n" + "".join(f"text {i},{'ab'[i % 2]}\n" for i in range(8)))
    with pytest.raises(ValueError, match="would replace the corpus"):
        run.run_chapter("03", {"corpus": str(corpus)}, tmp_path)


def test_a_failing_cell_is_reported(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 / 0")])
    nbformat.write(notebook, tmp_path / "bad.ipynb")
    with pytest.raises(run.ChapterError, match=r"(?s)bad.ipynb.*1 / 0.*ZeroDivisionError"):
        run.execute(tmp_path / "bad.ipynb")


@pytest.mark.slow
def test_a_rerun_writes_a_notebook_a_page_and_a_table(tmp_path):
    stored = find_chapter("03").read_bytes()
    parameters = {"corpus": "thucnews", "labels_per_class": "1", "draws": "2"}
    notebook, page, table = run.run_chapter("03", parameters, tmp_path)
    assert find_chapter("03").read_bytes() == stored
    results, html = pd.read_csv(table), page.read_text(encoding="utf-8")
    assert (set(results.labels), set(results.draw)) == ({10}, {0, 1})
    assert "This page is a rerun" in html
    assert f">{quoted(nbformat.read(notebook, 4))['select_chi']:.1f}<" in html
    assert any((tmp_path / "_images").glob("*.png"))


def test_a_file_that_no_rerun_wrote_is_kept(no_kernel, tmp_path):
    (tmp_path / "03-feature-functions.ipynb").write_text("my answers")
    with pytest.raises(ValueError, match="03-feature-functions.ipynb exists"):
        run.run_chapter("03", {}, tmp_path)


def test_a_chapter_runs_in_this_python_whatever_kernel_the_user_has(tmp_path, monkeypatch):
    (kernel := tmp_path / "kernels" / "python3").mkdir(parents=True)
    other = {"argv": [str(tmp_path / "python")], "display_name": "Other", "language": "python"}
    (kernel / "kernel.json").write_text(json.dumps(other))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    cell = nbformat.v4.new_code_cell("import sys; print(sys.prefix)")
    notebook = nbformat.v4.new_notebook(
        cells=[cell], metadata={"language_info": {"name": "python"}}
    )
    nbformat.write(notebook, tmp_path / "which.ipynb")
    assert run.execute(tmp_path / "which.ipynb").cells[0].outputs[0].text.strip() == sys.prefix
