import os
import threading

import ctranslate2
import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel

from dqi_core import DqiError
from dqi_core.base import paths
from dqi_core.nn import hardware
from dqi_core.nn.runtime import Encoder

INPUTS = [[3, 4, 5], [9], [7] * 40, [5, 4, 3], [2, 2]] + [[n % 8 + 2] * 30 for n in range(40)]
TYPES = [[place % 2 for place in range(len(pieces))] for pieces in INPUTS]


@pytest.fixture(autouse=True)
def own_downloads(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "downloads", lambda: tmp_path / "downloads")
    monkeypatch.setenv("DQI_PRECISION", "auto")


def tiny(architecture="bert"):
    torch.manual_seed(0)
    sizes = {"vocab_size": 10, "hidden_size": 64, "intermediate_size": 64, "type_vocab_size": 2}
    config = AutoConfig.for_model(architecture, num_hidden_layers=2, num_attention_heads=4, **sizes)
    return AutoModel.from_config(config).eval()


@torch.no_grad()
def largest_error(encoder, model):
    errors = []
    for pieces, types, found in zip(INPUTS, TYPES, encoder(INPUTS, TYPES), strict=True):
        exact = model(torch.tensor([pieces]), token_type_ids=torch.tensor([types]))
        errors.append(np.abs(exact.last_hidden_state[0].numpy() - found).max())
    return max(errors)


@pytest.mark.parametrize("architecture", ["bert", "roberta"])
def test_int8_is_close_to_transformers_and_float32_the_same(architecture, monkeypatch):
    model = tiny(architecture)
    encoder = Encoder("tiny", lambda: model)
    assert 1e-4 < largest_error(encoder, model) < 0.05
    monkeypatch.setenv("DQI_PRECISION", "float32")
    assert largest_error(encoder, model) < 1e-4


@pytest.mark.parametrize(("identity", "architecture"), [(None, "roberta"), ("tiny", "deberta-v2")])
def test_a_model_that_is_not_converted_runs_in_torch(identity, architecture):
    model = tiny(architecture)
    assert largest_error(Encoder(identity, lambda: model), model) < 1e-4


def test_an_input_gets_the_same_alone_as_in_a_list():
    encoder = Encoder("tiny", tiny)
    for pieces, in_the_list in zip(INPUTS, encoder(INPUTS), strict=True):
        assert np.allclose(encoder([pieces])[0], in_the_list, atol=2e-3)
        assert np.allclose(encoder([pieces], first=True)[0], in_the_list[0], atol=2e-3)
    assert encoder([]) == []


def test_a_model_is_converted_once():
    [first] = Encoder("tiny", tiny)([[3, 4]])
    [again] = Encoder("tiny", lambda: pytest.fail("built again"))([[3, 4]])
    assert np.array_equal(first, again)


def test_a_conversion_that_is_long_unused_goes_when_another_is_made():
    for identity in ("unused", "used"):
        Encoder(identity, tiny)([[3]])
    for folder in paths.downloads().glob("converted/*/"):
        os.utime(folder, (0, 0))
    for identity in ("used", "new"):
        Encoder(identity, tiny)([[3]])
    assert len(list(paths.downloads().glob("converted/*/"))) == 2
    Encoder("used", lambda: pytest.fail("built again"))([[3]])


def test_a_damaged_conversion_is_named():
    Encoder("tiny", tiny)([[3]])
    [weights] = paths.downloads().glob("converted/*/model.bin")
    weights.write_bytes(weights.read_bytes()[:1000])
    with pytest.raises(DqiError, match=f"Delete .*{weights.parent.name}"):
        Encoder("tiny", tiny)([[3]])


def test_a_read_only_workbench_converts_into_its_cache(monkeypatch):
    monkeypatch.setenv("DQI_READ_ONLY", "1")
    assert 1e-4 < largest_error(Encoder("tiny", tiny), tiny()) < 0.05
    assert not paths.downloads().exists()


@pytest.mark.parametrize("variable", ["DQI_DEVICE", "DQI_PRECISION"])
def test_an_unknown_choice_is_refused(variable, monkeypatch):
    monkeypatch.setenv(variable, "fastest")
    with pytest.raises(DqiError, match=f"{variable} is 'fastest'.*choose from: auto"):
        Encoder("tiny", tiny)(INPUTS)


def test_a_gpu_that_fails_during_the_work_hands_it_to_the_cpu(monkeypatch, caplog):
    monkeypatch.delenv("DQI_DEVICE")
    monkeypatch.setattr(hardware, "_gpu_failed", threading.Event())
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    # torch's meta device holds no numbers, so it has none to give back.
    monkeypatch.setattr(hardware, "_working_gpu", lambda: torch.device("meta"))
    encoder = Encoder("tiny", tiny)
    assert max(largest_error(encoder, tiny()), largest_error(encoder, tiny())) < 0.05
    [note] = caplog.messages
    assert "cannot run on the GPU" in note


def test_a_gpu_that_does_not_work_gives_way_to_the_cpu_with_a_note(monkeypatch, caplog):
    def no_kernel(*size, device):
        raise RuntimeError("no kernel image is available\nand much more")

    monkeypatch.setattr(hardware, "_gpu_failed", threading.Event())
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("cuda"))
    monkeypatch.setattr(torch, "ones", no_kernel)
    monkeypatch.setattr(hardware, "_working_gpu", hardware._working_gpu.__wrapped__)
    assert (hardware.scoring_device().type, caplog.text) == ("cpu", "")
    monkeypatch.delenv("DQI_DEVICE")
    assert hardware.scoring_device().type == "cpu"
    assert "cannot run on the GPU (no kernel image is available)" in caplog.text


@pytest.mark.parametrize(
    ("instructions", "chosen", "expected"),
    [
        ("avx512_bf16", "", True),
        ("amx_bf16", "auto", True),
        ("avx512_vnni", "", False),
        ("avx512_bf16", "Float32", False),
        ("avx2", "bfloat16", True),
    ],
)
def test_trainings_precision_follows_the_cpu(instructions, chosen, expected, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {instructions: True})
    monkeypatch.setenv("DQI_PRECISION", chosen)
    assert hardware.uses_bfloat16(torch.device("cpu")) == expected
