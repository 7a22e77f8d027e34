"""Each question's words and phrases, sorted by whether the other question has them."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, pairwise, product

from dqi_core.comparison.explanation.phrases import Phrases
from dqi_core.frames.parse import Parse, Span
from dqi_core.matching.alignment import meaning
from dqi_core.matching.alignment.result import Alignment, WordMatch
from dqi_core.matching.alignment.sentence import Sentence, sentences_of

_MOST_FOLLOWING = 9  # phrases after a shared one that may be quoted with it
_LONGEST_STRETCH = 7  # words
_SUFFIX = re.compile(r"(?<=\w{4})(ation|at|ion|ful|ment|anc|ant|al|it|ness|iv|ic|er)$")
_ENDING = re.compile(r"((?<=\w{3})(ies|ied|ing|ed|es|ly|e|y)|(?<=\w[^\Wasu])s)$")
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
_TOPICAL_IF_SHARED = {"use", "understand", "feel", "question", "questions"}
# At the start of a request, these only stand for a question word.
_REQUESTS = set("list show return display explain describe suggest select report provide".split())


class Question:
    """One question of a pair. Words are counted from 0.

    `shared` words are in the other question too, in some inflection or spelling. `reworded` ones
    have a plain synonym there. `own` ones have neither, and `absent` ones are those of `own` that
    nothing there resembles in any sense. Light words, such as "get" and "thing", are in none.
    """

    def __init__(self, sentence: Sentence, other: Sentence, matches: Sequence[WordMatch]) -> None:
        self.sentence, self.phrases = sentence, Phrases(sentence)
        self.stems = [_stem(lemma) for lemma in sentence.lemmas]
        self.shared: dict[int, int] = {}  # each → its counterpart
        self.reworded: dict[int, int] = {}
        self.own: list[int] = []
        self.absent: list[int] = []
        self.light: list[int] = []  # the light words that the other question lacks
        negated = [] if other.negations else negated_words(sentence)
        forms = {_root(form) for form in (*other.words, *other.lemmas)}
        if "many" in other.words:  # "how many" asks for a count
            forms |= {_root("count"), _root("number")}
        by_root = {_root(other.words[word]): word for word in other.content}
        self.respelled = respelled = _respelled(sentence, other)
        for word, counterpart, likeness in matches:
            if sentence.content[word].conflict:
                self.own.append(word)
                self.absent.append(word)
                continue
            if word in respelled and (likeness < 1 or word not in sentence.particles):
                self.shared[word] = respelled[word]
                continue
            roots = _root(sentence.words[word]), _root(sentence.lemmas[word])
            has_form = not forms.isdisjoint(roots) or any(
                meaning.are_variants(sentence.words[word], form) for form in other.words
            )
            if any(_adds_a_unit(sentence.words[word], form) for form in other.words):
                has_form = True
            is_topic = likeness == 1 and sentence.words[word] in _TOPICAL_IF_SHARED
            if self.is_light(word) and not is_topic and (has_form or word not in negated):
                self.light += [] if likeness or has_form else [word]
                continue
            if counterpart is not None and {sentence.tags[word], other.tags[counterpart]} == {
                "JJ",
                "JJS",
            }:
                continue  # "good" is neither the same as "best" nor worth setting against it
            if likeness < 1 and word not in sentence.particles:
                counterpart = by_root.get(roots[0], counterpart)
            if counterpart is not None and (
                likeness == 1 or self._is_form(word, other, counterpart)
            ):
                self.shared[word] = counterpart
            elif counterpart is not None and _is_rewording(sentence, word, other, counterpart):
                self.reworded[word] = counterpart
            elif word in sentence.particles or not has_form:
                self.own.append(word)
                if not likeness and not _is_clipped(self.stems[word], forms):
                    self.absent.append(word)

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

    def weight(self, words: range) -> int:
        """How much of its topic the words hold. What both questions have counts double."""
        return sum(1 if word in self.own else 2 for word in self.topical(words))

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


def shared_phrases(questions: Questions, said: Collection[int], most: int) -> list[str]:
    """The longest phrases that are whole in both, as the first has them, less its `said` words."""
    first, second = questions
    pairs = product(_without_owners(first), _without_owners(second))
    found = [find(questions, *pair) for pair in pairs for find in (_common_phrase, _common_start)]
    for is_respelled, run in groupby(range(len(first.stems)), first.respelled.__contains__):
        words = list(run)
        found += [first.phrases.whole_terms(range(words[0], words[-1] + 1))] if is_respelled else []
    found += _common_stretches(questions)
    unsaid = [
        phrase
        for phrase in found
        if phrase and first.topical(phrase) and set(phrase).isdisjoint(said)
    ]
    kept: list[range] = []
    for phrase in sorted(unsaid, key=first.weight, reverse=True):
        stems = {first.stems[word] for other in kept for word in other}
        if not any(first.stems[word] in stems for word in first.topical(phrase)):
            kept.append(phrase)
    return [first.phrases.quote(p) for p in sorted(kept[:most], key=lambda p: p.start)]


def _common_stretches(questions: Questions) -> Iterator[range]:
    """Shared words that stand together in both, as in "law of attraction" or "charged twice"."""
    first, second = questions
    runs: list[range] = []
    for word in sorted(first.shared):
        joined = range(runs[-1].start if runs else word, word + 1)
        theirs = range(first.shared[joined.start], first.shared[word] + 1)
        has_subject = any(first.sentence.relations[w].startswith("nsubj") for w in joined[:-1])
        if runs and not has_subject and first.keys(joined) == second.keys(theirs):
            runs[-1] = joined
        else:
            runs.append(range(word, word + 1))
    for run in runs:
        tags = first.sentence.tags
        is_whole = first.phrases.covering(run) == run and tags[run[-1]][:2] in ("NN", "CD", "RB")
        is_denied = tags[run[0]][0] == "V" and any(q.sentence.negations for q in questions)
        if 1 < len(run) <= _LONGEST_STRETCH and is_whole and not is_denied:
            yield run


def _without_owners(question: Question) -> list[range]:
    """Its phrases that have a shared word, with "Peru's capital" as "Peru" and "capital"."""
    tags, found = question.sentence.tags, []
    for phrase in question.phrases.all:
        mark = next((w for w in phrase[1:] if tags[w] == "POS" and tags[w - 1] == "NNP"), None)
        found += [range(phrase.start, mark), range(mark + 1, phrase.stop)] if mark else [phrase]
    return [phrase for phrase in found if not question.shared.keys().isdisjoint(phrase)]


def _common_start(questions: Questions, phrase: range, other: range) -> range | None:
    """A compound that begins both phrases, as "direct debit" does "direct debit payment"."""
    first, second = questions
    for size in range(min(len(phrase), len(other)), 1, -1):
        starts = list(zip(questions, (phrase[:size], other[:size]), strict=True))
        is_whole = all(
            q.sentence.tags[words[-1]] == "NN" and not q.phrases.splits_a_term(words[-1])
            for q, words in starts
        )
        if is_whole and first.keys(phrase[:size]) == second.keys(other[:size]):
            return phrase[:size] if len(first.topical(phrase[:size])) > 1 else None
    return None


def _common_phrase(questions: Questions, phrase: range, other: range) -> range | None:
    """A noun, or a verb with its object, and what follows it as far as both have it."""
    first, second = questions
    if not first.topical(phrase) or first.keys(phrase)[-1:] != second.keys(other)[-1:]:
        return None
    size, longest = 1, min(len(phrase), len(other))
    while size < longest and _key(first, phrase[-size - 1]) == _key(second, other[-size - 1]):
        size += 1
    ends = phrase[-size:], other[-size:]
    if any(_is_part_of_a_term(q, end) for q, end in zip(questions, ends, strict=True)):
        return None
    following = second.phrases.all[second.phrases.all.index(second.phrases.around(other[-1])) :]
    theirs = [second.keys(range(ends[1].start, p.stop)) for p in following[:_MOST_FOLLOWING]]
    whole = first.phrases.extended(
        ends[0],
        lambda more: (
            first.keys(range(ends[0].start, more.stop)) in theirs
            and first.sentence.tags[more[-1]].startswith(("NN", "CD", "RB"))
        ),
    )
    tags = first.sentence.tags[phrase[-1]], second.sentence.tags[other[-1]]
    if whole == ends[0]:
        nouns = [tag.startswith(("NN", "CD")) for tag in tags]
        is_noun = any(nouns) if size > 1 else all(nouns) and "CD" not in tags
        if size == 1 and any(map(_begins_a_name, questions, ends)):
            return None
        is_slight = phrase[-1] in first.own or (
            size == 1 and first.sentence.lemmas[phrase[-1]] in ("time", "day", "year")
        )
        return whole if is_noun and not is_slight and first.topical(whole) else None
    is_denied = any(q.sentence.negations for q in questions)
    is_verb = tags[0] in ("VB", "VBG", "VBD") and first.sentence.relations[phrase[-1]] != "prep"
    return whole if tags[0].startswith("NN") or (is_verb and not is_denied) else None


def _is_part_of_a_term(question: Question, words: range) -> bool:
    """A "front tooth" is a tooth, but "New York" is not York, nor a "credit card" just a card."""
    sentence, before = question.sentence, words.start - 1
    is_name = sentence.tags[words.start].startswith("NNP")
    follows_a_name = sentence.tag_at(before) == "POS" and sentence.tag_at(before - 1) == "NNP"
    if words.start == question.phrases.around(words.start).start or follows_a_name:
        return False
    is_compound = sentence.tags[before].startswith(("NN", "POS")) and (is_name or len(words) == 1)
    starts_badly = words.start not in sentence.content or sentence.words[words.start] == "old"
    return is_compound or starts_badly or question.phrases.splits_a_term(before)


def _begins_a_name(question: Question, words: range) -> bool:
    """As "Bank" begins "Bank of America"."""
    sentence = question.sentence
    tags = sentence.tags[words[-1]], sentence.tag_at(words.stop + 1)
    return sentence.word_at(words.stop) == "of" and tags == ("NNP", "NNP")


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


def _is_clipped(stem: str, forms: Iterable[str]) -> bool:
    """Whether the other question has a word that begins alike, as "config" and "configure" do."""
    return len(stem) >= 4 and any(
        len(form) >= 4 and (form.startswith(stem[:6]) or stem.startswith(form[:6]))
        for form in forms
    )


def _root(word: str) -> str:
    """The same for "regress" and "regression"."""
    return _SUFFIX.sub("", _stem(word))


def _stem(word: str) -> str:
    """The tagger may give one word different lemmas in the two questions, as with "learning"."""
    return _ENDING.sub("", word)
