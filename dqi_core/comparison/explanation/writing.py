"""Putting what agrees, what differs and who decided into a few sentences."""

from dqi_core.comparison.explanation import agreement
from dqi_core.comparison.explanation.clauses import request, shared_question
from dqi_core.comparison.explanation.differences import Difference, difference, main_contrast
from dqi_core.comparison.explanation.questions import Questions, questions_of
from dqi_core.comparison.explanation.scores import Scores
from dqi_core.comparison.explanation.wording import ORDINALS, capitalised, listed, quoted
from dqi_core.frames.parse import Parse
from dqi_core.matching.alignment.pairing import align
from dqi_core.matching.alignment.result import Alignment, State
from dqi_core.matching.reading import read_pair

_MOST_SPELLINGS = 3
_WORTH_SAYING = 5  # words that were set aside: fewer are only a greeting or thanks


def explain(first: Parse, second: Parse, scores: Scores) -> str:
    """Why the two questions are, or are not, duplicates, as plain text.

    Where the alignment points the other way from the scores, or the two models disagree, it says
    so and names the model that decided.
    """
    alignment = align(first, second)
    questions = questions_of(first, second, alignment)
    found = difference(alignment, questions)
    if first.text.casefold().split() == second.text.casefold().split():
        sentences, at_odds = ["The two questions have the very same words."], not scores.duplicate
    elif scores.duplicate:
        sentences, at_odds = _why_duplicates(alignment, questions, found)
    else:
        sentences, at_odds = _why_not(alignment, questions, found)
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


def _why_duplicates(
    alignment: Alignment, questions: Questions, found: Difference | None
) -> tuple[list[str], bool]:
    """The sentences, and whether the alignment fails to bear the verdict out."""
    if found and found.decisive:
        against = f"the frames disagree with the verdict, because {found.clause}."
        opening = _opening(alignment, questions, found)
        return [f"{opening}. But {against}" if opening else capitalised(against)], True
    agreed, complete = agreement.agreement(alignment, questions)
    if complete:
        return agreed, False
    if asked := shared_question(questions):
        agreed = [f"Both ask {asked}."]
    if asked and not found:
        return agreed, False
    said = " ".join(agreed) + (found.clause if found and not found.whole else "")
    if not asked and (words := agreement.key_words(questions, said)):
        agreed.append(words)
    is_reworded = any(question.own for question in questions)
    wordings = " and ".join(map(request, questions))
    ask_alike = alignment.asks_for.state is alignment.negation.state is State.SAME
    if found and not (found.whole or found.pair) and agreed and is_reworded:
        rest = f"{capitalised(found.clause)}, which the verdict treats as wording or detail."
    elif questions[0].shared and ask_alike and not is_reworded:
        rest = f"They put one request in two ways: {wordings}."
    else:
        rest = f"The verdict takes {wordings} for two wordings of one request."
    return [*agreed, rest], False


def _why_not(
    alignment: Alignment, questions: Questions, found: Difference | None
) -> tuple[list[str], bool]:
    """The sentences, and whether the alignment fails to bear the verdict out."""
    if not found:
        agreed, complete = agreement.agreement(alignment, questions)
        between = "" if complete else f" between {' and '.join(map(request, questions))}"
        against = f"The frames show no difference{between}, so they disagree with the verdict."
        return [*agreed, against], True
    opening = _opening(alignment, questions, found)
    sentence = f"{opening}, but {found.clause}." if opening else f"{capitalised(found.clause)}."
    contrast = main_contrast(questions) if found.whole else None
    return [sentence, contrast] if contrast else [sentence], found.slight


def _opening(alignment: Alignment, questions: Questions, found: Difference) -> str:
    """What the two share, in a few words, to set the difference against."""
    if found.pair:
        return agreement.predicate_clause(found.pair, questions)
    pair = agreement.shared_predicate(alignment, questions)
    if pair and agreement.has_two_sides(pair):
        return agreement.predicate_clause(pair, questions)
    # A phrase that is quoted as the difference is not also quoted as what they share.
    topic = agreement.topic_clause(questions, found.words[0], most=2 if found.whole else 3)
    if not topic and found.decisive and pair and pair.words is State.SAME:
        return agreement.predicate_clause(pair, questions)
    return capitalised(topic)
