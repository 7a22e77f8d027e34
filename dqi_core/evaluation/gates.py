"""Limits on an evaluation, so that CI can fail when a model gets worse."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from dqi_core.base.errors import DqiError, first_fault
from dqi_core.base.front_end import option
from dqi_core.behaviour.checking import ROUNDING, check_share
from dqi_core.evaluation.figures import TITLES, in_words

Run = TypeVar("Run", bound=BaseModel)


class _SavedFigures(BaseModel):
    """The figures that are read from a saved evaluation, to compare a new one with."""

    accuracy: float | None = None
    balanced_accuracy: float | None = None
    auc: float | None = None


class _SavedBlend(_SavedFigures):
    accuracy: float


class SavedEvaluation(BaseModel):
    """What a gate reads of an earlier `dqi evaluate --json`."""

    n: int
    ensemble: _SavedBlend
    pairs: str = ""  # a digest of the pairs and their labels, which the first release did not save
    unseen: _SavedFigures | None = None


@dataclass(frozen=True)
class EvaluationGate:
    """The least that the blend's figures may be, outright and against a saved run."""

    least: Mapping[str, float | None]  # by the figure's key
    saved: SavedEvaluation | None
    tolerance: float

    def __post_init__(self) -> None:
        for key, value in self.least.items():
            check_share(option(f"min_{key}"), value)
        check_share(option("tolerance"), self.tolerance)

    @property
    def any(self) -> bool:
        """Whether there is a limit at all."""
        return self.saved is not None or any(value is not None for value in self.least.values())

    def notes(self, run: Mapping[str, Any]) -> list[str]:
        """What a reader should know of how the output of `Evaluation.to_dict` is judged."""
        notes = []
        if self.any and (unseen := run["unseen"]):
            notes.append(
                f"The limits apply to the {unseen['n']:,} pairs that the models have not learnt "
                f"from, on which the accuracy is {unseen['accuracy']:.1%}."
            )
        if self.saved and not self.saved.pairs:
            notes.append(
                "The saved run does not say which pairs it measured, so only their number was "
                "checked. Save a new run."
            )
        return notes

    def failures(self, run: Mapping[str, Any]) -> list[str]:
        """A sentence for each limit that the output of `Evaluation.to_dict` breaks.

        Pairs that the models have learnt from do not count.
        """
        figures = run["unseen"] or run["ensemble"]
        if self.any and figures.get("n") == 0:
            raise DqiError(
                "The models have learnt from all these pairs, so no limit can be checked on them. "
                f"Measure others, such as those of {option('split', 'test')}."
            )
        limits = [(key, value, 0.0, "the least allowed") for key, value in self.least.items()]
        if self.saved:
            self._check_same_pairs(self.saved, run)
            earlier = (self.saved.unseen or self.saved.ensemble).model_dump().items()
            limits += [(key, value, self.tolerance, "the saved run's") for key, value in earlier]
        found = []
        for key, limit, slack, whose in limits:
            if limit is None:
                continue
            if (value := figures[key]) is None:
                raise DqiError(f"The {TITLES[key]} needs both labels, and these pairs have one.")
            if value < limit - slack - ROUNDING:
                under = f"{in_words(key, value)}, under {whose}, {in_words(key, limit)}"
                found.append(f"The {TITLES[key]} is {under}.")
        return found

    @staticmethod
    def _check_same_pairs(saved: SavedEvaluation, run: Mapping[str, Any]) -> None:
        if saved.n != run["n"]:
            fault = f"The saved run has {saved.n:,} pairs and this one has {run['n']:,}"
        elif saved.pairs not in ("", run["pairs"]):
            fault = "The saved run has as many pairs as this one, but other pairs or other labels"
        else:
            return
        raise DqiError(
            f"{fault}, so they cannot be compared. Use the same {option('data')}, "
            f"{option('split')} and {option('labels')}, or save a new run."
        )


def read_saved_run(path: Path, shape: type[Run], command: str) -> Run:
    """Read the JSON that `command --json` printed earlier, and check that it fits `shape`."""
    try:
        return shape.model_validate(json.loads(path.read_bytes()))
    except ValueError as error:
        fault = first_fault(error) if isinstance(error, ValidationError) else error
        raise DqiError(
            f"{path.name} is not a saved run ({fault}). Save one with `{command} --json > FILE`."
        ) from None
