"""Training the frame parser on FrameNet, and scoring it."""

import dataclasses
import shutil
from collections.abc import Iterable
from pathlib import Path

from dqi_core.base import downloads
from dqi_core.base.errors import DqiError, unknown
from dqi_core.base.front_end import option
from dqi_core.base.ids import digest
from dqi_core.base.paths import assets, atomic
from dqi_core.base.progress import Progress
from dqi_core.base.settings import settings_from
from dqi_core.frames.formats import read_json_lines, to_json
from dqi_core.frames.framenet_xml import read_lexicon
from dqi_core.frames.lexicon import Lexicon
from dqi_core.frames.parse import Parse
from dqi_core.pairs.reading import read_lines
from dqi_core.parser import scoring, training
from dqi_core.parser.card import ParserCard, ParserSettings
from dqi_core.parser.corpus import held_out
from dqi_core.parser.everyday import everyday_folder, read_everyday
from dqi_core.parser.labeller import Labeller
from dqi_core.parser.location import checked_folder, parser_digest, parser_folder
from dqi_core.parser.network import Learner
from dqi_core.parser.preparation import everyday_examples, training_examples
from dqi_core.workspace.caches import checkpoints
from dqi_core.workspace.corrections import checked_parses

OPEN_SESAME = {
    "target_word_f1": 0.7325,
    "frame_accuracy": 0.8655,
    "element_f1": 0.6136,
}  # published
_REPLAYED_EXEMPLARS = 30_000  # are enough for a run that starts from a trained parser
_LICENCES = [
    "Trained on FrameNet 1.7, by the Berkeley FrameNet project's annotators (CC BY 3.0).",
    "Also trained on the workbench's everyday questions, which are model-labelled.",
    "Fine-tuned from the encoder named in the settings (all-MiniLM-L6-v2: Apache 2.0).",
    "Reads the output of spaCy's en_core_web_md (MIT).",
]


def train_parser(
    folder: Path, assignments: Iterable[str], *, replace: bool, progress: Progress
) -> ParserCard:
    """Train a frame parser, score it on FrameNet's dev, and store it in `folder`.

    It learns from FrameNet and then from the everyday questions. With the setting `start`, a
    trained parser takes the place of the first part. `assignments` are name=value.
    """
    settings = settings_from(ParserSettings, assignments)
    if folder.exists() and not (replace and (folder / "labels.json").is_file()):
        raise DqiError(
            f"{folder} exists. Name a new folder, or add {option('replace')} if it is a parser."
        )
    start = checked_folder(Path(settings.start), "Set start to") if settings.start else None
    release = downloads.framenet()
    lexicon = Lexicon.read(start) if start else read_lexicon(release)
    questions = _everyday_questions(settings, lexicon)
    sample = _REPLAYED_EXEMPLARS if start else None
    examples = training_examples(release, lexicon, checkpoints("parser"), progress, sample=sample)
    dev = scoring.GoldSet.of(held_out(release, "dev"))
    inputs = [parser_digest(start) if start else "", *map(to_json, questions)]
    run = checkpoints(f"parser-{digest(settings.model_dump_json(), *inputs)}")

    if start:
        learner = Learner.load(start)
        settings = settings.model_copy(update={"encoder": learner.card.settings.encoder})
        earlier = [*learner.card.started_from, parser_digest(start)]
        learner.card = learner.card.model_copy(
            update={"settings": settings, "started_from": earlier}
        )
    else:
        learner = training.untrained(settings, lexicon, examples)
        training.learn_framenet(learner, examples, dev, run, progress)
    if questions:
        everyday = everyday_examples(questions, lexicon, progress)
        learner = training.learn_everyday(learner, everyday, examples, dev, run, progress)

    with atomic(folder) as draft:
        draft.mkdir()
        learner.save(draft)
        sizes = {name: len(part) for name, part in vars(examples).items()}
        scores = {"dev": scoring.score(Labeller.load(draft), dev)}  # of the weights as stored
        card = learner.card.model_copy(
            update={
                "data": {"name": "FrameNet 1.7", **sizes, "everyday_questions": len(questions)},
                "scores": scores,
                "licences": _LICENCES,
            }
        )
        card.write(draft)
    shutil.rmtree(run, ignore_errors=True)
    return card


def _everyday_questions(settings: ParserSettings, lexicon: Lexicon) -> list[Parse]:
    if not settings.everyday_epochs:
        return []
    folder = Path(settings.everyday or everyday_folder())
    questions = [question for question in read_everyday(folder, lexicon) if question.frames]
    if not questions:
        raise DqiError(f"No .txt file in {folder} has an annotated question. Check the folder.")
    return questions


def score_on_checked() -> dict[str, dict[str, float]]:
    """From raw text, against the parses that people have marked as checked. Entities are spaCy's,
    and are left out."""
    parses = [
        dataclasses.replace(parse, frames=tuple(f for f in parse.frames if f.kind != "entity"))
        for parse in checked_parses()
    ]
    if not parses:
        raise DqiError("No parse is marked as checked yet. Do that in Compare: Correct the parse.")
    gold = scoring.GoldSet.of(parses)
    sizes = {"sentences": len(parses), "targets": sum(map(len, gold.annotations))}
    return {"checked": {**sizes, **scoring.from_raw_text(Labeller.load(parser_folder()), gold)}}


def score_parser(split: str) -> dict[str, dict[str, float]]:
    """On a FrameNet split, on that split's questions, and on the everyday questions."""
    if split not in ("dev", "test"):
        raise unknown("FrameNet split", split, ("dev", "test"))
    labeller = Labeller.load(parser_folder())
    sentences = held_out(downloads.framenet(), split)
    questions = [parse for parse in sentences if parse.text.rstrip(" '\"").endswith("?")]
    everyday = read_json_lines(read_lines(assets() / "examples" / "questions.jsonl"))
    return {
        split: scoring.score(labeller, scoring.GoldSet.of(sentences)),
        f"{split} questions": scoring.score(labeller, scoring.GoldSet.of(questions)),
        "everyday questions": scoring.on_main_frames(labeller, scoring.GoldSet.of(everyday)),
    }
