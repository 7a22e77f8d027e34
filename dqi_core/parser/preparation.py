"""FrameNet's training sentences, read by spaCy once and kept for every later run."""

import gzip
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from dqi_core.base.paths import atomic
from dqi_core.base.progress import Progress
from dqi_core.frames.lexicon import Lexicon
from dqi_core.frames.parse import Parse
from dqi_core.frames.tokens import tokenize
from dqi_core.parser.corpus import training_sentences
from dqi_core.parser.examples import Example, Source, annotations_of
from dqi_core.parser.questions import as_question
from dqi_core.parser.reading import analysed, read_doc

_ASKED_SHARE = 0.5  # of the exemplars that can be made into a question


@dataclass(frozen=True)
class TrainingExamples:
    """FrameNet's training sentences, and the questions that were made from them."""

    full_text: list[Example]
    full_text_questions: list[Example]
    exemplars: list[Example]  # each one cropped, or else made into a question


def training_examples(
    release: Path, lexicon: Lexicon, folder: Path, progress: Progress, *, sample: int | None = None
) -> TrainingExamples:
    """The examples from a FrameNet release, with all its exemplars or a `sample` of that many.

    They are prepared once, and kept in `folder`.
    """
    path, adapter = folder / f"examples-{sample or 'all'}.json.gz", TypeAdapter(TrainingExamples)
    if path.exists():
        return adapter.validate_json(gzip.decompress(path.read_bytes()))
    full_text, exemplars = training_sentences(release, progress)
    if sample:
        exemplars = random.Random(0).sample(exemplars, min(sample, len(exemplars)))
    examples = _prepare(full_text, exemplars, lexicon, progress)
    with atomic(path) as draft:
        draft.write_bytes(gzip.compress(adapter.dump_json(examples), compresslevel=1))
    return examples


def everyday_examples(
    questions: Sequence[Parse], lexicon: Lexicon, progress: Progress
) -> list[tuple[Example, Example]]:
    """Each question as it is written, and in lower case with no final mark.

    spaCy makes more mistakes in the second form, and the network learns to overrule them.
    """
    # Lower case lengthens a few letters, such as İ, which would move the offsets.
    hurried = [
        replace(q, text=q.text.lower().rstrip("?.!")) if q.text.isascii() else q for q in questions
    ]
    forms = (
        [example for example, _ in _read(form, "everyday", lexicon, progress)]
        for form in (questions, hurried)
    )
    return list(zip(*forms, strict=True))


def _prepare(
    full_text: Sequence[Parse], exemplars: Sequence[Parse], lexicon: Lexicon, progress: Progress
) -> TrainingExamples:
    rng = random.Random(0)

    def reread(questions: Sequence[Parse], source: Source) -> list[Example]:
        """spaCy reads each question afresh, so that the network meets its real mistakes."""
        return [example for example, _ in _read(questions, source, lexicon, progress)]

    sentences = list(_read(full_text, "full text", lexicon, progress))
    asked = (as_question(*sentence, lexicon, rng) for sentence in sentences for _ in range(2))
    questions = reread(list(dict.fromkeys(filter(None, asked))), "full text")

    cropped, exemplar_questions = [], []
    for example, spellings in _read(exemplars, "exemplar", lexicon, progress):
        if rng.random() < _ASKED_SHARE and (made := as_question(example, spellings, lexicon, rng)):
            exemplar_questions.append(made)
        else:
            cropped.append(example.cropped(rng))
    return TrainingExamples(
        [example for example, _ in sentences],
        questions,
        cropped + reread(exemplar_questions, "exemplar"),
    )


def _read(
    parses: Sequence[Parse], source: Source, lexicon: Lexicon, progress: Progress
) -> Iterator[tuple[Example, list[str]]]:
    """Each parse that has something to learn, as an example with its words as they are written."""
    docs = analysed((parse.text for parse in parses), entities=False)
    for done, (parse, doc) in enumerate(zip(parses, docs, strict=True), start=1):
        tokens = tokenize(parse.text)
        if annotations := annotations_of(parse.frames, tokens, lexicon):
            spellings = [token.of(parse.text) for token in tokens]
            yield Example(read_doc(doc), annotations, source), spellings
        progress(f"Reading {source} sentences", done, len(parses))
