"""How far people's parses agree: on the targets, on their frames, and on those frames' roles.

Each two people who parsed a question are compared, and the counts of all such comparisons are
pooled. An interval comes from drawing the questions again, 1,000 times.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dqi_core.base.wording import count
from dqi_core.frames.differences import Annotated, annotation_of, quoted
from dqi_core.frames.parse import Parse
from dqi_core.workspace.corrections import ParsedQuestion, parsed_questions
from dqi_core.workspace.datasets import pairs_of, questions_in

MEASURES = {
    "targets": "F1 on targets",
    "frames": "κ on the frames of shared targets",
    "roles": "F1 on the roles of shared frames",
}
_DRAWS, _DRAWS_AT_ONCE = 1_000, 100
_MOST_CONFUSIONS = 20

Counts = Counter[tuple[str, str]]  # by what is counted, and the frame that it is counted for
Confusion = tuple[str, str, str]  # the level, and what each of the two people said


class Figure(NamedTuple):
    """A measure with its 95% interval, and the number of items that it rests on."""

    value: float | None = None
    interval: tuple[float, float] | None = None
    items: int = 0


@dataclass(frozen=True)
class ParseAgreement:
    """The figures for the questions that two or more people have parsed."""

    parses: dict[str, int]  # how many each person has made
    questions: int
    disputed: list[str]  # the texts on which people differ, adjudicated or not
    unadjudicated: list[str]
    figures: dict[str, Figure]  # by the keys of MEASURES
    confusions: pd.DataFrame  # the commonest first
    notes: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        """Who has parsed how much, and how much is disputed."""
        if not self.parses:
            return "Nobody has parsed a question so far, and agreement takes two people."
        people = ", ".join(f"{who} {number:,}" for who, number in self.parses.items())
        if not self.questions:
            return f"Parses so far: {people}. Agreement takes a question that two people parsed."
        return (
            f"Parses so far: {people}. Two or more people parsed "
            f"{count(self.questions, 'question')}, and differ on {len(self.disputed):,}, with "
            f"{len(self.unadjudicated):,} still to adjudicate."
        )

    def cells(self) -> pd.DataFrame:
        """The figures, formatted to be shown."""
        rows = [
            (
                MEASURES[name],
                "undefined" if value is None else f"{value:.3f}",
                "" if interval is None else f"{interval[0]:.2f} to {interval[1]:.2f}",
                f"{items:,}",
            )
            for name, (value, interval, items) in self.figures.items()
        ]
        return pd.DataFrame(rows, columns=["measure", "value", "95% interval", "items"])

    def to_dict(self) -> dict[str, Any]:
        """What `dqi corrections agreement --json` prints."""
        return {
            "questions": self.questions,
            "disputed": self.disputed,
            "unadjudicated": self.unadjudicated,
            **{name: figure.value for name, figure in self.figures.items()},
            "intervals": {name: figure.interval for name, figure in self.figures.items()},
            "confusions": self.confusions.to_dict("records"),
            "parses": self.parses,
            "notes": self.notes,
        }


def parsed_in(data: str) -> dict[str, ParsedQuestion]:
    """Those of a data set's questions that somebody has parsed."""
    questions = parsed_questions()
    texts = questions.keys() & questions_in(pairs_of(data)) if questions else set()
    return {text: questions[text] for text in texts}


def parse_agreement(data: str | None = None, people: Collection[str] = ()) -> ParseAgreement:
    """Measure the agreement on a data set's questions, or on all. `people` chooses whose."""
    questions = parsed_questions() if data is None else parsed_in(data)
    parses: Counter[str] = Counter()
    confusions: dict[Confusion, list[str]] = {}
    counts, disputed = [], []
    for text, found in sorted(questions.items()):
        own = {who: found.own[who] for who in sorted(found.own) if not people or who in people}
        parses.update(own.keys())
        if len(own) < 2:
            continue
        twos = list(combinations(own.values(), 2))
        counts.append(sum((_counts(*two) for two in twos), Counts()))
        for confusion in (each for two in twos for each in _confusions(*two)):
            confusions.setdefault(confusion, []).append(text)
        if len(set(map(annotation_of, own.values()))) > 1:
            disputed.append(text)
    figures, notes = _figures(counts), []
    if (kappa := figures["frames"].value) is not None and kappa < 0:
        notes.append(f"κ is {kappa:.3f}, which is worse than chance, and is reported as 0.")
        figures["frames"] = figures["frames"]._replace(value=0.0)
    rows = [(*confusion, len(texts), texts[0]) for confusion, texts in confusions.items()]
    rows = sorted(rows, key=lambda row: -row[3])[:_MOST_CONFUSIONS]
    return ParseAgreement(
        dict(sorted(parses.items())),
        len(counts),
        disputed,
        [text for text in disputed if questions[text].is_open],
        figures,
        pd.DataFrame(rows, columns=["level", "one", "other", "times", "example"]),
        notes,
    )


def _shared_targets(first: Parse, second: Parse) -> Iterator[tuple[Annotated, Annotated]]:
    """Both people's frame for each target that both marked. Of several, one they share is taken."""
    ones, others = sorted(annotation_of(first)), sorted(annotation_of(second))
    for target in sorted({one.target for one in ones} & {other.target for other in others}):
        twos = [(a, b) for a in ones for b in others if a.target == b.target == target]
        yield max(twos, key=lambda two: two[0].frame == two[1].frame)


def _counts(first: Parse, second: Parse) -> Counts:
    counts = Counts()
    for parse in (first, second):
        counts["targets", ""] += len({found.target for found in annotation_of(parse)})
    for one, other in _shared_targets(first, second):
        counts.update([("shared targets", ""), ("first", one.frame), ("second", other.frame)])
        if one.frame == other.frame:
            counts["shared frames", ""] += 1
            counts["roles", ""] += len(one.roles) + len(other.roles)
            counts["shared roles", ""] += len(one.roles & other.roles)
    return counts


def _confusions(first: Parse, second: Parse) -> Iterator[Confusion]:
    for parse, rival in ((first, second), (second, first)):
        marked = {found.target for found in annotation_of(rival)}
        for found in sorted(annotation_of(parse)):
            if found.target not in marked:
                yield "target", f"{quoted(found.target, parse).lower()}: {found.frame}", "no target"
    for one, other in _shared_targets(first, second):
        if one.frame != other.frame:
            yield "frame", min(one.frame, other.frame), max(one.frame, other.frame)
        else:
            yield from _role_confusions(one, other)


def _role_confusions(one: Annotated, other: Annotated) -> Iterator[Confusion]:
    """Two names for the same words, two fillers for one name, or a role that only one marked."""
    theirs = sorted(other.roles - one.roles)
    for role in sorted(one.roles - other.roles):
        same_words = [rival for rival in theirs if role.words and rival.words == role.words]
        rivals = same_words or [rival for rival in theirs if rival.name == role.name]
        if not rivals:
            yield "role", f"{one.frame}.{role.name}", "not marked"
            continue
        theirs.remove(rivals[0])
        a, b = sorted(f"{one.frame}.{r.name} {r.null}".strip() for r in (role, rivals[0]))
        yield "role", a, "other words" if a == b else b
    for role in theirs:
        yield "role", f"{one.frame}.{role.name}", "not marked"


def _figures(questions: list[Counts]) -> dict[str, Figure]:
    if not questions:
        return dict.fromkeys(MEASURES, Figure())
    from sklearn.feature_extraction import DictVectorizer

    vectorizer = DictVectorizer(sort=False)
    table = vectorizer.fit_transform([{("questions", ""): 1, **counts} for counts in questions])
    rng, size = np.random.default_rng(0), len(questions)
    # The first row of weights is the questions as they are.
    sums = [np.ones((1, size)) @ table]
    for _ in range(_DRAWS // _DRAWS_AT_ONCE):
        sums.append(rng.multinomial(size, np.full(size, 1 / size), _DRAWS_AT_ONCE) @ table)
    totals = dict(zip(vectorizer.feature_names_, np.vstack(sums).T, strict=True))
    figures = {}
    for name, (values, items) in _measures(totals).items():
        if np.isnan(values[0]):
            figures[name] = Figure()
            continue
        low, high = np.nanpercentile(values[1:], [2.5, 97.5]).tolist()
        figures[name] = Figure(float(values[0]), (low, high) if size > 1 else None, int(items))
    return figures


def _measures(
    totals: dict[tuple[str, str], NDArray[np.float64]],
) -> dict[str, tuple[NDArray[np.float64], float]]:
    """Each measure for each draw, and its number of items. With nothing to differ on, it is 1."""

    def total(what: str, frame: str = "") -> NDArray[np.float64]:
        return totals.get((what, frame), np.zeros(_DRAWS + 1))

    def f1(shared: NDArray[np.float64], marked: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.where(marked > 0, 2 * shared / marked, 1.0)

    targets, frames, roles = (total(f"shared {what}") for what in MEASURES)
    with np.errstate(divide="ignore", invalid="ignore"):
        names = [frame for what, frame in totals if what == "first"]
        chance = sum(total("first", name) * total("second", name) for name in names) / targets**2
        kappa = np.where(chance == 1, 1.0, (frames / targets - chance) / (1 - chance))
        on_roles = np.where(frames > 0, f1(roles, total("roles")), np.nan)
        return {
            "targets": (f1(targets, total("targets")), total("targets")[0] - targets[0]),
            "frames": (kappa, targets[0]),
            "roles": (on_roles, total("roles")[0] - roles[0]),
        }
