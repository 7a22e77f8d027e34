"""The engine of the DQI workbench. Only the names in `__all__` are public.

No folder of this package may have the name of a public function, since importing the folder
would replace the function. That is why `compare` lives in `comparison/`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dqi_core.base import threads as _threads
from dqi_core.base.errors import DqiError, DqiWarning
from dqi_core.frames.parse import Parse

if TYPE_CHECKING:
    from dqi_core.adapting.result import Adaptation
    from dqi_core.api import (
        Index,
        adapt,
        check,
        compare,
        evaluate,
        explain,
        find,
        parse,
        score,
        search,
        slices,
        survival,
    )
    from dqi_core.behaviour.checking import Check
    from dqi_core.comparison.compare import Comparison
    from dqi_core.evaluation.evaluate import Evaluation
    from dqi_core.pipeline.pipeline import Pipeline

__all__ = [
    "Adaptation",
    "Check",
    "Comparison",
    "DqiError",
    "DqiWarning",
    "Evaluation",
    "Index",
    "Parse",
    "Pipeline",
    "adapt",
    "check",
    "compare",
    "evaluate",
    "explain",
    "find",
    "parse",
    "score",
    "search",
    "slices",
    "survival",
]

_threads.avoid_openmp_clash()


def __getattr__(name: str) -> Any:
    """Import on first use, so that `dqi --help` need not wait for pandas or torch."""
    if name not in __all__:
        raise AttributeError(f"module 'dqi_core' has no attribute {name!r}")
    module = "dqi_core.pipeline.pipeline" if name == "Pipeline" else "dqi_core.api"
    return getattr(import_module(module), name)


def __dir__() -> list[str]:
    return __all__


def _parse_html(self: Parse) -> str:
    from dqi_core.api.notebook import parse_html

    return parse_html(self)


Parse._repr_html_ = _parse_html  # type: ignore[attr-defined]
