"""Which sentences of two texts decide whether they are duplicates.

Text that both share is set aside, unless it is short or a question needs it. So are greetings,
signatures and pleasantries, and a long opening or closing that has nothing to do with either
question.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from rapidfuzz.distance import Indel

from dqi_core.frames.parse import Span
from dqi_core.matching.reading.plain import Plain, plain
from dqi_core.matching.reading.sentences import TOKEN, Purpose, Sentence, sentences

# All of these are numbers of words.
_USUAL = 18  # two texts no longer than this are read whole
_SHORT_CONTEXT = 14  # so little shared text is background, and more is boilerplate
_NEEDED_CONTEXT = 30  # the most shared text that stays because a question needs it
_OPENING = 35  # the least that is set aside as unrelated to the question
_PLAIN_OPENING = 22  # likewise, where it is plainly no more than an opening
_LONG_RUN, _MARGIN = 22, 4  # a shared run within sentences, and what stays at each end of it
_SMALL_CHANGE = 6
_BRIEF = 8  # a sentence such as "I take warfarin."

_NEARLY_THE_SAME = 0.75  # the share of their words that two sentences have in common
_REFERS_BACK = re.compile(
    r"\b(?:it(?! (?:\w+ )?to\b)|this|that|these|those|they|them|latter|same)\b",
    re.IGNORECASE,
)
_REFERS_TO_A_PERSON = re.compile(r"\b(?:he|she|him|his|her)\b", re.IGNORECASE)
# The stems of words that ask without saying about what, as in "What is your advice?".
_VAGUE = {*"advic advis help idea think thought suggest wrong happen go normal next reason".split()}

_Tokens = tuple[str, ...]
_Spans = tuple[list[Span], list[Span]]


def deciding_spans(first: str, second: str) -> _Spans:
    """The spans of each stored text that decide the verdict, in order.

    A text from which nothing is set aside has one span, of all of it.
    """
    a, b = deciding_texts(first, second)
    return list(a[1]), list(b[1])


_Deciding = tuple[Plain, tuple[Span, ...]]


@lru_cache(maxsize=256)
def deciding_texts(first: str, second: str) -> tuple[_Deciding, _Deciding]:
    """The deciding part of each text as plain text, with its spans in the stored text."""
    if first > second:
        return deciding_texts(second, first)[::-1]
    a, b = plain(first), plain(second)
    kept = _kept(a.text, b.text)
    return _part(first, a, kept[0]), _part(second, b, kept[1])


def _part(stored: str, text: Plain, kept: list[Span]) -> _Deciding:
    merged: list[Span] = []
    for span in kept:
        adjoins = merged and not text.text[merged[-1].end : span.start].strip()
        merged.append(Span(merged.pop().start, span.end) if adjoins else span)
    if not merged or merged[0].of(text.text) == text.text.strip():
        return text, (Span(0, len(stored)),)
    return text.only(merged), tuple(text.stored(span.start, span.end) for span in merged)


def _kept(first: str, second: str) -> _Spans:
    """Spans of the plain texts. A text that has none is read whole."""
    if first == second or max(len(first.split()), len(second.split())) <= _USUAL:
        return [], []
    a, b = sentences(first), sentences(second)
    shared = {s.tokens for s in a} & {s.tokens for s in b}
    own = _own(a, shared), _own(b, shared)
    if _length(s for s in a if s.tokens in shared) > _SHORT_CONTEXT:
        own = _without_variants(own[0], own[1]), _without_variants(own[1], own[0])
    context = _context(a, b, shared, own)
    chosen = _with_context(a, own[0], context), _with_context(b, own[1], context)
    return _without_long_runs(
        _without_opening(a, chosen[0], chosen[1], context),
        _without_opening(b, chosen[1], chosen[0], context),
    )


def _own(text: list[Sentence], shared: set[_Tokens]) -> list[Sentence]:
    """What a text says that the other does not."""
    unshared = [s for s in text if s.tokens not in shared]
    own = [s for s in unshared if s.matters]
    if own or _questions(text):
        return own
    # Nothing else is said, so "Sorry, wrong size" may be the whole message.
    return [s for s in unshared if s.purpose is Purpose.PLEASANTRY and s.has_substance]


def _without_variants(own: list[Sentence], others: list[Sentence]) -> list[Sentence]:
    """Where the questions differ, boilerplate with another name or date in it is still shared."""
    if not _questions(own) or not _questions(others):
        return own
    beside_questions = {
        before.span
        for before, after in pairwise(own)
        if after.purpose is Purpose.ASKS and after.span.start - before.span.end <= 1
    }
    statements = [s.tokens for s in others if s.purpose is Purpose.TELLS]
    return [
        sentence
        for sentence in own
        if sentence.purpose is Purpose.ASKS
        or (sentence.span in beside_questions and len(sentence.tokens) <= _SHORT_CONTEXT)
        or not any(
            Indel.normalized_similarity(sentence.tokens, other) >= _NEARLY_THE_SAME
            for other in statements
        )
    ]


def _context(
    a: list[Sentence],
    b: list[Sentence],
    shared: set[_Tokens],
    own: tuple[list[Sentence], list[Sentence]],
) -> set[_Tokens]:
    """The shared sentences that stay in both texts."""
    common = [s for s in a if s.tokens in shared]
    said = [s for s in common if s.matters]
    if _length(common) <= _SHORT_CONTEXT or not any(own):
        return {s.tokens for s in said}
    context: set[_Tokens] = set()
    if not (_questions(own[0]) and _questions(own[1])):
        questions = _questions(said)
        # Many shared questions are a form's headings.
        if not all(own) or (len(questions) <= 2 and _length(questions) <= _NEEDED_CONTEXT):
            context = {s.tokens for s in questions}
        if not all(own) and not questions and not _questions(own[0] + own[1]):
            return {s.tokens for s in said}
    mentioned = _topics(own[0] + own[1])
    for text, own_sentences in zip((a, b), own, strict=True):
        for before in _antecedents(text, _questions(_with_context(text, own_sentences, context))):
            most = _NEEDED_CONTEXT if before.topics & mentioned else _BRIEF
            if before.tokens in shared and len(before.tokens) <= most:
                context.add(before.tokens)
    return context


def _with_context(
    text: list[Sentence], own: list[Sentence], context: set[_Tokens]
) -> list[Sentence]:
    spans = {s.span for s in own}
    return [s for s in text if s.span in spans or s.tokens in context]


def _antecedents(text: list[Sentence], questions: list[Sentence]) -> list[Sentence]:
    """The sentence before each of the questions that cannot be understood alone."""
    dependent = {s.span for s in questions if not _stands_alone(s)}
    pairs = pairwise(s for s in text if s.matters)
    return [before for before, sentence in pairs if sentence.span in dependent]


def _stands_alone(question: Sentence) -> bool:
    topics = len(question.topics - _VAGUE)
    if _REFERS_TO_A_PERSON.search(question.text):
        return False
    return topics > 3 or (topics > 0 and not _REFERS_BACK.search(question.text))


def _without_opening(
    text: list[Sentence], chosen: list[Sentence], others: list[Sentence], context: set[_Tokens]
) -> list[Sentence]:
    """Set aside a long opening or closing that bears on neither text's question."""
    wanted = _topics(_questions(others) or others)
    alike = [s for s in chosen if 2 * len(s.topics & wanted) > len(wanted)]
    asking = _questions(chosen) + alike
    if not any(map(_stands_alone, asking)):
        return chosen
    needed = {s.span for s in asking + _antecedents(text, asking)}
    background = [s for s in chosen if s.span not in needed and s.tokens not in context]
    asked, said = _topics(asking), _topics(others)
    beside_bare_question = _length(others) <= _USUAL
    polite = _length(s for s in text if s.purpose is Purpose.PLEASANTRY)
    around = polite + _length(background)
    related = _length(s for s in background if s.topics & asked or _bears_on(s, said))
    surely_padding = 4 * polite >= around or (beside_bare_question and alike and not related)
    if around < (_PLAIN_OPENING if surely_padding else _OPENING) or 2 * related > around:
        return chosen
    # A forum's post has its question first, as a title, and its details after it.
    closing_goes = 2 * polite >= around or (beside_bare_question and (alike or not related))
    if not closing_goes and background and background[-1].span > max(needed):
        return chosen
    subject = said if beside_bare_question else wanted
    aside = {s.span for s in background if not (_bears_on(s, asked) or _bears_on(s, subject))}
    return [s for s in chosen if s.span not in aside]


def _bears_on(sentence: Sentence, subject: set[str]) -> bool:
    """One word in common is enough for a short sentence, but may be chance in a long one."""
    return 4 * len(sentence.topics & subject) >= max(len(sentence.topics), 1)


def _without_long_runs(a: list[Sentence], b: list[Sentence]) -> _Spans:
    """Cut the middle out of each long run of words that the texts still share."""
    spans = [s.span for s in a], [s.span for s in b]
    if min(_length(a), _length(b)) < _LONG_RUN:
        return spans
    words = [[token for s in side for token in s.tokens] for side in (a, b)]
    blocks = Indel.opcodes(words[0], words[1])
    # A small change means little without the words around it.
    is_small = Indel.distance(words[0], words[1]) <= _SMALL_CHANGE
    least, margin = (2 * _LONG_RUN, 3 * _MARGIN) if is_small else (_LONG_RUN, _MARGIN)
    cuts: tuple[list[range], list[range]] = [], []
    for number, block in enumerate(blocks):
        length = block.src_end - block.src_start
        if block.tag == "equal" and length >= least and len(blocks) > 1:
            start = margin if number > 0 else 0
            end = length - (margin if number < len(blocks) - 1 else 0)
            cuts[0].append(range(block.src_start + start, block.src_start + end))
            cuts[1].append(range(block.dest_start + start, block.dest_start + end))
    return (_uncut(a, cuts[0]), _uncut(b, cuts[1])) if cuts[0] else spans


def _uncut(side: list[Sentence], cuts: list[range]) -> list[Span]:
    """A span for each word that is not cut, with the punctuation that follows it."""
    words: list[Span] = []
    for sentence in side:
        starts = [sentence.span.start + token.start() for token in TOKEN.finditer(sentence.text)]
        words += map(Span, starts, [*starts[1:], sentence.span.end])
    dropped = {word for cut in cuts for word in cut}
    return [span for word, span in enumerate(words) if word not in dropped]


def _questions(text: Sequence[Sentence]) -> list[Sentence]:
    return [s for s in text if s.purpose is Purpose.ASKS]


def _topics(text: Iterable[Sentence]) -> set[str]:
    return {topic for s in text for topic in s.topics}


def _length(text: Iterable[Sentence]) -> int:
    return sum(len(s.tokens) for s in text)
