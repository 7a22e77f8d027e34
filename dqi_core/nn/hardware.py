"""The device on which torch runs, and the precision in which it trains."""

import logging
import threading
from functools import cache

import torch

from dqi_core.nn.choices import chosen_device, chosen_precision

CPU = torch.device("cpu")

_gpu_failed = threading.Event()


def scoring_device() -> torch.device:
    """A CUDA or Apple GPU if there is one that works, and otherwise the CPU."""
    if chosen_device() == "cpu" or _gpu_failed.is_set():
        return CPU
    return _working_gpu() or CPU


def give_up_on_the_gpu(error: RuntimeError) -> None:
    """Use the CPU for the rest of this process, and tell the user why."""
    _gpu_failed.set()
    logging.getLogger(__name__).warning(
        "torch cannot run on the GPU (%s), so the CPU is used. Set DQI_DEVICE=cpu to use it from "
        "the start.",
        str(error).partition("\n")[0],
    )


def training_device() -> torch.device:
    """As for scoring, but never an Apple GPU: training needs sparse gradients."""
    device = scoring_device()
    return device if device.type == "cuda" else CPU


def uses_bfloat16(device: torch.device) -> bool:
    """By default, only where the hardware has it. Emulated, it is far slower than float32."""
    if (precision := chosen_precision()) != "auto":
        return precision == "bfloat16"
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))


def training_precision(device: torch.device) -> torch.autocast:
    """The context for a training step's forward pass."""
    return torch.autocast(device.type, torch.bfloat16, enabled=uses_bfloat16(device))


def recurrent_precision() -> torch.autocast:
    """Float32, for a recurrent layer within such a step on a CPU.

    Its batch shrinks as questions end, and bfloat16 compiles a kernel for each size, which costs
    more than it saves.
    """
    return torch.autocast("cpu", enabled=False)


@cache
def _working_gpu() -> torch.device | None:
    gpu = torch.accelerator.current_accelerator(check_available=True)
    if gpu is None or gpu.type not in ("cuda", "mps"):
        return None
    try:  # torch also reports a GPU for which it has no kernels
        square = torch.ones(8, 8, device=gpu)
        (square @ square).cpu()
    except RuntimeError as error:
        give_up_on_the_gpu(error)
        return None
    return gpu
