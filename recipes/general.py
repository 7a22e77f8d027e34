"""Train a model of the `general` preset into assets/models: `python -m recipes.general KIND DATA`.

KIND is alignment-gbdt or nli-cosine. DATA is a folder with the public files that mix.py names.
"""

import argparse
import shutil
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
from dqi_core.workspace.models import write_training_pairs
from recipes import mix

_DATA_LICENCES = [
    "Trained on Ask Ubuntu's titles (CC BY-SA), Spider (CC BY-SA 4.0), Spider-Syn (MIT), BANKING77 "
    "(CC BY 4.0), CLINC150 (CC BY 3.0) and Disfl-QA (CC BY 4.0).",
    "Also trained on generated pairs, and on model-written, model-labelled ones.",
    "Runs all-MiniLM-L6-v2 (Apache 2.0), which has seen Quora's and Stack Exchange's duplicates "
    "and MS MARCO.",
]
_OWN_LICENCES = {
    "alignment-gbdt": "Reads FrameNet's relations (CC BY 3.0) and WordNet 3.0 (its own licence).",
    "nli-cosine": "An adapter for cross-encoder/nli-MiniLM2-L6-H768 (Apache 2.0), which was "
    "trained on SNLI and MultiNLI.",
}
SETTINGS = {
    "alignment-gbdt": ["max_rounds=200"],
    "nli-cosine": ["max_epochs=1", "checks_per_epoch=3", "check_pairs=800", "noise=2"],
}
SECOND_PASS = ["start=assets/models/nli-cosine"]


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
        name="Ask Ubuntu, Spider, BANKING77, CLINC150, Disfl-QA or made-up",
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


def bundle(model: Stored, train: pd.DataFrame) -> None:
    folder = assets() / "models" / model.card.kind
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    model.save(folder)
    model.card.write(folder)
    write_training_pairs(folder, mix.texts(train))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=list(_OWN_LICENCES))
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    parse = Pipeline().source.parses
    kind, folder = arguments.kind, arguments.data
    dev, settings = mix.dev_pairs(folder), SETTINGS[kind]
    with ProgressBar() as progress:
        if kind == "alignment-gbdt":
            train = mix.frame_pairs(folder, parse)
            bundle(trained(kind, train, dev, parse, progress, settings), train)
            return
        first, second = (mix.neural_pairs(folder, parse, seed) for seed in (0, 1))
        bundle(trained(kind, first, dev, parse, progress, settings), first)
        model = trained(kind, second, dev, parse, progress, [*settings, *SECOND_PASS])
        bundle(model, pd.concat([first, second]))


if __name__ == "__main__":
    main()
