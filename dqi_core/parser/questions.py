"""Turning annotated statements into annotated questions, of which FrameNet has few.

"She bought a lamp" becomes "Did she buy a lamp?", "What did she buy?", "Who bought a lamp?"
or "Why did she buy a lamp?", and each frame element follows its words.
"""

import random
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from dqi_core.frames.lexicon import Lexicon
from dqi_core.frames.parse import Element, Frame, Parse, Span
from dqi_core.parser.examples import Annotation, Example

_LONGEST = 24
_DO = {"VBD": "did", "VBZ": "does", "VBP": "do"}
_FULL_FORMS = {"ca": "can", "wo": "will", "'ll": "will", "'re": "are", "'ve": "have"}
_FULL_FORMS |= {"'m": "am", "'s": "is", "'d": "would"}
_ASKS_FOR = {
    "how": ("Means", "Manner"),
    "why": ("Explanation", "Reason", "Purpose"),
    "when": ("Time",),
    "where": ("Place", "Location", "Goal"),
}


@dataclass(frozen=True)
class _Word:
    """A word of a question that is being made, and what it stands for in the statement."""

    text: str
    stands_for: Collection[int] = ()  # positions in the statement
    asks: bool = False  # a wh-word, which cannot be the target that it replaces
    roles: Sequence[str] = ()  # of the verb's frame, for a wh-word that replaces nothing


@dataclass(frozen=True)
class _Clause:
    """A statement divided into the parts that a question rearranges."""

    example: Example
    verb: int
    subject: list[_Word]
    auxiliary: list[_Word]
    predicate: list[_Word]
    as_written: list[_Word]  # all that follows the subject, before inversion

    def inverted(self, without: Collection[int] = ()) -> list[_Word]:
        kept = [word for word in self.predicate if not set(word.stands_for) & set(without)]
        return self.auxiliary + self.subject + kept


def as_question(
    example: Example, spellings: Sequence[str], lexicon: Lexicon, rng: random.Random
) -> Parse | None:
    """A question made from the example's annotated clause, or None if there is no such clause."""
    clause = _clause(example, spellings)
    if clause is None:
        return None
    forms: list[Callable[[_Clause, random.Random], list[_Word] | None]]
    forms = [_adverb, _adverb, _object, _object, _object, _subject, _how_to, _yes_no]
    for form in rng.sample(forms, len(forms)):
        words = form(clause, rng)
        if words and len(words) <= _LONGEST:
            parse = _typed(words, clause, lexicon, rng)
            if parse.frames:
                return parse
    return None


def _clause(example: Example, spellings: Sequence[str]) -> _Clause | None:
    reading = example.reading
    ancestry = reading.ancestry(example.annotations[0].target[0])
    verbs = [word for word in ancestry if reading.children(word, "nsubj", "nsubjpass")]
    if not verbs or "?" in reading.words:
        return None
    verb = verbs[-1] if example.source == "full text" else verbs[0]
    subject = reading.subtree(reading.children(verb, "nsubj", "nsubjpass")[0])
    if subject[-1] > verb or reading.tags[subject[0]].startswith("W") or len(subject) > 8:
        return None
    if reading.relations[verb] == "relcl":
        return None

    loose = [child for child in reading.children(verb, "cc", "conj", "punct") if child > verb]
    rest = list(range(subject[-1] + 1, min([reading.subtree(verb)[-1] + 1, *loose])))
    written = {word: _Word(spellings[word], [word]) for word in [*subject, *rest]}
    if reading.tags[subject[0]] not in ("NNP", "NNPS") and spellings[subject[0]] != "I":
        written[subject[0]] = _Word(reading.words[subject[0]], [subject[0]])
    as_written = [written[word] for word in rest]

    finite = min([verb, *reading.children(verb, "aux", "auxpass")])
    if finite not in rest or reading.tags[finite] not in (*_DO, "MD"):
        return None
    if finite == verb and reading.lemmas[verb] != "be":
        auxiliary = [_Word(_DO.get(reading.tags[verb], "do"))]
        written[verb] = _Word(reading.lemmas[verb], [verb])
    elif finite + 1 in rest and reading.words[finite + 1] == "n't":
        auxiliary = [written.pop(finite), written.pop(finite + 1)]
    else:
        form = written.pop(finite).text
        auxiliary = [_Word(_FULL_FORMS.get(form, form), [finite])]
    predicate = [written[word] for word in rest if word in written]
    return _Clause(example, verb, [written[w] for w in subject], auxiliary, predicate, as_written)


def _yes_no(clause: _Clause, rng: random.Random) -> list[_Word]:
    return clause.inverted()


def _subject(clause: _Clause, rng: random.Random) -> list[_Word]:
    person = clause.subject[-1].text.lower() in ("i", "you", "he", "she", "we", "they")
    named = clause.subject[-1].text.istitle()
    places = [place for word in clause.subject for place in word.stands_for]
    return [_Word("who" if person or named else "what", places, asks=True), *clause.as_written]


def _object(clause: _Clause, rng: random.Random) -> list[_Word] | None:
    reading = clause.example.reading
    verbs = [clause.verb, *reading.children(clause.verb, "xcomp")]
    nouns = [noun for verb in verbs for noun in reading.children(verb, "dobj", "attr")]
    if not nouns or rng.random() < 0.15:  # strand a preposition: "What did she pay for?"
        prepositions = reading.children(clause.verb, "prep")
        nouns += [noun for word in prepositions for noun in reading.children(word, "pobj")]
    if not nouns or nouns[-1] < clause.verb:
        return None
    noun = nouns[-1]
    places = reading.subtree(noun)
    phrase = [word for word in clause.predicate if set(word.stands_for) & set(places)]
    if not phrase:
        return None
    fronted = [_Word("what", places, asks=True)]
    if reading.relations[noun] == "attr" and reading.tags[places[0]] == "DT":
        subject = [place for word in clause.subject for place in word.stands_for]
        return [_Word("what", subject, asks=True), *clause.auxiliary, *clause.predicate]
    if len(phrase) <= 4 and reading.tags[noun] in ("NN", "NNS") and rng.random() < 0.6:
        determined = reading.relations[places[0]] in ("det", "poss", "nummod")
        amount = "how many" if reading.tags[noun] == "NNS" else "how much"
        asking = rng.choice(["what", "which", amount]).split()
        fronted = [_Word(text, places, asks=True) for text in asking] + phrase[determined:]
    return fronted + clause.inverted(without=places)


def _adverb(clause: _Clause, rng: random.Random) -> list[_Word]:
    answers = [
        (adverb, range(element.start, element.end))
        for annotation in clause.example.annotations
        if clause.verb in annotation.target
        for element in annotation.elements
        for adverb, roles in _ASKS_FOR.items()
        if element.name in roles
        and element.start > clause.verb
        # "put it on the shelf" answers "where"; "reach the shelf" does not.
        and clause.example.reading.tags[element.start] in ("IN", "RB", "TO")
    ]
    if answers and rng.random() < 0.7:
        adverb, places = rng.choice(answers)
        return [_Word(adverb, places, asks=True), *clause.inverted(without=places)]
    adverb = rng.choice(["how", "how", "why", "why", "when"])
    return [_Word(adverb, roles=_ASKS_FOR[adverb]), *clause.inverted()]


def _how_to(clause: _Clause, rng: random.Random) -> list[_Word] | None:
    if clause.auxiliary[0].stands_for or len(clause.subject) > 2:
        return None
    how = _Word("how", roles=_ASKS_FOR["how"])
    if rng.random() < 0.4:
        return [how, _Word("to"), *clause.predicate]
    asker = _Word("I", [place for word in clause.subject for place in word.stands_for], asks=True)
    # "can" would be a target that nobody annotated.
    auxiliary = "do" if clause.example.source == "full text" else rng.choice(["do", "can"])
    return [how, _Word(auxiliary), asker, *clause.predicate]


def _typed(words: list[_Word], clause: _Clause, lexicon: Lexicon, rng: random.Random) -> Parse:
    """The question as someone might type it: at times in lower case, or with no question mark."""
    text = " ".join(word.text for word in words)
    text = text.lower() if rng.random() < 0.2 else text[0].upper() + text[1:]
    starts = accumulate((len(word.text) + 1 for word in words), initial=0)
    spans = [
        Span(start, start + len(word.text)) for start, word in zip(starts, words, strict=False)
    ]
    frames = (
        _moved(annotation, words, spans, clause.verb, lexicon)
        for annotation in clause.example.annotations
    )
    mark = "?" if rng.random() < 0.8 else ""
    return Parse(text + mark, tuple(filter(None, frames)))


def _moved(
    annotation: Annotation, words: list[_Word], spans: list[Span], verb: int, lexicon: Lexicon
) -> Frame | None:
    target = [
        span
        for word, span in zip(words, spans, strict=True)
        if not word.asks and set(word.stands_for) & set(annotation.target)
    ]
    if len(target) != len(annotation.target):
        return None

    def role_of(number: int) -> str | None:
        word = words[number]
        if word.roles and verb in annotation.target:
            known = lexicon.frames[annotation.frame].elements
            taken = {element.name for element in annotation.elements}
            return next((role for role in word.roles if role in known and role not in taken), None)
        within = (
            element.name
            for element in annotation.elements
            if word.stands_for and all(element.start <= p < element.end for p in word.stands_for)
        )
        return next(within, None)

    runs = [(role, list(run)) for role, run in groupby(range(len(words)), role_of) if role]
    elements = tuple(Element(spans[run[0]].start, spans[run[-1]].end, role) for role, run in runs)
    return Frame(annotation.frame, tuple(target), elements, lexical_unit=annotation.lexical_unit)
