"""Quoting whole clauses: what each question asks."""

from itertools import pairwise

from dqi_core.comparison.explanation.questions import Question
from dqi_core.matching.alignment.sentence import Sentence

_GREETINGS = {"hi", "hello", "hey", "so", "and", "but", "also", ","}
_REQUESTS = {"need", "want", "like", "please", "help", "wonder"}
_AFTER_A_COMMA = {"how", "what", "why", "should", "can", "could"}  # These begin a new question.
_LONGEST = 20  # words of a text that is quoted whole


def request(question: Question) -> str:
    """What it asks, in one quotation."""
    parts = (question.phrases.quote(clause)[1:-1] for clause in _main_clauses(question))
    return f"“{' … '.join(parts)}”".replace("… …", "…")


def asks_or_says(question: Question) -> str:
    """The verb that introduces its `request`."""
    sentence = question.sentence
    quoted = {word for clause in _main_clauses(question) for word in clause}
    asking = (clause for clause in clauses(sentence) if _asks(sentence, clause))
    return "asks" if any(clause.start in quoted for clause in asking) else "says"


def further_question(question: Question, words: list[int]) -> range | None:
    """A whole question, after its first clause, that has the words and nothing that is shared."""
    for clause in clauses(question.sentence)[1:]:
        if _asks(question.sentence, clause) and question.topical(clause) == words:
            return clause
    return None


def clauses(sentence: Sentence) -> list[range]:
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


def _main_clauses(question: Question) -> list[range]:
    """All of a short text, or else the clause that asks.

    If that names too little, the clause that it is about comes with it. A mere "Thoughts?" gives
    way to the two clauses that say most.
    """
    sentence = question.sentence
    found = clauses(sentence) or [range(len(sentence.words))]
    whole = range(found[0].start, found[-1].stop)
    if len(found) == 1 or len(sentence.typed(whole).split()) <= _LONGEST:
        return [whole]
    ranked = sorted(found, key=lambda clause: len(question.topical(clause)), reverse=True)
    asking = [c for c in ranked if _asks(sentence, c) and len(c) > 2 and question.topical(c)]
    wishing = [
        c for c in ranked if question.topical(c) and any(sentence.lemmas[w] in _REQUESTS for w in c)
    ]
    main = (asking or wishing or ranked)[0]
    shows_link = not question.shared or any(word in question.shared for word in main)
    if question.own and not any(word in main for word in question.own):
        other = next((c for c in ranked if any(word in c for word in question.own)), main)
        return sorted({main, other}, key=lambda clause: clause.start)
    if (asking or wishing) and shows_link and len(question.topical(main)) >= 3:
        return [main]
    about = next(clause for clause in ranked if clause != main)
    return sorted([main, about], key=lambda clause: clause.start)


def _begins_a_clause(sentence: Sentence, word: int) -> bool:
    if sentence.tokens[word - 1].end == sentence.tokens[word].start:
        return False
    if set(sentence.words[word - 1]) <= set(".?!"):
        return True
    if sentence.words[word - 1] == "," and sentence.words[word] in _AFTER_A_COMMA:
        return True
    asks_again = sentence.words[word] == "and" and sentence.tag_at(word + 1) in ("WRB", "WP")
    # A question that runs on: "What if I report a page will they know?"
    is_inverted = sentence.tags[word] == "MD" and sentence.tag_at(word + 1) in ("PRP", "DT")
    recent = [tag[0] for tag in sentence.tags[max(word - 8, 0) : word]]
    is_conditional = "if" in sentence.words[:word] and "W" not in recent[-2:]
    is_new = is_conditional or (word > 8 and "W" not in recent)
    runs_on = is_inverted and sentence.tags[word - 1][0] in "N," and is_new
    return runs_on or (asks_again and _opens_a_question(sentence, 0))


def _opens_a_question(sentence: Sentence, word: int) -> bool:
    return sentence.tags[word][0] in "WM" or sentence.lemmas[word] in ("be", "do")


def _asks(sentence: Sentence, clause: range) -> bool:
    has_question_word = any(sentence.tags[word] in ("WP", "WDT") for word in clause[:2])
    is_marked = "?" in sentence.word_at(clause.stop)
    return is_marked or has_question_word or _opens_a_question(sentence, clause.start)
