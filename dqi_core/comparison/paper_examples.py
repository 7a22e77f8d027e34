"""The example questions of Zhang, Sun and Wang, and their own parse of two of them."""

from functools import cache

from dqi_core.base.paths import assets
from dqi_core.frames.parse import Parse
from dqi_core.pipeline.parse_files import read_parses

AIRPORT_AND_PARK = (
    "How can I go downtown from the airport?",
    "How can I go downtown from the park?",
)
POPULOUS_STATE = (
    "What is the most populous state in the USA?",
    "Which state in the United States has the most people?",
)


@cache
def paper_parses() -> list[Parse]:
    """Return the paper's parses of `AIRPORT_AND_PARK`, from its Table 1."""
    return read_parses(assets() / "examples" / "paper-parses.jsonl")
