"""What the weight α does to accuracy and to single pairs, and how another model compares."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st
from plotly.graph_objects import Figure

from dqi_core.base.wording import count
from dqi_core.drawing.palette import SLOT_COLOURS
from dqi_core.evaluation import ensemble
from dqi_core.evaluation.charts import alpha_curve, alpha_marker, score_scatter
from dqi_core.evaluation.ensemble import CELLS, better_model, scatter_cells, slot_titles
from dqi_core.pairs.labels import LABEL_NAMES
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import SLOTS, ScoredPairs
from dqi_core.pipeline.selection import Selection
from pages.parts.shell import controls, url
from pages.parts.shell.selection import current_pipeline, page_heading, scope, view_switch
from pages.parts.versus import VERSUS_VIEW, versus_panel
from pages.parts.widgets.charts import Point, clickable_chart
from pages.parts.widgets.components import ask_to_reveal, revealed_heading
from pages.parts.widgets.pair_list import pair_list
from pages.parts.widgets.scores import (
    alpha_sweep,
    current_scores,
    evaluator,
    offer_best_on_dev,
    ready_scores,
    show_cautions,
)
from pages.parts.widgets.text import attempt, figures, plain_text

_CELLS = {
    "True positives": (1, 1),
    "False negatives": (1, 0),
    "False positives": (0, 1),
    "True negatives": (0, 0),
}
_REGION_EDGES = "left", "right", "bottom", "top"
_FIXED, _BROKEN = "Fixed by the blend", "Broken by the blend"

_NEURAL_ONLY, _GBDT_ONLY = "Only the neural model is right", "Only the frame model is right"


@st.fragment  # moving α then leaves the sidebar alone
@attempt()
def _page() -> None:
    selection = page_heading(
        "Ensemble", "Two models that make different mistakes can beat either one."
    )
    scored = current_scores(selection, need_labels=True)

    alone = current_pipeline().alone
    view = VERSUS_VIEW if alone else view_switch(["The blend", "Side by side", VERSUS_VIEW])
    if view != VERSUS_VIEW:
        _accuracies(scored, selection)
    show_cautions(selection)
    if view == VERSUS_VIEW:
        versus_panel(selection, scored)
    elif view == "Side by side":
        _side_by_side(scored, current_pipeline())
    else:
        left, right = st.columns([4, 3], gap="large")
        with left:
            _accuracy_against_alpha(scored, selection)
        with right:
            _confusion_matrix(scored)
        _changed_pairs(scored)


def _accuracies(scored: ScoredPairs, selection: Selection) -> None:
    """Show the accuracy of each model and of the ensemble, with 95% intervals."""
    items, resampler = [], evaluator(selection).diagnoser.resampler
    for slot, name in slot_titles(current_pipeline()).items():
        right = resampler.share(scored.right(SLOTS[slot]))
        title = f"{name} at α = {scored.alpha:.2f}" if name == "Ensemble" else name
        interval = f"95% interval {right.low:.1%} to {right.high:.1%}"
        items.append((title, f"{right.value:.2%}", interval, SLOT_COLOURS[slot]))
    figures(items)
    plain_text(
        f"Accuracy on {count(len(scored.labelled), 'labelled pair')} in {scope(selection)}.",
        "faint",
    )


def _accuracy_against_alpha(scored: ScoredPairs, selection: Selection) -> None:
    """Chart accuracy against α, and offer the α that is best on dev."""
    st.subheader("Accuracy against α (the paper's Figure 4)", anchor=False)
    chart = st.container(key="marked-chart-alpha")
    on_dev = replace(selection, split="dev")
    dev = scored if selection == on_dev else ready_scores(on_dev, key="dev")
    sweeps, best = {selection.split: alpha_sweep(selection)}, None
    if len(dev.labelled):
        sweeps["dev"] = alpha_sweep(on_dev)
        best = ensemble.best_alpha(sweeps["dev"])
        offer_best_on_dev(
            f"α = {best:.2f}",
            partial(_set_alpha, best),
            len(dev.labelled),
            accuracy=sweeps["dev"].max(),
            accuracy_now=dev.right("p").mean(),
        )
    else:
        st.caption("The dev split has no labelled pairs, so there is no best α to mark.")
    figure = _curve(tuple((split, tuple(sweep)) for split, sweep in sweeps.items()), best)
    with chart:
        clickable_chart(figure, "alpha", lambda points: _set_alpha(points[0]["x"]))
        st.html(alpha_marker(sweeps, scored.alpha))


def _confusion_matrix(scored: ScoredPairs) -> None:
    """Show the confusion matrix, as buttons that list each cell's pairs."""
    st.subheader("Confusion matrix", anchor=False)
    counts = ensemble.confusion(scored)
    cell_names = {cell: name for name, cell in _CELLS.items()}
    with st.container(key="confusion"):
        for column, prediction in zip(st.columns([2, 3, 3])[1:], (1, 0), strict=True):
            column.caption(f"Predicted {LABEL_NAMES[prediction]}", text_alignment="center")
        for label in (1, 0):
            title, *cells = st.columns([2, 3, 3], vertical_alignment="center")
            title.caption(f"Labelled {LABEL_NAMES[label]}")
            for cell, prediction in zip(cells, (1, 0), strict=True):
                name = cell_names[label, prediction]
                cell.button(
                    f"**{counts[label][prediction]:,}** {name.lower()}",
                    key=f"{'right' if label == prediction else 'wrong'}_{label}",
                    width="stretch",
                    type="primary" if url.get("listed") == name else "secondary",
                    on_click=_list,
                    args=(name,),
                )
    st.caption("Click a cell to list its pairs.")


def _changed_pairs(scored: ScoredPairs) -> None:
    """List the pairs that the blend fixes or breaks, or those in a confusion matrix cell."""
    cell = url.get("listed")
    revealed_heading(cell if cell in _CELLS else "What the blend fixes and breaks")
    names = {"gbdt": "the frame model", "neural": "the neural model"}
    changes = {s: ensemble.fixed_and_broken(scored, SLOTS[s]) for s in ("neural", "gbdt")}
    effects = (
        f"Against {names[slot]} alone, the blend fixes {fixed.sum():,} and breaks {broken.sum():,}."
        for slot, (fixed, broken) in changes.items()
    )
    plain_text("" if cell in _CELLS else " ".join(effects))
    left, right, _ = st.columns([2, 2, 3])
    with left:
        listed = controls.select("List", "listed", [_FIXED, _BROKEN, *_CELLS])
    with right:
        alone = controls.select(
            "Against",
            "against",
            list(changes),
            format_func=lambda slot: f"{names[slot]} alone",
            disabled=listed in _CELLS,
        )
    if listed in _CELLS:
        label, prediction = _CELLS[listed]
        labelled = scored.labelled
        pairs = labelled[(labelled["label"] == label) & (labelled["prediction"] == prediction)]
    else:
        pairs = scored.labelled[changes[alone][listed == _BROKEN]]
    pair_list(pairs, listed.lower().replace(" ", "-"))


@st.cache_resource(max_entries=16, show_spinner=False)
def _curve(sweeps: tuple[tuple[str, tuple[float, ...]], ...], best: float | None) -> Figure:
    return alpha_curve({s: pd.Series(y, ensemble.ALPHAS) for s, y in sweeps}, dev_best=best)


def _list(cell: str) -> None:
    url.put(listed=cell)
    ask_to_reveal()


def _set_alpha(alpha: float) -> None:
    url.put(alpha=round(alpha, 2))


def _side_by_side(scored: ScoredPairs, pipeline: Pipeline) -> None:
    """Plot one model's scores against the other's, and list the pairs that are selected."""
    plain_text(better_model(scored, pipeline), "lead")
    st.caption(
        "A mark stands for the pairs of one label near it. Above the line they are called "
        "duplicates, and it turns as α moves. Click a mark to list its pairs. "
        "Slices compares the two models on each slice."
    )
    titles = slot_titles(pipeline)
    names = titles["gbdt"], titles["neural"]
    figure = score_scatter(scored.ready, names, alpha=scored.alpha, threshold=scored.threshold)
    if box := controls.toggle(
        "Drag a box instead of clicking", "box"
    ):  # a chart takes one or the other
        figure.update_layout(dragmode="select").update_xaxes(fixedrange=False)
        figure.update_yaxes(fixedrange=False)
    mode = "box" if box else "points"
    clickable_chart(
        figure, "scatter", partial(_choose_region, figure), selection_mode=mode, width=900
    )
    if (inside := _in_chosen_region(scored.ready)) is not None:
        revealed_heading("The pairs that you chose")
        clear = partial(url.put, **dict.fromkeys([*_REGION_EDGES, "marks"]))
        st.button("Clear the choice", on_click=clear, type="tertiary")
        pair_list(inside, "region")
        return
    who = controls.switch("List", "only_right", [_NEURAL_ONLY, _GBDT_ONLY], _NEURAL_ONLY)
    gbdt, neural = scored.right("p_gbdt"), scored.right("p_neural")
    pair_list(scored.labelled[(gbdt != neural) & (neural == (who == _NEURAL_ONLY))], "one-is-right")


def _choose_region(figure: Figure, points: list[Point]) -> None:
    """Put in the view the smallest box of cells that has these marks, and their labels."""
    xs, ys = ([int(point[axis] * CELLS) for point in points] for axis in "xy")
    labels = sorted({figure.data[point["curve_number"]].name for point in points})
    url.put(left=min(xs), right=max(xs), bottom=min(ys), top=max(ys), marks=labels)
    ask_to_reveal()


def _in_chosen_region(pairs: pd.DataFrame) -> pd.DataFrame | None:
    left, right, bottom, top = (url.number(edge, 0, CELLS) for edge in _REGION_EDGES)
    if left is None or right is None or bottom is None or top is None:
        return None
    x, y, label = (column for _, column in scatter_cells(pairs).items())
    inside = x.between(left, right) & y.between(bottom, top) & label.isin(url.get_all("marks"))
    return pairs[inside.to_numpy()]


_page()
