"""Parses on their way out, for other programs to read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from dqi_core.base.progress import Progress, silent
from dqi_core.frames.formats import to_json
from dqi_core.frames.full_text import write_full_text
from dqi_core.frames.other_parsers import write_conll
from dqi_core.frames.parse import Parse
from dqi_core.parser.reading import read_text
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.workers import chunks_of

# By the file's suffix. Each gives the file's text in pieces.
PARSE_WRITERS: dict[str, Callable[[Iterable[Parse]], Iterable[str]]] = {
    ".conll": lambda parses: write_conll(map(_with_syntax, parses)),
    ".xml": lambda parses: write_full_text(map(_with_syntax, parses)),
    ".jsonl": lambda parses: (f"{to_json(parse)}\n" for parse in parses),
}


def parses_of(
    texts: Sequence[str], source: ParseSource, progress: Progress = silent
) -> Iterator[Parse]:
    """The parse of each text, a chunk at a time, so that memory does not grow with their number."""
    for rows in chunks_of(len(texts)):
        yield from source.parses(texts[rows.start : rows.stop]).values()
        progress("Writing parses", rows.stop, len(texts))


def _with_syntax(parse: Parse) -> Parse:
    """Both formats have tags, and a corrected or imported parse comes without any."""
    return parse if parse.reading else replace(parse, reading=read_text(parse.text))
