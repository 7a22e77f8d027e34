"""What sets two questions apart, as a clause.

It names one change only if the rest is about the same. Otherwise it quotes what each asks, since
either may say in other words what seems to be in the other alone.
"""

import re
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from dqi_core.comparison.explanation import agreement
from dqi_core.comparison.explanation.clauses import clauses, further_question, side_by_side
from dqi_core.comparison.explanation.questions import Question, Questions, edits, negated_words
from dqi_core.comparison.explanation.wording import ORDINALS, frame_role, listed, quoted, role_name
from dqi_core.matching.alignment.result import Alignment, Filler, FramePair, Link, State

_NUMERAL = re.compile(r"\d[\d.,/]*(st|nd|rd|th)?")
_SIGNS = re.compile(r"[=+<>#@*^|~]+")  # "==" and "===" have the same words
_PLAIN_PLACES = ("is the subject", "is the object", "follows “from”", "follows “to”")
_FEW_WORDS = 4  # Up to this many unshared words, one small change stands out.
_FEW_PHRASES = 3
# Exchanging one of these for another seldom changes a question.
_INTERCHANGEABLE = {"be", "do", "have", "can", "could", "would", "to", "that", "what", "this", "it"}
_INTERCHANGEABLE |= {"of", "some", "any", "'s", "please", "there"}


class Difference(NamedTuple):
    """A clause that can follow "but"."""

    clause: str
    decisive: bool = False  # It changes the question, and cannot be a mere choice of words.
    words: tuple[set[int], set[int]] = (set(), set())  # those of each question that it explains
    pair: FramePair | None = None  # whose roles it names
    whole: bool = False  # It quotes all that each asks, and names no one change.
    slight: bool = False  # It is only one of wording, and so does not bear out "not duplicates".


def difference(alignment: Alignment, questions: Questions) -> Difference | None:
    """The one that tells most. None if they have the same words, or words that mean the same."""
    if change := next(_changes(alignment, questions), None):
        return change
    if agreement.agreement(alignment, questions)[1]:
        return None
    if edit := _one_edit(alignment, questions):
        return edit
    for side, question in enumerate(questions):
        if further := further_question(question, questions[1 - side]):
            return Difference(f"only {ORDINALS[side]} goes on to ask {further}")
    if nouns := _other_noun(alignment, questions):
        return nouns
    if any(q.own for q in questions) or alignment.asks_for.state is State.DIFFERENT:
        return Difference(side_by_side(questions), whole=True)
    if alignment.tense.state is State.DIFFERENT and "present" not in alignment.tense.values:
        first, second = alignment.tense.values
        return Difference(f"the first is about the {first} and the second about the {second}")
    if len({tuple(_SIGNS.findall(q.sentence.text)) for q in questions}) > 1:
        return Difference(f"their signs differ: {side_by_side(questions)}", whole=True)
    is_reworded = any(_matters(edit, questions) for edit in edits(questions))
    if is_reworded or alignment.tense.state is State.DIFFERENT:
        return Difference(
            f"little more than the wording differs: {side_by_side(questions)}",
            whole=True,
            slight=True,
        )
    return None


def main_contrast(questions: Questions) -> str | None:
    """A sentence with the few noun phrases in which two questions on one topic differ."""
    sides = []
    for question in questions:
        tags = question.sentence.tags
        phrases = dict.fromkeys(map(question.phrases.around, question.absent))
        nouns = [phrase for phrase in phrases if tags[phrase[-1]][:2] in ("NN", "CD")]
        if not question.shared or not 1 <= len(nouns) <= _FEW_PHRASES:
            return None
        sides.append(listed(list(dict.fromkeys(map(question.phrases.quote, nouns)))))
    return f"The first speaks of {sides[0]}, and the second of {sides[1]}."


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
    numbers = [[w for w in q.absent if _NUMERAL.fullmatch(q.sentence.lemmas[w])] for q in questions]
    if ask_alike and all(len(side) == 1 for side in numbers) and own <= 3:
        sides = [(q, side[0]) for q, side in zip(questions, numbers, strict=True)]
        if len({q.sentence.tags[word] == "JJ" for q, word in sides}) == 1:  # "first" is not "one"
            one, two = (set(q.phrases.around(word)) for q, word in sides)
            first, second = (
                q.quote([word]) if len(one) == len(two) else q.quote_word(word) for q, word in sides
            )
            yield Difference(f"the numbers differ: {first} against {second}", True, (one, two))
    if ask_alike and alignment.negation.state is State.ONE_SIDE:
        side = 0 if alignment.negation.values[0] else 1
        yield from _negation(questions[side], questions[1 - side], side)
    asked = [agreement.kind_of_answer(question) for question in questions]
    are_amounts = {"a number", "an amount"} == set(asked)
    if own <= 1 and questions[0].shared and all(asked) and asked[0] != asked[1] and not are_amounts:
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
    kinds = dict.fromkeys("numbers" if c.kind == "quantity" else "symbols" for c in found[:2])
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


def _one_edit(alignment: Alignment, questions: Questions) -> Difference | None:
    """One phrase is added, or stands in place of another, and the rest is about the same."""
    found = edits(questions)
    own = [question.own for question in questions]
    telling = [edit for edit in found if _matters(edit, questions)]
    if any(own):
        telling = [e for e in telling if set(e[0]) & set(own[0]) or set(e[1]) & set(own[1])]
    if not telling or alignment.asks_for.state is State.DIFFERENT:
        return None
    rest = sum(max(map(len, other)) for other in found if other not in telling)
    edit = telling[0] if len(telling) == 1 else _joined(telling)
    if not edit or rest > (2 if any(own) and all(edit) else 1):
        return None
    if not all(edit):
        return _addition(edit, questions)
    if not (phrases := _whole_phrases(edit, questions)):
        return None
    words = set(phrases[0]), set(phrases[1])
    named = alignment.names.state is State.DIFFERENT
    pair = alignment.main
    same_verb = pair and pair.words is State.SAME and any(own)
    if pair and same_verb and (clause := _changed_role(pair, questions, words)):
        return Difference(clause, named, words, pair)
    first, second = (q.phrases.quote(p) for q, p in zip(questions, phrases, strict=True))
    if pair and _are_verbs_of_one_frame(pair, questions, own):
        return Difference(f"they name different actions: {first} and {second}", False, words, pair)
    return Difference(f"the first has {first} where the second has {second}", named, words)


def _other_noun(alignment: Alignment, questions: Questions) -> Difference | None:
    """However they are worded, they share their topic but for one noun phrase."""
    if alignment.asks_for.state is State.DIFFERENT or not questions[0].shared:
        return None
    nouns: list[range | None] = []
    for question in questions:
        tags = question.sentence.tags
        phrases = list(dict.fromkeys(map(question.phrases.around, question.own)))
        own = [phrase for phrase in phrases if tags[phrase[-1]][:2] in ("NN", "CD", "PO")]
        # A verb before all that they share, such as "inform", only puts the request.
        start = min(question.shared, default=0)
        others = [p for p in phrases if p not in own and (tags[p[0]][0] != "V" or p[0] > start)]
        if len(own) > 1 or others:
            return None
        nouns.append(own[0] if own else None)
    words = set(nouns[0] or ()), set(nouns[1] or ())
    found = [(q, noun) for q, noun in zip(questions, nouns, strict=True) if noun]
    if len(found) == 2:
        places = {_grammatical_place(question, noun) for question, noun in found}
        first, second = (question.phrases.quote(noun) for question, noun in found)
        clause = f"the first has {first} where the second has {second}"
        return Difference(clause, False, words) if len(places) == 1 else None
    side = 0 if nouns[0] else 1
    question, other = questions[side], questions[1 - side]
    changed = sum(max(map(len, edit)) for edit in edits(questions))
    is_added = question.absent == question.own and not (other.own or other.light)
    if found and is_added and changed <= len(words[side]) + _FEW_WORDS - 1:
        clause = f"only {ORDINALS[side]} specifies {question.quote(words[side])}"
        return Difference(clause, False, words)
    return None


def _grammatical_place(question: Question, noun: range) -> tuple[str, str]:
    """The phrase's relation, and the word that it depends on."""
    sentence = question.sentence
    head = min(noun, key=sentence.depth)
    return sentence.relations[head], sentence.lemmas[sentence.heads[head]]


def _joined(found: list[tuple[range, range]]) -> tuple[range, range] | None:
    """Two replacements as one, if they are close together, as in "Oslo in May"."""
    if len(found) > 2 or not all(map(all, found)) or found[1][0].start - found[0][0].stop > 2:
        return None
    first, second = (range(a.start, b.stop) for a, b in zip(*found, strict=True))
    return first, second


def _matters(edit: tuple[range, range], questions: Questions) -> bool:
    return any(
        not (word in q.shared or word in q.reworded or q.sentence.lemmas[word] in _INTERCHANGEABLE)
        for words, q in zip(edit, questions, strict=True)
        for word in words
    )


def _addition(edit: tuple[range, range], questions: Questions) -> Difference | None:
    """A whole phrase that one adds to all that the other says."""
    side = 0 if edit[0] else 1
    question, added = questions[side], edit[side]
    if questions[1 - side].light or not question.absent or question.topical(added) != question.own:
        return None
    phrase, tags = question.phrases.covering(added), question.sentence.tags
    has_verb = any(tags[word].startswith("V") for word in (phrase[0], phrase[-1]))
    if has_verb or not tags[phrase[-1]].startswith(("NN", "CD")):
        return None
    if not question.phrases.is_whole(phrase):
        return None
    words = (set(phrase), set[int]()) if side == 0 else (set[int](), set(phrase))
    verb = "adds" if phrase == added else "specifies"
    clause = f"only {ORDINALS[side]} {verb} {question.phrases.quote(phrase)}"
    return Difference(clause, False, words)


def _are_verbs_of_one_frame(pair: FramePair, questions: Questions, own: list[list[int]]) -> bool:
    """Whether the two targets are all that differs, as with "bake" and "fry"."""
    return pair.link is Link.SAME_FRAME and all(
        t and t.sure and t.part_of_speech == "verb" and words == [agreement.head_of(t, q)]
        for t, q, words in zip(pair.targets, questions, own, strict=True)
    )


def _whole_phrases(edit: tuple[range, range], questions: Questions) -> tuple[range, range] | None:
    """An edit's two sides, widened to phrases of one kind. None if they do not make any."""
    sides = list(zip(questions, edit, strict=True))
    verbs = {q.sentence.tags[q.phrases.covering(words).start][0] == "V" for q, words in sides}
    if len(verbs) > 1:
        return None
    first, second = (_verb_phrase(q, w) if True in verbs else _phrase(q, w) for q, w in sides)
    if not (first and second) or abs(len(first) - len(second)) > 3:
        return None
    pairs = list(zip(questions, (first, second), strict=True))
    has_moved = any(
        word in q.shared and q.shared[word] not in theirs
        for (q, phrase), theirs in zip(pairs, (second, first), strict=True)
        for word in phrase
    )
    is_same = questions[0].keys(first) == questions[1].keys(second)
    return None if is_same or has_moved else (first, second)


def _verb_phrase(question: Question, words: range) -> range | None:
    """From the verb to the end of its clause, unless the verb is bare, negated or an auxiliary."""
    sentence, start = question.sentence, question.phrases.covering(words).start
    stop = next((c.stop for c in clauses(sentence) if start in c and words[-1] in c), start)
    is_plain = not sentence.negations and sentence.lemmas[start] not in ("be", "do")
    return range(start, stop) if is_plain and 1 < stop - start <= 8 else None


def _phrase(question: Question, words: range) -> range | None:
    """A noun phrase, adjective or adverb. A preposition or determiner brings its noun."""
    phrases, tags, last = question.phrases, question.sentence.tags, words[-1]
    if tags[last] in ("IN", "TO", "DT", "PRP$"):
        longer = (range(words.start, stop) for stop in range(last + 2, last + 7))
        nouns = (w for w in longer if w.stop <= len(tags) and phrases.is_whole(w))
        words = next((w for w in nouns if tags[w[-1]][0] in "NC"), words)
    if len(words) > 1 and question.sentence.words[words.start] == "of":
        words = words[1:]
    phrase = phrases.covering(words)
    is_pronoun = len(phrase) == 1 and tags[phrase[0]] == "PRP"
    is_content = phrase[-1] in question.sentence.content and tags[phrase[-1]][0] != "V"
    ends_well = is_pronoun or is_content or tags[phrase[-1]] == "POS"
    return phrase if ends_well and phrases.is_whole(phrase) else None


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
