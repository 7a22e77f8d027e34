"""What is exported as LaTeX compiles, and fits the page."""

import subprocess

from builders import parse_of, program
from dqi_core.comparison.exports import frames_latex
from dqi_core.drawing.latex import escaped

ODD = 'Is "₹5" ≥ √x_1 & 50% of {café} 😀 中 `a` --b \\input'
FRAMES = """Commerce_buy Commerce_sell Becoming_aware Intentionally_act Locative_relation
Measure_duration Political_locales Cause_change_of_position_on_a_scale Capability Motion""".split()


def compiled(body, folder):
    """The log of pdfLaTeX's run, with no package but the one that the tables ask for."""
    document = f"\\documentclass{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{body}\n"
    (folder / "a.tex").write_text(document + "\\end{document}\n", encoding="utf-8")
    command = [program("pdflatex"), "-halt-on-error", "-interaction=batchmode", "a.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    log = (folder / "a.log").read_text(errors="replace")
    assert done.returncode == 0, log[-1500:]
    return log


def test_a_pair_of_ten_frames_compiles_within_the_page(tmp_path):
    words = ODD.split()
    frames = [(name, word, {"Theme": "50% of"}) for name, word in zip(FRAMES, words, strict=False)]
    parse = parse_of(ODD, *frames)
    latex = frames_latex(parse, parse)
    assert all(latex.count(escaped(name) + " ") == 2 for name in FRAMES)
    assert not set('"₹√≥') & set(latex)
    log = compiled(latex, tmp_path)
    assert "Overfull \\hbox" not in log
    assert "Missing character" not in log


def test_every_character_of_many_scripts_compiles(tmp_path):
    codes = [*range(0x500), *range(0x2000, 0x2300), 0x4E2D, 0xFF1D, 0x1F600]
    body = "\\raggedright " + "\n".join(escaped(f"a{chr(code)}") for code in codes)
    assert "Missing character" not in compiled(body, tmp_path)
