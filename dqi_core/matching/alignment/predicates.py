"""One question's predicates: its frames, and the words that have arguments but evoke no frame."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.frames.parse import Frame, Span
from dqi_core.matching.alignment import syntax
from dqi_core.matching.alignment.meaning import Word
from dqi_core.matching.alignment.result import Filler, Target
from dqi_core.matching.alignment.sentence import Sentence

_PARTS_OF_SPEECH = {"V": "verb", "N": "noun", "J": "adjective", "R": "adverb", "M": "modal"}
_PARTS_OF_SPEECH |= {"I": "preposition", "T": "preposition"}
_MARKERS = ("IN", "TO", "POS", ",", ".")  # the tags of words that are left off a filler's ends
_SURE = 0.7  # the least confidence at which a frame's roles are trusted over the syntax
_MOST_PREDICATES = 30  # a post of many paragraphs is aligned on its least embedded ones


@dataclass(frozen=True, slots=True)
class Role:
    """A role with its filler, and the words of the filler that carry meaning."""

    filler: Filler
    words: tuple[Word, ...]
    core: bool
    function: str | None  # in the syntax, if the filler is one of the predicate's arguments


@dataclass(frozen=True, slots=True)
class Predicate:
    """A target with its roles by FrameNet's names, and again by their place in the syntax."""

    target: Target
    words: tuple[Word, ...]
    roles: Mapping[str, Role]
    arguments: Mapping[str, Role]
    compares: bool = False  # it is the comparative before "than"

    @property
    def minor(self) -> bool:
        return self.target.part_of_speech in ("modal", "preposition")


def predicates(sentence: Sentence) -> list[Predicate]:
    """The main predicate first, then the others from the least to the most embedded."""
    ranked = sorted(_found(sentence), key=lambda found: _rank(sentence, *found))
    found = [predicate for _, predicate in ranked[:_MOST_PREDICATES]]
    if found and not found[0].minor:
        found[0] = replace(found[0], target=replace(found[0].target, main=True))
    return found


def _rank(sentence: Sentence, head: int, predicate: Predicate) -> tuple[int, ...]:
    is_verb = predicate.target.part_of_speech == "verb"
    # In "want to sell it", the question is about the selling.
    governs = is_verb and any(sentence.tags[c][0] == "V" for c in sentence.children(head, "xcomp"))
    depth = sentence.depth(head) + 2 * governs - (is_verb and not governs)
    has_roles = bool(predicate.roles)
    return (
        predicate.minor,
        not predicate.compares,
        predicate.target.lemma in ("be", "do", "there"),  # as in "How do I do this?"
        not sentence.is_in_a_question(head),
        not has_roles,
        depth,
        -len(predicate.roles),
        head,
    )


def _found(sentence: Sentence) -> Iterator[tuple[int, Predicate]]:
    compared, compared_arguments = syntax.comparison(sentence) or ([], {})
    taken = set(compared)
    comparison_frame: tuple[int, Frame] | None = None
    for index, frame in enumerate(sentence.parse.frames):
        words = sentence.within(frame.target)
        if frame.kind == "entity" or not words or words[0] in sentence.particles.values():
            continue
        if compared and words[-1] in compared:
            comparison_frame = index, frame
            continue
        head = min(words, key=sentence.depth)
        words = sorted({*words, *sentence.whole(head)})
        taken.update(words)
        yield head, _predicate(sentence, words, syntax.arguments(sentence, head), (index, frame))
    if compared:
        predicate = _predicate(sentence, compared, compared_arguments, comparison_frame)
        yield compared[-1], replace(predicate, roles=predicate.arguments, compares=True)
    for word in sentence.content.keys() - taken:
        tag = sentence.tags[word][0]
        arguments = syntax.arguments(sentence, word) if tag in "VNJ" else {}
        if len(arguments) >= (1 if tag == "V" else 2):
            yield word, _predicate(sentence, sentence.whole(word), arguments, None)


def _predicate(
    sentence: Sentence,
    words: list[int],
    found: syntax.Arguments,
    evoked: tuple[int, Frame] | None,
) -> Predicate:
    head = min(words, key=sentence.depth)
    attached = sentence.whole(head)[1:] if head in sentence.content else []
    content = tuple(
        sentence.content.get(word) or Word(word, sentence.lemmas[word])
        for word in words
        if word == head or word not in attached
    )
    target = Target(
        text=sentence.written(words),
        lemma=" ".join(word.lemma for word in content),
        spans=sentence.spans(words),
        frame=evoked[1].frame if evoked else None,
        index=evoked[0] if evoked else None,
        part_of_speech=_PARTS_OF_SPEECH.get(sentence.tags[head][0], "other"),
        passive=syntax.is_passive(sentence, head),
        main=False,
        sure=evoked is not None and _is_sure(evoked[1]),
    )
    arguments = {
        name: role
        for name, filler in found.items()
        if (role := _role(sentence, name, filler, name in syntax.PARTICIPANTS, name))
    }
    roles = _frame_roles(sentence, evoked[1], words, arguments) if evoked else arguments
    return Predicate(target, content, roles, arguments)


def _is_sure(frame: Frame) -> bool:
    """A person's frame has no confidence, and is sure."""
    return frame.origin != "guess" and (frame.confidence is None or frame.confidence >= _SURE)


def _frame_roles(
    sentence: Sentence, frame: Frame, target: list[int], arguments: Mapping[str, Role]
) -> dict[str, Role]:
    """The frame's elements, and any participant in the syntax that none of them covers."""
    entry = bundled_lexicon().frames.get(frame.frame)
    roles, covered = {}, set(target)
    for name in dict.fromkeys(element.name for element in frame.elements):
        words = sentence.within(element for element in frame.elements if element.name == name)
        words = [word for word in words if word not in target]
        covered.update(words)
        first = next((word for word in words if word in sentence.content), None)
        functions = (f for f, role in arguments.items() if role.words[0].position == first)
        core = entry is None or name in entry.core
        if role := _role(sentence, name, words, core, next(functions, None)):
            roles[name] = role
    for name, role in arguments.items():
        if role.core and covered.isdisjoint(word.position for word in role.words):
            roles[name] = role
    return roles


def _role(
    sentence: Sentence, name: str, words: list[int], core: bool, function: str | None
) -> Role | None:
    """None if no word carries meaning, as with the "why" that fills Explanation."""
    if not (found := _filling(sentence, tuple(words))):
        return None
    content, text, spans = found
    is_core = core or function in (syntax.FROM, syntax.TO)
    return Role(Filler(name, text, spans, function), content, is_core, function)


@lru_cache(maxsize=64)  # one phrase fills a role in the syntax, and often in several frames
def _filling(
    sentence: Sentence, words: tuple[int, ...]
) -> tuple[tuple[Word, ...], str, tuple[Span, ...]] | None:
    """A filler's content words, and its text and spans without the words that mark its role."""
    content = tuple(sentence.content[word] for word in words if word in sentence.content)
    if not content:
        return None
    shown = list(words)
    for end in (0, -1):
        while shown[end] not in sentence.content and sentence.tags[shown[end]] in _MARKERS:
            del shown[end]
    return content, sentence.written(shown), sentence.spans(shown)
