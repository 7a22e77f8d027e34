"""What the alignment finds in common: the main verb, its roles and the kind of answer."""

from collections.abc import Collection

from dqi_core.comparison.explanation.questions import Question, Questions, negated_words
from dqi_core.comparison.explanation.wording import ORDINALS, capitalised, listed, role_name
from dqi_core.matching.alignment import meaning
from dqi_core.matching.alignment.asking import (
    AMOUNT,
    METHOD,
    PLACE,
    THING,
    TIME,
    YES_OR_NO,
    asks_for,
)
from dqi_core.matching.alignment.everyday_words import CONVERSES
from dqi_core.matching.alignment.links import PERSPECTIVE_ON
from dqi_core.matching.alignment.result import Alignment, Filler, FramePair, Link, State, Target

_MOST_ROLES = 3
_LONGEST_FILLER = 6  # words
_AMOUNTS = {"long": "a duration", "often": "a frequency", "far": "a distance", "old": "an age"}
_AMOUNTS |= {"many": "a number", "number": "a number", "population": "a number", "age": "an age"}
_AMOUNTS |= dict.fromkeys(["much", "amount", "price", "cost", "fee", "salary"], "an amount")
_HOW_TO = ("to", "do", "can", "should", "would", "could", "shall")


def same_event(alignment: Alignment, questions: Questions) -> list[str]:
    """Sentences that show the two to say one thing, by their roles or by a double negation.

    Empty unless that accounts for every word in which they differ.
    """
    said: tuple[set[int], set[int]] = set(), set()
    sentences = []
    pair = shared_predicate(alignment, questions)
    voice = _voice(pair, questions)
    if pair and (voice or has_two_sides(pair)):
        roles = _telling_roles(pair, questions)
        for side, question in enumerate(questions):
            parts = pair.targets[side], *(fillers[side] for fillers in roles)
            said[side].update(question.within(s for part in parts if part for s in part.spans))
        one = questions[0]
        cast = [f"{one.quote(one.within(a.spans))} as {role_name(pair, a, b)}" for a, b in roles]
        with_cast = f", with {listed(cast)} in each" if cast else ""
        sentences += [predicate_clause(pair, questions) + with_cast, voice]
    if opposites := cancelled_opposites(alignment, questions):
        first, second = (q.quote_word(word) for q, word in zip(questions, opposites, strict=True))
        sentences.append(
            f"the words {first} and {second} are opposites, but a negation undoes that"
        )
        for words, word in zip(said, opposites, strict=True):
            words.add(word)
    is_all = all(set(q.own) <= words for q, words in zip(questions, said, strict=True))
    return [f"{capitalised(sentence)}." for sentence in sentences if sentence and is_all]


def shared_predicate(alignment: Alignment, questions: Questions) -> FramePair | None:
    """The main predicate's pair, if there is something sure and worth saying about it."""
    pair = alignment.main
    if not pair or pair.link is Link.UNRELATED or pair.words is State.OPPOSITE:
        return None
    a, b = pair.targets
    if not (a and b):
        return None
    if has_two_sides(pair):
        return pair
    light = any(q.is_light(head_of(t, q)) for q, t in zip(questions, (a, b), strict=True))
    # The tagger takes the "start" of "a start up idea" for a verb.
    before = [q.sentence.tag_at(head_of(t, q) - 1) for q, t in zip(questions, (a, b), strict=True)]
    is_noun = any(tag in ("DT", "JJ", "JJS", "PRP$") for tag in before)
    if light or is_noun or not a.part_of_speech == b.part_of_speech == "verb":
        return None
    if pair.words is State.SAME or meaning.are_plain_synonyms(a.lemma, b.lemma):
        return pair
    if meaning.are_nearly_opposite(a.lemma, b.lemma):
        return None
    one_verb = a.lemma.split()[0] == b.lemma.split()[0]  # "rise" and "rise up"
    return pair if not one_verb and pair.link is Link.SAME_FRAME and a.sure and b.sure else None


def has_two_sides(pair: FramePair) -> bool:
    """Whether the targets tell one event or comparison from its two sides."""
    a, b = pair.targets
    if not (a and b) or a.lemma == b.lemma or "noun" in (a.part_of_speech, b.part_of_speech):
        return False
    if b.lemma in CONVERSES.get(a.lemma, ()):
        return pair.changes_subject or pair.reversed
    if pair.link is not Link.PERSPECTIVE or {a.lemma, b.lemma} & {"make", "do", "have"}:
        return False
    agreeing = sum(role.state is State.SAME for role in pair.roles)
    compares = any(f and f.function == "than" for role in pair.roles for f in role.fillers)
    by_framenet = pair.relation == PERSPECTIVE_ON and (pair.changes_subject or pair.reversed)
    return compares or by_framenet or (pair.changes_subject and agreeing >= 2)


def predicate_clause(pair: FramePair, questions: Questions) -> str:
    """How the two targets correspond, as the opening of a sentence."""
    a, b = pair.targets
    assert a and b
    first, second = quote_target(a, questions[0]), quote_target(b, questions[1])
    verbs = a.part_of_speech == b.part_of_speech == "verb"
    kind = "verb" if verbs else "word"
    if has_two_sides(pair):
        told = "event" if verbs else "relation"
        return f"The {kind}s {first} and {second} describe one {told} from its two sides"
    if pair.words is State.SAME:
        is_plainer = b.text.lower() == b.lemma and a.text.lower() != a.lemma  # "won" and "win"
        return f"Both use the {kind} {second if is_plainer else first}"
    if meaning.are_plain_synonyms(a.lemma, b.lemma):
        return f"The {kind}s {first} and {second} are close in meaning"
    if pair.link is Link.SAME_FRAME and a.frame and a.sure and b.sure:
        return (
            f"The {kind}s {first} and {second} evoke the same frame ({a.frame.replace('_', ' ')})"
        )
    return ""


def kind_of_answer(question: Question) -> str | None:
    """What it asks for, to follow "asks for". None unless it plainly asks for one such thing."""
    sentence = question.sentence
    asked = asks_for(sentence)
    if len(asked) != 1 or asked[0] in (THING, YES_OR_NO):
        return None
    if asked[0] == PLACE and "where" not in sentence.words:
        return None  # "Which countries do you support?"
    if asked[0] == TIME and {"when", "time", "date"}.isdisjoint(sentence.words):
        return None  # "What is a typical day like?"
    if asked[0] == AMOUNT:
        return next((_AMOUNTS[lemma] for lemma in sentence.lemmas if lemma in _AMOUNTS), None)
    if asked[0] != METHOD:
        return asked[0]
    if "how" not in sentence.words:
        return None if sentence.words[0] == "in" else "a method"  # "In what way are they alike?"
    # "How do I …?" asks for a method, but "How is it going?" does not.
    following = sentence.lemmas[sentence.words.index("how") + 1 :][:2]
    how_to = following[:1] == ["to"] or (
        len(following) == 2 and following[0] in _HOW_TO and following[1] in ("i", "we", "1")
    )
    return "a method" if how_to else None


def opposite_words(questions: Questions) -> tuple[int, int] | None:
    """A word of each question, of which the other has only the opposite."""
    words = [
        [q.sentence.content[word] for word in (*q.own, *q.light) if word in q.sentence.content]
        for q in questions
    ]
    for a, b in meaning.opposed_words(*words):
        tags = questions[0].sentence.tags[a.position], questions[1].sentence.tags[b.position]
        are_converses = b.lemma in CONVERSES.get(a.lemma, ())
        if not are_converses and {tags[0][0], tags[1][0]} != {"N", "V"}:
            return a.position, b.position
    return None


def cancelled_opposites(alignment: Alignment, questions: Questions) -> tuple[int, int] | None:
    """Opposites of which just one is negated, as with "not safe" and "dangerous"."""
    if alignment.negation.state is State.SAME or not (opposites := opposite_words(questions)):
        return None
    sides = list(zip(questions, opposites, strict=True))
    is_negated = any(word in negated_words(question.sentence) for question, word in sides)
    return opposites if is_negated and not any(q.is_light(word) for q, word in sides) else None


def head_of(target: Target, question: Question) -> int:
    """The target's main word."""
    return min(question.sentence.within(target.spans), key=question.sentence.depth)


def quote_target(target: Target, question: Question) -> str:
    """A verb with its particle, or a comparative with its "more"."""
    words = question.sentence.within(target.spans)
    if target.part_of_speech == "verb" or len(words) == 1:
        return question.quote_word(head_of(target, question))
    return question.quote(words)


def is_short_phrase(words: Collection[int], question: Question) -> bool:
    """Whether a filler is one short noun phrase, with nothing cut off it."""
    whole = question.phrases.covering(words)
    has_verb = any(
        question.sentence.relations[word] in ("dobj", "aux") and word != whole[-1] for word in whole
    )
    is_exact = len(whole) == len(words) <= _LONGEST_FILLER
    is_noun = question.sentence.tags[whole[-1]].startswith(("NN", "CD", "PRP", "WP"))
    return is_exact and is_noun and not has_verb and whole in question.phrases.wholes


def _telling_roles(pair: FramePair, questions: Questions) -> list[tuple[Filler, Filler]]:
    """The participants with one filler in both, if naming them shows more than the words do."""
    found = []
    for role in pair.roles:
        a, b = role.fillers
        if not (a and b and role.core and role.state is State.SAME and role_name(pair, a, b)):
            continue
        sides = [(q.within(f.spans), q) for q, f in zip(questions, (a, b), strict=True)]
        if all(is_short_phrase(words, q) and words & q.shared.keys() for words, q in sides):
            one, other = (q.keys(q.phrases.covering(words)) for words, q in sides)
            found += [(a, b)] if one == other else []
    return found[:_MOST_ROLES]


def _voice(pair: FramePair | None, questions: Questions) -> str:
    passive = [bool(target and target.passive) for target in pair.targets] if pair else []
    if not pair or pair.crossed or pair.words is not State.SAME or sum(passive) != 1:
        return ""
    side = passive.index(True)
    target, question = pair.targets[side], questions[side]
    assert target
    # A bare participle is passive to the alignment, but may be a slip of the tagger's.
    is_plain = question.sentence.children(head_of(target, question), "auxpass", "agent")
    other, active = questions[1 - side], pair.targets[1 - side]
    assert active
    verb = head_of(active, other)
    if other.sentence.tags[verb] in ("VBN", "VBD") and "be" in other.sentence.lemmas[:verb]:
        return ""
    return f"{ORDINALS[side]} says it in the passive" if is_plain else ""
