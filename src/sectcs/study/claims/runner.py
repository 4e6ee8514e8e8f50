"""Running every experiment of the trial on every draw, however often it is interrupted."""

import inspect
import json
import signal
import time
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from multiprocessing import get_context
from multiprocessing.pool import Pool
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from sectcs.corpus.catalogue import CATALOGUE, fetch_corpora
from sectcs.files import write_text
from sectcs.parallel import one_thread_each, thread_count
from sectcs.study.claims import draws, supervised, with_pool
from sectcs.study.claims.draws import CORPORA, DRAWS, LABELLINGS, SEALED, Draw
from sectcs.study.claims.parts import METRICS
from sectcs.study.claims.supervised import Rows
from sectcs.study.sweep.digest import bare_code, engine, sha

EXPERIMENTS: dict[str, Callable[[Draw], Rows]] = {
    experiment.__name__: experiment
    for experiment in (
        supervised.weights,
        supervised.ladder,
        supervised.growth,
        supervised.filters,
        supervised.units,
        with_pool.views,
        with_pool.pairs,
        with_pool.splits,
        supervised.boosting,
        with_pool.resampling,
        with_pool.recipe,
    )
}


@cache
def code_digest() -> str:
    """Return a digest of the experiments' code."""
    return sha([bare_code(inspect.getsource(module)) for module in (draws, supervised, with_pool)])


def rows_of(experiment: str, draw: Draw) -> list[dict[str, Any]]:
    """Run one experiment on one draw. Choices become text, and scores are rounded."""
    where = {"corpus": draw.corpus, "labelling": draw.labelling, "draw": draw.number}
    return [
        where | {key: round(float(v), 3) if key in METRICS else str(v) for key, v in row.items()}
        for row in EXPERIMENTS[experiment](draw)
    ]


def _run(job: tuple[str, Draw, Path]) -> None:
    experiment, draw, path = job
    start = time.process_time()
    rows = rows_of(experiment, draw)
    write_text(path, json.dumps({"rows": rows, "seconds": time.process_time() - start}))


def workers() -> Pool:
    """Return a process for each core. Unlike joblib's they last, and keep their counted corpora."""
    cores = thread_count()
    one_thread_each()
    leave_interrupts_to_us = (signal.SIGINT, signal.SIG_IGN)
    return get_context("spawn").Pool(cores, signal.signal, leave_interrupts_to_us)


def run_claims(
    runs: Path, output: Path, corpora: Sequence[str] = CORPORA + SEALED, n_draws: int = DRAWS
) -> None:
    """Do the runs that the folder `runs` lacks, and write all the tables into `output`."""
    fetch_corpora(corpora)
    digests = {name: CATALOGUE[name].source.digest for name in corpora}
    jobs = {}
    for corpus, experiment, labelling in product(corpora, EXPERIMENTS, LABELLINGS):
        for number in range(n_draws):
            key = sha([engine(), code_digest(), digests[corpus], experiment, labelling, number])
            jobs[runs / f"{key[:20]}.json"] = experiment, Draw(corpus, labelling, number)

    runs.mkdir(parents=True, exist_ok=True)
    todo = [(*job, path) for path, job in jobs.items() if not path.exists()]
    with workers() as pool:
        finished = pool.imap_unordered(_run, todo)
        for _ in tqdm(finished, "Runs", len(jobs), initial=len(jobs) - len(todo), disable=None):
            pass

    minutes = {}
    for experiment in EXPERIMENTS:
        done = [json.loads(path.read_bytes()) for path, job in jobs.items() if job[0] == experiment]
        minutes[experiment] = round(sum(run["seconds"] for run in done) / 60, 1)
        table = pd.DataFrame([row for run in done for row in run["rows"]])
        table = table[sorted(table, key=METRICS.__contains__)]
        text = table.to_csv(index=False, lineterminator="\n")
        write_text(output / f"claims-{experiment}.csv", text)
    manifest = {"engine": engine(), "experiments": code_digest(), "corpora": digests}
    write_text(output / "claims.json", json.dumps(manifest | {"cpu_minutes": minutes}, indent=1))
