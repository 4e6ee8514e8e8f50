import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.slow


def run(*line, cwd=None):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(list(map(str, line)), cwd=cwd, env=clean, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """Commit the checkout's files, as they are now, to a repository of their own."""
    copy = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), listed.split("\0")):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / name, copy / name)
    who = "-c user.name=test -c user.email=test@localhost -c commit.gpgsign=false".split()
    for step in (["init"], ["add", "."], [*who, "commit", "-m", "Copy"]):
        run("git", *step, cwd=copy)
    return copy


def new_environment(folder):
    """Make an empty environment, and return its Python."""
    builder = venv.EnvBuilder()
    builder.create(folder)
    return builder.ensure_directories(folder).env_exe


def install(requirement, folder):
    """Install into a new environment that borrows this one's dependencies, but not its sectcs."""
    python = new_environment(folder)
    paths = sysconfig.get_paths("venv", {"base": str(folder), "platbase": str(folder)})
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", requirement)
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert run(python, "-c", "import sectcs; print(sectcs.__file__)").startswith(paths["purelib"])
    return shutil.which("sectcs", path=paths["scripts"])


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout(source, repository, tickets, tmp_path):
    requirement = f"git+{repository.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", repository, "-w", tmp_path)
        (requirement,) = tmp_path.glob("*.whl")
    sectcs = install(requirement, tmp_path / "environment")
    tickets(150, labelled=90).to_csv(tmp_path / "docs.csv", index=False)
    run(sectcs, *"train docs.csv -o model".split(), cwd=tmp_path)
    assert run(sectcs, *"predict model docs.csv".split(), cwd=tmp_path).count("\n") == 151
    run(sectcs, *"compare docs.csv --method nb".split(), cwd=tmp_path)  # needs the templates
    rerun = "run 03 -p corpus docs.csv -p chinese_corpus docs.csv -p draws 2"
    written = run(sectcs, *rerun.split(), cwd=tmp_path).split()
    assert [Path(name).suffix for name in written] == [".ipynb", ".html", ".csv"]
    assert "This page is a rerun" in (tmp_path / written[1]).read_text(encoding="utf-8")


def test_the_lowest_allowed_versions_run_the_main_commands(repository, tickets, tmp_path):
    project = tomllib.loads((repository / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lowest = [requirement.replace(">=", "==") for requirement in project["dependencies"]]
    python = new_environment(tmp_path / "environment")
    options = ["--no-compile", "--prefer-binary"]
    run(sys.executable, "-m", "pip", "--python", python, "install", *options, repository, *lowest)

    def sectcs(line):
        return run(python, "-m", "sectcs", *line.split(), cwd=tmp_path)

    docs = tickets(150, labelled=90)
    docs.assign(text="<p>" + docs.text + "</p>").to_csv(tmp_path / "docs.csv", encoding="gbk")
    assert "predict" in sectcs("--help")
    assert "billing" in sectcs("inspect docs.csv")
    sectcs("train docs.csv -p text.stem true -o model")
    sectcs("suggest model docs.csv -o next.xlsx")
    sectcs("train docs.csv next.xlsx --method knn -o model")
    tickets(30, seed=1).to_parquet(tmp_path / "test.parquet")
    assert sectcs("predict model test.parquet").count("\n") == 31
    assert "On 30 documents" in sectcs("evaluate model test.parquet")
    assert "NB" in sectcs("compare docs.csv --method nb")
    assert ".html" in sectcs("run 03 -p corpus docs.csv -p chinese_corpus docs.csv -p draws 2")
