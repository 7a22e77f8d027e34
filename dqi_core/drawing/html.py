"""HTML from the templates, which escape all that they are given. assets/styles.css styles it."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle, groupby

import jinja2

from dqi_core.drawing import frame_layout
from dqi_core.drawing.frame_layout import cut_at, is_target, role_at
from dqi_core.drawing.palette import (
    FRAME_COLOURS,
    LABEL_COLOURS,
    SLOT_COLOURS,
    STATE_MARKS,
    STATE_NAMES,
)
from dqi_core.drawing.symbols import (
    frame_title,
    marked_name,
    meaning,
    origin_mark,
    plain_probability,
)
from dqi_core.frames.definitions import definition
from dqi_core.frames.parse import Frame, Parse
from dqi_core.matching.alignment.result import State

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("dqi_core.drawing"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {
    "marks": STATE_MARKS,
    "states": STATE_NAMES,
    "slots": SLOT_COLOURS,
    "label_colours": LABEL_COLOURS,
    "meaning": meaning,
    "definition": definition,
    "frame_title": frame_title,
    "marked_name": marked_name,
    "origin_mark": origin_mark,
    "probability": plain_probability,
    "State": State,
}


def render(template: str, **values: object) -> str:
    """Fill in the HTML template of that name from `drawing/templates`."""
    return _TEMPLATES.get_template(f"{template}.html").render(values)


def frame_tables(*parses: Parse, brief: bool = False) -> str:
    """The paper's Table 1 for one question or two: words down, frames across.

    brief: Fold away the frames of prepositions, and draw long questions as running text.
    """
    sides = frame_layout.sides(parses[0], parses[-1], brief=brief)[: len(parses)]
    inline = brief and not all(side.fits_a_table for side in sides)
    return render("frames_inline" if inline else "frame_tables", sides=sides)


def marked_uses(uses: Sequence[tuple[str, Frame]], elements: Sequence[str]) -> str:
    """Questions with a frame's target and elements marked, `elements` setting the colours."""
    lines = []
    for text, frame in uses:
        runs = groupby(cut_at((*frame.target, *frame.elements), text), partial(role_at, frame))
        lines.append(
            [(role, [(p.of(text), is_target(frame, p)) for p in run]) for role, run in runs]
        )
    return render("concordance", lines=lines, colours=dict(zip(elements, cycle(FRAME_COLOURS))))
