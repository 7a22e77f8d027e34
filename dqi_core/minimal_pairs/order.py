"""Changes that move or drop a question's phrases, and may or may not change their roles."""

from collections.abc import Iterator
from itertools import combinations

from lemminflect import getInflection

from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.frames.parse import Span
from dqi_core.matching.wordnet import related_words
from dqi_core.minimal_pairs.question import (
    MUTUAL_VERBS,
    NAMED,
    Edit,
    Question,
    Replacements,
    without,
)
from dqi_core.minimal_pairs.swaps import Swap, harmless_swaps, role_swaps, swapped

_ARGUMENTS = {"nsubj", "nsubjpass", "dobj", "pobj", "dative"}
_OF_A_JOURNEY = ("Source", "Path", "Goal")  # core roles that a question can do without
_MUTUAL = {"similar to", "different from", "different than", "related to", "married to"}
_MUTUAL |= {"same as", "equal to", "far from", "compatible with", "connected to", "close to"}


def comparison(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """In "Is X bigger than Y?", the opposite adjective and a swap undo one another."""
    for than in question.find("than"):
        sides = _sides(question, than)
        if not sides or than - sides[0].stop > 2:
            continue
        swap = _exchange(question, *sides)
        for word, opposite in _opposite_comparatives(question, range(sides[0].stop, than)):
            yield Edit(question.replaced({**swap, word: opposite}), True)
            yield Edit(question.replaced({word: opposite}), False)
            yield Edit(question.replaced(swap), False)


def crossed_roles(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """Two roles exchange their fillers, or a phrase moves and keeps its role."""
    for swap in _grammatical_swaps(question):
        yield Edit(swapped(question.text, swap), False)
    for start in question.find("from"):
        source = _phrase_after(question, start)
        if source and source.stop in question.find("to") and "how far" not in question.text.lower():
            goal = _phrase_after(question, source.stop)
            if goal and "distance" not in question.lemmas:
                swap_phrases = _exchange(question, source, goal)
                prepositions: dict[int | range, str] = {start: "to", source.stop: "from"}
                yield Edit(question.replaced({**swap_phrases, **prepositions}), True)
                yield Edit(question.replaced(swap_phrases), False)
                yield Edit(question.replaced(prepositions), False)
    for word in question.find("in", "during", "after", "before"):
        place = _phrase_after(question, word)
        if place and word > 3 and question.words[place.stop :] == ["?"] and _is_plain(question):
            rest = question.replaced({range(word, place.stop): ""})
            opening = question.written(range(word, place.stop))
            if question.relations[question.reading.heads[word]] == "ROOT":
                yield Edit(f"{opening[0].upper()}{opening[1:]}, {rest[0].lower()}{rest[1:]}", True)


def _grammatical_swaps(question: Question) -> Iterator[Swap]:
    """Two names, or two whole phrases of common nouns that agree in number."""
    heads = {
        question.span(phrase): head
        for head, relation in enumerate(question.relations)
        if relation in _ARGUMENTS and (phrase := _bare_noun_phrase(question, head))
    }
    subjects_and_objects = [
        (a, b) for a, b in combinations(heads, 2) if _is_transitive(question, heads[a], heads[b])
    ]
    for swap in dict.fromkeys([*role_swaps(question.parse), *subjects_and_objects]):
        if not all(span in heads for span in swap):
            continue
        first, second = (heads[span] for span in swap)
        # An object is another kind of thing than a source or a goal: "borrow money from them".
        has_object = "dobj" in (question.relations[first], question.relations[second])
        alike = not has_object or swap in subjects_and_objects
        if alike and question.tags[first] == question.tags[second]:
            yield swap


def _is_transitive(question: Question, subject: int, other: int) -> bool:
    """Whether the two words are the only participants of a verb, and their order matters."""
    verb = question.reading.heads[subject]
    recipient = question.dependent(verb, "dative") or any(
        question.words[word] in ("to", "from") for word in question.reading.children(verb, "prep")
    )
    return (
        question.relations[subject] == "nsubj"
        and question.dependent(verb, "dobj") == other
        and question.reading.is_full_verb(verb)
        and question.lemmas[verb] not in MUTUAL_VERBS
        and not recipient
    )


def dropped_role(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """A prepositional phrase goes, if its frame can do without its role. The last goes first."""
    spans = set()
    for frame in question.parse.frames:
        entry = bundled_lexicon().frames.get(frame.frame)
        for element in frame.elements:
            words = question.within(element)
            needed = entry and element.name in entry.core and element.name not in _OF_A_JOURNEY
            if needed or len(words) < 2 or words[0] == 0 or question.relations[words[0]] != "prep":
                continue
            asks = any(question.tags[word].startswith("W") for word in words)
            strands = question.lemmas[question.reading.heads[words[0]]] in ("be", "get", "put")
            following = question.relations[words.stop : words.stop + 1]
            if not (asks or strands) and following in ([], ["punct"], ["prep"]):
                spans.add(Span(element.start, element.end))
    for span in sorted(spans, reverse=True):
        yield Edit(without(question.text, span), None)


def symmetry(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """Two things whose order does not matter are exchanged, or one of them is replaced."""
    swaps = harmless_swaps(question.parse)
    for word in range(1, len(question.words)):
        sides = " ".join(question.words[word - 1 : word + 1]) in _MUTUAL and _sides(question, word)
        if sides and word - sides[0].stop <= 2:
            swaps.append((question.span(sides[0]), question.span(sides[1])))
    for swap in swaps[:1]:
        yield Edit(swapped(question.text, swap), True)
        for kind, phrase in question.entities():
            other = replacements.rng.choice(replacements.names.get(kind, [""]))
            if question.span(phrase) == swap[0] and other not in question.text and kind in NAMED:
                changed = swapped(question.text, swap).replace(question.written(phrase), other)
                yield Edit(changed, False)


def _sides(question: Question, preposition: int) -> tuple[range, range] | None:
    """X and Y in "… is X <some words> <preposition> Y"."""
    second = _phrase_after(question, preposition)
    for verb in question.find("is", "are", "was", "were"):
        for head in range(verb + 1, preposition):
            first = question.noun_phrase(head)
            if second and first and first.start == verb + 1 and first.stop < preposition:
                if question.tags[first.stop].startswith("NN") or question.tags[first[-1]] == "POS":
                    continue  # only the start of a longer phrase
                plural = [question.tags[phrase[-1]].endswith("S") for phrase in (first, second)]
                pronoun = "PRP" in (question.tags[first[0]], question.tags[second[0]])
                return (first, second) if plural[0] == plural[1] and not pronoun else None
    return None


def _phrase_after(question: Question, preposition: int) -> range | None:
    """The preposition's object, as far as its head noun."""
    head = question.dependent(preposition, "pobj")
    if head is None or not 0 < head - preposition <= 4 or not question.tags[head].startswith("NN"):
        return None
    continues = question.words[head + 1 : head + 2] in (["of"], ["and"], ["or"], [","], ["/"])
    return None if continues else range(preposition + 1, head + 1)


def _bare_noun_phrase(question: Question, head: int) -> range | None:
    """A noun and the adjectives and nouns before it."""
    start = min([head, *question.reading.children(head, "compound", "amod")])
    return range(start, head + 1) if question.tags[head].startswith("NN") else None


def _exchange(question: Question, first: range, second: range) -> dict[int | range, str]:
    return {first: question.written(second), second: question.written(first)}


def _opposite_comparatives(question: Question, phrase: range) -> Iterator[tuple[int, str]]:
    for word in phrase:
        written = question.words[word]
        if opposite := {"more": "less", "less": "more", "better": "worse"}.get(written):
            yield word, opposite
        elif question.tags[word] in ("JJR", "RBR"):
            for antonym in sorted(related_words(question.lemmas[word], "antonyms", "a"))[:1]:
                forms = getInflection(antonym, "JJR", inflect_oov=False)
                yield word, forms[0] if forms else f"more {antonym}"


def _is_plain(question: Question) -> bool:
    """One clause that opens with a question word or an auxiliary."""
    opens = question.tags[0][0] in "WMV"
    return opens and sum(map(question.reading.is_full_verb, range(len(question.words)))) == 1
