"""FrameNet's definitions, which are not bundled: set-up fetches them."""

from functools import lru_cache

from dqi_core.base.downloads import definitions_if_present
from dqi_core.frames.framenet_xml import read_definitions
from dqi_core.frames.lexicon import bundled_lexicon

_read = lru_cache(maxsize=256)(read_definitions)


def has_definitions() -> bool:
    """Whether the definitions have been fetched."""
    return definitions_if_present() is not None


def definition(frame: str, role: str = "") -> str:
    """The definition of a frame, or of one of its roles. It is empty if there is none to hand."""
    release = definitions_if_present()
    if release is None or frame not in bundled_lexicon().frames:
        return ""
    of_frame, of_roles = _read(release, frame)
    return of_roles.get(role, "") if role else of_frame
