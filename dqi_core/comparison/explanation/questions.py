"""Each question's words and phrases, sorted by whether the other question has them."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from difflib import SequenceMatcher
from itertools import groupby, pairwise

from dqi_core.comparison.explanation.phrases import Phrases
from dqi_core.frames.parse import Parse, Span
from dqi_core.matching.alignment import meaning
from dqi_core.matching.alignment.result import Alignment, WordMatch
from dqi_core.matching.alignment.sentence import Sentence

_WEIGHTS = {"NNP": 2.4, "NN": 2, "CD": 1.6, "VB": 1.7, "JJ": 1.3}  # by the beginning of a tag
_MOST_WORDS = 15  # in all the phrases that are quoted of one question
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
# A phrase is quoted with one of these prepositions, if the other question lacks it.
_TELLING_PREPOSITIONS = set("at behind between through via within without per near".split())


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
        self._own_prepositions = _TELLING_PREPOSITIONS.difference(other.words)
        negated = [] if other.negations else negated_words(sentence)
        forms = {_root(form) for form in (*other.words, *other.lemmas)}
        if "many" in other.words:  # "how many" asks for a count
            forms |= {_root("count"), _root("number")}
        by_root = {_root(other.words[word]): word for word in other.content}
        self.respelled = respelled = _respelled(sentence, other)
        for word, counterpart, likeness in matches:
            if word in respelled and (likeness < 1 or word not in sentence.particles):
                self.shared[word] = respelled[word]
                continue
            roots = _root(sentence.words[word]), _root(sentence.lemmas[word])
            has_form = not forms.isdisjoint(roots) or any(
                meaning.is_misspelling(sentence.words[word], form) for form in other.words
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

    def new_parts(self, words: Collection[int], most: int = 2) -> list[str]:
        """As `phrases_with`, but without what the other question has: "auto" of "auto top-up"."""
        matched = {*self.shared, *self.reworded}
        mixed = {w: p.start for p in self.phrases.all if not matched.isdisjoint(p) for w in p}
        found, mostly_shared = [], []
        for phrase in self._phrases_of(words, matched.isdisjoint):
            if matched.isdisjoint(phrase):
                found.append(phrase)
                continue
            kinds = {
                w: (w in matched, mixed.get(w), self.sentence.tags[w] == "NNP") for w in phrase
            }
            for _, run in groupby(phrase, kinds.get):
                if new := [word for word in run if word in words]:
                    part = self.phrases.whole_terms(range(new[0], new[-1] + 1))
                    if part.start in mixed and self._stands_alone(part):
                        found.append(part)
                    elif part.start in mixed and self.sentence.tags[part[-1]] != "CD":
                        mostly_shared.append(self.phrases.covering(part))
                    else:
                        found.append(self.phrases.covering(part))
        return self.most_telling(found or mostly_shared, words, most)

    def _stands_alone(self, part: range) -> bool:
        """A number, a letter, half a name or a verb without its particle does not."""
        sentence, last = self.sentence, part[-1]
        neighbours = sentence.tag_at(part.start - 1), sentence.tag_at(part.stop)
        is_half_a_name = sentence.tags[last] == "NNP" and "NNP" in neighbours
        is_slight = sentence.tags[last] == "CD" or len(sentence.words[last]) < 3
        return not (is_half_a_name or is_slight or last in sentence.particles)

    def phrases_with(self, words: Collection[int], most: int = 3) -> list[str]:
        """The most telling phrases that have the words, quoted and in their order."""
        return self.most_telling(self._phrases_of(words, lambda more: True), words, most)

    def _phrases_of(self, words: Collection[int], may_add: Callable[[range], bool]) -> list[range]:
        found: list[range] = []
        for word in sorted(words):
            taken = found[-1].stop if found else 0
            if word < taken:
                continue
            phrase = self.phrases.extended(
                self.phrases.around(word),
                lambda more: (
                    any(w in words for w in more) or (self._completes(more) and may_add(more))
                ),
            )
            longer = self.phrases.with_preposition(phrase)
            if (
                self.sentence.words[longer.start] in self._own_prepositions
                and longer.start >= taken
            ):
                phrase = longer
            found.append(self.phrases.with_negation(phrase))
            while len(found) > 1 and (whole := self._joined(*found[-2:])):
                found = [other for other in found[:-2] if other.stop <= whole.start] + [whole]
        return found

    def _completes(self, more: range) -> bool:
        """Whether the words are short and needed, so that they are quoted even if shared."""
        tags = self.sentence.tags
        if tags[more.start] not in ("IN", "TO") or self.sentence.words[more.start] == "of":
            return len(more) <= 2 and tags[more.start] != "RB"
        return len(more) == 1 or (tags[more.start - 1].startswith("V") and len(more) <= 4)

    def _joined(self, first: range, second: range) -> range | None:
        """Two phrases as one, unless that would repeat much of what the questions share."""
        shared = sum(word in self.shared for word in range(first.stop, second.start))
        if shared > 2:
            return None
        # A verb at the end may need its object, even if that is shared.
        longer = self.phrases.extended(second, lambda more: more.start == second.stop)
        return self.phrases.joined(first, second) or self.phrases.joined(first, longer)

    def most_telling(self, found: Sequence[range], words: Collection[int], most: int) -> list[str]:
        """Quote the phrases in which those words weigh most. None repeats what another says."""
        weights = {phrase: self.weight([w for w in phrase if w in words]) for phrase in found}
        kept: list[range] = []
        said: set[str] = set()
        for phrase in sorted(found, key=lambda p: (weights[p], len(p)), reverse=True):
            stems = {self.stems[word] for word in phrase if word in words}
            slight = kept and weights[phrase] < 0.4 * weights[kept[0]]
            has_room = len(kept) < most and sum(map(len, kept)) + len(phrase) <= _MOST_WORDS
            if not kept or (has_room and not slight and not stems <= said):
                kept.append(phrase)
                said |= stems
        kept.sort(key=lambda phrase: phrase.start)
        return [self.phrases.quote(self.phrases.without_loose_end(phrase)) for phrase in kept]

    def weight(self, words: Sequence[int]) -> float:
        """Names and nouns count most, and more so in the sentence that asks the question."""
        if not words:
            return 0.0
        sentence = self.sentence
        weights = []
        for word in words:
            tag, length = sentence.tags[word], min(len(sentence.words[word]), 10)
            is_main = sentence.relations[word] in ("ROOT", "acomp")
            weight = _WEIGHTS.get(tag[:3], _WEIGHTS.get(tag[:2], 0.6))
            weights.append(weight + length / 20 + 0.5 * is_main)
        asks = sentence.is_in_a_question(words[0])
        return (max(weights) + 0.3 * (sum(weights) - max(weights))) * (1.4 if asks else 1)


Questions = tuple[Question, Question]


def questions_of(first: Parse, second: Parse, alignment: Alignment) -> Questions:
    """The two questions, each sorted against the other."""
    a, b = Sentence(first), Sentence(second)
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
    """The most telling phrases that both have, as the first writes them, less its `said` words."""
    first, second = questions
    repeated = {first.stems[word] for word in said}
    words = {word for word in first.shared if first.stems[word] not in repeated}
    found: list[range] = []
    for phrase in first.phrases.all:
        if not words.isdisjoint(phrase) and not (found and phrase.start in found[-1]):
            found += _common_parts(first, phrase, second)
    found += [range(word, word + 1) for word in words if word in first.respelled]
    parts: list[range] = []
    for part in sorted(map(first.phrases.whole_terms, found), key=lambda part: part.start):
        if any(word in (*first.own, *first.light, *first.reworded) for word in part):
            continue
        if parts and _continues(first, parts[-1], part, second):
            parts[-1] = range(parts[-1].start, max(part.stop, parts[-1].stop))
        else:
            parts.append(part)
    parts = [part for part in parts if not words.isdisjoint(part) and not _is_slight(first, part)]
    return first.most_telling([p for p in parts if not _is_homonym(first, p, second)], words, most)


def _continues(first: Question, part: range, following: range, second: Question) -> bool:
    """Whether two shared parts overlap, or make one phrase in both questions."""
    if following.start != part.stop:
        return following.start < part.stop
    if part[-1] in first.respelled and following.start in first.respelled:
        return True
    is_clause = first.sentence.tags[following.start].startswith("V")
    return not is_clause and _is_in_both(first, range(part.start, following.stop), second)


def _is_homonym(first: Question, phrase: range, second: Question) -> bool:
    """A word that only begins a name in one question, as "boot" begins "Boot Repair"."""
    if len(phrase) > 1 or phrase[0] not in first.shared:
        return False
    sides = (first.sentence, phrase[0]), (second.sentence, first.shared[phrase[0]])
    begins = [s.tags[w] == s.tag_at(w + 1) == "NNP" for s, w in sides]
    return any(begins) and any(s.tags[w].startswith("V") for s, w in sides)


def _is_in_both(first: Question, words: range, second: Question) -> bool:
    starts = range(len(second.stems) - len(words) + 1)
    return any(_read_alike(first, words, second, start) for start in starts)


def _is_slight(question: Question, phrase: range) -> bool:
    """An adverb, a small number or a letter means nothing by itself."""
    tag, written = question.sentence.tags[phrase[-1]], question.sentence.words[phrase[-1]]
    is_letter = len(written) < 2 and not tag.startswith("NNP")
    is_small = is_letter or (tag == "CD" and len(written) < 4) or tag in ("IN", "DT", "RP")
    is_small = is_small or written == "time"
    return (len(phrase) == 1 and is_small) or (
        tag == "RB" and len(phrase) <= 2 and written.endswith("ly")
    )


def _common_parts(first: Question, phrase: range, second: Question) -> list[range]:
    """The phrase and what follows it, as far as both have them, or else its shared nouns."""
    if _is_in_both(first, phrase, second):
        whole = first.phrases.extended(
            phrase,
            lambda more: (
                first.sentence.tags[more[-1]] != "PRP"
                and _is_in_both(first, range(phrase.start, more.stop), second)
            ),
        )
        return [whole]
    content = [word for word in phrase if word in first.sentence.content]
    others = {second.phrases.around(first.shared[w]) for w in content if w in first.shared}
    if len(others) == 1 and all(word in first.shared for word in content):
        return [range(content[0], content[-1] + 1)]  # it is only spelled or ordered differently
    parts: list[range] = []
    for start in phrase:
        if parts and start < parts[-1].stop:
            continue
        candidates = (range(start, stop) for stop in range(phrase.stop, start, -1))
        nouns = (part for part in candidates if _is_noun_phrase(first, part, second))
        parts += [part for part in nouns if _is_in_both(first, part, second)][:1]
    return parts


def _read_alike(first: Question, words: range, second: Question, start: int) -> bool:
    """Whether the second question has the same words from `start`, and they are whole there."""
    others = range(start, start + len(words))
    if any(_key(first, a) != _key(second, b) for a, b in zip(words, others, strict=True)):
        return False
    if _cuts_a_term(second, others):
        return False
    return all(
        word in first.shared or other not in second.own
        for word, other in zip(words, others, strict=True)
    )


def _cuts_a_term(question: Question, words: range) -> bool:
    """A "front tooth" is a tooth, but a "heart attack" is no heart, and "New York" is not York."""
    phrases, is_name = question.phrases, question.sentence.tags[words.start].startswith("NNP")
    splits = phrases.splits_a_term if is_name else phrases.splits_a_word
    return splits(words.start - 1) or phrases.splits_a_term(words[-1])


def _is_noun_phrase(question: Question, words: range, other: Question) -> bool:
    sentence = question.sentence
    if words[-1] not in question.shared:
        return False
    tags = sentence.tags[words[-1]], other.sentence.tags[question.shared[words[-1]]]
    stands_alone = len(other.phrases.around(question.shared[words[-1]])) == len(words)
    is_noun = tags[0].startswith(("NN", "CD")) or tags[1].startswith("NN") or stands_alone
    # The "old daughter" of "2 year old daughter" is no phrase.
    is_graded = sentence.tags[words.start] == "JJ" and sentence.children(words.start)
    starts_well = words.start in sentence.content and not is_graded
    return is_noun and starts_well and not _cuts_a_term(question, words)


def edits(questions: Questions) -> list[tuple[range, range]]:
    """The stretches in which the two differ, when they are read side by side. One may be empty."""
    kept = [
        [w for w, word in enumerate(q.sentence.words) if not _is_noise(word, q.sentence, w)]
        for q in questions
    ]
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


def _is_noise(written: str, sentence: Sentence, word: int) -> bool:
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
        or meaning.is_misspelling(a.lemma, b.lemma)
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
