"""Quoting whole clauses: what each question asks."""

from itertools import pairwise

from dqi_core.comparison.explanation.questions import Question, message_of
from dqi_core.comparison.explanation.wording import MOST_QUOTED
from dqi_core.matching.alignment.sentence import Sentence

_OPENERS = {"hi", "hello", "hey", "so", "and", "but", "also", ",", "…"}
_AFTER_A_COMMA = {"how", "what", "why", "should", "can", "could"}  # These begin a new question.
_ENOUGH = 5  # topical words, for a question to be understood without its background


def request(question: Question) -> str:
    """What it asks, in one quotation."""
    parts = (question.phrases.quote(clause)[1:-1] for clause in _main_clauses(question))
    return f"“{' … '.join(parts)}”".replace("… …", "…")


def reported(question: Question) -> str:
    """As in "asks “…”", or for a long text "says “…” and asks “…”"."""
    sentence, parts, last = question.sentence, [], ""
    asking = [clause.start for clause in clauses(sentence) if _asks(sentence, clause)]
    for clause in _main_clauses(question):
        verb = "asks" if any(start in clause for start in asking) else "says"
        quotation = question.phrases.quote(clause)
        parts.append(quotation if verb == last else f"{verb} {quotation}")
        last = verb
    return " and ".join(parts)


def further_question(question: Question, words: list[int]) -> range | None:
    """A whole question, after its first clause, that has the words and nothing that is shared."""
    for clause in clauses(question.sentence)[1:]:
        if _asks(question.sentence, clause) and question.topical(clause) == words:
            return clause
    return None


def clauses(sentence: Sentence) -> list[range]:
    """Its sentences and run-on questions, less greetings, thanks and closing marks."""
    message = message_of(sentence)
    starts = [word for word in message[1:] if _begins_a_clause(sentence, word)]
    found = []
    for start, stop in pairwise([message.start, *starts, message.stop]):
        while start < stop and sentence.words[start] in _OPENERS:
            start += 1
        while stop > start and set(sentence.words[stop - 1]) <= set(".?!,"):
            stop -= 1
        if stop > start:
            found.append(range(start, stop))
    return found


def _main_clauses(question: Question) -> list[range]:
    """All of a short text. Of a long one, the fullest question and the background that it needs."""
    sentence = question.sentence
    found = clauses(sentence) or [range(len(sentence.words))]
    whole = range(found[0].start, found[-1].stop)
    if len(found) == 1 or len(sentence.typed(whole).split()) <= MOST_QUOTED:
        return [whole]
    ranked = sorted(found, key=lambda clause: len(question.topical(clause)), reverse=True)
    asking = [clause for clause in ranked if _asks(sentence, clause) and question.topical(clause)]
    main = (asking or ranked)[0]
    if main == found[0] and asking and len(question.topical(main)) >= _ENOUGH:
        return [main]
    # The background that matters is the one that the other question speaks of too.
    telling = [c for c in found if c != main and len(question.topical(c)) > 1]
    background = max(telling, key=lambda c: len(question.shared.keys() & c), default=main)
    return sorted({main, background}, key=lambda clause: clause.start)


def _begins_a_clause(sentence: Sentence, word: int) -> bool:
    if sentence.tokens[word - 1].end == sentence.tokens[word].start:
        return False
    if set(sentence.words[word - 1]) <= set(".?!"):
        return True
    if sentence.words[word - 1] == "," and sentence.words[word] in _AFTER_A_COMMA:
        return True
    asks_again = sentence.words[word] == "and" and sentence.tag_at(word + 1) in ("WRB", "WP")
    return asks_again and _opens_a_question(sentence, 0)


def _opens_a_question(sentence: Sentence, word: int) -> bool:
    return sentence.tags[word][0] in "WM" or sentence.lemmas[word] in ("be", "do")


def _asks(sentence: Sentence, clause: range) -> bool:
    """The closing mark decides. Without one it asks if it opens as a question, unlike "Can't …"."""
    if (mark := sentence.word_at(clause.stop)) and set(mark) <= set(".?!"):
        return "?" in mark or sentence.words[clause.start] in _AFTER_A_COMMA
    is_complaint = clause.start + 1 in sentence.negations and sentence.tags[clause.start][0] != "W"
    start = clause[1] if sentence.tags[clause.start] == "IN" and len(clause) > 1 else clause.start
    return _opens_a_question(sentence, start) and not is_complaint
