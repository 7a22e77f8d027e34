"""`Pipeline`, through which every command, page and Python function gets its scores."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

import dqi_core
from dqi_core.base.progress import Progress, silent
from dqi_core.base.threads import one_blas_thread
from dqi_core.models.interfaces import Pairs
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.presets import (
    Preset,
    check_alpha,
    check_threshold,
    preset_named,
    preset_with,
    usual_alpha,
)
from dqi_core.pipeline.scored import ScoredPairs, Thresholds, blend
from dqi_core.pipeline.scorers import AnyModel, Model, StoredModel, model_choice
from dqi_core.pipeline.table_scoring import scores_state, with_scores
from dqi_core.workspace.catalogue import remembered_model
from dqi_core.workspace.datasets import dataset_info

if TYPE_CHECKING:
    import shap

    from dqi_core import Adaptation, Check, Comparison, Evaluation, Parse
    from dqi_core.api.inputs import PairsLike, QuestionsLike
    from dqi_core.corpus.search.result import SearchResult

SLOT_KEYWORDS = ("gbdt", "neural", "model")


class Pipeline:
    """Two models, the weight α that blends them, and the threshold for a duplicate.

    >>> pipeline = Pipeline(preset="paper")
    >>> pipeline.score([("Who sold Alaska?", "Why is ice slippery?")])["prediction"].tolist()
    [0]

    preset: The name of a preset, which supplies whatever the other keywords leave open.
    gbdt, neural: The models for P^G and P^N. Each is a model's name, a function from a list of
        (question1, question2) to their probabilities, or a column of probabilities or its name.
    model: One model to use alone, in place of those two.
    alpha: The weight of P^N. By default the preset's, or 0.5 for models that are no preset's.
    threshold: A pair above it is a duplicate. By default the preset's, or the models' own.
    corrections: Whether people's corrected parses replace the parser's. By default they do for
        one pair and in a search, and not in the scores of a table.
    data: A data set in the workspace, whose imported parses and lexical units then apply. Its own
        preset or adapted model is used unless you choose one.
    imported_parses: False uses our parser even where that data set has another parser's parses.
    question1, question2, label: A DataFrame's columns, if their names are not the usual ones.

    The methods from `parse` to `explain` are `dqi_core`'s functions of the same names. Each also
    takes the keywords above, which then hold for that call. Bad input raises `DqiError`.
    """

    def __init__(
        self,
        preset: str | None = None,
        *,
        gbdt: Model | None = None,
        neural: Model | None = None,
        model: Model | None = None,
        alpha: float | None = None,
        threshold: float | None = None,
        corrections: bool | None = None,
        data: str | None = None,
        imported_parses: bool = True,
        question1: str | None = None,
        question2: str | None = None,
        label: str | None = None,
    ) -> None:
        if data is not None and preset is None and (gbdt is None or neural is None):
            if all(choice is None for choice in (gbdt, neural, model, alpha)):
                model = remembered_model(data)
            preset = preset_named(dataset_info(data).preset).name
        usual = preset_named(preset)
        if model is None:
            self.gbdt = model_choice(usual.gbdt if gbdt is None else gbdt)
            self.neural = model_choice(usual.neural if neural is None else neural)
        else:
            self.gbdt = self.neural = model_choice(model)
        self.alpha = usual_alpha(self.gbdt, self.neural) if alpha is None else alpha
        check_alpha(self.alpha)
        check_threshold(threshold)
        self.chosen_threshold, self.corrections = threshold, corrections
        self.data, self.imported_parses = data, imported_parses
        self.columns = {"question1": question1, "question2": question2, "label": label}
        # What `replace` starts from. Whatever was left open stays open there.
        self.chosen: dict[str, Any] = {
            "preset": preset,
            "gbdt": gbdt,
            "neural": neural,
            "model": model,
            "alpha": alpha,
        }
        self._source: ParseSource | None = None

    def parse(self, texts: Iterable[str], **options: Any) -> list["Parse"]:
        """Return a `Parse` for each text."""
        return dqi_core.parse(texts, pipeline=self, **options)

    def compare(self, q1: str, q2: str, **options: Any) -> "Comparison":
        """Return the verdict on two questions, with its reasons."""
        return dqi_core.compare(q1, q2, pipeline=self, **options)

    def score(self, pairs: "PairsLike", **options: Any) -> pd.DataFrame:
        """Return a row of scores for each pair."""
        return dqi_core.score(pairs, pipeline=self, **options)

    def find(self, questions: "QuestionsLike", **options: Any) -> pd.DataFrame:
        """Group the duplicates in a list of questions."""
        return dqi_core.find(questions, pipeline=self, **options)

    def search(self, query: str, pairs: "PairsLike | str", **options: Any) -> "SearchResult":
        """Find the pairs that match a query."""
        return dqi_core.search(query, pairs, pipeline=self, **options)

    def evaluate(self, pairs: "PairsLike", **options: Any) -> "Evaluation":
        """Measure the models on the labelled pairs."""
        return dqi_core.evaluate(pairs, pipeline=self, **options)

    def slices(self, pairs: "PairsLike", **options: Any) -> pd.DataFrame:
        """Find the kinds of pair that the models get wrong."""
        return dqi_core.slices(pairs, pipeline=self, **options)

    def adapt(self, pairs: "PairsLike", name: str | None = None, **options: Any) -> "Adaptation":
        """Fit a small model over these models' scores to the labelled pairs."""
        return dqi_core.adapt(pairs, name, pipeline=self, **options)

    def check(self, suite: "PairsLike | None" = None, **options: Any) -> "Check":
        """Run behavioural tests."""
        return dqi_core.check(suite, pipeline=self, **options)

    def explain(self, pairs: "PairsLike", **options: Any) -> "shap.Explanation":
        """Return the frame model's SHAP values for each pair."""
        return dqi_core.explain(pairs, pipeline=self, **options)

    @one_blas_thread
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
        cache: bool = True,
        progress: Progress = silent,
    ) -> ScoredPairs:
        """Score a table of any size, through the caches and, if it is large, worker processes.

        table: Has question1, question2, label, problem and pair_id, and a unique index.
        most: Score no more than this many of the pairs that are not yet in the cache.
        facts: Also store what slices and the Frames page read, while the parses are at hand.
        cache: False scores every pair in this process, and reads and writes no cache.
        """
        scored = with_scores(
            table,
            self.models(),
            self.source,
            most=most,
            facts=facts,
            cache=cache,
            progress=progress,
        )
        return ScoredPairs(scored, self.alpha, self.thresholds())

    def scores_state(self) -> int:
        """A number that changes whenever this pipeline's cached scores do."""
        return scores_state(self.models(), self.source)

    def replace(self, **changes: Any) -> Self:
        """The same pipeline with some of its keywords changed. A value of None changes nothing.

        A new choice of models also overrules the earlier choices that would have hidden it.
        """
        changes = {name: value for name, value in changes.items() if value is not None}
        kept: dict[str, Any] = self.settings() | self.chosen | self.columns
        if "preset" in changes:
            kept |= dict.fromkeys(SLOT_KEYWORDS)
        elif "gbdt" in changes or "neural" in changes:
            kept["model"] = None
        changed = type(self)(**(kept | changes))
        changed._source = self._source
        return changed

    def with_source(self, source: ParseSource) -> Self:
        """The same pipeline, reading its parses from `source` whatever its keywords say."""
        changed = copy(self)
        changed._source = source
        return changed

    def settings(self) -> dict[str, Any]:
        """The keywords that make this pipeline again, with its models and α written out."""
        return {
            "gbdt": self.gbdt,
            "neural": self.neural,
            "alpha": self.alpha,
            "threshold": self.chosen_threshold,
            "corrections": self.corrections,
            "data": self.data,
            "imported_parses": self.imported_parses,
        }

    @property
    def scores_key(self) -> str:
        """Names the settings that the two models' scores depend on, unlike α and the threshold."""
        return repr(self.settings() | {"alpha": None, "threshold": None})

    @property
    def source(self) -> ParseSource:
        """Where the parses for a table's scores come from."""
        return self._parses(corrections=self.corrections is True)

    @property
    def corrected_source(self) -> ParseSource:
        """Where the parses for one pair, a search or a filter come from."""
        return self._parses(corrections=self.corrections is not False)

    def _parses(self, *, corrections: bool) -> ParseSource:
        return self._source or ParseSource.for_data(
            self.data, corrections=corrections, imported=self.imported_parses
        )

    def models(self) -> tuple[AnyModel, AnyModel]:
        """The models for P^G and P^N, as they are now. One model alone is in both places."""
        gbdt = _current(self.gbdt)
        return gbdt, gbdt if self.alone else _current(self.neural)

    @property
    def names(self) -> tuple[str, str]:
        """The names of the models for P^G and P^N. It does not check that they exist."""
        gbdt, neural = (c if isinstance(c, str) else c.name for c in (self.gbdt, self.neural))
        return gbdt, neural

    @property
    def alone(self) -> bool:
        """Whether one model fills both places."""
        return self.gbdt == self.neural

    @property
    def preset(self) -> Preset | None:
        """The preset that has these two models, if there is one."""
        return preset_with(self.gbdt, self.neural)

    @property
    def threshold(self) -> float:
        """A pair whose probability is above this is a duplicate."""
        return self.thresholds().at(self.alpha)

    def thresholds(self) -> Thresholds:
        """The models' own thresholds, and the user's."""
        gbdt, neural = self.models()
        return Thresholds(gbdt.threshold, neural.threshold, self.chosen_threshold)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pipeline) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[object, ...]:
        return *self.settings().values(), *self.columns.values(), id(self._source)

    def __repr__(self) -> str:
        gbdt, neural = self.names
        if self.alone:
            return f"Pipeline(model={gbdt!r})"
        return f"Pipeline(gbdt={gbdt!r}, neural={neural!r}, alpha={self.alpha:g})"


def _current(choice: str | AnyModel) -> AnyModel:
    return StoredModel.named(choice) if isinstance(choice, str) else choice
