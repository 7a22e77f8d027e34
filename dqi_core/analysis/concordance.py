"""A frame's uses in a data set, and the words that evoke none."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from dqi_core.frames.parse import Frame, Parse
from dqi_core.frames.tokens import fold
from dqi_core.matching.words import matching_words


class Use(NamedTuple):
    text: str
    frame: Frame

    def fillers(self) -> dict[str, str]:
        pieces = defaultdict(list)
        for element in self.frame.elements:
            pieces[element.name].append(element.of(self.text))
        return {name: " … ".join(found) for name, found in pieces.items()}


def uses_by_frame(parses: Iterable[Parse]) -> dict[str, list[Use]]:
    """The commonest frame first. A question counts once, however many pairs it is in."""
    uses = defaultdict(list)
    for parse in parses:
        for frame in parse.frames:
            uses[frame.frame].append(Use(parse.text, frame))
    return dict(sorted(uses.items(), key=lambda item: -len(item[1])))


def concordance(uses: Iterable[Use]) -> pd.DataFrame:
    """A row for each use, with a column for each element."""
    return pd.DataFrame(
        {
            "question": use.text,
            "target": use.frame.target_text(use.text),
            "lexical unit": use.frame.lexical_unit,
            "confidence": use.frame.confidence,
            **use.fillers(),
        }
        for use in uses
    )


def commonest_fillers(uses: Iterable[Use]) -> dict[str, Counter[str]]:
    fillers = defaultdict[str, Counter[str]](Counter)
    for use in uses:
        for name, filler in use.fillers().items():
            fillers[name][fold(filler)] += 1
    return dict(sorted(fillers.items(), key=lambda item: -item[1].total()))


def frameless_words(parses: Iterable[Parse]) -> pd.DataFrame:
    """For each word, the questions in which it is in no target, and those in which it is."""
    without, evoking = Counter[str](), Counter[str]()
    for parse in parses:
        targets = [span for frame in parse.frames for span in frame.target]
        words = matching_words(parse)
        inside = {word.text for word in words if any(map(word.span.overlaps, targets))}
        evoking.update(inside)
        without.update(sorted({word.text for word in words} - inside))
    rows = [(word, count, evoking[word]) for word, count in without.most_common()]
    return pd.DataFrame(rows, columns=["word", "evokes no frame in", "evokes one in"])


def commonest(items: Iterable[str], most: int = 5) -> str:
    return ", ".join(f"{item} ({count})" for item, count in Counter(items).most_common(most))


def function_words() -> set[str]:
    from spacy.lang.en.stop_words import STOP_WORDS

    return STOP_WORDS
