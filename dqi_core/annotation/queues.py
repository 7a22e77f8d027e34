"""The labelling queues, and one person's progress through a queue."""

import zlib
from collections.abc import Callable, Iterable
from typing import NamedTuple, get_args

import pandas as pd

from dqi_core.annotation.agreement import agreement
from dqi_core.annotation.assignments import ASSIGNED, assigned_to
from dqi_core.annotation.position import Position
from dqi_core.base.errors import DqiError, unknown
from dqi_core.corpus.filters import models_disagree
from dqi_core.evaluation.cautions import QUEUES_BY_SCORES, SLICE_QUEUE
from dqi_core.evaluation.saved_slices import saved_slices
from dqi_core.evaluation.suspect_labels import suspect_labels
from dqi_core.matching.traits import Traits
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace import judgements
from dqi_core.workspace.collections import collection, collection_names
from dqi_core.workspace.datasets import collection_as_data, dataset_info, pairs_of
from dqi_core.workspace.judgements import CAUSES, Judgement, Verdict, record_seen

_COLLECTION = "Collection: "
SECOND_LOOKS = ("Annotators disagree", "My unsure and skipped")  # an earlier label is not "done"
_STANDARD = ("In order", "Random", *QUEUES_BY_SCORES, *SECOND_LOOKS, ASSIGNED)

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
_LONGEST_NOTE = 2_000


def needs_scores(name: str) -> bool:
    """Whether the queue of that name needs the models' scores to choose its pairs."""
    return name in QUEUES_BY_SCORES or name.startswith(SLICE_QUEUE)


def draws_from_a_split(name: str) -> bool:
    """Whether the queue takes its pairs from one split. The others have chosen theirs."""
    return name not in (*SECOND_LOOKS, ASSIGNED) and not name.startswith(_COLLECTION)


def collection_as_queue(name: str) -> str:
    """The name of the queue that holds a collection's pairs."""
    return _COLLECTION + name


def filed_under(name: str, data: str) -> str:
    """The data set that gets the labels given in a queue of `data`. A collection gets its own."""
    is_collection = name.startswith(_COLLECTION)
    return collection_as_data(name.removeprefix(_COLLECTION)) if is_collection else data


def queue_names(data: str, who: str = "") -> list[str]:
    """The standard queues, a data set's saved slices, and the collections.

    The person's own share comes first, if they have one.
    """
    slices = [SLICE_QUEUE + name for name in saved_slices(data)]
    own = [ASSIGNED] if assigned_to(who, data, "pairs") else []
    collected = map(collection_as_queue, collection_names())
    return list(dict.fromkeys([*own, *_STANDARD, *slices, *collected]))


def divisible_queues(data: str) -> list[str]:
    """The queues that are the same for everyone, and whose labels go to this data set."""
    return list(filter(draws_from_a_split, queue_names(data)))


def queue(
    name: str,
    selection: Selection,
    who: str,
    scored: ScoredPairs | None,
    traits: Callable[[ScoredPairs], Traits],
) -> pd.DataFrame:
    """Return the named queue's pairs in order, with question1, question2 and label, by pair_id.

    scored: The selection's scores, which only a queue that `needs_scores` reads.
    traits: Gives the pairs' traits. It is called only for a slice that needs parses.
    """
    if name not in (names := queue_names(selection.data)):
        raise unknown("queue", name, names)
    pairs = pairs_of(selection.data, selection.split)
    pairs = pairs[pairs["problem"] == ""]
    if name == "Random":  # the same for everyone, so that their labels overlap, and on each visit
        pairs = pairs.sort_values("pair_id", key=lambda ids: ids.map(_shuffled))
    elif scored and name == "Least certain":
        pairs = scored.ready.loc[(scored.ready["p"] - scored.threshold).abs().sort_values().index]
    elif scored and name == "Models disagree":
        pairs = scored.ready[models_disagree(scored)]
    elif scored and name == "Suspect labels":
        pairs = suspect_labels(selection, scored)
    elif name == "Annotators disagree":
        pairs = pairs[pairs["pair_id"].isin(agreement(selection.data).unsettled)]
    elif name == "My unsure and skipped":
        mine = judgements.judgements(selection.data, who=who)
        pairs = mine[mine["verdict"].isin(["unsure", "skip"])].assign(label=None)
    elif name == ASSIGNED:
        places = {id_: n for n, id_ in enumerate(assigned_to(who, selection.data, "pairs"))}
        pairs = pairs[pairs["pair_id"].isin(list(places))]
        pairs = pairs.sort_values("pair_id", key=lambda ids: ids.map(places))
    elif scored and name.startswith(SLICE_QUEUE):
        wanted = saved_slices(selection.data)[name.removeprefix(SLICE_QUEUE)]
        pairs = wanted.apply(scored, traits(scored) if wanted.needs_parses else None)
    elif name.startswith(_COLLECTION):
        pairs = collection(name.removeprefix(_COLLECTION))
    return pairs.drop_duplicates("pair_id").set_index("pair_id")[
        ["question1", "question2", "label"]
    ]


def _shuffled(pair_id: str) -> int:
    return zlib.crc32(pair_id.encode())


class QueuedPair(NamedTuple):
    """A pair with its label in the file."""

    id: str
    question1: str
    question2: str
    label: int | None


class LabellingSession:
    """One person's way through a queue, whose `pairs` come from `queue`.

    In a second look, only the labels given in that queue count as done.
    """

    def __init__(self, data: str, who: str, queue: str, pairs: pd.DataFrame) -> None:
        data = filed_under(queue, data)
        self.who, self._data, self._pairs = who, data, pairs
        self._version = dataset_info(data).version
        mine = judgements.judgements(data, who=who).query("verdict != ''")
        self._queue = queue
        counted = mine[mine["queue"] == queue] if queue in SECOND_LOOKS else mine
        self.position = Position(pairs.index.isin(counted["pair_id"]))
        self.causes = list(dict.fromkeys(filter(None, [*CAUSES, *mine["cause"].unique()])))
        self.status = ""

    @property
    def pair(self) -> QueuedPair | None:
        """The pair in view, or None past the end of the queue."""
        return None if self.position.is_past_the_end else self._pair_at(self.position.place)

    def mine(self) -> Judgement | None:
        """What this person has said of the pair in view."""
        return self.pair and judgements.judgement_of(self._data, self.who, self.pair.id)

    def saw(self, things: Iterable[str]) -> None:
        """Record that the pair in view is shown with its "predictions" or "labels"."""
        if self.pair:
            record_seen(self.who, self.pair.id, things)

    def act(self, turn: str, action: str, pair_id: str, note: str = "", cause: str = "") -> None:
        """Carry out a verdict, undo, back or forward. If saving fails, nothing moves."""
        pair, position = self.pair, self.position
        stale = not position.take_turn(turn)
        if stale or pair_id != (pair.id if pair else ""):
            self.status = "That was not saved, because the page had moved on."
        elif action in VERDICTS and pair:
            self._judge(pair, action, note, cause)
        elif action == "undo":
            self._undo()
        elif action in ("back", "forward") and position.can_go(
            step := -1 if action == "back" else 1
        ):
            self.status = ""
            self.keep_note(pair_id, note, cause)
            position.go(step)

    def recover(
        self, turn: str, verdict: str, pair_id: str, note: str, cause: str, was: str
    ) -> None:
        """Store a label that was given in a session that ended before it answered. `was` is the
        label that the pair then had: if that has changed, the newer label holds."""
        self.position.take_turn(turn)
        mine = judgements.judgement_of(self._data, self.who, pair_id)
        now = (mine and mine.verdict) or ""
        if now == verdict:
            self.status = f"Saved: {verdict}."
        elif now == was and verdict in VERDICTS and pair_id in self._pairs.index:
            self.position.place = self._place_of(pair_id)
            self._judge(self._pair_at(self.position.place), verdict, note, cause)
        else:
            raise DqiError(
                f"Your last label ({verdict}) did not reach the server, and was not saved, because "
                "that pair or the queue has changed since."
            )

    def keep_note(self, pair_id: str, note: str, cause: str) -> None:
        """Store the note and cause of one of the queue's pairs, whether or not it has a label."""
        if pair_id in self._pairs.index:
            pair = self._pair_at(self._place_of(pair_id))
            texts, said = (pair.question1, pair.question2), (_trimmed(note), _trimmed(cause))
            if judgements.keep_note(self._data, self.who, texts, *said, version=self._version):
                self.status = "Saved the note."

    def _judge(self, pair: QueuedPair, verdict: str, note: str, cause: str) -> None:
        said = {"question1": pair.question1, "question2": pair.question2, "verdict": verdict}
        said |= {"note": _trimmed(note), "cause": _trimmed(cause), "queue": self._queue}
        judgements.judge(
            self._data, self.who, Judgement.model_validate(said), version=self._version
        )
        self.position.finish()
        self.causes = list(dict.fromkeys(filter(None, [*self.causes, said["cause"]])))
        self.status = f"Saved: {verdict}."

    def _undo(self) -> None:
        undone = judgements.undo(self._data, self.who, version=self._version)
        if undone is None:
            self.status = "There is nothing to undo."
        elif undone.pair_id in self._pairs.index:
            mine = judgements.judgement_of(self._data, self.who, undone.pair_id)
            earlier = mine and mine.verdict
            counts = mine and (self._queue not in SECOND_LOOKS or mine.queue == self._queue)
            self.position.return_to(self._place_of(undone.pair_id), done=bool(counts and earlier))
            self.status = f"Undone: {undone.verdict}."
            self.status += f" Your earlier label holds again: {earlier}." if earlier else ""
        else:
            self.status = (
                f"Undone, outside this queue: {undone.verdict} for “{undone.question1[:60]}”."
            )

    def _pair_at(self, place: int) -> QueuedPair:
        first, second, label = self._pairs.iloc[place]
        label = None if pd.isna(label) else int(label)
        return QueuedPair(self._pairs.index[place], first, second, label)

    def _place_of(self, pair_id: str) -> int:
        return int(self._pairs.index.get_indexer(pd.Index([pair_id]))[0])


def _trimmed(text: str) -> str:
    return text.strip()[:_LONGEST_NOTE]
