"""Each question's words and phrases, sorted by whether the other question has them."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import pairwise

from dqi_core.comparison.explanation.phrases import Phrases
from dqi_core.comparison.explanation.wording import listed
from dqi_core.frames.parse import Parse, Span
from dqi_core.matching.alignment import meaning
from dqi_core.matching.alignment.result import Alignment, WordMatch
from dqi_core.matching.alignment.sentence import Sentence, sentences_of

_SUFFIX = re.compile(r"(?<=\w{4})(ation|at|ion|ful|ment|anc|ant|al|it|ness|iv|ic|er)$")
_ENDING = re.compile(r"((?<=\w{3})(ies|ied|ing|ed|es|ly|e|y)|(?<=\w[^\Wasu])s)$")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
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
_DEGREES = {"JJ", "JJS"}
_TOPICAL_IF_SHARED = {"use", "understand", "feel", "question", "questions"}
# At the start of a request, these only stand for a question word.
_REQUESTS = set("list show return display explain describe suggest select report provide".split())


class Question:
    """One question of a pair. Words are counted from 0.

    `shared` words are in the other question too, in some inflection or spelling. `reworded` ones
    have a plain synonym there, and `own` ones have neither. Light words, such as "get" and "thing",
    are in none of these.
    """

    def __init__(self, sentence: Sentence, other: Sentence, matches: Sequence[WordMatch]) -> None:
        self.sentence, self.phrases = sentence, Phrases(sentence)
        self.stems = [_stem(lemma) for lemma in sentence.lemmas]
        self.shared: dict[int, int] = {}  # each → its counterpart
        self.reworded: dict[int, int] = {}
        self.own: list[int] = []
        self.light: list[int] = []  # the light words that the other question lacks
        negated = [] if other.negations else negated_words(sentence)
        forms = {_root(form) for form in (*other.words, *other.lemmas)}
        if "many" in other.words:  # "how many" asks for a count
            forms |= {_root("count"), _root("number")}
        by_root = {_root(other.words[word]): word for word in other.content}
        respelled = _respelled(sentence, other)
        for word, counterpart, likeness in matches:
            if sentence.content[word].conflict:
                self.own.append(word)
                continue
            if word in respelled and (likeness < 1 or word not in sentence.particles):
                self.shared[word] = respelled[word]
                continue
            roots = _root(sentence.words[word]), _root(sentence.lemmas[word])
            has_form = not forms.isdisjoint(roots) or any(
                meaning.are_variants(sentence.words[word], form) for form in other.words
            )
            has_form |= any(_adds_a_unit(sentence.words[word], form) for form in other.words)
            is_topic = likeness == 1 and sentence.words[word] in _TOPICAL_IF_SHARED
            if self.is_light(word) and not is_topic and (has_form or word not in negated):
                self.light += [] if likeness or has_form else [word]
                continue
            if (
                counterpart is not None
                and {sentence.tags[word], other.tags[counterpart]} == _DEGREES
            ):
                continue  # "good" is neither the same as "best" nor worth setting against it
            if word not in sentence.particles:
                counterpart = by_root.get(roots[0], counterpart)
            if counterpart is not None and (
                likeness == 1 or self._is_form(word, other, counterpart)
            ):
                self.shared[word] = counterpart
            elif counterpart is not None and _is_rewording(sentence, word, other, counterpart):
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
        if lemma in ("good", "well", "right", "proper"):  # "the best way"
            return sentence.lemmas[word + 1 : word + 2] == ["way"]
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

    def quote_all(self, phrases: Iterable[range]) -> str:
        """The phrases as a list of quotations, in the question's order."""
        ordered = sorted(phrases, key=lambda phrase: phrase.start)
        return listed(list(dict.fromkeys(map(self.phrases.quote, ordered))))

    def quote_word(self, word: int) -> str:
        """One word, with its particle and the rest of any hyphenated word or set phrase."""
        whole = self.sentence.whole(word)
        return self.phrases.quote(self.phrases.whole_terms(range(whole[0], whole[-1] + 1)))

    def topical(self, words: Iterable[int]) -> list[int]:
        """Those of the words that say something of its topic."""
        return [w for w in words if w in self.shared or w in self.reworded or w in self.own]

    def has_noun(self, words: range) -> bool:
        return any(self.sentence.tags[word][:2] in ("NN", "CD") for word in words)

    def may_have(self, word: str) -> bool:
        """Whether any of its text, read or set aside, has the word in some spelling."""
        text = self.sentence.parse.text.lower()
        if numbers := _NUMBER.findall(word):  # "5000" and "Rs.5000"
            return set(numbers) <= set(_NUMBER.findall(text))
        stems = [_stem(typed) for typed in re.findall(r"\w+", text)]
        return bool(get_close_matches(_stem(word), stems, cutoff=_ONE_SPELLING))

    def may_be_reworded(self, word: int) -> bool:
        """Whether it is unshared and means something, unlike the "keeps" of "keeps crashing"."""
        is_helper = word in self.light and self.sentence.children(word, "xcomp")
        return word not in self.shared and self.sentence.tags[word][0] in "NVJ" and not is_helper

    def unshared_around(self, word: int) -> range:
        """The word's phrase, as far as the nearest shared words: the "max" of "max top-up"."""
        phrase = self.phrases.around(word)
        start = max((w + 1 for w in phrase if w < word and w in self.shared), default=phrase.start)
        stop = min((w for w in phrase if w > word and w in self.shared), default=phrase.stop)
        words = [w for w in range(start, stop) if w in self.sentence.content]
        return self.phrases.whole_terms(range(words[0], self.sentence.whole(words[-1])[-1] + 1))

    def neighbours(self, word: int) -> set[tuple[str, str]]:
        """The shared words that it stands before, depends on or governs, to know its place by."""
        sentence = self.sentence
        near = {("before", word + 1), (sentence.relations[word], sentence.heads[word])}
        near |= {("over", child) for child in sentence.children(word)}
        return {(place, self.stems[other]) for place, other in near if other in self.shared}

    def wording(self, phrase: range) -> tuple[str, ...]:
        """The phrase as it was typed, less letter case, inflections and punctuation."""
        return tuple(map(_stem, re.findall(r"\w+", self.sentence.typed(phrase).lower())))

    def keys(self, words: Iterable[int]) -> list[str]:
        """The words without their inflections, articles and punctuation, to compare by."""
        return [_key(self, word) for word in words if not _is_noise(self.sentence, word)]


Questions = tuple[Question, Question]


def questions_of(first: Parse, second: Parse, alignment: Alignment) -> Questions:
    """The two questions, each sorted against the other."""
    a, b = sentences_of(first, second)
    return Question(a, b, alignment.words[0]), Question(b, a, alignment.words[1])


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


def _is_rewording(sentence: Sentence, word: int, other: Sentence, counterpart: int) -> bool:
    """Whether the match that the alignment found holds whatever sense the words have."""
    a, b = sentence.content[word], other.content[counterpart]
    if not meaning.likeness(a.lemma, b.lemma):  # a set phrase, an abbreviation or one root
        return True
    if "how" in (sentence.words[word - 1], other.words[counterpart - 1]):  # "how tall", "height"
        return True
    same_root = (
        _root(a.lemma) == _root(b.lemma)
        or meaning.are_derived(a.lemma, b.lemma)
        or meaning.are_variants(a.lemma, b.lemma)
    )
    same_class = sentence.tags[word][0] == other.tags[counterpart][0]
    same_place = sentence.relations[word] == other.relations[counterpart]
    synonyms = meaning.likeness(a.lemma, b.lemma) >= meaning.SYNONYM
    is_plain = meaning.are_plain_synonyms(a.lemma, b.lemma) or (synonyms and same_place)
    return same_root or (same_class and is_plain)


def _respelled(sentence: Sentence, other: Sentence) -> dict[int, int]:
    """The words that the other question joins or parts differently ("over weight", "top-ups")."""
    found: dict[int, int] = {}
    theirs = _solid_spellings(other)
    for spelling, words in _solid_spellings(sentence).items():
        others = theirs.get(spelling, ())
        is_particle = len(words) == 2 and sentence.words[words[1]] in ("up", "ups")
        if others and (len(words) != len(others) or is_particle):
            content = [word for word in others if word in other.content]
            found |= dict.fromkeys(words, content[0]) if content else {}
    return found


def _solid_spellings(sentence: Sentence) -> dict[str, tuple[int, ...]]:
    """Each word and each two neighbours, written as one."""
    words = [word for word, written in enumerate(sentence.words) if written != "-"]
    found: dict[str, tuple[int, ...]] = {sentence.words[w].removesuffix("s"): (w,) for w in words}
    for first, second in pairwise(words):
        start, end = sentence.words[first], sentence.words[second].removesuffix("s")
        if len(start) > 2 and len(end) > 1:
            found.setdefault(start + end, (first, second))
            found.setdefault(sentence.lemmas[first] + end, (first, second))
    return found


def _adds_a_unit(first: str, second: str) -> bool:
    """Whether one is a number, and the other that number with a unit, as in "250kg"."""
    number, longer = sorted((first, second), key=len)
    return number.isdigit() and bool(re.fullmatch(f"{number}[a-z]{{2,}}", longer))


def _root(word: str) -> str:
    """The same for "regress" and "regression"."""
    return _SUFFIX.sub("", _stem(word))


def _stem(word: str) -> str:
    """The tagger may give one word different lemmas in the two questions, as with "learning"."""
    return _ENDING.sub("", word)
