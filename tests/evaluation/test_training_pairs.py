import pytest

from dqi_core.evaluation import cautions
from dqi_core.evaluation.cautions import has_training_pairs
from dqi_core.models.card import TrainingData
from dqi_core.workspace.datasets import EXAMPLES, dataset_info, pairs_of

pytestmark = pytest.mark.usefixtures("shopping")


def trained_on(name, digest):
    return TrainingData(name=name, digest=digest, train_pairs=1, dev_pairs=1)


def test_only_the_splits_that_hold_training_pairs_have_them():
    data = trained_on("since renamed", dataset_info("shopping").digest)
    found = [
        has_training_pairs(data, pairs_of("shopping", split)["pair_id"])
        for split in ("all", "train", "test")
    ]
    assert found == [True, True, False]
    assert not has_training_pairs(data, pairs_of(EXAMPLES, "all")["pair_id"])


def test_quoras_pairs_are_recognised_by_their_bundled_ids(monkeypatch):
    assert {(len(id_), id_[0]) for id_ in cautions._quora_ids()} == {(16, "0")}
    assert not has_training_pairs(
        trained_on("quora", "absent"), pairs_of("shopping", "all")["pair_id"]
    )
    monkeypatch.setattr(cautions, "_quora_ids", lambda: pairs_of("shopping")["pair_id"][:1])
    assert has_training_pairs(
        trained_on("quora", "also absent"), pairs_of("shopping", "all")["pair_id"]
    )
