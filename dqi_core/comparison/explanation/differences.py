"""What sets two questions apart, each as a clause, and the most telling first."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import permutations
from typing import NamedTuple

from dqi_core.comparison.explanation.agreement import (
    answer,
    cancels_out,
    predicate_clause,
    shared_predicate,
)
from dqi_core.comparison.explanation.wording import (
    ORDINALS,
    Questions,
    listed,
    quoted,
    role_name,
)
from dqi_core.matching.alignment.asking import YES_OR_NO
from dqi_core.matching.alignment.result import (
    Alignment,
    Contrast,
    Filler,
    FramePair,
    Link,
    State,
    Words,
)

_FEW_WORDS = 4  # Up to this many unshared words, one small change stands out.
_LONGEST_FILLER = 7  # words
_MARK_A_ROLE = ("of", "by", "in", "that", "if", "than")  # and mean little by themselves


class Difference(NamedTuple):
    """A clause that can follow "but"."""

    clause: str
    decisive: bool  # It changes the question, and cannot be a mere choice of words.
    pair: FramePair | None = None  # whose roles it names


def differences(alignment: Alignment, questions: Questions) -> list[Difference]:
    """Changes of meaning, then unshared words. Slighter ones count only if nothing else does."""
    changes = list(_changes(alignment, questions))
    said = " ".join(
        change.clause + (predicate_clause(change.pair, questions) if change.pair else "")
        for change in changes
        if change.decisive
    )
    if cancels_out(alignment):
        said += " ".join(quoted(words[0]) for words in alignment.opposites.values)
    if words := _unshared_words(alignment, questions, said):
        # Among many unshared words, a "not" or a question word is not the main difference.
        changes.insert(sum(change.decisive for change in changes), words)
    return changes or list(_slight_differences(alignment, questions))[:1]


def _changes(alignment: Alignment, questions: Questions) -> Iterator[Difference]:
    alike = sum(len(question.own) for question in questions) <= _FEW_WORDS
    alike = alike and all(question.shared for question in questions)
    for pair in alignment.frames:
        exchanged = sum(all(role.fillers) for role in pair.crossed) >= 2
        if len(pair.crossed) >= 2 and not pair.minor and (exchanged or alike):
            yield Difference(_reversal(pair, questions), True, pair)
            break
    flips = alike and not cancels_out(alignment)
    if flips and alignment.negation.state is State.ONE_SIDE:
        side = 0 if alignment.negation.values[0] else 1
        word = questions[side].quote_text(alignment.negation.values[side][0])
        # "Without" and "non-" negate one phrase, which matters only if little else differs.
        narrow = alignment.negation.values[side][0].lower() in ("without", "non")
        if not narrow or sum(len(question.own) for question in questions) <= 1:
            yield Difference(f"only {ORDINALS[side]} has a negation ({word})", True)
    if flips and alignment.opposites.state is State.OPPOSITE:
        first, second = (quoted(words[0]) for words in alignment.opposites.values)
        yield Difference(f"the first has {first} where the second has its opposite, {second}", True)
    if alike and alignment.numbers.state is State.DIFFERENT:
        first, second = _listed(alignment.numbers, questions)
        yield Difference(f"the numbers differ: {first} against {second}", True)
    # "Is there a reason why …?" asks for the reason, so a yes or no counts only as a slight change.
    if alignment.asks_for.state is State.DIFFERENT and YES_OR_NO not in alignment.asks_for.values:
        yield Difference(_asks_for(alignment), alike)


def _asks_for(alignment: Alignment) -> str:
    first, second = map(answer, alignment.asks_for.values)
    return f"the first asks for {first} and the second for {second}"


def _unshared_words(alignment: Alignment, questions: Questions, said: str) -> Difference | None:
    """The words that only one question has, less any that `said` has quoted already."""
    own = [question.unsaid(question.own, said) for question in questions]
    decided = said and not all(own)  # a stray word adds nothing to a change of meaning
    if decided or not any(own):
        return None
    named = alignment.names.state is State.DIFFERENT and max(map(len, own)) < _FEW_WORDS
    if (pair := shared_predicate(alignment)) and (clause := _changed_role(pair, questions, own)):
        return Difference(clause, named, pair)
    if named and not said:
        names = _listed(alignment.names, questions)
        return Difference(f"the first names {names[0]} where the second names {names[1]}", True)
    first, second = (q.phrases(words) for q, words in zip(questions, own, strict=True))
    lone = [
        q.sentence.tags[w - 1 : w + 1] for q, side in zip(questions, own, strict=True) for w in side
    ]
    if len(lone) == 1 and "IN" in lone[0]:  # "before" or "in front" may stand against "behind"
        prepositions = _own_function_words(questions, "IN")
        first, second = first or prepositions[0], second or prepositions[1]
    if not (first and second):
        return Difference(f"only {ORDINALS[not first]} mentions {listed(first or second)}", False)
    if len(first) == len(second) == 1:
        return Difference(f"the first has {first[0]} where the second has {second[0]}", named)
    clause = f"only the first mentions {listed(first)}, and only the second {listed(second)}"
    return Difference(clause, named)


def _changed_role(pair: FramePair, questions: Questions, own: list[list[int]]) -> str | None:
    """A role whose two fillers hold all the unshared words, and so are the whole difference."""
    for role in pair.roles:
        a, b = role.fillers
        if not (a and b and a.role == b.role and (name := role_name(a.role))):
            continue
        sides = list(zip(questions, (a, b), own, strict=True))
        short = all(len(filler.text.split()) <= _LONGEST_FILLER for filler in (a, b))
        if short and all(words and q.within(f.spans).issuperset(words) for q, f, words in sides):
            return _role_differs(name, a, b, questions)
    return None


def _role_differs(name: str, a: Filler, b: Filler, questions: Questions) -> str:
    return f"{name} differs: {_each(questions[0].quote(a.spans), questions[1].quote(b.spans))}"


def _each(first: str, second: str) -> str:
    return f"{first} in the first and {second} in the second"


def _slight_differences(alignment: Alignment, questions: Questions) -> Iterator[Difference]:
    for pair in alignment.frames:
        for role in pair.roles if not pair.minor and pair.link is not Link.UNRELATED else ():
            a, b = role.fillers
            if a and b and role.state is State.DIFFERENT and (name := role_name(a.role)):
                yield Difference(_role_differs(name, a, b, questions), False, pair)
    if alignment.asks_for.state is State.DIFFERENT:
        yield Difference(_asks_for(alignment), False)
    if alignment.tense.state is State.DIFFERENT:
        first, second = alignment.tense.values
        yield Difference(f"the first is about the {first} and the second about the {second}", False)
    light = [q.phrases([word for word in q.all_own if word not in q.own]) for q in questions]
    # "Sell to" and "buy from" must differ in their prepositions.
    converse = any(pair.link is Link.PERSPECTIVE for pair in alignment.frames)
    tags = ("MD",) if converse else ("MD", "IN")
    light = next(filter(all, (_own_function_words(questions, tag) for tag in tags)), light)
    if all(light):
        clause = f"the first has {listed(light[0])} where the second has {listed(light[1])}"
        yield Difference(clause, False)
    elif any(light):
        yield Difference(f"only {ORDINALS[not light[0]]} has {listed(light[0] or light[1])}", False)


def _own_function_words(questions: Questions, tag: str) -> list[list[str]]:
    """For each question, its first modal or preposition that the other lacks, if it has one."""
    return [
        [
            word
            for lemma, word in question.tagged(tag).items()
            if lemma not in other.sentence.lemmas and lemma not in _MARK_A_ROLE
        ][:1]
        for question, other in permutations(questions)
    ]


def _listed(contrast: Contrast[Words], questions: Questions) -> list[str]:
    sides = zip(questions, contrast.values, strict=True)
    return [listed(list(dict.fromkeys(map(q.quote_text, words)))[:3]) for q, words in sides]


def _reversal(pair: FramePair, questions: Questions) -> str:
    """A clause that follows one filler from its role in one question to its role in the other."""
    moves = [
        (a, b)
        for role, other in permutations(pair.crossed, 2)
        if (a := role.fillers[0]) and (b := other.fillers[1])
    ]
    a, b = max(moves, key=lambda move: _clarity(*move))
    moved = questions[0].quote(a.spans)
    if {a.role, b.role} == {"first", "second"}:  # two phrases that are known only by their order
        others = (f for role in pair.crossed if (f := role.fillers[0]) and f != a)
        exchanged = listed([moved, *(questions[0].quote(other.spans) for other in others)])
        return f"the roles are reversed: {exchanged} have changed places"
    places = [_place(a), _place(b)]
    if a.role == b.role:  # as with the subjects of "bigger" and "smaller"
        targets = (q.quote(t.spans) for q, t in zip(questions, pair.targets, strict=True) if t)
        places = [f"{place} of {target}" for place, target in zip(places, targets, strict=True)]
    second = places[1].removeprefix("is ") if places[0].startswith("is ") else places[1]
    return f"the roles are reversed: {moved} {places[0]} in the first and {second} in the second"


def _clarity(first: Filler, second: Filler) -> tuple[bool, float, int]:
    """A move is easiest to follow for a noun that is the same in both, and comes early."""
    asks = first.text.lower() in ("what", "which", "who")
    return not asks, SequenceMatcher(None, first.text, second.text).ratio(), -first.spans[0].start


def _place(filler: Filler) -> str:
    name = role_name(filler.role)
    return f"is {name}" if name else f"follows {quoted(filler.role)}"
