"""Two phrases that have changed places, where no frame or verb accounts for them."""

from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile

from dqi_core.frames.parse import Span
from dqi_core.matching.alignment.links import frames_of, is_mutual
from dqi_core.matching.alignment.result import Filler, FramePair, Link, RolePair, State, Target
from dqi_core.matching.alignment.sentence import Sentence

_JOINERS = {"and", "or", "vs", "versus", "v", ",", "/", "&", "nor", "plus", "while", "whereas"}
_LONGEST_PHRASE = 5
_IN_A_NOUN_PHRASE = ("NN", "CD", "JJ", "DT", "PRP$", "HYPH")

_Parts = tuple[list[int], list[int], list[int]]  # a phrase, the words between, the other phrase


def exchanged_phrases(
    sentences: tuple[Sentence, Sentence], frames: Sequence[FramePair]
) -> FramePair | None:
    """As in "honey instead of sugar" and "sugar instead of honey"."""
    if parts := _parts(*sentences):
        phrases = [sentences[0].spans(parts[0][end]) for end in (0, 2)]
        related = (pair for pair in frames if pair.link not in (Link.ONE_SIDE, Link.UNRELATED))
        if any(_accounts_for(pair, phrases) for pair in related if not pair.minor):
            return None
    elif not any(pair.reversed for pair in frames):
        parts = _opposite_directions(*sentences)
    if parts is None or _is_harmless(sentences[0], parts[0]):
        return None
    targets = [_target(s, between) for s, (_, between, _) in zip(sentences, parts, strict=True)]
    roles = [
        RolePair(
            (
                _filler(sentences[0], name, parts[0][end]),
                _filler(sentences[1], name, parts[1][end]),
            ),
            State.CROSSED,
            True,
        )
        for name, end in (("first", 0), ("second", 2))
    ]
    return FramePair((targets[0], targets[1]), Link.SAME_WORD, State.SAME, tuple(roles))


def _parts(first: Sentence, second: Sentence) -> tuple[_Parts, _Parts] | None:
    """Where the first question reads "X between Y" and the second "Y between X"."""
    whole = _skeleton(first), _skeleton(second)
    common = {first.lemmas[w] for w in whole[0]} & {second.lemmas[w] for w in whole[1]}
    a = [word for word in whole[0] if first.lemmas[word] in common]
    b = [word for word in whole[1] if second.lemmas[word] in common]
    one, two = [first.lemmas[word] for word in a], [second.lemmas[word] for word in b]
    if one == two or sorted(one) != sorted(two):
        return None
    differing = [place for place in range(len(one)) if one[place] != two[place]]
    start, end = differing[0], differing[-1] + 1
    # The questions may differ elsewhere, but a word of their own in between may undo the exchange.
    for kept, words in zip((a, b), whole, strict=True):
        if words.index(kept[end - 1]) - words.index(kept[start]) != end - 1 - start:
            return None
    for x in range(1, _LONGEST_PHRASE + 1):
        for y in range(1, min(_LONGEST_PHRASE + 1, end - start - x)):
            left, between, right = (
                one[start : start + x],
                one[start + x : end - y],
                one[end - y : end],
            )
            edges = a[start], a[start + x - 1], a[end - y], a[end - 1]
            if two[start:end] == right + between + left and all(w in first.content for w in edges):
                return (
                    (a[start : start + x], a[start + x : end - y], a[end - y : end]),
                    (b[start : start + y], b[start + y : end - x], b[end - x : end]),
                )
    return None


def _opposite_directions(first: Sentence, second: Sentence) -> tuple[_Parts, _Parts] | None:
    """Where one has "X to Y" and the other "Y to X", however else the two differ."""
    for a in _directions(first):
        for b in _directions(second):
            x, y = ({first.lemmas[word] for word in a[end]} for end in (0, 2))
            u, v = ({second.lemmas[word] for word in b[end]} for end in (0, 2))
            if (x - y) & (v - u) and (y - x) & (u - v) and not ((x - y) & u or (y - x) & v):
                return a, b
    return None


def _directions(sentence: Sentence) -> Iterator[_Parts]:
    """The nouns on each side of "to" or "into", as in "from Android to an iPhone"."""

    def nouns(words: range) -> list[int]:
        phrase = takewhile(lambda w: sentence.tags[w].startswith(_IN_A_NOUN_PHRASE), words)
        return sorted(w for w in phrase if sentence.tags[w].startswith(("NN", "CD")))

    for word, written in enumerate(sentence.words):
        if written in ("to", "into"):
            after = range(word + 1, min(word + 1 + _LONGEST_PHRASE, len(sentence.words)))
            source, goal = nouns(range(word - 1, -1, -1)[:_LONGEST_PHRASE]), nouns(after)
            if source and goal:
                yield source, [word], goal


def _skeleton(sentence: Sentence) -> list[int]:
    """The content words and what links them."""
    return [
        word
        for word, tag in enumerate(sentence.tags)
        if (word in sentence.content and tag != "PRP$")
        or tag in ("IN", "TO", "POS")
        or sentence.lemmas[word] in _JOINERS
    ]


def _is_harmless(sentence: Sentence, parts: _Parts) -> bool:
    """A list in another order, or a mutual relation such as distance."""
    if joiners := [word for word in parts[1] if sentence.lemmas[word] in _JOINERS]:
        return not _describe_two_things(sentence, parts, joiners[0])
    linking = [word for word in _skeleton(sentence) if word < parts[0][0]][-2:] + parts[1]
    words = (word for word in linking if word in sentence.content)
    return any(is_mutual(frame) for word in words for frame in _senses(sentence, word))


def _describe_two_things(sentence: Sentence, parts: _Parts, joiner: int) -> bool:
    """As "light" and "heavy" do in "a light lunch and a heavy dinner"."""
    first, second = parts[0][-1] + 1, parts[2][-1] + 1
    nouns = all(sentence.tag_at(word).startswith("NN") for word in (first, second))
    return nouns and first < joiner and sentence.lemmas[first] != sentence.lemmas[second]


def _senses(sentence: Sentence, word: int) -> Collection[str]:
    """The frame that the word evokes here or, if it evokes none, all that it can evoke."""
    evoked = [f.frame for f in sentence.parse.frames if word in sentence.within(f.target)]
    return evoked or frames_of(sentence.lemmas[word])


def _accounts_for(pair: FramePair, phrases: Sequence[tuple[Span, ...]]) -> bool:
    """Whether the pair has the two phrases crossed already, or has a reason for their exchange."""
    if pair.crossed or pair.link is Link.PERSPECTIVE:
        return True
    agreeing = [role for role in pair.roles if role.state is State.SAME]
    holders = [
        {
            number
            for number, role in enumerate(agreeing)
            if (filler := role.fillers[0]) and any(phrase[-1].overlaps(s) for s in filler.spans)
        }
        for phrase in phrases
    ]
    return all(holders) and holders[0] != holders[1]


def _target(sentence: Sentence, words: list[int]) -> Target:
    words = list(range(words[0], words[-1] + 1))
    lemma = " ".join(sentence.lemmas[word] for word in words)
    text, spans = sentence.written(words), sentence.spans(words)
    return Target(text, lemma, spans, None, None, "other", passive=False, main=False)


def _filler(sentence: Sentence, role: str, words: list[int]) -> Filler:
    words = list(range(words[0], words[-1] + 1))
    return Filler(role, sentence.written(words), sentence.spans(words))
