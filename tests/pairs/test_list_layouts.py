"""Lists in other programs' layouts, plain lists that look like syntax, and other files."""

import json
from pathlib import Path

import pandas as pd
import pytest

from dqi_core.base.errors import DqiError
from dqi_core.duplicates.reading import read_list
from dqi_core.pairs.reading import read_pairs

LISTS = Path(__file__).parent / "lists"
SIX = (LISTS / "questions.txt").read_text().splitlines()
A, B, C = THREE = SIX[:3]
INTENTS = ["faq_0", "faq_0", "faq_1", "faq_1", "faq_2", "faq_2"]


@pytest.fixture
def read(tmp_path):
    def from_file(name, content):
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (tmp_path / name).write_bytes(text.encode())
        return read_list(tmp_path / name).table

    return from_file


@pytest.mark.parametrize(
    ("name", "column", "cells"),
    [
        ("zoom-qa-report.csv", "#", list("123456")),
        ("rasa-nlu.yml", "intent", INTENTS),
        ("jira-export.csv", "Issue key", [f"WEB-{n}" for n in range(1, 7)]),
        ("google-forms.csv", "Timestamp", [f"2026/03/04 9:1{n}:00 AM GMT" for n in range(6)]),
        ("Posts.xml", "Id", ["1", "3", "5", "7", "9", "11"]),
        ("intents-by-split.json", "intent", INTENTS),
    ],
)
def test_each_programs_list_gives_its_questions_and_keeps_its_columns(name, column, cells):
    table = read_list(LISTS / name).table
    assert table["question"].tolist() == SIX
    assert table[column].tolist() == cells
    assert set(table["problem"]) == {""}


def test_a_chosen_column_is_found_below_a_reports_summary():
    assert read_list(LISTS / "zoom-qa-report.csv", "Question").texts == SIX


RASA = f"""# Training data
version: "3.1"
nlu:
- intent: a
  examples: |
    - How do I reset my [password](thing)?
    - What should I do to get a [new password]{{"entity": "thing"}}?
- synonym: transfer
  examples: |
    - wire
- intent: b
  examples:
  - text: |
      {C}
    metadata:
      sentiment: neutral
responses:
  utter_a:
  - text: Look under Settings.
"""
RECORDS = [{"text": text, "intent": intent} for text, intent in zip(THREE, "aab", strict=True)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("nlu.yml", RASA),
        ("pasted.txt", RASA),
        ("a.yaml", f"a:\n  - {A}\n  - {B}\nb:\n  - {C}\n"),
        ("a.json", {"a": [A, B], "b": [C]}),
        ("a.json", {"rasa_nlu_data": {"common_examples": RECORDS, "lookup_tables": [{"x": 1}]}}),
        ("a.json", {"intents": [{"name": "a"}, {"name": "b"}], "utterances": RECORDS}),
        ("a.json", {"intents": [{"tag": "a", "patterns": [A, B]}, {"tag": "b", "patterns": [C]}]}),
        ("a.json", {"train": RECORDS[:2], "oos_test": RECORDS[2:]}),
    ],
    ids=range(8),
)
def test_examples_come_with_their_intents(read, name, content):
    table = read(name, content)
    assert table["question"].tolist() == THREE
    assert table["intent"].tolist() == ["a", "a", "b"]


FORM = pd.DataFrame(
    {
        "Timestamp": ["3/4/2026 9:10:00", "3/4/2026 9:11:00", "3/4/2026 9:12:00"],
        "What is your name?": ["Ann Lee", "Bo Chan", "Cy Das"],
        "What would you like to know?": THREE,
        "Anything else?": ["Thanks,\nand sorry,\nAnn", "Soon,\nplease", ""],
    }
).to_csv(index=False)
WEBINAR = (LISTS / "zoom-qa-report.csv").read_text().partition("\n4,")[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("form.csv", FORM),
        ("pasted.txt", FORM),
        ("zoom.csv", WEBINAR.replace("How our new plans work for small teams", "What is new?")),
        ("zoom.txt", WEBINAR),
        ("a.csv", f"Title,Our weekly export\nid,Subject,State\n1,{A},open\n2,{B},open\n3,{C},shut"),
        ("a.csv", f"{A},\n{B},account\n{C},account"),
        ("faq.yml", "".join(f"- question: {text}\n  answer: Ask us.\n" for text in THREE)),
        ("faq.txt", "Our FAQ\n" + "".join(f"Q: {text}\nA: Ask us.\nSoon.\n\n" for text in THREE)),
        ("faq.md", "| Id | Question |\n|---|---|\n" + "".join(f"| 1 | {x} |\n" for x in THREE)),
        ("faq.json", dict.fromkeys(THREE, "Ask us.")),
        ("a.json", dict(zip("xyz", THREE, strict=True))),
        ("a.json", {"version": 2, "questions": THREE}),
        ("a.json", {"issues": [{"key": "W-1", "fields": {"summary": x}} for x in THREE]}),
        ("a.jsonl", "\n".join(map(json.dumps, THREE))),
    ],
    ids=range(14),
)
def test_other_layouts_give_the_same_questions(read, name, content):
    table = read(name, content)
    assert table["question"].tolist() == THREE
    assert set(table["problem"]) == {""}


def test_one_record_is_a_list_of_one(read):
    assert read("a.jsonl", {"text": A}).to_dict("list") == {"question": [A], "problem": [""]}


def test_yaml_keeps_a_questions_colon(read):
    assert (
        read("a.yml", f"- {A}\n- Excel: how do I sort?")["question"][1] == "Excel: how do I sort?"
    )


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a"])
@pytest.mark.parametrize(
    "lines",
    [
        ["python: how do I sort a list?", "git: undo a commit", "Error: cannot connect"],
        ["What goes on a bill:", "- How do I pay?", "- What is error #404?"],
        ['["a", "b"] or ("a", "b") in Python?', "Why is ice slippery?", "What is a tuple"],
        ['{"a": 1} is not valid', "Why is ice slippery?", "What is a tuple?"],
        ["[Solved] No sound", "[Urgent] Where is my order?", "[Bug] Login fails"],
        ["<b> or <strong>?", "<br> or <br/>", "When do I use </div>"],
        ["<html> or <HTML>?", "Why is ice slippery?"],
        ['"Hamlet" is by whom?', 'Is 5" enough?', "Who said 'no'?"],
        ["Hi, where is my order?", "Hello, can I pay later?", "Sorry, who are you?", "Well, why?"],
        ["What is max(a,b)?", "Is f(x,y) even?", "Why is [1,2] a list?", "Is 1,000 a lot?"],
        ["x = 5 or x == 5?", "print(x) fails, why?", "import pandas fails", "return policy"],
        ["return policy", "return an item", "return label lost", "for sale: where?"],
        ["How do I pay; by card?", "Sort a list (Python)", "# of seats allowed?"],
    ],
    ids=range(13),
)
def test_a_plain_list_stays_lines_whatever_its_punctuation(read, name, lines):
    assert read(name, "\n".join(lines))["question"].tolist() == lines


def test_a_heading_above_bullets_is_not_yaml(read):
    lines = ["Billing:", "- How do I pay?", "- What is error #404?"]
    assert read("a.txt", "\n".join(lines))["question"].tolist() == lines


PYTHON = 'import os\n\n\ndef main():\n    name = os.getcwd()\n    print("Where am I?", name)\n'
TOML = '[project]\nname = "shop"\ndescription = "What does it sell?"\n'
WORKFLOW = "name: CI\njobs:\n  test:\n    steps:\n    - name: Run the tests\n      run: make\n"
LAUGHS = '<!DOCTYPE a [<!ENTITY b "ha ha">]><posts><row PostTypeId="1" Title="&b;"/></posts>'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.py", "x = 1", "source code"),
        ("a.txt", PYTHON, "source code"),
        ("a.txt", "function f(a, b) {\n  const c = a + b;\n  return c;\n}\n", "source code"),
        ("a.toml", TOML, "settings file"),
        ("a.txt", TOML, "settings file"),
        ("a.txt", "name: shop\nport: 80\ndebug: true\n", "settings file"),
        ("ci.yml", WORKFLOW, "YAML holds no list of questions: its keys are 'name', 'jobs'"),
        ("a.txt", WORKFLOW, "YAML holds no list"),
        ("a.yml", "- name: Install the server\n  apt: nginx\n", "not clear which column"),
        ("a.yml", "a: [1, 2\nb: 3", "YAML is broken .*line 2"),
        ("a.yml", "a: &x [Why not?]\nb: [*x, *x]", "alias"),
        ("a.yml", "[" * 5_000 + "]" * 5_000, "30 levels"),
        ("a.yml", "!!python/object/apply:os.getcwd []", "no questions"),
        ("a.json", {"name": "shop", "description": "Sells some things"}, "JSON holds no list"),
        ("a.txt", {"name": "shop", "scripts": {"test": "make test"}}, "JSON holds no list"),
        ("a.json", ["numpy", "pandas"], "JSON holds no list"),
        ("a.json", {"cells": [{"source": ["import os", "x = 1"]}]}, "not clear which column"),
        ("a.json", {"cats": [{"a": 1}], "dogs": [{"a": 2}]}, "several lists of records"),
        ("pom.xml", "<project><name>My shop</name></project>", "other XML"),
        ("a.txt", "<ul>\n<li>Why is ice slippery?</li>\n</ul>\n", "other XML or HTML"),
        ("a.xml", LAUGHS, "entities"),
        ("a.txt", "<!doctype html>\n<p>Why?", "web page"),
        ("faq.md", f"# FAQ\n\n## {A}\nAsk us.\n\n## {B}\nAsk us.\n", "Markdown"),
        ("notes.md", "# Notes\n\nThese are the files.\nThey are ours.\n", "Markdown"),
        (
            "a.tsv",
            "Why tea?\tTea is why\nWho is he?\tWho is it?\nHow so?\tIn what way",
            "not clear",
        ),
        ("a.txt", "2026-03-04 10:00:00 INFO The server has started\n" * 3, "a log"),
        ("a", "%PDF-1.4\n1 0 obj\n", "a document"),
        ("a.csv", f'question\n"{A}\n{B}\n{C}\nIs it 5"\n', "Line 2 opens .* only on line 5"),
    ],
    ids=range(28),
)
def test_any_other_structured_file_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(DqiError, match=cause):
        read(name, content)


def test_pairs_are_read_from_the_same_layouts(tmp_path):
    (path := tmp_path / "a.yml").write_text(
        f"train:\n- [{A!r}, {B!r}, yes]\ntest:\n- [{A!r}, {C!r}, no]\n"
    )
    table = read_pairs(path).table
    assert table[["question2", "label", "split"]].to_numpy().tolist() == [
        [B, 1, "train"],
        [C, 0, "test"],
    ]


@pytest.mark.parametrize("name", ["Posts.xml", "rasa-nlu.yml", "intents-by-split.json"])
def test_a_list_is_not_taken_for_pairs(name):
    with pytest.raises(DqiError, match=r"has no pairs|which two columns"):
        read_pairs(LISTS / name)
