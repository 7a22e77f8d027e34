"""Which of a table's columns hold labels, and whose labels those are."""

import re
import unicodedata
from dataclasses import dataclass, field

import pandas as pd

from dqi_core.annotation.export import FIELDS, SETTLED, SETTLED_FIELDS
from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.pairs.columns import (
    CAUSE_NAMES,
    NO_COLUMN,
    NOTE_NAMES,
    answer_columns,
    holds_choices,
    is_label_name,
    label_columns,
    name_key,
    only_one,
)
from dqi_core.pairs.keyed.match import KeyedFile, with_examples
from dqi_core.pairs.keyed.scores import is_prediction_name
from dqi_core.pairs.layouts import WORKBENCH
from dqi_core.pairs.numbers import is_number
from dqi_core.workspace.judgements import annotator_name, known_spelling

_ANNOTATOR_NAMES = (
    "annotator annotatorid annotatorname rater raterid coder labeller labeler labelledby labeledby "
    "annotatedby workerid"
).split()
_ANSWER_WORD = re.compile(r"verdict|judge?ment|decision|choice|annotation$|answer$|label$", re.I)


@dataclass(frozen=True)
class Source:
    """One person's labels, or the settlements, as they lie in a table."""

    who: str  # empty for the settlements
    fields: dict[str, str]  # the column of the label, and of any note, cause, time and so on
    places: pd.Index  # of their rows


@dataclass(frozen=True)
class LabelColumns:
    """Where a table's labels are, and a sentence that says so."""

    sources: list[Source]
    account: str
    is_export: bool = False
    settings: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def label_columns_in(
    file: KeyedFile, who: str | None, *, label: str | None, annotators: str | None
) -> LabelColumns:
    """`label` and `annotators` are the columns that the user chose, if any."""
    who = known_spelling(who) if who is not None else None
    named = [c.removeprefix("label:") for c in file.cells.columns if c.startswith("label:")]
    if named and not label:
        return _exported(file, named, who)
    people = _annotator_column(file, annotators)
    fields = {"label": file.column(label, "label") if label else _label_column(file, people)}
    for name, headings in (("note", NOTE_NAMES), ("cause", CAUSE_NAMES)):
        if column := next((c for c in file.cells.columns if name_key(c) in headings), None):
            fields[name] = column
    account = "Read " + ", ".join(f"the {name}s from “{c}”" for name, c in fields.items())
    names = file.cells[people].map(_person) if people else pd.Series("", file.cells.index)
    settings = {"label": fields["label"]}
    names = names.where(file.pair_ids.notna(), "")  # a row of totals is nobody's
    if who is not None and names[names != ""].nunique() < 2:
        sources = [Source(who, fields, names.index)]
        return LabelColumns(sources, f"{account}, as {who}'s.", settings=settings)
    if people is None or (names == "").all():
        raise DqiError(
            f"The file does not say whose labels it holds. Name them with {option('annotator')}."
        )
    labelled = (file.cells[fields["label"]] != "") & file.pair_ids.notna()
    sources, notes = _by_person(names, fields, who, labelled)
    account += f", and the annotators from “{people}”."
    return LabelColumns(sources, account, False, settings | {"annotator_column": people}, notes)


def _by_person(
    names: "pd.Series[str]", fields: dict[str, str], who: str | None, labelled: "pd.Series[bool]"
) -> tuple[list[Source], list[str]]:
    """Several people's labels are never put under one name, where the last would overrule."""
    sources = [
        Source(known_spelling(str(name)), fields, own.index)
        for name, own in names.groupby(names)
        if name
    ]
    notes = with_examples(
        "Labels with no annotator, left out", list(names.index[labelled & (names == "")])
    )
    if who is None:
        return sources, notes
    if own := [s for s in sources if s.who.casefold() == _person(who).casefold()]:
        return own, [f"Only the labels of {own[0].who} are read.", *notes]
    kept = (
        f"The file holds {len(sources):,} people's labels, which keep their own names, not {who}."
    )
    return sources, [kept, *notes]


def _exported(file: KeyedFile, named: list[str], who: str | None) -> LabelColumns:
    """The columns of each person's judgements, and of the settlements."""
    wanted = [name for name in named if who is None or name.casefold() == who.casefold()]
    if not wanted:
        raise DqiError(
            f"The file is an export with the labels of {', '.join(named)}, and none of {who}. "
            f"Leave out {option('annotator')} to take them all, or name {who}'s column with "
            f"{option('label')}."
        )
    places = file.cells.index
    sources = [Source(name, {f: f"{f}:{name}" for f in FIELDS}, places) for name in wanted]
    if who is None and f"{SETTLED}:label" in file.cells:
        sources.append(Source("", {f: f"{SETTLED}:{f}" for f in SETTLED_FIELDS}, places))
    columns = ", ".join(f"“{source.fields['label']}”" for source in sources)
    return LabelColumns(sources, f"Read an export's labels from {columns}.", is_export=True)


def _label_column(file: KeyedFile, people: str | None) -> str:
    """The source's labels often travel beside a person's, so a usual name settles nothing."""
    if "label" in file.grid.roles and file.grid.tool != WORKBENCH:
        return file.grid.roles["label"]
    names = list(file.cells.columns)
    free = [names.index(name) for name in file.free_columns if name != people]
    named = [i for i in free if is_label_name(names[i])]
    if answers := answer_columns(file.grid, names, free):
        return names[only_one(file.grid, names, answers)]
    rivals = label_columns(file.grid, names, free)
    rivals = [i for i in rivals if not is_prediction_name(names[i])] or rivals
    # A person's column may hold words of their own, or little but "unsure".
    headed = [i for i in free if i in named or _ANSWER_WORD.search(names[i])]
    rivals += [i for i in headed if i not in rivals and _holds_words(file.sample(names[i]))]
    if not (rivals or named):
        raise DqiError(
            "It is not clear which column holds the labels. Head it label, or choose it with "
            f"{option('label')} from: {file.columns}."
        )
    return names[only_one(file.grid, names, rivals or named[:1])]


def _holds_words(cells: list[str]) -> bool:
    return holds_choices(cells) and not all(map(is_number, cells))


def _annotator_column(file: KeyedFile, chosen: str | None) -> str | None:
    if chosen:
        return None if chosen == NO_COLUMN else file.column(chosen, "annotator-column")
    usual = (name for name in file.cells.columns if name_key(name) in _ANNOTATOR_NAMES)
    return file.grid.roles.get("annotator") or next(usual, None)


def _person(cell: str) -> str:
    """Label Studio knows people by their numbers."""
    name = cell.strip()
    if name in ("NaN", "nan", "n/a", "N/A", "null", "None"):
        return ""
    if is_number(name):
        name = unicodedata.normalize("NFKC", name).removesuffix(".0")
    return name and annotator_name(f"annotator {name}" if name.isdecimal() else name)
