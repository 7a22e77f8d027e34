"""What two questions have in common, beginning with the main verb."""

from collections.abc import Collection

from dqi_core.comparison.explanation.clauses import shared_action
from dqi_core.comparison.explanation.questions import (
    Question,
    Questions,
    negated_words,
    shared_phrases,
)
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
from dqi_core.matching.alignment.result import Alignment, FramePair, Link, RolePair, State, Target

_MOST_ROLES, _MOST_WORDS = 3, 4
_LONGEST_FILLER = 6  # words
_AMOUNTS = {"long": "a duration", "often": "a frequency", "far": "a distance", "old": "an age"}
_AMOUNTS |= {"many": "a number", "number": "a number", "population": "a number", "age": "an age"}
_AMOUNTS |= dict.fromkeys(["much", "amount", "price", "cost", "fee", "salary"], "an amount")
_HOW_TO = ("to", "do", "can", "should", "would", "could", "shall")

Said = tuple[set[int], set[int]]  # each question's words that have been quoted


def agreement(alignment: Alignment, questions: Questions) -> tuple[list[str], bool]:
    """The sentences on what agrees, if anything does, and whether they leave nothing to add."""
    said: Said = set(), set()
    opening = ""
    pair = shared_predicate(alignment, questions)
    voice = _voice(pair, questions)
    roles = _telling_roles(pair, questions) if pair and (voice or has_two_sides(pair)) else []
    if pair and (roles or pair.words is not State.SAME):
        for side, question in enumerate(questions):
            parts = pair.targets[side], *(role.fillers[side] for role in roles)
            said[side].update(question.within(s for part in parts if part for s in part.spans))
        cast = [
            f"{questions[0].quote(questions[0].within(a.spans))} as {role_name(pair, a, b)}"
            for a, b in (role.fillers for role in roles)
            if a and b
        ]
        with_cast = f", with {listed(cast)} in each" if cast else ""
        opening = predicate_clause(pair, questions) + with_cast
    elif (asked := kind_of_answer(questions[0])) and asked == kind_of_answer(questions[1]):
        opening = f"both ask for {asked}"
    topic, synonyms = topic_clause(questions, said[0]), synonyms_clause(questions, said)
    action = None if said[0] else shared_action(questions)
    if action and questions[0].shared.keys() <= set(action):
        topic = f"both are about {questions[0].phrases.quote(action)}"
    elif pair and not opening and topic and (verb := pair.targets[0]) and verb.text not in topic:
        opening = predicate_clause(pair, questions)
    sentences = [joined(opening, topic), synonyms, voice]
    if opposites := cancelled_opposites(alignment, questions):
        first, second = (q.quote_word(word) for q, word in zip(questions, opposites, strict=True))
        sentences.append(
            f"the words {first} and {second} are opposites, but a negation undoes that"
        )
        for words, word in zip(said, opposites, strict=True):
            words.add(word)
    is_all = all(set(q.own) <= words for q, words in zip(questions, said, strict=True))
    complete = is_all and bool(roles or opposites)
    return [f"{capitalised(sentence)}." for sentence in sentences if sentence], complete


def joined(*clauses: str) -> str:
    """As in "both use the verb “pay” and mention “tax”". Empty clauses are left out."""
    first, *others = [clause for clause in clauses if clause] or [""]
    if others and first.lower().startswith("both ") and ", with " not in first:
        return f"{first} and {others[0].removeprefix('both ')}"
    return ", and ".join([first, *others])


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
    if (
        not (a and b)
        or a.lemma == b.lemma
        or a.part_of_speech == "noun"
        or b.part_of_speech == "noun"
    ):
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


def topic_clause(questions: Questions, said: Collection[int], most: int = 3) -> str:
    """As in "both mention …", less the first's `said` words. Empty if they share no phrase."""
    phrases = shared_phrases(questions, said, most)
    return f"both mention {listed(phrases)}" if phrases else ""


def key_words(questions: Questions, said: str) -> str:
    """A sentence with the shared words that `said` has not quoted, if there are any."""
    first, _ = questions
    found: dict[str, str] = {}
    for word in first.shared:
        written = first.quote_word(word)
        is_telling = first.sentence.tags[word][:2] in ("NN", "VB", "JJ")
        if (
            is_telling
            and not first.phrases.splits_a_word(word - 1)
            and first.sentence.words[word] not in said.lower()
        ):
            found.setdefault(first.stems[word], written)
    words = list(dict.fromkeys(found.values()))[:_MOST_WORDS]
    if not words:
        return ""
    also = "also " if "mention" in said or "about" in said else ""
    return f"They {also}share the word{'s' if len(words) > 1 else ''} {listed(words)}."


def kind_of_answer(question: Question) -> str | None:
    """What it asks for, to follow "asks for". None unless it plainly asks for one such thing."""
    sentence = question.sentence
    asked = asks_for(sentence)
    if len(asked) != 1 or asked[0] in (THING, YES_OR_NO):
        return None
    if asked[0] == PLACE and not {"site", "website", "address"}.isdisjoint(sentence.lemmas):
        return "a place" if "where" in sentence.words else None
    if asked[0] == TIME and {"when", "time", "date"}.isdisjoint(sentence.words):
        return None  # "What is a typical day like?"
    if asked[0] == AMOUNT:
        return next((_AMOUNTS[lemma] for lemma in sentence.lemmas if lemma in _AMOUNTS), None)
    if asked[0] != METHOD:
        return asked[0]
    if "how" not in sentence.words:
        return "a method"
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
    return is_exact and is_noun and not has_verb and question.phrases.is_whole(whole)


def _telling_roles(pair: FramePair, questions: Questions) -> list[RolePair]:
    """The participants with one filler in both, if naming them shows more than the words do."""
    found = []
    for role in pair.roles:
        a, b = role.fillers
        if not (a and b and role.core and role.state is State.SAME and role_name(pair, a, b)):
            continue
        sides = [(q.within(f.spans), q) for q, f in zip(questions, (a, b), strict=True)]
        if all(is_short_phrase(words, q) and words & q.shared.keys() for words, q in sides):
            found.append(role)
    return found[:_MOST_ROLES]


def synonyms_clause(questions: Questions, said: Said) -> str:
    """As in "the words “cheap” and “inexpensive” match"."""
    first, second = questions
    found: dict[str, str] = {}
    for word, other in first.reworded.items():
        unsaid = word not in said[0] and other not in said[1]
        tags = first.sentence.tags[word], second.sentence.tags[other]
        is_plain = "RB" not in tags and (tags[0][0] == tags[1][0] or "NNP" in tags)
        if unsaid and other in second.reworded and is_plain:
            found.setdefault(_term(first, word), _term(second, other))
    pairs = [f"{a} and {b}" for a, b in found.items() if a.casefold() != b.casefold()]
    return ", as do ".join([f"the words {pairs[0]} match", *pairs[1:2]]) if pairs else ""


def _term(question: Question, word: int) -> str:
    """The word, or all the words that one abbreviation stands for."""
    partner = question.reworded[word]
    words = [w for w, other in question.reworded.items() if other == partner and abs(w - word) < 5]
    adjoining = len(words) > 1 and words[-1] - words[0] <= len(words)
    return (
        question.phrases.quote(range(words[0], words[-1] + 1))
        if adjoining
        else question.quote_word(word)
    )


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
