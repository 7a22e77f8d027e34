"""The functions that `import dqi_core` offers.

Each reads its caller's lists or DataFrames, calls one function of the engine, and warns of the
result's notes. Each takes `pipeline=`, or the keywords of `Pipeline`, or both.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from dqi_core.adapting import adapt as adapting
from dqi_core.adapting.result import Adaptation
from dqi_core.api import inputs, notebook
from dqi_core.api.index import Index as Index
from dqi_core.api.index import find as find
from dqi_core.api.inputs import PairsLike
from dqi_core.api.notebook import ProgressBar
from dqi_core.api.notes import warn, with_notes
from dqi_core.behaviour import checking
from dqi_core.behaviour.checking import Check, Limits
from dqi_core.comparison import compare as comparing
from dqi_core.comparison.compare import Comparison
from dqi_core.corpus import survival as surviving
from dqi_core.corpus.search import result as searching
from dqi_core.corpus.search.result import SearchResult
from dqi_core.corpus.survival import Survival
from dqi_core.evaluation import evaluate as evaluating
from dqi_core.evaluation.error_study import error_study
from dqi_core.evaluation.evaluate import Evaluation
from dqi_core.evaluation.influences import shap_explanation
from dqi_core.evaluation.slice_search import SLICE_KEYS
from dqi_core.frames.parse import Parse
from dqi_core.pipeline import scoring
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scorers import Model
from dqi_core.pipeline.selection import Selection

if TYPE_CHECKING:
    import shap

Adaptation._repr_html_ = notebook.adaptation_html  # type: ignore[attr-defined]
Check._repr_html_ = notebook.check_html  # type: ignore[attr-defined]
Comparison._repr_html_ = notebook.comparison_html  # type: ignore[attr-defined]
Evaluation._repr_html_ = notebook.evaluation_html  # type: ignore[attr-defined]
SearchResult._repr_html_ = notebook.search_html  # type: ignore[attr-defined]
Survival._repr_html_ = notebook.survival_html  # type: ignore[attr-defined]


def parse(texts: Iterable[str], **options: Any) -> list[Parse]:
    """Return a `Parse` for each text, in order. A blank text has no frames.

    With `data=`, the parses are that data set's, with its corrections and its adapted parser.

    >>> [frame.frame for frame in parse(["Who bought Alaska?"])[0].frames]
    ['Commerce_buy', 'GPE']
    """
    texts, pipeline = inputs.read_texts(texts), _pipeline(**options)
    source = pipeline.corrected_source if pipeline.data else pipeline.source
    with ProgressBar() as progress:
        parses = source.parses(texts, progress)
    return notebook.Parses(parses[text] for text in texts)


def compare(
    q1: str, q2: str, *, bias: float = 1.0, parses: Sequence[Parse] = (), **options: Any
) -> Comparison:
    """Parse, match and score two questions.

    bias: The b of equation 12, which shapes the matching vectors and changes no probability.
    parses: Parses to use for either question, in place of the parser's or a corrected one.

    >>> compare("How do I renew a passport?", "Why is ice slippery?").duplicate
    False
    """
    found = comparing.compare(_pipeline(**options), q1, q2, bias=bias, parses=parses)
    warn(found.notes)
    return found


def score(pairs: PairsLike, *, cache: bool = True, **options: Any) -> pd.DataFrame:
    """Return a row for each pair, with the columns of `dqi score` and the index of `pairs`.

    `pairs` is a DataFrame, or a list of (question1, question2) or (question1, question2, label).
    `p` is the probability of a duplicate, and `prediction` is 1 if it is above the threshold.
    A row that cannot be scored has neither, and its `problem` says why.

    cache: False scores in this process and stores nothing, so it needs no workspace.
    """
    pipeline, given = inputs.read_pairs(pairs, _pipeline(**options))
    with ProgressBar() as progress:
        scored = scoring.score(pipeline, given, progress, cache=cache)
    warn(scored.notes)
    return with_notes(given.with_own_columns(scored.blended), scored.notes)


def search(query: str, pairs: PairsLike | str, **options: Any) -> SearchResult:
    """Find pairs by word, lemma, frame, role or alignment, in a table or a named data set.

    The result has the matching `pairs`, a `concordance`, `counts` by label and the `fillers`.

    >>> len(search("Commerce_buy.Goods~car", [("Where can I buy a car?", "Who sells cars?")]))
    1
    """
    pipeline = _pipeline(**options)
    with ProgressBar() as progress:
        if isinstance(pairs, str):
            found = searching.search(
                pipeline.replace(data=pairs), query, Selection(pairs), progress
            )
        else:
            pipeline, given = inputs.read_pairs(pairs, pipeline)
            found = searching.search(pipeline, query, given, progress, shown=given.frame)
    warn(found.notes)
    return found


def survival(pairs: PairsLike | str, *, by: str | None = None, **options: Any) -> Survival:
    """Count how often each frame and role is kept, replaced, dropped or added in question 2.

    pairs: A table, or a data set's name.
    by: "label", or another of the pairs' columns, whose values make the groups.

    The result has the tables `frames` and `roles`, and the `pairs` behind any of their cells.

    >>> int(survival([("Who bought it?", "Who purchased it?")]).frames["kept"][0])
    1
    """
    pipeline = _pipeline(**options)
    with ProgressBar() as progress:
        if isinstance(pairs, str):
            found = surviving.survival(
                pipeline.replace(data=pairs), Selection(pairs), progress, by=by
            )
        else:
            pipeline, given = inputs.read_pairs(pairs, pipeline)
            found = surviving.survival(pipeline, given, progress, by=by, shown=given.frame)
    warn(found.notes)
    return found


def evaluate(
    pairs: PairsLike, *, versus: Model | Pipeline | None = None, **options: Any
) -> Evaluation:
    """Measure the models on all the labelled pairs.

    versus: A preset's name, a `Pipeline`, or anything that `model=` takes. The result's `versus`
        then compares the two on the same pairs.

    The result's `to_dict()` has the keys of `dqi evaluate --json`.
    """
    pipeline, rival, given = inputs.read_pairs_for_two(pairs, _pipeline(**options), versus)
    with ProgressBar() as progress:
        found = evaluating.evaluate(pipeline, given, progress, rival=rival)
    warn(found.notes)
    return found


def slices(pairs: PairsLike, **options: Any) -> pd.DataFrame:
    """Find the kinds of pair that the models get wrong more often than chance allows.

    Returns a row for each kind, the strongest first, with the keys of `dqi slices --json`.
    """
    pipeline, given = inputs.read_pairs(pairs, _pipeline(**options))
    with ProgressBar() as progress:
        study = error_study(pipeline, given, progress, frames=True)
    warn(study.notes)
    rows = [found.to_dict() for found in study.slices]
    return with_notes(pd.DataFrame(rows, columns=list(SLICE_KEYS)), study.notes)


def adapt(
    pairs: PairsLike, name: str | None = None, *, replace: bool = False, **options: Any
) -> Adaptation:
    """Fit a small model over the models' scores to 50 or more labelled pairs.

    The result has the cross-validated figures, and can be passed as `model=`. With a `name`, the
    model is also stored in the workspace, where `replace` lets it take an existing name.
    """
    pipeline, given = inputs.read_pairs(pairs, _pipeline(**options))
    with ProgressBar() as progress:
        found = adapting.adapt(pipeline, given, progress, name=name, replace=replace)
    warn(found.notes)
    return found


def check(
    suite: PairsLike | None = None,
    *,
    questions: Iterable[str] | pd.DataFrame | None = None,
    max_failure_rate: float | None = None,
    against: Check | Mapping[str, Any] | None = None,
    tolerance: float = 0.0,
    **options: Any,
) -> Check:
    """Run behavioural tests. The result has each test's failure rate, and says if it `passed`.

    suite: Labelled pairs, with a `test` column if they are of several tests.
    questions: Texts, or a DataFrame of pairs, to make the suite from. By default the examples.
    max_failure_rate: A test that fails on more than this share of its pairs is a failure.
    against, tolerance: So is one whose rate is more than `tolerance` above an earlier result's.
    """
    limits = Limits(max_failure_rate, inputs.read_saved_check(against), tolerance)
    with ProgressBar() as progress:
        pipeline, tests = inputs.read_suite(suite, questions, _pipeline(**options), progress)
        found = checking.check(pipeline, tests, progress, limits=limits)
    warn(found.notes)
    return found


def explain(pairs: PairsLike, **options: Any) -> "shap.Explanation":
    """Say what moved the frame model on each pair.

    Returns a `shap.Explanation` in log-odds, so `shap.plots.waterfall(explain(df)[0])` draws it.
    """
    pipeline, given = inputs.read_pairs(pairs, _pipeline(**options))
    warn(given.notes)
    with ProgressBar() as progress:
        return shap_explanation(pipeline, given.table.set_axis(given.frame.index), progress)


def _pipeline(pipeline: Pipeline | None = None, **keywords: Any) -> Pipeline:
    return pipeline.replace(**keywords) if pipeline else Pipeline(**keywords)
