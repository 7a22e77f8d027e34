"""Getting parses: a person's, an imported one or our parser's, with a data set's own units."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import version

import pandas as pd
import pyarrow as pa

from dqi_core.base.downloads import SPACY_MODEL_VERSION, spacy_model
from dqi_core.base.ids import digest, question_id
from dqi_core.base.limits import MAX_QUESTION_CHARACTERS
from dqi_core.base.progress import Progress, silent
from dqi_core.frames.formats import from_own_json, to_cache_json, to_json
from dqi_core.frames.learnt_words import LearntWord
from dqi_core.frames.lexical_units import LexicalUnit, units_in
from dqi_core.frames.parse import Frame, Parse
from dqi_core.frames.tokens import WholeWords
from dqi_core.nn.choices import chosen_device, chosen_precision
from dqi_core.parser.location import SPACY_MODEL, earlier_digests, parser_digest, parser_folder
from dqi_core.parser.reading import read_text
from dqi_core.pipeline.workers import chunks_of, parallel_map
from dqi_core.workspace import imported_parses
from dqi_core.workspace.adapted_parsers import adapted_parser
from dqi_core.workspace.caches import ParseCache
from dqi_core.workspace.corrections import corrected_parses
from dqi_core.workspace.datasets import has_any_of, texts_in
from dqi_core.workspace.lexical_units import lexical_units

WITH_UNITS = ", with the data set's own lexical units"  # ends the `made_by` of a changed parse


@dataclass(frozen=True)
class ParseSource:
    """Decides whose parse of a question counts: a person's, then an imported one, then ours.

    What a data set's parser has learnt changes ours, and its own lexical units then change any
    parse that is not a person's.
    """

    imported: Mapping[str, Parse] = field(default_factory=dict)
    imported_digest: str = ""
    corrected: Mapping[str, Parse] = field(default_factory=dict)
    kept: dict[str, Parse] | None = None  # if set, parses stay here, to be asked for again
    units: tuple[LexicalUnit, ...] = ()
    learnt: tuple[LearntWord, ...] = ()

    @classmethod
    def for_data(
        cls, data: str | None, *, corrections: bool, imported: bool = True
    ) -> "ParseSource":
        """With that data set's imported parses and, if asked, all that people have corrected."""
        corrected = corrected_parses() if corrections else {}
        units = lexical_units(data) if data and corrections else ()
        adapted = adapted_parser(data) if data and corrections else None
        learnt = adapted.words if adapted else ()
        if data and imported and has_imported_parses(data):
            return cls(*imported_parses.read(data), corrected, units=units, learnt=learnt)
        return cls(corrected=corrected, units=units, learnt=learnt)

    def preferring(self, parses: Mapping[str, Parse]) -> "ParseSource":
        """The same source, except that these parses, keyed by text, overrule all others."""
        return replace(self, corrected={**self.corrected, **parses})

    def only_for(self, texts: Sequence[str]) -> "ParseSource":
        """The part of this source that those texts need, which is small enough to send around."""
        imported, corrected = (
            {text: parses[text] for text in texts if text in parses}
            for parses in (self.imported, self.corrected)
        )
        return replace(self, imported=imported, corrected=corrected, kept=None)

    def overrides(self, texts: Sequence[str]) -> dict[str, Parse]:
        """Return the parses of those texts that are not simply our parser's."""
        found = self._given(texts)
        if changing := list(self._change_keys(texts)):
            plain = replace(self, units=(), learnt=()).parses_without_cache(changing)
            found |= {parse.text: parse for parse in self._changed([*plain.values()])}
        return found

    def in_place_of(self, ours: Sequence[Parse]) -> list[Parse]:
        """This source's parse for each of our parser's. It stores nothing."""
        found = {parse.text: parse for parse in ours} | self._given([parse.text for parse in ours])
        changed = self._changed([found[text] for text in self._change_keys(found)])
        found |= {parse.text: parse for parse in changed}
        return [found[parse.text] for parse in ours]

    def _given(self, texts: Sequence[str]) -> dict[str, Parse]:
        needed = self.only_for(texts)
        return {**needed.imported, **needed.corrected}

    def _change_keys(self, texts: Iterable[str]) -> dict[str, str]:
        """For each text that may have a unit or a learnt word, a name for the text with those."""
        keys = {}
        for text in texts if self.units or self.learnt else ():
            own = [unit.model_dump_json() for unit in units_in(text, self.units)]
            if text not in self.imported:
                own += [word.key for word in units_in(text, self.learnt)]
            if own and text not in self.corrected:
                keys[text] = digest(text, *own)
        return keys

    def _changed(self, parses: Sequence[Parse]) -> list[Parse]:
        """The parses with what the parser has learnt, and then with the units."""
        ours = [parse for parse in parses if parse.text not in self.imported]
        adapted = {parse.text: parse for parse in with_learnt_words(ours, self.learnt)}
        return with_units([adapted.get(parse.text, parse) for parse in parses], self.units)

    def _changed_through_cache(self, parses: Mapping[str, Parse]) -> dict[str, Parse]:
        """By text, those that may change. One is worked out again only if its key has changed."""
        if not (keys := self._change_keys(parses)):
            return {}
        cache = ParseCache(f"{self.cache_key}-units")
        found = {parse.text: parse for parse in map(from_own_json, cache.get(keys.values()))}
        new = self._changed([parses[text] for text in keys if text not in found])
        cache.add({keys[parse.text]: to_cache_json(parse) for parse in new})
        return found | {parse.text: parse for parse in new}

    @property
    def digest(self) -> str:
        """Names the parser and the imported parses, as a model's card records them."""
        return self._digest_with(parser_digest(parser_folder()))

    @property
    def compatible_digests(self) -> list[str]:
        """`digest`, and what it was with each parser that ours went on training from."""
        return [self.digest, *map(self._digest_with, earlier_digests(parser_folder()))]

    def _digest_with(self, parser: str) -> str:
        return digest(parser, self.imported_digest) if self.imported_digest else parser

    @property
    def cache_key(self) -> str:
        """Names all that the parses depend on, except people's work, which `pair_keys` has."""
        return digest(self.digest, runtime_key())

    def pair_keys(self, pairs: pd.DataFrame) -> "pd.Series[str]":
        """Return each pair's cache key, for a result that depends on the pair's parses."""
        if not (self.corrected or self.units or self.learnt):
            return pairs["pair_id"]
        lines = {text: to_json(parse) for text, parse in self.corrected.items()}
        lines |= self._change_keys(_questions_with(pairs, (*self.units, *self.learnt)))
        changed = pairs[has_any_of(pairs, lines)]
        keys = [
            digest(key, *sorted(lines[text] for text in pair if text in lines))
            for key, pair in zip(changed["pair_id"], texts_in(changed), strict=True)
        ]
        return (
            pd.Series(keys, changed.index, dtype=str).reindex(pairs.index).fillna(pairs["pair_id"])
        )

    def parses(self, texts: Iterable[str], progress: Progress = silent) -> dict[str, Parse]:
        """Each text's parse. A question is parsed only once, since new parses go to the cache."""
        texts = list(dict.fromkeys(texts))
        found = {} if self.kept is None else self.kept
        found |= self._given(texts)
        cached = _cache().get(question_id(text) for text in texts if text not in found)
        found |= {parse.text: parse for parse in map(from_own_json, cached)}
        for parses in parsed_in_chunks([text for text in texts if text not in found], progress):
            _cache().add({question_id(parse.text): to_cache_json(parse) for parse in parses})
            found |= {parse.text: parse for parse in parses}
        plain = {text: found[text] for text in texts}
        return plain | self._changed_through_cache(plain)

    def parses_without_cache(self, texts: Sequence[str]) -> dict[str, Parse]:
        """Return each text's parse, and store nothing. It is for a few texts that someone typed."""
        found = self.overrides(texts)
        if missing := sorted(set(texts) - found.keys()):
            found |= zip(missing, parse_texts(missing), strict=True)
        return found

    def unparsed(self, texts: Iterable[str]) -> list[str]:
        """Those texts that the parser would have to read."""
        ids = {question_id(text): text for text in texts if text not in self.imported}
        known = _cache().has(ids)
        return [text for key, text in ids.items() if key not in known]


def _cache() -> ParseCache:
    return ParseCache(ParseSource().cache_key)


def runtime_key() -> str:
    """Names what shapes a parse or a score beside our own code and weights, for a cache's key.

    Even a score that reads no frames depends on spaCy, whose tokenizer finds the words.
    """
    return f"{_spacy_versions()} {chosen_device()} {chosen_precision()}"


@cache
def _spacy_versions() -> str:
    return f"spacy {version('spacy')} {SPACY_MODEL} {SPACY_MODEL_VERSION}"


def fetch_what_parsing_needs() -> None:
    """Download spaCy's model, unless it is here already."""
    spacy_model(SPACY_MODEL)


def parse_texts(texts: Sequence[str]) -> list[Parse]:
    """Run our parser in this process, with no cache and no corrections."""
    from dqi_core.parser.frame_parser import load_parser

    return load_parser(parser_folder()).parse(texts)


def has_imported_parses(data: str) -> bool:
    """Whether the data set has another parser's parses."""
    return imported_parses.exist(data)


def too_long(text: str, called: str) -> str | None:
    """Return a sentence that begins with `called` if the text is too long, or else None."""
    if len(text) <= MAX_QUESTION_CHARACTERS:
        return None
    return f"{called} has {len(text):,} characters, and the limit is {MAX_QUESTION_CHARACTERS:,}."


def parsed_in_chunks(texts: Sequence[str], progress: Progress) -> Iterator[list[Parse]]:
    """`parse_texts` a chunk at a time, in worker processes if there are many texts."""
    ranges = chunks_of(len(texts), [len(text) for text in texts])
    chunks = [texts[rows.start : rows.stop] for rows in ranges]
    return parallel_map(parse_texts, chunks, list(map(len, chunks)), "Parsing", progress)


def with_units(parses: Sequence[Parse], units: Sequence[LexicalUnit]) -> list[Parse]:
    """Each parse without the frames that are stopped, and with those of the added units.

    The parser finds the roles of each added frame. All the other frames stay as they are.
    """
    if not (parses and units):
        return list(parses)
    from dqi_core.parser.frame_parser import load_parser

    parses = [replace(parse, reading=parse.reading or read_text(parse.text)) for parse in parses]
    own = [units_in(parse.text, units) for parse in parses]
    targets = [_targets(parse, found) for parse, found in zip(parses, own, strict=True)]
    added = load_parser(parser_folder()).frames_at(parses, targets)
    return list(map(_changed, parses, own, added))


def with_learnt_words(parses: Sequence[Parse], words: Sequence[LearntWord]) -> list[Parse]:
    """Our parser's parses as a parser that has learnt those words makes them."""
    if not (parses and words):
        return list(parses)
    from dqi_core.parser.learnt_senses import with_senses

    return with_senses(parses, [units_in(parse.text, words) for parse in parses])


def _questions_with(pairs: pd.DataFrame, units: Sequence[LexicalUnit | LearntWord]) -> list[str]:
    """The questions of a large table that may have any of the units, found in one pass."""
    if not units:
        return []
    finder = WholeWords(form for unit in units for form in unit.longest_word)
    questions = pd.concat([pairs["question1"], pairs["question2"]])
    return list(questions[finder.in_each(pa.array(questions, pa.large_string()))].unique())


def _targets(parse: Parse, units: Sequence[LexicalUnit]) -> dict[tuple[int, ...], LexicalUnit]:
    """Where the added units occur. Of two that share a word, the longer wins."""
    assert parse.reading is not None
    targets: dict[tuple[int, ...], LexicalUnit] = {}
    for unit in sorted(units, key=lambda unit: -len(unit.forms)):
        for words in () if unit.stopped else unit.occurrences(parse.reading):
            if all(set(words).isdisjoint(taken) for taken in targets):
                targets[words] = unit
    return targets


def _changed(parse: Parse, units: Sequence[LexicalUnit], added: list[Frame]) -> Parse:
    taken = [span for frame in added for span in frame.target]

    def stays(frame: Frame) -> bool:
        replaced = any(span.overlaps(other) for span in frame.target for other in taken)
        stopped = any(unit.stops(frame, parse) for unit in units)
        return frame.kind == "entity" or not (replaced or stopped)

    kept = list(filter(stays, parse.frames))
    if not added and len(kept) == len(parse.frames):
        return parse
    frames = tuple(sorted([*added, *kept], key=lambda frame: frame.target[0]))
    return replace(parse, frames=frames, made_by=parse.made_by + WITH_UNITS)
