"""The data set, the models and α: chosen once, kept in the URL, and the same on every page."""

from dataclasses import replace

import streamlit as st

from dqi_core.base.defaults import ALPHA, GBDT, NEURAL
from dqi_core.pairs.split import SPLITS
from dqi_core.workflows.catalogue import model_card, model_names
from dqi_core.workflows.datasets import dataset_info, dataset_names, usual_split
from dqi_core.workflows.parsing import has_imported_parses
from dqi_core.workflows.selection import ALL, EXAMPLES, Selection
from pages.parts.text import count, say

_GETTING_DATA = """
The examples are for exploring. For Quora's 404,290 real pairs (non-commercial use), run this in
a terminal, then reload:
```
dqi download quora
```
For your own CSV, Excel, JSON or Parquet file:
```
dqi import pairs.csv --name mine
```
In a clone of the repository, the command is `.venv/bin/dqi`.
"""


def sidebar() -> None:
    data = st.selectbox(
        "Data set", dataset_names(), key="data", bind="query-params", on_change=_reset_split
    )
    info, splits = dataset_info(data), [ALL, *SPLITS]
    split = st.selectbox(
        "Split", splits, splits.index(usual_split(data)), key="split", bind="query-params"
    )
    size = info.splits.get(split, sum(info.splits.values()))
    say(f"{count(size, 'pair')}: {info.source}", "faint")
    with st.popover("Get real pairs", icon=":material/download:", width="stretch"):
        st.markdown(_GETTING_DATA)

    parses = "imported"
    if has_imported_parses(data):
        parses = st.selectbox("Parses", [parses, "our parser"], key="parses", bind="query-params")
    gbdt = _model("Frame model, $P^G$", "gbdt", GBDT)
    neural = _model("Neural model, $P^N$", "neural", NEURAL)
    st.session_state["selection"] = Selection(
        data, split, gbdt, neural, imported_parses=parses == "imported"
    )


def selection_without_alpha() -> Selection:
    selection: Selection = st.session_state["selection"]
    return selection


def carry_alpha_to(page: str) -> None:
    """Each page draws a slider of its own, which would otherwise start again from the default."""
    if st.session_state.setdefault("page", page) != page and "last_alpha" in st.session_state:
        st.session_state["alpha"] = st.session_state["last_alpha"]
    st.session_state["page"] = page


def alpha_slider() -> float:
    alpha = st.session_state["last_alpha"] = st.slider(
        "α, the neural model's weight",
        0.0,
        1.0,
        ALPHA,
        0.01,
        key="alpha",
        bind="query-params",
        help="$P = α·P^N + (1 − α)·P^G$. A pair counts as a duplicate when $P > 0.5$.",
    )
    return alpha


def page_heading(title: str, about: str) -> Selection:
    """The page's title, with α beside it."""
    left, right = st.columns([5, 2], gap="large", vertical_alignment="center")
    with left:
        st.title(title, anchor=False)
        st.caption(about)
    with right:
        return replace(selection_without_alpha(), alpha=alpha_slider())


def slot_names(selection: Selection) -> dict[str, str]:
    return {"gbdt": selection.gbdt, "neural": selection.neural, "ensemble": "ensemble"}


def scope(selection: Selection) -> str:
    """Names the pairs that a figure is about."""
    data = "the model-labelled examples" if selection.data == EXAMPLES else selection.data
    return f"all of {data}" if selection.split == ALL else f"the {selection.split} split of {data}"


def _model(label: str, key: str, default: str) -> str:
    names = model_names()
    name = st.selectbox(label, names, names.index(default), key=key, bind="query-params")
    card = model_card(name)
    accuracy = card.scores["dev"]["accuracy"]
    say(f"{card.data.train_pairs:,} {card.data.name} pairs, dev {accuracy:.1%}", "faint")
    return name


def _reset_split() -> None:
    st.session_state["split"] = usual_split(st.session_state["data"])
