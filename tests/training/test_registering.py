"""`dqi register` scores a model as its maker would, or refuses it with the cause."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from sentence_transformers import CrossEncoder, SentenceTransformer
from sentence_transformers.sentence_transformer import modules

from builders import AIRPORT, PARK, tiny_bert
from dqi_core.models.external.threshold import TrialScores
from dqi_core.models.interfaces import Pairs
from dqi_core.nn.pretrained import pretrained_bert
from dqi_core.pipeline.scorers import StoredModel
from dqi_core.workspace import models

pytestmark = pytest.mark.slow

PAIRS = [(AIRPORT, PARK), ("Go", PARK)]
# Two tiny models as workbench 0.1 stored them, and its scores for PAIRS.
RELEASED = Path(__file__).parent / "registered-by-0.1"
RELEASED_SCORES = {"classifier": [0.589023, 0.583097], "cosine": [0.929823, 0.386059]}


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "model").mkdir()
    tiny_bert(folder, [AIRPORT, PARK, "what is the a to my in of why query"])
    return folder


def save(folder, auto_class, config_class=transformers.BertConfig, **settings):
    """Replaces the folder's network with a random one of that kind."""
    shape = json.loads((folder / "config.json").read_bytes())
    torch.manual_seed(0)
    network = auto_class.from_config(config_class(**shape | settings, initializer_range=0.3)).eval()
    transformers.BertTokenizer.from_pretrained(folder).save_pretrained(folder)
    network.save_pretrained(folder)
    return network


def classifier(folder, *config_class, **settings):
    return save(folder, transformers.AutoModelForSequenceClassification, *config_class, **settings)


def scores(pairs=PAIRS):
    return models.load("mine").predict_proba(Pairs(pairs)).tolist()


def test_a_regression_head_needs_its_scale(dqi, folder):
    network = classifier(folder, num_labels=1, problem_type="regression")
    network.classifier.weight.data.zero_()
    network.classifier.bias.data.fill_(0.5)
    network.save_pretrained(folder)
    assert "--scale: 0-5" in dqi("register", folder, "--name", "mine").failure
    assert not dqi("register", folder, "--name", "mine", "--scale", "0-5").failure
    assert scores() == pytest.approx([0.1, 0.1])


def test_a_model_without_a_pad_token_is_refused(dqi, folder):
    classifier(folder, transformers.GPT2Config, bos_token_id=2, eos_token_id=3)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "PreTrainedTokenizerFast"}')
    assert tokenizer.pad_token is None
    assert "no pad token" in dqi("register", folder, "--name", "mine").failure
    assert "mine" not in models.names()


@pytest.mark.parametrize(
    ("config_class", "longest"), [(transformers.BertConfig, 16), (transformers.RobertaConfig, 14)]
)
def test_a_pair_is_cut_to_the_positions_that_the_model_has(dqi, folder, config_class, longest):
    classifier(folder, config_class, max_position_embeddings=16)
    assert f"up to {longest} word pieces" in dqi("register", folder, "--name", "mine").out
    assert 0 < scores([(AIRPORT * 9, PARK * 9)])[0] < 1
    assert not models.load("mine").reads_all_of(AIRPORT)


def test_a_model_that_cannot_read_its_own_tokenizer_is_refused(dqi, folder):
    classifier(folder, vocab_size=3)
    assert "Could not score a pair" in dqi("register", folder, "--name", "mine").failure


def test_a_hub_model_is_fetched_whole_first_and_its_revision_recorded(dqi, folder, monkeypatch):
    classifier(folder)
    snapshot = folder.rename(folder.with_name("c0ffee"))
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *_, **__: snapshot)
    assert not dqi("register", "lab/model", "--name", "mine").failure
    assert models.card("mine").settings["revision"] == "c0ffee"
    (snapshot / "model.safetensors").unlink()
    assert "no safetensors weights" in dqi("register", "lab/model", "--name", "old").failure
    assert os.environ["DISABLE_SAFETENSORS_CONVERSION"]


def bi_encoder(folder, *layers, name="made", **settings):
    """A model that the library made and saved, and its folder."""
    save(folder, transformers.AutoModel)
    parts = [modules.Transformer(str(folder)), modules.Pooling(16), *layers]
    model = SentenceTransformer(modules=parts, device="cpu", **settings)
    model.save(str(made := folder.with_name(name)), create_model_card=False)
    return model, made


def cosines(model, prompt=None):
    vectors = (model.encode(list(pair), prompt=prompt, normalize_embeddings=True) for pair in PAIRS)
    return pytest.approx([max(0, first @ second) for first, second in vectors], abs=1e-5)


def edit(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_bytes()) | changes))


@pytest.mark.parametrize(
    ("dense", "settings"),
    [({}, {}), ({"use_residual": True}, {}), ({}, {"truncate_dim": 4})],
)
def test_a_bi_encoder_has_the_librarys_cosines(dqi, folder, dense, settings):
    model, made = bi_encoder(folder, modules.Dense(16, 16, **dense), **settings)
    assert "cosine" in dqi("register", made, "--name", "mine").out
    assert scores() == cosines(model)


def test_static_embeddings_are_a_bi_encoder_too(dqi, folder):
    tokenizer = transformers.BertTokenizer.from_pretrained(folder)
    static = modules.StaticEmbedding(tokenizer, embedding_dim=8)
    model = SentenceTransformer(modules=[static], device="cpu")
    model.save(str(made := folder.with_name("made")), create_model_card=False)
    assert not dqi("register", made, "--name", "mine").failure
    assert scores() == cosines(model)
    assert [models.load("mine").reads_all_of(PARK * n) for n in (1, 200)] == [True, False]


@pytest.mark.parametrize(
    ("name", "settings", "prompt"),
    [
        ("made", {"prompts": {"query": "why ", "document": "what "}}, "why "),
        ("made", {"prompts": {"query": "why ", "STS": "what "}}, "what "),
        ("made", {"prompts": {"query": "why ", "a": "my "}, "default_prompt_name": "a"}, "my "),
        ("multilingual-e5-base", {}, "query: "),
        ("multilingual-e5-large-instruct", {}, ""),
    ],
)
def test_both_questions_follow_the_models_prompt(dqi, folder, name, settings, prompt):
    model, made = bi_encoder(folder, name=name, **settings)
    said = dqi("register", made, "--name", "mine").out
    assert (repr(prompt) in " ".join(said.split())) == bool(prompt)
    assert scores() == cosines(model, prompt)


def test_a_cross_encoder_that_pools_reads_the_pair_together(dqi, folder):
    save(folder, transformers.AutoModel)
    head = modules.Dense(16, 1, activation_function=None, module_output_name="scores")
    parts = [modules.Transformer(str(folder)), modules.Pooling(16, "cls"), head]
    model = CrossEncoder(modules=parts, device="cpu")
    model.save(str(made := folder.with_name("made")), create_model_card=False)
    assert not dqi("register", made, "--name", "mine", "--scale", "logit").failure
    both_orders = [model.predict([pair, pair[::-1]]).mean() for pair in PAIRS]
    assert scores() == pytest.approx(both_orders, abs=1e-5)


def test_a_threshold_is_chosen_on_pairs_unless_it_is_given(dqi, folder):
    _, made = bi_encoder(folder)
    said = " ".join(dqi("register", made, "--name", "mine").out.split())
    threshold, trial = models.card("mine").threshold, TrialScores.of(models.load("mine"))
    assert not trial.is_usable(0.7)  # as with E5, all of its cosines are high
    missed, accepted = trial.error_rates(threshold)
    assert missed == pytest.approx(accepted, abs=0.05)
    assert f"Its threshold is {threshold}, chosen" in said
    dqi("register", made, "--name", "given", "--threshold", "0.7")
    assert StoredModel.named("given").threshold == 0.7


@pytest.mark.parametrize(("bias", "keeps_a_half"), [(0, True), (5, False)])
def test_a_classifier_keeps_its_threshold_if_that_is_usable(dqi, folder, bias, keeps_a_half):
    network = classifier(folder)
    dqi("register", folder, "--name", "first")
    middle = torch.tensor(TrialScores.of(models.load("first")).others).median().logit()
    network.classifier.bias.data[1] += bias - middle
    network.save_pretrained(folder)
    dqi("register", folder, "--name", "mine")
    threshold = models.card("mine").threshold
    assert (threshold == 0.5) == keeps_a_half
    assert TrialScores.of(models.load("mine")).is_usable(threshold)


@pytest.mark.parametrize("kind", ["classifier", "bi-encoder"])
def test_a_folder_without_a_tokenizer_is_refused(dqi, folder, kind):
    if kind == "classifier":
        classifier(folder)
    else:
        _, folder = bi_encoder(folder)
    for file in folder.glob("tokenizer*"):
        file.unlink()
    assert "no tokenizer files" in dqi("register", folder, "--name", "mine").failure


@pytest.mark.parametrize("auto_class", [transformers.AutoModel, transformers.AutoModelForCausalLM])
def test_a_model_without_a_classifier_is_refused(dqi, folder, auto_class):
    save(folder, auto_class, transformers.GPT2Config)
    assert "no trained classifier" in dqi("register", folder, "--name", "mine").failure


def test_a_bi_encoder_that_lacks_a_weight_is_refused(dqi, folder):
    _, made = bi_encoder(folder)
    weights = load_file(made / "model.safetensors")
    del weights["embeddings.LayerNorm.bias"]
    save_file(weights, made / "model.safetensors")
    assert "lacks embeddings.LayerNorm.bias" in dqi("register", made, "--name", "mine").failure


def test_a_kind_that_the_library_would_convert_is_refused(dqi, folder):
    _, made = bi_encoder(folder)
    edit(made / "config_sentence_transformers.json", model_type="SparseEncoder")
    assert "cannot run a SparseEncoder" in dqi("register", made, "--name", "mine").failure


def test_no_pickle_is_opened(dqi, folder, monkeypatch):
    monkeypatch.setattr(torch, "load", lambda *_, **__: pytest.fail("A pickle was opened"))
    _, made = bi_encoder(folder, modules.Dense(16, 8))
    for name in ("pytorch_model.bin", "adapter_model.bin", "2_Dense/pytorch_model.bin"):
        torch.save({}, made / name)
    edit(made / "sentence_bert_config.json", model_kwargs={"use_safetensors": False})
    edit(made / "config.json", transformers_weights="adapter_model.bin")
    assert not dqi("register", made, "--name", "mine").failure
    assert scores()[0] > 0
    assert not list(models.folder_for("mine").rglob("*.bin"))
    (made / "2_Dense/model.safetensors").unlink()
    assert "Dense module has no safetensors" in dqi("register", made, "--name", "other").failure


@pytest.mark.parametrize("place", ["module", "activation", "network"])
def test_a_models_own_code_is_not_run(dqi, folder, place):
    _, made = bi_encoder(folder, modules.Dense(16, 8))
    (made / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    if place == "module":
        listed = json.loads((made / "modules.json").read_bytes())
        listed[1]["type"] = "own.Pooling"
        (made / "modules.json").write_text(json.dumps(listed))
    elif place == "activation":
        edit(made / "2_Dense/config.json", activation_function="own.Activation")
    else:
        edit(made / "config.json", model_type="own", auto_map={"AutoConfig": "own.Config"})
        edit(made / "sentence_bert_config.json", config_kwargs={"trust_remote_code": True})
    assert "code of its own" in dqi("register", made, "--name", "mine").failure
    assert not (folder / "ran").exists()


def test_a_function_that_a_folder_names_is_not_called(dqi, folder, monkeypatch):
    monkeypatch.setattr(torch, "seed", lambda: pytest.fail("The function was called"))
    classifier(folder, sentence_transformers={"activation_fn": "torch.seed"})
    assert not dqi("register", folder, "--name", "mine").failure


@pytest.mark.parametrize("name", RELEASED_SCORES)
def test_a_model_that_the_first_release_stored_keeps_its_scores(name):
    shutil.copytree(RELEASED / name, models.folder_for("mine"))
    assert scores() == pytest.approx(RELEASED_SCORES[name], abs=1e-5)


def test_the_first_releases_threshold_is_replaced_only_if_it_is_unusable(monkeypatch):
    for name in ("mine", "usable"):
        shutil.copytree(RELEASED / "cosine", models.folder_for(name))
    digest = models.digest("mine")
    expected = TrialScores.of(models.load("mine")).balanced_threshold()
    assert StoredModel.named("mine").threshold == models.card("mine").threshold == expected != 0.7
    assert models.digest("mine") == digest  # or its cached scores and adapted models would be lost
    monkeypatch.setattr(TrialScores, "is_usable", lambda *_: True)
    assert StoredModel.named("usable").threshold == 0.7
    assert models.card("usable").threshold_checked


def test_only_a_command_that_uses_a_registered_model_imports_the_library():
    shutil.copytree(RELEASED / "cosine", models.folder_for("mine"))
    script = """
import atexit, sys
from dqi_core.cli import main
atexit.register(lambda: print({"sentence_transformers", "transformers"} & set(sys.modules)))
main()
"""
    command = [sys.executable, "-c", script, "compare", AIRPORT, PARK]
    assert subprocess.check_output(command, text=True).splitlines()[-1] == "set()"


def test_a_bert_whose_norms_say_gamma_and_beta_loads(folder):
    weights = load_file(folder / "model.safetensors")
    old = {
        "bert." + name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): w + 1
        for name, w in weights.items()
    }
    save_file(old, folder / "model.safetensors")
    norm = pretrained_bert(str(folder))[2].embeddings.LayerNorm
    assert (norm.weight[0].item(), norm.bias[0].item()) == (2, 1)
