"""The files and the workspace that the benchmarks share."""

import shutil
import subprocess
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.find.lists import list_from_pairs
from benchmarks.processes import CHECKOUT, dqi
from dqi_core.workspace.caches import cache_folder
from dqi_core.workspace.datasets import pairs_of

Figures = Iterator[tuple[str, str]]  # rows of the table: the work, and what was measured

TABLES = ["--gbdt", "first", "--neural", "second"]


class Setting:
    """One run's sizes, and its files. These are made when first needed, and kept in a folder."""

    def __init__(
        self,
        data: str,
        folder: Path,
        *,
        new: int,
        questions: int,
        large: int,
        minutes: float,
        against: str | None,
    ) -> None:
        self.against = against  # the commit or checkout to compare with
        self.questions = questions  # in the list for Find
        self._data, self.new, self.large, self.minutes = data, new, large, minutes
        self.small = max(large // 100, 100)
        self.folder = folder.resolve() / f"{data}-{large}"
        self.folder.mkdir(parents=True, exist_ok=True)

    def real_file(self, count: int) -> Path:
        """A sample of the data set's own pairs."""
        self._real.head(count).to_csv(path := self.folder / "real.csv", index=False)
        return path

    def questions_file(self, count: int) -> Path:
        """Different questions, one on each line."""
        questions = self._real["question1"].str.replace(r"\s", " ", regex=True).unique()[:count]
        (path := self.folder / "questions.txt").write_text("\n".join(questions), encoding="utf-8")
        return path

    def list_file(self, count: int) -> Path:
        """Both questions of some pairs, with the `known` groups that all the duplicates form."""
        table = list_from_pairs(self._real)[["question", "known"]]
        table = table.head(count).sample(frac=1, random_state=0)
        table.to_csv(path := self.folder / "list.csv", index=False)
        return path

    def file(self, count: int) -> Path:
        """Pairs of the large data set, with two columns of predictions: the labels with noise."""
        if not (path := self.folder / f"{count}.csv").exists():
            noise = np.random.default_rng(0).normal(0, 2, (2, self.large))
            first, second = expit(4 * self._many["label"].to_numpy(float) - 2 + noise)
            self._many.assign(first=first, second=second).head(count).to_csv(path, index=False)
        return path

    def empty_home(self) -> Path:
        shutil.rmtree(self.folder / "empty", ignore_errors=True)
        return self.folder / "empty"

    def checkouts(self) -> list[Path]:
        """This checkout, and then the one to compare with, if there is one."""
        return [CHECKOUT, self._other_checkout] if self.against else [CHECKOUT]

    @cached_property
    def _other_checkout(self) -> Path:
        """The checkout to compare with. A commit is taken from git."""
        if (given := Path(str(self.against))).joinpath("dqi_core").is_dir():
            return given.resolve()
        resolve = ["git", "rev-parse", "--verify", "--quiet", f"{self.against}^{{commit}}"]
        found = subprocess.run(resolve, cwd=CHECKOUT, capture_output=True, text=True, check=False)
        if not (commit := found.stdout.strip()):
            raise SystemExit(f"{self.against!r} is no commit of this repository. Check --against.")
        if not (code := self.folder.parent / commit).exists():
            archive = code.with_suffix(".zip")
            subprocess.run(
                ["git", "archive", "-0", "-o", archive, commit], cwd=CHECKOUT, check=True
            )
            shutil.unpack_archive(archive, code)
            archive.unlink()
        return code

    @cached_property
    def home(self) -> Path:
        """Has a small and a large data set, with both tables' scores and all their frames."""
        home, done = self.folder / "home", self.folder / "home" / "prepared"
        if done.exists():
            return home
        if (parses := cache_folder() / "parses").is_dir():  # saves half an hour
            shutil.copytree(
                parses, home / "cache" / parses.parent.name / "parses", dirs_exist_ok=True
            )
        for count in (self.small, self.large):
            dqi(home, "import", self.file(count), "--name", count, "--replace")
        for name in TABLES[1::2]:
            options = ["--data", self.large, "--name", name, "--column", name, "--replace"]
            dqi(home, "predictions", "add", self.file(self.large), *options)
        dqi(home, "slices", "--data", self.large, "--split", "all", "--frames", *TABLES)
        done.touch()
        return home

    @cached_property
    def _real(self) -> pd.DataFrame:
        pairs = pairs_of(self._data).query("problem == ''")[["question1", "question2", "label"]]
        if len(pairs) < 2 * self.new:
            raise SystemExit(f"{self._data} has {len(pairs):,} pairs: give half as many --pairs.")
        return pairs.sample(frac=1, random_state=0)

    @cached_property
    def _many(self) -> pd.DataFrame:
        """The real pairs, then their questions re-paired as non-duplicates, shuffled."""
        real = self._real
        others = (
            real.assign(question2=np.roll(real["question2"].to_numpy(), step), label=0)
            for step in range(1, self.large // len(real) + 1)
        )
        return pd.concat([real, *others]).sample(self.large, random_state=0, ignore_index=True)
