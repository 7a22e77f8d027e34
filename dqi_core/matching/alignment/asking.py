"""What a question asks for, and the time that it asks about."""

from dqi_core.matching.alignment.result import Contrast, State
from dqi_core.matching.alignment.sentence import Sentence

PERSON, TIME, PLACE, REASON = "a person", "a time", "a place", "a reason"
METHOD, AMOUNT, THING, YES_OR_NO = "a way", "an amount", "a thing", "yes or no"
_QUESTION_WORDS = {"who": PERSON, "when": TIME, "where": PLACE, "why": REASON, "how": METHOD}
_SUBJECTS = ("PRP", "PRP$", "DT", "VBG")  # the tags of words that begin one
# What "what" or "which" asks for when one of these words follows it.
_NAMED_ANSWERS = {
    word: answer
    for answer, words in {
        TIME: "time date day year month hour century",
        PLACE: "place city country town location address site website",
        REASON: "reason cause purpose make",
        METHOD: "way method step process procedure tip technique",
        AMOUNT: "number amount price cost size height length depth width weight age speed "
        "distance population temperature duration percentage rate salary fee",
    }.items()
    for word in words.split()
}


def asks_for(sentence: Sentence) -> list[str]:
    """The kind of answer that each of its questions wants. A statement or keywords want none."""
    answers = []
    for word, tag in enumerate(sentence.tags):
        opens = word == 0 or sentence.tags[word - 1] in (".", ",", ":")
        if sentence.words[word] == "when" and sentence.tag_at(word + 1) in _SUBJECTS:
            continue  # "When I pay, …" asks nothing, unlike "When do I pay?"
        if tag.startswith("W") and (opens or not _is_subordinate(sentence, word)):
            answers.append(_answer(sentence, word))
        elif opens and (tag == "MD" or sentence.lemmas[word] in ("be", "do", "have")):
            answers.append(YES_OR_NO)
    return list(dict.fromkeys(answers))


def asking_contrast(first: list[str], second: list[str]) -> Contrast[str]:
    """ "What" can stand for any question word, and so is similar to each."""
    if shared := sorted(set(first) & set(second)):
        return Contrast((shared[0], shared[0]), State.SAME)
    if not first or not second:
        state = State.ONE_SIDE if first or second else State.SAME
        return Contrast((next(iter(first), ""), next(iter(second), "")), state)
    answers = first[0], second[0]
    alike = THING in answers and YES_OR_NO not in answers
    return Contrast(answers, State.SIMILAR if alike else State.DIFFERENT)


def tense(sentence: Sentence) -> str:
    """Past, present or future, by the first finite verb of the last main clause."""
    roots = [word for word, head in enumerate(sentence.heads) if word == head]
    for word in sorted([*roots[-1:], *(c for r in roots[-1:] for c in sentence.children(r))]):
        if sentence.lemmas[word] in ("will", "shall"):
            return "future"
        if sentence.tags[word] in ("VBD", "VBP", "VBZ", "MD"):
            return "past" if sentence.tags[word] == "VBD" else "present"
    return "present"


def _answer(sentence: Sentence, word: int) -> str:
    lemma, following = sentence.lemmas[word], range(word + 1, len(sentence.words))
    if lemma == "how" and following:
        if sentence.words[word + 1] == "come":
            return REASON
        if sentence.tags[word + 1][0] in "JR" and word + 1 in sentence.content:
            return AMOUNT
    if lemma in _QUESTION_WORDS:
        return _QUESTION_WORDS[lemma]
    content = [w for w in following if w in sentence.content and sentence.tags[w][0] in "NV"]
    if not content or sentence.relations[content[0]] in ("compound", "npadvmod", "nmod"):
        return THING
    return _NAMED_ANSWERS.get(sentence.lemmas[content[0]], THING)


def _is_subordinate(sentence: Sentence, word: int) -> bool:
    """As "who" is in "people who smoke", and "when" in "What happens when ice melts?"."""
    while sentence.heads[word] != word:
        word = sentence.heads[word]
        if sentence.relations[word] in ("relcl", "advcl", "acl"):
            return True
    return False
