"""Each paper's tables: the rows that need a model, and the ones that describe the data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from dqi_core.evaluation.ensemble import alpha_sweep
from dqi_core.evaluation.overlap import BINS, histogram
from dqi_core.frames.tokens import folded_words
from dqi_core.matching.words import word_overlap
from dqi_core.models.augmentation import augmented
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.training.reproduction.results import Chart, Measure, Row, Table
from dqi_core.workspace.datasets import questions_in, texts_in

# Alone, with Frame-GBDT (Table 5), and with frame embeddings (Table 6).
_ZHANG = {
    "BM25": (65.23, 86.12, None),
    "SimBow": (67.96, 86.30, None),
    "BLSTM": (86.17, 87.92, 86.42),
    "CNN": (85.93, 87.69, None),
    "CNN-II": (84.69, 87.27, None),
    "AP-CNN": (85.28, 87.40, None),
    "AP-BLSTM": (86.11, 87.84, 86.22),
    "DA-CNN": (84.50, 87.14, None),
    "DA-BLSTM": (85.72, 87.62, 86.03),
    "AI-CNN": (86.55, 87.97, None),
    "AI-BLSTM": (87.43, 88.53, 87.62),
}
_GRUS = {
    "GRU_1_1": ("layers=1", "dense_layers=1", "dense_dropout=0"),
    "GRU_3_1": ("dense_layers=1", "dense_dropout=0"),
    "GRU_3_2": ("dense_dropout=0",),
    "GRU_3_2 + Dropout": (),
}
_GODBOLE = [
    ("GRU_1_1", "SVM", 0.27761),
    ("GRU_1_1", "AdaBoost", 0.64782),
    ("GRU_1_1", "RF", 0.24365),
    ("GRU_3_1", "AdaBoost", 0.65615),
    ("GRU_3_1", "RF", 0.24519),
    ("GRU_3_2", "AdaBoost", 0.63288),
    ("GRU_3_2", "RF", 0.24544),
    ("GRU_3_2 + Dropout", "AdaBoost", 0.63305),
    ("GRU_3_2 + Dropout", "RF", 0.29568),
]

_TABLE_4 = {"train": (119_282, 204_150), "dev": (15_010, 25_419), "test": (14_971, 25_458)}
_TABLE_1 = {"before": (149_263, 255_027), "after": (836_459, 836_454)}
_LONGEST_SHOWN = 60  # words


class Model(NamedTuple):
    """A kind of model, with the settings that a study gives it."""

    kind: str
    assignments: tuple[str, ...] = ()  # as after --set


class Line(NamedTuple):
    """One planned row of a table: the model to measure, and the paper's figure for it."""

    label: str
    model: Model
    paper: float | None = None
    over: str | None = None  # the row whose gain this one reports
    blended_with: Model | None = None  # in the frame model's slot, with the best α on dev


@dataclass(frozen=True)
class Plan:
    """The rows that one of a paper's tables should have, and what they measure."""

    title: str
    lines: list[Line]
    measure: Measure = "accuracy"


@dataclass(frozen=True)
class Study:
    """A paper to reproduce, with a plan for each of its tables."""

    title: str
    plans: list[Plan]


FRAME_GBDT, BLSTM = Model("frame-gbdt"), Model("blstm")


def _zhang() -> Study:
    ensembles, embeddings = [], []
    for name, (alone, blended, embedded) in _ZHANG.items():
        model = Model(name.lower())
        baseline = Line(name, model, alone)
        ensembles += [baseline, Line(f"{name} + Frame-GBDT", model, blended, name, FRAME_GBDT)]
        if embedded:
            with_frames = Model(model.kind, ("frame_embeddings=true",))
            embeddings += [baseline, Line(f"{name} + frame embedding", with_frames, embedded, name)]
    classifiers = [
        Line("Frame-GBDT", FRAME_GBDT, 86.01),
        Line("Logistic regression", Model("frame-logistic"), over="Frame-GBDT"),
        Line("Linear SVM", Model("frame-svm"), over="Frame-GBDT"),
    ]
    partners = {"CNN": 87.14, "AP-BLSTM": 87.01, "Frame-GBDT": 87.92}
    blends = [
        Line(f"BLSTM + {name}", BLSTM, paper, "BLSTM", Model(name.lower()))
        for name, paper in partners.items()
    ]
    return Study(
        "Zhang, Sun and Wang (2018)",
        [
            Plan("Classifiers on the matching vectors, from the paper's text", classifiers),
            Plan("Table 5: the ensemble approach", ensembles),
            Plan("Table 6: the embedding approach", embeddings),
            Plan("Table 7: combining two models", [Line("BLSTM", BLSTM, 86.17), *blends]),
        ],
    )


def _godbole() -> Study:
    lines = [Line("GRU_1_1", Model("siamese-gru", _GRUS["GRU_1_1"]))]
    for gru, classifier, paper in _GODBOLE:
        choice = "forest" if classifier == "RF" else classifier.lower()
        model = Model("gru-stack", (*_GRUS[gru], f"classifier={choice}"))
        over = f"{gru} + AdaBoost" if classifier == "RF" else gru if gru == "GRU_1_1" else None
        lines.append(Line(f"{gru} + {classifier}", model, paper, over))
    title = "Table 2: the stacked classifiers (the paper's is Kaggle's score: compare the order)"
    return Study("Godbole, Dalmia and Sahu (2018)", [Plan(title, lines, "log loss"), _depth()])


def _depth() -> Plan:
    """Three layers are several times as slow, so a limit in minutes would favour one layer."""

    def gru(name: str, epochs: float) -> Model:
        return Model("siamese-gru", (*_GRUS[name], f"max_epochs={epochs}"))

    lines = [
        Line("GRU_1_1", gru("GRU_1_1", 0.15)),
        Line("GRU_3_1", gru("GRU_3_1", 0.15), over="GRU_1_1"),
        Line("GRU_1_1, for a whole epoch", gru("GRU_1_1", 1), over="GRU_1_1"),
    ]
    return Plan("One layer against three, after equally many steps", lines, "log loss")


def _beyond() -> Study:
    def role_gbdt(*without: str) -> Model:
        return Model("role-gbdt", tuple(f"{part}=false" for part in without))

    vectors, na, roles = "The paper's vectors", "+ the N/A frame", "+ M^E"
    whole, words = "+ counts (role-gbdt)", "Words alone, with counts"
    ablation = [
        Line(vectors, role_gbdt("na_frame", "roles", "counts")),
        Line(na, role_gbdt("roles", "counts"), over=vectors),
        Line(roles, role_gbdt("counts"), over=na),
        Line(whole, role_gbdt(), over=roles),
        Line(words, role_gbdt("frames"), over=whole),
    ]
    encoder = Model("cross-encoder")
    partners = {"words alone": role_gbdt("frames"), "frame-gbdt": FRAME_GBDT}
    beside = [Line("cross-encoder", encoder)] + [
        Line(f"cross-encoder + {name}", encoder, None, "cross-encoder", model)
        for name, model in (partners | {"role-gbdt": role_gbdt()}).items()
    ]
    return Study(
        "Beyond the papers",
        [
            Plan("What each part of role-gbdt adds", ablation),
            Plan("How far frames help beside a modern encoder", beside),
        ],
    )


STUDIES = {"zhang": _zhang(), "godbole": _godbole(), "beyond": _beyond()}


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
