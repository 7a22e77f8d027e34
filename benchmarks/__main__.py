import sys
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import classroom, commands, ratios, screen, search
from benchmarks.machine import machine
from benchmarks.setting import Setting

PARTS = {
    "quora": ratios.quora_preset,
    "default": ratios.default_preset,
    "cross-encoder": ratios.cross_encoder,
    "parsing": ratios.parsing,
    "find": ratios.find,
    "typed": screen.typed_pair,
    "start": screen.start,
    "compare": ratios.one_comparison,
    "memory": commands.memory,
    "precision": ratios.precision,
    "sliders": screen.sliders,
    "cache": commands.cache,
    "large": commands.large_files,
    "screen": screen.interaction,
    "search": search.queries,
    "class": classroom.thirty_at_once,
    "quiz": classroom.quiz,
}
SPEED = list(PARTS)[: list(PARTS).index("memory") + 1]  # the parts that "speed" stands for


def main(
    parts: Annotated[
        list[str] | None,
        typer.Argument(help=f"Any of {', '.join(PARTS)}. speed is all up to memory."),
    ] = None,
    data: Annotated[str, typer.Option(help="The data set whose questions are used.")] = "quora",
    pairs: Annotated[int, typer.Option(min=20, help="New pairs to score in a timing.")] = 3_000,
    questions: Annotated[int, typer.Option(min=20, help="Questions in Find's list.")] = 10_000,
    large: Annotated[int, typer.Option(min=200, help="Pairs in the large data set.")] = 400_000,
    minutes: Annotated[float, typer.Option(min=0.1, help="How long to watch memory.")] = 2,
    against: Annotated[
        str | None, typer.Option(help="A commit, or the folder of a checkout, to compare with.")
    ] = None,
    folder: Annotated[Path, typer.Option(help="Keeps what is prepared.")] = Path(".benchmark"),
) -> None:
    """Measure speed and memory, and print the rows of a table. Run it on an idle machine."""
    parts = [each for part in parts or PARTS for each in (SPEED if part == "speed" else [part])]
    if unknown := set(parts) - PARTS.keys():
        sys.exit(f"There is no part named {min(unknown)!r}. Choose from: {', '.join(PARTS)}.")
    setting = Setting(
        data, folder, new=pairs, questions=questions, large=large, minutes=minutes, against=against
    )
    print(f"| The machine | {machine()} |", flush=True)
    for part in parts:
        for work, figure in PARTS[part](setting):
            print(f"| {work} | {figure} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
