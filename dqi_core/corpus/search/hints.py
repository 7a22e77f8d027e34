"""Why a query that can be read may match nothing, and what to write instead."""

from collections.abc import Iterator

from dqi_core.corpus.search.grammar import frames_named_like, roles_of
from dqi_core.corpus.search.query import (
    Against,
    Evokes,
    Joined,
    Lemma,
    Not,
    Query,
    Within,
    Words,
    terms_of,
)
from dqi_core.frames.lexicon import bundled_lexicon

_WILDCARDS = "*?%"


def hints(query: Query, *, found_nothing: bool) -> list[str]:
    """A sentence for each part that cannot match. With no hits, for each likely slip too."""
    found = list(_on_targets(query))
    named = {condition.text for _, condition in _conditions(query) if isinstance(condition, Words)}
    for term in terms_of(query):
        if isinstance(term, Lemma):
            found += _on_lemma(term, found_nothing)
        elif isinstance(term, Words) and found_nothing and not (found and term.text in named):
            found += _on_word(term.text)
    return list(dict.fromkeys(found))


def _on_lemma(term: Lemma, found_nothing: bool) -> Iterator[str]:
    if _has_wildcard(term.lemma):
        yield _no_wildcards(term.lemma)
    elif found_nothing and (lemmas := _lemmas_of(term.lemma)) and term.lemma not in lemmas:
        yield f"A lemma is a word's dictionary form. Did you mean lemma:{lemmas[0]}?"


def _on_word(word: str) -> Iterator[str]:
    if _has_wildcard(word):
        yield _no_wildcards(word)
    if word in roles_of(""):
        yield f"“{word}” was read as a word. For the role, write role:{word}."
    if near := frames_named_like(word):
        yield f"Did you mean the frame {' or '.join(near)}?"


def _on_targets(query: Query) -> Iterator[str]:
    for head, condition in _conditions(query):
        roles = roles_of(head.frame)
        if isinstance(condition, Words) and condition.text in roles:
            role = f"{head.frame}.{condition.text}"
            yield f"A word in square brackets is the target itself. For the role, write {role}."
        elif not isinstance(condition, Evokes) or head.descendants or condition.descendants:
            continue
        elif condition.frame not in ("", head.frame):
            yield (
                f"One target cannot evoke both {head.frame} and {condition.frame}. Join them with "
                "“and” or “vs” instead."
            )
        elif condition.role and roles and condition.role not in roles:
            yield f"{head.frame} has no role {condition.role}. Its roles are {', '.join(roles)}."


def _conditions(query: Query) -> Iterator[tuple[Evokes, Query]]:
    """Each frame that has square brackets, with each thing in them that must hold."""
    match query:
        case Within("target", Joined(_, (Evokes() as head, inside))) if head.frame:
            parts = inside.parts if isinstance(inside, Joined) and inside.by == "and" else [inside]
            yield from ((head, part) for part in parts)
        case Not(part) | Within(_, part):
            yield from _conditions(part)
        case Joined(_, parts):
            yield from (found for part in parts for found in _conditions(part))
        case Against(left, right):
            yield from (*_conditions(left), *_conditions(right))


def _has_wildcard(word: str) -> bool:
    return any(map(str.isalpha, word)) and ("*" in word or "%" in word)


def _no_wildcards(word: str) -> str:
    start = word.strip(_WILDCARDS).lower()
    units = (unit for entry in bundled_lexicon().frames.values() for unit in entry.lexical_units)
    words = (unit.rpartition(".")[0] for unit in units)
    example = min((w for w in words if w.startswith(start) and w.isalpha()), key=len, default="buy")
    return f"There are no wildcards. A whole lemma, as in lemma:{example}, finds all its forms."


def _lemmas_of(word: str) -> list[str]:
    from lemminflect import getAllLemmas

    return [lemma for lemmas in getAllLemmas(word).values() for lemma in lemmas]
