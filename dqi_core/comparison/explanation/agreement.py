"""What two questions have in common, beginning with the main predicate."""

from collections.abc import Collection

from dqi_core.comparison.explanation.wording import (
    EMPTY_VERBS,
    ORDINALS,
    Question,
    Questions,
    capitalised,
    is_light,
    listed,
    quoted,
    role_name,
)
from dqi_core.matching.alignment.asking import METHOD, THING, YES_OR_NO
from dqi_core.matching.alignment.links import PERSPECTIVE_ON
from dqi_core.matching.alignment.meaning import Word, best_likeness
from dqi_core.matching.alignment.result import Alignment, FramePair, Link, RolePair, State

_MOST_ROLES = 3
_LONGEST_FILLER = 6  # words
# That both questions have one of these is seldom worth a mention.
_BARE_FILLERS = ("i", "you", "we", "it", "they", "what", "which", "that", "there")
_ANY_ANSWER = ("", THING, YES_OR_NO)

Said = tuple[Collection[int], Collection[int]]  # each question's words that have been quoted


def shared_predicate(alignment: Alignment) -> FramePair | None:
    """The main predicate's pair, if both questions have it and it says something."""
    pair = alignment.main
    if not pair or pair.link in (Link.UNRELATED, Link.ONE_SIDE):
        return None
    targets = [target for target in pair.targets if target]
    if any(t.lemma in EMPTY_VERBS or t.part_of_speech == "other" for t in targets):
        return None
    both_fill = [role for role in pair.roles if all(role.fillers) and role.core]
    agreeing = [role for role in both_fill if role.state in (State.SAME, State.CROSSED)]
    if pair.words in (State.DIFFERENT, State.OPPOSITE) or pair.link is Link.PERSPECTIVE:
        close = pair.link is Link.SAME_FRAME or pair.relation == PERSPECTIVE_ON
        return pair if agreeing or close else None
    light = any(is_light(t.lemma) or t.lemma in ("good", "well") for t in targets)
    return None if light and len(both_fill) < 2 else pair


def predicate_clause(pair: FramePair, questions: Questions) -> str:
    """How the two targets correspond, as the opening of a sentence."""
    a, b = pair.targets
    assert a and b
    first, second = questions[0].quote(a.spans), questions[1].quote(b.spans)
    verbs = a.part_of_speech == b.part_of_speech == "verb"
    both = f"The {'verbs' if verbs else 'words'} {first} and {second}"
    agreeing = (role.fillers for role in pair.roles if role.state is State.SAME)
    same_subject = any(all(f and f.subject for f in fillers) for fillers in agreeing)
    if pair.link is Link.PERSPECTIVE and not same_subject:
        return f"{both} describe one {'event' if verbs else 'relation'} from its two sides"
    if pair.words is State.SAME or first.casefold() == second.casefold():
        nouns = a.part_of_speech == b.part_of_speech == "noun"
        return (
            f"Both {'use the verb' if verbs else 'ask about' if nouns else 'use the word'} {first}"
        )
    if pair.words is State.SIMILAR:
        return f"{both} are close in meaning"
    if pair.link is Link.SAME_FRAME and a.frame:
        return f"{both} evoke the same frame ({a.frame.replace('_', ' ')})"
    return f"{both} are related"


def topic_clause(questions: Questions, said: Said = ((), ())) -> str:
    """As in "both mention …", for the shared words not yet said. Empty if there are none."""
    sides = [
        question.phrases([w for w in question.shared if w not in skip], in_both=True)
        for question, skip in zip(questions, said, strict=True)
    ]
    if not all(sides):
        return ""
    return f"both mention {listed(min(sides, key=lambda phrases: len(''.join(phrases))))}"


def agreement(alignment: Alignment, questions: Questions) -> list[str]:
    """The sentences on all that agrees. There are none if nothing does."""
    said: tuple[set[int], set[int]] = set(), set()
    clauses, roles = [], []
    if pair := shared_predicate(alignment):
        roles = _agreeing_roles(pair)
        for side, question in enumerate(questions):
            parts = pair.targets[side], *(role.fillers[side] for role in roles)
            said[side].update(question.within(s for part in parts if part for s in part.spans))
        fillers = [filler for role in roles if (filler := role.fillers[0])]
        cast = listed([f"{questions[0].quote(f.spans)} as {role_name(f.role)}" for f in fillers])
        clauses.append(predicate_clause(pair, questions) + f", with {cast} in each" * bool(cast))
    elif alignment.asks_for.state is State.SAME and alignment.asks_for.values[0] not in _ANY_ANSWER:
        clauses.append(f"both ask for {answer(alignment.asks_for.values[0])}")
    topic = topic_clause(questions, said) if len(roles) < 2 else ""
    synonyms = _synonyms(questions, said)
    if not (pair or topic or synonyms):
        return []
    sentences = [", and ".join(filter(None, [*clauses, topic])), synonyms, _voice(pair)]
    if cancels_out(alignment):
        first, second = (quoted(words[0]) for words in alignment.opposites.values)
        sentences.append(
            f"the words {first} and {second} are opposites, but a negation undoes that"
        )
    return [f"{capitalised(sentence)}." for sentence in sentences if sentence]


def cancels_out(alignment: Alignment) -> bool:
    """Whether a negation undoes an opposite, as with "not safe" and "dangerous"."""
    return alignment.negation.state is State.ONE_SIDE and len(alignment.opposites.values[0]) == 1


def answer(asked: str) -> str:
    """What a question asks for, to follow "asks for"."""
    return {YES_OR_NO: "a yes or no", METHOD: "a method"}.get(asked, asked)


def _agreeing_roles(pair: FramePair) -> list[RolePair]:
    """A verb's roles that have one short filler in both. A noun's roles have obscure names."""
    if any(target and target.part_of_speech != "verb" for target in pair.targets):
        return []
    renamed = pair.link is not Link.SAME_FRAME  # so that two names may stand for one role
    return [
        role
        for role in pair.roles
        if role.state is State.SAME
        and (filler := role.fillers[0])
        and (role.name == filler.role or (filler.role[0].isupper() and renamed))
        and role_name(filler.role)
        and len(filler.text.split()) <= _LONGEST_FILLER
        and filler.text.lower() not in _BARE_FILLERS
    ][:_MOST_ROLES]


def _synonyms(questions: Questions, said: Said) -> str:
    """As in "the words “cheap” and “inexpensive” match"."""
    left = [
        [question.sentence.content[word] for word in question.reworded if word not in skip]
        for question, skip in zip(questions, said, strict=True)
    ]
    found = {}
    for word in left[0]:
        if other := next((other for other in left[1] if best_likeness(word, [other])), None):
            found[_whole(word, questions[0])] = _whole(other, questions[1])
    pairs = [f"{first} and {second}" for first, second in found.items()]
    return ", as do ".join([f"the words {pairs[0]} match", *pairs[1:2]]) if pairs else ""


def _whole(word: Word, question: Question) -> str:
    """The word, or the set phrase that it is in, such as "United States"."""
    near = (w for w in question.sentence.content.values() if abs(w.position - word.position) < 3)
    words = [w.position for w in near if w == word or (word.phrase and w.phrase == word.phrase)]
    return question.quote(question.sentence.spans(range(min(words), max(words) + 1)))


def _voice(pair: FramePair | None) -> str:
    passive = [bool(target and target.passive) for target in pair.targets] if pair else []
    if not pair or pair.crossed or pair.words is not State.SAME or sum(passive) != 1:
        return ""
    return f"{ORDINALS[passive.index(True)]} says it in the passive"
