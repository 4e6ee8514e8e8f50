"""Running a sweep to its end, however often it is interrupted, and collecting its table."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout
from tqdm import tqdm

from sectcs.corpus.catalogue import fetch_corpora
from sectcs.files import atomic, write_text
from sectcs.parallel import thread_count
from sectcs.study.grid import Point, Sweep
from sectcs.study.jobs import Job, Outcome, engine, make_jobs, run_here, run_on_cluster
from sectcs.study.run import write_table
from sectcs.study.sweep_figure import draw_sweep
from sectcs.system.overwriting import Kind, check_output

FORMAT = 1  # of results.csv and manifest.json
OUTPUTS = ("results.csv", "results.png", "manifest.json")
LAST_COLUMNS = ["method", "draw", "metric", "value"]


def _is_sweep_output(path: Path) -> bool:
    """Know a table by its last columns, a manifest by its start, and a figure by its table."""
    if path.suffix == ".json":
        start = rb'\{\s*"format": \d+,\s*"chapter": "[^"]*",\s*"engine"'
        return re.match(start, path.read_bytes()) is not None
    table = path.with_suffix(".csv")
    header = table.read_bytes().partition(b"\n")[0] if table.is_file() else b""
    return header.rstrip().endswith(",".join(LAST_COLUMNS).encode())


SWEEP = Kind("sweep", "is not the result of a sweep", test=_is_sweep_output)


@dataclass(frozen=True)
class Report:
    """What a sweep did: the files it wrote, its counts of runs, and a line for each failure."""

    paths: list[Path]
    ran: int
    reused: int
    failures: list[str]


def run_sweep(
    sweep: Sweep,
    folder: Path,
    processes: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
) -> Report:
    """Run the points that `folder` does not hold yet, and write the table of all of them."""
    if processes is not None and (processes < 1 or scheduler):
        raise ValueError("Give --jobs a number of at least 1, or give --scheduler, but not both.")
    jobs = make_jobs(sweep)
    inputs = {Path(job.point[name]) for job in jobs for name in job.files}
    paths = [check_output(folder / name, inputs, SWEEP, force) for name in OUTPUTS]
    (runs := folder / "runs").mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(runs / "lock", timeout=0).acquire()
    except Timeout:
        raise OSError(f"Another sweep is writing to {folder}.") from None
    with lock:
        distinct = {job.key: job for job in jobs}
        todo = [job for key, job in distinct.items() if not (runs / f"{key}.csv").exists()]
        if not scheduler:
            fetch_corpora(job.point[name] for job in todo for name in job.corpora)
        processes = processes or thread_count()
        outcomes = run_on_cluster(todo, scheduler) if scheduler else run_here(todo, processes)
        reused, failures = len(distinct) - len(todo), []
        for outcome in tqdm(outcomes, "Runs", len(distinct), initial=reused, disable=None):
            if failure := _keep(outcome, _shown(sweep, distinct[outcome.key].point), runs):
                failures.append(failure)
        _collect(sweep, jobs, runs, paths)
    written = [folder / name for name in OUTPUTS if (folder / name).exists()]
    return Report(written, len(todo) - len(failures), reused, failures)


def _keep(outcome: Outcome, point: Point, runs: Path) -> str | None:
    """Store a finished run; or store a failed one's notebook and error, and describe it."""
    error, notebook = (runs / f"{outcome.key}.failed{end}" for end in (".txt", ".ipynb"))
    for path in (error, notebook):
        path.unlink(missing_ok=True)
    if not outcome.error:
        write_text(runs / f"{outcome.key}.csv", outcome.table)
        return None
    where = ", ".join(f"{name}={value}" for name, value in point.items())
    write_text(error, f"{where}\n\n{outcome.error}\n")
    if outcome.notebook:
        write_text(notebook, outcome.notebook)
    return f"{where}: {outcome.error.strip().splitlines()[-1]} (see {error})"


def _shown(sweep: Sweep, point: Point) -> dict[str, Any]:
    """Return the parameters that the table has a column for."""
    values = {name: point[name] for name in sweep.names}
    return {name: str(v) if isinstance(v, list) else v for name, v in values.items()}


def tidy(recorded: pd.DataFrame) -> pd.DataFrame:
    """Give each number of a recorded table a row: method, draw, metric and value."""
    metrics = recorded.select_dtypes("number").columns.drop("draw")
    rows = recorded.melt(["method", "draw"], metrics, var_name="metric", value_name="value")
    return rows.dropna(subset="value")


def _collect(sweep: Sweep, jobs: list[Job], runs: Path, paths: list[Path]) -> None:
    tables, listed = {}, []
    for job in jobs:
        finished = (path := runs / f"{job.key}.csv").exists()
        listed.append({"parameters": job.point, "corpora": job.corpora, "finished": finished})
        if finished:
            tables[json.dumps(job.point)] = tidy(pd.read_csv(path)).assign(
                **_shown(sweep, job.point)
            )
    columns = [*sweep.names, *LAST_COLUMNS]
    table = pd.concat(tables.values())[columns] if tables else pd.DataFrame(columns=columns)
    write_table(paths[0], table)
    manifest = {"format": FORMAT, "chapter": sweep.chapter.stem, "engine": engine(), "runs": listed}
    write_text(paths[2], json.dumps(manifest, indent=1, ensure_ascii=False) + "\n")
    paths[1].unlink(missing_ok=True)
    if tables:
        with atomic(paths[1]) as scratch:
            draw_sweep(sweep, tables).savefig(scratch)
