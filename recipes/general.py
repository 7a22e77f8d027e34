"""Train a model of the `general` preset into assets/models: `python -m recipes.general KIND DATA`.

KIND is alignment-gbdt or nli-cosine. DATA is a folder with the public files that mix.py names.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from dqi_core.api.notebook import ProgressBar
from dqi_core.base.ids import digest
from dqi_core.base.paths import assets
from dqi_core.base.progress import Progress
from dqi_core.base.settings import settings_from
from dqi_core.models.card import ModelCard, TrainingData
from dqi_core.models.interfaces import Pairs, Stored, Training
from dqi_core.models.registry import model_class
from dqi_core.parser.location import parser_digest, parser_folder
from dqi_core.pipeline.metrics import measures
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.workspace.caches import checkpoints
from recipes import mix

_DATA_LICENCES = [
    "Trained on Quora Question Pairs, labelled by Quora: non-commercial use.",
    "Trained on Ask Ubuntu's titles (CC BY-SA), labelled by its community, and on PolyAI's "
    "BANKING77 (CC BY 4.0).",
    "Also trained on generated pairs, and on model-written, model-labelled ones.",
]
_OWN_LICENCES = {
    "alignment-gbdt": "Reads FrameNet's relations (CC BY 3.0) and WordNet 3.0 (its own licence).",
    "nli-cosine": "Fine-tuned from cross-encoder/nli-deberta-v3-xsmall (Apache 2.0), which was "
    "trained on SNLI and MultiNLI. It also runs all-MiniLM-L6-v2 (Apache 2.0), which has seen "
    "Quora's and Stack Exchange's duplicates and MS MARCO.",
}


def trained(
    kind: str,
    train: pd.DataFrame,
    dev: pd.DataFrame,
    parse: mix.Parser,
    progress: Progress,
    assignments: Iterable[str] = (),
) -> Stored:
    """A model with its card. After an interruption the same call resumes."""
    model_kind = model_class(kind)
    settings = settings_from(model_kind.Settings, assignments)
    reads_frames = model_kind.reads_frames(settings)
    data = TrainingData(
        name="Quora, Ask Ubuntu, banking or made-up",
        digest=digest(train[mix.COLUMNS].to_csv(index=False)),
        train_pairs=len(train),
        dev_pairs=len(dev),
    )
    card = ModelCard(
        kind=kind,
        settings=settings.model_dump(),
        data=data,
        parser_digest=parser_digest(parser_folder()) if reads_frames else None,
        licences=[*_DATA_LICENCES, _OWN_LICENCES[kind]],
    )
    parses = parse(mix.questions(train) + mix.questions(dev)) if reads_frames else {}
    training = Training(
        Pairs(mix.texts(train), parses),
        train["label"].to_numpy(np.int64),
        Pairs(mix.texts(dev), parses),
        dev["label"].to_numpy(np.int64),
        checkpoints(f"{kind}-{card.run_id}"),
        parse,
        progress,
    )
    model = model_kind.fit(card, training)
    scores = measures(dev["label"], model.predict_proba(training.dev))
    model.card = model.card.model_copy(update={"scores": {"dev": {"n": len(dev), **scores}}})
    return model


def bundle(model: Stored) -> None:
    folder = assets() / "models" / model.card.kind
    folder.mkdir(exist_ok=True)
    model.save(folder)
    model.card.write(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=list(_OWN_LICENCES))
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    parse = Pipeline().source.parses
    sources = mix.training_pairs(arguments.data, parse)
    everything = pd.concat(sources.values())
    train = mix.frame_pairs(sources) if arguments.kind == "alignment-gbdt" else everything
    calibrating = arguments.kind == "nli-cosine"
    dev = pd.concat(mix.dev_pairs(arguments.data, calibrating=calibrating).values())
    with ProgressBar() as progress:
        bundle(trained(arguments.kind, train, dev, parse, progress))


if __name__ == "__main__":
    main()
