"""The rows of each table: which models they need, and what the paper printed."""

from dataclasses import dataclass
from typing import NamedTuple

from dqi_core.training.reproduction.results import Measure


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
