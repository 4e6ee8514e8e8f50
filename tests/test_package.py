import ast
import subprocess
import sys
from pathlib import Path

import pytest

import sectcs

ORDER = """
corpus text features evaluation classifiers semi ensemble fewlabel system study cli __main__
""".split()
PACKAGE = Path(sectcs.__file__).parent


@pytest.mark.parametrize("name", sectcs.__all__)
def test_each_public_name_exists_and_is_documented(name):
    assert getattr(sectcs, name).__doc__
    assert f":: sectcs.{name}\n" in (PACKAGE.parents[1] / "docs" / "python.md").read_text("utf-8")


def test_the_engine_loads_no_jupyter_plotting_or_segmenter():
    code = "import sys; from sectcs import TextVectorizer, WeightedNB; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"IPython", "matplotlib", "jieba", "rjieba", "numba", "papermill"} & set(loaded)


def test_imports_point_one_way():
    def level(part):
        part = "corpus" if part == "readers" else part  # the catalogue reads a path as your own
        return ORDER.index(part) if part in ORDER else -1

    for path in PACKAGE.rglob("*.py"):
        own = level(path.relative_to(PACKAGE).with_suffix("").parts[0])
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("sectcs."):
                assert level(node.module.split(".")[1]) <= own, (path.name, node.module)
