"""Putting what agrees, what differs and who decided into a few sentences."""

from dqi_core.comparison.explanation import agreement
from dqi_core.comparison.explanation.clauses import further_question, gists
from dqi_core.comparison.explanation.differences import Difference, differences, different_topics
from dqi_core.comparison.explanation.questions import Questions, questions_of
from dqi_core.comparison.explanation.scores import Scores
from dqi_core.comparison.explanation.wording import ORDINALS, capitalised, listed
from dqi_core.frames.parse import Parse
from dqi_core.matching.alignment.pairing import align
from dqi_core.matching.alignment.result import Alignment


def explain(first: Parse, second: Parse, scores: Scores) -> str:
    """Why the two questions are, or are not, duplicates, as plain text.

    Where the alignment points the other way from the scores, or the two models disagree, it says
    so and names the model that decided.
    """
    alignment = align(first, second)
    questions = questions_of(first, second, alignment)
    found = differences(alignment, questions)
    if first.text.casefold().split() == second.text.casefold().split():
        sentences, at_odds = ["The two questions have the very same words."], not scores.duplicate
    elif scores.duplicate:
        sentences, at_odds = _why_duplicates(alignment, questions, found)
    else:
        sentences, at_odds = _why_not(alignment, questions, found)
    if at_odds or scores.contested:
        sentences.append(scores.who_decided())
    return " ".join(sentences)


def _why_duplicates(
    alignment: Alignment, questions: Questions, found: list[Difference]
) -> tuple[list[str], bool]:
    """The sentences, and whether the alignment fails to bear the verdict out."""
    agreed, said = agreement.agreement(alignment, questions)
    if decisive := next((difference for difference in found if difference.decisive), None):
        against = f"the frames disagree with the verdict, because {decisive.clause}."
        opening = _opening(alignment, questions, decisive)
        return [f"{opening}. But {against}" if opening else capitalised(against)], True
    if not agreed:
        first, second = gists(questions) or _main_phrases(questions)
        if not (first and second):
            return ["The frames show nothing in common."], True
        return [f"The verdict takes {first} and {second} for two wordings of one question."], False
    return [*agreed, *_set_aside(questions, said)], False


def _set_aside(questions: Questions, said: agreement.Said) -> list[str]:
    """The sentence on what the verdict passes over, if that is worth one."""
    for side, question in enumerate(questions):
        if further := further_question(question, questions[1 - side]):
            added = f"goes on to ask {question.phrases.quote(further)}"
            return [f"Only {ORDINALS[side]} {added}, which the verdict treats as a detail."]
    own = [[w for w in q.own if w not in skip] for q, skip in zip(questions, said, strict=True)]
    if sum(map(len, own)) != 2 or not all(own):  # unless one word stands for another
        # Verbs and adverbs alone are more often a way of putting the question than a detail.
        own = [
            words if any(q.sentence.tags[word][0] in "NJC" for word in words) else []
            for q, words in zip(questions, own, strict=True)
        ]
    if all(own):
        first, second = (listed(q.new_parts(w)) for q, w in zip(questions, own, strict=True))
        rest = f"the first has {first}, and the second {second}"
        return [f"The verdict treats the rest as wording or detail: {rest}."]
    for side, question in enumerate(questions):
        if absent := [word for word in own[side] if word in question.absent]:
            phrases = listed(question.new_parts(absent))
            return [f"Only {ORDINALS[side]} has {phrases}, which the verdict treats as a detail."]
    return []


def _why_not(
    alignment: Alignment, questions: Questions, found: list[Difference]
) -> tuple[list[str], bool]:
    """The sentences, and whether the alignment fails to bear the verdict out."""
    if not found:
        against = "The frames show no difference, so they disagree with the verdict."
        return [*agreement.agreement(alignment, questions)[0], against], True
    main, *others = found
    if opening := _opening(alignment, questions, main):
        sentence = f"{opening}, but {main.clause}."
    elif not (main.decisive or questions[0].shared or questions[0].reworded):
        first, second = _main_phrases(questions)
        by_phrases = f"the first is about {first}, and the second about {second}"
        topics = different_topics(questions) or (by_phrases if first and second else main.clause)
        return [f"{capitalised(topics)}."], False
    else:
        sentence = f"{capitalised(main.clause)}."
    also = [other for other in others[:1] if not (main.whole or other.whole)]
    return [sentence, *(f"Also, {other.clause}." for other in also)], False


def _opening(alignment: Alignment, questions: Questions, difference: Difference) -> str:
    """What the two share, in a few words, to set the difference against."""
    if difference.pair:
        return agreement.predicate_clause(difference.pair, questions)
    pair = agreement.shared_predicate(alignment, questions)
    if pair and agreement.has_two_sides(pair):
        return agreement.predicate_clause(pair, questions)
    # A phrase that is quoted as the difference is not also quoted as what they share.
    opening = agreement.topic_clause(questions, difference.words[0], most=3)
    return capitalised(opening or agreement.synonyms_clause(questions, difference.words, most=1))


def _main_phrases(questions: Questions) -> tuple[str, str]:
    first, second = (listed(q.phrases_with(q.own or q.light)) for q in questions)
    return first, second
