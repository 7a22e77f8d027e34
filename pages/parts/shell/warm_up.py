"""Loading the default models while the server starts and the browser fetches the app."""

import threading
from contextlib import suppress
from importlib import import_module

from dqi_core.base.errors import DqiError

_importing = threading.Lock()


def start_warming_up() -> None:
    """Start a background thread that prepares the parser and the default models."""
    _importing.acquire()
    threading.Thread(target=_warm_up, daemon=True).start()


def wait_for_imports() -> None:
    """Wait for the warm-up's imports, since two threads can each see half of one package."""
    with _importing:
        pass


def _warm_up() -> None:
    try:
        import_module("dqi_core.parser.frame_parser")
        from dqi_core.comparison.compare import compare
        from dqi_core.comparison.paper_examples import AIRPORT_AND_PARK
        from dqi_core.pipeline.pipeline import Pipeline
        from dqi_core.pipeline.presets import preset_named
        from dqi_core.workspace.catalogue import import_code_of

        with suppress(DqiError):
            import_code_of(preset_named().gbdt)
            import_code_of(preset_named().neural)
    finally:
        _importing.release()
    with suppress(DqiError):  # a page will meet the same fault, and show it
        compare(Pipeline(), *AIRPORT_AND_PARK)
