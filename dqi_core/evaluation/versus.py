"""Two models on the same pairs: which is the better, on which pairs, and in which slices."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isnan
from typing import Any

import numpy as np
import pandas as pd

from dqi_core.base.errors import DqiError, unknown
from dqi_core.base.front_end import advice, option
from dqi_core.base.progress import Progress, silent
from dqi_core.base.wording import count, p_value, probability
from dqi_core.behaviour.checking import Check, check_if_live
from dqi_core.behaviour.generating import suite_for
from dqi_core.corpus.filters import PairFilter
from dqi_core.evaluation.cautions import model_cautions
from dqi_core.evaluation.ensemble import surest_first
from dqi_core.evaluation.error_study import ErrorStudy, traits_of
from dqi_core.evaluation.figures import TITLES, Estimate, Resampler, figures_of, in_words
from dqi_core.evaluation.labelled_scores import labelled_scores
from dqi_core.matching.traits import TAGS, Traits
from dqi_core.pairs.labels import LABEL_NAMES
from dqi_core.pipeline.metrics import mcnemar
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.presets import PRESETS
from dqi_core.pipeline.scored import ScoredPairs, Thresholds
from dqi_core.pipeline.scorers import Model
from dqi_core.pipeline.selection import PairInput
from dqi_core.workspace import models

_FIGURES = TITLES | {"f1": "F1", "log_loss": "log loss"}
_SIGNIFICANT = 0.05
_MOST_SLICES = 10
_MOST_IN_JSON = 100  # pairs of each list


@dataclass(frozen=True, eq=False)
class Versus:
    """A model beside a rival, on the labelled pairs that both have scored.

    The model *fixes* a pair that only it gets right, and *breaks* one that only the rival does.
    Each difference is the model's figure less the rival's.
    """

    pipeline: Pipeline = field(repr=False)
    rival: Pipeline = field(repr=False)
    _both: ScoredPairs = field(repr=False)  # the rival's P is p_gbdt, and the model's p_neural
    notes: list[str]
    slices: pd.DataFrame | None = field(default=None, repr=False)  # these two come from `in_full`
    checks: tuple[Check, Check] | None = field(default=None, repr=False)

    @classmethod
    def of(
        cls, pipeline: Pipeline, scored: ScoredPairs, rival: Pipeline, theirs: ScoredPairs
    ) -> "Versus":
        """Compare two pipelines' scores for the same table of pairs."""
        ours = scored.labelled
        table = ours.assign(p_gbdt=theirs.labelled["p"], p_neural=ours["p"])
        table = table.dropna(subset="p_gbdt").drop(columns=["p", "prediction"])
        if table.empty:
            raise DqiError(
                f"No labelled pair has a score from both {title_of(pipeline)} and "
                f"{title_of(rival)}. Check that their predictions are for these pairs."
            )
        notes = model_cautions(rival, table)
        if len(table) < max(len(ours), len(theirs.labelled)):
            notes.append(
                f"The two are compared on the {count(len(table), 'pair')} that both have scored."
            )
        if title_of(pipeline) == title_of(rival) and table["p_gbdt"].equals(table["p_neural"]):
            how = advice(
                command=f"Choose the first with {option('model')}.",
                page="Choose another, here or in the sidebar.",
            )
            notes.append(f"Both sides are {title_of(rival)}. {how}".strip())
        both = ScoredPairs(table, 1.0, Thresholds(theirs.threshold, scored.threshold))
        return cls(pipeline, rival, both, notes)

    @property
    def titles(self) -> tuple[str, str]:
        """What to call the model and the rival."""
        ours, theirs = title_of(self.pipeline), title_of(self.rival)
        if ours != theirs:
            return ours, theirs
        if self.pipeline.threshold == self.rival.threshold:
            return ours, f"the other {theirs}"
        return f"{ours} at {self.pipeline.threshold:g}", f"{theirs} at {self.rival.threshold:g}"

    @cached_property
    def fixed(self) -> pd.DataFrame:
        """The pairs that only the model gets right, with its `p` and the rival's `p_versus`."""
        return self._only_right("p_neural", "p_gbdt")

    @cached_property
    def broken(self) -> pd.DataFrame:
        """The pairs that only the rival gets right, with the same columns."""
        return self._only_right("p_gbdt", "p_neural")

    @property
    def p(self) -> float:
        """McNemar's exact p, for the difference in accuracy."""
        return mcnemar(len(self.fixed), len(self.broken))

    @cached_property
    def figures(self) -> dict[str, tuple[Estimate, Estimate, Estimate]]:
        """For each figure: the model's, the rival's, and their paired difference."""
        resampler = Resampler(self._both.labelled)
        ours, theirs = (self._estimates(column, resampler) for column in ("p_neural", "p_gbdt"))
        return {key: (ours[key], theirs[key], ours[key].minus(theirs[key])) for key in _FIGURES}

    @property
    def summary(self) -> str:
        """One sentence on whether the difference is more than chance."""
        (ours, theirs), fixed, broken = self.titles, len(self.fixed), len(self.broken)
        pairs = count(len(self._both.labelled), "pair")
        if not fixed + broken:
            return f"On all {pairs}, {ours} and {theirs} give the same verdict."
        lead = self.figures["accuracy"][2]
        if self.p >= _SIGNIFICANT:
            finding = "which could be chance"
        elif lead.low <= 0 <= lead.high:  # McNemar's test takes every pair as independent
            finding = "which could be chance, since many of them share a question"
        else:
            finding = f"so {ours if fixed > broken else theirs} is right more often, beyond chance"
        return (
            f"Against {theirs}, {ours} fixes {fixed:,} of {pairs} and breaks {broken:,}, {finding} "
            f"(McNemar's p {'' if self.p < 0.001 else '= '}{p_value(self.p)})."
        )

    def in_full(self, pairs: PairInput, progress: Progress = silent) -> "Versus":
        """Add the slices and, if both models can score new pairs, the behavioural tests."""
        sides = self.pipeline, self.rival
        parsed = any(model.reads_frames for side in sides for model in side.models())
        traits = traits_of(self._both.ready, self.pipeline, progress, frames=parsed)
        found = replace(self, slices=self.slices_among(traits))
        if suite := suite_for(pairs, sides, progress):
            ours, theirs = (check_if_live(side, suite, progress) for side in sides)
            if ours and theirs:
                return replace(found, checks=(ours, theirs))
        return found

    def slices_among(self, traits: Traits) -> pd.DataFrame:
        """The slices in which one of the two is right more often, the clearest first.

        The candidates are the tags, the saved slices, and the weak spots of each of the two.
        """
        study = ErrorStudy.of(self.pipeline, self._both, traits, [])
        of_rival = replace(study, scored=study.scored.at(0, None))
        tags = {tag: PairFilter(traits=(f"tag:{tag}",)) for tag in TAGS}
        table = study.table(tags | study.saved | study.found | of_rival.found)
        names = {"only_neural": "fixed", "only_gbdt": "broken", "mcnemar": "p"}
        table = table.rename(columns=names)[["name", "n", *names.values()]]
        return table[table["p"] < _SIGNIFICANT].sort_values("p", kind="stable")[:_MOST_SLICES]

    def to_dict(self) -> dict[str, Any]:
        """The `versus` of `dqi evaluate --json`."""
        figures = {key: _figure_dict(*estimates) for key, estimates in self.figures.items()}
        return {
            "model": title_of(self.rival),
            "n": len(self._both.labelled),
            "threshold": self.rival.threshold,
            "fixed": len(self.fixed),
            "broken": len(self.broken),
            "p": self.p,
            "summary": self.summary,
            "difference": {key: figure["difference"] for key, figure in figures.items()},
            "interval": {key: figure["interval"] for key, figure in figures.items()},
            **figures,
            "by_label": self._by_label().to_dict("records"),
            "fixed_pairs": _first_records(self.fixed),
            "broken_pairs": _first_records(self.broken),
            "slices": [] if self.slices is None else self.slices.to_dict("records"),
            "behaviour": self._tests().to_dict("records") if self.checks else None,
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        """The comparison as tables of text, by title. One that would be empty is left out."""
        found = {"The figures": self.cells(), "By label": self.label_cells()}
        if self.slices is not None and len(self.slices):
            found["The slices where they differ"] = difference_cells(self.slices, "slice")
        if self.checks:
            tests = self._tests()
            cells = {"test": tests["name"], "pairs": tests["n"].map("{:,}".format)}
            for title, column in zip(self.titles, ("model", "versus"), strict=True):
                cells[title] = tests[column].map("{:.0%}".format)
            found["The share of behavioural tests failed"] = pd.DataFrame(cells)
        return found

    def pair_tables(self, most: int) -> dict[str, pd.DataFrame]:
        """The surest errors of each of the two that the other avoids, by label, as text."""
        found, (ours, theirs) = {}, self.titles
        for title, pairs in ((ours, self.fixed), (theirs, self.broken)):
            for label in sorted(set(pairs["label"]), reverse=True):
                own = pairs[pairs["label"] == label]
                cells = {
                    "question 1": own["question1"],
                    "question 2": own["question2"],
                    f"P by {ours}": own["p"].map(probability),
                    f"P by {theirs}": own["p_versus"].map(probability),
                }
                heading = f"Only {title} is right: {count(len(own), 'pair')} labelled"
                found[f"{heading} {LABEL_NAMES[label]}"] = pd.DataFrame(cells)[:most]
        return found

    def cells(self) -> pd.DataFrame:
        """Each figure of the two as text, with the difference and its 95% interval."""
        rows = []
        for key, (ours, theirs, lead) in self.figures.items():
            ends = (_difference(key, end) for end in (lead.low, lead.high))
            interval = "–" if isnan(lead.value) else " to ".join(ends)
            values = (in_words(key, estimate.value) for estimate in (ours, theirs))
            rows.append([_FIGURES[key], *values, _difference(key, lead.value), interval])
        return pd.DataFrame(rows, columns=["figure", *self.titles, "difference", "95% interval"])

    def label_cells(self) -> pd.DataFrame:
        """How many pairs of each label the model fixes and breaks, as text."""
        return difference_cells(self._by_label(), "label")

    def _only_right(self, right: str, wrong: str) -> pd.DataFrame:
        both = self._both
        wanted = both.right(right) & ~both.right(wrong)
        rows = surest_first(both.labelled[wrong].to_numpy(), both.threshold_of(wrong), wanted)
        pairs = both.labelled.take(rows).rename(columns={"p_gbdt": "p_versus"})
        return pairs[["question1", "question2", "label", "p", "p_versus"]]

    def _estimates(self, column: str, resampler: Resampler) -> dict[str, Estimate]:
        labels = self._both.labelled["label"].to_numpy(bool)
        p, threshold = self._both.labelled[column].to_numpy(), self._both.threshold_of(column)
        called, sums = p > threshold, resampler.sums
        f1 = 2 * sums(called & labels) / (sums(called) + sums(labels)).clip(min=1)
        losses = -np.log(np.where(labels, p, 1 - p).clip(np.finfo(float).eps))
        log_loss = sums(losses) / sums(np.ones(len(p)))
        found = figures_of("", p, threshold, labels, resampler).estimates
        return found | {"f1": Estimate.of(f1), "log_loss": Estimate.of(log_loss)}

    def _by_label(self) -> pd.DataFrame:
        rows = []
        for label in (1, 0):
            tables = self._both.labelled, self.fixed, self.broken
            n, fixed, broken = (int((table["label"] == label).sum()) for table in tables)
            rows.append((LABEL_NAMES[label], n, fixed, broken, mcnemar(fixed, broken)))
        return pd.DataFrame(rows, columns=["name", "n", "fixed", "broken", "p"])

    def _tests(self) -> pd.DataFrame:
        """A row for each behavioural test: name, n, and the failure rates `model` and `versus`."""
        assert self.checks
        ours, theirs = (check.tests.set_index("name") for check in self.checks)
        rates = ours[["n"]].assign(model=ours["failure_rate"], versus=theirs["failure_rate"])
        return rates.reset_index()


def versus(
    pipeline: Pipeline, scored: ScoredPairs, rival: Pipeline, pairs: PairInput, progress: Progress
) -> Versus:
    """Score the labelled pairs with the rival too, and compare the two in every way.

    `scored` has the pipeline's own scores.
    """
    theirs = labelled_scores(rival, pairs, progress)
    return Versus.of(pipeline, scored, rival, theirs).in_full(pairs, progress)


def rival_of(pipeline: Pipeline, rival: Model | Pipeline) -> Pipeline:
    """The pipeline for a preset's name or a model. It reads the same parses as `pipeline`.

    It keeps its own α and threshold. A model that has a preset's name is taken as the model.
    """
    if isinstance(rival, Pipeline):
        return rival
    parses = {
        "corrections": pipeline.corrections,
        "data": pipeline.data,
        "imported_parses": pipeline.imported_parses,
    }
    if not isinstance(rival, str) or rival in models.names():
        return Pipeline(model=rival).replace(**parses)
    if rival not in PRESETS:
        raise unknown("model or preset", rival, [*PRESETS, *models.names()])
    return Pipeline(rival).replace(**parses)


def title_of(pipeline: Pipeline) -> str:
    """What to call a pipeline beside another: its one model, its preset, or its two models."""
    if pipeline.alone:
        return pipeline.names[0]
    if (preset := pipeline.preset) and preset.alpha == pipeline.alpha:
        return preset.name
    return f"{preset.name if preset else ' with '.join(pipeline.names)} at α = {pipeline.alpha:g}"


def difference_cells(table: pd.DataFrame, what: str) -> pd.DataFrame:
    """A table of name, n, fixed, broken and p, as text. `what` heads the names."""
    counts = {"pairs": "n", "fixed": "fixed", "broken": "broken"}
    cells = {title: table[column].map("{:,}".format) for title, column in counts.items()}
    return pd.DataFrame({what: table["name"], **cells, "McNemar's p": table["p"].map(p_value)})


def _difference(key: str, value: float) -> str:
    """A difference of two shares is in points."""
    if isnan(value):
        return "–"
    is_share = in_words(key, 0).endswith("%")
    return (f"{100 * value:+z.1f}" if is_share else f"{value:+z.3f}").replace("-", "−")


def _figure_dict(ours: Estimate, theirs: Estimate, lead: Estimate) -> dict[str, Any]:
    found = {
        "model": ours.value,
        "versus": theirs.value,
        "difference": lead.value,
        "interval": [lead.low, lead.high],
    }
    return dict.fromkeys(found) if isnan(lead.value) else found


def _first_records(pairs: pd.DataFrame) -> list[Any]:
    return pairs[:_MOST_IN_JSON].to_dict("records")
