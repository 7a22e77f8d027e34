"""The engine of the DQI workbench. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dqi_core.base.errors import DqiError
    from dqi_core.frames.parse import Parse
    from dqi_core.workflows.compare import Comparison, compare

__all__ = ["Comparison", "DqiError", "Parse", "compare"]

_HOMES = {
    "Comparison": "workflows.compare",
    "DqiError": "base.errors",
    "Parse": "frames.parse",
    "compare": "workflows.compare",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `dqi --help` need not wait for torch."""
    if name not in _HOMES:
        raise AttributeError(f"module 'dqi_core' has no attribute {name!r}")
    return getattr(import_module(f"dqi_core.{_HOMES[name]}"), name)
