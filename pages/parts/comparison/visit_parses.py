"""On a read-only server, a visitor's corrections last for the visit, and nobody else sees them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import streamlit as st

from dqi_core.frames.parse import Parse
from dqi_core.workspace.corrections import CHECKED, CORRECTED


class Corrections(Protocol):
    """What the parse editor needs of a store of corrections, such as `workspace.corrections`."""

    def corrected_parses(self) -> dict[str, Parse]: ...
    def correct(self, shown: Parse, edited: Parse, who: str, *, checked: bool = False) -> None: ...
    def revert(self, text: str) -> None: ...
    def step_back(self, text: str) -> None: ...
    def has_history(self, text: str) -> bool: ...
    def last_corrected(self, texts: Sequence[str]) -> str | None: ...


class VisitCorrections:
    """Corrections to parses that last for one visit, and are not stored in the workspace."""

    @property
    def _history(self) -> dict[str, list[Parse | None]]:
        history: dict[str, list[Parse | None]] = st.session_state.setdefault("visit_parses", {})
        return history

    def corrected_parses(self) -> dict[str, Parse]:
        return {text: last for text, past in self._history.items() if past and (last := past[-1])}

    def correct(self, shown: Parse, edited: Parse, who: str, *, checked: bool = False) -> None:
        signed = replace(edited, made_by=(CHECKED if checked else CORRECTED) + who)
        self._history[shown.text] = [*self._history.pop(shown.text, []), signed]  # now the last

    def revert(self, text: str) -> None:
        self._history[text].append(None)

    def step_back(self, text: str) -> None:
        self._history[text].pop()

    def has_history(self, text: str) -> bool:
        return bool(self._history.get(text))

    def last_corrected(self, texts: Sequence[str]) -> str | None:
        return next((text for text in reversed(self._history) if text in texts), None)
