"""A comparison as HTML: the verdict, the roles, bars, attention and word importance."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from dqi_core.comparison.compare import Comparison, model_titles, scores_of
from dqi_core.drawing.frame_layout import coloured_pairs, is_folded
from dqi_core.drawing.html import render
from dqi_core.drawing.palette import LABEL_COLOURS, MATCH_COLOURS
from dqi_core.drawing.symbols import marked_name
from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.frames.parse import Parse
from dqi_core.matching.alignment.pairing import align
from dqi_core.matching.alignment.result import Alignment, FramePair, Link, State
from dqi_core.matching.vectors import Match
from dqi_core.models.interfaces import Attention

_MOST_WORDS = 60


class Row(NamedTuple):
    """One line of the table of roles."""

    name: str
    sides: tuple[str, ...]
    state: State


def verdict(comparison: Comparison, *, own_threshold: bool = False) -> str:
    """The heading, and both models on a scale. `own_threshold` says that the user chose it."""
    scores = scores_of(comparison)
    return render("verdict", comparison=comparison, scores=scores, own_threshold=own_threshold)


def role_table(first: Parse, second: Parse, *, brief: bool = True) -> str:
    """Each pair of frames with its roles side by side, and then what else differs.

    brief: Leave out the frames of prepositions.
    """
    groups = [
        (_names(pair, first, second), _relation(pair), colour, _rows(pair))
        for pair, _, colour in coloured_pairs(first, second)
        if not (brief and is_folded(pair))
    ]
    return render("aligned", groups=groups, others=_other_rows(align(first, second)))


def _names(pair: FramePair, *parses: Parse) -> list[str]:
    frames = (
        "No frame" if target.index is None else marked_name(parse.frames[target.index])
        for target, parse in zip(pair.targets, parses, strict=True)
        if target
    )
    return list(dict.fromkeys(frames))


def _relation(pair: FramePair) -> str:
    """Why two predicates that evoke different frames are paired."""
    frames = [target.frame for target in pair.targets if target and target.frame]
    if pair.link is Link.PERSPECTIVE:
        through = f" ({pair.through})" if pair.through else ""
        return f"One situation from its two sides{through}"
    if pair.link is Link.RELATED_FRAME:
        related = len(frames) == 2 and bundled_lexicon().relation(*frames)
        return related or "Related frames"
    if pair.link is Link.UNRELATED:
        return "Unrelated, but each is its question's main predicate"
    return "" if frames else "The roles come from the syntax"


def _rows(pair: FramePair) -> list[Row]:
    targets = Row("target", tuple(t.text if t else "" for t in pair.targets), pair.words)
    return [targets] + [
        Row(role.name, tuple(f.text if f else "" for f in role.fillers), role.state)
        for role in pair.roles
    ]


def _other_rows(alignment: Alignment) -> list[Row]:
    texts = {"Asks for": alignment.asks_for, "Tense": alignment.tense}
    words = {"Negation": alignment.negation, "Numbers": alignment.numbers}
    words |= {"Names": alignment.names, "Words with no match": alignment.unmatched}
    rows = [Row(name, contrast.values, contrast.state) for name, contrast in texts.items()]
    rows += [Row(name, tuple(map(", ".join, c.values)), c.state) for name, c in words.items()]
    return [row for row in rows if row.state is not State.SAME]


def vector_bars(table: pd.DataFrame, bias: float) -> str:
    """Draw a `Vector.table` as HTML, with a bar for each value."""
    colours = (MATCH_COLOURS[Match(match)] for match in table["match"])
    return _bars(table.drop(columns="match"), colours, "{:.3g}", (-1, 1 + bias))


def influence_bars(influences: pd.DataFrame) -> str:
    """Draw each influence's log-odds as an HTML bar, to the right if it favours duplicate."""
    values = influences["log-odds"]
    colours = (LABEL_COLOURS["duplicate" if value > 0 else "not duplicate"] for value in values)
    reach = max([0.1, *values.abs()])
    return _bars(influences, colours, "{:+.2f}", (-reach, reach), "← not duplicate · duplicate →")


def _bars(
    table: pd.DataFrame,
    colours: Iterable[str],
    pattern: str,
    scale: tuple[float, float],
    ends: str = "",
) -> str:
    """The last column has the values."""
    low, high = scale

    def percent(length: float) -> float:
        return round(100 * length / (high - low), 1)

    rows = []
    for (*texts, value), colour in zip(table.itertuples(index=False), colours, strict=True):
        number = pattern.format(round(value, 2)).replace("-", "−")
        rows.append((texts, number, percent(min(value, 0) - low), percent(abs(value)), colour))
    return render("bars", columns=table.columns, rows=rows, zero=percent(-low), ends=ends)


def attention_grid(attention: Attention) -> str:
    """Draw attention as an HTML grid, with the first question down and the second across."""
    first, second = (words[:_MOST_WORDS] for words in attention.words)
    grid = attention.grid[:_MOST_WORDS, :_MOST_WORDS]
    shares = (grid - grid.min()) / (grid.max() - grid.min() or 1) if grid.size else grid
    weights = [side[:_MOST_WORDS].tolist() for side in attention.weights]
    return render("attention", first=first, second=second, grid=shares.tolist(), weights=weights)


def marked_importance(importance: pd.DataFrame, comparison: Comparison) -> str:
    """Each live model's questions, with every word tinted by what it adds to the probability."""

    def words(side: int, column: str) -> list[tuple[str, float, str]]:
        rows = importance.loc[importance["side"] == side + 1, ["span", column]]
        return [
            (
                span.of(comparison.parses[side].text),
                change,
                LABEL_COLOURS["duplicate" if change > 0 else "not duplicate"],
            )
            for span, change in rows.itertuples(index=False)
        ]

    titles = model_titles(comparison).items()
    live = {title: column for column, title in titles if importance[column].notna().all()}
    return render("importance", models={n: [words(0, c), words(1, c)] for n, c in live.items()})
