"""What a visitor, or a command, is looking at."""

from dataclasses import dataclass

from dqi_core.analysis.metrics import THRESHOLD
from dqi_core.base.defaults import ALPHA, GBDT, NEURAL
from dqi_core.base.errors import DqiError, unknown
from dqi_core.pairs.split import SPLITS

EXAMPLES = "examples"
ALL = "all"


@dataclass(frozen=True)
class Selection:
    """One model alone is the same model in both slots."""

    data: str = EXAMPLES
    split: str = ALL
    gbdt: str = GBDT
    neural: str = NEURAL
    alpha: float = ALPHA
    threshold: float = THRESHOLD
    imported_parses: bool = True  # in place of ours, where the data set has them

    def __post_init__(self) -> None:
        if self.split not in (*SPLITS, ALL):
            raise unknown("split", self.split, (*SPLITS, ALL))
        check_alpha(self.alpha)


def check_alpha(alpha: float) -> None:
    if not 0 <= alpha <= 1:
        raise DqiError(f"α is {alpha}, but it is the neural model's weight: give 0 to 1.")
