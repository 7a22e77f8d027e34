"""Trainings do not disturb each other, and a small set ends in a model."""

import lightgbm
import numpy as np
import pytest

from builders import journey, small_settings
from dqi_core.base.errors import DqiError
from dqi_core.base.progress import silent
from dqi_core.models.card import ModelCard
from dqi_core.models.interfaces import Pairs, Training
from dqi_core.models.registry import model_class
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import Selection
from dqi_core.training import train


@pytest.mark.usefixtures("shopping")
def test_two_trainings_with_the_same_settings_keep_their_own_checkpoints(monkeypatch):
    selection, kind = Selection("shopping"), model_class("bm25")
    source = Pipeline().source
    card, fit, folders = train.planned_card("bm25", selection, source), kind.fit, []

    def fit_while_another_finishes(card, training):
        folders.append(training.checkpoints)
        training.checkpoints.mkdir(parents=True)
        if len(folders) == 1:
            with pytest.raises(DqiError, match="being trained already"):
                train.train(card, "first", selection, source, progress=silent)
            train.train(card, "second", selection, source, progress=silent)
            assert [folder.exists() for folder in folders] == [True, False]
        return fit(card, training)

    monkeypatch.setattr(kind, "fit", fit_while_another_finishes)
    monkeypatch.setattr(train, "with_scores", lambda *arguments: None)
    train.train(card, "first", selection, source, progress=silent)
    assert len(folders) == 2


def test_an_empty_leaf_makes_the_trees_start_again_with_a_least_size(monkeypatch, tmp_path):
    def train_as_on_a_small_set(parameters, *arguments, real=lightgbm.train, **options):
        if not parameters["min_data_in_leaf"]:
            raise lightgbm.basic.LightGBMError("Check failed: (best_split_info.left_count) > (0)")
        return real(parameters, *arguments, **options)

    monkeypatch.setattr(lightgbm, "train", train_as_on_a_small_set)
    there, back = journey("Oslo", "Bern"), journey("Rome", "Oslo")
    parses = {there.text: there, back.text: back}
    pairs = Pairs([(there.text, there.text), (there.text, back.text)] * 10, parses)
    kind, labels = model_class("frame-gbdt"), np.array([1, 0] * 10)
    settings = kind.Settings(**small_settings("frame-gbdt")).model_dump()
    training = Training(
        pairs, labels, pairs, labels, tmp_path / "checkpoints", lambda texts: parses
    )
    model = kind.fit(ModelCard(kind="frame-gbdt", settings=settings), training)
    assert model.card.settings["min_data_in_leaf"] == 1
    assert (model.predict_proba(pairs) > 0.5).tolist() == labels.astype(bool).tolist()
