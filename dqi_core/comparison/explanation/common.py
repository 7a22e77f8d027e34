"""The phrases that two questions share, and those that stand for each other."""

from collections.abc import Collection, Iterator

from dqi_core.comparison.explanation.clauses import clauses
from dqi_core.comparison.explanation.meanings import Meanings
from dqi_core.comparison.explanation.questions import Question

_LEAST_WORTH = 0.3  # A shared word is worth its centrality, which is usually from 0.3 to 0.8.


def shared_phrases(
    meanings: Meanings, duplicates: bool, said: tuple[Collection[int], Collection[int]] = ((), ())
) -> list[str]:
    """The few phrases that hold most of what both are about, quoted, less the words in `said`.

    Each stands in both, apart from letter case and inflection. Unless the two are `duplicates`, it
    must also name something, and in one sense.
    """
    questions = meanings.questions
    covered = {questions[side].stems[word] for side in (0, 1) for word in said[side]}
    worth = {
        (side, phrase): _worth(meanings, side, phrase)
        for side in (0, 1)
        for phrase in _candidates(questions[side], questions[1 - side])
        if duplicates or _names_one_thing(meanings, side, phrase)
    }
    kept = []
    for side, phrase in sorted(worth, key=worth.__getitem__, reverse=True):
        question, words = questions[side], questions[side].topical(phrase)
        theirs = [question.shared[word] for word in words]
        stems = {*question.keys(words), *questions[1 - side].keys(theirs)}
        if worth[side, phrase] >= _LEAST_WORTH and covered.isdisjoint(stems):
            covered |= stems
            kept.append((theirs[0] if side else words[0], question.phrases.quote(phrase)))
    return [text for _, text in sorted(kept[: 3 if duplicates else 2])]


def correspondences(meanings: Meanings) -> dict[tuple[range, range], bool]:
    """Pairs of phrases that may stand for each other, and whether each is near enough to say so."""
    first, second = meanings.questions
    synonyms = [(a, b) for a, b in first.reworded.items() if b in second.reworded]
    found: dict[tuple[range, range], bool] = {}
    for a, b in [*synonyms, *meanings.links()]:
        one, other = first.phrases.around(a), second.phrases.around(b)
        if first.stems[one[-1]] != second.stems[other[-1]]:  # unlike "black screen", "blank screen"
            one, other = first.unshared_around(a), second.unshared_around(b)
        is_new = not any(set(one) & set(link[0]) or set(other) & set(link[1]) for link in found)
        if is_new and first.keys(one) != second.keys(other):
            # A word that both phrases have would make any two of them seem near.
            words = range(a, a + 1), range(b, b + 1)
            found[one, other] = meanings.are_near([words, (one, other)])
    return found


def _worth(meanings: Meanings, side: int, phrase: range) -> float:
    """One long phrase is worth more than its parts."""
    question = meanings.questions[side]
    words = question.topical(phrase)
    distinct = {question.stems[word]: meanings.centrality(side, word) for word in words}
    worth = sum(distinct.values()) * (1 + len(distinct) / 10)
    for word in set(phrase) - set(words):  # such as the "go through" of "top-ups do not go through"
        is_telling = word in question.sentence.content or word in question.sentence.negations
        worth += 0.2 if is_telling and word > words[0] else -0.03
    return worth


def _candidates(question: Question, other: Question) -> Iterator[range]:
    """Whole phrases of the question that the other has too, word for word."""
    tags = question.sentence.tags
    theirs = {other.wording(phrase) for phrase in other.phrases.endings()}
    for phrase in _quotable(question):
        words = question.topical(phrase)
        # "In Peru" says no more than "Peru", and "how long" names no subject.
        is_subject = tags[phrase[0]] not in ("IN", "RB", "WRB") and tags[phrase[-1]] != "POS"
        is_shared = all(w in question.shared for w in words) and question.wording(phrase) in theirs
        if is_subject and is_shared and not all(map(question.is_light, words)):
            yield phrase


def _quotable(question: Question) -> Iterator[range]:
    """Its whole phrases and clauses, and such parts as the "credit card" of "new credit card"."""
    sentence, phrases = question.sentence, question.phrases
    yield from (*phrases.wholes, *phrases.all, *clauses(sentence))
    for phrase in (p for p in phrases.all if sentence.tags[p[-1]][0] == "N"):
        for start in phrase[1:]:
            part = phrases.whole_terms(range(start, phrase.stop))
            is_name = sentence.tags[start - 1] == sentence.tags[start] == "NNP"
            is_cut = sentence.heads[start - 1] in part[:-1] or start - 1 in question.shared
            yield from [] if is_name or is_cut else [part]
        # The parser may not see that two nouns with a preposition between them are one term.
        if sentence.tag_at(phrase.stop) == "IN" and sentence.tag_at(phrase.stop + 1) == "NN":
            yield phrases.covering([phrase.start, phrase.stop + 1])


def _names_one_thing(meanings: Meanings, side: int, phrase: range) -> bool:
    """Whether the shared phrase names something, and the same in both."""
    question = meanings.questions[side]
    words = question.topical(phrase)
    if phrase not in (question.phrases.around(words[0]), range(words[0], words[-1] + 1)):
        return False
    is_noun = question.sentence.tags[words[0]][0] == "N" or len(phrase) > 1
    return len(words) > 1 or (is_noun and meanings.in_one_sense(side, words[0]))
