"""Time and memory on long lists."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from benchmarks.find import recipes
from benchmarks.find.lists import quora_questions
from benchmarks.memory import PeakMemory
from benchmarks.processes import command, environment
from benchmarks.setting import Figures
from dqi_core.duplicates.candidates import Candidates
from dqi_core.duplicates.groups import group
from dqi_core.duplicates.index import USUAL_CANDIDATES, QuestionIndex, Settings
from dqi_core.duplicates.lists import open_list
from dqi_core.duplicates.matches import ask
from dqi_core.duplicates.neighbours import nearest
from dqi_core.duplicates.reading import list_of
from dqi_core.duplicates.search import RETRIEVED_PER_CANDIDATE
from dqi_core.duplicates.vectors import Vectors

_MOST_FOR_RECIPES = 20_000  # average linkage holds every distance in memory
_CHECKED, _DIMENSIONS = 500, 384
_TYPED = ("How can I learn to swim?", "Why do cats purr?", "What is the best way to save money?")


def with_models(folder: Path, sizes: Sequence[int]) -> Figures:
    """`dqi find` on Quora's questions, from an empty workspace, with the loading of its models."""
    for size in sizes:
        texts = quora_questions(folder, size)
        with tempfile.TemporaryDirectory() as name:
            yield f"{size:,} questions", _whole_search(home := Path(name, "home"), texts)
            os.environ["DQI_HOME"] = str(home)
            index = QuestionIndex.of(open_list("long"), Settings())
            vectors = index.vectors.matrix
            asking = (partial(ask, index, question) for question in _TYPED)
            yield "One typed question", f"{median(map(_seconds, asking)):.2f} s"
        if size <= _MOST_FOR_RECIPES:
            encoding = _seconds(partial(recipes.encode, texts))
            for title, recipe in recipes.RECIPES.items():
                yield title, f"{encoding + _seconds(partial(recipe, vectors, 0.8)):.0f} s"


def without_models(sizes: Sequence[int]) -> Figures:
    """In seconds of processor time. The cosine stands in for the models' score."""
    for size in sizes:
        vectors, start = _synthetic(size), time.process_time()
        neighbours = nearest(vectors, vectors, RETRIEVED_PER_CANDIDATE * USUAL_CANDIDATES + 1)
        seconds = time.process_time() - start
        exact = nearest(vectors[:_CHECKED], vectors, USUAL_CANDIDATES + 1)
        share = len(exact.merge(neighbours, on=["first", "second"])) / len(exact)
        yield f"Neighbours of {size:,}", f"{seconds:.1f} s, with {share:.1%} of the nearest"

        pairs = neighbours.groupby("first").head(3).query("first < second")
        p = 1 / (1 + np.exp(20 * (0.8 - pairs["cosine"].astype(float))))
        questions = list_of([f"Question {number}" for number in range(size)])
        found = Candidates(questions, vectors, pairs.assign(p_gbdt=p, p_neural=p))
        seconds = _processor_seconds(partial(group, found, 0.5, 0.5))
        yield f"Grouping them from {len(pairs):,} pairs", f"{seconds:.1f} s"
        seconds = _processor_seconds(partial(nearest, vectors[:1], vectors, USUAL_CANDIDATES))
        yield "The neighbours of one question", f"{seconds:.3f} s"


def _whole_search(home: Path, texts: list[str]) -> str:
    pd.DataFrame({"question": texts}).to_csv(path := home.with_name("questions.csv"), index=False)
    start, first_groups = time.perf_counter(), 0.0
    arguments = command("find", path, "--list", "long", "-o", home.with_name("groups.csv"))
    process = subprocess.Popen(arguments, env=environment(home), stdout=subprocess.DEVNULL)
    peak = PeakMemory(process)
    while process.poll() is None:
        if not first_groups and any(home.glob("cache/*/searches/*.parquet")):
            first_groups = time.perf_counter() - start
        time.sleep(0.2)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    seconds = time.perf_counter() - start
    scored = len(pd.read_parquet(next(home.glob("cache/*/searches/*.parquet"))))
    return f"first groups in {first_groups:.0f} s; {scored:,} pairs in {seconds:.0f} s; {peak}"


def _synthetic(size: int) -> Vectors:
    """Topics of about 30 questions, in which duplicates come about two at a time."""
    random = np.random.default_rng(0)

    def around(centres: Vectors, count: int, spread: float) -> Vectors:
        noise = random.standard_normal((count, _DIMENSIONS), np.float32) * spread / _DIMENSIONS**0.5
        found = centres[random.integers(len(centres), size=count)] + noise
        return np.asarray(found / np.linalg.norm(found, axis=1, keepdims=True), np.float32)

    fields = around(np.zeros((1, _DIMENSIONS), np.float32), 20, 1)
    return around(around(around(fields, size // 30 + 1, 1.5), size // 2 + 1, 0.7), size, 0.4)


def _seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    work()
    return clock() - start


_processor_seconds = partial(_seconds, clock=time.process_time)
