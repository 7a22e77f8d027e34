"""The glossary, and plain forms of entity names and probabilities."""

from dqi_core.base.wording import probability
from dqi_core.frames.parse import Frame

_TERMS = {
    "frame": "A kind of situation, such as buying or moving, as FrameNet lists it",
    "target": "The word that calls a frame to mind, as “sell” does for selling",
    "role": "A part in a frame, such as the Seller. FrameNet calls it a frame element",
    "alignment": "Which frames and roles of one question correspond to which of the other",
    "threshold": "The probability above which a pair is called a duplicate",
    "preset": "A frame model and a neural model, with the α that suits them",
    "split": "A part of a data set: models learn from train, are tuned on dev and judged on test",
    "SHAP": "How far one input pushed a model's answer up or down, in log-odds",
}
# As plain text: (in TeX, its meaning)
_SYMBOLS = {
    "Pᴳ": ("P^G", "The frame model's probability that the two questions are duplicates"),
    "Pᴺ": ("P^N", "The neural model's probability that the two questions are duplicates"),
    "P": ("P", "The two models' blend. Above the threshold, the pair is called a duplicate"),
    "α": ("α", "The neural model's weight in the blend, from 0 to 1"),
    "Mᴿ": ("M^R", "For each frame, how well its words agree between the questions"),
    "Mᴸ": ("M^L", "For each word, how well its frames agree between the questions"),
    "Mᴱ": ("M^E", "For each role, how well its words agree between the questions"),
    "b": ("b", "Added to a match, so that sharing nothing still differs from being absent"),
    "WOR": (r"\mathrm{WOR}", "Word overlap rate: the shared words over the questions' mean length"),
}
# spaCy's codes for the kinds of name, which the parser adds as frames.
_ENTITIES = {
    "CARDINAL": "Number",
    "FAC": "Landmark",
    "GPE": "Place name",
    "LOC": "Region",
    "MONEY": "Sum of money",
    "NORP": "Nationality or group",
    "ORG": "Organisation",
    "PERCENT": "Percentage",
    "WORK_OF_ART": "Title",
} | {
    code: code.capitalize()
    for code in "DATE EVENT LANGUAGE LAW ORDINAL PERSON PRODUCT QUANTITY TIME".split()
}


def meaning(term: str) -> str:
    """A term's or a symbol's meaning, without a full stop, for a tooltip or a caption."""
    return _TERMS.get(term) or _SYMBOLS[term][1]


def frame_title(frame: str) -> str:
    """A frame's name as it is shown: FrameNet's own, or plain words for an entity's code."""
    return _ENTITIES.get(frame, frame)


def origin_mark(frame: Frame) -> str:
    """A few words for a frame that FrameNet does not list for its word, and otherwise none."""
    return {"workbench": "our own unit", "guess": "a guess"}.get(frame.origin, "")


def marked_name(frame: Frame) -> str:
    """A frame's name, with its `origin_mark` in brackets if it has one."""
    mark = origin_mark(frame)
    return f"{frame.frame} ({mark})" if mark else frame.frame


def plain_probability(p: float) -> str:
    """As `probability`, but with no exponent, which a student cannot be expected to read."""
    return f"{p:.4f}" if 0 < p < 0.0001 else probability(p)


def glossary() -> str:
    """Every term and symbol, as Markdown."""
    terms = [f"**{term[0].upper()}{term[1:]}:** {about}." for term, about in _TERMS.items()]
    return "  \n".join(terms + [f"${tex}$: {about}." for tex, about in _SYMBOLS.values()])
