"""What frames do across a set of pairs: their uses, matches and alternations."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

import pandas as pd

from dqi_core.base.wording import commonest
from dqi_core.corpus.filters import SearchableTraits
from dqi_core.corpus.search.index import SearchIndex
from dqi_core.corpus.survival import Survival
from dqi_core.drawing.latex import document, long_table
from dqi_core.frames.lexicon import ENTITY_TYPES, bundled_lexicon
from dqi_core.frames.parse import NULLS, Frame
from dqi_core.frames.tokens import fold
from dqi_core.matching.alternation import MEANINGS
from dqi_core.matching.facts import FactTables
from dqi_core.matching.traits import Traits, leaks_label
from dqi_core.matching.vectors import Match
from dqi_core.pipeline.metrics import wilson
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.stored_facts import fill_facts, has_facts, read_facts
from dqi_core.pipeline.workers import chunks_of
from dqi_core.workspace.datasets import categories_in, has_any_of, questions_in

_READ_UNASKED = 12_000  # parsed pairs: about ten seconds' work

KEY = ["kind", "a", "b"]


class Use(NamedTuple):
    """One occurrence of a frame, with the question that it occurs in."""

    text: str
    frame: Frame

    def fillers(self) -> dict[str, str]:
        """The words that fill each of the frame's elements, or why none do, such as INI."""
        pieces = defaultdict(list)
        for element in self.frame.elements:
            pieces[element.name].append(element.of(self.text))
        filled = {name: " … ".join(found) for name, found in pieces.items()}
        return filled | {role.name: role.null for role in self.frame.unexpressed}


class FrameUses:
    """All the uses of one frame. A question counts once, however many pairs it is in."""

    def __init__(self, uses: Iterable[Use]) -> None:
        self.uses = list(uses)
        self.questions = len({use.text for use in self.uses})
        self.units = Counter(f.lexical_unit or f.target_text(text) for text, f in self.uses)
        fillers = defaultdict[str, Counter[str]](Counter)
        for use in self.uses:
            for name, filler in use.fillers().items():
                fillers[name][filler if filler in NULLS else fold(filler)] += 1
        self.fillers = dict(sorted(fillers.items(), key=lambda item: -item[1].total()))

    def concordance(self) -> pd.DataFrame:
        """A row for each use, with a column for each element."""
        return pd.DataFrame(
            {
                "question": use.text,
                "target": use.frame.target_text(use.text),
                "lexical unit": use.frame.lexical_unit,
                "confidence": use.frame.confidence,
                **use.fillers(),
            }
            for use in self.uses
        )


class FrameStudy:
    """The frames in a table of pairs, from their stored facts. Each table is made on first use."""

    def __init__(self, pairs: pd.DataFrame, source: ParseSource) -> None:
        """Study those of the pairs whose facts are stored."""
        self._source = source
        self.pairs = pairs[has_facts(pairs, self._source)]
        self._facts = partial(read_facts, self.pairs, self._source)
        self._last_survival: dict[str | None, Survival] = {}
        self._last_uses: dict[str, FrameUses] = {}
        self._last_matches: dict[str, tuple[pd.DataFrame, pd.DataFrame]] = {}

    @classmethod
    def within_seconds(
        cls, pairs: pd.DataFrame, source: ParseSource, *, at_least: int
    ) -> "FrameStudy":
        """Make a study without a long wait, by storing the facts of only some more pairs.

        It takes those that are parsed already, unless they are many, and then parses enough others
        for the study to have `at_least` pairs.
        """
        lacking = pairs[~has_facts(pairs, source)].sort_values("pair_id")
        parsed = lacking.iloc[:0]
        if len(lacking) <= _READ_UNASKED:
            unparsed = source.unparsed(questions_in(lacking))
            parsed = lacking[~has_any_of(lacking, unparsed)]
        rest = lacking.drop(parsed.index)
        more = rest.iloc[: max(0, at_least - len(pairs) + len(rest))]
        fill_facts(pd.concat([parsed, more]), source)
        return cls(pairs, source)

    @cached_property
    def traits(self) -> Traits:
        """The pairs' traits, for filters and slices."""
        columns = [c for c in categories_in(self.pairs) if not leaks_label(c, self.pairs)]
        return SearchableTraits(
            self.pairs, self._facts("traits"), columns, lambda: self.search_index
        )

    @cached_property
    def frames(self) -> list[str]:
        """The frames in use, the commonest first, and the types of entity last."""
        counts = self._targets["frame"].value_counts(sort=False)
        return sorted(counts.index[counts > 0], key=lambda f: (f in ENTITY_TYPES, -counts[f]))

    @cached_property
    def matches(self) -> pd.DataFrame:
        return self._tables.by_pair(self._facts("matches"))

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """The frames, by how surely a mismatch means that a pair is no duplicate."""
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

    @cached_property
    def search_index(self) -> SearchIndex:
        """The index that queries on these pairs use."""
        return SearchIndex(self.pairs, self._facts)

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

    def survival(self, by: str | None) -> Survival:
        """What survives from question 1 to question 2. The last grouping asked for is cached."""
        found = self._last_survival.get(by) or Survival(self.pairs, self._facts("counterparts"), by)
        self._last_survival = {by: found}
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


def frameless_words(words: pd.DataFrame) -> pd.DataFrame:
    """For each lemma, the questions in which it is in no target, and those in which it is.

    A lemma is written as a lexical unit would be, with its part of speech: antibiotic.n.
    """
    columns = ["lemma", "suffix"]
    by_question = words.groupby([*columns, "question"])["evokes"].any()
    evokes = by_question.groupby(columns).agg(["sum", "size"])
    counts = {"evokes no frame in": evokes["size"] - evokes["sum"], "evokes one in": evokes["sum"]}
    table = pd.DataFrame(counts).reset_index().astype(dict.fromkeys(columns, str))
    names = table.pop("lemma") + ("." + table.pop("suffix")).replace(".", "")
    table.insert(0, "word", names)
    table = table[table["evokes no frame in"] > 0]
    return table.sort_values("evokes no frame in", ascending=False, kind="stable")


def without_function_words(words: pd.DataFrame) -> pd.DataFrame:
    """Those rows of `frameless_words` that are nouns, verbs, adjectives or adverbs with content."""
    from spacy.lang.en.stop_words import STOP_WORDS

    lemmas = words["word"].str.extract(r"(.+)\.(?:n|v|a|adv)$", expand=False)
    return words[lemmas.notna() & ~lemmas.isin(STOP_WORDS)]


def _joined(words: str) -> str:
    return "_".join(words.lower().split())


def _tally(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """For each group: its pairs, its distinct questions (one popular question can supply a hundred
    pairs), its labels, and the share of duplicates with its 95% interval."""
    labels = rows.groupby(by)["label"]
    questions = rows.melt(by, ["question1", "question2"]).groupby(by)["value"].nunique()
    duplicates, labelled = labels.sum().astype(int), labels.count().astype(int)
    low, high = wilson(duplicates, labelled)
    return pd.DataFrame(
        {
            "pairs": labels.size(),
            "questions": questions,
            "duplicates": duplicates,
            "non_duplicates": labelled - duplicates,
            "duplicate_share": duplicates / labelled.where(labelled > 0),
        }
    ).assign(low=low, high=high)


def outcomes(matches: pd.DataFrame, frame: str) -> pd.DataFrame:
    """One frame's `tally` by match, from matched to one side only."""
    counts = _tally(matches[matches["frame"] == frame], ["match"])
    return counts.loc[[match.value for match in Match if match.value in counts.index]]


def mismatch_ranking(matches: pd.DataFrame) -> pd.DataFrame:
    """Frames by how surely a mismatch (partial or one-sided) means "not duplicate".

    The order is by the cautious end of the interval, so that three pairs cannot top the list.
    Unless the pairs have both labels, there are only the counts, and the order is by those.
    """
    is_full = matches["match"] == Match.FULL.value
    mismatched, matched = _tally(matches[~is_full], ["frame"]), _tally(matches[is_full], ["frame"])
    ranking = pd.DataFrame(
        {
            "pairs": mismatched["pairs"],
            "questions": mismatched["questions"],
            "not_duplicate": 1 - mismatched["duplicate_share"],
            "low": 1 - mismatched["high"],
            "high": 1 - mismatched["low"],
        }
    ).join((1 - matched["duplicate_share"]).rename("not_duplicate_if_matched"))
    if matches["label"].nunique() < 2:  # the shares then say nothing of a frame
        return ranking[["pairs", "questions"]].sort_values("pairs", ascending=False, kind="stable")
    return ranking.sort_values(["low", "pairs"], ascending=False)


def alternation_table(rows: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """A row for each kind and two frames, the most distinct questions first.

    `rows` are the pairs' alternations, from `FactTables.by_pair`. The example is the shortest pair.
    """
    rows = _once_a_pair(rows, KEY)
    table, groups = _tally(rows, KEY), rows.groupby(KEY)
    words, roles = (rows[column].to_numpy() for column in ("words", "roles"))
    texts = pairs.loc[rows.index]
    examples = (texts["question1"] + " / " + texts["question2"]).to_numpy()
    members = list(map(groups.indices.__getitem__, table.index))
    table = table.assign(
        words=[commonest(words[found], 3) for found in members],
        roles=[commonest(chain.from_iterable(roles[found]), 3) for found in members],
        relation=groups["relation"].first(),
        example=[min(examples[found], key=len) for found in members],
    )
    return table.sort_values(["questions", "pairs"], ascending=False, kind="stable").reset_index()


def kind_table(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each kind of alternation that occurs."""
    table = _tally(_once_a_pair(rows, ["kind"]), ["kind"])
    table.insert(0, "meaning", table.index.map(MEANINGS))
    return table.sort_values("pairs", ascending=False, kind="stable").reset_index()


def _once_a_pair(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    return rows[~rows[by].assign(pair=rows.index).duplicated()]


def alternations_latex(table: pd.DataFrame) -> str:
    """Rows of `alternation_table` for a paper. The table may run over several pages."""
    header = ["Kind", "A", "B", "Commonest words", "Pairs", "Questions", "Duplicates (95% CI)"]
    rows = (
        [
            *(row[name] for name in KEY),
            row["words"].partition(" (")[0],
            *(f"{row[name]:,}" for name in ("pairs", "questions")),
            _share_text(row["duplicate_share"], row["low"], row["high"]),
        ]
        for row in table.to_dict("records")
    )
    return document(long_table(header, rows, [0.11, 0.16, 0.16, 0.13, None, None, None]))


def _share_text(share: float, low: float, high: float) -> str:
    return "–" if pd.isna(share) else f"{share:.0%} ({100 * low:.0f}–{100 * high:.0f})"
