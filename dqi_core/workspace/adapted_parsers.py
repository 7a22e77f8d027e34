"""Each data set's adapted parser. It is in the journal, and so travels with the annotations."""

from functools import lru_cache

from pydantic import BaseModel

from dqi_core.frames.learnt_words import LearntWord
from dqi_core.workspace import journal
from dqi_core.workspace.datasets import dataset_id, unchanged
from dqi_core.workspace.journal import Key

KIND = "parser"


class AdaptedParser(BaseModel, frozen=True):
    """The words that were learnt, with the cross-validated figures before and after."""

    words: tuple[LearntWord, ...]
    questions: int  # whose parses it learnt from
    before: dict[str, float | None]
    after: dict[str, float | None]


def adapted_parser(data: str) -> AdaptedParser | None:
    """The data set's adapted parser, if it has one."""
    return _stored(dataset_id(data), journal.state(KIND))


def set_adapted_parser(data: str, parser: AdaptedParser | None) -> None:
    """Give the data set that parser or, with None, the usual one."""
    with unchanged(data) as id_:
        journal.write(Key(KIND, id_, ""), parser.model_dump(mode="json") if parser else {})


@lru_cache(maxsize=4)
def _stored(id_: str, state: object) -> AdaptedParser | None:
    found = journal.current(KIND, id_)
    return AdaptedParser.model_validate(found[0].body) if found and found[0].body else None
