"""Any text as LaTeX that prints it with any engine, and a document to put it in."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_TEXT = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # Only the typewriter font has the straight marks, and babel makes a command of ".
    '"': r"\texttt{\char34}",
    "`": r"\texttt{\char18}",
    "[": "{[}",  # after \\, it would be read as a length
    "*": "{*}",
    "…": r"\ldots{}",
    "₹": "Rs.",  # no standard font has the sign
}
_SYMBOLS = (
    "∅emptyset √surd ≥geq ≤leq ≠neq ≈approx ≡equiv ±pm ×times ÷div ·cdot ∞infty ∑sum ∏prod ∫int "
    "∂partial ∈in ∩cap ∪cup ⊂subset →to ←gets ↔leftrightarrow ⇒Rightarrow λlambda ΛLambda µmu"
)
_MATHS = {
    **{entry[0]: entry[1:] for entry in _SYMBOLS.split()},
    **{c: unicodedata.name(c).split()[-1].lower() for c in "αβγδεζηθικμνξπρστυφχψω"},
    **{c: unicodedata.name(c).split()[-1].title() for c in "ΓΔΘΞΠΣΦΨΩ"},
}
_LATEX = (
    _TEXT
    | {character: f"$\\{name}$" for character, name in _MATHS.items()}
    | {"−": "$-$", "°": r"$^\circ$", "²": "$^2$", "³": "$^3$"}
)
_IN_EVERY_FONT = "‘’“”–—¡¿ßæÆœŒøØłŁı£€©®™§"
# Grave, acute, circumflex, tilde, macron, breve, dot, diaeresis, ring, double acute, caron, cedilla
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"

# \@nodocument is \relax once a document has begun, which is how the file knows that it is included.
_OPENING = r"""% Compile this file by itself, or \input it in a document of your own.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\dqiend{}
\else
  \documentclass{article}
  \usepackage[a4paper, margin=22mm]{geometry}
  \usepackage{booktabs, longtable}
  \def\dqiend{\end{document}}
  \begin{document}
\fi
\begingroup
\setlength{\parindent}{0pt}
\providecommand{\toprule}{\hline}\providecommand{\midrule}{\hline}\providecommand{\bottomrule}{\hline}
"""
_WITHOUT_LONGTABLE = r"""% With the package longtable, the table can run over several pages.
\ifdefined\longtable\else\newenvironment{longtable}{\tabular}{\endtabular}\def\endhead{}\fi"""


def document(body: str) -> str:
    """Return a file that compiles by itself, and that another document can also include."""
    return f"{_OPENING}\n{body}\n\\par\\endgroup\n\\dqiend\n"


def long_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], widths: Sequence[float | None]
) -> str:
    """Return a table of plain texts, for a `document`.

    A column's width is its share of the line, within which it wraps. None is for figures.
    """

    def line(texts: Sequence[str]) -> str:
        cells = (
            _wrapping(text) if width else escaped(text)
            for text, width in zip(texts, widths, strict=True)
        )
        return " & ".join(cells) + r" \tabularnewline"

    columns = "".join(rf"p{{{width:.2f}\linewidth}}" if width else "r" for width in widths)
    return "\n".join(
        [
            _WITHOUT_LONGTABLE,
            r"\scriptsize\setlength{\tabcolsep}{3pt}",
            rf"\begin{{longtable}}{{{columns}}}\toprule",
            line(header),
            r"\midrule\endhead",
            *map(line, rows),
            r"\bottomrule\end{longtable}",
        ]
    )


def _wrapping(text: str) -> str:
    """A name such as Commerce_buy.Goods may be broken after either mark."""
    return r"\raggedright " + re.sub(r"\\_|\.", r"\g<0>\\allowbreak{}", escaped(text))


def escaped(text: str) -> str:
    """Return text that LaTeX prints as it is written.

    pdfLaTeX prints a character that its fonts lack as its code, such as [U+1F600]. XeLaTeX and
    LuaLaTeX get the character itself.
    """
    latex = "".join(map(_character, unicodedata.normalize("NFC", text)))
    return re.sub("-(?=-)", "-{}", latex)  # two hyphens would become a dash


def _character(character: str) -> str:
    if character in _LATEX:
        return _LATEX[character]
    if not character.isprintable():
        return " "
    if character.isascii() or character in _IN_EVERY_FONT or _is_accented_latin(character):
        return character
    return rf"\ifdefined\Umathchar {character}\else{{[U+{ord(character):04X}]}}\fi{{}}"


def _is_accented_latin(character: str) -> bool:
    letter, *accents = list(unicodedata.normalize("NFD", character))
    return character < "\u0180" and letter.isascii() and any(a in _ACCENTS for a in accents)
