"""Repairs to spaCy's syntax. It saw few questions in training, and often misreads them."""

from functools import cache
from itertools import takewhile

from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.frames.parse import Parse, Reading, Span
from dqi_core.matching.alignment.everyday_words import SWITCHING_VERBS
from dqi_core.matching.alignment.meaning import plain_degree

_PARTICLES = {"on", "off", "in", "into", "out", "up", "down"}
_DOUBLE_OBJECT_VERBS = set("give lend loan teach owe send tell show sell offer pay feed".split())
_PLAIN_PARTICIPLES = set("cut hit hurt put read reset run set shut split spread upset".split())
_NOUN_PHRASE_TAGS = ("NN", "JJ", "DT", "PRP", "CD", "POS", "HYPH", "RB")


def repaired(reading: Reading, parse: Parse, tokens: tuple[Span, ...]) -> Reading:
    """A copy of the reading, with each of this module's repairs made."""
    copy = reading.part(0, len(reading))
    for word, written in enumerate(copy.words):
        if written == "u" and copy.words[word + 1 : word + 2] != ["-"]:
            copy.tags[word] = "PRP"
        elif written == "than" and word:
            _mend_comparative(copy, word - 1)
        elif written in _PARTICLES and word:
            _attach_particle(copy, word)
        elif copy.lemmas[word] == "be":
            _mend_participle(copy, word)
        elif copy.lemmas[word] == "do" or copy.tags[word] == "MD":
            _find_verb(copy, word)
        elif copy.lemmas[word] in _DOUBLE_OBJECT_VERBS and copy.tags[word].startswith("V"):
            _split_objects(copy, word, parse, tokens)
            _mend_asked_object(copy, word)
    _mend_stranded_preposition(copy)
    return copy


def _attach(reading: Reading, word: int, head: int, relation: str) -> None:
    """Make the word depend on `head`. If it was above `head`, that takes its place."""
    if word in reading.ancestry(head):
        is_root = reading.heads[word] == word
        reading.heads[head] = head if is_root else reading.heads[word]
        reading.relations[head] = reading.relations[word]
    reading.heads[word], reading.relations[word] = head, relation


def _mend_comparative(reading: Reading, word: int) -> None:
    """The "louder" of "louder than" is often taken for a noun."""
    written = reading.words[word]
    if written.endswith("er") and written == reading.lemmas[word] != plain_degree(written):
        reading.tags[word], reading.lemmas[word] = "JJR", plain_degree(written)


def _attach_particle(reading: Reading, word: int) -> None:
    """ "Turn on the light" and "turn the light on" both have a particle and an object."""
    verb = word - 2 if word > 1 and reading.words[word - 1] == "-" else word - 1
    head, objects = reading.heads[word], reading.children(word, "pobj")
    if reading.lemmas[verb] not in SWITCHING_VERBS.get(reading.words[word], ()):
        stands_alone = not objects and reading.words[word + 1 : word + 2] != ["to"]
        is_adverb = reading.words[word] in ("off", "out", "up", "down") and stands_alone
        switches = reading.lemmas[head] in SWITCHING_VERBS.get(reading.words[word], ())
        attached = reading.relations[word] == "prt" or (switches and not objects) or is_adverb
        if not (attached and head < word and reading.is_full_verb(head)):
            return
        verb = head
    _attach(reading, word, verb, "prt")
    reading.tags[word] = "RP"
    for child in objects:
        _attach(reading, child, verb, "dobj")
    for child in reading.children(word, "prep"):  # "log out of the portal"
        _attach(reading, child, verb, "prep")


def _end_of_noun_phrase(reading: Reading, start: int) -> int:
    while start < len(reading) and reading.tags[start].startswith(_NOUN_PHRASE_TAGS):
        start += 1
    return start


def _is_inverted(reading: Reading, auxiliary: int) -> bool:
    """Whether the auxiliary opens a question, alone or after "why", "how long" or the like."""
    before = reading.tags[max(0, auxiliary - 2) : auxiliary]
    return not before or before[-1][0] in "W.," or before[0] == "WRB"


def _find_verb(reading: Reading, auxiliary: int) -> None:
    """In "How much does a ticket cost?", the verb is often read as the end of a compound."""
    end = _end_of_noun_phrase(reading, auxiliary + 1)
    rest = takewhile(lambda tag: tag not in (".", "CC", "WRB", "TO"), reading.tags[auxiliary + 1 :])
    if not _is_inverted(reading, auxiliary) or any(tag in ("VB", "VBP") for tag in rest):
        return
    verbs = [
        word
        for word in range(auxiliary + 2, end)
        if reading.tags[word] == "NN"
        and reading.tags[word - 1].startswith(("NN", "PRP"))
        and reading.tags[word - 1] != "PRP$"
        and reading.words[word] in _verbs()
    ]
    if not verbs:
        return
    # With no question word to stand for it, the object follows: "Does stress cause acne?"
    has_object = auxiliary == 0 and len(verbs) > 1 and verbs[-1] == end - 1
    verb = verbs[-2] if has_object else verbs[-1]
    _make_clause(reading, auxiliary, verb, "VB")
    if verb < end - 1 and reading.tags[end - 1].startswith("NN"):
        _attach(reading, end - 1, verb, "dobj")


@cache
def _verbs() -> set[str]:
    units = (unit for entry in bundled_lexicon().frames.values() for unit in entry.lexical_units)
    return {unit.removesuffix(".v") for unit in units if unit.endswith(".v")}


def _make_clause(reading: Reading, auxiliary: int, verb: int, tag: str) -> None:
    """The words between the auxiliary and the verb become its subject."""
    reading.tags[verb] = tag
    _attach(reading, auxiliary, verb, "aux")
    _attach(reading, verb - 1, verb, "nsubj")
    for word in range(auxiliary + 1, verb - 1):
        if reading.heads[word] >= verb and word not in reading.ancestry(verb):
            reading.heads[word] = verb - 1


def _mend_participle(reading: Reading, be: int) -> None:
    """In "Why is X banned?", the participle is often read as a past tense, or as describing X."""
    if not _is_inverted(reading, be):
        return
    verb = _end_of_noun_phrase(reading, be + 1)
    last = reading.words[verb - 1]
    is_participle = last.endswith("ed") or last in _PLAIN_PARTICIPLES
    if is_participle and verb > be + 2 and reading.words[verb : verb + 1] == ["by"]:
        verb -= 1  # in "Is the router reset by the modem?", it was even taken for a noun
        reading.tags[verb] = "VBN"
    if verb == len(reading) or reading.tags[verb] not in ("VBN", "VBD"):
        return
    nouns = [word for word in range(be + 1, verb) if reading.tags[word].startswith(("NN", "PRP"))]
    # "What is the tool used for?" is passive, but "What is the tool used in mining?" names a thing.
    names_a_thing = be > 0 and reading.words[be - 1] in ("what", "which", "who")
    describes_next = reading.relations[verb] == "amod" and reading.heads[verb] > verb
    has_complement = any(word > verb for word in reading.children(be, "acomp", "attr"))
    if not nouns or names_a_thing or describes_next or has_complement:
        return
    if not reading.children(verb, "dobj", "auxpass"):
        reading.tags[verb] = "VBN"
        _attach(reading, be, verb, "auxpass")
        _attach(reading, nouns[-1], verb, "nsubjpass")


def _split_objects(reading: Reading, verb: int, parse: Parse, tokens: tuple[Span, ...]) -> None:
    """ "Give my dog grapes" has two objects, which spaCy reads as the compound "dog grapes"."""
    objects = reading.children(verb, "dobj")
    told_to = any(reading.words[word] == "to" for word in reading.children(verb, "prep"))
    if len(objects) != 1 or told_to or reading.children(verb, "dative"):
        return
    thing = objects[0]
    if reading.tags[thing + 1 : thing + 2] == ["DT"]:  # "send Drew a card"
        for second in reading.children(thing, "appos", "npadvmod")[:1]:
            reading.relations[thing] = "dative"
            _attach(reading, second, verb, "dobj")
            return
    for noun in reading.children(thing, "compound", "nmod"):
        if verb < noun < thing and _is_recipient(reading, verb, noun, parse, tokens):
            for word in range(verb + 1, noun):
                if reading.heads[word] == thing:
                    reading.heads[word] = noun
            _attach(reading, noun, verb, "dative")
            return


def _mend_asked_object(reading: Reading, verb: int) -> None:
    """In "What did Ann give Bob?", what is asked for is the object, and Bob is the recipient."""
    objects = reading.children(verb, "dobj", "dative")
    objects = [word for word in objects if reading.tags[word] not in ("IN", "TO")]
    asks_for_a_thing = reading.words[0] in ("what", "which", "how")
    if asks_for_a_thing and len(objects) == 2 and objects[0] < verb < objects[1]:
        reading.relations[objects[0]], reading.relations[objects[1]] = "dobj", "dative"


def _is_recipient(
    reading: Reading, verb: int, noun: int, parse: Parse, tokens: tuple[Span, ...]
) -> bool:
    """Whether the parser ends one of the verb's roles at the noun, or else it names a person."""
    for frame in parse.frames:
        if frame.target[0].overlaps(tokens[verb]):
            ends = any(element.end == tokens[noun].end for element in frame.elements)
            if ends and any(element.start == tokens[noun + 1].start for element in frame.elements):
                return True
        elif frame.target[0].overlaps(tokens[noun]) and frame.frame in ("Kinship", "PERSON"):
            # A name may go on, as in "send Ben Smith", but a language is no surname.
            goes_on = frame.target[0].overlaps(tokens[noun + 1])
            if not goes_on or reading.words[noun + 1].endswith(("ish", "ese", "ench", "ian")):
                return True
    return False


def _mend_stranded_preposition(reading: Reading) -> None:
    """In "Who did you get it from?", the question word is the preposition's object."""
    last = len(reading) - (2 if reading.tags[-1:] == ["."] else 1)
    if last < 2 or reading.tags[0] != "WP" or reading.tags[last] not in ("IN", "TO"):
        return
    if reading.relations[last] != "prt" and reading.relations[0] != "det":
        _attach(reading, 0, last, "pobj")
