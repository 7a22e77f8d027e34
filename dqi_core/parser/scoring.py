"""How well a parser agrees with FrameNet's annotation. Spans must match exactly."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from dqi_core.frames.parse import Element, Parse, Reading
from dqi_core.frames.tokens import tokenize, words_in
from dqi_core.parser.examples import Annotation
from dqi_core.parser.inventory import Candidate
from dqi_core.parser.labeller import Labeller, Request
from dqi_core.parser.reading import analysed, read_doc
from dqi_core.parser.windows import label_whole

Annotations = Sequence[Sequence[Annotation]]  # for each sentence


@dataclass(frozen=True)
class GoldSet:
    """Annotated sentences against which the parser is scored."""

    readings: list[Reading]
    annotations: Annotations

    @classmethod
    def of(cls, parses: Sequence[Parse]) -> "GoldSet":
        """Read the parses' texts with spaCy, and turn their spans into positions of words."""
        readings, annotations = [], []
        docs = analysed((parse.text for parse in parses), entities=False)
        for parse, doc in zip(parses, docs, strict=True):
            reading, tokens = read_doc(doc), tokenize(parse.text)
            sentence = []
            for frame in parse.frames:
                spans = ((words_in([element], tokens), element.name) for element in frame.elements)
                elements = tuple(Element(ws[0], ws[-1] + 1, name) for ws, name in spans if ws)
                if target := words_in(frame.target, tokens):
                    sentence.append(
                        Annotation(target, frame.frame, frame.lexical_unit or "", elements)
                    )
            readings.append(reading)
            annotations.append(sentence)
        return cls(readings, annotations)


def score(labeller: Labeller, gold: GoldSet) -> dict[str, float]:
    """The numbers of sentences and targets, and every measure, from 0 to 1."""
    return {
        "sentences": len(gold.readings),
        "targets": sum(map(len, gold.annotations)),
        **from_raw_text(labeller, gold),
        "frame_accuracy": frame_accuracy(labeller, gold, given_lemma=True),
        "frame_accuracy_from_words": frame_accuracy(labeller, gold, given_lemma=False),
        "element_f1": element_f1(labeller, gold),
    }


def from_raw_text(labeller: Labeller, gold: GoldSet) -> dict[str, float]:
    """The F1 scores when the parser is given only the text."""
    requests = labeller.requests(gold.readings)
    # FrameNet's annotators could not have marked a lexical unit that FrameNet lacks.
    found = [
        [f for f in frames if f.origin == "framenet"] for frames in label_whole(labeller, requests)
    ]
    sides = (gold.annotations, found)
    return {
        "target_f1": f1(*map(_targets, sides)),
        "target_word_f1": f1(*map(_target_words, sides)),
        "raw_frame_f1": f1(*map(_frames, sides)),
        "raw_f1": f1(*(_frames(side) | _elements(side, labeller) for side in sides)),
    }


def frame_accuracy(labeller: Labeller, gold: GoldSet, *, given_lemma: bool) -> float:
    """With `given_lemma`, the target comes with its lemma and part of speech, as in open-sesame."""
    inventory, requests = labeller.inventory, []
    for reading, sentence in zip(gold.readings, gold.annotations, strict=True):
        if given_lemma:
            units = {a.target: inventory.units_named(a.lexical_unit) for a in sentence}
            candidates = [Candidate(target, found) for target, found in units.items() if found]
        else:
            targets = {annotation.target for annotation in sentence}
            candidates = [c for c in inventory.candidates(reading) if c.words in targets]
        requests.append(Request(reading, candidates, given=True))
    expected = _frames(gold.annotations)
    return len(expected.keys() & _frames(label_whole(labeller, requests))) / len(expected)


def element_f1(labeller: Labeller, gold: GoldSet) -> float:
    """The F1 score of the elements, when the targets and their frames are given."""
    any_unit = labeller.inventory.any_unit
    requests = [
        Request(
            reading,
            [Candidate(a.target, (any_unit[a.frame],)) for a in sentence if a.frame in any_unit],
            given=True,
        )
        for reading, sentence in zip(gold.readings, gold.annotations, strict=True)
    ]
    found = label_whole(labeller, requests)
    return f1(_elements(gold.annotations, labeller), _elements(found, labeller))


def on_main_frames(labeller: Labeller, gold: GoldSet) -> dict[str, float]:
    """For sentences in which only the main frames and their core elements are marked."""
    found = label_whole(labeller, labeller.requests(gold.readings))
    frames, elements = _frames(gold.annotations), _elements(gold.annotations, labeller)
    return {
        "sentences": len(gold.readings),
        "targets": len(frames),
        "frame_recall": len(frames.keys() & _frames(found)) / len(frames),
        "role_recall": len(elements.keys() & _elements(found, labeller)) / len(elements),
        "frame_accuracy_from_words": frame_accuracy(labeller, gold, given_lemma=False),
        "element_f1": element_f1(labeller, gold),
    }


def f1(expected: Mapping[Hashable, float], found: Mapping[Hashable, float]) -> float:
    """F1 over weighted items."""
    total = sum(expected.values()) + sum(found.values())
    return 2 * sum(expected[item] for item in expected.keys() & found) / total if total else 0.0


def _each(annotations: Annotations) -> Iterable[tuple[int, Annotation]]:
    return ((number, a) for number, sentence in enumerate(annotations) for a in sentence)


def _targets(annotations: Annotations) -> dict[Hashable, float]:
    return {(number, a.target): 1.0 for number, a in _each(annotations)}


def _target_words(annotations: Annotations) -> dict[Hashable, float]:
    return {(number, word): 1.0 for number, a in _each(annotations) for word in a.target}


def _frames(annotations: Annotations) -> dict[Hashable, float]:
    return {(number, a.target, a.frame): 1.0 for number, a in _each(annotations)}


def _elements(annotations: Annotations, labeller: Labeller) -> dict[Hashable, float]:
    """An element in several pieces is one item, which is right only if every piece is."""
    frames = labeller.inventory.lexicon.frames
    return {
        (number, a.target, a.frame, frozenset(e for e in a.elements if e.name == name)): (
            1.0 if a.frame in frames and name in frames[a.frame].core else 0.5
        )
        for number, a in _each(annotations)
        for name in {element.name for element in a.elements}
    }
