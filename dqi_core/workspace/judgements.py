"""People's labels for a data set's pairs. The file's own labels are never touched.

Every write is refused if its data set has gone. `version` is the `DatasetInfo.version` that the
person saw, and `seen` is what they saw of the thing that they are changing.

What was said of a pair while labelling a collection also counts in each data set that has the pair.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal

import pandas as pd
from pydantic import BaseModel

from dqi_core.base.errors import DqiError
from dqi_core.base.ids import pair_id
from dqi_core.base.threads import one_at_a_time
from dqi_core.pairs.agreement import unanimous
from dqi_core.pairs.labels import LABEL_OF
from dqi_core.workspace import collections, journal
from dqi_core.workspace.datasets import (
    AS_DATA,
    dataset_id,
    dataset_info,
    dataset_names,
    pairs_of,
    unchanged,
)
from dqi_core.workspace.journal import Entry, Key
from dqi_core.workspace.names import checked_title

Verdict = Literal["duplicate", "not duplicate", "unsure", "skip"]
CAUSES = ("lexical gap", "constituent mismatch", "parser error", "wrong label")
GUIDELINE = "Two questions are duplicates when the same answers serve both."

JUDGEMENT, SETTLEMENT = "judgement", "settlement"
_SAID = ["question1", "question2", "verdict", "note", "cause", "saw", "queue", "undoes"]

_KIND = "seen"


class Judgement(BaseModel, frozen=True):
    """What one person says of a pair. It holds the texts, so that it outlives its data set."""

    question1: str
    question2: str
    verdict: Verdict | None  # None is no label, or withdraws the one before
    note: str = ""
    cause: str = ""
    saw: str = ""  # what was in view: predictions, labels, or both
    queue: str = ""  # in which it was given
    undoes: str = ""  # the time of the judgement that this one takes back
    note_only: bool = False  # only the note or cause is new, so it is no step for undo

    @property
    def pair_id(self) -> str:
        return pair_id(self.question1, self.question2)

    def body(self) -> dict[str, Any]:
        """The judgement as the body of a journal entry, without the fields at their defaults."""
        return self.model_dump(exclude_defaults=True)


def annotator_name(who: str) -> str:
    """The name as it is stored."""
    return checked_title("annotator", who)


def annotators() -> list[str]:
    """Everyone who has labelled a pair or parsed a question in this workspace."""
    people = {who for kind in (JUDGEMENT, journal.PARSE) for who in journal.distinct("who", kind)}
    return sorted(people - {""})


def known_spelling(who: str) -> str:
    """The name of the annotator that this is in another letter case, or else the name itself."""
    who, known = annotator_name(who), annotators()
    alike = (name for name in known if name.casefold() == who.casefold())
    return who if who in known else next(alike, who)


def judge(data: str, who: str, judgement: Judgement, *, version: str = "") -> None:
    """Store a label, with all that the person has ever been shown of the pair."""
    who, pair = annotator_name(who), judgement.pair_id
    with unchanged(data, version) as id_:
        earlier = history(JUDGEMENT, data, who=who, subject=pair)
        seen = [judgement.saw, *seen_by(who, pair), *(e.body.get("saw", "") for e in earlier)]
        saw = ", ".join(sorted(set(filter(None, ", ".join(seen).split(", ")))))
        body = judgement.model_copy(update={"saw": saw}).body()
        journal.write(Key(JUDGEMENT, id_, pair, who), body)


def keep_note(
    data: str, who: str, texts: tuple[str, str], note: str, cause: str, *, version: str = ""
) -> bool:
    """Store a note and a cause, and leave the label, or its absence, as it is. True if new."""
    who, blank = (
        annotator_name(who),
        Judgement(question1=texts[0], question2=texts[1], verdict=None),
    )
    with unchanged(data, version) as id_:
        mine = judgement_of(data, who, blank.pair_id) or blank
        if new := (mine.note, mine.cause) != (note, cause):
            changes = {"note": note, "cause": cause, "undoes": "", "note_only": True}
            body = mine.model_copy(update=changes).body()
            journal.write(Key(JUDGEMENT, id_, blank.pair_id, who), body)
    return new


def undo(data: str, who: str, *, version: str = "", **only: str) -> Judgement | None:
    """Take back this person's latest label that still stands, and return it. Their earlier label
    of that pair holds again, and their note stays. `only` may name a pair's id as `subject`."""
    with unchanged(data, version):
        # By time, not id: a judgement that travelled both in a table and in a journal has two ids.
        spent: set[tuple[str, str]] = set()
        for last in _newest_first(data, who=who, **only):
            label, pair = Judgement(**last.body), last.key.subject
            if label.undoes:
                spent |= {(pair, last.at), (pair, label.undoes)}
            elif label.verdict and not label.note_only and (pair, last.at) not in spent:
                break
        else:
            return None
        entries = history(JUDGEMENT, data, who=who, subject=pair)
        blank = Judgement(question1=label.question1, question2=label.question2, verdict=None)
        before = [blank, *(Judgement(**e.body) for e in entries if e.at < last.at)][-1]
        changes = Judgement(**entries[-1].body).model_dump(include={"note", "cause"})
        changes |= {"undoes": last.at, "note_only": False}
        journal.write(last.key, before.model_copy(update=changes).body())
    return label


def judgements(data: str, **only: str) -> pd.DataFrame:
    """Each person's latest judgement of each pair, withdrawn ones too, with pair_id, who and time.
    `only` may name a `who`, or a pair's id as `subject`."""
    if "subject" in only:
        return _latest_rows(history(JUDGEMENT, data, **only))
    table = snapshot(data).judgements
    return table[table["who"] == only["who"]] if only else table.copy(deep=False)


def judgement_of(data: str, who: str, pair: str) -> Judgement | None:
    """One person's latest judgement of one pair."""
    found = history(JUDGEMENT, data, who=who, subject=pair)
    return Judgement(**found[-1].body) if found else None


def settle(data: str, who: str, judgement: Judgement, *, seen: str | None = None) -> None:
    """Decide a pair for everyone. A verdict of None opens it again. `seen` is the verdict that the
    person saw it settled with, or "" if they saw it open."""
    body = judgement.model_dump(include={"question1", "question2", "verdict"})
    body["by"] = annotator_name(who)
    with unchanged(data) as id_:
        earlier = history(SETTLEMENT, data, subject=judgement.pair_id)
        now = earlier[-1].body if earlier else {"verdict": None, "by": ""}
        if seen is not None and seen != (now["verdict"] or ""):
            did = f"settled this pair as {now['verdict']}" if now["verdict"] else "opened it again"
            raise DqiError(f"{now['by']} has just {did}, so your choice was not saved.")
        journal.write(Key(SETTLEMENT, id_, judgement.pair_id), body)


def settlements(data: str) -> pd.DataFrame:
    """As `judgements`, with who decided."""
    return snapshot(data).settlements.copy(deep=False)


def settled_labels(data: str) -> "pd.Series[float]":
    """By pair_id: what was decided, or else what all who labelled the pair agree on."""
    return snapshot(data).settled


def guideline(data: str) -> str:
    """The text that all who label the data set are shown."""
    found = journal.current("guideline", dataset_id(data))
    return str(found[0].body["text"] or GUIDELINE) if found else GUIDELINE


def set_guideline(data: str, text: str, *, seen: str | None = None) -> None:
    """Replace the guideline. An empty text returns to the usual one."""
    with unchanged(data) as id_:
        if seen not in (None, guideline(data)):
            raise DqiError(
                "Someone else has just changed the guideline, so yours was not saved. Read theirs. "
                "Your text is still under Edit, and saving it again replaces theirs."
            )
        journal.write(Key("guideline", id_, ""), {"text": text.strip()})


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The latest word on each pair at one moment. A new one is made only when something is said,
    so a snapshot can key a cache. Its tables are shared, and must not be changed."""

    judgements: pd.DataFrame
    settlements: pd.DataFrame

    @cached_property
    def labels(self) -> pd.DataFrame:
        """A row for each pair and a column for each annotator, as `pairs.agreement` reads it."""
        given = self.judgements[["pair_id", "who"]].assign(label=_labels(self.judgements)).dropna()
        return given.pivot(index="pair_id", columns="who", values="label")

    @cached_property
    def settled(self) -> "pd.Series[float]":
        """By pair_id: what was decided, or else what all who labelled the pair agree on."""
        decided = _labels(self.settlements.set_index("pair_id")).dropna()
        return decided.combine_first(unanimous(self.labels))


def snapshot(data: str) -> Snapshot:
    """The present state. Only the entries added since the last call are read."""
    scopes = _scopes(data)
    version = dataset_info(data).digest if scopes[1:] else ""
    return _caught_up(_reader(journal.location(), data, scopes, version))


def history(kind: str, data: str, **only: str) -> list[Entry]:
    """Oldest first. `only` may name a `who`, or a pair's id as `subject`."""
    scopes = _scopes(data)
    return _counting(journal.history(kind, scopes, **only), data, scopes[0])


def _newest_first(data: str, **only: str) -> Iterator[Entry]:
    """The judgements, read only as far back as the caller goes."""
    scopes = _scopes(data)
    for entries in journal.newest_first(JUDGEMENT, scopes, **only):
        yield from _counting(entries, data, scopes[0])


def _latest_rows(entries: list[Entry]) -> pd.DataFrame:
    """A row for each pair and person, from entries of one kind in time order."""
    latest = {(entry.key.subject, entry.key.who): entry for entry in entries}.values()
    columns = {
        "pair_id": [entry.key.subject for entry in latest],
        "who": [entry.key.who or entry.body.get("by", "") for entry in latest],
        "time": [entry.at for entry in latest],
    }
    columns |= {field: [entry.body.get(field) or "" for entry in latest] for field in _SAID}
    return pd.DataFrame(columns, dtype=str)


class _Reader:
    """A data set's judgements so far, and the place in the journal that they are read up to."""

    def __init__(self, data: str, scopes: tuple[str, ...]) -> None:
        self.data, self.scopes, self.mark = data, scopes, journal.START
        self.snapshot = Snapshot(_latest_rows([]), _latest_rows([]))


@lru_cache(maxsize=4)
def _reader(location: str, data: str, scopes: tuple[str, ...], version: str) -> _Reader:
    return _Reader(data, scopes)


@one_at_a_time
def _caught_up(reader: _Reader) -> Snapshot:
    if not journal.has_reached(reader.mark):  # the file was replaced, as by a backup
        reader.mark, reader.snapshot = journal.START, _Reader(reader.data, reader.scopes).snapshot
    mark, entries = journal.since(reader.mark, (JUDGEMENT, SETTLEMENT), reader.scopes)
    if entries := _counting(entries, reader.data, reader.scopes[0]):
        judged, decided = ([e for e in entries if e.key.kind == k] for k in (JUDGEMENT, SETTLEMENT))
        reader.snapshot = Snapshot(
            _updated(reader.snapshot.judgements, _latest_rows(judged), ["pair_id", "who"]),
            _updated(reader.snapshot.settlements, _latest_rows(decided), ["pair_id"]),
        )
    reader.mark = mark
    return reader.snapshot


def _updated(table: pd.DataFrame, new: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    """The later of two rows with one key holds. An imported entry may be the earlier."""
    if table.empty or new.empty:
        return new if table.empty else table
    touched = table["pair_id"].isin(new["pair_id"])
    both = pd.concat([table[touched], new]).sort_values("time", kind="stable")
    return pd.concat([table[~touched], both.drop_duplicates(key, keep="last")], ignore_index=True)


def _labels(table: pd.DataFrame) -> "pd.Series[float]":
    return table["verdict"].map(LABEL_OF).astype(float)


def _scopes(data: str) -> tuple[str, ...]:
    """The data set's id, and then those of the collections whose labels may count in it."""
    collected = (id_ + AS_DATA for id_ in collections.all_ids())
    labelled = [scope for scope in collected if journal.has_any(JUDGEMENT, scope)]
    if labelled and not data.endswith(AS_DATA) and data in dataset_names():
        return dataset_id(data), *labelled
    return (dataset_id(data),)


def _counting(entries: list[Entry], data: str, id_: str) -> list[Entry]:
    """The data set's own entries, and those from collections that are about its pairs."""
    if not (elsewhere := {entry.key.subject for entry in entries if entry.key.scope != id_}):
        return entries
    pairs = pairs_of(data)["pair_id"]
    shared = set(pairs[pairs.isin(elsewhere)])
    return [entry for entry in entries if entry.key.scope == id_ or entry.key.subject in shared]


def seen_by(who: str, pair: str) -> set[str]:
    """Any of "predictions" and "labels"."""
    return {entry.body["saw"] for entry in journal.history(_KIND, "", subject=pair, who=who)}


def record_seen(who: str, pair: str, things: Iterable[str]) -> None:
    """Remember that this person has been shown those things, unless that is known."""
    if new := sorted(set(things) - seen_by(who, pair)):
        journal.write_all((None, Key(_KIND, "", pair, who), {"saw": thing}) for thing in new)
