"""The papers' tables and figures that describe the data, and Figure 4."""

from collections.abc import Iterable, Sequence

import pandas as pd

from dqi_core.evaluation.ensemble import alpha_sweep
from dqi_core.evaluation.overlap import BINS, histogram
from dqi_core.frames.tokens import folded_words
from dqi_core.matching.words import word_overlap
from dqi_core.models.augmentation import augmented
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.training.reproduction.results import Chart, Row, Table
from dqi_core.workspace.datasets import questions_in, texts_in

_TABLE_4 = {"train": (119_282, 204_150), "dev": (15_010, 25_419), "test": (14_971, 25_458)}
_TABLE_1 = {"before": (149_263, 255_027), "after": (836_459, 836_454)}
_LONGEST_SHOWN = 60  # words


def split_sizes(splits: dict[str, pd.DataFrame]) -> Table:
    """Count each split's duplicates and non-duplicates, beside the paper's Table 4."""
    rows = [
        row
        for split, paper in _TABLE_4.items()
        for row in _counts(split, paper, splits[split]["label"].tolist())
    ]
    return Table(title="Table 4: the data", measure="pairs", rows=rows)


def augmentation_sizes(train: pd.DataFrame) -> Table:
    """Count the training pairs before and after augmentation, beside the paper's Table 1."""
    before = list(zip(texts_in(train), train["label"].tolist(), strict=True))
    ours = {"before": before, "after": augmented(before, seed=0)}
    rows = [
        row
        for when, paper in _TABLE_1.items()
        for row in _counts(when, paper, [label for _, label in ours[when]])
    ]
    return Table(title="Table 1: the training pairs, augmented", measure="pairs", rows=rows)


def overlap_chart(data_sets: dict[str, pd.DataFrame]) -> Chart:
    """Chart the word overlap rate of each data set's pairs, as the paper's Figure 3 does."""
    series = {}
    for name, pairs in data_sets.items():
        overlaps = [word_overlap(*pair) for pair in texts_in(pairs)]
        counts = histogram(pairs.assign(wor=overlaps)).sum(axis=1)
        series[name] = _points((counts.index + 0.5) / BINS, counts / counts.sum())
    return Chart(
        title="Figure 3: word overlap",
        paper="Many of Quora's pairs have a high WOR, and most of SemEval's a low one.",
        x="Word overlap rate",
        y="Share of pairs",
        series=series,
    )


def alpha_chart(splits: dict[str, ScoredPairs]) -> Chart:
    """Chart the blend's accuracy against α, as the paper's Figure 4 does."""
    sweeps = {split: alpha_sweep(scored)[::5] for split, scored in splits.items()}
    return Chart(
        title="Figure 4: BLSTM + Frame-GBDT, by the weight α",
        paper="From 86.01% at α = 0 and 86.17% at 1, accuracy rises to 87.92% near 0.5.",
        x="α, the weight of BLSTM",
        y="Accuracy",
        series={split: _points(sweep.index, sweep) for split, sweep in sweeps.items()},
    )


def length_chart(train: pd.DataFrame) -> Chart:
    """Chart the lengths of the training questions."""
    lengths = pd.Series([len(folded_words(question)) for question in questions_in(train)])
    shares = (
        (-(-lengths // 5) * 5).clip(upper=_LONGEST_SHOWN).value_counts(normalize=True).sort_index()
    )
    return Chart(
        title="Figure 2: the lengths of the training questions",
        paper="So few questions pass 40 tokens that the paper cuts them there.",
        x=f"Tokens, rounded up to a five ({_LONGEST_SHOWN} includes all longer)",
        y="Share of questions",
        series={"train": _points(shares.index, shares)},
    )


def _counts(name: str, paper: tuple[int, int], labels: Sequence[int]) -> list[Row]:
    ours = (sum(labels), len(labels) - sum(labels))
    figures = zip((*paper, sum(paper)), (*ours, sum(ours)), strict=True)
    return [
        Row(label=f"{name.capitalize()}, {kind}", paper=theirs, ours=own)
        for kind, (theirs, own) in zip(("positive", "negative", "total"), figures, strict=True)
    ]


def _points(xs: Iterable[float], ys: Iterable[float]) -> list[tuple[float, float]]:
    return [(round(x, 4), round(y, 4)) for x, y in zip(xs, ys, strict=True)]
