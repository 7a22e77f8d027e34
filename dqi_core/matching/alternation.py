"""Where two questions say one thing in two ways, such as "buy" against "sell"."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from dqi_core.frames.lexicon import VAGUEST_FRAMES, bundled_lexicon
from dqi_core.frames.parse import Parse
from dqi_core.matching.alignment.links import PERSPECTIVE_ON
from dqi_core.matching.alignment.pairing import align
from dqi_core.matching.alignment.result import FramePair, Link, State, Target
from dqi_core.matching.alignment.sentence import Sentence

_PRONOUNS = {"i", "me", "you", "we", "us", "one", "it", "they", "them", "people", "someone"}
_PRONOUNS |= {"my", "your", "our", "what", "who", "which", "that", "this", "anyone"}


class Kind(StrEnum):
    """The kinds of alternation. Where a name has two parts, side A is the first."""

    PERSPECTIVE = "perspective"
    VOICE = "voice"
    NOUN_VERB = "noun-verb"
    CAUSATIVE = "causative-inchoative"
    SPECIFICITY = "specific-general"


MEANINGS = {
    Kind.PERSPECTIVE: "one event, told from two sides",
    Kind.VOICE: "active against passive",
    Kind.NOUN_VERB: "a noun against its verb",
    Kind.CAUSATIVE: "causing a change against undergoing it",
    Kind.SPECIFICITY: "a more specific frame against a more general one",
}


@dataclass(frozen=True)
class Alternation:
    """Two aligned predicates, A and B. The kind decides which is which."""

    kind: Kind
    targets: tuple[Target, Target]
    roles: tuple[tuple[str, str], ...]  # the roles of A and of B that have the same filler
    relation: str  # in words, or empty if FrameNet has none between their frames

    @property
    def names(self) -> tuple[str, str]:
        """The two frames. A predicate that evokes none goes by its lemma, in quotation marks."""
        a, b = (target.frame or f"“{target.lemma}”" for target in self.targets)
        return a, b

    def in_words(self) -> str:
        """One or two sentences, for a reader who sees the pair."""
        a, b = (f"“{t.text}” ({t.frame})" if t.frame else f"“{t.text}”" for t in self.targets)
        relation = f" {self.relation}." if self.relation else ""
        return f"{a} and {b} alternate: {MEANINGS[self.kind]}.{relation}"


def alternations(first: Parse, second: Parse) -> list[Alternation]:
    """The aligned predicates that differ in one of the known ways, and share a participant.

    Two related frames can occur in two questions by chance, so a relation alone is not enough.
    """
    found = (_alternation(pair, first, second) for pair in align(first, second).frames)
    return [alternation for alternation in found if alternation]


def _alternation(pair: FramePair, first: Parse, second: Parse) -> Alternation | None:
    ours, theirs = pair.targets
    if not (ours and theirs) or pair.minor or pair.crossed or pair.words is State.OPPOSITE:
        return None
    if not (roles := _shared_roles(pair)):
        return None
    uses = _Use(ours, first), _Use(theirs, second)
    for (a, b), mapping in ((uses, roles), (uses[::-1], [role[::-1] for role in roles])):
        if kind := _kind(a, b, pair):
            frames = a.target.frame or "", b.target.frame or ""
            relation = bundled_lexicon().relation(*frames) if frames[0] != frames[1] else None
            return Alternation(kind, (a.target, b.target), tuple(sorted(mapping)), relation or "")
    return None


def _shared_roles(pair: FramePair) -> list[tuple[str, str]]:
    """The core roles with like fillers. Most questions have an "I", so pronouns are not enough."""
    alike = (r.fillers for r in pair.roles if r.core and r.state in (State.SAME, State.SIMILAR))
    fillers = [(a, b) for a, b in alike if a and b]
    if all(a.text.lower() in _PRONOUNS or b.text.lower() in _PRONOUNS for a, b in fillers):
        return []
    return [(a.role, b.role) for a, b in fillers]


@dataclass
class _Use:
    """A target in its question. The tagger and the parser sometimes read the same words in two
    ways, so a difference counts only if the words around the target bear it out."""

    target: Target
    parse: Parse

    @cached_property
    def dependents(self) -> set[str]:
        """The relations of the words that depend on it, and the prepositions among them."""
        sentence = Sentence(self.parse)
        head = min(sentence.within(self.target.spans), key=sentence.depth)
        children = sentence.children(head)
        prepositions = [sentence.words[child] for child in sentence.children(head, "prep")]
        return {*(sentence.relations[child] for child in children), *prepositions}

    def has(self, *dependents: str) -> bool:
        return not self.dependents.isdisjoint(dependents)

    def is_under(self, relation: str, frame: str | None) -> bool:
        above = bundled_lexicon().parents(self.target.frame or "")
        return any(up.kind == relation and up.parent == frame for up in above)


def _kind(a: _Use, b: _Use, pair: FramePair) -> Kind | None:
    """The kind of alternation of which `a` would be side A."""
    ours, theirs = a.target, b.target
    parts, same_lemma = (ours.part_of_speech, theirs.part_of_speech), ours.lemma == theirs.lemma
    verbs, same_form = parts == ("verb", "verb"), ours.text.lower() == theirs.text.lower()
    one_sense = ours.frame == theirs.frame or None in (ours.frame, theirs.frame)
    alike = pair.words is not State.DIFFERENT
    if verbs and b.is_under("Causative_of", ours.frame):
        transitive = a.has("dobj") or ours.passive
        intransitive = b.has("nsubj") and not b.has("dobj") and not theirs.passive
        return Kind.CAUSATIVE if transitive and intransitive else None
    if pair.link is Link.PERSPECTIVE and not same_lemma:
        # Without frames, it is two comparatives, or a verb of giving and a verb of taking.
        sure = not pair.relation or (verbs and _are_two_sides(a, b, pair.through))
        in_order = (ours.frame or "", ours.lemma) < (theirs.frame or "", theirs.lemma)
        return Kind.PERSPECTIVE if sure and in_order else None
    if verbs and same_lemma and one_sense and theirs.passive and not ours.passive:
        return Kind.VOICE if not same_form or a.has("dobj") else None
    if parts == ("noun", "verb") and alike and one_sense:
        is_noun = a.has("of", "on", "in", "for", "to") and a.has("det", "poss", "amod", "of")
        derived = not same_lemma and not ours.text.lower().endswith(("ed", "ing"))
        return Kind.NOUN_VERB if (is_noun or derived) and not a.has("aux") else None
    specific = a.is_under("Inheritance", theirs.frame) and theirs.frame not in VAGUEST_FRAMES
    return Kind.SPECIFICITY if specific and verbs and not same_lemma else None


def _are_two_sides(a: _Use, b: _Use, event: str) -> bool:
    return all(use.is_under(PERSPECTIVE_ON, event) for use in (a, b))
