"""What a view needs and a URL cannot hold, such as an upload. It stays in the server's memory.

The view names it by a random token, so it survives a reload, and only its link leads to it.
"""

import secrets
import threading
from typing import Any

from cachetools import TTLCache

_MOST_BYTES, _FEWEST_BYTES, _SECONDS = 300_000_000, 100_000, 12 * 3600

_kept: TTLCache[str, tuple[object, int]] = TTLCache(
    _MOST_BYTES, _SECONDS, getsizeof=lambda entry: entry[1]
)
_lock = threading.Lock()


def keep(thing: object, size: int) -> str:
    """Keep something of that many bytes, and return its token. The longest unused make room."""
    token = secrets.token_hex(8)
    with _lock:
        _kept[token] = thing, min(max(size, _FEWEST_BYTES), _MOST_BYTES // 2)
    return token


def kept(token: str, kind: type) -> Any:
    """The thing of that kind that has that token, or None if it has gone."""
    with _lock:
        thing, _ = _kept.get(token, (None, 0))
    return thing if isinstance(thing, kind) else None
