"""`Pipeline`, through which every command, page and Python function gets its scores."""

from collections.abc import Sequence
from copy import copy
from typing import Self

import numpy as np
import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.progress import Progress, silent
from dqi_core.models.interfaces import Pairs
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.presets import (
    check_alpha,
    check_threshold,
    preset_named,
    preset_with,
    usual_alpha,
)
from dqi_core.pipeline.scored import ScoredPairs, Thresholds, blend
from dqi_core.pipeline.scorers import AnyModel, ModelFunction, OwnColumn, OwnFunction, StoredModel
from dqi_core.pipeline.table_scoring import scores_state, with_scores
from dqi_core.workspace.corrections import corrected_parses

ModelChoice = str | ModelFunction | OwnColumn


class Pipeline:
    """Two models, their weight α, a threshold, and the source of the parses that they read.

    The public `dqi_core.Pipeline`, in `api/`, wraps this one and adds the methods for DataFrames.

    preset: The name of a preset, which supplies whatever the other arguments leave open.
    gbdt, neural: The models for P^G and P^N. Each is a model's name, or a function from a list
        of (question1, question2) to their probabilities.
    model: One model to use alone, in place of those two.
    alpha: The weight of P^N. By default the preset's, or 0.5 for models that are no preset's.
    threshold: A pair above it is a duplicate. By default the preset's, or the models' own.
    corrections: Whether people's corrected parses replace the parser's.
    """

    def __init__(
        self,
        preset: str | None = None,
        *,
        gbdt: ModelChoice | None = None,
        neural: ModelChoice | None = None,
        model: ModelChoice | None = None,
        alpha: float | None = None,
        threshold: float | None = None,
        corrections: bool = False,
    ) -> None:
        usual = preset_named(preset)
        if model is not None:
            gbdt = neural = model
        self.gbdt = usual.gbdt if gbdt is None else _checked(gbdt)
        self.neural = usual.neural if neural is None else _checked(neural)
        self.alpha = usual_alpha(self.gbdt, self.neural) if alpha is None else alpha
        self.chosen_threshold = threshold
        self.source = ParseSource(corrected=corrected_parses() if corrections else {})
        check_alpha(self.alpha)
        check_threshold(threshold)

    @property
    def alone(self) -> bool:
        """Whether one model fills both places."""
        return self.gbdt == self.neural

    @property
    def names(self) -> tuple[str, str]:
        """Of the models for P^G and P^N. It does not check that they exist."""
        gbdt, neural = (
            c if isinstance(c, str) else _model(c).name for c in (self.gbdt, self.neural)
        )
        return gbdt, neural

    def with_source(self, source: ParseSource) -> Self:
        """The same pipeline, reading other parses."""
        changed = copy(self)
        changed.source = source
        return changed

    def with_alpha(self, alpha: float) -> Self:
        """The same pipeline, with another weight."""
        changed = copy(self)
        changed.alpha = alpha
        return changed

    def models(self) -> tuple[AnyModel, AnyModel]:
        """The models for P^G and P^N, as they are now. One model alone is in both places."""
        gbdt = _model(self.gbdt)
        return gbdt, gbdt if self.alone else _model(self.neural)

    def thresholds(self) -> Thresholds:
        """The models' own thresholds, the preset's and the user's."""
        (gbdt, neural), preset = self.models(), preset_with(self.gbdt, self.neural)
        of_preset = preset.threshold if preset else None
        return Thresholds(gbdt.threshold, neural.threshold, of_preset, self.chosen_threshold)

    def score_few(self, texts: Sequence[tuple[str, str]]) -> pd.DataFrame:
        """The columns p_gbdt, p_neural and p for a few pairs, such as one that a visitor typed.

        It works in this process and stores nothing. A score is NaN where a model has none.
        """
        models, pairs = self.models(), Pairs(texts)
        if any(model.reads_frames for model in models):
            pairs = Pairs(texts, self.source.parses_without_cache(pairs.questions))
        gbdt, neural = models
        p_gbdt = gbdt.predict(pairs) if texts else np.zeros(0)
        p_neural = neural.predict(pairs) if texts and neural is not gbdt else p_gbdt
        p = blend(p_gbdt, p_neural, self.alpha)
        return pd.DataFrame({"p_gbdt": p_gbdt, "p_neural": p_neural, "p": p})

    def score_table(
        self,
        table: pd.DataFrame,
        *,
        most: int | None = None,
        facts: bool = False,
        cosines: "pd.Series[float] | None" = None,
        progress: Progress = silent,
    ) -> ScoredPairs:
        """Score a table of any size, through the caches and, if it is large, worker processes.

        table: Has question1, question2, label, problem and pair_id, and a unique index.
        most: Score no more than this many of the pairs that are not yet in the cache.
        facts: Also store what slices and the Frames page read, while the parses are at hand.
        cosines: The stock sentence encoder's, if they are known, so that no model repeats them.
        """
        scored = with_scores(
            table,
            self.models(),
            self.source,
            most=most,
            facts=facts,
            cosines=cosines,
            progress=progress,
        )
        return ScoredPairs(scored, self.alpha, self.thresholds())

    def scores_state(self) -> int:
        """A number that changes whenever this pipeline's cached scores do."""
        return scores_state(self.models(), self.source)


def _model(choice: ModelChoice) -> AnyModel:
    if isinstance(choice, str):
        return StoredModel.named(choice)
    return choice if isinstance(choice, OwnColumn) else OwnFunction(choice)


def _checked(choice: ModelChoice) -> ModelChoice:
    if not (isinstance(choice, str | OwnColumn) or callable(choice)):
        raise DqiError(
            f"A {type(choice).__name__} is not a model. Give a model's name, or a function from "
            "a list of (question1, question2) to their probabilities."
        )
    return choice
