"""Print the tables of docs/results.md that compare the presets: `python -m recipes.results DATA`.

DATA is a folder with the public files. Scores are cached, so a second run takes seconds.
"""

import argparse
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

import dqi_core
from dqi_core.base.paths import assets
from dqi_core.base.progress import silent
from dqi_core.evaluation.figures import Estimate, Figures, Resampler, figures_of
from dqi_core.models.interfaces import Pairs
from dqi_core.nn.sentences import load_sentence_encoder
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.presets import PRESETS
from recipes import general, mix

_MEDICAL_DEV = 600  # the file's first rows helped to choose settings, so they are not reported
Scorer = Callable[[pd.DataFrame], np.ndarray]


def test_sets(folder: Path) -> dict[str, pd.DataFrame]:
    medical = mix.real_pairs(folder / "medical-pairs.csv").sort_index()
    return {
        "Quora": mix.real_pairs(folder / "quora.parquet", "test")[:2_000],
        "Medical": medical[_MEDICAL_DEV:],
        "Ask Ubuntu": mix.real_pairs(folder / "askubuntu-titles-test.tsv")[:600],
        "SemEval": mix.real_pairs(folder / "semeval2016-task3-dev.xml.gz"),
        "PAWS": mix.real_pairs(folder / "paws-qqp.csv"),
        "Examples": mix.real_pairs(assets() / "examples" / "pairs.csv"),
    }


def trees_without_frames(folder: Path) -> Scorer:
    """The default's frame model, trained again with no feature that needs a frame or a role."""
    parse = Pipeline().source.parses
    train, dev = mix.frame_pairs(folder, parse), mix.dev_pairs(folder)
    settings = [*general.SETTINGS["alignment-gbdt"], "frames=false"]
    model = general.trained("alignment-gbdt", train, dev, parse, silent, settings)
    return lambda table: model.predict_proba(Pairs(mix.texts(table), parse(mix.questions(table))))


def measured(table: pd.DataFrame, without_frames: Scorer) -> dict[str, Figures]:
    """Every row's figures on one set, from the same resamples."""
    scores = {name: dqi_core.score(table, preset=name) for name in PRESETS}
    default, preset = scores["general"], PRESETS["general"]
    words = without_frames(table)
    blend_of_words = preset.alpha * default["p_neural"] + (1 - preset.alpha) * words
    rows = {f"`{name}`": (scores[name]["p"], 0.5) for name in PRESETS} | {
        "Word overlap": (default["wor"], 0.5),
        "Plain cosine": (load_sentence_encoder().cosines(mix.texts(table)), 0.7),
        "Neural model alone": (default["p_neural"], 0.5),
        "Frame model alone": (default["p_gbdt"], 0.5),
        "The same trees without frames": (words, 0.5),
        "The blend with those trees": (blend_of_words, 0.5),
    }
    labels, resampler = table["label"].to_numpy(bool), Resampler(table)
    return {
        name: figures_of(name, np.asarray(p, float), cut, labels, resampler, probabilities=True)
        for name, (p, cut) in rows.items()
    }


def print_table(results: Mapping[str, Mapping[str, Figures]], key: str) -> None:
    print(f"\n{key}\n")
    _print_row(["", *results])
    _print_row(["---"] * (len(results) + 1))
    for name in next(iter(results.values())):
        _print_row([name, *(_cell(rows[name][key]) for rows in results.values())])
    gains = (
        rows["`general`"][key].minus(rows["Neural model alone"][key]) for rows in results.values()
    )
    _print_row(["What the frame model adds", *map(_cell, gains)])


def _cell(estimate: Estimate) -> str:
    return f"{100 * estimate.value:.1f} ± {50 * (estimate.high - estimate.low):.1f}"


def _print_row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data
    without_frames = trees_without_frames(folder)
    results = {name: measured(table, without_frames) for name, table in test_sets(folder).items()}
    for key in ("balanced_accuracy", "auc", "accuracy"):
        print_table(results, key)
    errors = (rows["`general`"]["calibration_error"] for rows in results.values())
    _print_row(["The default's calibration error", *map(_cell, errors)])


if __name__ == "__main__":
    main()
