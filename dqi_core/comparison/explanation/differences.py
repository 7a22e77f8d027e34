"""What sets two questions apart, as a clause.

The alignment's exact findings come first, such as reversed roles and unequal numbers. Failing
those, it names the phrases that the other question lacks, or quotes what each asks.
"""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from dqi_core.comparison.explanation import agreement
from dqi_core.comparison.explanation.clauses import reported, request
from dqi_core.comparison.explanation.contrast import contrast, own_phrases
from dqi_core.comparison.explanation.meanings import Meanings
from dqi_core.comparison.explanation.questions import Question, Questions, edits, negated_words
from dqi_core.comparison.explanation.wording import ORDINALS, frame_role, listed, quoted, role_name
from dqi_core.matching.alignment.result import Alignment, Filler, FramePair, Link, State

_PLAIN_PLACES = ("is the subject", "is the object", "follows “from”", "follows “to”")
_FEW_WORDS = 4  # Up to this many unshared words, one small change stands out.
_RELATED, _CLOSE, _REWORDED = 0.3, 0.6, 0.9  # cosines of two questions
# Exchanging one of these for another seldom changes a question.
_INTERCHANGEABLE = {"be", "do", "have", "can", "could", "would", "to", "that", "what", "this", "it"}
_INTERCHANGEABLE |= {"of", "some", "any", "'s", "please", "there"}


class Difference(NamedTuple):
    """A clause that can follow "but"."""

    clause: str
    decisive: bool = False  # It changes the question, and cannot be a mere choice of words.
    words: tuple[set[int], set[int]] = (set(), set())  # those of each question that it explains
    pair: FramePair | None = None  # whose roles it names
    detail: str = ""  # a clause that points to the phrases which matter most in a long `clause`
    slight: bool = False  # It is only one of wording, and so does not bear out "not duplicates".


def decisive_change(alignment: Alignment, questions: Questions) -> Difference | None:
    """A change that cannot be a mere choice of words."""
    return next(_changes(alignment, questions), None)


def difference(alignment: Alignment, meanings: Meanings) -> Difference | None:
    """The one that tells most. None if they have the same words, or words that mean the same."""
    questions = meanings.questions
    if change := decisive_change(alignment, questions):
        return change
    if agreement.same_event(alignment, questions):
        return None
    if found := replacement(alignment, questions):
        return found
    if any(q.own for q in questions) or alignment.asks_for.state is State.DIFFERENT:
        return _in_meaning(alignment, meanings)
    if alignment.tense.state is State.DIFFERENT and "present" not in alignment.tense.values:
        first, second = alignment.tense.values
        return Difference(f"the first is about the {first} and the second about the {second}")
    is_reworded = any(_matters(edit, questions) for edit in edits(questions))
    if is_reworded or alignment.tense.state is State.DIFFERENT:
        roles = alignment.main.roles if alignment.main else ()
        roles_agree = not any(role.core and role.state is State.DIFFERENT for role in roles)
        is_slight = roles_agree and meanings.likeness > _REWORDED
        return Difference(_side_by_side(alignment, questions), slight=is_slight)
    one, other = ([q.stems[word] for word in q.shared] for q in questions)
    if one != other and sorted(one) == sorted(other):
        return Difference(f"the order differs: {_side_by_side(alignment, questions)}")
    return None


def _in_meaning(alignment: Alignment, meanings: Meanings) -> Difference:
    """The phrases that set the two apart, after what each asks unless the rest is the same."""
    questions = meanings.questions
    whole = _side_by_side(alignment, questions)
    # If they ask for different kinds of answer, the words that differ are beside the point.
    kinds = set(map(agreement.kind_of_answer, questions))
    if meanings.likeness < _RELATED or (
        len(kinds) > 1 and alignment.asks_for.state is not State.SAME
    ):
        return Difference(whole)
    if not (named := contrast(questions, duplicates=False)):
        return Difference(whole, detail=own_phrases(questions))
    ask_alike = alignment.asks_for.state is State.SAME
    ask_alike &= not any(question.sentence.negations for question in questions)
    if ask_alike and meanings.likeness > _CLOSE and sum(len(q.light) for q in questions) <= 2:
        return Difference(named)
    # If they ask for different things, what one of them adds is beside the point.
    return Difference(whole, detail=named if ask_alike or all(q.own for q in questions) else "")


def _side_by_side(alignment: Alignment, questions: Questions) -> str:
    """What each asks, with the kind of answer where that sets two related questions apart."""
    is_telling = questions[0].shared and alignment.asks_for.state is State.DIFFERENT
    parts = []
    for question, other in (questions, questions[::-1]):
        kind = agreement.kind_of_answer(question) if is_telling else None
        if kind and kind.split()[-1] not in other.sentence.lemmas:  # "Is there a reason …?"
            parts.append(f"asks for {kind} ({request(question)})")
        else:
            parts.append(reported(question))
    return f"the first {parts[0]}, while the second {parts[1]}"


def _changes(alignment: Alignment, questions: Questions) -> Iterator[Difference]:
    """Reversed roles, opposites, numbers, a negation and the kind of answer."""
    own = sum(len(question.own) for question in questions)
    alike = own <= _FEW_WORDS and all(q.shared or q.reworded or len(q.own) <= 1 for q in questions)
    reversals = (_reversal(pair, questions, alike) for pair in alignment.frames if pair.reversed)
    yield from filter(None, reversals)
    yield from _conflict(alignment, questions)
    if not alike or agreement.cancelled_opposites(alignment, questions):
        return
    ask_alike = alignment.asks_for.state is not State.DIFFERENT
    two_sides = any(map(agreement.has_two_sides, alignment.frames))
    if ask_alike and not two_sides and (opposites := agreement.opposite_words(questions)):
        sides = list(zip(questions, opposites, strict=True))
        if all(set(q.own) <= set(q.phrases.around(word)) for q, word in sides):
            first, second = (q.quote_word(word) for q, word in sides)
            clause = f"the first has {first} where the second has its opposite, {second}"
            yield Difference(clause, True, ({opposites[0]}, {opposites[1]}))
    # Among other changes, "without" or "where" may be only another way to put the question.
    is_all = sum(_matters(edit, questions) for edit in edits(questions)) <= 1
    if is_all and ask_alike and alignment.negation.state is State.ONE_SIDE:
        side = 0 if alignment.negation.values[0] else 1
        yield from _negation(questions[side], questions[1 - side], side)
    asked = [agreement.kind_of_answer(question) for question in questions]
    are_amounts = {"a number", "an amount"} == set(asked)
    is_bare = is_all and not own and not any(q.light for q in questions)
    if is_bare and questions[0].shared and all(asked) and asked[0] != asked[1] and not are_amounts:
        yield Difference(f"the first asks for {asked[0]} and the second for {asked[1]}", True)


def _conflict(alignment: Alignment, questions: Questions) -> Iterator[Difference]:
    """Unequal quantities or symbols, where little else differs."""
    found = [conflict for conflict in alignment.conflicts if conflict.kind != "initialism"]
    if not found or alignment.asks_for.state is State.DIFFERENT:
        return
    first, second = (
        {w for word in q.within(c.spans[side] for c in found) for w in q.phrases.around(word)}
        for side, q in enumerate(questions)
    )
    if len(set(questions[0].own) - first) + len(set(questions[1].own) - second) > 1:
        return
    numerals = [
        [q.stems[word] for word in sorted(words) if q.sentence.tags[word] == "CD"]
        for q, words in zip(questions, (first, second), strict=True)
    ]
    quantities = "quantities" if numerals[0] == numerals[1] != [] else "numbers"  # "2 ml", "2 l"
    kinds = dict.fromkeys(quantities if c.kind == "quantity" else "symbols" for c in found[:2])
    pairs = (" against ".join(map(quoted, conflict.texts)) for conflict in found[:2])
    clause = f"the {listed(list(kinds))} differ: {', and '.join(pairs)}"
    yield Difference(clause, True, (first, second))


def _negation(question: Question, other: Question, side: int) -> Iterator[Difference]:
    """Only if the two have the same main words but for it."""
    negation = question.sentence.negations[0]
    if other.own or not set(question.own) <= {negation, *negated_words(question.sentence)[:1]}:
        return
    if any(word != negation for word in question.own) and other.light:
        return
    if question.sentence.lemmas[negation] in ("fail", "unable"):
        words = question.phrases.quote(range(negation, negation + 2))
    else:
        words = question.quote_word(negation)
    yield Difference(f"only {ORDINALS[side]} has a negation ({words})", True)


def _reversal(pair: FramePair, questions: Questions, alike: bool) -> Difference | None:
    """Follow one filler from its role in one question to its role in the other."""
    a, b = pair.targets
    exchanged = sum(all(role.fillers) for role in pair.crossed) >= 2
    two_sides = agreement.has_two_sides(pair)
    if not (a and b) or a.lemma == "be" or not (exchanged or (alike and two_sides)):
        return None
    if not (two_sides or agreement.predicate_clause(pair, questions)):
        return None
    moves = [
        (first, second)
        for role, other in permutations(pair.crossed, 2)
        if (first := role.fillers[0]) and (second := other.fillers[1])
        if _is_one_filler(first, second, questions)
    ]
    moves.sort(key=lambda move: (_is_pronoun(move[0], questions[0]), move[0].spans))
    if not moves or (not alike and _is_pronoun(moves[0][0], questions[0])):
        return None
    words = questions[0].within(a.spans), questions[1].within(b.spans)
    moved = [questions[0].quote(questions[0].within(first.spans)) for first, _ in moves]
    for text, move in zip(moved, moves, strict=True):
        if places := _places(pair, move, questions):
            return Difference(f"the roles are reversed: {text} {places}", True, words, pair)
    if len(set(moved)) < 2:
        return None
    for side, question in enumerate(questions):
        words[side].update(w for move in moves for w in question.within(move[side].spans))
    clause = f"the roles are reversed: {listed(moved[:2])} have changed places"
    return Difference(clause, True, words)


def _is_one_filler(first: Filler, second: Filler, questions: Questions) -> bool:
    """Judged on the phrases that would be quoted, since the "2" of "2 kg" may move by itself."""
    a, b = (
        {q.stems[w] for w in q.phrases.covering(q.within(filler.spans)) if w in q.sentence.content}
        for q, filler in zip(questions, (first, second), strict=True)
    )
    return len(first.spans) == 1 and bool(a & b) and len(a ^ b) <= 1


def _is_pronoun(filler: Filler, question: Question) -> bool:
    tags = (question.sentence.tags[word] for word in question.within(filler.spans))
    return all(tag.startswith(("PRP", "W")) for tag in tags)


def _places(pair: FramePair, move: tuple[Filler, Filler], questions: Questions) -> str | None:
    """As in "is the Seller in the first and the Buyer in the second"."""
    if move[0].function is None and move[0].role in ("first", "second"):  # known only by order
        return None
    roles = [frame_role(pair, filler) for filler in move]
    if all(roles) and roles[0] != roles[1]:
        return f"is {roles[0]} in the first and {roles[1]} in the second"
    sides = [(f, t, q) for f, t, q in zip(move, pair.targets, questions, strict=True) if t]
    first, second = (_place(filler, target.passive, q) for filler, target, q in sides)
    if not (first and second):
        return None
    if first == second:  # as with the subjects of "teach" and "learn"
        one, two = (agreement.quote_target(target, q) for _, target, q in sides)
        if one == two or not first.startswith("is "):
            return None
        return f"{first} of {one} in the first and of {two} in the second"
    second = second.removeprefix("is ") if first.startswith("is ") else second
    return f"{first} in the first and {second} in the second"


def _place(filler: Filler, passive: bool, question: Question) -> str | None:
    """Where the filler stands in the question as it is written."""
    sentence, words = question.sentence, sorted(question.within(filler.spans))
    before = words[0] - 1
    while before > 0 and sentence.tags[before] in ("DT", "PRP$"):
        before -= 1
    if any(sentence.relations[word] == "dative" for word in words):
        return "is the indirect object"
    if filler.function == "object" or (filler.subject and not passive):
        return "is the subject of the passive" if passive else f"is the {filler.function}"
    if before >= 0 and sentence.tags[before] in ("IN", "TO"):
        return f"follows {quoted(sentence.written([before]))}"
    return None


def replacement(alignment: Alignment, questions: Questions) -> Difference | None:
    """One phrase stands in place of another, and the rest is about the same."""
    found = edits(questions)
    own = [question.own for question in questions]
    telling = [edit for edit in found if _matters(edit, questions)]
    if any(own):
        telling = [e for e in telling if set(e[0]) & set(own[0]) or set(e[1]) & set(own[1])]
    if len(telling) != 1 or not all(telling[0]) or alignment.asks_for.state is State.DIFFERENT:
        return None
    rest = sum(max(map(len, other)) for other in found if other not in telling)
    if rest > (2 if any(own) else 1) or not (phrases := _whole_phrases(telling[0], questions)):
        return None
    words = set(phrases[0]), set(phrases[1])
    named = alignment.names.state is State.DIFFERENT
    pair = alignment.main
    same_verb = pair and pair.words is State.SAME and any(own)
    if pair and same_verb and (clause := _changed_role(pair, questions, words)):
        return Difference(clause, named, words, pair)
    first, second = (q.phrases.quote(p) for q, p in zip(questions, phrases, strict=True))
    if pair and _are_verbs_of_one_frame(pair, questions, own):
        return Difference("they name different actions", False, words, pair)
    return Difference(f"the first has {first} where the second has {second}", named, words)


def _matters(edit: tuple[range, range], questions: Questions) -> bool:
    return any(
        not (word in q.shared or word in q.reworded or q.sentence.lemmas[word] in _INTERCHANGEABLE)
        for words, q in zip(edit, questions, strict=True)
        for word in words
    )


def _are_verbs_of_one_frame(pair: FramePair, questions: Questions, own: list[list[int]]) -> bool:
    """Whether the two targets are all that differs, as with "bake" and "fry"."""
    return pair.link is Link.SAME_FRAME and all(
        t and t.sure and t.part_of_speech == "verb" and words == [agreement.head_of(t, q)]
        for t, q, words in zip(pair.targets, questions, own, strict=True)
    )


def _whole_phrases(edit: tuple[range, range], questions: Questions) -> tuple[range, range] | None:
    """An edit's two sides, widened to whole phrases. None if they do not make any."""
    first, second = (q.phrases.smallest_whole(w) for q, w in zip(questions, edit, strict=True))
    if not (first and second) or abs(len(first) - len(second)) > 3:
        return None
    pairs = list(zip(questions, (first, second), strict=True))
    has_moved = any(
        word in q.shared and q.shared[word] not in theirs
        for (q, phrase), theirs in zip(pairs, (second, first), strict=True)
        for word in phrase
    )
    is_same = questions[0].keys(first) == questions[1].keys(second)
    is_mixed = len({q.sentence.tags[phrase.start][0] == "V" for q, phrase in pairs}) > 1
    is_all = not questions[0].shared and max(len(first), len(second)) > 2
    return None if is_same or has_moved or is_mixed or is_all else (first, second)


def _changed_role(
    pair: FramePair, questions: Questions, changed: tuple[set[int], set[int]]
) -> str | None:
    """The role whose two fillers hold the changed words, if it has a name."""
    for role in pair.roles:
        a, b = role.fillers
        if not (a and b and a.role == b.role and (name := role_name(pair, a, b))):
            continue
        places = (_place(f, False, q) for f, q in zip((a, b), questions, strict=True))
        if not all(place in _PLAIN_PLACES for place in places):
            continue  # the parser often misnames the role of any other phrase
        fillers = [q.within(f.spans) for q, f in zip(questions, (a, b), strict=True)]
        sides = list(zip(questions, fillers, changed, strict=True))
        if all(
            words <= filler and agreement.is_short_phrase(filler, q) for q, filler, words in sides
        ):
            first, second = (q.quote(filler) for q, filler, _ in sides)
            return f"{name} differs: {first} in the first and {second} in the second"
    return None
