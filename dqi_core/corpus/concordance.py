"""A frame's uses in a data set, and the words that evoke none."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from dqi_core.frames.parse import Frame
from dqi_core.frames.tokens import fold


class Use(NamedTuple):
    """One occurrence of a frame, with the question that it occurs in."""

    text: str
    frame: Frame

    def fillers(self) -> dict[str, str]:
        """The words that fill each of the frame's elements."""
        pieces = defaultdict(list)
        for element in self.frame.elements:
            pieces[element.name].append(element.of(self.text))
        return {name: " … ".join(found) for name, found in pieces.items()}


class FrameUses:
    """All the uses of one frame. A question counts once, however many pairs it is in."""

    def __init__(self, uses: Iterable[Use]) -> None:
        self.uses = list(uses)
        self.questions = len({use.text for use in self.uses})
        self.units = Counter(f.lexical_unit or f.target_text(text) for text, f in self.uses)
        fillers = defaultdict[str, Counter[str]](Counter)
        for use in self.uses:
            for name, filler in use.fillers().items():
                fillers[name][fold(filler)] += 1
        self.fillers = dict(sorted(fillers.items(), key=lambda item: -item[1].total()))

    def concordance(self) -> pd.DataFrame:
        """A row for each use, with a column for each element."""
        return pd.DataFrame(
            {
                "question": use.text,
                "target": use.frame.target_text(use.text),
                "lexical unit": use.frame.lexical_unit,
                "confidence": use.frame.confidence,
                **use.fillers(),
            }
            for use in self.uses
        )


def frameless_words(words: pd.DataFrame) -> pd.DataFrame:
    """For each lemma, the questions in which it is in no target, and those in which it is.

    A lemma is written as a lexical unit would be, with its part of speech: antibiotic.n.
    """
    columns = ["lemma", "suffix"]
    by_question = words.groupby([*columns, "question"])["evokes"].any()
    evokes = by_question.groupby(columns).agg(["sum", "size"])
    counts = {"evokes no frame in": evokes["size"] - evokes["sum"], "evokes one in": evokes["sum"]}
    table = pd.DataFrame(counts).reset_index().astype(dict.fromkeys(columns, str))
    names = table.pop("lemma") + ("." + table.pop("suffix")).replace(".", "")
    table.insert(0, "word", names)
    table = table[table["evokes no frame in"] > 0]
    return table.sort_values("evokes no frame in", ascending=False, kind="stable")


def without_function_words(words: pd.DataFrame) -> pd.DataFrame:
    """Those rows of `frameless_words` that are nouns, verbs, adjectives or adverbs with content."""
    from spacy.lang.en.stop_words import STOP_WORDS

    lemmas = words["word"].str.extract(r"(.+)\.(?:n|v|a|adv)$", expand=False)
    return words[lemmas.notna() & ~lemmas.isin(STOP_WORDS)]
