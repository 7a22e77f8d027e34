"""Changes to who does what: the passive, and verbs that tell an event from the other side."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from lemminflect import getInflection

from dqi_core.minimal_pairs.question import MUTUAL_VERBS, Edit, Question, Replacements

_OBJECT_FORMS = {"i": "me", "we": "us", "he": "him", "she": "her", "they": "them"}
_SUBJECT_FORMS = {"me": "I", "i": "I", "us": "we", "him": "he", "her": "she", "them": "they"}
_PLURAL_PRONOUNS = {"we", "us", "they", "them", "you"}
_NO_PASSIVE = {"have", "get", "do", "mean", "become", "cost", "want", "lack", "equal", "last", "go"}
# The verb of the one who gives, and the verbs of the one who takes.
_TRANSFERS = {
    "sell": ("buy", "purchase"),
    "lend": ("borrow",),
    "give": ("receive", "get"),
    "send": ("receive", "get"),
    "teach": ("learn",),
    "export": ("import",),
    "pay": ("collect",),
}


class _Participant(NamedTuple):
    """A noun phrase that can be written as a clause's subject or as its object."""

    text: str
    plural: bool = False

    @property
    def as_subject(self) -> str:
        return _SUBJECT_FORMS.get(self.text.lower(), self.text)

    @property
    def as_object(self) -> str:
        return _OBJECT_FORMS.get(self.text.lower(), self.text)


@dataclass(frozen=True)
class _Clause:
    """The words "does X verb Y" or "is Y verbed by X" in a question, which can be reworded."""

    question: Question
    phrase: range
    auxiliary: str  # "do", "did" or a modal
    verb: str
    agent: _Participant
    patient: _Participant

    def active(self, subject: _Participant, verb: str, rest: str) -> str:
        singular = not subject.plural and subject.as_subject != "I"
        auxiliary = "does" if self.auxiliary == "do" and singular else self.auxiliary
        return self._reworded(f"{auxiliary} {subject.as_subject} {verb} {rest}")

    def passive(self, subject: _Participant, agent: _Participant) -> str:
        forms = {"do": ("am" if subject.as_subject == "I" else "is", "are"), "did": ("was", "were")}
        opening = f"{self.auxiliary} {subject.as_subject} be"
        if self.auxiliary in forms:
            opening = f"{forms[self.auxiliary][subject.plural]} {subject.as_subject}"
        participle = getInflection(self.verb, "VBN")[0]
        return self._reworded(f"{opening} {participle} by {agent.as_object}")

    def _reworded(self, words: str) -> str:
        return self.question.replaced({self.phrase: words})


def voice(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """The active and the passive, each with its roles kept and with them reversed."""
    for clause in _clauses(question):
        agent, patient = clause.agent, clause.patient
        if clause.verb in _NO_PASSIVE | MUTUAL_VERBS or agent.text.lower() in (
            "i",
            "you",
            "one",
            "it",
        ):
            continue
        active = clause.active(agent, clause.verb, patient.as_object)
        passive = clause.passive(patient, agent)
        yield Edit(passive, True, active)
        yield Edit(clause.passive(agent, patient), False, active)
        reversed_active = clause.active(patient, clause.verb, agent.as_object)
        yield Edit(reversed_active, False, replacements.rng.choice([active, passive]))


def converse(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """A transfer told by the giver and by the taker. The other party is added to the question."""
    for clause in _clauses(question):
        verbs = [(give, take) for give, takes in _TRANSFERS.items() for take in takes]
        fitting = [pair for pair in verbs if clause.verb in pair and clause.verb != "get"]
        if not fitting or {"to", "from"} & set(question.words[clause.phrase.stop :]):
            continue
        give, take = replacements.rng.choice(fitting)
        thing = clause.patient.as_object
        names = replacements.names.get("PERSON", replacements.people)
        other = _Participant(
            replacements.rng.choice(replacements.rng.choice([replacements.people, names]))
        )
        giver, taker = (clause.agent, other) if clause.verb == give else (other, clause.agent)
        gifts = [f"{thing} to {taker.as_object}", f"{taker.as_object} {thing}"]
        gift = gifts[give != "export" and replacements.rng.random() < 0.3]
        giving = clause.active(giver, give, gift)
        taking = clause.active(taker, take, f"{thing} from {giver.as_object}")
        yield Edit(taking, True, giving)
        yield Edit(clause.active(giver, take, f"{thing} from {taker.as_object}"), False, giving)
        yield Edit(clause.active(taker, give, f"{thing} to {giver.as_object}"), False, taking)


def named_transfer(question: Question, replacements: Replacements) -> Iterator[Edit]:
    """A transfer whose question names both parties, told from the other one's side.

    Only the behavioural tests use it.
    """
    for clause in _clauses(question):
        word = clause.phrase.stop
        head = question.dependent(word, "pobj") if word < len(question.words) else None
        phrase = question.noun_phrase(head) if head else None
        if not (head and phrase and phrase.start == word + 1):
            continue
        other, thing = _participant(question, head, phrase), clause.patient.as_object
        whole = replace(clause, phrase=range(clause.phrase.start, phrase.stop))
        for give, takes in _TRANSFERS.items():
            if (clause.verb, question.words[word]) == (give, "to"):
                yield Edit(
                    whole.active(other, takes[0], f"{thing} from {clause.agent.as_object}"), True
                )
            elif clause.verb in takes and clause.verb != "get" and question.words[word] == "from":
                yield Edit(whole.active(other, give, f"{thing} to {clause.agent.as_object}"), True)


def _clauses(question: Question) -> Iterator[_Clause]:
    """Only clauses whose parts follow one another directly, since the parser may be wrong."""
    for verb, tag in enumerate(question.tags):
        passive = tag == "VBN"
        subject = question.dependent(verb, "nsubjpass" if passive else "nsubj")
        by = question.dependent(verb, "agent")
        other = question.dependent(by, "pobj") if by else question.dependent(verb, "dobj")
        if not tag.startswith("VB") or not subject or not other or passive != bool(by):
            continue
        first, second = question.noun_phrase(subject), question.noun_phrase(other)
        if not (first and second and first.start) or question.dependent(verb, "prt", "conj"):
            continue
        in_a_row = first.stop == verb == second.start - 1 - passive
        auxiliary = _auxiliary(question, first.start - 1, passive=passive)
        ends = question.tags[second.stop : second.stop + 1] in ([], ["."], ["IN"], ["RB"])
        if in_a_row and auxiliary and ends:
            both = [_participant(question, subject, first), _participant(question, other, second)]
            phrase = range(first.start - 1, second.stop)
            agent, patient = both[::-1] if passive else both
            yield _Clause(question, phrase, auxiliary, question.lemmas[verb], agent, patient)


def _auxiliary(question: Question, word: int, *, passive: bool) -> str | None:
    """The auxiliary that the clause has in the active."""
    if passive:
        return {"is": "do", "are": "do", "was": "did", "were": "did"}.get(question.words[word])
    if question.tags[word] == "MD":
        return question.words[word]
    return {"do": "do", "does": "do", "did": "did"}.get(question.words[word])


def _participant(question: Question, head: int, phrase: range) -> _Participant:
    plural = question.tags[head].endswith("S") or question.words[head] in _PLURAL_PRONOUNS
    return _Participant(question.written(phrase), plural or bool(question.dependent(head, "conj")))
