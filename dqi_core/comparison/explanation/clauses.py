"""Quoting whole clauses, where single phrases would not show what is asked."""

from itertools import pairwise

from dqi_core.comparison.explanation.questions import Question, Questions
from dqi_core.comparison.explanation.wording import MOST_QUOTED
from dqi_core.matching.alignment.sentence import Sentence

_GREETINGS = {"hi", "hello", "hey", "so", "and", "but", "also", ","}


def gists(questions: Questions) -> tuple[str, str] | None:
    """Each question's most telling clause, quoted. None if either is too long to quote."""
    first, second = (_gist(question) for question in questions)
    return (first, second) if first and second and first.casefold() != second.casefold() else None


def further_question(question: Question, other: Question) -> range | None:
    """A whole question that it adds to the one that both ask."""
    asking = _asking_clauses(question)
    if len(asking) < 2 or len(_clauses(other.sentence)) > 1:
        return None
    matched = {*question.shared, *question.reworded}
    if matched.isdisjoint(asking[0]):
        return None
    for clause in asking[1:]:
        is_new = matched.isdisjoint(clause) and any(
            w in clause for w in (*question.absent, *question.light)
        )
        if is_new and 3 < _length(question, clause) <= MOST_QUOTED:
            return clause
    return None


def _gist(question: Question) -> str | None:
    """The clause in which its own words weigh most, and one that asks if there is a choice."""
    words = question.own or [*question.shared, *question.light]
    found = _clauses(question.sentence)
    asking = [clause for clause in _asking_clauses(question) if any(w in clause for w in words)]
    if not found:
        return None
    clause = max(asking or found, key=lambda c: question.weight([w for w in words if w in c]))
    if len(found) > 1 and question.shared and question.shared.keys().isdisjoint(clause):
        return None  # it would not show how the shared words come in
    return question.phrases.quote(clause) if _length(question, clause) <= MOST_QUOTED else None


def _asking_clauses(question: Question) -> list[range]:
    sentence = question.sentence
    return [clause for clause in _clauses(sentence) if _opens_a_question(sentence, clause.start)]


def _clauses(sentence: Sentence) -> list[range]:
    """Its sentences and run-on questions, less greetings and closing marks."""
    count = len(sentence.words)
    starts = [word for word in range(1, count) if _begins_a_clause(sentence, word)]
    found = []
    for start, stop in pairwise([0, *starts, count]):
        while start < stop and sentence.words[start] in _GREETINGS:
            start += 1
        while stop > start and set(sentence.words[stop - 1]) <= set(".?!,"):
            stop -= 1
        if stop > start:
            found.append(range(start, stop))
    return found


def _begins_a_clause(sentence: Sentence, word: int) -> bool:
    if sentence.tokens[word - 1].end == sentence.tokens[word].start:
        return False
    if set(sentence.words[word - 1]) <= set(".?!"):
        return True
    asks_again = sentence.words[word] == "and" and sentence.tag_at(word + 1) in ("WRB", "WP")
    # A question that runs on: "What if I report a page will they know?"
    is_inverted = sentence.tags[word] == "MD" and sentence.tag_at(word + 1) in ("PRP", "DT")
    runs_on = is_inverted and sentence.tags[word - 1][0] == "N" and "if" in sentence.words[:word]
    return _opens_a_question(sentence, 0) and (asks_again or runs_on)


def _opens_a_question(sentence: Sentence, word: int) -> bool:
    return sentence.tags[word][0] in "WM" or sentence.lemmas[word] in ("be", "do")


def _length(question: Question, clause: range) -> int:
    """In words as they were typed."""
    tokens = question.sentence.tokens
    text = question.sentence.parse.text[tokens[clause[0]].start : tokens[clause[-1]].end]
    return len(text.split())
