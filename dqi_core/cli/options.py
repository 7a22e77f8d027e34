"""The options that several commands share."""

from typing import Annotated

from typer import Option

Data = Annotated[str, Option(help="A data set in the workspace.")]
Gbdt = Annotated[str, Option(help="The model for P^G.")]
Neural = Annotated[str, Option(help="The model for P^N.")]
Model = Annotated[str | None, Option(help="Use this one model alone.")]
Alpha = Annotated[float, Option(help="The weight of P^N, from 0 to 1.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Replace = Annotated[bool, Option("--replace", help="Replace what already has this name.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="Change a setting. Repeatable.")
]
MadeBy = Annotated[
    str | None, Option("--from", help="The file is the output of semafor or open-sesame.")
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
