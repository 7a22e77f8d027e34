"""Adapting the parser to a data set: finding the words on which people corrected it."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import advice
from dqi_core.base.progress import Progress, silent
from dqi_core.base.wording import count
from dqi_core.frames.differences import annotation_of
from dqi_core.frames.learnt_words import NO_TARGET, LearntWord, Sense, uses_of
from dqi_core.frames.lexical_units import (
    Forms,
    LexicalUnit,
    inflections,
    suffix_of,
    unit_name,
)
from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.frames.parse import Parse
from dqi_core.frames.tokens import words_in
from dqi_core.parser.frame_parser import load_parser
from dqi_core.parser.learnt_senses import frame_at, in_words, reading_of
from dqi_core.parser.location import parser_folder
from dqi_core.parser.role_rules import Lesson, learn_rules
from dqi_core.pipeline.parsing import ParseSource, has_imported_parses, with_learnt_words
from dqi_core.workspace import corrections
from dqi_core.workspace.adapted_parsers import AdaptedParser, adapted_parser, set_adapted_parser
from dqi_core.workspace.datasets import pairs_of, questions_in

MEASURES = {
    "frames": "F1 on frames",
    "roles": "F1 on roles",
    "corrections": "Corrected frames found",
}
_FOLDS = 10
_MOST_USES = 60  # that are kept of one sense


@dataclass(frozen=True)
class ParserAdaptation:
    """A data set's adapted parser, and what is to be said of it."""

    parser: AdaptedParser
    notes: Sequence[str] = ()

    @property
    def summary(self) -> str:
        """What was learnt, and from how much."""
        lemmas = [word.lemma for word in self.parser.words]
        if not lemmas:
            return (
                "The usual parser agrees with the parses of "
                f"{count(self.parser.questions, 'question')}, so there is nothing to learn. "
                "Correct one that it gets wrong."
            )
        return (
            f"The parser has learnt {count(len(lemmas), 'word')} from the parses of "
            f"{count(self.parser.questions, 'question')}: {_listed(lemmas)}."
        )

    def cells(self) -> pd.DataFrame:
        """The cross-validated figures, formatted to be shown."""
        sides = self.parser.before, self.parser.after
        rows = [
            (title, *(f"{side[name] or 0:.0%}" for side in sides))
            for name, title in MEASURES.items()
            if any(side[name] is not None for side in sides)
        ]
        return pd.DataFrame(rows, columns=["cross-validated", "before", "after"])

    def to_dict(self) -> dict[str, Any]:
        """What `dqi adapt-parser --json` prints."""
        return {
            **self.parser.model_dump(exclude={"words"}),
            "words": {
                word.lemma: {sense.frame: len(sense.uses) for sense in word.senses}
                for word in self.parser.words
            },
            "notes": list(self.notes),
        }


class _Question(NamedTuple):
    """A person's parse, and our parser's of the same text."""

    theirs: Parse
    ours: Parse
    lessons: dict[tuple[int, ...], Lesson]  # by target, for the frames that they gave roles


def adapt_parser(data: str, progress: Progress = silent) -> ParserAdaptation:
    """Learn from the parses that count among the data set's questions, and store the result.

    In the cross-validation, each question is parsed with only what the other questions teach.
    """
    texts = set(questions_in(pairs_of(data)))
    theirs = [parse for text, parse in corrections.corrected_parses().items() if text in texts]
    theirs.sort(key=lambda parse: zlib.crc32(parse.text.encode()))
    disputed = len(texts.intersection(corrections.open_disputes()))
    notes = (
        [f"Left out {count(disputed, 'question')} that nobody has adjudicated."] if disputed else []
    )
    if not theirs:
        raise DqiError(
            f"No question of {data!r} has a corrected parse that counts.",
            *notes,
            advice(
                command="Correct some on the Label page, or use `dqi corrections import`.",
                page="Correct and accept some first.",
            ),
        )
    questions = _questions(theirs, progress)
    if partial := _is_partial(questions):
        notes.append(
            "These parses leave out most of the parser's targets, so they are taken to mark only "
            "some, and no target is unlearnt."
        )
    words = _learn(questions, partial)
    before = _figures(questions, [question.ours for question in questions], partial)
    after = _figures(questions, _cross_validated(questions, partial, progress), partial)
    if words and all(len(sense.uses) == 1 for word in words for sense in word.senses):
        notes.append("Each sense has one example, so cross-validation can show no gain.")
    elif (after["frames"] or 0) < (before["frames"] or 0):
        notes.append("It did worse in cross-validation. Look for parses that contradict others.")
    if alone := [word.lemma for word in words if _has_one_new_sense(word)]:
        notes.append(
            f"The parses show only one sense of {_listed(alone)}, so a close sense may be taken "
            "for it. Accept two or three questions with other senses, and adapt again."
        )
    if has_imported_parses(data):
        notes.append("Questions that have an imported parse keep it.")
    parser = AdaptedParser(words=words, questions=len(questions), before=before, after=after)
    set_adapted_parser(data, parser if words else None)
    return ParserAdaptation(parser, notes)


def learn_words(theirs: Sequence[Parse]) -> tuple[LearntWord, ...]:
    """What those corrected parses teach the parser, with no data set and no cross-validation."""
    questions = _questions(theirs, silent)
    return _learn(questions, _is_partial(questions))


def take_back(data: str) -> None:
    """Return the data set to the usual parser."""
    pairs_of(data)  # refuses an unknown name
    if adapted_parser(data) is None:
        raise DqiError(f"The data set {data!r} has no adapted parser, so nothing was changed.")
    set_adapted_parser(data, None)


def _listed(lemmas: Sequence[str]) -> str:
    return ", ".join(f"“{lemma}”" for lemma in lemmas[:8]) + (" and others" if lemmas[8:] else "")


def _has_one_new_sense(word: LearntWord) -> bool:
    return len(word.senses) == 1 and word.senses[0].was_corrected


def _questions(theirs: Sequence[Parse], progress: Progress) -> list[_Question]:
    """With the roles that our parser finds when it is told each of the person's frames."""
    known, parses = (
        bundled_lexicon().frames,
        ParseSource().parses((p.text for p in theirs), progress),
    )
    ours = [parses[parse.text] for parse in theirs]
    marked = [
        {
            words_in(f.target, parse.tokens): f
            for f in parse.frames
            if f.frame in known and f.elements
        }
        for parse in theirs
    ]
    units = [
        {
            words: LexicalUnit(name="", frame=f.frame, forms=(("-",),))
            for words, f in own.items()
            if words
        }
        for own in marked
    ]
    questions = []
    for person, parser, own, proposed in zip(
        theirs, ours, marked, load_parser(parser_folder()).frames_at(ours, units), strict=True
    ):
        lessons = {}
        for frame in proposed:
            target = words_in(frame.target, parser.tokens)
            wanted = [
                e for e in in_words(own[target], person) if e.name in known[frame.frame].elements
            ]
            lessons[target] = Lesson(reading_of(parser), target, wanted, in_words(frame, parser))
        questions.append(_Question(person, parser, lessons))
    return questions


def _is_partial(questions: Sequence[_Question]) -> bool:
    """Whether people marked only the targets that interest them, as in FrameNet's exemplars."""
    left_out = []
    for question in questions:
        theirs = {word for found in annotation_of(question.theirs) for word in found.target}
        if theirs:
            left_out += [theirs.isdisjoint(found.target) for found in annotation_of(question.ours)]
    return 2 * sum(left_out) > len(left_out)


def _learn(questions: Sequence[_Question], partial: bool) -> tuple[LearntWord, ...]:
    words = (
        _word(lemma, forms, questions, partial) for lemma, forms in _mistaken(questions, partial)
    )
    return tuple(word for word in words if word.senses)


def _mistaken(questions: Sequence[_Question], partial: bool) -> Iterable[tuple[str, Forms]]:
    """The lemma and the forms of each target on which a person and the parser differ."""
    written: dict[str, list[set[str]]] = {}
    for question in questions:
        reading = reading_of(question.ours)
        theirs, ours = (
            {
                (a.target, a.frame, frozenset(r for r in a.roles if r.words))
                for a in annotation_of(p)
            }
            for p in (question.theirs, question.ours)
        )
        for target in sorted(found[0] for found in (theirs - ours if partial else theirs ^ ours)):
            lemma = " ".join(reading.lemmas[word] for word in target)
            ways = written.setdefault(lemma, [set() for _ in target]) if target else []
            for word, forms in zip(target, ways, strict=False):
                suffix = suffix_of(reading.tags[word])
                forms |= {reading.words[word], *inflections(reading.lemmas[word], suffix)}
    for lemma, ways in sorted(written.items()):
        yield lemma, tuple(tuple(sorted(forms)) for forms in ways)


def _word(lemma: str, forms: Forms, questions: Sequence[_Question], partial: bool) -> LearntWord:
    """All that people said of the word, also where they agreed with the parser."""
    by_frame: dict[str, list[tuple[_Question, tuple[int, ...]]]] = defaultdict(list)
    for question in questions:
        for target in uses_of(forms, reading_of(question.ours)):
            frame = frame_at(question.theirs, target)
            evokes_none = frame == NO_TARGET and not (partial or _was_resized(question, target))
            if evokes_none or frame in bundled_lexicon().frames:
                by_frame[frame].append((question, target))
    senses = tuple(_sense(frame, uses) for frame, uses in sorted(by_frame.items()))
    return LearntWord(lemma=lemma, forms=forms, senses=senses)


def _was_resized(question: _Question, target: tuple[int, ...]) -> bool:
    """Making the parser's "break" into "break down" does not say that "break" evokes nothing."""
    theirs = {word for found in annotation_of(question.theirs) for word in found.target}
    return frame_at(question.ours, target) != NO_TARGET and not theirs.isdisjoint(target)


def _sense(frame: str, uses: Sequence[tuple[_Question, tuple[int, ...]]]) -> Sense:
    names = Counter(unit_name(reading_of(question.ours), target) for question, target in uses)
    mistakes_first = sorted(uses, key=lambda use: frame_at(use[0].ours, use[1]) == frame)
    return Sense(
        frame=frame,
        unit=names.most_common(1)[0][0],
        uses=tuple(
            (question.ours.text, target) for question, target in mistakes_first[:_MOST_USES]
        ),
        parsed_as=tuple(sorted({frame_at(question.ours, target) for question, target in uses})),
        roles=learn_rules(q.lessons[target] for q, target in uses if target in q.lessons),
    )


def _cross_validated(
    questions: Sequence[_Question], partial: bool, progress: Progress
) -> list[Parse]:
    parses, folds = [question.ours for question in questions], min(_FOLDS, len(questions))
    for fold in range(folds):
        progress("Cross-validating", fold, folds)
        others = [question for number, question in enumerate(questions) if number % folds != fold]
        parses[fold::folds] = with_learnt_words(parses[fold::folds], _learn(others, partial))
    progress("Cross-validating", folds, folds)
    return parses


def _figures(
    questions: Sequence[_Question], parses: Sequence[Parse], partial: bool
) -> dict[str, float | None]:
    """Each of MEASURES. If the people's parses are partial, only their targets count."""
    theirs, ours = ([getattr(q, side) for q in questions] for side in ("theirs", "ours"))
    wanted, found, before = map(_frames_and_roles, (theirs, parses, ours))
    if partial:
        marked = {item[:2] for item in wanted}
        found = {item for item in found if item[:2] in marked}
    corrected = {item for item in wanted - before if item[3] is None}
    figures: dict[str, float | None] = {}
    for name in ("frames", "roles"):
        a, b = (
            {i for i in items if (i[3] is None) == (name == "frames")} for items in (wanted, found)
        )
        figures[name] = 2 * len(a & b) / (len(a) + len(b)) if a or b else None
    return figures | {"corrections": len(corrected & found) / len(corrected) if corrected else None}


def _frames_and_roles(parses: Sequence[Parse]) -> set[tuple[int, object, str, object]]:
    """The parse's number, the target and the frame: once with no role, and once with each."""
    return {
        (number, found.target, found.frame, role)
        for number, parse in enumerate(parses)
        for found in annotation_of(parse)
        for role in (None, *(role for role in found.roles if role.words))
    }
