"""The bundled parser's and models' results for pairs.tsv, as results.jsonl records them.

After a change that is meant to alter them, run this file to record them again.
"""

import json
import os
from pathlib import Path

import dqi_core

RECORD = Path(__file__).with_name("results.jsonl")
PAIRS = [
    tuple(line.split("\t"))
    for line in Path(__file__).with_name("pairs.tsv").read_text(encoding="utf-8").splitlines()[1:]
]


def result(pair):
    scores = {}
    for name, preset in {"quora": "quora", "paper": "paper", "default": None}.items():
        found = dqi_core.compare(*pair, preset=preset)
        scores |= {found.gbdt: found.p_gbdt, found.neural: found.p_neural, name: found.p}
    return {
        "scores": {name: round(p, 5) for name, p in scores.items()},
        "parses": [outline(parse) for parse in found.parses],
    }


def outline(parse):
    """A line for each frame, such as "go: Motion(Theme=I, Goal=home)"."""
    return [
        f"{frame.target_text(parse.text)}: {frame.frame}"
        f"({', '.join(f'{role.name}={role.of(parse.text)}' for role in frame.elements)})"
        for frame in parse.frames
    ]


def recorded():
    return [json.loads(line) for line in RECORD.read_text(encoding="utf-8").splitlines()]


if __name__ == "__main__":
    os.environ["DQI_PRECISION"] = "float32"
    lines = (json.dumps(result(pair), ensure_ascii=False) + "\n" for pair in PAIRS)
    RECORD.write_text("".join(lines), encoding="utf-8")
