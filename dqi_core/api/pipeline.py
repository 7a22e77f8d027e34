"""`dqi_core.Pipeline`: a choice of models, with a method for each thing that can be done."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Unpack

import pandas as pd

from dqi_core.adapting.adapt import adapt_table
from dqi_core.adapting.result import Adaptation
from dqi_core.api.checking import CheckOptions, check_with
from dqi_core.api.inputs import PairsLike, as_texts
from dqi_core.api.lists import FindOptions, QuestionsLike, find_in
from dqi_core.api.notebook import Parses
from dqi_core.api.options import Options, OptionsBesidePreset, engine_and_table, engine_for, merged
from dqi_core.api.progress_bar import ProgressBar
from dqi_core.api.shap_values import shap_explanation
from dqi_core.base.errors import DqiError
from dqi_core.base.progress import Progress
from dqi_core.behaviour.checking import Check
from dqi_core.comparison.compare import Comparison, compare_with
from dqi_core.corpus.search.result import SearchResult, search_pairs
from dqi_core.evaluation.evaluate import Evaluation, evaluate_table
from dqi_core.evaluation.slices.search import SLICE_KEYS, find_slices
from dqi_core.frames.parse import Parse
from dqi_core.matching.traits import Traits, leaks_label
from dqi_core.pipeline import pipeline as engine
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.stored_facts import fill_facts, read_facts
from dqi_core.workspace.datasets import categories_in, pairs_of

if TYPE_CHECKING:
    import shap


class Pipeline:
    """Two models, the weight α that blends them, and the threshold for a duplicate.

    >>> pipeline = Pipeline(preset="paper")
    >>> pipeline.score([("Who sold Alaska?", "Why is ice slippery?")])["prediction"].tolist()
    [0]

    preset: The name of a preset, which supplies whatever the keywords leave open.
    gbdt, neural: The models for P^G and P^N. Each is a model's name, a function from a list of
        (question1, question2) to their probabilities, or a column of probabilities or its name.
    model: One model to use alone, in place of those two.
    alpha: The weight of P^N, from 0 to 1.
    threshold: A pair whose probability is above this is a duplicate.
    corrections: Whether people's corrected parses replace the parser's. By default they do not.
    question1, question2, label: The DataFrame's columns, if their names are not the usual ones.

    Each method takes the same keywords, which then hold for that call. Its `pairs` are a DataFrame,
    or a list of (question1, question2) or of (question1, question2, label). Bad input raises
    `DqiError`.
    """

    def __init__(self, preset: str | None = None, **options: Unpack[OptionsBesidePreset]) -> None:
        self._options: Options = {**options, "preset": preset}
        self._engine = engine_for(self._options)

    @property
    def alpha(self) -> float:
        """The weight of P^N."""
        return self._engine.alpha

    @property
    def threshold(self) -> float:
        """A pair whose probability is above this is a duplicate."""
        return self._engine.thresholds().at(self.alpha)

    def __repr__(self) -> str:
        gbdt, neural = self._engine.names
        if self._engine.alone:
            return f"Pipeline(model={gbdt!r})"
        return f"Pipeline(gbdt={gbdt!r}, neural={neural!r}, alpha={self.alpha:g})"

    def parse(self, texts: Iterable[str], **options: Unpack[Options]) -> list[Parse]:
        """A `Parse` for each text, in order. A blank text has no frames."""
        texts, source = as_texts(texts), engine_for(merged(self._options, options)).source
        with ProgressBar() as progress:
            parses = source.parses(texts, progress)
        return Parses(parses[text] for text in texts)

    def compare(
        self,
        q1: str,
        q2: str,
        *,
        bias: float = 1.0,
        parses: Sequence[Parse] = (),
        **options: Unpack[Options],
    ) -> Comparison:
        """The verdict on two questions, with its reasons. See `dqi_core.compare`."""
        pipeline = engine_for(merged(self._options, options))
        return compare_with(pipeline, q1, q2, bias=bias, parses=parses)

    def score(self, pairs: PairsLike, **options: Unpack[Options]) -> pd.DataFrame:
        """A row for each pair, with the columns of `dqi score` and the index of `pairs`.

        `p` is the probability of a duplicate, and `prediction` is 1 if it is above the threshold.
        A row that cannot be scored has neither, and its `problem` says why.
        """
        pipeline, read = engine_and_table(pairs, merged(self._options, options))
        with ProgressBar() as progress:
            return read.as_given(pipeline.score_table(read.table, progress=progress).blended)

    def evaluate(self, pairs: PairsLike, **options: Unpack[Options]) -> Evaluation:
        """Measure the models on all the labelled pairs.

        The result's `to_dict()` has the keys of `dqi evaluate --json`.
        """
        pipeline, read = engine_and_table(pairs, merged(self._options, options))
        with ProgressBar() as progress:
            scored = _labelled_scores(pipeline, read.table, progress)
            return evaluate_table(read.table, scored, pipeline, progress)

    def search(
        self, query: str, pairs: PairsLike | str, **options: Unpack[Options]
    ) -> SearchResult:
        """The pairs that match a query, with a concordance, counts by label and fillers.

        `pairs` may be a data set's name. That is searched as `dqi search` would, with corrections.
        """
        chosen = merged(self._options, options)
        if isinstance(pairs, str):
            table = pairs_of(pairs)
            source = ParseSource.for_data(pairs, corrections=chosen.get("corrections", True))
            shown = table.drop(columns=["pair_id", "problem"])
        else:
            pipeline, read = engine_and_table(pairs, chosen)
            table, source, shown = read.table, pipeline.source, read.given
        with ProgressBar() as progress:
            return search_pairs(query, table, source, progress, shown)

    def slices(self, pairs: PairsLike, **options: Unpack[Options]) -> pd.DataFrame:
        """The kinds of pair that the models get wrong more often than chance allows.

        There is a row for each, the strongest first, with the keys of `dqi slices --json`.
        """
        pipeline, read = engine_and_table(pairs, merged(self._options, options))
        with ProgressBar() as progress:
            scored = _labelled_scores(pipeline, read.table, progress)
            fill_facts(judged := scored.judged, pipeline.source, progress)
        columns = [name for name in categories_in(judged) if not leaks_label(name, judged)]
        traits = Traits(judged, read_facts(judged, pipeline.source, "traits"), columns)
        found = find_slices(judged, ~scored.right("p").to_numpy(), traits)
        return pd.DataFrame([one.to_dict() for one in found], columns=list(SLICE_KEYS))

    def adapt(
        self,
        pairs: PairsLike,
        name: str | None = None,
        *,
        replace: bool = False,
        **options: Unpack[Options],
    ) -> Adaptation:
        """Fit a small model over these models' scores to all the labelled pairs.

        The result has the cross-validated figures, and can be passed as `model=`. With a `name`,
        the model is also stored in the workspace, where `replace` lets it take an existing name.
        """
        pipeline, read = engine_and_table(pairs, merged(self._options, options))
        with ProgressBar() as progress:
            return adapt_table(pipeline, read.table, name, replace=replace, progress=progress)

    def check(self, suite: PairsLike | None = None, **options: Unpack[CheckOptions]) -> Check:
        """Run behavioural tests. The result has each test's failure rate, and says if it `passed`.

        suite: Labelled pairs, with a `test` column if they are of several tests.
        questions: Texts, or a DataFrame of pairs, to make the suite from. By default the examples.
        max_failure_rate: A test that fails on more than this share of its pairs is a failure.
        against, tolerance: So is one whose rate is more than `tolerance` above an earlier result's.
        """
        with ProgressBar() as progress:
            return check_with(suite, self._options, options, progress)

    def find(self, questions: QuestionsLike, **options: Unpack[FindOptions]) -> pd.DataFrame:
        """A row for each question, in order, with the columns of `dqi find`.

        questions: A list of strings, a Series, or a DataFrame, whose index and columns are kept.
        against: Another such list. Each question then gets its best `match` there, not a `group`.
        column: The DataFrame's column of questions, if its name is not a usual one.
        strictness: Duplicates have a probability above this.
        known_groups: A column to measure against. The figures are in `attrs["pairwise"]`.
        """
        return find_in(questions, self._options, **options)

    def explain(self, pairs: PairsLike, **options: Unpack[Options]) -> "shap.Explanation":
        """The frame model's SHAP values in log-odds, with a row for each pair, for shap's plots."""
        pipeline, read = engine_and_table(pairs, merged(self._options, options))
        with ProgressBar() as progress:
            return shap_explanation(pipeline, read, progress)


def _labelled_scores(
    pipeline: engine.Pipeline, table: pd.DataFrame, progress: Progress
) -> ScoredPairs:
    """The scores of the labelled pairs, or an error if there would be nothing to measure."""
    if table["label"].isna().all():
        raise DqiError(
            "The pairs have no labels to measure against. Add a column named label, with 1 for a "
            "duplicate and 0 for any other pair, or name another column with label=."
        )
    scored = pipeline.score_table(table[table["label"].notna()], progress=progress)
    if scored.judged.empty:
        problem = scored.table["problem"].iloc[0]
        raise DqiError(f"No labelled pair has a score. For the first, {problem}.")
    return scored
