"""The models: their cards, training new ones, adding your own, and the papers' tables."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from dqi_core import jobs
from dqi_core.drawing.html import render
from dqi_core.jobs import Job
from dqi_core.pipeline.metrics import wilson
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import Selection
from dqi_core.training import model_charts
from dqi_core.training.model_charts import learning_curve
from dqi_core.training.reproduction.results import Table, about, table_cells
from dqi_core.training.reproduction.run import stored_reproductions
from dqi_core.training.reproduction.studies import STUDIES
from dqi_core.workspace import catalogue
from dqi_core.workspace.catalogue import (
    kind_settings,
    kind_summary,
    model_card,
    model_kinds,
    model_origin,
)
from dqi_core.workspace.datasets import EXAMPLES
from dqi_core.workspace.housekeeping import MODEL, own_names
from pages.parts.predictions import predictions_form
from pages.parts.shell import controls, url
from pages.parts.shell.selection import (
    current_pipeline,
    current_selection,
    page_title,
    view_switch,
)
from pages.parts.widgets.housekeeping import removed_things, rename_and_remove
from pages.parts.widgets.jobs import job_card
from pages.parts.widgets.tables import chosen_row, data_table, export, percent
from pages.parts.widgets.text import advise, attempt, plain_text

_COLUMNS = {
    "dev": percent("Dev accuracy"),
    "dev_n": st.column_config.NumberColumn("Dev pairs", format="localized"),
    "test": percent("Test accuracy"),
    "test_n": st.column_config.NumberColumn("Test pairs", format="localized"),
    "log_loss": st.column_config.NumberColumn("Test log loss", format="%.3f"),
}

# Only fixed choices: a page never takes a path or an address.
_CHOICES: dict[str, list[object]] = {
    "frame_embeddings": [False, True],
    "vectors": ["en_core_web_lg", "en_core_web_md", "random"],
    "layers": [3, 1],
    "dense_layers": [2, 1],
    "classifier": ["forest", "svm", "adaboost"],
    **{part: [True, False] for part in ("frames", "na_frame", "roles", "counts")},
}

_OURS = "As measured for the manual"


def _model_cards() -> None:
    """A table of the models, and the card of the one that was clicked."""
    cards, faults = catalogue.model_cards()
    rows = [
        {
            "Model": name,
            "Kind": card.kind,
            **{
                split + ending: card.scores.get(split, {}).get(measure)
                for split in ("dev", "test")
                for ending, measure in (("", "accuracy"), ("_n", "n"))
            },
            "log_loss": card.scores.get("test", {}).get("log_loss"),
            "Training": card.training_summary,
            "From": model_origin(name),  # last, since it can be long enough to hide the figures
        }
        for name, card in cards.items()
    ]
    table = pd.DataFrame(rows).astype(dict.fromkeys(_COLUMNS, float))
    table = table.sort_values("dev", ascending=False, kind="stable")
    clicked = data_table(table, "models", columns=_COLUMNS, on_click="Click a model for its card.")
    _card(chosen_row("card", table["Model"].tolist(), clicked))
    for name, fault in faults.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            plain_text(fault, "error")
            rename_and_remove(MODEL, name)
    removed_things(MODEL)


def _scores(scores: Mapping[str, Mapping[str, float]]) -> pd.DataFrame:
    """Each set of figures, with the number of pairs behind it and what so few leave open."""
    rows = []
    for title, found in scores.items():
        n, accuracy = found["n"], found["accuracy"]
        low, high = wilson(accuracy * n, n)
        rows.append((title, f"{n:,.0f}", f"{accuracy:.1%}", f"{low:.1%} to {high:.1%}"))
    return pd.DataFrame(rows, columns=["figures", "pairs", "accuracy", "95% interval"])


def _card(name: str) -> None:
    card = model_card(name)
    with st.container(horizontal=True, vertical_alignment="center"):
        plain_text(name, "heading")
        for label, slot in (("Use as $P^G$", "gbdt"), ("Use as $P^N$", "neural")):
            if st.button(label):
                url.go_to("ensemble", model=None, **{slot: name})
        if st.button("Use alone"):
            url.go_to("errors", model=name)
        if name in own_names(MODEL):
            rename_and_remove(MODEL, name)
    plain_text(kind_summary(card.kind))
    left, right = st.columns([3, 2], gap="large")
    with left:
        if card.scores:
            st.html(render("table", table=_scores(card.scores)))
        if card.dev_curve:
            st.altair_chart(learning_curve(card.dev_curve), width="stretch")
        for line in card.licences:
            plain_text(line, "faint")
    settings = {**card.settings, "threshold": card.threshold}
    table = pd.DataFrame({"setting": list(settings), "value": list(map(str, settings.values()))})
    right.container(height=320, border=False).html(render("table", table=table))


def _training_form(selection: Selection) -> None:
    """Show the form that starts training a model on the chosen data set."""
    with st.container(horizontal=True):
        kind = controls.select("Kind", "trained_kind", model_kinds(), width=220)
        url.reset_on_change("trained_name", (kind, selection.data))
        suggestion = f"{kind}-{selection.data.removesuffix(' (collection)')}"[:60]
        name = controls.text("Name", "trained_name", suggestion, width=260)
        defaults = kind_settings(kind)
        chosen = {
            setting: controls.select(
                setting.replace("_", " ").capitalize(), f"set_{setting}", options, width=170
            )
            for setting, options in _CHOICES.items()
            if setting in defaults
        }
        if "max_minutes" in defaults:
            limit = controls.number_or_none(
                "Minutes at most", "minutes", (0.1, 1e6), 1.0, format="%g", width=170
            )
            chosen |= {"max_minutes": limit} if limit else {}
    if selection.data == EXAMPLES:
        plain_text(kind_summary(kind))
        plain_text("To train it, choose real pairs in the sidebar, or add some on Data.", "note")
        return
    plain_text(
        f"{kind_summary(kind)} It learns from the train split of {selection.data}, with the "
        f"{selection.labels} labels, and is checked on dev."
    )
    taken = name in own_names(MODEL)
    replacing = taken and st.checkbox("Replace the model of that name")
    if st.button("Start training", type="primary"):
        assignments = tuple(f"{k}={v}" for k, v in chosen.items() if v != defaults[k])
        job = Job(
            task="train",
            selection=Selection(selection.data, labels=selection.labels),
            pipeline=Pipeline(
                data=selection.data, imported_parses=current_pipeline().imported_parses
            ),
            kind=kind,
            name=name,
            assignments=assignments,
            replace=replacing,
        )
        with attempt():
            jobs.start(job)


def _trainings() -> None:
    """Show a card for each training job."""
    for job in (job for job in jobs.all_jobs() if job.task == "train"):
        title = f"{job.name}: {job.kind} on {job.selection.data}"
        job_card(job, title, when_done="Done. The model is under Cards, and in the sidebar.")


def _reproductions() -> None:
    """Show the tables and charts of a chosen paper, from our run or one of the user's."""
    with st.container(horizontal=True):
        titles = {study.title: name for name, study in STUDIES.items()}
        study = titles[controls.select("Paper", "study", titles, width=320)]
        bundled, own = stored_reproductions(study)
        runs = {_OURS: bundled} | {f"Your run on {data}": run for data, run in own.items()}
        found = runs[controls.select("Run", "run", runs, width=320) if own else _OURS]
    plain_text(about(found))
    advise(f"Measured by `{found.command.replace('`', '')}`")
    for number, table in enumerate(found.tables):
        _table(table, f"{study}-{number + 1}")
    for column, chart in zip(st.columns(2, gap="large"), found.charts, strict=False):
        with column:
            plain_text(chart.title, "heading")
            plain_text(f"The paper: {chart.paper}", "faint")
            st.altair_chart(model_charts.paper_figure(chart), width="stretch")


def _table(table: Table, name: str) -> None:
    cells = table_cells(table)
    with st.container(horizontal=True, vertical_alignment="center"):
        plain_text(table.title, "heading")
        export(cells, name)
    st.html(render("table", table=cells))
    if any(row.interval for row in table.rows):
        with st.expander("As a chart, and each row's command"):
            st.altair_chart(model_charts.ours_and_the_papers(table), width="stretch")
            commands = (command for row in table.rows for command in row.commands)
            st.code("\n".join(dict.fromkeys(commands)), None)


page_title("Models", "Any of them fits either slot in the sidebar.")
view = view_switch(["Cards", "Train", "Add your own", "The papers' tables"])

if view == "Cards":
    _model_cards()
elif view == "Train":
    _training_form(current_selection())
    _trainings()
elif view == "Add your own":
    predictions_form(current_selection())
else:
    _reproductions()
