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
from dqi_core.frames.formats import read_json_lines
from dqi_core.frames.framenet_xml import read_lexicon
from dqi_core.pairs.reading import read_lines
from dqi_core.parser import scoring
from dqi_core.parser.card import ParserCard, ParserSettings
from dqi_core.parser.corpus import held_out
from dqi_core.parser.labeller import Labeller
from dqi_core.parser.location import parser_folder
from dqi_core.parser.preparation import training_examples
from dqi_core.parser.training import stages, train, untrained
from dqi_core.workspace.caches import checkpoints
from dqi_core.workspace.corrections import checked_parses

OPEN_SESAME = {
    "target_word_f1": 0.7325,
    "frame_accuracy": 0.8655,
    "element_f1": 0.6136,
}  # published
_LICENCES = [
    "Trained on FrameNet 1.7, by the Berkeley FrameNet project's annotators (CC BY 3.0).",
    "Fine-tuned from the encoder named in the settings (all-MiniLM-L6-v2: Apache 2.0).",
    "Reads the output of spaCy's en_core_web_md (MIT).",
]


def train_parser(
    folder: Path, assignments: Iterable[str], *, replace: bool, progress: Progress
) -> ParserCard:
    """Train a frame parser on FrameNet, score it on dev, and store it in `folder`."""
    settings = settings_from(ParserSettings, assignments)
    if folder.exists() and not (replace and (folder / "labels.json").is_file()):
        raise DqiError(
            f"{folder} exists. Name a new folder, or add {option('replace')} if it is a parser."
        )
    release = downloads.framenet()
    lexicon = read_lexicon(release)
    examples = training_examples(release, lexicon, checkpoints("parser"), progress)
    labeller = untrained(settings, lexicon, examples)
    dev = scoring.GoldSet.of(held_out(release, "dev"))
    run = checkpoints(f"parser-{digest(settings.model_dump_json())}")
    train(labeller, stages(examples, settings, labeller.featurizer), dev, run, progress)

    with atomic(folder) as draft:
        draft.mkdir()
        labeller.save(draft)
        sizes = {name: len(part) for name, part in vars(examples).items()}
        scores = {"dev": scoring.score(Labeller.load(draft), dev)}  # of the weights as stored
        card = labeller.card.model_copy(
            update={
                "data": {"name": "FrameNet 1.7", **sizes},
                "scores": scores,
                "licences": _LICENCES,
            }
        )
        card.write(draft)
    shutil.rmtree(run)
    return card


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
