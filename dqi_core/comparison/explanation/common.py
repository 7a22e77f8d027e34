"""The phrases that two questions share, and those that stand for each other."""

from collections.abc import Collection, Iterator
from itertools import groupby

from dqi_core.comparison.explanation.clauses import clauses
from dqi_core.comparison.explanation.meanings import Meanings
from dqi_core.comparison.explanation.questions import Question

_LEAST_WORTH = 0.3  # A shared word is worth its centrality, which is usually from 0.3 to 0.8.


def shared_phrases(
    meanings: Meanings, verbatim: bool, said: tuple[Collection[int], Collection[int]] = ((), ())
) -> list[str]:
    """The few phrases that hold most of what both are about, quoted, less the words in `said`.

    Duplicates may have a phrase's words in any order. Of other pairs that would be too bold a
    claim, so they must have it `verbatim`, and in one sense.
    """
    questions = meanings.questions
    covered = {questions[side].stems[word] for side in (0, 1) for word in said[side]}
    worth = {
        (side, phrase): _worth(meanings, side, phrase)
        for side in (0, 1)
        for phrase in _candidates(questions[side], questions[1 - side])
        if not verbatim or _is_in_both(meanings, side, phrase)
    }
    kept = []
    for side, phrase in sorted(worth, key=worth.__getitem__, reverse=True):
        question, words = questions[side], questions[side].topical(phrase)
        theirs = [question.shared[word] for word in words]
        stems = {*question.keys(words), *questions[1 - side].keys(theirs)}
        if worth[side, phrase] >= _LEAST_WORTH and covered.isdisjoint(stems):
            covered |= stems
            kept.append((theirs[0] if side else words[0], question.phrases.quote(phrase)))
    return [text for _, text in sorted(kept[: 2 if verbatim else 3])]


def correspondences(meanings: Meanings) -> list[tuple[range, range]]:
    """Up to two pairs of phrases in which duplicates say one thing in different words."""
    first, second = meanings.questions
    synonyms = [(a, b) for a, b in first.reworded.items() if b in second.reworded]
    found: list[tuple[range, range]] = []
    for a, b in [*synonyms, *meanings.links()]:
        one, other = first.phrases.around(a), second.phrases.around(b)
        if first.stems[one[-1]] != second.stems[other[-1]]:  # unlike "black screen", "blank screen"
            one, other = first.unshared_around(a), second.unshared_around(b)
        is_new = not any(set(one) & set(link[0]) or set(other) & set(link[1]) for link in found)
        if is_new and first.keys(one) != second.keys(other):
            found.append((one, other))
    return found[:2]


def _worth(meanings: Meanings, side: int, phrase: range) -> float:
    """One long phrase is worth more than its parts, and a word that the other lacks is a loss."""
    question, other = meanings.questions[side], meanings.questions[1 - side]
    words = question.topical(phrase)
    distinct = {question.stems[word]: meanings.centrality(side, word) for word in words}
    worth = sum(distinct.values()) * (1 + len(distinct) / 10)
    for word in set(phrase) - set(words):
        is_telling = word in question.sentence.content or word in question.sentence.negations
        if question.stems[word] not in other.stems:
            worth -= 0.5 if is_telling else 0.1
        else:  # such as the "go through" of "my top-up does not go through"
            worth += 0.2 if is_telling and word > words[0] else -0.03
    return worth


def _candidates(question: Question, other: Question) -> Iterator[range]:
    """Phrases that say nothing but what the other question says too."""
    sentence, tags = question.sentence, question.sentence.tags
    phrases = [*question.phrases.wholes, *question.phrases.all]
    for phrase in question.phrases.all:  # the "card" of "new card", and the "VPN" of "VPN app"
        for is_own, run in groupby(phrase, question.own.__contains__):
            if not is_own and (words := [word for word in run if word in question.shared]):
                part = question.phrases.whole_terms(range(words[0], words[-1] + 1))
                ends_a_name = len(part) == 1 and tags[part[0] - 1] == tags[part[0]] == "NNP"
                their_tag = other.sentence.tags[question.shared[words[-1]]]
                is_noun = "N" in (tags[words[-1]][0], their_tag[0])
                phrases += [part] if is_noun and not (ends_a_name and part[0] > phrase[0]) else []
    # "In Peru" says no more than "Peru", and "how long" names no subject.
    phrases = [p for p in phrases if tags[p[0]] not in ("IN", "RB", "WRB") and tags[p[-1]] != "POS"]
    theirs = [other.keys(clause) for clause in clauses(other.sentence)]
    phrases += [clause for clause in clauses(sentence) if question.keys(clause) in theirs]
    for phrase in phrases:
        words = question.topical(phrase)
        is_denied = not other.sentence.negations and any(w in phrase for w in sentence.negations)
        is_shared = all(word in question.shared for word in words)
        if is_shared and not is_denied and not all(map(question.is_light, words)):
            yield phrase


def _is_in_both(meanings: Meanings, side: int, phrase: range) -> bool:
    """Whether the other question has the very phrase, and it names something."""
    question, other = meanings.questions[side], meanings.questions[1 - side]
    words = question.topical(phrase)
    if phrase not in (question.phrases.around(words[0]), range(words[0], words[-1] + 1)):
        return False
    if len(words) == 1:
        is_noun = question.sentence.tags[words[0]][0] == "N" or len(phrase) > 1
        return is_noun and meanings.in_one_sense(side, words[0])
    theirs = [question.shared[word] for word in words]
    return question.keys(phrase) == other.keys(range(min(theirs), max(theirs) + 1))
