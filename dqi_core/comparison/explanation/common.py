"""The phrases that two questions share, word for word."""

import re
from collections.abc import Collection, Iterator
from itertools import combinations, pairwise, product
from typing import NamedTuple

from dqi_core.comparison.explanation.clauses import clauses
from dqi_core.comparison.explanation.meanings import Meanings
from dqi_core.comparison.explanation.questions import Question
from dqi_core.frames.tokens import straighten

# A shared word is worth its centrality, which is usually from 0.3 to 0.8.
_WORTH_NAMING, _WORTH_OPENING_WITH = 0.15, 0.3
_CLAUSE = 6  # So many words in a row are worth quoting, however light they are.
_AFTER_A_SUBJECT = ("DT", "VB", "VBP", "VBN", "JJ")
_VAGUE = set("time day week month year hour minute today problem issue chance number".split())
_VAGUE |= {"amount", "difference", "everything", "most", "best", "good", "few", "later"}


class Shared(NamedTuple):
    """A phrase as one question has it. The other has it too, or with an ending added."""

    question: Question
    phrase: range

    @property
    def quotation(self) -> str:
        return self.question.phrases.quote(self.phrase)

    @property
    def words(self) -> list[int]:
        return self.question.topical(self.phrase)


def shared_phrases(
    meanings: Meanings, duplicates: bool, said: tuple[Collection[int], Collection[int]] = ((), ())
) -> list[Shared]:
    """The few phrases that hold most of what both are about, less the words in `said`."""
    questions = meanings.questions
    worth = {
        (side, phrase, theirs): _worth(meanings, side, phrase)
        for side in (0, 1)
        for phrase, theirs in _in_both(questions[side], questions[1 - side])
        if _means_one_thing(meanings, side, phrase, theirs, duplicates)
    }
    least, most = (_WORTH_NAMING, 4) if duplicates else (_WORTH_OPENING_WITH, 2)
    taken = [set(words) for words in said]
    stems = {questions[side].stems[word] for side in (0, 1) for word in said[side]}
    kept: dict[int, Shared] = {}  # by where the first question has them
    for side, phrase, theirs in sorted(worth, key=worth.__getitem__, reverse=True):
        found = Shared(questions[side], phrase)
        keys = set(found.question.keys(found.words))
        is_apart = taken[side].isdisjoint(phrase) and taken[1 - side].isdisjoint(theirs)
        if is_apart and keys - stems and worth[side, phrase, theirs] >= least and len(kept) < most:
            taken[side].update(phrase)
            taken[1 - side].update(theirs)
            stems |= keys
            kept[(theirs if side else phrase).start] = found
    return [kept[start] for start in sorted(kept)]


def _worth(meanings: Meanings, side: int, phrase: range) -> float:
    """One long phrase is worth more than its parts."""
    question = meanings.questions[side]
    words = question.topical(phrase)
    distinct = {question.stems[word]: meanings.centrality(side, word) for word in words}
    worth = sum(distinct.values()) * (1 + len(distinct) / 10)
    for word in set(phrase) - set(words):  # such as the "go through" of "top-ups do not go through"
        is_telling = word in question.sentence.content or word in question.sentence.negations
        worth += 0.2 if is_telling and (word > words[0] or len(phrase) >= _CLAUSE) else -0.03
    return worth


def _in_both(question: Question, other: Question) -> Iterator[tuple[range, range]]:
    """Each phrase of the question that the other has too, and where the other has it."""
    places = {_spelling(other, stretch): stretch for stretch in other.phrases.stretches()}
    for phrase in _quotable(question):
        is_verb = question.sentence.tags[phrase[-1]][0] == "V"
        endings = ("", "s", "es", "d", "ed", "ing") if is_verb else ("", "s", "es")
        spelling = _spelling(question, phrase)
        theirs = next(filter(None, (places.get(spelling + ending) for ending in endings)), None)
        if theirs and "…" not in _spelling(other, theirs) and _says_something(question, phrase):
            yield phrase, theirs


def _spelling(question: Question, words: range) -> str:
    """The words as they were typed, less letter case and hyphens."""
    return re.sub(r"[\s-]+", " ", straighten(question.sentence.typed(words)).lower())


def _quotable(question: Question) -> Iterator[range]:
    """Whole phrases, the ends of clauses, and such parts as the "card" of "gold card"."""
    sentence, phrases = question.sentence, question.phrases
    yield from (*phrases.all, *clauses(sentence))
    for whole in phrases.wholes:
        if not (sentence.tags[whole[-1]][0] in "VC" and phrases.needs_what_follows(whole)):
            yield whole
    for clause, phrase in product(clauses(sentence), phrases.all):
        can_open = sentence.tags[phrase[-1]][0] in "NV" and phrase.start in sentence.content
        if can_open and phrase.start in clause:
            yield range(phrase.start, clause.stop)
    for phrase in phrases.all:
        for start, stop in combinations(range(phrase.start, phrase.stop + 1), 2):
            part = phrases.whole_terms(range(start, stop))
            is_cut = _splits_a_name(question, part.start - 1) or _splits_a_name(question, part[-1])
            is_cut |= sentence.heads[part.start - 1] in part[:-1]  # "[3 year] old son"
            is_noun = sentence.tags[part[0]][0] in "NJ" and sentence.tags[part[-1]][0] == "N"
            if is_noun and not is_cut:
                yield part


def _says_something(question: Question, phrase: range) -> bool:
    """Unlike "how long" or "last month". "In Peru" says no more than "Peru"."""
    sentence, words = question.sentence, question.topical(phrase)
    if all(question.is_light(word) or sentence.lemmas[word] in _VAGUE for word in words):
        return False
    ends_badly = sentence.tags[phrase[-1]] == "POS" or sentence.words[phrase[-1]] == "now"
    if ends_badly or sentence.tags[phrase[0]] in ("IN", "RB", "WRB"):
        return False
    is_predicate = sentence.relations[phrase.start] in ("acomp", "ROOT")
    if len(phrase) == 1:
        return sentence.tags[phrase.start][0] in "NV" or is_predicate
    # A subject is not of one phrase with what follows it in "Is [Pluto a planet]?", "Did [Bo go]?"
    pairs = pairwise(sentence.tags[phrase.start : phrase.stop])
    return not any(tag[0] == "N" and following in _AFTER_A_SUBJECT for tag, following in pairs)


def _splits_a_name(question: Question, gap: int) -> bool:
    """Whether the word and the next are parts of one name."""
    sentence = question.sentence
    are_names = sentence.tag_at(gap) == sentence.tag_at(gap + 1) == "NNP"
    return are_names and gap + 1 in question.phrases.around(gap)


def _means_one_thing(
    meanings: Meanings, side: int, phrase: range, theirs: range, duplicates: bool
) -> bool:
    """Unlike the "city" of "city hall", or the "card" of "gold card" and "virtual card".

    The verdict is trusted so far that a noun of two duplicates is taken to mean one thing.
    """
    question, other = meanings.questions[side], meanings.questions[1 - side]
    word, *more = question.topical(phrase)
    tag = question.sentence.tags[word]
    if tag == "NNP" and question.sentence.capitalised[word] and other.has_noun(theirs):
        return True
    sides = (question, phrase), (other, theirs)
    ends = [q.phrases.around(words[-1]).stop == words.stop for q, words in sides]
    if more or len(phrase) >= _CLAUSE or (duplicates and tag[0] == "N"):
        return any(ends) or tag[0] == "N"  # unlike the "free film" of "free film sites"
    is_whole = question.phrases.around(word) == phrase and (tag[0] == "N" or len(phrase) > 1)
    is_thing = is_whole and all(ends) and other.phrases.whole_terms(theirs) == theirs
    return (duplicates or is_thing) and meanings.in_one_sense(side, word)
