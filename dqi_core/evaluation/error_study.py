"""A pipeline's errors by kind of pair: the slices that are found or saved, and the tags."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from dqi_core.base.front_end import option
from dqi_core.base.progress import Progress
from dqi_core.base.wording import p_value
from dqi_core.corpus.filters import OUTCOME_TAGS, PairFilter, with_tags
from dqi_core.corpus.frame_study import FrameStudy
from dqi_core.evaluation.cautions import cautions
from dqi_core.evaluation.ensemble import subject, surest_first
from dqi_core.evaluation.labelled_scores import labelled_scores
from dqi_core.evaluation.saved_slices import saved_slices
from dqi_core.evaluation.slice_search import Mask, Slice, find_slices, recounted
from dqi_core.matching.facts import SCHEMA
from dqi_core.matching.traits import TAGS, Traits, leaks_label, traits_of_texts
from dqi_core.pipeline.metrics import mcnemar, wilson
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.selection import PairInput
from dqi_core.pipeline.stored_facts import fill_facts, has_facts
from dqi_core.pipeline.workers import chunks_of
from dqi_core.workspace.catalogue import is_live
from dqi_core.workspace.datasets import categories_in, texts_in

_PARSED_UNASKED = 1_000  # pairs, for a table of predictions

_FEW_PAIRS = 100  # pairs


@dataclass(frozen=True)
class ErrorStudy:
    """A pipeline's errors, by kind of pair. `scored` holds only pairs that `traits` knows."""

    pipeline: Pipeline
    scored: ScoredPairs
    traits: Traits
    notes: list[str]
    earlier: tuple[Slice, ...] | None = None  # found at another α or threshold, to save a search

    @classmethod
    def of(
        cls, pipeline: Pipeline, scored: ScoredPairs, traits: Traits, notes: list[str]
    ) -> "ErrorStudy":
        """The study of those scored pairs that `traits` knows."""
        if not scored.ready.index.equals(traits.index):
            scored = replace(scored, table=scored.table[scored.table.index.isin(traits.index)])
        return cls(pipeline, scored, traits, notes)

    @cached_property
    def slices(self) -> list[Slice]:
        """The slices with unusually many errors, or the earlier ones counted again."""
        labelled, wrong = self.scored.labelled, ~self.scored.right("p").to_numpy()
        if self.earlier is not None:
            return recounted(self.earlier, labelled, wrong, self.traits)
        return find_slices(labelled, wrong, self.traits)

    @property
    def found(self) -> dict[str, PairFilter]:
        """A filter for each slice that the search found, by the slice's name."""
        return {found.name: PairFilter(traits=found.traits) for found in self.slices}

    @property
    def tagged(self) -> dict[str, PairFilter]:
        """A filter for each tag, by the tag's name."""
        tags = [*TAGS, *OUTCOME_TAGS]
        return {tag: PairFilter(traits=(f"tag:{tag}",)) for tag in tags}

    @property
    def saved(self) -> dict[str, PairFilter]:
        """The slices that people have kept for the pipeline's data set."""
        return saved_slices(self.pipeline.data) if self.pipeline.data else {}

    def pairs(self, wanted: PairFilter) -> pd.DataFrame:
        """The scored pairs that pass the filter."""
        return wanted.apply(self.scored, self.traits)

    def listed(self, wanted: PairFilter, *, only_errors: bool) -> pd.DataFrame:
        """The pairs that pass, with their tags, those of which the model is surest first."""
        pairs, inside = self.scored.ready, self._inside(wanted)
        if only_errors:
            inside = inside & (pairs["prediction"] != pairs["label"]).to_numpy(bool, na_value=False)
        rows = surest_first(pairs["p"].to_numpy(), self.scored.threshold, inside)
        return with_tags(pairs.take(rows), self.scored, self.traits)

    def table(self, filters: dict[str, PairFilter]) -> pd.DataFrame:
        """A row of error rates for each filter that has labelled pairs."""
        labelled = self.scored.ready["label"].notna().to_numpy()
        masks = {name: self._inside(wanted)[labelled] for name, wanted in filters.items()}
        return by_slice(self.scored, masks)

    def _inside(self, wanted: PairFilter) -> Mask:
        """Which ready pairs pass. Traits alone need no copy of the pairs, which may be many."""
        if wanted != PairFilter(traits=wanted.traits):
            return self.scored.ready.index.isin(self.pairs(wanted).index)
        outcomes = {f"tag:{tag}": holds for tag, holds in OUTCOME_TAGS.items()}
        inside = self.traits.having(set(wanted.traits) - outcomes.keys())
        for trait in outcomes.keys() & wanted.traits:
            inside = inside & outcomes[trait](self.scored).to_numpy()
        return inside


def error_study(
    pipeline: Pipeline, pairs: PairInput, progress: Progress, *, frames: bool | None = None
) -> ErrorStudy:
    """Score the labelled pairs, and find the kinds of pair that the pipeline gets wrong.

    frames: Whether to parse the pairs, so that a slice can be a frame or a role. By default they
        are parsed, unless a table of predictions would have to wait long for that.
    """
    scored, source = labelled_scores(pipeline, pairs, progress), pipeline.corrected_source
    notes = cautions(pipeline, pairs, scored)
    if frames is None:
        live = any(map(is_live, pipeline.names))
        frames = live or (~has_facts(scored.ready, source)).sum() <= _PARSED_UNASKED
    traits = traits_of(scored.ready, pipeline, progress, frames=frames)
    return ErrorStudy.of(pipeline, scored, traits, notes if frames else [*notes, _without_frames()])


def traits_of(
    pairs: pd.DataFrame, pipeline: Pipeline, progress: Progress, *, frames: bool
) -> Traits:
    """What the pairs can be sliced by. Only with `frames` are they parsed for it."""
    if not frames:
        return text_traits(pairs, categories_in(pairs), progress)
    fill_facts(pairs, pipeline.corrected_source, progress)
    return FrameStudy(pairs, pipeline.corrected_source).traits


def by_slice(scored: ScoredPairs, slices: Mapping[str, NDArray[np.bool_]]) -> pd.DataFrame:
    """Return a row of error rates for each slice that has pairs.

    slices: A mask of the labelled pairs, by the slice's name.

    A row has the blend's error rate with its interval, each model's error rate, the pairs that only
    one model gets right, and McNemar's p for those.
    """
    gbdt, neural, blend = (scored.right(c).to_numpy() for c in ("p_gbdt", "p_neural", "p"))
    rows = []
    for name, inside in slices.items():
        if n := np.count_nonzero(inside):
            g, r = gbdt & inside, neural & inside
            errors, *only = (int(np.count_nonzero(m)) for m in (inside & ~blend, g & ~r, r & ~g))
            alone = (1 - np.count_nonzero(right) / n for right in (g, r))
            rates = errors / n, *map(float, wilson(errors, n)), *alone
            rows.append((name, n, *rates, *only, mcnemar(*only)))
    columns = "name n error_rate low high gbdt neural only_gbdt only_neural mcnemar"
    return pd.DataFrame(rows, columns=columns.split())


def _without_frames() -> str:
    return (
        "The questions are not parsed yet, so these slices come from their words, lengths and "
        f"columns alone. To search by frame, role and entity too, add {option('frames')}. Parsing "
        "is slow the first time, and is kept."
    )


def text_traits(pairs: pd.DataFrame, columns: Iterable[str], progress: Progress) -> Traits:
    """The traits that can be told without parsing the pairs."""
    parts = []
    for rows in chunks_of(len(pairs)):
        found = [traits_of_texts(*pair) for pair in texts_in(pairs.iloc[rows.start : rows.stop])]
        parts.append(pa.array(found, SCHEMA.field("traits").type))
        progress("Reading words", rows.stop, len(pairs))
    usable = [column for column in columns if not leaks_label(column, pairs)]
    return Traits(pairs, pa.chunked_array(parts).combine_chunks(), usable)


def slices_summary(study: ErrorStudy) -> str:
    """Say how many errors there are, and which slice stands out most."""
    right = study.scored.right("p")
    opening = (
        f"{subject(study.pipeline)} is wrong on {(~right).sum():,} "
        f"of {len(right):,} labelled pairs ({1 - right.mean():.1%})."
    )
    if not study.slices:
        few = " So few pairs seldom show one." if len(right) < _FEW_PAIRS else ""
        return f"{opening} No kind of pair has more errors than its labels explain.{few}"
    worst = study.slices[0]
    return f"{opening} The clearest weak spot: {worst.name}, with {worst.error_rate:.1%} wrong."


def slice_cells(table: pd.DataFrame, pipeline: Pipeline) -> pd.DataFrame:
    """The rows of `ErrorStudy.table` as text."""
    percent = "{:.1%}".format
    cells = {
        "slice": table["name"],
        "pairs": table["n"].map("{:,}".format),
        "wrong": table["error_rate"].map(percent),
        "95% interval": list(map("{:.1%} to {:.1%}".format, table["low"], table["high"])),
    }
    if not pipeline.alone:
        gbdt, neural = pipeline.names
        cells |= {
            f"{gbdt} wrong": table["gbdt"].map(percent),
            f"{neural} wrong": table["neural"].map(percent),
            "fixes / breaks": list(
                map("{:,} / {:,}".format, table["only_neural"], table["only_gbdt"])
            ),
            "McNemar's p": table["mcnemar"].map(p_value),
        }
    return pd.DataFrame(cells)
