"""Bringing in a table of the user's own model's scores: read it, show it, then store it."""

from dataclasses import dataclass

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.base.progress import Progress, silent
from dqi_core.evaluation.thresholds import most_accurate_threshold
from dqi_core.models.card import PREDICTIONS, ModelCard
from dqi_core.models.external.predictions import Predictions
from dqi_core.pairs.columns import QUESTIONS, ColumnChoice
from dqi_core.pairs.grid import Grid
from dqi_core.pairs.keyed.match import KeyedFile, RowChoice, keyed_file, with_examples
from dqi_core.pairs.keyed.scores import Likelihood, ScoreChoice, Scores, auc, notes_on, scores_in
from dqi_core.pairs.labels import WhichClass, label_names
from dqi_core.pairs.numbers import SCALES, as_probabilities
from dqi_core.pairs.reading import Preview, naming
from dqi_core.pipeline.metrics import THRESHOLD
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scoring import scored_pairs
from dqi_core.pipeline.selection import Selection
from dqi_core.training.train import check_model_name
from dqi_core.workspace import models
from dqi_core.workspace.datasets import dataset_id, pairs_of

_SIMILARITIES = ("similarity", "0-5")  # for which the middle of the scale is no natural threshold
_REVERSED_AUC, _REVERSED_AUC_OF_FEW, _MANY_LABELS = 0.4, 0.3, 100


@dataclass(frozen=True)
class PredictionFile:
    """A model's scores for a data set, read and not yet stored."""

    source: str
    data: str
    data_id: str
    scale: str
    covered: pd.DataFrame  # the data set's pairs that have a score, with it as `p`
    pairs: int  # how many could have one
    preview: Preview


def read_predictions(
    grid: Grid, data: str, columns: ColumnChoice, rows: RowChoice, choice: ScoreChoice
) -> PredictionFile:
    """Find the scores in a table, and the pair of the data set that each belongs to."""
    data_id, every_pair = dataset_id(data), pairs_of(data)
    pairs = every_pair[every_pair["problem"] == ""]
    labels = pairs.groupby("pair_id")["label"].first().astype(float)
    with naming(grid.source):
        file = keyed_file(grid, every_pair, columns, rows)
        if not file.pair_ids.isin(labels.index).any():
            raise file.no_match(data)
        scores = scores_in(file, choice, file.pair_ids.map(labels).astype(float))
        by_pair = scores.probabilities.groupby(file.pair_ids).mean()
        scored = pairs.assign(p=pairs["pair_id"].map(by_pair))
        if (covered := scored.dropna(subset="p")).empty:
            raise DqiError(
                f"No pair of the data set has a score. Choose the scores with {option('column')}."
            )
        if choice.positive is None:
            _ask_if_reversed(covered, scores)
    preview = Preview(
        summary=f"The file has scores for {len(covered):,} of the {len(pairs):,} pairs of {data}.",
        account=f"{scores.account} {file.matching}",
        rows=covered[[*QUESTIONS, "p"]].assign(label=label_names(covered["label"])),
        settings=file.roles | {"column": scores.output.columns[-1], "scale": scores.scale},
        warnings=_warnings(covered, scores),
        notes=notes_on(scores, file) + _odd_rows(file, scored) + file.notes,
        classes=scores.classes,
    )
    return PredictionFile(grid.source, data, data_id, scores.scale, covered, len(pairs), preview)


def add_predictions(
    file: PredictionFile,
    name: str,
    *,
    threshold: float | None = None,
    replace: bool = False,
    progress: Progress = silent,
) -> str:
    """Store the scores as a model, and say so. `threshold` is on the file's own scale."""
    check_model_name(name, replace=replace)
    cut, reason = _threshold(file, threshold)
    by_pair = dict(zip(file.covered["pair_id"], file.covered["p"].tolist(), strict=True))
    settings = {"file": file.source, "data": file.data, "scale": file.scale, "pairs": len(by_pair)}
    settings["data_id"] = file.data_id
    card = ModelCard(kind=PREDICTIONS, settings=settings, threshold=cut)
    models.write(Predictions(card, by_pair), name, replace=replace)
    # Scored now, so that no page waits.
    scored_pairs(Pipeline(model=name, data=file.data), Selection(file.data), progress=progress)
    return (
        f"Added {name}: it covers {len(file.covered):,} of the {file.pairs:,} pairs of "
        f"{file.data}, with the threshold {cut:.3g}{reason}."
    )


def _threshold(file: PredictionFile, given: float | None) -> tuple[float, str]:
    """The threshold as a probability, and the reason for it if it was chosen here."""
    if given is not None:
        low, high, meaning = SCALES[file.scale]
        if not low <= given <= high:
            raise DqiError(
                f"The threshold {given} cannot be {meaning}. Check {option('threshold')}."
            )
        return float(as_probabilities(given, file.scale)), ""
    dev = file.covered[file.covered["split"] == "dev"].dropna(subset="label")
    if file.scale in _SIMILARITIES and dev["label"].nunique() == 2:
        best = most_accurate_threshold(dev["label"].to_numpy(int), dev["p"])
        return best, f", which is the most accurate on {len(dev):,} dev pairs"
    return THRESHOLD, ""


def _ask_if_reversed(covered: pd.DataFrame, scores: Scores) -> None:
    """Scores that do far worse than chance are nearly always those of the other class."""
    labels = covered["label"].astype(float)
    found = auc(labels, covered["p"])
    if found < (_REVERSED_AUC if labels.count() >= _MANY_LABELS else _REVERSED_AUC_OF_FEW):
        raise WhichClass(
            f"Read as {scores.meaning}, the scores do far worse than chance against the labels "
            f"(AUC {found:.2f} on {labels.count():,} pairs), so it is not clear which class means "
            "duplicate.",
            scores.classes,
        )


def _warnings(covered: pd.DataFrame, scores: Scores) -> list[str]:
    labels = covered["label"].astype(float)
    if scores.output.likelihood == Likelihood.LABELS and (labels == covered["p"]).all():
        return [
            f"Warning: {scores.output.name!r} equals the data set's labels on every pair, so it "
            "may hold the true labels and not a model's predictions."
        ]
    if (found := auc(labels, covered["p"])) < 0.5:
        return [
            f"Warning: these scores do worse than chance against the labels (AUC {found:.2f} on "
            f"{labels.count():,} pairs). The classes or the rows may be mixed up. If the other "
            f"class means duplicate, name it with {option('positive')}."
        ]
    if found < 0.55:
        return [
            f"Warning: these scores do hardly better than chance against the labels (AUC "
            f"{found:.2f} on {labels.count():,} pairs). The classes or the rows may be mixed up."
        ]
    return []


def _odd_rows(file: KeyedFile, scored: pd.DataFrame) -> list[str]:
    ids = file.pair_ids.dropna()
    repeats = ids.groupby(ids).cumcount() >= ids.map(scored["pair_id"].value_counts())
    missing = scored[scored["p"].isna()]
    texts = "“" + missing["question1"].str[:50] + "” / “" + missing["question2"].str[:50] + "”"
    return [
        *with_examples(
            "Rows that match no pair, left out",
            list(file.pair_ids.index.difference(ids.index, sort=False)),
        ),
        *with_examples("Rows that repeat a pair, averaged", list(ids.index[repeats])),
        *with_examples("Pairs missing from the file, which get no score", texts.tolist()),
    ]
