"""Executing a chapter with papermill, and rerunning one into a folder of its own."""

import logging
import shutil
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
import pandas as pd
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError

from sectcs.corpus.catalogue import fetch_corpora
from sectcs.files import atomic
from sectcs.study.page import quoted
from sectcs.study.parameters import Corpus, check_parameters, declared, defaults
from sectcs.study.paths import BOOK, find_chapter
from sectcs.study.render import render_page
from sectcs.system.output import write_rows
from sectcs.system.overwriting import Kind, check_output

RERUN = Kind("rerun", "may hold more than an earlier rerun wrote")
RERUN_NOTE = """```{admonition} This page is a rerun
:class: warning
Its live cells and the numbers quoted from them use the parameters set below the defaults. The
prose and captions were written for the defaults, so a sentence may disagree with its numbers.
Tables marked as stored were not rerun.
```"""


class ChapterError(ValueError):
    """A chapter did not run to its end. `notebook` holds what it got through."""

    notebook: nbformat.NotebookNode


class OwnKernel(AsyncKernelManager):
    """Starts this Python, whichever one the user has installed as the kernel "python3"."""

    def __init__(self, **options: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)


def execute(
    chapter: Path, parameters: Mapping[str, Any] | None = None, progress: bool = False
) -> nbformat.NotebookNode:
    """Run a notebook in a new kernel, and return it without times or paths.

    The kernel starts in this process's folder, so a chapter must not depend on that.
    """
    logging.getLogger("papermill").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, chapter.name)
        try:
            notebook = papermill.execute_notebook(
                chapter,
                output,
                dict(parameters or {}),
                kernel_name="python3",
                kernel_manager_class=OwnKernel,
                progress_bar=progress,
                request_save_on_cell_execute=False,
                record_timing=False,
                extra_arguments=["--IPKernelApp.log_level=CRITICAL"],
            )
        except (papermill.PapermillExecutionError, DeadKernelError) as error:
            why = "its kernel died, perhaps for lack of memory."
            if isinstance(error, papermill.PapermillExecutionError):
                why = f"this cell failed.\n\n{error.source}\n\n{error.ename}: {error.evalue}"
            failure = ChapterError(f"{chapter.name} stopped: {why}")
            failure.notebook = nbformat.read(output, 4)
            raise failure from error
    notebook.metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
    }
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata = {k: v for k, v in cell.metadata.items() if v and k != "papermill"}
    return nbformat.from_dict(notebook)


def save(notebook: nbformat.NotebookNode, path: Path) -> None:
    """Write a notebook, whole or not at all."""
    with atomic(path) as scratch:
        nbformat.write(notebook, scratch)


def write_table(path: Path, table: pd.DataFrame) -> None:
    """Write a CSV file that a spreadsheet opens with its Chinese intact and no live formula."""
    rows = table.astype(object).where(table.notna(), "").to_numpy().tolist()
    write_rows(path, list(table.columns), rows)


def run_chapter(
    chapter: str, parameters: Mapping[str, Any], folder: Path, force: bool = False
) -> list[Path]:
    """Rerun a chapter, and return the paths of its notebook, HTML page and results table.

    Nothing in `folder` changes unless the whole run succeeds.
    """
    stored = find_chapter(chapter)
    types = declared(notebook := nbformat.read(stored, 4))
    checked = check_parameters(types, parameters)
    outputs = [folder / f"{stored.stem}{suffix}" for suffix in (".ipynb", ".html", ".csv")]
    if folder.resolve() == BOOK or outputs[0].resolve() == stored:
        raise ValueError(f"{folder} holds the stored chapters. Choose another output folder.")
    if {str(path.resolve()) for path in outputs} & set(map(str, checked.values())):
        raise ValueError(f"An output in {folder} would replace the corpus. Choose another folder.")
    for output in outputs:
        check_output(output, [], RERUN, force)
    fetch_corpora(v for name, v in (defaults(notebook) | checked).items() if types[name] is Corpus)
    folder.mkdir(parents=True, exist_ok=True)
    notebook = execute(stored, checked, progress=sys.stderr.isatty())
    if checked:
        title, _, rest = notebook.cells[0].source.partition("\n")
        notebook.cells[0].source = f"{title}\n\n{RERUN_NOTE}\n{rest}"
    with tempfile.TemporaryDirectory() as scratch:
        site = render_page(notebook, stored.stem, Path(scratch))
        save(notebook, site / outputs[0].name)
        write_table(site / outputs[2].name, quoted(notebook)["results"])
        for assets in ("_static", "_images", "_sphinx_design_static"):
            if (site / assets).is_dir():
                shutil.copytree(site / assets, folder / assets, dirs_exist_ok=True)
        for output in outputs:
            with atomic(output) as part:
                shutil.copyfile(site / output.name, part)
            RERUN.record(output)
    return outputs
