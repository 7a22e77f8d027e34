"""What the user has asked of the hardware. Reading it loads no torch."""

import os

from dqi_core.base.errors import DqiError


def chosen_device() -> str:
    """DQI_DEVICE: "cpu" leaves a GPU unused, and "auto" takes one if it works."""
    return _choice("DQI_DEVICE", ("auto", "cpu"))


def chosen_precision() -> str:
    """DQI_PRECISION. Encoders score in int8 on a CPU unless it is "float32".

    Training is in bfloat16 if that is chosen, or with "auto" if the hardware has it.
    """
    return _choice("DQI_PRECISION", ("auto", "float32", "bfloat16"))


def _choice(variable: str, choices: tuple[str, ...]) -> str:
    value = os.environ.get(variable) or choices[0]
    if value.lower() not in choices:
        raise DqiError(f"{variable} is {value!r}. Unset it, or choose from: {', '.join(choices)}.")
    return value.lower()
