"""Files of parses: parsing a file of questions, importing other parsers' output, and exporting."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from dqi_core.base.errors import DqiError, unknown
from dqi_core.base.front_end import option
from dqi_core.base.progress import Progress, silent
from dqi_core.frames.formats import read_json_lines, to_json
from dqi_core.frames.full_text import write_full_text
from dqi_core.frames.other_parsers import READERS, write_conll
from dqi_core.frames.parse import Parse
from dqi_core.frames.transfer import parses_for
from dqi_core.pairs.reading import read_lines
from dqi_core.parser.reading import read_text
from dqi_core.pipeline.parsing import ParseSource, has_imported_parses, parsed_in_chunks, too_long
from dqi_core.pipeline.workers import chunks_of
from dqi_core.workspace import imported_parses
from dqi_core.workspace.corrections import dispute_notes
from dqi_core.workspace.datasets import dataset_info, pairs_of, questions_in

# By the file's suffix. Each gives the file's text in pieces.
PARSE_WRITERS: dict[str, Callable[[Iterable[Parse]], Iterable[str]]] = {
    ".conll": lambda parses: write_conll(map(_with_syntax, parses)),
    ".xml": lambda parses: write_full_text(map(_with_syntax, parses)),
    ".jsonl": lambda parses: (f"{to_json(parse)}\n" for parse in parses),
}


def parse_file(
    path: Path, progress: Progress, warn: Callable[[str], None], data: str | None = None
) -> Iterator[Parse]:
    """Yield a parse for each line of a file. An overlong line gets a warning and no frames.

    With `data`, each is parsed as that data set would: with its corrections, parser and units.
    """
    lines, source = read_lines(path, warn), ParseSource()
    if data is not None:
        dataset_info(data)  # refuses an unknown name
        source = ParseSource.for_data(data, corrections=True)
        for note in dispute_notes(lines):
            warn(note)
    faults = [too_long(line, f"Line {number}") for number, line in enumerate(lines, start=1)]
    fitting = [line for line, fault in zip(lines, faults, strict=True) if not fault]
    parses = chain.from_iterable(map(source.in_place_of, parsed_in_chunks(fitting, progress)))
    for line, fault in zip(lines, faults, strict=True):
        if fault:
            warn(f"{fault} It was not parsed.")
        yield Parse(line, (), made_by="nobody: the text is too long") if fault else next(parses)


def read_parses(path: Path, made_by: str | None = None) -> list[Parse]:
    """Read a file of parses, in our JSON or as the parser named `made_by` wrote it.

    A .conll or .xml file needs no name.
    """
    made_by = made_by or {".conll": "open-sesame", ".xml": "framenet"}.get(path.suffix.lower())
    if made_by is not None and made_by not in READERS:
        raise unknown("parser", made_by, READERS)
    lines = read_lines(path)
    try:
        return READERS[made_by](lines) if made_by else read_json_lines(lines)
    except DqiError as error:
        raise DqiError(f"{path.name}: {error}") from error


def import_parses(path: Path, data: str, *, made_by: str | None, replace: bool) -> tuple[int, int]:
    """Store a file's parses as those of a data set's questions.

    Returns the number of its questions that now have an imported parse, and the number in all.
    """
    pairs = pairs_of(data)
    if has_imported_parses(data) and not replace:
        raise DqiError(f"Data set {data!r} already has imported parses. Add {option('replace')}.")
    questions = dict.fromkeys(filter(str.strip, questions_in(pairs)))
    found = parses_for(questions, read_parses(path, made_by))
    if not found:
        raise DqiError(
            f"No text in {path.name} is a question of data set {data!r}. Only spacing, letter "
            f"case and the style of quotes may differ. Check {option('data')}."
        )
    imported_parses.write(data, found.values())
    return len(found), len(questions)


def parses_of(
    texts: Sequence[str], source: ParseSource, progress: Progress = silent
) -> Iterator[Parse]:
    """The parse of each text, a chunk at a time, so that memory does not grow with their number."""
    for rows in chunks_of(len(texts), [len(text) for text in texts]):
        yield from source.parses(texts[rows.start : rows.stop]).values()
        progress("Writing parses", rows.stop, len(texts))


def _with_syntax(parse: Parse) -> Parse:
    """Both formats have tags, and a corrected or imported parse comes without any."""
    return parse if parse.reading else replace(parse, reading=read_text(parse.text))
