"""The options that several commands share."""

from typing import Annotated

from typer import Option

from dqi_core.pipeline.presets import DEFAULT_PRESET, PRESETS

Data = Annotated[str, Option(help="A data set in the workspace.")]
Preset = Annotated[
    str | None,
    Option(
        help=f"A named choice of two models and α: {', '.join(PRESETS)}. "
        f"By default the data set's own, or else {DEFAULT_PRESET}."
    ),
]
Gbdt = Annotated[str | None, Option(help="The frame model, in place of the preset's.")]
Neural = Annotated[str | None, Option(help="The neural model, in place of the preset's.")]
Model = Annotated[str | None, Option(help="Use this one model alone.")]
Alpha = Annotated[float | None, Option(help="The neural model's weight, from 0 to 1.")]
Threshold = Annotated[
    float | None, Option(help="The probability above which a pair is a duplicate.")
]
Split = Annotated[str, Option(help="train, dev, test or all.")]
MeasuredSplit = Annotated[
    str | None, Option(help="train, dev, test or all. By default test, or all of a small data set.")
]
Labels = Annotated[
    str,
    Option(
        help="Whose labels: original (the file's), settled (the annotators'), or merged (both, "
        "theirs first)."
    ),
]
Corrections = Annotated[bool | None, Option("--corrections", help="Use people's corrected parses.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Replace = Annotated[bool, Option("--replace", help="Replace what already has this name.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="Change a setting. Repeatable.")
]
MadeBy = Annotated[
    str | None, Option("--from", help="The file's format: semafor, open-sesame or framenet.")
]
OwnParser = Annotated[bool, Option("--own-parser", help="Ignore the data set's imported parses.")]

_COLUMN = "by name or by number from 1, if the guess is wrong."
Question1 = Annotated[
    str | None, Option("--question1", help=f"The first question's column, {_COLUMN}")
]
Question2 = Annotated[
    str | None, Option("--question2", help=f"The second question's column, {_COLUMN}")
]
Label = Annotated[str | None, Option(help=f"The label's column, {_COLUMN}")]
PositiveChoice = Annotated[
    str | None, Option(help="The choice that means duplicate, if the labels are in other words.")
]
Sheet = Annotated[str | None, Option(help="Which sheet of a workbook, or file of a zip archive.")]
Header = Annotated[
    bool | None, Option("--header/--no-header", help="Whether the first row names the columns.")
]
Decode = Annotated[
    bool, Option("--decode", help="Turn HTML entities and Python's b'…' into plain text.")
]
Id = Annotated[
    str | None, Option("--id", help="The file's column of ids, or none to match by position.")
]
DataId = Annotated[str | None, Option(help="The data set's column of ids, if its name differs.")]
RowSplit = Annotated[
    str | None,
    Option(help="Whose pairs the rows are, if they go by position: train, dev, test, all."),
]
DryRun = Annotated[bool, Option("--dry-run", help="Show how the file is read, and store nothing.")]
