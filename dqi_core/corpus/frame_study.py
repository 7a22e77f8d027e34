"""The frames of a set of pairs. Each table is made when first asked for."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property, partial

import pandas as pd

from dqi_core.corpus.alternations import alternation_table, kind_table
from dqi_core.corpus.concordance import FrameUses, Use, frameless_words
from dqi_core.corpus.filters import SearchableTraits
from dqi_core.corpus.frame_matches import mismatch_ranking, outcomes
from dqi_core.corpus.search.index import SearchIndex
from dqi_core.corpus.search.stored import parsed_index
from dqi_core.frames.lexicon import ENTITY_TYPES, bundled_lexicon
from dqi_core.matching.facts import FactTables
from dqi_core.matching.traits import Traits, leaks_label
from dqi_core.pipeline.selection import Selection
from dqi_core.pipeline.stored_facts import fill_facts, has_facts, read_facts
from dqi_core.pipeline.workers import chunks_of
from dqi_core.workspace.corrections import corrections_state
from dqi_core.workspace.datasets import has_any_of, own_categories, questions_in

_READ_UNASKED = 12_000  # parsed pairs: about ten seconds' work


class FrameStudy:
    """What the stored facts say about the frames in a table of pairs."""

    def __init__(self, pairs: pd.DataFrame, selection: Selection) -> None:
        """Of those pairs whose facts are stored."""
        self._source, self._selection = selection.parse_source, selection
        self.pairs = pairs[has_facts(pairs, self._source)]
        self._facts = partial(read_facts, self.pairs, self._source)
        self._last_uses: dict[str, FrameUses] = {}
        self._last_matches: dict[str, tuple[pd.DataFrame, pd.DataFrame]] = {}
        self._last_index: tuple[object, SearchIndex] | None = None

    @classmethod
    def within_seconds(
        cls, pairs: pd.DataFrame, selection: Selection, *, at_least: int
    ) -> "FrameStudy":
        """With the pairs that are parsed already, if they are few, and more to make `at_least`."""
        source = selection.parse_source
        lacking = pairs[~has_facts(pairs, source)].sort_values("pair_id")
        parsed = lacking.iloc[:0]
        if len(lacking) <= _READ_UNASKED:
            unparsed = source.unparsed(questions_in(lacking))
            parsed = lacking[~has_any_of(lacking, unparsed)]
        rest = lacking.drop(parsed.index)
        more = rest.iloc[: max(0, at_least - len(pairs) + len(rest))]
        fill_facts(pd.concat([parsed, more]), source)
        return cls(pairs, selection)

    @cached_property
    def traits(self) -> Traits:
        categories = own_categories(self._selection.data)
        columns = [c for c in categories if not leaks_label(c, self.pairs)]
        return SearchableTraits(self.pairs, self._facts("traits"), columns, self.search_index)

    @cached_property
    def frames(self) -> list[str]:
        """Those in use, the commonest first, and the types of entity last."""
        counts = self._targets["frame"].value_counts(sort=False)
        return sorted(counts.index[counts > 0], key=lambda f: (f in ENTITY_TYPES, -counts[f]))

    @cached_property
    def matches(self) -> pd.DataFrame:
        return self._tables.by_pair(self._facts("matches"))

    @cached_property
    def ranking(self) -> pd.DataFrame:
        return mismatch_ranking(self.matches)

    @cached_property
    def frameless_words(self) -> pd.DataFrame:
        """A table of the words that evoke no frame in these questions."""
        return frameless_words(self._tables.by_question(self._facts("words")))

    @cached_property
    def alternation_rows(self) -> pd.DataFrame:
        return self._tables.by_pair(self._facts("alternations"))

    @cached_property
    def alternations(self) -> pd.DataFrame:
        return alternation_table(self.alternation_rows, self.pairs)

    @cached_property
    def alternation_kinds(self) -> pd.DataFrame:
        return kind_table(self.alternation_rows)

    def search_index(self) -> SearchIndex:
        """A search always reads the corrected parses, so it finds the same pairs on every page."""
        state = corrections_state()
        if self._last_index is None or self._last_index[0] != state:
            source = replace(self._selection, corrections=True).parse_source
            self._last_index = state, parsed_index(self.pairs, source)
        return self._last_index[1]

    def search(self, query: str) -> list[str]:
        """Frames by name, by lexical unit, or by a word that evokes them here.

        Whole-word matches come before parts of names, and used frames before the others.
        """
        wanted = _joined(query)
        frames = list(dict.fromkeys([*self.frames, *bundled_lexicon().frames]))
        named = [frame for frame in frames if frame.lower() == wanted]
        evoked = [f for f in frames if wanted and f in self._evoked_by.get(wanted, ())]
        return list(dict.fromkeys(named + evoked + [f for f in frames if wanted in f.lower()]))

    def uses(self, frame: str) -> FrameUses:
        """The uses of one frame in these questions. The last frame asked for is cached."""
        found = self._last_uses.get(frame) or self._uses(frame)
        self._last_uses = {frame: found}
        return found

    def matches_of(self, frame: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        """One frame's `outcomes`, and its pairs with their "frame match". The last is cached."""
        found = self._last_matches.get(frame) or self._matches_of(frame)
        self._last_matches = {frame: found}
        return found

    def _matches_of(self, frame: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        rows = self.matches[self.matches["frame"] == frame]
        pairs = self.pairs.loc[rows.index].assign(**{"frame match": rows["match"]})
        return outcomes(rows, frame), pairs

    def _uses(self, frame: str) -> FrameUses:
        numbers = self._targets.loc[self._targets["frame"] == frame, "question"].unique()
        texts = self._tables.questions[numbers].tolist()
        return FrameUses(
            Use(text, found)
            for rows in chunks_of(len(texts))  # so that only this frame stays in memory
            for text, parse in self._source.parses(texts[rows.start : rows.stop]).items()
            for found in parse.frames
            if found.frame == frame
        )

    @cached_property
    def _tables(self) -> FactTables:
        return FactTables(self.pairs)

    @cached_property
    def _targets(self) -> pd.DataFrame:
        return self._tables.by_question(self._facts("targets")).dropna(subset="frame")

    @cached_property
    def _evoked_by(self) -> dict[str, set[str]]:
        words = self._targets[["frame", "target"]].drop_duplicates().to_numpy().tolist()
        for frame, entry in bundled_lexicon().frames.items():
            for unit in entry.lexical_units:
                lemma = unit.rpartition(".")[0].partition(" [")[0].partition(" (")[0]
                words += [(frame, unit), (frame, lemma)]
        frames = defaultdict(set)
        for frame, word in words:
            frames[_joined(word)].add(frame)
        return frames


def _joined(words: str) -> str:
    return "_".join(words.lower().split())
