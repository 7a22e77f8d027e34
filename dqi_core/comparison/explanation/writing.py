"""Putting what agrees, what differs and who decided into a few sentences."""

from dqi_core.comparison.explanation import agreement
from dqi_core.comparison.explanation.differences import Difference, differences
from dqi_core.comparison.explanation.questions import Questions, questions_of
from dqi_core.comparison.explanation.scores import Scores
from dqi_core.comparison.explanation.wording import ORDINALS, capitalised, listed
from dqi_core.frames.parse import Parse
from dqi_core.matching.alignment.pairing import align
from dqi_core.matching.alignment.result import Alignment, State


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
        asked = {agreement.kind_of_answer(question) for question in questions}
        both = (
            f"Both ask for {asked.pop()}, but their" if len(asked) == 1 and all(asked) else "Their"
        )
        return [f"{both} main words differ{_topics(questions)}."], True
    own = [[w for w in q.own if w not in skip] for q, skip in zip(questions, said, strict=True)]
    if all(own):
        first, second = (listed(q.phrases_with(w, 2)) for q, w in zip(questions, own, strict=True))
        rest = f"the first has {first}, and the second {second}"
        return [*agreed, f"The verdict treats the rest as a rewording: {rest}."], False
    for side, question in enumerate(questions):
        if added := [word for word in own[side] if word in question.absent]:
            phrases = listed(question.phrases_with(added, 2))
            agreed.append(
                f"Only {ORDINALS[side]} has {phrases}, which the verdict treats as a detail."
            )
    return agreed, False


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
    elif (
        not main.decisive
        and not questions[0].shared
        and not questions[0].reworded
        and (topics := _topics(questions))
    ):
        return [f"Their main words differ{topics}."], False
    else:
        sentence = f"{capitalised(main.clause)}."
    return [sentence, *(f"Also, {other.clause}." for other in others[:1])], False


def _opening(alignment: Alignment, questions: Questions, difference: Difference) -> str:
    """What the two share, in a few words, to set the difference against."""
    if difference.pair:
        return agreement.predicate_clause(difference.pair, questions)
    pair = agreement.shared_predicate(alignment, questions)
    if pair and agreement.has_two_sides(pair):
        return agreement.predicate_clause(pair, questions)
    # A phrase that is quoted as the difference is not also quoted as what they share.
    said = set(difference.words[0])
    verb = ""
    if pair and pair.words is State.SAME and (target := pair.targets[0]):
        words = questions[0].within(target.spans)
        verb = agreement.predicate_clause(pair, questions) if said.isdisjoint(words) else ""
        said |= words
    opening = agreement.joined(verb, agreement.topic_clause(questions, said))
    return capitalised(opening or agreement.synonyms_clause(questions, difference.words, most=1))


def _topics(questions: Questions) -> str:
    first, second = (listed(q.phrases_with(q.own or q.light)) for q in questions)
    return f": the first has {first}, and the second {second}" if first and second else ""
