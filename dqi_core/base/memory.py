"""All the tuning of memory: garbage collection, freed memory, and what a worker process may use."""

import ctypes
import gc
import platform
import threading

BYTES_PER_WORKER = 1_500_000_000  # each holds its own models, which take about 1 GB

_IDLE_SECONDS = 10
_timers: list[threading.Timer] = []


def collect_less_often() -> None:
    """Make garbage collection rarer. At Python's usual rate it dominates the loading of parses."""
    gc.set_threshold(50_000)


def collect_when_idle() -> None:
    """Collect garbage once no call has come for a while.

    This replaces Streamlit's collection after every click, which config.toml turns off.
    """
    timer = threading.Timer(_IDLE_SECONDS, gc.collect)
    timer.daemon = True
    earlier, _timers[:] = list(_timers), [timer]
    for waiting in earlier:
        waiting.cancel()
    timer.start()


def release_freed_memory(*, collect: bool = False) -> None:
    """Return freed memory to the system, after a garbage collection if `collect` is set.

    Arrow and Linux's C library both keep what was freed, which adds up to hundreds of MB.
    """
    import pyarrow as pa

    if collect:
        gc.collect()
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
