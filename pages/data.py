"""Bringing pairs in, and looking after the data sets."""

from dataclasses import dataclass, replace

import streamlit as st

from dqi_core.annotation.dataset_import import import_dataset
from dqi_core.base.read_only import check_writable
from dqi_core.base.wording import count
from dqi_core.jobs import Job
from dqi_core.pairs.grid import Grid
from dqi_core.pairs.reading import PairFile, Preview, naming, pairs_in, preview_of
from dqi_core.workspace.datasets import dataset_info, dataset_names, usual_split
from dqi_core.workspace.housekeeping import DATA_SET, own_datasets
from pages.parts.shell import url
from pages.parts.shell.selection import page_title, view_switch
from pages.parts.widgets.housekeeping import removed_things, rename_and_remove
from pages.parts.widgets.jobs import offer, running_jobs
from pages.parts.widgets.notices import tell
from pages.parts.widgets.table_import import (
    DECODE,
    LABEL,
    QUESTION1,
    QUESTION2,
    Chosen,
    column_choice,
    table_import,
)
from pages.parts.widgets.text import attempt, notes, plain_text
from pages.parts.widgets.uploads import Upload, file_upload

_CONTROLS = [
    *(replace(q, always=True, placeholder=LABEL.placeholder) for q in (QUESTION1, QUESTION2)),
    replace(LABEL, without="None: no labels"),
    DECODE,
]


def _quora_offer() -> None:
    """The offer to download Quora's pairs."""
    if "quora" in own_datasets():
        plain_text("The workspace has a data set named quora, below.", "note")
        return
    about = "Quora's 404,290 labelled pairs, from the Hugging Face Hub, for non-commercial use."
    offer(Job(task="download"), about, "Download", key="quora")


def _data_sets() -> None:
    """Each imported data set, with what can be done to it."""
    st.subheader("Your data sets", anchor=False)
    if not own_datasets():
        st.caption("None yet. The built-in examples are only for exploring.")
    for name in own_datasets():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap=None), attempt():
                plain_text(name, "heading")
                info = dataset_info(name)
                splits = ", ".join(f"{size:,} {split}" for split, size in info.splits.items())
                plain_text(
                    f"{count(sum(info.splits.values()), 'pair')} from {info.source}: {splits}",
                    "faint",
                )
            _actions(name)
    removed_things(DATA_SET)


def _actions(name: str) -> None:
    if st.button("Browse", key=f"browse_{name}"):
        with attempt():
            url.go_to("browse", data=name, split=usual_split(name))
    with st.popover("Notes"), attempt():
        notes(dataset_info(name).notes, most=50)
    rename_and_remove(DATA_SET, name)


@dataclass(frozen=True)
class _Pairs:
    """A pair file that has been read, with its preview."""

    grid: Grid
    file: PairFile
    preview: Preview


def import_panel(*, pasted: bool) -> None:
    """Take a file or pasted text, preview its pairs, and import them as a data set."""
    if pasted:
        about = "A pair a line, straight from a spreadsheet or separated by a comma or |"
        text = st.text_area("Pairs", placeholder=about, height=160)
        upload = Upload.pasted(text)
    else:
        upload = file_upload("CSV, TSV, Excel, JSON, JSON Lines, Parquet or XML, zipped or not")
    if upload and (pairs := table_import(upload, _read, _CONTROLS)):
        with attempt():
            _name_and_import(pairs, upload)


def _read(grid: Grid, chosen: Chosen) -> _Pairs:
    with naming(grid.source):
        file = pairs_in(grid, column_choice(chosen))
    return _Pairs(grid, file, preview_of(file))


def _name_and_import(pairs: _Pairs, upload: Upload) -> None:
    suggestion = upload.suggested_name(60)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", suggestion, key=f"name_{upload.key}", width=300).strip()
        pressed = st.button("Import", type="primary")
        replacing = name in dataset_names() and st.checkbox("Replace the data set of that name")
    if pressed:
        with st.spinner("Importing"):
            _, said = import_dataset(
                pairs.grid, pairs.file, name, source=upload.name, replace=replacing
            )
        if said:
            tell(" ".join(said))
        url.go_to("browse", data=name, split=usual_split(name))


page_title("Data", "Your own pairs, from any ordinary file. They stay on this machine.")
check_writable()
view = view_switch(["Upload a file", "Paste text", "Quora"])

if view == "Quora":
    _quora_offer()
else:
    import_panel(pasted=view == "Paste text")
st.divider()
running_jobs()
_data_sets()
