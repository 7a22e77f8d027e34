"""People's parses. Each belongs to a question's text and to one person, whatever the data set.

The parse that counts is the adjudicated one, or else the one that all who parsed the question
agree on. While they differ, none counts.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from dqi_core.base.errors import DqiError
from dqi_core.base.ids import question_id
from dqi_core.base.wording import commonest, count
from dqi_core.frames.differences import annotation_of
from dqi_core.frames.formats import from_json, to_dict
from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.frames.parse import ADJUDICATED, CHECKED, CORRECTED, Parse
from dqi_core.workspace import journal
from dqi_core.workspace.adapted_parsers import adapted_parser
from dqi_core.workspace.journal import ADJUDICATION, PARSE, Entry, Key
from dqi_core.workspace.judgements import annotator_name, known_spelling
from dqi_core.workspace.lexical_units import lexical_units
from dqi_core.workspace.locks import exclusively
from dqi_core.workspace.migration import with_own_parses

CHANGED_MEANWHILE = (
    "Your parse has just changed in another tab, and an edit of the earlier one is not saved. "
    "Look at it, and edit again."
)


@dataclass
class ParsedQuestion:
    """Everyone's work on one question. It is shared, and must not be changed."""

    own: dict[str, Parse] = field(default_factory=dict)  # by person, the latest last
    drafts: dict[str, Parse] = field(default_factory=dict)  # which only their authors see
    adjudicator: str = ""
    adjudicated: Parse | None = None  # None with an adjudicator means the parser's

    @cached_property
    def differs(self) -> bool:
        """Whether two people have parsed it differently."""
        return len(self.own) > 1 and len(set(map(annotation_of, self.own.values()))) > 1

    @property
    def is_open(self) -> bool:
        """Whether people differ and nobody has adjudicated."""
        return self.differs and not self.adjudicator

    @property
    def counting(self) -> Parse | None:
        """The parse that takes the place of the parser's, if there is one."""
        if self.adjudicator or self.differs or not self.own:
            return self.adjudicated
        checked = [parse for parse in self.own.values() if parse.made_by.startswith(CHECKED)]
        return (checked or list(self.own.values()))[-1]


def parsed_questions() -> dict[str, ParsedQuestion]:
    """By text, each question that anyone has worked on."""
    return _questions(_state())


def corrected_parses() -> dict[str, Parse]:
    """By text, the parses that count."""
    return _counting(_state())


def checked_parses() -> list[Parse]:
    """Of the parses that count, those that a person has checked or adjudicated."""
    parses = corrected_parses().values()
    return [parse for parse in parses if parse.made_by.startswith((CHECKED, ADJUDICATED))]


def parses_by(who: str) -> dict[str, Parse]:
    """By text, one person's finished parses."""
    return {text: found.own[who] for text, found in parsed_questions().items() if who in found.own}


def own_parse(text: str, who: str) -> Parse | None:
    """One person's parse of a question, even if it is only a draft."""
    found = parsed_questions().get(text, ParsedQuestion())
    return found.own.get(who) or found.drafts.get(who)


def parsers() -> list[str]:
    """Everyone who has a finished parse."""
    return sorted({who for found in parsed_questions().values() for who in found.own})


def known_parser(who: str) -> str:
    """That person's name as it is stored. It is an error if they have no parses."""
    if found := [name for name in parsers() if name.casefold() == who.strip().casefold()]:
        return who if who in found else found[0]
    others = f"Choose from: {', '.join(parsers())}." if parsers() else "Nobody has any yet."
    raise DqiError(f"Nobody named {who!r} has parses here. {others}")


def open_disputes() -> list[str]:
    """The questions on which people differ, and which nobody has adjudicated."""
    return [text for text, found in parsed_questions().items() if found.is_open]


def dispute_notes(texts: Iterable[str]) -> list[str]:
    """A caution, if the parser's parse of any of those texts stands in for disputed ones."""
    disputed = set(open_disputes())
    if not (disputed and (found := disputed.intersection(texts))):
        return []
    return [
        f"People's parses of {count(len(found), 'question')} differ, and nobody has adjudicated, "
        "so the parser's parse is used there."
    ]


def corrections_state() -> object:
    """Changes with every correction, and with any data set's lexical units or adapted parser."""
    return _state(), journal.state("unit"), journal.state("parser")


def has_corrections(data: str) -> bool:
    """Whether anyone's parse counts, or that data set has a lexical unit or an adapted parser."""
    return bool(corrected_parses() or lexical_units(data) or adapted_parser(data))


def correct(
    shown: Parse, edited: Parse, who: str, *, checked: bool = False, draft: bool = False
) -> None:
    """Store `edited` as this person's parse.

    shown: What they were looking at, so that their work in another tab is not overwritten.
    draft: Count it for nobody else yet. A parse that was finished stays finished.
    """
    who = annotator_name(who)
    body = to_dict(replace(edited, made_by=(CHECKED if checked else CORRECTED) + who))
    with exclusively():
        if own_parse(shown.text, who) not in (None, shown):
            raise DqiError(CHANGED_MEANWHILE)
        if draft and shown.text not in parses_by(who):
            body["draft"] = True
        journal.write(_key(shown.text, who), body)


def revert(text: str, who: str) -> None:
    """Withdraw this person's parse."""
    with exclusively():
        journal.write(_key(text, who), {})


def step_back(text: str, who: str) -> None:
    """Undo this person's latest edit or withdrawal that still stands."""
    with exclusively():
        journal.step_back(_key(text, who), _history(text, who))


def has_history(text: str, who: str) -> bool:
    """Whether `step_back` has anything to undo."""
    return bool(journal.standing(_history(text, who)))


def last_corrected(texts: Sequence[str], who: str) -> str | None:
    """Of those questions, the one that this person worked on last."""
    times = {text: entries[-1].at for text in texts if (entries := _history(text, who))}
    return max(times, key=times.__getitem__, default=None)


def adjudicate(text: str, parse: Parse | None, who: str, *, seen: ParsedQuestion) -> None:
    """Make `parse` the one that counts or, with None, open the question again.

    `seen` is what the adjudicator was looking at. If that has changed, nothing is stored.
    """
    who = annotator_name(who)
    body = to_dict(replace(parse, made_by=ADJUDICATED + who)) if parse else {}
    with exclusively():
        now = parsed_questions().get(text, ParsedQuestion())
        if (now.own, now.adjudicated) != (seen.own, seen.adjudicated):
            raise DqiError(
                "Someone has just changed this question's parses, so your choice was not saved. "
                "Look at them again."
            )
        journal.write(Key(ADJUDICATION, "", question_id(text)), body)


class Imported(NamedTuple):
    """What became of a file's parses."""

    new: int
    passed_over: int  # because the same person has another parse of the question here
    notes: list[str]


def import_corrections(
    parses: Sequence[Parse], who: str | None, *, overrule: bool = False
) -> Imported:
    """Store the parses as `who`'s. Without `who`, each goes to whoever the file says made it.

    A parse carries no time, so only `overrule` lets it replace that person's work here.
    """
    with exclusively():
        who, disputed = known_spelling(who) if who is not None else None, open_disputes()
        given = [_signed(parse, who) for parse in parses]
        signed = dict(given)
        here = {entry.key: entry.body for entry in _entries()}
        differing = {k: parse for k, parse in signed.items() if not _holds(here.get(k), parse)}
        taken = {key: parse for key, parse in differing.items() if overrule or key not in here}
        journal.write_all((None, key, to_dict(parse)) for key, parse in taken.items())
        notes = new_dispute_notes(disputed)
    if who and (others := {parse.author for parse in parses} - {"", who}):
        notes.insert(
            0, f"The file names {', '.join(sorted(others))}, but its parses went to {who}."
        )
    if lost := [parse.text for key, parse in given if parse != signed[key]]:
        notes.append(
            f"The file has differing parses by one person of {count(len(set(lost)), 'question')}, "
            f"such as “{lost[0][:80]}”, and only the last of each was taken. Put all of a "
            "question's frames in one parse."
        )
    if names := _unknown_names(parses):
        notes.append(f"Check these names, which FrameNet does not have: {commonest(names)}.")
    return Imported(len(taken), len(differing) - len(taken), notes)


def new_dispute_notes(before: Sequence[str]) -> list[str]:
    """A caution, if an import has added to the `open_disputes` that there were before it."""
    if not (new := set(open_disputes()) - set(before)):
        return []
    return [
        f"People's parses of {count(len(new), 'more question')} now differ. All are kept, and the "
        "parser's counts until someone adjudicates, under Agreement on the Label page."
    ]


def _unknown_names(parses: Sequence[Parse]) -> list[str]:
    """Each use of a frame or a role that the lexicon lacks. A slip would count as a dispute."""
    entries, names = bundled_lexicon().frames, []
    for frame in (frame for parse in parses for frame in parse.frames if frame.kind != "entity"):
        if entry := entries.get(frame.frame):
            roles = [role.name for role in frame.elements + frame.unexpressed]
            names += [f"{frame.frame}.{role}" for role in roles if role not in entry.elements]
        else:
            names.append(frame.frame)
    return names


def _signed(parse: Parse, who: str | None) -> tuple[Key, Parse]:
    if who is None and parse.made_by.startswith(ADJUDICATED):
        return Key(ADJUDICATION, "", question_id(parse.text)), parse
    who = who or known_spelling(parse.author or "import")
    state = CHECKED if parse.made_by.startswith(CHECKED) else CORRECTED
    return _key(parse.text, who), replace(parse, made_by=state + who)


def _holds(body: dict[str, Any] | None, parse: Parse) -> bool:
    return body is not None and _parse_in(body) == parse and not body.get("draft")


def _key(text: str, who: str) -> Key:
    return Key(PARSE, "", question_id(text), annotator_name(who))


def _history(text: str, who: str) -> list[Entry]:
    entries = _entries(subject=question_id(text))
    return [entry for entry in entries if entry.key.kind == PARSE and entry.key.who == who]


def _entries(**only: str) -> list[Entry]:
    return with_own_parses(journal.history((PARSE, ADJUDICATION), "", **only))


def _state() -> object:
    return journal.state(PARSE), journal.state(ADJUDICATION)


@lru_cache(maxsize=1)
def _counting(state: object) -> dict[str, Parse]:
    return {text: parse for text, found in _questions(state).items() if (parse := found.counting)}


@lru_cache(maxsize=1)
def _questions(state: object) -> dict[str, ParsedQuestion]:
    latest = {entry.key: entry for entry in _entries()}.values()
    by_id: dict[str, ParsedQuestion] = {}
    texts: dict[str, str] = {}
    last_parsed: dict[str, str] = {}
    # Adjudications come last, since one from an earlier version refers to a person's parse.
    for entry in sorted(latest, key=lambda entry: (entry.key.kind == ADJUDICATION, entry.at)):
        id_, parse = entry.key.subject, _parse_in(entry.body)
        found = by_id.setdefault(id_, ParsedQuestion())
        if parse:
            texts[id_] = parse.text
        if entry.key.kind == PARSE and parse:
            (found.drafts if entry.body.get("draft") else found.own)[entry.key.who] = parse
            last_parsed[id_] = entry.at
        elif parse:
            found.adjudicator, found.adjudicated = parse.author, parse
        elif (who := entry.body.get("takes")) in found.own:
            found.adjudicator, found.adjudicated = str(who), found.own[str(who)]
        elif entry.body.get("reverted") and last_parsed.get(id_, "") < entry.at:
            found.adjudicator = "an earlier version"
    return {text: by_id[id_] for id_, text in texts.items()}


def _parse_in(body: dict[str, Any]) -> Parse | None:
    return _read(json.dumps(body)) if "text" in body else None


# Every edit reads the journal again, and tokenizing all the other parses again would be slow.
_read = lru_cache(maxsize=50_000)(from_json)
