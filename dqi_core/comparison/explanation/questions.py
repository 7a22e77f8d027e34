"""Each question's words and phrases, sorted by whether the other question has them."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache

from dqi_core.comparison.explanation.phrases import Phrases
from dqi_core.frames.parse import Parse, Span
from dqi_core.matching.alignment import meaning
from dqi_core.matching.alignment.result import Alignment, WordMatch
from dqi_core.matching.alignment.sentence import Sentence, sentences_of
from dqi_core.matching.reading.plain import plain
from dqi_core.matching.reading.sentences import sentences

_SUFFIX = re.compile(r"(?<=\w{4})(ation|at|ion|ful|ment|anc|ant|al|it|ness|iv|ic|er)$")
_ENDING = re.compile(r"((?<=\w{3})(ies|ied|ing|ed|es|ly|e|y)|(?<=\w[^\Wasu])s)$")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_FEW = 4  # words: to set so few aside is only to drop a greeting
_ONE_SPELLING = 0.85  # the share of their letters that two spellings of a word have in common
# These say little of a question's topic, so they are quoted only if there is nothing else.
_LIGHT = set(
    """be do have there get make go come take give keep want need know tell say think mean happen
    try use find seem let see look like wonder ask put help able possible sure okay ok way thing lot
    kind sort bit much many more all every each both some one someone anyone somebody people person
    something anything now then still only etc reason method idea same advance at here rid tip
    advice procedure pls plz hey guy quite well too also again already yet maybe currently recently
    however other such supposed anymore kindly explain thought question guess step feel understand
    notice realise realize certain little immediately mention through own type suggestion""".split()
) | {"find out", "figure out", "go on"}
_TOPICAL_IF_SHARED = {"use", "understand", "feel", "question"}
# At the start of a request, these only stand for a question word.
_REQUESTS = set("list show return display describe suggest select report provide inform".split())


class Question:
    """One question of a pair. Words are counted from 0.

    `shared` words are in the other question too, in some inflection or spelling. `reworded` ones
    have a plain synonym there, and `own` ones have neither. Greetings, and light words such as
    "get" and "thing", are in none of these. It `was_cut` if some of its text was set aside unread.
    """

    def __init__(self, sentence: Sentence, other: Sentence, matches: Sequence[WordMatch]) -> None:
        self.sentence, self.phrases = sentence, Phrases(sentence)
        self._other_text = other.parse.text.lower()
        self.was_cut = len(sentence.text.split()) + _FEW < len(sentence.parse.text.split())
        self.stems = [_stem(lemma) for lemma in sentence.lemmas]
        self.shared: dict[int, int] = {}  # each → its counterpart
        self.reworded: dict[int, int] = {}
        self.own: list[int] = []
        self.light: list[int] = []  # the light words that the other question lacks
        negated = [] if other.negations else negated_words(sentence)
        forms = {_root(form) for form in (*other.words, *other.lemmas)}
        by_root = {_root(other.words[word]): word for word in other.content}
        message = message_of(sentence)
        for word, counterpart, likeness in matches:
            if word not in message:
                continue
            if sentence.content[word].conflict:
                self.own.append(word)
                continue
            roots = _root(sentence.words[word]), _root(sentence.lemmas[word])
            has_form = not forms.isdisjoint(roots) or any(
                meaning.are_variants(sentence.words[word], form) for form in other.words
            )
            is_topic = likeness == 1 and sentence.lemmas[word] in _TOPICAL_IF_SHARED
            if self.is_light(word) and not is_topic and (has_form or word not in negated):
                self.light += [] if likeness or has_form else [word]
                continue
            if word not in sentence.particles:
                counterpart = by_root.get(roots[0], counterpart)
            if counterpart is None:
                self.own += [word] if word in sentence.particles or not has_form else []
            elif likeness == 1 or self._is_form(word, other, counterpart):
                self.shared[word] = counterpart
            elif _only_look_alike(sentence, word, other, counterpart):
                self.own.append(word)
            elif _is_rewording(sentence, word, other, counterpart):
                self.reworded[word] = counterpart
            elif word in sentence.particles or not has_form:
                self.own.append(word)

    def _is_form(self, word: int, other: Sentence, counterpart: int) -> bool:
        sides = (self.sentence, word, other), (other, counterpart, self.sentence)
        # The tagger may miss a particle in one question, but then the word is still there.
        found = [a.words[a.particles[w]] in b.words for a, w, b in sides if w in a.particles]
        return found in ([], [True]) and self.stems[word] == _stem(other.lemmas[counterpart])

    def is_light(self, word: int) -> bool:
        """Whether the word only helps to put the question, and says nothing of its topic."""
        sentence = self.sentence
        lemma = sentence.content[word].lemma if word in sentence.content else sentence.lemmas[word]
        before = sentence.words[word - 1] if word else "."
        if before in (".", "?", ",", "please", "you") and lemma in _REQUESTS | _LIGHT:
            return True
        if before == "what" and lemma in ("time", "date"):
            return True
        if sentence.tags[word][0] == "J" and sentence.word_at(word + 1) in ("way", "ways"):
            return True
        if lemma in ("process", "technique"):
            return before == "the"
        if lemma == "world":
            return sentence.words[max(word - 2, 0) : word] == ["in", "the"]
        if lemma == "1":  # "How does one …?"
            return sentence.words[word] == "one" and sentence.relations[word] != "nummod"
        return lemma in _LIGHT and (lemma == "ok" or not sentence.tags[word].startswith("NNP"))

    def within(self, spans: Iterable[Span]) -> set[int]:
        return set(self.sentence.within(spans))

    def quote(self, words: Iterable[int]) -> str:
        """The smallest whole phrase that has all the words, in quotation marks."""
        return self.phrases.quote(self.phrases.covering(words))

    def quote_word(self, word: int) -> str:
        """One word, with its particle and the rest of any hyphenated word or set phrase."""
        whole = self.sentence.whole(word)
        return self.phrases.quote(self.phrases.whole_terms(range(whole[0], whole[-1] + 1)))

    def topical(self, words: Iterable[int]) -> list[int]:
        """Those of the words that say something of its topic."""
        return [w for w in words if w in self.shared or w in self.reworded or w in self.own]

    def has_noun(self, words: range) -> bool:
        return any(self.sentence.tags[word][:2] in ("NN", "CD") for word in words)

    def is_in_other(self, word: int) -> bool:
        """Whether any of the other's text, read or set aside, has the word in some spelling."""
        written = self.sentence.words[word]
        if numbers := _NUMBER.findall(written):  # "5000" and "Rs.5000"
            return set(numbers) <= set(_NUMBER.findall(self._other_text))
        stems = [_stem(typed) for typed in re.findall(r"\w+", self._other_text)]
        return bool(get_close_matches(_stem(written), stems, cutoff=_ONE_SPELLING))

    def keys(self, words: Iterable[int]) -> list[str]:
        """The words without their inflections, articles and punctuation, to compare by."""
        return [_key(self, word) for word in words if not _is_noise(self.sentence, word)]


Questions = tuple[Question, Question]
PhrasePair = tuple[range, range]  # a phrase of the first question, and one of the second


def questions_of(first: Parse, second: Parse, alignment: Alignment) -> Questions:
    """The two questions, each sorted against the other."""
    a, b = sentences_of(first, second)
    return Question(a, b, alignment.words[0]), Question(b, a, alignment.words[1])


@lru_cache(maxsize=16)
def message_of(sentence: Sentence) -> range:
    """The words after any greeting and before any sign-off, which a short text still has."""
    text = plain(sentence.parse.text)
    spans = (text.stored(s.span.start, s.span.end) for s in sentences(text.text) if s.matters)
    words = sentence.within(spans)
    return range(words[0], words[-1] + 1) if words else range(len(sentence.words))


def negated_words(sentence: Sentence) -> list[int]:
    """For each negation, the word that it is about: the next one that is no pronoun or subject."""
    found = []
    for negation in sentence.negations:
        head = sentence.heads[negation]
        following = [
            word
            for word in sentence.content
            if word > negation and not sentence.tags[word].startswith(("PRP", "W"))
        ]
        complements = [word for word in sentence.children(head, "acomp") if word > negation]
        found += [head] if head in following else complements[:1] or following[:1]
    return found


def edits(questions: Questions) -> list[tuple[range, range]]:
    """The stretches in which the two differ, when they are read side by side. One may be empty."""
    kept = [[w for w in range(len(q.stems)) if not _is_noise(q.sentence, w)] for q in questions]
    first, second = questions
    a = [_key(first, word) for word in kept[0]]
    b = [_key(first, second.shared[w]) if w in second.shared else _key(second, w) for w in kept[1]]
    found = []
    for kind, *ends in SequenceMatcher(None, a, b, autojunk=False).get_opcodes():
        if kind != "equal":
            sides = kept[0][ends[0] : ends[1]], kept[1][ends[2] : ends[3]]
            one, two = (range(side[0], side[-1] + 1) if side else range(0) for side in sides)
            found.append((one, two))
    return found


def _key(question: Question, word: int) -> str:
    """ "My" is not "I", though it has that lemma."""
    is_possessive = question.sentence.tags[word] == "PRP$"
    return question.sentence.words[word] if is_possessive else question.stems[word]


def _is_noise(sentence: Sentence, word: int) -> bool:
    written = sentence.words[word]
    is_article = written in ("a", "an", "the") and word not in sentence.content
    return is_article or not written.strip(".,?!:;\"'“”‘()-")


def _only_look_alike(sentence: Sentence, word: int, other: Sentence, counterpart: int) -> bool:
    """Whether two words of one root stand in one place, as "universe" and "university" may."""
    a, b = sentence.lemmas[word], other.lemmas[counterpart]
    is_swap = all(sentence.word_at(word + n) == other.word_at(counterpart + n) for n in (-1, 1))
    return is_swap and _root(a) == _root(b) and not meaning.are_plain_synonyms(a, b)


def _is_rewording(sentence: Sentence, word: int, other: Sentence, counterpart: int) -> bool:
    """Whether the match that the alignment found holds whatever sense the words have."""
    a, b = sentence.content[word], other.content[counterpart]
    if not meaning.likeness(a.lemma, b.lemma):  # a set phrase, an abbreviation or one root
        return True
    same_root = _root(a.lemma) == _root(b.lemma) or meaning.are_derived(a.lemma, b.lemma)
    same_root |= meaning.are_variants(a.lemma, b.lemma)
    same_class = sentence.tags[word][0] == other.tags[counterpart][0]
    same_place = sentence.relations[word] == other.relations[counterpart]
    synonyms = meaning.likeness(a.lemma, b.lemma) >= meaning.SYNONYM
    is_plain = meaning.are_plain_synonyms(a.lemma, b.lemma) or (synonyms and same_place)
    return same_root or (same_class and is_plain)


def _root(word: str) -> str:
    """The same for "regress" and "regression"."""
    return _SUFFIX.sub("", _stem(word))


def _stem(word: str) -> str:
    """The tagger may give one word different lemmas in the two questions, as with "learning"."""
    return _ENDING.sub("", word)
