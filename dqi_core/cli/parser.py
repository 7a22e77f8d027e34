"""`dqi train-parser`, `dqi adapt-parser` and `dqi score-parser`."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from dqi_core.base.paths import check_output
from dqi_core.cli import options
from dqi_core.cli.output import (
    TerminalProgress,
    print_frame,
    print_json,
    print_line,
    print_notes,
    print_table,
)

app = Typer()

_MEASURES = {
    "target_word_f1": "Target F1, word by word",
    "target_f1": "Target F1, whole targets",
    "frame_accuracy": "Frame accuracy, given the target",
    "frame_accuracy_from_words": "Frame accuracy, given only its words",
    "element_f1": "Element F1, given the frame",
    "raw_frame_f1": "Frame F1, from raw text",
    "raw_f1": "Frame and element F1, from raw text",
    "frame_recall": "Main frames found, from raw text",
    "role_recall": "Main roles found, from raw text",
}


@app.command()
def train_parser(
    output: Annotated[Path, Option("--output", "-o", help="The folder to write the parser to.")],
    settings: options.Settings = None,
    replace: options.Replace = False,
) -> None:
    """Train a frame parser on FrameNet 1.7. Run it again to resume."""
    from dqi_core.training import parser_training

    check_output(output, None)
    card = parser_training.train_parser(
        output, settings or [], replace=replace, progress=TerminalProgress()
    )
    _print_scores({"dev": card.scores["dev"]})
    print_line(f"To use this parser, set DQI_PARSER={output.resolve()}")


@app.command()
def adapt_parser(
    data: options.Data,
    undo: Annotated[bool, Option("--undo", help="Return to the usual parser.")] = False,
    as_json: options.Json = False,
) -> None:
    """Give a data set a parser that has learnt from the corrected parses of its questions."""
    from dqi_core.annotation import adapt_parser as workflow

    if undo:
        workflow.take_back(data)
        print_line(f"{data} has the usual parser again.")
        return
    found = workflow.adapt_parser(data, TerminalProgress())
    print_notes(found.notes)
    if as_json:
        print_json(found.to_dict())
        return
    print_line(found.summary)
    if found.parser.words:
        print_frame("Each parsed with what the others teach", found.cells())
        print_line(f"{data} now uses it. --undo takes it back.")


@app.command()
def score_parser(
    split: Annotated[str, Option(help="FrameNet's dev or test documents.")] = "test",
    checked: Annotated[bool, Option("--checked", help="Score it on the checked parses.")] = False,
    as_json: options.Json = False,
) -> None:
    """Score the frame parser on FrameNet 1.7, on its questions, and on everyday questions."""
    from dqi_core.training import parser_training

    scores = parser_training.score_on_checked() if checked else parser_training.score_parser(split)
    if split == "test" and not checked:
        scores = {"open-sesame (published)": parser_training.OPEN_SESAME, **scores}
    if as_json:
        print_json(scores)
    else:
        _print_scores(scores)


def _print_scores(scores: dict[str, dict[str, float]]) -> None:
    def row(title: str, key: str, scale: int, pattern: str) -> list[str]:
        cells = (format(s[key] * scale, pattern) if key in s else "" for s in scores.values())
        return [title, *cells]

    rows = [row("Sentences", "sentences", 1, ",.0f"), row("Targets", "targets", 1, ",.0f")]
    rows += [row(title, key, 100, ".2f") for key, title in _MEASURES.items()]
    print_table("The frame parser", ("", *scores), (cells for cells in rows if any(cells[1:])))
