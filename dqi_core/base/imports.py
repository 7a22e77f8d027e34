"""Sparing the workbench's own processes the imports that its libraries make and never use."""

import sys
import traceback
from importlib.abc import MetaPathFinder

# Each of these packages is tried by that module, which does without it if it is not installed.
# spaCy's thinc can wrap a torch model, and LightGBM can pose as a scikit-learn estimator. We use
# neither, and the two imports would take a third of the wait for a first verdict.
_OPTIONAL_FOR = {"torch": "thinc.compat", "sklearn": "lightgbm.compat"}


class _Refusal(MetaPathFinder):
    """Tells those modules that the package is not there. Any other code imports it as usual."""

    def find_spec(self, name: str, *_: object) -> None:
        if asker := _OPTIONAL_FOR.get(name):
            callers = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(None))
            if asker in callers:
                raise ModuleNotFoundError(f"{asker} does without {name}", name=name)


_REFUSAL = _Refusal()


def skip_optional_imports() -> None:
    """Call this only in a process of our own, since a user's program may want those features."""
    if _REFUSAL not in sys.meta_path:
        sys.meta_path.insert(0, _REFUSAL)
