"""The kinds of model. Listing them imports none."""

from pkgutil import resolve_name

from dqi_core.base.errors import unknown
from dqi_core.models.interfaces import Trainable

KINDS = {
    "frame-gbdt": "dqi_core.models.frame_gbdt:FrameGbdt",
    "blstm": "dqi_core.models.blstm:Blstm",
}


def model_class(kind: str) -> type[Trainable]:
    if kind not in KINDS:
        raise unknown("kind of model", kind, KINDS)
    found: type[Trainable] = resolve_name(KINDS[kind])
    return found
