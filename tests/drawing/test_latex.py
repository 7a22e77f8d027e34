"""What is exported as LaTeX compiles, and fits the page."""

import subprocess

import pytest

from builders import parse_of, program
from dqi_core.comparison.exports import TABLES, exported, frames_latex
from dqi_core.drawing.latex import document, escaped
from dqi_core.teaching.lesson import by_the_paper
from dqi_core.workspace.collections import collect

ODD = 'Is "₹5" ≥ √x_1 & 50% of {café} 😀 中 `a` --b \\input'
FRAMES = """Commerce_buy Commerce_sell Becoming_aware Intentionally_act Locative_relation
Measure_duration Political_locales Cause_change_of_position_on_a_scale Capability Motion""".split()


def compiled(source, folder):
    """The log of pdfLaTeX's run."""
    (folder / "a.tex").write_text(source, encoding="utf-8")
    command = [program("pdflatex"), "-halt-on-error", "-interaction=batchmode", "a.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    log = (folder / "a.log").read_text(errors="replace")
    assert done.returncode == 0, log[-1500:]
    return log


def included(source, folder):
    """The log of a document with no package, which includes the source twice and then goes on."""
    (folder / "part.tex").write_text(source, encoding="utf-8")
    body = r"\input{part}\input{part}\typeout{Went on}"
    log = compiled(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}", folder)
    assert "Went on" in log
    return log


def test_a_pair_of_ten_frames_compiles_within_the_page(tmp_path):
    words = ODD.split()
    frames = [(name, word, {"Theme": "50% of"}) for name, word in zip(FRAMES, words, strict=False)]
    parse = parse_of(ODD, *frames)
    latex = frames_latex(parse, parse)
    assert all(latex.count(escaped(name) + " ") == 2 for name in FRAMES)
    assert not set('"₹√≥') & set(latex)
    log = included(document(latex), tmp_path)
    assert "Overfull \\hbox" not in log
    assert "Missing character" not in log


def test_every_character_of_many_scripts_compiles(tmp_path):
    codes = [*range(0x500), *range(0x2000, 0x2300), 0x4E2D, 0xFF1D, 0x1F600]
    body = "\\raggedright " + "\n".join(escaped(f"a{chr(code)}") for code in codes)
    assert "Missing character" not in compiled(document(body), tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("stem", TABLES.values())
def test_an_export_names_its_questions_and_compiles_alone_or_included(stem, tmp_path):
    source = exported(by_the_paper("Who sold the mill?", "Who bought it?"), stem, "tex")
    assert r"Question 2:} Who bought it?" in source
    assert "(1 page" in compiled(source, tmp_path)
    included(source, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("answers", [[], ["--answers"]])
def test_a_handout_fits_its_pages_and_has_answers_only_if_asked(answers, dqi, tmp_path):
    long = "Why did the dealer sell the old car to the farmer and then " * 7 + "leave?"
    collect("week_1", [(ODD, "Is <b> bold?", None), (long, "Who sold the car?", 0)])
    for suffix in ("tex", "html"):
        file = tmp_path / f"handout.{suffix}"
        assert not dqi("handout", "week_1", "-o", file, "--preset", "paper", *answers).failure
        text = file.read_text(encoding="utf-8")
        assert "Who sold the car?" in text and "Is <b>" not in text
        assert ("Label:" in text) == ("Commerce" in text) == bool(answers)
    assert "Overfull" not in compiled(file.with_suffix(".tex").read_text("utf-8"), tmp_path)
