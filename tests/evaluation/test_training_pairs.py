import pytest

from dqi_core import leakage
from dqi_core.leakage import training_rows
from dqi_core.workspace import models
from dqi_core.workspace.datasets import EXAMPLES, pairs_of, texts_in


@pytest.fixture
def pairs(dqi, shopping):
    """The model `words` was trained on their train split."""
    assert not dqi("train", "bm25", "--data", "shopping", "--name", "words").failure
    return pairs_of("shopping")


def test_a_model_lists_its_training_pairs_so_its_data_set_may_go(pairs, dqi):
    assert not dqi("remove", "shopping").failure
    assert training_rows("words", pairs).equals(pairs["split"] == "train")
    assert not training_rows("words", pairs_of(EXAMPLES)).any()


def test_the_list_is_no_part_of_the_digest_and_ignores_the_order_of_a_pair(pairs):
    digest, examples = models.digest("words"), pairs_of(EXAMPLES)
    turned = [pair[::-1] for pair in texts_in(examples[:3])]
    models.write_training_pairs(models.folder_for("words"), turned)
    assert training_rows("words", examples).sum() == 3
    assert models.digest("words") == digest


def test_a_model_without_a_list_was_trained_on_its_data_sets_train_split(pairs):
    (models.folder_for("words") / "training-pairs.bin").unlink()
    assert training_rows("words", pairs).equals(pairs["split"] == "train")


def test_quoras_pairs_are_recognised_by_their_bundled_ids(pairs, monkeypatch):
    assert {(len(id_), id_[0]) for id_ in leakage._quora_ids()} == {(16, "0")}
    assert not training_rows("blstm", pairs).any()
    monkeypatch.setattr(leakage, "_quora_ids", lambda: pairs_of("shopping", "train")["pair_id"][:1])
    assert training_rows("blstm", pairs).equals(pairs["split"] == "train")
