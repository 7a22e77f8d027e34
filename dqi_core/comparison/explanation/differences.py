"""What sets two questions apart, each as a clause, and the most telling first."""

import re
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from dqi_core.comparison.explanation import agreement
from dqi_core.comparison.explanation.clauses import further_question, gists
from dqi_core.comparison.explanation.questions import Question, Questions, edits, negated_words
from dqi_core.comparison.explanation.wording import ORDINALS, frame_role, listed, quoted, role_name
from dqi_core.matching.alignment.asking import YES_OR_NO
from dqi_core.matching.alignment.result import Alignment, Filler, FramePair, Link, State

_NUMERAL = re.compile(r"\d[\d.,/]*(st|nd|rd|th)?")
_PLAIN_PLACES = ("is the subject", "is the object", "follows “from”", "follows “to”")
_FEW_WORDS = 4  # Up to this many unshared words, one small change stands out.
# A question with one of these may say with it what the other says with "not".
_NEGATIVE = set(
    """fail failure refuse decline reject deny miss lack stop lose wrong error problem trouble issue
    broken break stuck block hard difficult impossible avoid prevent free few rarely""".split()
)
_NEGATIVE_PREFIXES = ("un", "dis", "non", "inv", "inc", "ina", "il", "ir")
# Exchanging one of these for another seldom changes a question.
_INTERCHANGEABLE = {"be", "do", "have", "can", "could", "would", "to", "that", "what", "this", "it"}
_INTERCHANGEABLE |= {"of", "some", "any", "'s", "please", "there"}


class Difference(NamedTuple):
    """A clause that can follow "but"."""

    clause: str
    decisive: bool  # It changes the question, and cannot be a mere choice of words.
    words: tuple[set[int], set[int]] = (set(), set())  # those of each question that it explains
    pair: FramePair | None = None  # whose roles it names
    whole: bool = False  # It quotes whole clauses, and so repeats any other difference.


def differences(alignment: Alignment, questions: Questions) -> list[Difference]:
    """Changes of meaning, then unshared words. Slighter ones count only if nothing else does."""
    changes = sorted(_changes(alignment, questions), key=lambda change: not change.decisive)
    said: tuple[set[int], set[int]] = set(), set()
    cancelled = agreement.cancelled_opposites(alignment, questions)
    main = agreement.shared_predicate(alignment, questions)
    for side, question in enumerate(questions):
        said[side].update(*(change.words[side] for change in changes if change.decisive))
        if cancelled:
            said[side].add(cancelled[side])
        if main and agreement.has_two_sides(main) and (target := main.targets[side]):
            said[side].update(question.within(target.spans))
    decisive = sum(change.decisive for change in changes)
    if words := _unshared_words(alignment, questions, said):
        # Among many unshared words, a "not" or a question word is not the main difference.
        changes.insert(decisive, words)
    if changes or cancelled or (main and agreement.has_two_sides(main)):
        return changes
    return list(_slight_differences(alignment, questions))[:1]


def _changes(alignment: Alignment, questions: Questions) -> Iterator[Difference]:
    """Reversed roles, opposites, numbers, a negation and the kind of answer."""
    own = sum(len(question.own) for question in questions)
    alike = own <= _FEW_WORDS and all(q.shared or q.reworded or len(q.own) <= 1 for q in questions)
    reversals = (_reversal(pair, questions, alike) for pair in alignment.frames if pair.reversed)
    reversal = next(filter(None, reversals), None)
    if reversal:
        yield reversal
    cancelled = agreement.cancelled_opposites(alignment, questions)
    two_sides = any(map(agreement.has_two_sides, alignment.frames))
    opposites = None if cancelled or reversal or two_sides else agreement.opposite_words(questions)
    if opposites and (alike or _have_one_neighbour(questions, opposites)):
        first, second = (q.quote_word(word) for q, word in zip(questions, opposites, strict=True))
        clause = f"the first has {first} where the second has its opposite, {second}"
        yield Difference(clause, True, ({opposites[0]}, {opposites[1]}))
    numbers = [[w for w in q.absent if _NUMERAL.fullmatch(q.sentence.lemmas[w])] for q in questions]
    kinds = {
        q.sentence.tags[w] == "JJ"
        for q, side in zip(questions, numbers, strict=True)
        for w in side[:1]
    }
    if alike and all(numbers) and len(kinds) == 1:  # "first" does not stand against "one"
        first, second = (q.quote(side[:1]) for q, side in zip(questions, numbers, strict=True))
        one, two = (set(q.phrases.around(n[0])) for q, n in zip(questions, numbers, strict=True))
        yield Difference(f"the numbers differ: {first} against {second}", True, (one, two))
    if not cancelled and alignment.negation.state is State.ONE_SIDE:
        side = 0 if alignment.negation.values[0] else 1
        ask_alike = alike and alignment.asks_for.state is not State.DIFFERENT
        yield from _negation(questions[side], questions[1 - side], side, ask_alike)
    asked = [agreement.kind_of_answer(question) for question in questions]
    are_amounts = {"a number", "an amount"} == set(asked)
    if alike and all(asked) and asked[0] != asked[1] and not are_amounts:
        yield Difference(f"the first asks for {asked[0]} and the second for {asked[1]}", True)


def _have_one_neighbour(questions: Questions, words: tuple[int, int]) -> bool:
    """Whether the two words are said of the same thing."""
    first, second = (
        {q.stems[w] for w in (q.sentence.heads[word], *q.sentence.children(word)) if w in q.shared}
        for q, word in zip(questions, words, strict=True)
    )
    return bool(first & second)


def _negation(question: Question, other: Question, side: int, alike: bool) -> Iterator[Difference]:
    """Only if it denies something that the other question has, and does not deny otherwise."""
    lemmas = [other.sentence.lemmas[word] for word in other.own]
    if any(lemma in _NEGATIVE or lemma.startswith(_NEGATIVE_PREFIXES) for lemma in lemmas):
        return
    negation, negated = question.sentence.negations[0], negated_words(question.sentence)[:1]
    is_shared = any(word in question.shared or word in question.reworded for word in negated)
    is_narrow = question.sentence.words[negation] in ("without", "non")
    is_the_difference = len(question.own) + len(other.own) <= 1
    denied = range(negation, negated[0] + 1) if negated else ()
    if any(word in question.own for word in denied) or not (is_shared or is_the_difference):
        return
    if question.sentence.lemmas[negation] in ("fail", "unable"):
        words = question.phrases.quote(range(negation, negation + 2))
    else:
        words = question.quote_word(negation)
    decisive = is_the_difference or (alike and not is_narrow and len(question.own + other.own) <= 2)
    yield Difference(f"only {ORDINALS[side]} has a negation ({words})", decisive)


def _reversal(pair: FramePair, questions: Questions, alike: bool) -> Difference | None:
    """Follow one filler from its role in one question to its role in the other."""
    a, b = pair.targets
    exchanged = sum(all(role.fillers) for role in pair.crossed) >= 2
    two_sides = agreement.has_two_sides(pair)
    if not (a and b) or not (exchanged or (alike and two_sides)):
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
    return Difference(
        f"the roles are reversed: {listed(moved[:2])} have changed places", True, words
    )


def _is_one_filler(first: Filler, second: Filler, questions: Questions) -> bool:
    a, b = (
        {q.stems[word] for word in q.within(filler.spans) if word in q.sentence.content}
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


def _unshared_words(
    alignment: Alignment, questions: Questions, said: tuple[set[int], set[int]]
) -> Difference | None:
    """The phrases with words that only one question has, less those that are explained already."""
    own = [[w for w in q.own if w not in skip] for q, skip in zip(questions, said, strict=True)]
    tags = [q.sentence.tags[w] for q, words in zip(questions, own, strict=True) for w in words]
    is_stray = any(said) and len(tags) <= 2 and not any(t.startswith(("NNP", "CD")) for t in tags)
    if not tags or is_stray:  # a stray word adds nothing to a change of meaning
        return None
    if not any(said) and (replaced := _one_replacement(alignment, questions, own)):
        return replaced
    words = set(own[0]), set(own[1])
    for side, question in enumerate(questions):
        further = further_question(question, questions[1 - side])
        if further and len(words[0]) + len(words[1]) - len(words[side] & set(further)) <= 2:
            clause = f"only {ORDINALS[side]} goes on to ask {question.phrases.quote(further)}"
            return Difference(clause, False, words)
    phrases = [q.phrases_with(w) for q, w in zip(questions, own, strict=True)]
    if _differ_as_wholes(alignment, questions, phrases) and (topics := different_topics(questions)):
        return Difference(topics, False, words, whole=True)
    if all(own):
        clause = f"the first has {listed(phrases[0])}, while the second has {listed(phrases[1])}"
        return Difference(clause, False, words)
    side = 0 if own[0] else 1
    absent = [word for word in own[side] if word in questions[side].absent]
    if not absent:
        return None
    clause = f"only {ORDINALS[side]} mentions {listed(questions[side].new_parts(absent, 3))}"
    asked = agreement.kind_of_answer(questions[1 - side])
    if (
        asked
        and asked != "a method"
        and alignment.asks_for.state is not State.SAME
        and not any(said)
    ):
        clause = f"{ORDINALS[1 - side]} asks for {asked}, while {clause}"
    return Difference(clause, False, words)


def _differ_as_wholes(alignment: Alignment, questions: Questions, phrases: list[list[str]]) -> bool:
    """Whether each one's own phrases would miss the point, or be too many to make one."""
    state = alignment.asks_for.state
    if state is State.DIFFERENT or (state is State.SIMILAR and all(phrases)):
        return True
    shares_little = any(len(q.own) > 2 * len(q.shared) for q in questions)
    return all(phrases) and max(map(len, phrases)) > 1 and shares_little


def different_topics(questions: Questions) -> str | None:
    """What each is about, in a whole clause of its own, if both have a short one."""
    found = gists(questions)
    if not found:
        return None
    return f"they ask different things: the first {found[0]}, and the second {found[1]}"


def _one_replacement(
    alignment: Alignment, questions: Questions, own: list[list[int]]
) -> Difference | None:
    """One phrase stands in place of another, and the two hold all the unshared words."""
    for edit in edits(questions):
        if not (phrases := _whole_phrases(edit, questions)):
            continue
        if not all(set(words) <= set(phrase) for words, phrase in zip(own, phrases, strict=True)):
            continue
        words = set(phrases[0]), set(phrases[1])
        sides = zip(questions, own, words, strict=True)
        if any(
            not unshared and phrase & q.shared.keys() and len(edits(questions)) > 1
            for q, unshared, phrase in sides
        ):
            continue  # the words have only moved
        named = alignment.names.state is State.DIFFERENT
        pair = alignment.main
        if pair and pair.words is State.SAME and (clause := _changed_role(pair, questions, words)):
            return Difference(clause, named, words, pair)
        if pair and _are_verbs_of_one_frame(pair, questions, own):
            return Difference("they name different actions", False, words, pair)
        return Difference(_replacement(phrases, questions), named, words)
    return None


def _are_verbs_of_one_frame(pair: FramePair, questions: Questions, own: list[list[int]]) -> bool:
    """Whether the two targets are all that differs, as with "bake" and "fry"."""
    return pair.link is Link.SAME_FRAME and all(
        t and t.sure and t.part_of_speech == "verb" and words == [agreement.head_of(t, q)]
        for t, q, words in zip(pair.targets, questions, own, strict=True)
    )


def _whole_phrases(edit: tuple[range, range], questions: Questions) -> tuple[range, range] | None:
    """An edit's two sides, widened to whole phrases. A preposition brings its object."""
    if not all(edit):
        return None
    found = []
    for words, question in zip(edit, questions, strict=True):
        phrases, last = question.phrases, words[-1]
        if question.sentence.tags[last] in ("IN", "TO", "DT", "PRP$"):
            longer = (range(words.start, stop) for stop in range(last + 2, last + 7))
            nouns = (w for w in longer if w.stop <= len(question.stems) and phrases.is_whole(w))
            words = next((w for w in nouns if question.sentence.tags[w[-1]][0] in "NC"), words)
        if len(words) > 1 and question.sentence.words[words.start] == "of":
            words = words[1:]
        found.append(phrases.covering(words))
        if question.sentence.tags[found[-1][-1]] == "PRP$" or not phrases.is_whole(found[-1]):
            return None
    first, second = (q.phrases.quote(p).casefold() for q, p in zip(questions, found, strict=True))
    return None if first == second else (found[0], found[1])


def _replacement(phrases: tuple[range, range], questions: Questions) -> str:
    first, second = (q.phrases.quote(p) for q, p in zip(questions, phrases, strict=True))
    return f"the first has {first} where the second has {second}"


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


def _slight_differences(alignment: Alignment, questions: Questions) -> Iterator[Difference]:
    """What may set apart two questions that have the same main words."""
    if alignment.tense.state is State.DIFFERENT and "present" not in alignment.tense.values:
        yield _tenses(alignment)
    found = edits(questions)
    for edit in found if len(found) <= 2 else ():
        sides = list(zip(edit, questions, strict=True))
        telling = [w for words, q in sides for w in words if _may_matter(w, q)]
        if telling and (phrases := _whole_phrases(edit, questions)):
            yield Difference(_replacement(phrases, questions), False)
    symbols = [_with_symbols(question) for question in questions]
    if all(own := [sorted(symbols[side] - symbols[1 - side]) for side in (0, 1)]):
        yield Difference(f"the first has {own[0][0]} where the second has {own[1][0]}", False)
    if alignment.tense.state is State.DIFFERENT:
        yield _tenses(alignment)
    if alignment.asks_for.state in (State.DIFFERENT, State.SIMILAR):
        for side, asked in enumerate(map(agreement.kind_of_answer, questions)):
            if asked and alignment.asks_for.values[1 - side] == YES_OR_NO:
                other = ORDINALS[1 - side]
                yield Difference(
                    f"{ORDINALS[side]} asks for {asked} and {other} for a yes or no", False
                )
            elif asked and questions[1 - side].sentence.lemmas[:2] == ["what", "be"]:
                yield Difference(f"only {ORDINALS[side]} asks for {asked}", False)
    first, second = (listed(q.phrases_with(q.light or q.own, 2)) for q in questions)
    if first and second:
        yield Difference(f"the first has {first}, while the second has {second}", False)
    for side, question in enumerate(questions):
        if question.light:
            light = listed(question.phrases_with(question.light, 2))
            yield Difference(f"only {ORDINALS[side]} has {light}", False)


def _with_symbols(question: Question) -> set[str]:
    """Its phrases that have a sign, quoted, since "==" and "===" have the same words."""
    quotes = map(question.phrases.quote, question.phrases.all)
    return {quote for quote in quotes if re.search(r"[=+<>#@*^|~]", quote)}


def _may_matter(word: int, question: Question) -> bool:
    is_matched = word in question.shared or word in question.reworded
    return not is_matched and question.sentence.lemmas[word] not in _INTERCHANGEABLE


def _tenses(alignment: Alignment) -> Difference:
    first, second = alignment.tense.values
    return Difference(f"the first is about the {first} and the second about the {second}", False)
