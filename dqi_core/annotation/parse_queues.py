"""The queues of questions to parse, and one person's way through such a queue."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import BaseModel

from dqi_core.annotation.assignments import ASSIGNED, assigned_to
from dqi_core.annotation.position import Position
from dqi_core.base.errors import DqiError, unknown
from dqi_core.base.progress import Progress, silent
from dqi_core.corpus.look_up import role_counterparts
from dqi_core.corpus.search.result import SearchResult
from dqi_core.corpus.unit_effects import questions_with
from dqi_core.frames import edits
from dqi_core.frames.lexical_units import forms_of, normal_name, occurrences
from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.frames.parse import Parse
from dqi_core.frames.tokens import words_in
from dqi_core.parser.reading import read_text
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.workspace import corrections
from dqi_core.workspace.corrections import ParsedQuestion
from dqi_core.workspace.datasets import pairs_of, questions_in

LEAST_CERTAIN, FRAMELESS, IN_ORDER = "Least certain", "Verbs with no frame", "In order"
ONE_UNIT, SEARCH = "One lexical unit", "A search's hits"
QUEUES = LEAST_CERTAIN, FRAMELESS, ONE_UNIT, SEARCH, IN_ORDER
_MOST_READ = 2_000  # questions that are parsed to order a queue: under half a minute's work


@dataclass(frozen=True)
class ParseQueue:
    """Questions in the order in which to parse them."""

    texts: list[str]
    notes: list[str] = field(default_factory=list)


def parse_queue(
    name: str,
    data: str,
    who: str,
    source: ParseSource,
    *,
    wanted: str = "",
    search: Callable[[str], SearchResult] | None = None,
    progress: Progress = silent,
) -> ParseQueue:
    """The named queue of a data set's questions. It is the same for everyone, unless assigned.

    wanted: The lexical unit or the query, for the queues that need one.
    search: Runs a query on the data set.
    """
    if name not in (*QUEUES, ASSIGNED):
        raise unknown("queue", name, QUEUES)
    if name == ASSIGNED:
        return ParseQueue(assigned_to(who, data, "parses"))
    if name == SEARCH and search:
        found = search(wanted)
        return ParseQueue(found.questions, found.hints)
    if name == ONE_UNIT:
        wanted = normal_name(wanted)
        texts = questions_with(max(forms_of(wanted), key=lambda forms: len(forms[0])), data)
    else:
        texts = list(dict.fromkeys(questions_in(pairs_of(data).query("problem == ''"))))
    if name == IN_ORDER:
        return ParseQueue(texts)
    notes = []
    if len(texts) > _MOST_READ:
        notes.append(f"It is drawn from a random {_MOST_READ:,} of {len(texts):,} questions.")
        texts = sorted(texts, key=lambda text: zlib.crc32(text.encode()))[:_MOST_READ]
    parses = list(replace(source, corrected={}).parses(texts, progress).values())
    if name == LEAST_CERTAIN:
        parses.sort(key=_certainty)
    elif name == FRAMELESS:
        parses = list(filter(_has_frameless_verb, parses))
    else:
        parses = [parse for parse in parses if _has_unit(parse, wanted)]
    return ParseQueue([parse.text for parse in parses], notes)


def _certainty(parse: Parse) -> float:
    """The confidence of its least certain frame."""
    return min((f.confidence for f in parse.frames if f.confidence is not None), default=1.0)


def _has_frameless_verb(parse: Parse) -> bool:
    reading = parse.reading or read_text(parse.text)
    evoking = words_in([span for frame in parse.frames for span in frame.target], parse.tokens)
    return any(reading.is_full_verb(word) and word not in evoking for word in range(len(reading)))


def _has_unit(parse: Parse, name: str) -> bool:
    """Whether the words are there with that part of speech, whatever frame they were given."""
    return any(occurrences(name, forms_of(name), parse.reading or read_text(parse.text)))


class Edit(BaseModel):
    """One edit that the parsing card asks for. Frames and words are given by their positions."""

    action: Literal["frame", "target", "delete", "role"]
    number: int = 0  # of the frame
    name: str = ""  # of the frame or role that was chosen
    words: list[int] = []
    null: str = ""

    def of(self, parse: Parse) -> Parse:
        """The parse after this edit. A role with neither words nor a `null` is removed."""
        lexicon, number, name = bundled_lexicon(), self.number, self.name
        if self.action == "target":
            return edits.add_frame(parse, self.words, name, lexicon)
        if not 0 <= number < len(parse.frames):
            raise DqiError("Choose a frame first.")
        if self.action == "delete":
            return edits.delete_frame(parse, number)
        if self.action == "frame":
            counterparts = role_counterparts(parse.frames[number].frame, name)
            return edits.change_frame(parse, number, name, lexicon, counterparts)
        if self.null:
            return edits.mark_unexpressed(parse, number, name, self.null, lexicon)
        parse = edits.clear_role(parse, number, name)
        return edits.add_element(parse, number, self.words, name, lexicon) if self.words else parse


def _check_roles(parse: Parse) -> None:
    """Refuse a parse in which a change of frame has left a role that the new frame lacks."""
    for frame in parse.frames:
        if roles := edits.roles_to_rename(frame, bundled_lexicon()):
            raise DqiError(
                f"{frame.frame} has no {' or '.join(roles)}. Give those words another role, or "
                "remove it, and then accept."
            )


class ParsingSession:
    """One person's way through a queue. Each edit is stored at once, as a draft until accepted."""

    def __init__(
        self, who: str, texts: Sequence[str], source: ParseSource, *, from_nothing: bool = False
    ) -> None:
        self.who, self._texts, self._from_nothing = who, texts, from_nothing
        self._source = replace(source, corrected={})  # so that nobody sees another person's
        mine = corrections.parses_by(who)
        self.position = Position([text in mine for text in texts])
        self._accepted: int | None = None  # the place of a parse that was accepted just now
        self.status = ""
        self.parse = self._stored()  # the one in view, or None past the end of the queue

    @property
    def is_done(self) -> bool:
        """Whether this person has a finished parse of the question in view."""
        return self.parse is not None and bool(self.position.done[self.position.place])

    def act(self, turn: str, action: str | Edit) -> None:
        """Carry out an edit, or accept, undo, back or forward. If saving fails, nothing moves."""
        self.status = ""
        try:
            if not self.position.take_turn(turn):
                raise DqiError("That was not saved, because the page had moved on.")
            self._act(action)
        finally:
            self.parse = self._stored()

    def _act(self, action: str | Edit) -> None:
        shown, position = self.parse, self.position
        accepted, self._accepted = self._accepted, None
        if isinstance(action, Edit) and shown:
            corrections.correct(shown, action.of(shown), self.who, draft=True)
            self.status = "Saved." if self.is_done else "Saved as a draft, until you accept."
        elif action == "accept" and shown:
            _check_roles(shown)
            corrections.correct(shown, shown, self.who, checked=True)
            self._accepted, self.status = position.place, "Accepted."
            position.finish()
        elif action == "undo":
            self._undo(position.place if accepted is None else accepted)
        elif action in ("back", "forward") and position.can_go(
            step := -1 if action == "back" else 1
        ):
            position.go(step)

    def _undo(self, place: int) -> None:
        if place == len(self._texts) or not corrections.has_history(self._texts[place], self.who):
            self.status = "There is nothing to undo here."
            return
        corrections.step_back(self._texts[place], self.who)
        self.position.return_to(place, done=self._texts[place] in corrections.parses_by(self.who))
        self.status = "Undone."

    def _stored(self) -> Parse | None:
        if self.position.is_past_the_end:
            return None
        text = self._texts[self.position.place]
        if own := corrections.own_parse(text, self.who):
            return own
        start = self._source.parses([text])[text]
        return edits.without_frames(start) if self._from_nothing else start


class AdjudicationDraft:
    """An adjudicator's edits of one person's parse, which are stored once they are accepted."""

    def __init__(self, start: Parse, who: str, seen: ParsedQuestion) -> None:
        self._versions, self._who, self._seen = [start], who, seen
        self.position = Position([False])
        self.status = "Accept it to make it the parse that counts."

    @property
    def parse(self) -> Parse:
        return self._versions[-1]

    @property
    def is_stored(self) -> bool:
        return self.position.is_past_the_end

    def act(self, turn: str, action: str | Edit) -> None:
        """Carry out an edit, or accept or undo."""
        if not self.position.take_turn(turn):
            raise DqiError("That was not saved, because the page had moved on.")
        if isinstance(action, Edit):
            self._versions.append(action.of(self.parse))
        elif action == "undo" and self._versions[1:]:
            self._versions.pop()
        elif action == "accept":
            _check_roles(self.parse)
            corrections.adjudicate(self.parse.text, self.parse, self._who, seen=self._seen)
            self.position.finish()
