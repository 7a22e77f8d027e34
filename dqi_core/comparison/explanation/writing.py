"""Putting what agrees, what differs and who decided into a few sentences."""

from dqi_core.comparison.explanation import agreement
from dqi_core.comparison.explanation.clauses import request
from dqi_core.comparison.explanation.common import correspondences, shared_phrases
from dqi_core.comparison.explanation.differences import (
    Difference,
    decisive_change,
    difference,
    only,
    replacement,
)
from dqi_core.comparison.explanation.meanings import Meanings
from dqi_core.comparison.explanation.questions import Questions, questions_of
from dqi_core.comparison.explanation.scores import Scores
from dqi_core.comparison.explanation.wording import ORDINALS, capitalised, listed, quoted
from dqi_core.frames.parse import Parse
from dqi_core.matching.alignment.pairing import align
from dqi_core.matching.alignment.result import Alignment, State
from dqi_core.matching.reading import read_pair

_MOST_SPELLINGS = 3
_UNRELATED = 0.3  # the cosine of two questions
_MUCH_IN_COMMON, _SHORT = 3, 14  # words
_THE_REST = "the verdict treats the rest as wording or detail"
_WORTH_SAYING = 5  # words that were set aside: fewer are only a greeting or thanks


def explain(first: Parse, second: Parse, scores: Scores) -> str:
    """Why the two questions are, or are not, duplicates, as plain text.

    Where the alignment points the other way from the scores, or the two models disagree, it says
    so and names the model that decided.
    """
    alignment = align(first, second)
    meanings = Meanings(questions_of(first, second, alignment))
    if first.text.casefold().split() == second.text.casefold().split():
        sentences, at_odds = ["The two questions have the very same words."], not scores.duplicate
    elif scores.duplicate:
        sentences, at_odds = _why_duplicates(alignment, meanings)
    else:
        sentences, at_odds = _why_not(alignment, meanings)
    sentences += _how_read(first.text, second.text)
    if at_odds or scores.contested:
        sentences.append(scores.who_decided())
    return " ".join(sentences)


def _how_read(first: str, second: str) -> list[str]:
    """Sentences on what was read in another spelling, and what was set aside."""
    reading, sentences = read_pair(first, second), []
    spellings = dict.fromkeys(
        f"{quoted(respelling.span.of(text))} as {quoted(respelling.text)}"
        for text, respellings in zip((first, second), reading.respellings, strict=True)
        for respelling in respellings
        if respelling.twin
    )
    if spellings:
        sentences.append(f"This reads {listed(list(spellings)[:_MOST_SPELLINGS])}.")
    counts = (
        len(text.split()) - sum(len(span.of(text).split()) for span in spans)
        for text, spans in zip((first, second), reading.spans, strict=True)
    )
    aside = [
        f"{count} words of {which}"
        for count, which in zip(counts, ORDINALS, strict=True)
        if count >= _WORTH_SAYING
    ]
    if aside:
        sentences.append(
            "Text that both share, or that only surrounds the question, is set aside: "
            f"{listed(aside)}."
        )
    return sentences


def _why_duplicates(alignment: Alignment, meanings: Meanings) -> tuple[list[str], bool]:
    """The sentences, and whether the alignment fails to bear the verdict out."""
    questions = meanings.questions
    found = decisive_change(alignment, questions) or replacement(alignment, questions)
    if found and found.decisive:
        opening = _opening(alignment, meanings, found) or _common_ground(meanings, [])
        against = f"but the frames disagree with the verdict, because {found.clause}"
        sentences = [opening, _one_request(questions), against]
        return [f"{capitalised(sentence)}." for sentence in sentences if sentence], True
    if sentences := agreement.same_event(alignment, questions):
        return sentences, False
    possible = correspondences(meanings)
    links = [link for link, is_near in possible.items() if is_near][:2]
    ground = _common_ground(meanings, links)
    rest = _rest(meanings, links, list(possible)) if ground else _one_request(questions)
    sentences = [ground, rest]
    return [f"{capitalised(sentence)}." for sentence in sentences if sentence], False


def _common_ground(meanings: Meanings, links: list[tuple[range, range]]) -> str:
    """What duplicates both ask for and are about, and which of their phrases correspond."""
    first, second = meanings.questions
    asked = agreement.kind_of_answer(first)
    both = [f"ask for {asked}"] if asked and asked == agreement.kind_of_answer(second) else []
    if phrases := shared_phrases(meanings, duplicates=True):
        both.append(f"{'mention' if len(phrases) > 1 else 'are about'} {listed(phrases)}")
    pairs = [(first.phrases.quote(one), second.phrases.quote(other)) for one, other in links]
    linked = [
        f"{one} in the first corresponds to {other} in the second" for one, other in pairs[:1]
    ]
    linked += [f"as {one} does to {other}" for one, other in pairs[1:]]
    shared = f"both {' and '.join(both)}" if both else ""
    return ", and ".join(filter(None, [shared, ", ".join(linked)]))


def _rest(
    meanings: Meanings, links: list[tuple[range, range]], possible: list[tuple[range, range]]
) -> str:
    """What duplicates do not share. If little was found in common, it quotes all that each asks.

    A word with a `possible` counterpart is never called one-sided, even if `links` leaves it out.
    """
    questions = meanings.questions
    left = []
    for side, question in enumerate(questions):
        linked = {question.stems[word] for link in possible for word in link[side]}
        left.append([w for w in meanings.new_words(side) if question.stems[w] not in linked])
    foci = [meanings.focus(side, words) for side, words in enumerate(left)]
    agreeing = len(questions[0].shared) + len(links)
    is_much = agreeing >= _MUCH_IN_COMMON
    if agreeing > 1 and all(foci):
        first, second = (q.quote_all(focus) for q, focus in zip(questions, foci, strict=True))
        return f"{_THE_REST}: the first has {first}, and the second {second}"
    side = 0 if foci[0] else 1
    is_slight = is_much or agreeing >= len(left[side])
    if is_slight and foci[side] and len(left[1 - side]) <= (1 if is_much else 0):
        added = only(questions[side], side, foci[side], left[side])
        return f"{added}, which the verdict treats as detail"
    if links and links == possible and not any(left):
        return "the verdict treats that as a matter of wording"
    if is_much and (links or max(len(question.stems) for question in questions) > _SHORT):
        return _THE_REST
    return _one_request(questions)


def _one_request(questions: Questions) -> str:
    wordings = " and ".join(map(request, questions))
    return f"the verdict takes {wordings} for two wordings of one request"


def _why_not(alignment: Alignment, meanings: Meanings) -> tuple[list[str], bool]:
    """The sentences, and whether the alignment fails to bear the verdict out."""
    questions = meanings.questions
    if not (found := difference(alignment, meanings)):
        agreed = agreement.same_event(alignment, questions)
        between = "" if agreed else f" between {' and '.join(map(request, questions))}"
        against = f"The frames show no difference{between}, so they disagree with the verdict."
        return [*agreed, against], True
    opening = _opening(alignment, meanings, found)
    if opening:
        sentence = f"{opening}, but {found.clause}"
    elif not questions[0].shared and meanings.likeness < _UNRELATED:
        sentence = f"They are on different subjects: {found.clause}"
    else:
        sentence = found.clause
    return [f"{capitalised(part)}." for part in (sentence, found.detail) if part], found.slight


def _opening(alignment: Alignment, meanings: Meanings, found: Difference) -> str:
    """What the two share, in a few words, to set the difference against."""
    questions = meanings.questions
    if found.pair:
        return agreement.predicate_clause(found.pair, questions)
    pair = agreement.shared_predicate(alignment, questions)
    if found.decisive and pair and agreement.has_two_sides(pair):
        return agreement.predicate_clause(pair, questions)
    # A phrase that is quoted as the difference is not also quoted as what they share.
    if phrases := shared_phrases(meanings, duplicates=False, said=found.words):
        return f"Both mention {listed(phrases)}"
    if found.decisive and pair and pair.words is State.SAME:
        return agreement.predicate_clause(pair, questions)
    return ""
