"""Limits on an evaluation, so that CI can fail when a model gets worse."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from dqi_core.base.errors import DqiError, first_fault
from dqi_core.base.front_end import option
from dqi_core.evaluation.figures import TITLES, in_words

Run = TypeVar("Run", bound=BaseModel)

ROUNDING = 1e-9  # so that 0.3 is not over 0.1 + 0.2


class _SavedFigures(BaseModel):
    """The figures that are read from a saved evaluation, to compare a new one with."""

    accuracy: float
    balanced_accuracy: float | None = None
    auc: float | None = None


class SavedEvaluation(BaseModel):
    """What a gate reads of an earlier `dqi evaluate --json`."""

    n: int
    ensemble: _SavedFigures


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

    def failures(self, run: Mapping[str, Any]) -> list[str]:
        """A sentence for each limit that the output of `Evaluation.to_dict` breaks."""
        limits = [(key, value, 0.0, "the least allowed") for key, value in self.least.items()]
        if self.saved:
            if self.saved.n != run["n"]:
                raise DqiError(
                    f"The saved run has {self.saved.n:,} pairs and this one has {run['n']:,}, so "
                    f"they cannot be compared. Use the same {option('data')} and "
                    f"{option('split')}, or save a new run."
                )
            earlier = self.saved.ensemble.model_dump().items()
            limits += [(key, value, self.tolerance, "the saved run's") for key, value in earlier]
        found = []
        for key, limit, slack, whose in limits:
            if limit is None:
                continue
            if (value := run["ensemble"][key]) is None:
                raise DqiError(f"The {TITLES[key]} needs both labels, and these pairs have one.")
            if value < limit - slack - ROUNDING:
                figures = f"{in_words(key, value)}, under {whose}, {in_words(key, limit)}"
                found.append(f"The {TITLES[key]} is {figures}.")
        return found


def check_share(name: str, value: float | None) -> None:
    """Refuse a limit that is not from 0 to 1, such as a percentage."""
    if value is not None and not 0 <= value <= 1:
        raise DqiError(f"{name} is {value:g}, but it is a share: give 0 to 1, such as 0.2 for 20%.")


def read_saved_run(path: Path, shape: type[Run], command: str) -> Run:
    """Read the JSON that `command --json` printed earlier, and check that it fits `shape`."""
    try:
        return shape.model_validate(json.loads(path.read_bytes()))
    except ValueError as error:
        fault = first_fault(error) if isinstance(error, ValidationError) else error
        raise DqiError(
            f"{path.name} is not a saved run ({fault}). Save one with `{command} --json > FILE`."
        ) from None
