"""The pace of scoring and parsing new text, each against a baseline on the same cores."""

import json
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import pandas as pd

from benchmarks.processes import CHECKOUT, Seconds, command, dqi, timed
from benchmarks.setting import Figures, Setting
from dqi_core.base.paths import assets

_FEW = 2  # a run on this many items is nearly all start-up
_TOO_FEW = "Not measured: start-up hid the work, so give more --pairs"


def quora_preset(setting: Setting) -> Figures:
    yield _new_pairs(setting, "New pairs, `--preset quora`", "--preset", "quora")


def default_preset(setting: Setting) -> Figures:
    yield _new_pairs(setting, "New pairs, the default")


def cross_encoder(setting: Setting) -> Figures:
    work = "New pairs, `--model cross-encoder`, against sentence-transformers"
    if not find_spec("sentence_transformers"):
        yield work, "Not measured: run `pip install sentence-transformers` first"
        return
    card = json.loads((assets() / "models" / "cross-encoder" / "card.json").read_bytes())

    def theirs(count: int) -> Seconds:
        return _other("score", setting.real_file(count), card["settings"]["encoder"])

    ours = _scoring(setting, CHECKOUT, "--model", "cross-encoder")
    yield _row(work, ours, _each(theirs, setting.new))


def parsing(setting: Setting) -> Figures:
    def ours(count: int) -> Seconds:
        return dqi(setting.empty_home(), "parse", setting.questions_file(count))

    def theirs(count: int) -> Seconds:
        return _other("parse", setting.questions_file(count))

    count = 2 * setting.new
    yield _row("Parsing questions, against spaCy alone", _each(ours, count), _each(theirs, count))


def precision(setting: Setting) -> Figures:
    """What bfloat16 does to the results. A CPU without it emulates it, slowly."""
    output, found = setting.folder / "scores.csv", []
    for name in ("float32", "bfloat16"):
        score = ("score", setting.real_file(setting.new), "-o", output)
        dqi(setting.empty_home(), *score, DQI_PRECISION=name, DQI_DEVICE="cpu")
        found.append(pd.read_csv(output).dropna(subset="p"))
    moved = (found[0]["p_neural"] - found[1]["p_neural"]).abs()
    changed = (found[0]["prediction"] != found[1]["prediction"]).sum()
    exact, rounded = ((table["prediction"] == table["label"]).mean() for table in found)
    yield (
        f"The default in bfloat16, against float32, on {len(moved):,} pairs",
        f"P^N moves by {moved.mean():.4f} on average and {moved.max():.3f} at most; {changed} "
        f"verdicts change; accuracy is {rounded:.1%} against {exact:.1%}",
    )


def _new_pairs(setting: Setting, work: str, *options: str) -> tuple[str, str]:
    """The pace of scoring, beside that of the same command at another commit if one is named."""
    ours = _scoring(setting, CHECKOUT, *options)
    if setting.against:
        theirs = _scoring(setting, setting.other_code, *options)
        return _row(f"{work}, against {setting.against}", ours, theirs)
    if min(ours) <= 0:
        return work, _TOO_FEW
    return work, f"{1 / ours.clock:.0f} a second; {1000 * ours.cpu:.1f} ms each in CPU time"


def _scoring(setting: Setting, code: Path, *options: str) -> Seconds:
    def score(count: int) -> Seconds:
        files = (setting.real_file(count), "-o", setting.folder / "scores.csv")
        return dqi(setting.empty_home(), "score", *files, *options, code=code)

    return _each(score, setting.new)


def _other(*arguments: object) -> Seconds:
    return timed(command(*arguments, module="benchmarks.others"), None)


def _each(run: Callable[[int], Seconds], count: int) -> Seconds:
    """The time for one item, with the program's start-up left out."""
    run(_FEW)  # the first run also compiles modules, and may download a model
    start, whole = run(_FEW), run(count)
    return Seconds(*((a - b) / (count - _FEW) for a, b in zip(whole, start, strict=True)))


def _row(work: str, ours: Seconds, theirs: Seconds) -> tuple[str, str]:
    if min(*ours, *theirs) <= 0:
        return work, _TOO_FEW
    return work, (
        f"{theirs.clock / ours.clock:.2f} times as fast by the clock ({1 / ours.clock:.0f} "
        f"a second against {1 / theirs.clock:.0f}); {theirs.cpu / ours.cpu:.2f} times in CPU "
        f"time ({1000 * ours.cpu:.1f} ms each against {1000 * theirs.cpu:.1f})"
    )
