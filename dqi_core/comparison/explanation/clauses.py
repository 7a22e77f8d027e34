"""Quoting whole clauses: what each question asks, and what both do."""

from collections.abc import Iterator
from itertools import pairwise

from dqi_core.comparison.explanation.questions import Question, Questions
from dqi_core.matching.alignment.sentence import Sentence

_GREETINGS = {"hi", "hello", "hey", "so", "and", "but", "also", ","}
_REQUESTS = {"need", "want", "like", "please", "help", "wonder"}
_AFTER_A_COMMA = {"how", "what", "why", "should", "can", "could"}  # These begin a new question.
_EMPTY = {"be", "do", "have"}
_LONGEST, _LONGEST_OF_TWO = 18, 13  # words of a quoted clause


def request(question: Question) -> str:
    """What it asks, in one quotation."""
    found = _main_clauses(question)
    longest = _LONGEST if len(found) == 1 else _LONGEST_OF_TWO
    parts = (_shortened(question, clause, longest)[1:-1] for clause in found)
    return f"“{' … '.join(parts)}”".replace("… …", "…")


def side_by_side(questions: Questions) -> str:
    """What each asks. It calls the two different only if each has words that the other lacks."""
    first, second = map(request, questions)
    if all(question.own for question in questions):
        return f"they ask different things: the first {first}, and the second {second}"
    verbs = [_verb(question) for question in questions]
    return f"the first {verbs[0]} {first}, while the second {verbs[1]} {second}"


def shared_action(questions: Questions) -> range | None:
    """The first's longest verb phrase that both have, from its verb to the end of a clause."""
    first, second = questions
    if any(question.sentence.negations for question in questions):
        return None
    theirs = {tuple(second.keys(words)): ends for words, ends in _verb_phrases(second)}
    found = [
        words
        for words, ends in _verb_phrases(first)
        if (key := tuple(first.keys(words))) in theirs and (ends or theirs[key])
    ]
    return max(found, key=len, default=None)


def _verb_phrases(question: Question) -> Iterator[tuple[range, bool]]:
    """Each verb with what follows it up to a preposition, and whether that ends the clause."""
    sentence = question.sentence
    for clause in clauses(sentence):
        for verb in clause:
            is_verb = sentence.tags[verb] in ("VB", "VBG") and sentence.lemmas[verb] not in _EMPTY
            for stop in range(verb + 2, min(clause.stop, verb + 10) + 1) if is_verb else ():
                words, ends = range(verb, stop), stop == clause.stop
                is_whole = question.phrases.covering(words) == words
                has_noun = any(sentence.tags[w].startswith("NN") for w in question.topical(words))
                if is_whole and has_noun and (ends or sentence.tags[stop] in ("IN", "RB", ",")):
                    yield words, ends


def shared_question(questions: Questions) -> str | None:
    """A whole question that both ask in the same words, quoted."""
    first, second = questions
    theirs = [second.keys(clause) for clause in clauses(second.sentence)]
    for clause in clauses(first.sentence):
        fits = _asks(first.sentence, clause) and _length(first, clause) <= _LONGEST
        if fits and len(first.topical(clause)) > 1 and first.keys(clause) in theirs:
            return first.phrases.quote(clause)
    return None


def further_question(question: Question, other: Question) -> str | None:
    """A whole question that it adds to the one that both ask, quoted."""
    sentence = question.sentence
    found = clauses(sentence)
    if len(found) != 2 or other.own or len(clauses(other.sentence)) > 1:
        return None
    opening, added = found
    is_new = any(word in added for word in question.absent) and _asks(sentence, added)
    is_shared = question.topical(opening) and not any(word in opening for word in question.own)
    return (
        _shortened(question, added) if is_new and is_shared and _asks(sentence, opening) else None
    )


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
    if len(found) == 1 or _length(question, whole) <= _LONGEST:
        return [whole]
    ranked = sorted(found, key=question.weight, reverse=True)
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
    has_asked = any(tag.startswith("W") for tag in sentence.tags[max(word - 8, 0) : word])
    is_new = "if" in sentence.words[:word] or (word > 8 and not has_asked)
    runs_on = is_inverted and sentence.tags[word - 1][0] in "N," and is_new
    return runs_on or (asks_again and _opens_a_question(sentence, 0))


def _opens_a_question(sentence: Sentence, word: int) -> bool:
    return sentence.tags[word][0] in "WM" or sentence.lemmas[word] in ("be", "do")


def _asks(sentence: Sentence, clause: range) -> bool:
    has_question_word = any(sentence.tags[word] in ("WP", "WDT") for word in clause[:2])
    is_marked = "?" in sentence.word_at(clause.stop)
    return is_marked or has_question_word or _opens_a_question(sentence, clause.start)


def _verb(question: Question) -> str:
    sentence = question.sentence
    quoted = {word for clause in _main_clauses(question) for word in clause}
    asking = (clause for clause in clauses(sentence) if _asks(sentence, clause))
    return "asks" if any(clause.start in quoted for clause in asking) else "says"


def _shortened(question: Question, clause: range, longest: int = _LONGEST) -> str:
    """The clause, quoted. A long one is cut between phrases, so that its own words show."""
    if _length(question, clause) <= longest + 2:  # cutting a word or two would save nothing
        return question.phrases.quote(clause)
    breaks = [word for word in clause[1:] if _is_a_break(question.sentence, word)]
    first_own = next((word for word in clause if word in question.own), clause.start)
    if _length(question, range(clause.start, first_own + 1)) > longest - 4 and (
        earlier := [word for word in breaks if word < first_own]
    ):
        return "“… " + _shortened(question, range(earlier[-1], clause.stop), longest)[1:].lstrip(
            ", "
        )
    stops = [word for word in clause[1:] if _length(question, range(clause.start, word)) <= longest]
    late, tags = stops[len(stops) // 2 :], question.sentence.tags
    after_nouns = [w for w in late if tags[w - 1][0] == "N" and question.phrases.around(w)[0] == w]
    kept = range(clause.start, ([w for w in late if w in breaks] or after_nouns or stops)[-1])
    return question.phrases.quote(kept)[:-1].rstrip(",") + " …”"


def _is_a_break(sentence: Sentence, word: int) -> bool:
    """Whether a quotation may stop before the word: a comma, conjunction or preposition."""
    if sentence.words[word] in (",", "(", "but", "because"):
        return True
    if sentence.tags[word] == "CC":
        return not sentence.tag_at(word + 1).startswith(("NN", "CD", "JJ"))
    follows_a_noun = sentence.tags[word - 1].startswith(("NN", "CD", "PRP"))
    opens = sentence.tags[word] in ("IN", "WDT", "WRB") and sentence.words[word] != "of"
    return follows_a_noun and opens


def _length(question: Question, clause: range) -> int:
    """In words as they were typed."""
    return len(question.sentence.typed(clause).split())
