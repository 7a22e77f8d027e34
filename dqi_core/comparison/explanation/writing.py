"""Putting what agrees, what differs and who decided into a few sentences."""

from dqi_core.comparison.explanation import agreement
from dqi_core.comparison.explanation.clauses import request
from dqi_core.comparison.explanation.common import Shared, shared_phrases
from dqi_core.comparison.explanation.contrast import contrast
from dqi_core.comparison.explanation.differences import (
    Difference,
    decisive_change,
    difference,
    replacement,
)
from dqi_core.comparison.explanation.meanings import Meanings
from dqi_core.comparison.explanation.questions import Questions, questions_of
from dqi_core.comparison.explanation.scores import Scores
from dqi_core.comparison.explanation.wording import ORDINALS, capitalised, listed, quoted
from dqi_core.frames.parse import Parse
from dqi_core.frames.tokens import straighten
from dqi_core.matching.alignment.pairing import align
from dqi_core.matching.alignment.result import Alignment, State
from dqi_core.matching.reading import read_pair

_MOST_SPELLINGS = 3
_UNRELATED = 0.25  # the cosine of two questions
_MUCH, _SHORT = 4, 16  # words in common, and words of a question
_THE_REST = "the verdict treats the rest as wording or detail"
_WORTH_SAYING = 5  # words that were set aside: fewer are only a greeting or thanks


def explain(first: Parse, second: Parse, scores: Scores) -> str:
    """Why the two questions are, or are not, duplicates, as plain text.

    Where the alignment points the other way from the scores, or the two models disagree, it says
    so and names the model that decided.
    """
    alignment = align(first, second)
    meanings = Meanings(questions_of(first, second, alignment))
    if _words(first) == _words(second):
        sentences, at_odds = ["The two questions have the very same words."], not scores.duplicate
    elif scores.duplicate:
        sentences, at_odds = _why_duplicates(alignment, meanings)
    else:
        sentences, at_odds = _why_not(alignment, meanings)
    sentences += _how_read(first.text, second.text)
    if at_odds or scores.contested:
        sentences.append(scores.who_decided())
    return " ".join(sentences)


def _words(parse: Parse) -> list[str]:
    return straighten(parse.text).casefold().rstrip("?.! ").split()


def _letters(text: str) -> str:
    """The same for "top-ups" and "top up", which no one needs to be told are one."""
    return "".join(filter(str.isalnum, text.lower())).removesuffix("s")


def _how_read(first: str, second: str) -> list[str]:
    """Sentences on what was read in another spelling, and what was set aside."""
    reading, sentences = read_pair(first, second), []
    spellings = dict.fromkeys(
        f"{quoted(typed)} as {quoted(read.text)}"
        for text, respellings in zip((first, second), reading.respellings, strict=True)
        for read in respellings
        if read.twin and _letters(typed := read.span.of(text)) not in ("", _letters(read.text))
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
    shared = shared_phrases(meanings, duplicates=True)
    found = decisive_change(alignment, questions) or replacement(alignment, questions)
    if found and found.decisive:
        opening = _opening(alignment, meanings, found)
        against = f"but the frames disagree with the verdict, because {found.clause}"
        return _sentences(opening, _one_request(questions), against), True
    if sentences := agreement.same_event(alignment, questions):
        return sentences, False
    link = meanings.correspondence()
    ground = _both(questions, shared)
    if link:
        one, other = (q.phrases.quote(phrase) for q, phrase in zip(questions, link, strict=True))
        linked = f"{one} in the first corresponds to {other} in the second"
        ground = f"{ground}, and {linked}" if ground else linked
    named = contrast(questions, duplicates=True, link=link)
    if found and not (named or link or found.pair):
        named = found.clause
    names_the_subject = 2 * sum(len(part.words) for part in shared) >= len(questions[0].shared)
    if named and ground and names_the_subject:
        return _sentences(ground, f"{_THE_REST}: {named}"), False
    is_all = named == "" and all(len(question.light) <= 1 for question in questions)
    is_all &= alignment.negation.state is State.SAME
    ask_alike = alignment.asks_for.state is not State.DIFFERENT
    if _is_enough(questions, shared, bool(link), is_all and ask_alike):
        return _sentences(ground, _THE_REST), False
    if shared and is_all and not any(q.own or q.reworded or q.light for q in questions):
        ground += ", and differ in no main word"
    return _sentences(ground, _one_request(questions)), False


def _is_enough(questions: Questions, shared: list[Shared], has_link: bool, is_all: bool) -> bool:
    """Whether what they have in common tells what they ask, so that they need not be quoted."""
    agreeing = sum(len(part.words) for part in shared) + has_link
    has_phrase = any(len(part.words) > 1 for part in shared)
    if max(len(question.stems) for question in questions) > _SHORT:
        return has_phrase and agreeing >= _MUCH
    fewest = min(len({q.stems[w] for w in (*q.shared, *q.reworded, *q.own)}) for q in questions)
    return is_all and agreeing >= fewest and (has_link or (has_phrase and len(shared) == 1))


def _both(questions: Questions, shared: list[Shared]) -> str:
    """What duplicates both ask for and speak of."""
    asked, theirs = map(agreement.kind_of_answer, questions)
    both = [f"ask for {asked}"] if asked and asked == theirs else []
    if both and asked == "a method" and len(shared) == 1:
        question, phrase = shared[0]
        if question.sentence.tags[phrase.start] == "VB" and len(shared[0].words) > 1:
            return f"both ask how to {shared[0].quotation}"
    both += [_mention(shared)] if shared else []
    return f"both {' and '.join(both)}" if both else ""


def _mention(shared: list[Shared]) -> str:
    quotations = listed([part.quotation for part in shared])
    if all(question.phrases.is_noun(phrase) for question, phrase in shared):
        return f"mention {quotations}"
    is_one = sum(len(part.phrase) for part in shared) == 1
    return f"have the {'word' if is_one else 'words'} {quotations}"


def _sentences(*clauses: str) -> list[str]:
    return [f"{capitalised(clause)}." for clause in clauses if clause]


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
    may_share = questions[0].shared or all(question.was_cut for question in questions)
    if opening:
        sentence = f"{opening}, but {found.clause}"
    elif meanings.likeness < _UNRELATED and not may_share:
        sentence = f"They are on different subjects: {found.clause}"
    else:
        sentence = found.clause
    return _sentences(sentence, found.detail), found.slight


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
        return f"Both {_mention(phrases)}"
    if found.decisive and pair and pair.words is State.SAME:
        return agreement.predicate_clause(pair, questions)
    return ""
