"""`dqi search`, `dqi survival` and `dqi export-parses`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from dqi_core.cli import options
from dqi_core.cli.output import (
    TerminalProgress,
    print_frame,
    print_json,
    print_line,
    print_notes,
    print_table,
)

if TYPE_CHECKING:
    from dqi_core.corpus.search.result import SearchResult

app = Typer()

_Corrections = Annotated[
    bool, Option(help="Use people's corrected parses, and the data set's own lexical units.")
]


@app.command()
def search(
    query: Annotated[
        str, Argument(help="Such as 'Commerce_buy.Goods~car' or 'lemma:buy vs lemma:sell'.")
    ],
    data: options.Data,
    split: options.Split = "all",
    labels: options.Labels = "original",
    corrections: _Corrections = True,
    own_parser: options.OwnParser = False,
    lines: Annotated[int, Option(min=0, help="How many lines of the concordance to print.")] = 20,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Write the concordance: .csv, .xlsx, .jsonl or .parquet."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Find pairs by word, phrase, lemma, frame, role, voice or alignment.

    Join terms with and, or and not. "A vs B" asks for A in one question and B in the other,
    "both(A)" for A in each, "first(A)" and "second(A)" for A in that question, and "A[B]" for a
    target of A that is also B.
    """
    from dqi_core import Pipeline
    from dqi_core.base.paths import check_output, write_file
    from dqi_core.corpus.search import result as workflow
    from dqi_core.pairs.writing import WRITERS
    from dqi_core.pipeline.selection import Selection

    if output:
        check_output(output, tuple(WRITERS))
    pipeline = Pipeline(corrections=corrections, data=data, imported_parses=not own_parser)
    found = workflow.search(pipeline, query, Selection(data, split, labels), TerminalProgress())
    print_notes(found.notes)
    if output:
        write_file(output, WRITERS[output.suffix.lower()](found.concordance))
    if as_json:
        print_notes(found.hints)
        table = found.pairs[["question1", "question2", "label", "split"]]
        print_json(json.loads(table.to_json(orient="records")))
        return
    _print_result(found, lines)
    if output:
        print_line(f"Wrote {found.line_count:,} lines to {output}.")


def _print_result(found: "SearchResult", lines: int) -> None:
    from dqi_core.corpus.search.result import label_counts

    print_line(found.summary())
    if not len(found):
        return
    print_line(label_counts(found.counts) + "\n")
    if len(shown := found.lines(slice(lines))):
        title = f"Concordance ({len(shown):,} of {found.line_count:,} lines)"
        cells = shown[["before", "match", "after", "label"]].astype(object).fillna("")
        print_table(title, list(cells.columns), cells.to_numpy().tolist())
    if len(fillers := found.fillers.head(8)):
        print_table("Fillers", list(fillers.columns), fillers.astype(str).to_numpy().tolist())


@app.command()
def survival(
    data: options.Data,
    by: Annotated[
        str | None, Option(help="Group the pairs by label, or by a column of their own.")
    ] = None,
    roles: Annotated[bool, Option("--roles", help="Print each frame's roles too.")] = False,
    split: options.Split = "all",
    labels: options.Labels = "original",
    corrections: _Corrections = True,
    own_parser: options.OwnParser = False,
    lines: Annotated[int, Option(min=0, help="How many rows to print.")] = 20,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Write the table: .csv, .tex, .xlsx, .jsonl or .parquet."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Count how often each frame and role is kept, replaced, dropped or added in question 2."""
    from dqi_core import Pipeline
    from dqi_core.base.paths import check_output, write_file
    from dqi_core.corpus import survival as workflow
    from dqi_core.pairs.writing import WRITERS
    from dqi_core.pipeline.selection import Selection

    if output:
        check_output(output, (*WRITERS, ".tex"))
    pipeline = Pipeline(corrections=corrections, data=data, imported_parses=not own_parser)
    found = workflow.survival(pipeline, Selection(data, split, labels), TerminalProgress(), by=by)
    shown = found.table if roles else found.frames
    print_notes(found.notes)
    if output and output.suffix.lower() == ".tex":
        write_file(output, found.to_latex(shown).encode())
    elif output:
        write_file(output, WRITERS[output.suffix.lower()](found.table))
    if as_json:
        print_json(found.to_list())
        return
    print_line(found.summary())
    if len(cells := found.cells(shown.head(lines))):
        title = (
            f"Uses, with their share and its 95% interval ({len(cells):,} of {len(shown):,} rows)"
        )
        # In a table of their own, since two columns of names leave no room for the counts.
        print_frame(title, cells.drop(columns="replaced by"))
        if len(replaced := cells[cells["replaced by"] != ""]):
            print_frame("Replacements", replaced.drop(columns=list(workflow.OUTCOMES)))
    if output:
        print_line(f"Wrote {output}.")


@app.command()
def export_parses(
    data: options.Data,
    output: Annotated[
        Path,
        Option("--output", "-o", help="A .conll (open-sesame), .xml (FrameNet) or .jsonl file."),
    ],
    split: options.Split = "all",
    query: Annotated[str | None, Option(help="Only the pairs that match this search.")] = None,
    corrections: _Corrections = True,
    own_parser: options.OwnParser = False,
) -> None:
    """Write the parse of each of a data set's questions."""
    from dqi_core import Pipeline
    from dqi_core.base.paths import atomic, check_output
    from dqi_core.corpus.search import result as workflow
    from dqi_core.pipeline.parse_files import PARSE_WRITERS, parses_of
    from dqi_core.pipeline.selection import Selection
    from dqi_core.workspace.corrections import dispute_notes
    from dqi_core.workspace.datasets import questions_in

    check_output(output, tuple(PARSE_WRITERS))
    pipeline = Pipeline(corrections=corrections, data=data, imported_parses=not own_parser)
    selection, source, progress = Selection(data, split), pipeline.source, TerminalProgress()
    if query is None:
        pairs = selection.table[selection.table["problem"] == ""]
    else:
        pairs = workflow.search(pipeline, query, selection, progress).pairs
    texts = list(dict.fromkeys(questions_in(pairs)))
    print_notes(dispute_notes(texts) if corrections else [])
    with atomic(output) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(PARSE_WRITERS[output.suffix.lower()](parses_of(texts, source, progress)))
    print_line(f"Wrote the parses of {len(texts):,} questions to {output}.")
