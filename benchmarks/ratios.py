"""The pace of scoring and parsing new text, each against a baseline on the same cores."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import pandas as pd
from sklearn.metrics import pair_confusion_matrix

from benchmarks.processes import CHECKOUT, Seconds, command, dqi, timed
from benchmarks.setting import Figures, Setting
from dqi_core.base.paths import assets

_PAIR = ("Where can I buy a used kettle?", "Who sells used kettles?")
_FEW = 2  # a run on this many items is nearly all start-up
_TOO_FEW = "Not measured: start-up hid the work, so give more --pairs"


def quora_preset(setting: Setting) -> Figures:
    yield _new_pairs(setting, "New pairs, `--preset quora`", "--preset", "quora")


def default_preset(setting: Setting) -> Figures:
    yield _new_pairs(setting, "New pairs, the default")


def cross_encoder(setting: Setting) -> Figures:
    work = "New pairs, `--model cross-encoder`, against sentence-transformers"
    card = json.loads((assets() / "models" / "cross-encoder" / "card.json").read_bytes())

    def theirs(count: int) -> Seconds:
        return _other("score", setting.real_file(count), card["settings"]["encoder"])

    ours = _scoring(setting, CHECKOUT, "--model", "cross-encoder")
    yield _row(work, ours, _each(theirs, setting.new))


def parsing(setting: Setting) -> Figures:
    def parse(code: Path, count: int) -> Seconds:
        return dqi(setting.empty_home(), "parse", setting.questions_file(count), code=code)

    def spacy_alone(count: int) -> Seconds:
        return _other("parse", setting.questions_file(count))

    count = 2 * setting.new
    ours, *others = (_each(partial(parse, code), count) for code in setting.checkouts())
    yield _pace(setting, "Parsing", ours, *others)
    yield _row("Parsing, against spaCy alone", ours, _each(spacy_alone, count))


def find(setting: Setting) -> Figures:
    """The whole of `dqi find`, with its start-up, and its pairwise F1 against the labels."""
    questions, output = setting.list_file(setting.questions), setting.folder / "groups.csv"
    seconds, f1s = [], []
    for code in setting.checkouts():
        arguments = ("find", questions, "--column", "question", "-o", output)
        seconds.append(dqi(setting.empty_home(), *arguments, code=code))
        groups = pd.read_csv(output).dropna(subset="group")
        (_, wrong), (missed, right) = pair_confusion_matrix(groups["known"], groups["group"])
        f1s.append(f"{2 * right / (2 * right + wrong + missed):.1%}")
    work = f"`dqi find` on {setting.questions:,} questions"
    yield work, f"{_whole(*seconds)}; F1 {' against '.join(f1s)}"
    yield f"{work}, against `paraphrase_mining`", _whole(seconds[0], _other("find", questions))


def one_comparison(setting: Setting) -> Figures:
    turns = [
        [dqi(setting.empty_home(), "compare", *_PAIR, code=code) for code in setting.checkouts()]
        for _ in range(3)
    ]
    medians = (Seconds(*map(median, zip(*own, strict=True))) for own in zip(*turns, strict=True))
    yield "One `dqi compare`", _whole(*medians)


def precision(setting: Setting) -> Figures:
    """What int8 does to the results."""
    output, found = setting.folder / "scores.csv", []
    for name in ("float32", "auto"):
        score = ("score", setting.real_file(setting.new), "-o", output)
        dqi(setting.empty_home(), *score, DQI_PRECISION=name, DQI_DEVICE="cpu")
        found.append(pd.read_csv(output).dropna(subset="p"))
    moved = (found[0]["p_neural"] - found[1]["p_neural"]).abs()
    changed = (found[0]["prediction"] != found[1]["prediction"]).sum()
    exact, rounded = ((table["prediction"] == table["label"]).mean() for table in found)
    yield (
        f"The default in int8, against float32, on {len(moved):,} pairs",
        f"P^N moves by {moved.mean():.4f} on average and {moved.max():.3f} at most; {changed} "
        f"verdicts change; accuracy is {rounded:.1%} against {exact:.1%}",
    )


def waits(ours: float, theirs: float | None = None) -> str:
    """A wait in seconds, beside that of the other program if there is one."""
    if theirs is None:
        return f"{ours:.3g} s"
    return f"{theirs / ours:.2f} times as fast ({ours:.3g} s against {theirs:.3g})"


def _whole(*runs: Seconds) -> str:
    clocks, cpus = zip(*runs, strict=True)
    return f"{waits(*clocks)} by the clock; {waits(*cpus)} in CPU time"


def _new_pairs(setting: Setting, work: str, *options: str) -> tuple[str, str]:
    """The pace of scoring, beside that of the same command at another commit if one is named."""
    paces = (_scoring(setting, code, *options) for code in setting.checkouts())
    return _pace(setting, work, *paces)


def _pace(
    setting: Setting, work: str, ours: Seconds, theirs: Seconds | None = None
) -> tuple[str, str]:
    if theirs:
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
