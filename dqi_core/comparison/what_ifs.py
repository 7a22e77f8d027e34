"""Small edits to a question, each of which should change its meaning and keep its grammar."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.frames.parse import Parse, Span
from dqi_core.frames.swaps import swapped
from dqi_core.matching.alignment.asking import AMOUNT, asks_for
from dqi_core.matching.alignment.links import is_mutual
from dqi_core.matching.alignment.predicates import Role, predicates
from dqi_core.matching.alignment.sentence import Sentence
from dqi_core.matching.alignment.syntax import OBJECT, SUBJECT

_MOST_OF_A_KIND = 2
_OTHER_NAMES = {
    "GPE": ("Canada", "Japan"),
    "LOC": ("Patagonia", "Siberia"),
    "PERSON": ("Marie Curie", "Charles Darwin"),
    "ORG": ("Nokia", "Siemens"),
    "NORP": ("Mexican", "Brazilian"),
    "LANGUAGE": ("Swahili", "Dutch"),
}
_NOUN_PHRASE_TAGS = ("DT", "PRP$", "JJ", "NN", "CD")
_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "pobj", "dative")
_WHOLE = {"ca": "can", "wo": "will", "sha": "shall"}  # without their n't
_NEGATED = {"can": "can't", "will": "won't"}
_OF_A_JOURNEY = ("Source", "Path", "Goal")  # core roles that a question can do without


class Edit(NamedTuple):
    """An edited question, and what was done to it."""

    kind: str
    text: str


def what_ifs(parse: Parse) -> list[Edit]:
    """Up to two edits of each kind. The roles and the names are those of this parse."""
    sentence = Sentence(parse)
    kinds = {
        "change a name": _other_names(sentence),
        "change a number": _other_numbers(sentence),
        "reverse two roles": _reversals(sentence),
        "negate": _without_negation(sentence) or _with_negation(sentence),
        "drop a role": (without(parse.text, span) for span in _optional_roles(sentence)),
    }
    return [
        Edit(kind, edited)
        for kind, texts in kinds.items()
        for edited in [t for t in dict.fromkeys(texts) if t and t != parse.text][:_MOST_OF_A_KIND]
    ]


def without(text: str, span: Span) -> str:
    """The text with those words taken out, and the space around them mended."""
    before, after = text[: span.start], text[span.end :]
    return (before + after if after[:1].isalnum() else before.rstrip() + after).strip()


def _replaced(sentence: Sentence, first: int, last: int, words: str) -> str:
    text, start, end = sentence.parse.text, sentence.tokens[first].start, sentence.tokens[last].end
    capital = first == 0 and text[start].isupper()
    return text[:start] + (words[0].upper() + words[1:] if capital else words) + text[end:]


def _other_names(sentence: Sentence) -> Iterator[str]:
    for frame in sentence.parse.frames:
        others = (n for n in _OTHER_NAMES.get(frame.frame, ()) if n not in sentence.parse.text)
        words = sentence.within(frame.target)
        if not (frame.kind == "entity" and words and (name := next(others, None))):
            continue
        first, last = words[0] + (sentence.words[words[0]] == "the"), words[-1]
        last -= sentence.tags[last] == "POS"
        relation = sentence.relations[last]
        if (
            first > last
            or relation == "compound"
            or (frame.frame == "NORP") != (relation == "amod")
        ):
            continue
        before = sentence.words[first - 1] if first else ""
        if before in ("the", "a", "an") and sentence.heads[first - 1] in words:
            first -= 1  # "the USA", but "Canada"
        elif before == "an":
            first, name = first - 1, f"a {name}"
        yield _replaced(sentence, first, last, name)


def _other_numbers(sentence: Sentence) -> Iterator[str]:
    """A 0 or a 1 would change a noun's number, and a number after "a" its article."""
    for word, written in enumerate(sentence.words):
        plain = written.isascii() and written.isdigit() and len(written) < 16
        if plain and int(written) > 1 and sentence.words[word - 1] not in ("a", "an"):
            yield _replaced(sentence, word, word, str(int(written) + 1))


def _reversals(sentence: Sentence) -> Iterator[str]:
    """Two noun phrases of one predicate change places, if they agree with its verb alike."""
    for predicate in predicates(sentence):
        if predicate.minor or (predicate.target.frame and is_mutual(predicate.target.frame)):
            continue
        heads = {
            r: head for r in predicate.roles.values() if r.core and (head := _noun(sentence, r))
        }
        for a, b in combinations(heads, 2):
            functions = {a.function, b.function}
            # An object is another kind of thing than a source or a goal: "borrow money from them".
            alike = OBJECT not in functions or (SUBJECT in functions and len(heads) == 2)
            agrees = SUBJECT not in functions or heads[a].endswith("S") == heads[b].endswith("S")
            first, second = sorted((a.filler.spans[0], b.filler.spans[0]))
            if alike and agrees and first.end < second.start:
                yield swapped(sentence.parse.text, (first, second))


def _noun(sentence: Sentence, role: Role) -> str | None:
    """The tag of the filler's head, if it is a whole noun phrase that can stand anywhere."""
    words = sentence.within(role.filler.spans)
    heads = [word for word in words if sentence.heads[word] not in words]
    if len(role.filler.spans) > 1 or len(heads) != 1:
        return None
    head, tags = heads[0], sentence.tags
    is_whole = all(c in words for c in sentence.children(head) if c < head and tags[c][0] != "V")
    is_plain = all(tags[word].startswith(_NOUN_PHRASE_TAGS) for word in words)
    keeps_its_case = words[0] > 0 or tags[0].startswith("NNP")
    is_argument = tags[head].startswith("NN") and sentence.relations[head] in _ARGUMENTS
    return tags[head] if is_whole and is_plain and keeps_its_case and is_argument else None


def _without_negation(sentence: Sentence) -> list[str]:
    for word, written in enumerate(sentence.words[1:], start=1):
        before = sentence.words[word - 1]
        if written == "n't" and before != "ai":
            return [_replaced(sentence, word - 1, word, _WHOLE.get(before, before))]
        if written in ("not", "never") and before != "or":
            return [without(sentence.parse.text, sentence.tokens[word])]
    return []


def _with_negation(sentence: Sentence) -> list[str]:
    """By the first auxiliary, or "be". The "has" of "Who has it?" is neither."""
    if asks_for(sentence)[:1] == [AMOUNT]:  # "How tall isn't it?"
        return []
    for word, written in enumerate(sentence.words):
        finite = sentence.tags[word] in ("MD", "VBZ", "VBP", "VBD") and written.isalpha()
        helps = sentence.relations[word] in ("aux", "auxpass") or sentence.lemmas[word] == "be"
        if not (finite and helps):
            continue
        if sentence.tags[word + 1 : word + 2] == ["PRP"]:
            return [_replaced(sentence, word + 1, word + 1, f"{sentence.written([word + 1])} not")]
        if written in ("am", "may", "might", "shall"):
            return [_replaced(sentence, word, word, f"{written} not")]
        return [_replaced(sentence, word, word, _NEGATED.get(written, f"{written}n't"))]
    return []


def _optional_roles(sentence: Sentence) -> list[Span]:
    """Prepositional phrases that fill a role which their frame can do without, the last first."""
    found = set()
    for frame in sentence.parse.frames:
        entry = bundled_lexicon().frames.get(frame.frame)
        for element in frame.elements:
            words = sentence.within([element])
            needed = entry and element.name in entry.core and element.name not in _OF_A_JOURNEY
            if needed or len(words) < 2 or words[0] == 0 or sentence.relations[words[0]] != "prep":
                continue
            asks = any(sentence.tags[word].startswith("W") for word in words)
            strands = sentence.lemmas[sentence.heads[words[0]]] in ("be", "get", "put")
            cuts = sentence.relations[words[-1] + 1 : words[-1] + 2] not in (
                [],
                ["punct"],
                ["prep"],
            )
            if not (asks or strands or cuts):
                found.add(Span(element.start, element.end))
    return sorted(found, reverse=True)
