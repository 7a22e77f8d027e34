"""Searching pairs: the matches, a concordance, the counts by label and the commonest fillers."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy as np
import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.progress import Progress, silent
from dqi_core.base.wording import commonest
from dqi_core.corpus.search.grammar import read_query
from dqi_core.corpus.search.hints import hints
from dqi_core.corpus.search.index import Mask, SearchIndex, evaluate
from dqi_core.corpus.search.query import Lemma, Words, needs_parses
from dqi_core.frames.tokens import WholeWords
from dqi_core.pairs.columns import QUESTIONS, RESERVED_COLUMNS
from dqi_core.pairs.labels import label_names
from dqi_core.pipeline.metrics import wilson
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import PairInput
from dqi_core.pipeline.stored_facts import fill_facts, has_facts, read_facts
from dqi_core.workspace.corrections import dispute_notes
from dqi_core.workspace.datasets import questions_in

_MARK = ["question", "start", "end"]
_MOST_ROLES = 30


class SearchResult:
    """The pairs that match a query. Each table is made when it is first asked for.

    pairs: The matching rows of the table that was searched.
    concordance: A line for each word or target that matched, under the index of its pair and
        with the user's own columns.
    counts: The pairs with each label, and their share with its 95% interval.
    fillers: The commonest roles of the targets that matched, and what fills them.
    """

    def __init__(
        self,
        query: str,
        index: SearchIndex,
        among: pd.Index | None = None,
        *,
        shown: pd.DataFrame | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        """Run the query on the index.

        among: Search only the pairs with these labels in the index, and list them in this order.
        shown: A row for each of the index's pairs, which the result gives in their place.
        """
        self.query, self.notes, self._index = query, list(notes), index
        self._shown = index.pairs if shown is None else shown
        rows = index.pairs.index
        self._ranks = np.arange(len(rows)) if among is None else among.get_indexer(rows)
        self._searched = self._ranks >= 0
        found = evaluate(read_query(query), index)
        self._found = found.only_where(found.holds & self._searched)
        matching = np.flatnonzero(self._found.holds[0])
        self._matching = matching[np.argsort(self._ranks[matching])]
        self.pairs: pd.DataFrame = self._shown.iloc[self._matching]

    def __len__(self) -> int:
        return len(self.pairs)

    def __repr__(self) -> str:
        return self.summary()

    def summary(self, where: str = "") -> str:
        """How the query was read and what it found. `where` names the pairs that were searched."""
        verb = "matches" if len(self) == 1 else "match"
        searched = f"{self._searched.sum():,} pairs"
        if where:
            searched += f" in {where}"
        found = f"{len(self):,} of {searched} {verb}: {read_query(self.query)}."
        return " ".join([found, *self.hints])

    @property
    def hints(self) -> list[str]:
        """What to write instead, if the query or a part of it looks like a slip."""
        return hints(read_query(self.query), found_nothing=not len(self))

    @property
    def questions(self) -> list[str]:
        """The distinct questions that the concordance has lines of."""
        texts = self._index.texts.take(self._marks["question"].to_numpy())
        return list(dict.fromkeys(texts.to_pylist()))

    @cached_property
    def counts(self) -> pd.DataFrame:
        table = self._index.pairs[["question1", "question2", "label"]]
        found, overall = table.iloc[self._matching], table.loc[self._searched, "label"]
        labels = found["label"]
        rows = {"duplicate": labels.eq(1), "not duplicate": labels.eq(0), "no label": labels.isna()}
        chosen = [found[keep.fillna(False).to_numpy(bool)] for keep in rows.values()]
        table = pd.DataFrame(
            {
                "label": list(rows),
                "pairs": [len(pairs) for pairs in chosen],
                "questions": [pd.concat([p.question1, p.question2]).nunique() for p in chosen],
            }
        )
        hits, labelled = table["pairs"].iloc[:2], labels.count()
        low, high = wilson(hits, [labelled] * 2)
        usual = [overall.eq(label).sum() / (overall.count() or np.nan) for label in (1, 0)]
        shares = {"share": hits / (labelled or np.nan), "low": low, "high": high, "overall": usual}
        table = table.join(pd.DataFrame(shares))
        return table if labels.hasnans else table.iloc[:2]

    @cached_property
    def concordance(self) -> pd.DataFrame:
        return self.lines(slice(None))

    @property
    def line_count(self) -> int:
        return len(self._marks)

    def lines(self, part: slice) -> pd.DataFrame:
        """Part of the concordance, which a page can show without waiting for the rest."""
        index, marks = self._index, self._marks.iloc[part]
        texts = index.texts.take(marks["question"].to_numpy()).to_pylist()
        cuts = list(zip(texts, marks["start"].tolist(), marks["end"].tolist(), strict=True))
        rows = marks["question"].to_numpy() % max(1, len(index.pairs))
        pairs = index.pairs[["question1", "question2", "label"]].iloc[rows]
        table = pd.DataFrame(
            {
                "before": [text[:start].rstrip() for text, start, _ in cuts],
                "match": [text[start:end] for text, start, end in cuts],
                "after": [text[end:].lstrip() for text, _, end in cuts],
                **self._frames_and_roles(marks["target"]),
                "side": (marks["question"] >= len(index.pairs)).to_numpy() + 1,
            },
            self._shown.index[rows],
        )
        questions = {name: pairs[name].array for name in ("question1", "question2")}
        table = table.assign(**questions, label=label_names(pairs["label"]).array)
        for column in self._own_columns:
            table[f"file {column}" if column in table else column] = self._shown[column].array[rows]
        return table

    @cached_property
    def _own_columns(self) -> list[str]:
        """The user's columns, except any that hold the questions under other names."""
        questions = [self._index.pairs[name].iloc[:20].tolist() for name in QUESTIONS]
        columns = self._shown.columns.drop_duplicates(keep=False)
        own = (column for column in columns if column not in (*RESERVED_COLUMNS, "split"))
        return [c for c in own if self._shown[c].iloc[:20].astype(str).tolist() not in questions]

    @cached_property
    def fillers(self) -> pd.DataFrame:
        """The commonest roles of the matching targets. Each distinct question counts once."""
        columns = ["frame", "role", "uses", "commonest fillers"]
        marks = self._marks[self._marks["target"] >= 0]
        if marks.empty:
            return pd.DataFrame(columns=columns)
        question = self._index.texts.take(marks["question"].to_numpy()).dictionary_encode().indices
        frames = self._index.targets["frame"].cat.codes.to_numpy()[marks["target"]]
        repeats = marks.assign(question=question, target=frames).duplicated().to_numpy()
        roles = self._roles_of(marks["target"][~repeats])
        roles = roles.assign(frame=self._index.targets["frame"].array[roles["target"].to_numpy()])
        roles["filler"] = roles["filler"].str.lower().where(roles["null"] == "", roles["filler"])
        groups = roles.groupby(["frame", "role"])["filler"]
        sizes = groups.size().sort_values(ascending=False, kind="stable").iloc[:_MOST_ROLES]
        rows = [
            (*key, uses, commonest(groups.get_group(key).tolist()))
            for key, uses in zip(sizes.index, sizes, strict=True)
        ]
        return pd.DataFrame(rows, columns=columns)

    @cached_property
    def _marks(self) -> pd.DataFrame:
        """The question, start, end and target (-1 for none) of each line, in the pairs' order."""
        count, parts = len(self._index.pairs), list(self._marked())
        marks = pd.concat(parts) if parts else pd.DataFrame(columns=[*_MARK, "target"], dtype=int)
        # A pair that matched by lacking something has no word to mark, but needs a line.
        bare = self._found.holds[0].copy()
        bare[marks["question"] % max(1, count)] = False
        whole = {"question": np.flatnonzero(bare), "start": 0, "end": 0, "target": -1}
        marks = pd.concat([marks, pd.DataFrame(whole)]).astype(np.int64).drop_duplicates()
        ranks = self._ranks[marks["question"] % max(1, count)]
        order = np.lexsort((marks["start"], marks["question"], ranks))
        return marks.iloc[order].reset_index(drop=True)

    def _marked(self) -> Iterator[pd.DataFrame]:
        index = self._index
        for what, sides in self._found.evidence:
            where = sides.ravel()
            if isinstance(what, Words):
                words, numbers = WholeWords([what.text]), np.flatnonzero(where)
                texts = zip(numbers.tolist(), index.texts.take(numbers).to_pylist(), strict=True)
                spans = [(number, *span) for number, text in texts for span in words.spans(text)]
                yield self._with_targets(pd.DataFrame(spans, columns=_MARK, dtype=int), where)
            elif isinstance(what, Lemma):
                rows = index.words_with(what) & where[index.words["question"]]
                yield self._with_targets(index.words.loc[rows, _MARK], where)
            else:
                rows = what & where[index.targets["question"]]
                yield index.targets.loc[rows, _MARK].reset_index(names="target")

    def _with_targets(self, marks: pd.DataFrame, questions: Mask) -> pd.DataFrame:
        """Words that are exactly some frame's target bring that frame's roles."""
        if not self._index.has_parses:
            return marks.assign(target=-1)
        targets = self._index.targets
        targets = targets.loc[questions[targets["question"]], _MARK].drop_duplicates()
        return marks.merge(targets.reset_index(names="target"), "left").fillna(-1)

    def _frames_and_roles(self, targets: "pd.Series[int]") -> dict[str, list[str]]:
        if not self._index.has_parses:
            return {}
        known = targets[targets >= 0]
        frames = self._index.targets["frame"].iloc[known].dropna()
        names = dict(zip(frames.index.tolist(), frames.tolist(), strict=True))
        roles: dict[int, list[str]] = {}
        rows = self._roles_of(known)
        for target, role, filler in zip(*(rows[c].tolist() for c in rows.columns[:3]), strict=True):
            roles.setdefault(target, []).append(f"{role}: {filler}")
        return {
            "frame": [names.get(target, "") for target in targets.tolist()],
            "roles": ["; ".join(roles.get(target, ())) for target in targets.tolist()],
        }

    def _roles_of(self, targets: "pd.Series[int]") -> pd.DataFrame:
        wanted = np.zeros(len(self._index.targets), bool)
        wanted[targets] = True
        return self._index.roles[wanted[self._index.roles["target"]]]


def search(
    pipeline: Pipeline,
    query: str,
    pairs: PairInput,
    progress: Progress = silent,
    *,
    shown: pd.DataFrame | None = None,
) -> SearchResult:
    """Search the usable pairs. They are parsed only if the query needs it, and only once.

    `shown` is the caller's own form of the pairs, whose rows and index the result then has.
    """
    if not isinstance(query, str):
        raise DqiError("The query comes first and is a string, as in search('Commerce_buy', df).")
    table, source = pairs.table, pipeline.corrected_source
    usable = (table["problem"] == "").to_numpy()
    shown = table.drop(columns=["pair_id", "problem"]) if shown is None else shown
    table = table[usable].reset_index(drop=True)
    parsed = needs_parses(read_query(query)) or has_facts(table, source).all()
    index = parsed_index(table, source, progress) if parsed else SearchIndex(table)
    uses_corrections = parsed and pipeline.corrections is not False
    disputes = dispute_notes(questions_in(table)) if uses_corrections else []
    return SearchResult(query, index, shown=shown[usable], notes=[*pairs.notes, *disputes])


def parsed_index(
    pairs: pd.DataFrame, source: ParseSource, progress: Progress = silent
) -> SearchIndex:
    """An index of the pairs, after storing the facts of any that lack them."""
    fill_facts(pairs, source, progress)
    return SearchIndex(pairs, partial(read_facts, pairs, source))


def label_counts(counts: pd.DataFrame) -> str:
    """Put `SearchResult.counts` into a sentence or two."""
    same, different = counts.iloc[0], counts.iloc[1]
    labelled, unlabelled = same["pairs"] + different["pairs"], counts["pairs"].iloc[2:].sum()
    if not labelled:
        return "None of them has a label."
    sentence = (
        f"Duplicates: {same['pairs']:,} of {labelled:,}, or {same['share']:.0%} "
        f"(95% interval {same['low']:.0%} to {same['high']:.0%}), against {same['overall']:.0%} "
        "of all the pairs searched."
    )
    return f"{sentence} Without a label: {unlabelled:,}." if unlabelled else sentence
