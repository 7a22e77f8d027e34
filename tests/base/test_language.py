import pytest

from dqi_core.base.language import is_foreign, language_note

FOREIGN = [
    "¿Cómo puedo bajar de peso?",
    "¿Cuál es la mejor forma de adelgazar?",
    "Wie installiere ich Python unter Windows?",
    "Quelle est la capitale de la France ?",
    "Как похудеть?",
    "如何减肥？",
    "如何下载 The Sims？",
    "Wo kann ich die zweite Staffel von The Crown sehen?",
]
ENGLISH = [
    "Why?",
    "sudo apt-get install nginx",
    "Amoxicillin dosage pediatric otitis media",
    "What does 'je ne sais quoi' mean?",
    "C++ vs C#",
    "",
]


@pytest.mark.parametrize("text", FOREIGN + ENGLISH)
def test_other_languages_are_noticed_but_not_short_english_or_jargon(text):
    assert is_foreign(text) == (text in FOREIGN)


def test_a_list_gets_a_note_unless_its_foreign_questions_are_strays():
    assert "About 57% of the questions" in language_note(FOREIGN + ENGLISH)
    assert language_note(ENGLISH * 20 + FOREIGN[:1]) is None
    assert language_note([]) is None
