"""The scores that a model is measured by."""

from dataclasses import replace

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import advice, option
from dqi_core.base.progress import Progress
from dqi_core.leakage import with_held_out_scores
from dqi_core.pairs.split import ALL
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.selection import ORIGINAL, PairInput, Selection


def labelled_scores(pipeline: Pipeline, pairs: PairInput, progress: Progress) -> ScoredPairs:
    """The scores of the labelled pairs, or an error if there would be nothing to measure.

    A pair that an adapted model was fitted on has its score from cross-validation.
    """
    table = pairs.table
    if table["label"].isna().all():
        raise _no_labels(pairs)
    stored = isinstance(pairs, Selection)
    scored = pipeline.score_table(table[table["label"].notna()], facts=stored, progress=progress)
    if scored.labelled.empty:
        fault = f"No labelled pair has a score. For the first, {scored.table['problem'].iloc[0]}."
        cure = f"Check {option('data')}, or add {option('split', ALL)}." if stored else ""
        raise DqiError(fault, cure)
    return replace(scored, table=with_held_out_scores(pipeline, scored.table))


def _no_labels(pairs: PairInput) -> DqiError:
    if not isinstance(pairs, Selection):
        return DqiError(
            "The pairs have no labels to measure against. Add a column named label, with 1 for a "
            f"duplicate and 0 for any other pair, or name another column with {option('label')}."
        )
    if Selection(pairs.data, ALL, pairs.labels).table["label"].notna().any():
        return DqiError(
            f"The {pairs.split} split of {pairs.data!r} has no labelled pairs.",
            advice(command=f"To measure all its pairs, add {option('split', ALL)}."),
        )
    return DqiError(
        f"Data set {pairs.data!r} has no labels to measure against ({pairs.labels}).",
        f"Import it again with {option('label')}, or use `dqi score` for the predictions alone."
        if pairs.labels == ORIGINAL
        else "Label some pairs on the Label page, or use `dqi labels import`.",
    )
