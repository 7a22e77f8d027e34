"""Measure a parser on the main verbs of real questions that it never learnt from.

    python -m recipes.everyday_dev questions DATA_FOLDER > questions.txt
    dqi parse questions.txt > parses.jsonl
    python -m recipes.everyday_dev score parses.jsonl

everyday_dev.jsonl has each question's id and its model-labelled answers, of which any is right.
The questions belong to public data sets, so the first step looks them up in those sets' files.
"""

import csv
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from dqi_core.base.ids import question_id
from dqi_core.frames.formats import from_own_json, read_json_lines
from dqi_core.frames.parse import Frame, Parse
from dqi_core.parser.examples import NO_FRAME

# The column of each file that the questions came from.
_COLUMNS = {
    "quora.parquet": "question1",
    "askubuntu-titles-train.tsv.gz": 2,
    "medical-pairs.csv": "question2",
    "banking77.csv.gz": "question",
    "clinc150.csv.gz": "question",
    "disfl-qa.csv.gz": "question",
}


def answers() -> dict[str, tuple[Frame, ...]]:
    """The acceptable frames of each question's main verb, by the question's id."""
    lines = Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()
    # Each line is a parse that has the id in place of its text.
    return {parse.text: parse.frames for parse in read_json_lines(lines, from_own_json)}


def questions(folder: Path) -> list[str]:
    """The texts of the questions, from the folder of public data files."""
    texts = {}
    for name, column in _COLUMNS.items():
        if name.endswith(".parquet"):
            table = pd.read_parquet(folder / name)
        elif name.endswith(".tsv.gz"):
            table = pd.read_csv(folder / name, sep="\t", header=None, quoting=csv.QUOTE_NONE)
        else:
            table = pd.read_csv(folder / name)
        for text in table[column].dropna():
            texts[question_id(" ".join(text.split()))] = " ".join(text.split())
    return [texts[key] for key in answers()]


def main_frame(parse: Parse, acceptable: tuple[Frame, ...]) -> Frame | None:
    """The frame that the parser gave to the main verb."""
    verb = acceptable[0].target[0]
    frames = (f for f in parse.frames if f.kind == "framenet")
    return next((frame for frame in frames if any(map(verb.overlaps, frame.target))), None)


def outcome(found: Frame | None, acceptable: tuple[Frame, ...]) -> str:
    """A role is right if the parser gives it to words that overlap the labelled filler."""
    name = found.frame if found else NO_FRAME
    same = [answer for answer in acceptable if answer.frame == name]
    if found is None:
        return "rightly none" if same else "frame missed"
    if not same:
        return "wrong frame"
    for answer in same:
        if all(
            any(given.name == role.name and given.overlaps(role) for given in found.elements)
            for role in answer.elements
        ):
            return "right frame and roles"
    return "right frame, a role missed"


def score(parses: Iterable[Parse]) -> pd.DataFrame:
    """The percentage of each outcome, on the half that chose the thresholds and on the other."""
    gold = answers()
    counts = {"tuning half": Counter[str](), "other half": Counter[str]()}
    for parse in parses:
        key = question_id(parse.text)
        half = "other half" if int(key, 16) % 2 else "tuning half"
        counts[half][outcome(main_frame(parse, gold[key]), gold[key])] += 1
    table = pd.DataFrame(counts).fillna(0).sort_index()
    table["all"] = table.sum(axis="columns")
    return (100 * table / table.sum()).round(1)


def main(step: str, path: str) -> None:
    if step == "questions":
        print("\n".join(questions(Path(path))))
    else:
        print(score(read_json_lines(Path(path).read_text(encoding="utf-8").splitlines())))


if __name__ == "__main__":
    main(*sys.argv[1:])
