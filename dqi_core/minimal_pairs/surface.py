"""Changes that only the behavioural tests use. No bundled model is trained on these."""

import re
from collections.abc import Iterator

from dqi_core.frames.tokens import straighten
from dqi_core.minimal_pairs.question import Edit, Question, Replacements

_CONTRACTED = {f"{word} is": f"{word}'s" for word in ("what", "where", "who", "how", "it", "there")}
_CONTRACTED |= {f"{word} are": f"{word}'re" for word in ("you", "we", "they")} | {"i am": "I'm"}
_NEGATED = {f"{word} not": f"{word}n't" for word in ("do", "does", "did", "is", "are", "should")}
_NEGATED |= {"cannot": "can't", "will not": "won't"}
_AFTER_A_SUBJECT = r"\b(?:I|you|we|they|he|she|it|that|who) "
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def contraction(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """Two words are contracted, or a contraction is spelled out."""
    text = straighten(question.text)
    changes = [(r"\b", long, short) for long, short in (_CONTRACTED | _NEGATED).items()]
    changes += [(r"\b", short, re.sub(r"^i\b", "I", long)) for long, short in _CONTRACTED.items()]
    # "Why don't I" does not become "Why do not I".
    changes += [(_AFTER_A_SUBJECT, short, long) for long, short in _NEGATED.items()]
    for before, old, new in changes:
        if found := re.search(rf"{before}({old})(?= \w)(?! been| got)", text, re.IGNORECASE):
            new = new[0].upper() + new[1:] if found[1][0].isupper() else new
            yield Edit(text[: found.start(1)] + new + text[found.end(1) :], True)


def typo(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """A letter inside a long word is left out, doubled, or replaced by the next key's."""
    for word in range(len(question.words)):
        written = question.written(range(word, word + 1))
        if re.fullmatch("[a-z]{7,}", written):
            place = replacements.rng.randrange(2, len(written) - 2)
            row = next(row for row in _KEYBOARD if written[place] in row)
            beside = row[abs(row.index(written[place]) - 1)]
            slip = replacements.rng.choice(["", written[place] * 2, beside])
            yield Edit(
                question.replaced({word: written[:place] + slip + written[place + 1 :]}), True
            )


def letter_case(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """The question is typed in small letters, in capitals, or with a capital on each word."""
    headline = " ".join(word[:1].upper() + word[1:] for word in question.text.split(" "))
    for text in (question.text.lower(), question.text.upper(), headline):
        yield Edit(text, True)


def negated_verb(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """ "What should I eat?" becomes "What should I not eat?"."""
    asks_which = question.words[0] in ("what", "which", "who", "when", "where")
    if not asks_which or question.find("not", "n't", "no", "never", "without"):
        return
    for verb, relation in enumerate(question.relations):
        modal = question.dependent(verb, "aux")
        is_main = relation == "ROOT" and question.tags[verb] == "VB"
        if is_main and modal and question.words[modal] in ("should", "must"):
            yield Edit(question.replaced({verb: f"not {question.words[verb]}"}), False)
