"""Changes to one word or name in a question."""

import re
from collections.abc import Iterator

from lemminflect import getInflection

from dqi_core.matching.wordnet import WordRelation, related_words
from dqi_core.minimal_pairs.question import NAMED, Edit, Question, Replacements, without

_NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve".split()
_SAME_COUNTRY = [{"US", "USA", "America", "United States"}, {"UK", "Britain", "England"}]
_CONTRACTIONS = {"can": "can't", "will": "won't", "am": "aren't", "shall": "shan't"}
_CONTRACTIONS |= {"may": "", "might": ""}  # these have none
_UNCONTRACTED = {"ca": "can", "wo": "will", "sha": "shall"}
_OTHER_TIMES = {"before": "after", "after": "before", "morning": "evening", "night": "noon"}
_OTHER_TIMES |= {"today": "last year", "summer": "winter", "winter": "summer", "daily": "monthly"}
_SAME_TIMES = {"before": "prior to", "now": "at present", "currently": "right now"}
_SAME_TIMES |= {"daily": "every day", "nowadays": "these days", "during": "in the course of"}
_SAME_OPENINGS = {
    "why": ("For what reason", "Why exactly"),
    "when": ("At what time", "When exactly"),
    "where": ("In what place", "Where exactly"),
    "how": ("In what way", "How exactly"),
}
_OTHER_OPENINGS = {"why": ("When", "Where"), "when": ("Why", "Where"), "where": ("Why", "When")}
_OTHER_OPENINGS |= {"how": ("Why", "When")}
_COURTESIES = ("Quick question: {}", "{} Thanks!", "Hi all. {}", "{} Any help is welcome.")


def negation(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """A negation is taken out, or put in at the first auxiliary.

    Only a "why" question surely changes: "Is it true?" and "Isn't it true?" have the same answer.
    """
    asks_why = question.words[0] == "why" and not question.find("no", "so", "only")
    if negations := question.find("not", "n't", "never"):
        word = negations[0]
        before = question.words[word - 1]
        if question.words[word] != "n't" and before != "or":
            yield Edit(without(question.text, question.parse.tokens[word]), None)
        elif word and before not in ("ai", "or"):
            whole = _UNCONTRACTED.get(before, before)
            yield Edit(question.replaced({range(word - 1, word + 1): whole}), None)
        return
    auxiliary = _first_auxiliary(question)
    if auxiliary is None or (question.words[0] == "how" and auxiliary > 1):  # "How tall isn't it?"
        return
    subject = next((w for w, name in enumerate(question.relations) if "nsubj" in name), None)
    phrase = question.noun_phrase(subject) if subject else None
    if not phrase or phrase.start != auxiliary + 1 or phrase.stop == len(question.words):
        phrase = None
    label = False if asks_why and auxiliary == 1 and phrase else None
    written = question.words[auxiliary]
    contraction = _CONTRACTIONS.get(written, f"{written}n't")
    contracted = question.replaced({auxiliary: contraction}) if contraction else None
    if contracted and (phrase or written != "am"):
        yield Edit(contracted, label)
    if phrase and question.tags[phrase.stop][0] in "VJ":
        spelled_out = question.replaced({phrase: f"{question.written(phrase)} not"})
        yield Edit(spelled_out, label)
        if contracted and label is False:
            yield Edit(spelled_out, True, contracted)


def _first_auxiliary(question: Question) -> int | None:
    """The first finite auxiliary, or "be". The "has" of "Who has it?" is neither."""
    for word, written in enumerate(question.words):
        finite = question.tags[word] in ("MD", "VBZ", "VBP", "VBD") and written.isalpha()
        helps = question.relations[word] in ("aux", "auxpass") or question.lemmas[word] == "be"
        if finite and helps:
            return word
    return None


def antonyms_and_synonyms(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """A word gives way to its opposite, or to a word with the same commonest sense."""
    # "Is it legal?" and "Is it illegal?" have the same answer, so opposites need a wh-question.
    if question.tags[0].startswith("W"):
        yield from (Edit(text, False) for text in _substitutes(question, "antonyms", ("JJ", "VB")))
    for text in _substitutes(question, "interchangeable", ("JJ", "RB", "NN")):
        yield Edit(text, True)


def names(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """A name gives way to another of its type, or only loses its capitals."""
    for kind, phrase in question.entities():
        if question.tags[phrase[-1]] == "POS":
            phrase = phrase[:-1]
        if phrase and question.words[phrase[0]] == "the":
            phrase = phrase[1:]
        name = question.written(phrase)
        others = [
            other
            for other in replacements.names.get(kind, ())
            if not any(word[:4] in question.text for word in other.split())
            and not any({name, other} <= country for country in _SAME_COUNTRY)
        ]
        if not (name and others) or question.relations[phrase[-1]] == "compound":
            continue
        sure = kind in NAMED and name[0].isupper()
        changed = _with_name(question, phrase, replacements.rng.choice(others))
        yield Edit(changed, False if sure else None)
        if sure:
            yield Edit(question.replaced({phrase: name.lower()}), True)


def _with_name(question: Question, phrase: range, name: str) -> str:
    """The article goes with the old name ("the USA", but "Canada"), or agrees with the new one."""
    article = phrase.start - 1
    if article < 0 or question.words[article] not in ("the", "a", "an"):
        return question.replaced({phrase: name})
    if question.reading.heads[article] in phrase:
        return question.replaced({range(article, phrase.stop): name})
    if question.words[article] == "the":
        return question.replaced({phrase: name})
    return question.replaced({article: "an" if name[0] in "AEIO" else "a", phrase: name})


def numbers(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """A number changes, or is spelled out.

    A 1 would change its noun's number, and a number after "a" might change the article.
    """
    for word, written in enumerate(question.words):
        plain = re.fullmatch("[1-9][0-9]{0,5}", written) and written != "1"
        if plain and question.words[word - 1] not in ("a", "an"):
            value = int(written)
            is_year = 1000 < value < 2100
            other = value - replacements.rng.randint(3, 20) if is_year else value * 3 + 1
            yield Edit(question.replaced({word: str(other)}), False)
            if value - 2 < len(_NUMBER_WORDS) and question.relations[word] == "nummod":
                yield Edit(question.replaced({word: _NUMBER_WORDS[value - 2]}), True)


def times(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """The question is moved to another time, or names its time in other words."""
    for word, written in enumerate(question.words):
        if written in _OTHER_TIMES and not question.find(_OTHER_TIMES[written]):
            yield Edit(question.replaced({word: _OTHER_TIMES[written]}), False)
        if written in _SAME_TIMES:
            yield Edit(question.replaced({word: _SAME_TIMES[written]}), True)
    if question.words[0] == "did" or question.words[:2] in (["when", "did"], ["how", "did"]):
        yield Edit(question.replaced({question.find("did")[0]: "will"}), False)
    if question.words[0] == "will" or question.words[:2] == ["when", "will"]:
        yield Edit(question.replaced({question.find("will")[0]: "did"}), False)


def question_word(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """The question asks for something else, or for the same in other words."""
    opening = question.words[0]
    if opening in _SAME_OPENINGS and question.relations[1:2] == ["aux"]:
        yield Edit(question.replaced({0: replacements.rng.choice(_SAME_OPENINGS[opening])}), True)
        yield Edit(question.replaced({0: replacements.rng.choice(_OTHER_OPENINGS[opening])}), False)


def typing(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """A slip of the fingers or a courtesy, neither of which matters."""
    yield Edit(replacements.rng.choice(_COURTESIES).format(question.text), True)
    long = [word for word, written in enumerate(question.words) if len(written) > 6]
    for word in replacements.rng.sample(long, min(1, len(long))):
        letters = list(question.written(range(word, word + 1)))
        place = replacements.rng.randrange(2, len(letters) - 2)
        letters[place : place + 2] = letters[place + 1], letters[place]
        if question.words[word].isalpha():
            yield Edit(question.replaced({word: "".join(letters)}), True)


def _substitutes(question: Question, relation: WordRelation, tags: tuple[str, ...]) -> list[str]:
    """The question with each word in turn replaced. Words in set phrases are left alone."""
    texts = []
    for word, tag in enumerate(question.tags):
        part = {"JJ": "a", "RB": "r", "NN": "n", "VB": "v"}.get(tag[:2], "")
        lemma, around = question.lemmas[word], question.tags[word - 1 : word + 2 : 2]
        bound = question.relations[word] == "compound" or question.dependent(
            word, "compound", "prt"
        )
        in_a_name = not question.written(range(word, word + 1)).islower()
        if not word or tag.removesuffix("S") not in tags or bound or in_a_name or "HYPH" in around:
            continue
        if (
            len(lemma) < 4
            or lemma in ("have", "change")
            or question.words[word - 1] in ("how", "an", "or", "and")
        ):
            continue
        others = sorted(related_words(lemma, relation, part) - set(question.lemmas))
        if relation == "interchangeable":
            others = [other for other in others if _alike_in_every_sense(lemma, other, part)]
        for other in others[:1]:
            forms = getInflection(other, tag, inflect_oov=False)
            if forms and not (question.words[word - 1] == "a" and other[0] in "aeiou"):
                texts.append(question.replaced({word: forms[0]}))
    return texts


def _alike_in_every_sense(first: str, second: str, part: str) -> bool:
    """Most of the two words' synonyms are shared, so it matters little which sense is meant."""
    a, b = (related_words(word, "synonyms", part) | {word} for word in (first, second))
    return len(a & b) >= 0.7 * len(a | b)
