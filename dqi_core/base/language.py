"""Noticing questions that are not in English, the only language that the models know."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from dqi_core.base.threads import one_at_a_time

# Short English and jargon often look a little more like some other language, but seldom this much.
_LIKELIER_THAN_ENGLISH = 30
_NOT_A_LANGUAGE = "zxx"  # py3langid's class for numbers, markup and identifiers
_SAMPLE, _WORTH_A_NOTE = 400, 0.02
# Common in English questions, and no words of the languages that could be mistaken for it.
_ENGLISH_ONLY = frozenset(
    "how what when where which who why could did does should would the this that and with from "
    "about you your there".split()
)


def is_foreign(text: str) -> bool:
    """Whether the text is clearly in another language than English."""
    if _is_plainly_english(text):  # the identifier then need not be loaded, which takes a second
        return False
    chances = dict(_identifier().rank(text))
    chances.pop(_NOT_A_LANGUAGE, None)
    return bool(max(chances.values()) > _LIKELIER_THAN_ENGLISH * chances["en"])


def language_note(questions: Sequence[str]) -> str | None:
    """A warning if more than a stray few of the questions are foreign, judged on a sample."""
    sample = questions[:: len(questions) // _SAMPLE + 1]
    foreign = [text for text in sample if is_foreign(text)]
    if not foreign or len(foreign) < _WORTH_A_NOTE * len(sample):
        return None
    return (
        f"About {len(foreign) / len(sample):.0%} of the questions do not look like English, such "
        f"as “{foreign[0][:80]}”. The parser and the models know only English, so do not trust "
        "their scores for those."
    )


def _is_plainly_english(text: str) -> bool:
    """Whether its letters are English, and its first word or one in six could be nothing else."""
    words = re.findall(r"\w+", text.lower())
    telling = [word in _ENGLISH_ONLY for word in words]
    if not any(telling) or not all(map(str.isascii, words)):
        return False
    return telling[0] or 6 * sum(telling) >= len(words)


@one_at_a_time
@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
