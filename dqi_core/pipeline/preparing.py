"""Preparing a machine to work without the network, and without a wait at first use."""

from dqi_core.base.progress import Progress, silent
from dqi_core.nn.sentences import load_sentence_encoder
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.presets import PRESETS

_PAIR = ("Where can I buy stamps?", "Who sells stamps?")


def prepare_models(progress: Progress = silent) -> None:
    """Run every preset once, so that each model fetches and converts whatever it needs."""
    task = "Preparing the presets"
    progress(task, 0, len(PRESETS))
    load_sentence_encoder().cosines([_PAIR])  # Find needs it, whatever the models
    for done, preset in enumerate(PRESETS, start=1):
        Pipeline(preset).score_few([_PAIR])
        progress(task, done, len(PRESETS))
