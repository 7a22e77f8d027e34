"""A pair's scores, and what can be said of them alone: the verdict, and who decided it."""

from dataclasses import dataclass

from dqi_core.pipeline.scored import blend

_CLOSE = 0.2  # of the way from the threshold to 0 or 1, so 0.4 to 0.6 around a threshold of 0.5


@dataclass(frozen=True)
class Scores:
    """The two models' probabilities for one pair. `alone` means that they are one model's."""

    p_gbdt: float
    p_neural: float
    alpha: float
    threshold: float
    alone: bool = False

    @property
    def p(self) -> float:
        return blend(self.p_gbdt, self.p_neural, self.alpha)

    @property
    def duplicate(self) -> bool:
        return self.p > self.threshold

    @property
    def close(self) -> bool:
        """Whether the blend is so near the threshold that the verdict is in doubt."""
        return self._is_near(self.p)

    @property
    def verdict(self) -> str:
        return "Duplicates" if self.duplicate else "Not duplicates"

    @property
    def heading(self) -> str:
        return f"{self.verdict} (a close call)" if self.close else self.verdict

    @property
    def divided(self) -> bool:
        """Whether the two models fall on opposite sides of the threshold."""
        return (self.p_gbdt > self.threshold) != (self.p_neural > self.threshold)

    @property
    def contested(self) -> bool:
        """Whether one model is against the verdict, and not merely undecided."""
        scores = self.p_gbdt, self.p_neural
        return any((p > self.threshold) != self.duplicate and not self._is_near(p) for p in scores)

    def who_decided(self) -> str:
        """One sentence that names the model, or the models, behind the verdict."""
        call = "duplicates" if self.duplicate else "different"
        if self.alone:
            return f"The model calls them {call} all the same."
        if not self.divided:
            return f"Both models call them {call} all the same."
        winner, loser = f"frame model ({self.p_gbdt:.2f})", f"neural model ({self.p_neural:.2f})"
        if (self.p_neural > self.threshold) == self.duplicate:
            winner, loser = loser, winner
        return f"The {winner} decided, against the {loser}."

    def _is_near(self, p: float) -> bool:
        room = 1 - self.threshold if p > self.threshold else self.threshold
        return abs(p - self.threshold) < _CLOSE * room
