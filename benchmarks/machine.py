"""The hardware that the figures come from."""

import torch
from joblib import cpu_count

from dqi_core.nn.choices import chosen_precision
from dqi_core.nn.hardware import scoring_device

_INSTRUCTIONS = ("avx2", "avx512_f", "avx512_vnni", "avx512_bf16", "amx_bf16", "neon")


def machine() -> str:
    """The processor, its instructions for matrices, and how the encoders run on it."""
    cpu, device = torch.cpu.get_capabilities(), scoring_device()
    precision = "int8" if device.type == "cpu" and chosen_precision() != "float32" else "float32"
    instructions = ", ".join(filter(cpu.get, _INSTRUCTIONS))
    return (
        f"{cpu_count()} cores of {cpu['cpu_name']}, with {instructions}. "
        f"The encoders run on {device.type} in {precision}"
    )
