"""Frame A on one side against frame B on the other, over a whole data set."""

from collections.abc import Mapping
from itertools import chain

import pandas as pd

from dqi_core.analysis.concordance import commonest
from dqi_core.analysis.frame_matches import tally, with_pairs
from dqi_core.frames.lexicon import Lexicon
from dqi_core.frames.parse import Parse
from dqi_core.matching.alternation import alternations

KEY = ["frame_a", "frame_b"]


def alternation_rows(
    pairs: pd.DataFrame, parses: Mapping[str, Parse], lexicon: Lexicon
) -> pd.DataFrame:
    """A row for each alternation of each pair, its two frames in alphabetical order."""
    rows = []
    for index, first, second in pairs[["question1", "question2"]].itertuples():
        for found in alternations(parses[first], parses[second], lexicon):
            found = found if found.frames[0] < found.frames[1] else found.flipped()
            shifts = [f"{a} → {b}" for a, b in found.shifts]
            rows.append(
                (index, *found.frames, " / ".join(found.words), shifts, found.relation or "")
            )
    return with_pairs(
        pd.DataFrame(rows, columns=["pair", *KEY, "words", "shifts", "relation"]), pairs
    )


def alternation_table(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each two frames, the most distinct questions first."""
    groups = rows.groupby(KEY)
    table = tally(rows, KEY).assign(
        words=groups["words"].agg(commonest),
        shifts=groups["shifts"].agg(lambda shifts: commonest(chain.from_iterable(shifts))),
        relation=groups["relation"].first(),
    )
    return table.sort_values(["questions", "pairs"], ascending=False).reset_index()
