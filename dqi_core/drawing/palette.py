"""The colours and marks of every chart. The models' are from Okabe and Ito's colour-blind set."""

from dqi_core.matching.alignment.result import State
from dqi_core.matching.vectors import Match

SLOT_COLOURS = {"gbdt": "#D98A00", "neural": "#2B8CCE", "ensemble": "#009E73"}
LABEL_COLOURS = {"duplicate": "#8B6FD0", "not duplicate": "#66788F", "no label": "#B8BEC6"}
NEUTRAL, ERROR = "#8A929C", "#D55E00"

# None is a model's colour. A frame is always named too, so these need not be told apart alone.
FRAME_COLOURS = ("#6168D6", "#CC6677", "#3A9FB0", "#B14FA0", "#A8744F", "#99992F", "#7F68A8")
MATCH_COLOURS = {Match.FULL: "#3F6FB5", Match.PARTIAL: "#9DB9E3", Match.ONE_SIDED: "#D55E00"}

# Each state of the alignment has this one name and mark, wherever it is drawn.
STATE_NAMES = {state: str(state) for state in State}
STATE_NAMES |= {State.CROSSED: "reversed", State.ONE_SIDE: "one side only"}
STATE_MARKS = {State.SAME: "=", State.SIMILAR: "≈", State.DIFFERENT: "≠", State.OPPOSITE: "≠"}
STATE_MARKS |= {State.CROSSED: "⇄", State.ONE_SIDE: "○"}
