"""The phrases that hold all that one question has and the other lacks.

To pick among the unshared words is to risk naming an incidental one. So a phrase, or a short list,
must hold them all, and otherwise nothing is named.
"""

from collections.abc import Iterator

from dqi_core.comparison.explanation.clauses import clauses, further_question
from dqi_core.comparison.explanation.questions import PhrasePair, Question, Questions
from dqi_core.comparison.explanation.wording import ORDINALS, listed

_LONGEST, _LONG = 8, 20  # words of a phrase, and of a question
_MOST_LISTED = 3  # phrases of each question
_MOST_OF_IT = 0.75  # Past this share of a question's words, it is better quoted whole.
_IDLE = ("good", "best", "right", "one", "problem", "problems", "issue")  # Anyone might add these.


def contrast(questions: Questions, duplicates: bool, link: PhrasePair | None = None) -> str | None:
    """A clause on what each has, or what one adds, apart from two phrases that correspond.

    Empty if neither has anything more, and None if it cannot be put in a phrase.
    """
    if any(len(q.stems) > _LONG and (q.light or len(q.own) > 2) for q in questions):
        return None
    linked = link or (range(0), range(0))
    new = [_new_words(question, phrase) for question, phrase in zip(questions, linked, strict=True)]
    if not any(new):  # Then even an adverb tells them apart.
        new = [[w for w in q.own if q.sentence.tags[w] == "RB" and not link] for q in questions]
    if not all(new):
        side = 0 if new[0] else 1
        question, other = questions[side], questions[1 - side]
        if not new[side]:
            return ""
        may_say_it = other.was_cut or other.reworded.keys() - linked[1 - side]
        return None if may_say_it else _addition(question, other, side, new[side])
    first, second = questions
    if not ((one := _holding(first, new[0])) and (two := _holding(second, new[1]))):
        return None
    # A thing is not to be set against an action, and those of duplicates must have one place.
    sides = (first.sentence, one), (second.sentence, two)
    is_moved = duplicates and len({s.relations[min(p, key=s.depth)] for s, p in sides}) > 1
    if is_moved or first.phrases.is_noun(one) != second.phrases.is_noun(two):
        return None
    if first.phrases.is_noun(one):
        return f"the first speaks of {_quote(first, one)}, and the second of {_quote(second, two)}"
    return f"the first has {_quote(first, one)}, and the second {_quote(second, two)}"


def own_phrases(questions: Questions) -> str:
    """A clause that lists all the phrases that only one question has, if they are few."""
    sides = []
    for question, other in (questions, questions[::-1]):
        words = [w for w in _new_words(question, range(0)) if question.sentence.tags[w] != "IN"]
        phrases = dict.fromkeys(map(question.phrases.around, words))
        is_all = not any(map(question.is_in_other, question.own))
        is_padded = any(len(question.shared.keys() & phrase) > 1 for phrase in phrases)
        if len(phrases) > _MOST_LISTED or is_padded or not is_all or (phrases and other.was_cut):
            return ""
        sides.append(listed([question.phrases.quote(phrase) for phrase in phrases]))
    if all(sides):
        return f"the first has {sides[0]}, while the second has {sides[1]}"
    return "".join(f"only {n} has {side}" for n, side in zip(ORDINALS, sides, strict=True) if side)


def _new_words(question: Question, linked: range) -> list[int]:
    """Its own words, each once, less those that say little or that the other has after all."""
    sentence = question.sentence
    found: dict[str, int] = {}
    for word in question.own:
        is_idle = sentence.tags[word] == "RB" or sentence.words[word] in _IDLE
        if not (is_idle or word in linked or question.is_in_other(word)):
            found.setdefault(question.stems[word], word)
    return list(found.values())


def _addition(question: Question, other: Question, side: int, words: list[int]) -> str | None:
    """As in "only the first adds “on rent”", or "has “my gold card” where … has just “my card”".

    It must be something that could be left out. Any other phrase stands for words of the other's.
    """
    which = ORDINALS[side]
    if further := further_question(question, words):
        return f"only {which} goes on to ask {question.phrases.quote(further)}"
    if adjuncts := [phrase for phrase in _adjuncts(question, other) if set(words) <= set(phrase)]:
        return f"only {which} adds {question.phrases.quote(max(adjuncts, key=len))}"
    noun = question.phrases.around(words[0])
    added = {*words, *(word + 1 for word in words if question.sentence.tag_at(word + 1) == "POS")}
    rest = question.keys(word for word in noun if word not in added)
    theirs = [phrase for phrase in other.phrases.all if rest and other.keys(phrase) == rest]
    # A word at its end may only seem to be part of it: "the best [novels everyone] should read".
    describes = noun[-1] not in words or question.sentence.tag_at(noun.stop)[:1] not in ("M", "V")
    if len(theirs) == 1 and describes and set(words) <= set(noun):
        longer, shorter = _quote(question, noun), _quote(other, theirs[0])
        return f"{which} has {longer} where {ORDINALS[1 - side]} has just {shorter}"
    is_extra = question.sentence.relations[words[0]] in ("compound", "amod", "conj")
    is_all = len(question.own) == 1 and not question.light and not other.light
    if is_all and (is_extra or question.sentence.children(words[0], "conj")):
        return f"only {which} adds {question.quote_word(words[0])}"
    return None


def _adjuncts(question: Question, other: Question) -> Iterator[range]:
    """Unshared phrases that begin with such a word as "in" or "if", or where the other ends."""
    sentence, phrases, theirs = question.sentence, question.phrases, other.sentence
    ends = [range(p.start, c.stop) for c in clauses(sentence) for p in phrases.all if p[0] in c[1:]]
    their_ends = [theirs.words[clause[-1]] for clause in clauses(theirs) if not other.light]
    # If the other has "a place in the world", the "on Earth" of "a place on Earth" adds nothing.
    continued = [theirs.word_at(word - 1) for word, tag in enumerate(theirs.tags) if tag == "IN"]
    for phrase in (*phrases.wholes, *ends):
        before = sentence.word_at(phrase.start - 1)
        opens = sentence.tags[phrase.start] in ("IN", "TO", "WRB", "CC") and len(phrase) > 1
        is_added = (opens and before not in continued) or (phrase in ends and before in their_ends)
        is_plain = len(phrase) <= _LONGEST and "," not in sentence.typed(phrase)
        is_plain &= (sentence.tags[phrase.start], sentence.tag_at(phrase.start + 1)) != (
            "CC",
            "PRP",
        )
        is_whole = not phrases.needs_what_follows(phrase)
        if is_added and is_plain and is_whole and question.shared.keys().isdisjoint(phrase):
            yield phrase


def _holding(question: Question, words: list[int]) -> range | None:
    """The shortest phrase that has all the words, and can be understood out of its question."""
    phrases, sentence = question.phrases, question.sentence
    longest = min(_LONGEST, _MOST_OF_IT * sum(map(str.isalnum, sentence.words)))
    opening = phrases.around(words[0])
    # A verb at the end of its clause needs nothing else: "Why was it declined?"
    last = [phrases.around(clause[-1]) for clause in clauses(sentence)]
    for whole in sorted((*phrases.wholes, *last), key=len):
        if whole.start != opening.start or words[-1] not in whole or len(whole) > longest:
            continue
        if phrases.is_modifier(whole) or phrases.needs_what_follows(whole):
            continue
        tag = sentence.tags[whole.start]
        if phrases.is_noun(whole):
            can_stand = tag != "CD" or len(whole) > 1  # A bare number says nothing.
        else:
            is_negated = whole.start - 1 in sentence.negations
            can_stand = (whole == opening or tag in ("VB", "VBP", "VBG")) and not is_negated
        if can_stand:
            return whole
    return None


def _quote(question: Question, phrase: range) -> str:
    return question.phrases.quote(question.phrases.with_article(phrase))
