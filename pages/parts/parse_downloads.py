"""Downloading parses in the formats of other programs."""

from collections.abc import Callable, Iterable
from functools import partial

import pandas as pd
import streamlit as st

from dqi_core.base.wording import count
from dqi_core.frames.parse import Parse
from dqi_core.pipeline.parse_files import PARSE_WRITERS, parses_of
from dqi_core.workspace.datasets import questions_in
from pages.parts.shell.selection import current_pipeline

_FORMATS = {".conll": "open-sesame's CoNLL", ".xml": "FrameNet's XML", ".jsonl": "JSON Lines"}
_MOST_PAIRS = 15_000  # a download is held in memory


def parse_downloads(
    parses: Callable[[], Iterable[Parse]],
    key: str,
    *,
    of: str = "Of both questions",
    refusal: str = "",
) -> None:
    """A menu with a button for each format. `parses` is called only on a click."""

    def content(suffix: str) -> str:
        return "".join(PARSE_WRITERS[suffix](parses()))

    about = refusal or f"{of}, with corrections and the data set's own lexical units"
    with st.popover("Parses", icon=":material/download:", disabled=bool(refusal), help=about):
        for suffix, title in _FORMATS.items():
            st.download_button(
                title,
                partial(content, suffix),
                f"parses{suffix}",
                key=f"parses_{key}{suffix}",
                on_click="ignore",
                type="tertiary",
            )


def pair_parse_downloads(pairs: pd.DataFrame, key: str) -> None:
    """Draw `parse_downloads` for the questions of some pairs that are parsed already."""
    source = current_pipeline().corrected_source

    def parses() -> Iterable[Parse]:
        return parses_of(list(dict.fromkeys(questions_in(pairs))), source)

    refusal = f"For 1 to {_MOST_PAIRS:,} pairs. `dqi export-parses` writes any number."
    of = f"Of the {count(len(pairs), 'pair')} in view"
    parse_downloads(parses, key, of=of, refusal="" if 0 < len(pairs) <= _MOST_PAIRS else refusal)
