"""Training from end to end, on a FrameNet of two frames and an encoder of one small layer."""

import json
import random

import pytest
import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

from builders import parse_of
from dqi_core.base import downloads
from dqi_core.base.progress import silent
from dqi_core.frames.framenet_xml import read_definitions, read_lexicon
from dqi_core.parser import corpus, training
from dqi_core.parser.examples import Example, annotations_of
from dqi_core.parser.questions import as_question
from dqi_core.parser.reading import Reading, analysed
from dqi_core.parser.scoring import f1

NS = 'xmlns="http://framenet.icsi.berkeley.edu"'
FRAMES = {
    "Eating": ("eat.v", "ate", "Eater", "Meal"),
    "Buying": ("buy.v", "bought", "Buyer", "Goods"),
}
PEOPLE = ["She", "He", "The cook", "My sister", "A sailor", "They"]
THINGS = ["bread", "an apple", "the soup", "some rice", "a pear"]


def sentence(frame, person, thing):
    unit, verb, doer, done = FRAMES[frame]
    text = f"{person} {verb} {thing} ."

    def label(name, words):
        start = text.index(words)
        return f'<label name="{name}" start="{start}" end="{start + len(words) - 1}"/>'

    return (
        f'<sentence><text>{text}</text><annotationSet frameName="{frame}" luName="{unit}">'
        f'<layer rank="1" name="Target">{label("Target", verb)}</layer>'
        f'<layer rank="1" name="FE">{label(doer, person)}{label(done, thing)}'
        '<label name="Time" itype="INI"/></layer></annotationSet></sentence>'
    )


@pytest.fixture
def release(tmp_path, monkeypatch):
    release = tmp_path / "framenet"
    for folder in ("frame", "fulltext", "lu"):
        (release / folder).mkdir(parents=True)
    (release / "frRelation.xml").write_text(f"<frameRelations {NS}/>")
    for frame, (unit, _, doer, done) in FRAMES.items():
        (release / "frame" / f"{frame}.xml").write_text(
            f'<frame {NS} name="{frame}"><definition>&lt;def-root&gt;The &lt;fen&gt;{doer}'
            "&lt;/fen&gt; acts. &lt;ex&gt;An example.&lt;/ex&gt;</definition>"
            f'<FE name="{doer}" coreType="Core"/>'
            f'<FE name="{done}" coreType="Core"/><FE name="Time" coreType="Peripheral"/>'
            f'<lexUnit name="{unit}"/></frame>'
        )
        exemplars = "".join(sentence(frame, person, thing) for person in PEOPLE for thing in THINGS)
        (release / "lu" / f"{frame}.xml").write_text(
            f'<lexUnit {NS} frame="{frame}" name="{unit}">{exemplars}</lexUnit>'
        )

    def document(path, people, things):
        sentences = "".join(sentence(f, p, t) for f in FRAMES for p in people for t in things)
        path.write_text(f"<fullTextAnnotation {NS}>{sentences}</fullTextAnnotation>")

    document(release / "fulltext" / "train.xml", PEOPLE, THINGS[:2])
    for path in corpus._documents(release, "dev") + corpus._documents(release, "test"):
        document(path, ["She"], ["bread"])
    monkeypatch.setattr(downloads, "framenet", lambda: release)
    return release


@pytest.fixture
def tiny_encoder(tmp_path, monkeypatch):
    words = " ".join(["[PAD] [UNK] [CLS] ate bought .", *PEOPLE, *THINGS]).split()
    words = dict.fromkeys(word if word.startswith("[") else word.lower() for word in words)
    files = [tmp_path / name for name in ("config.json", "tokenizer.json", "model.safetensors")]
    shape = {"vocab_size": len(words), "hidden_size": 16, "intermediate_size": 16}
    files[0].write_text(json.dumps({**shape, "num_hidden_layers": 1, "num_attention_heads": 2}))
    Tokenizer(WordLevel({word: n for n, word in enumerate(words)}, "[UNK]")).save(str(files[1]))
    torch.manual_seed(0)
    rows = {"word": len(words), "position": 512, "token_type": 2}
    bert = {f"embeddings.{name}_embeddings.weight": torch.randn(n, 16) for name, n in rows.items()}
    dense = ["attention.self.query", "attention.self.key", "attention.self.value"]
    dense += ["attention.output.dense", "intermediate.dense", "output.dense"]
    weights = {f"encoder.layer.0.{name}": torch.randn(16, 16) / 8 for name in dense}
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        weights[f"{name}.LayerNorm"] = torch.ones(16)
    for name, weight in weights.items():
        bert |= {f"{name}.weight": weight, f"{name}.bias": torch.zeros(16)}
    save_file(bert, files[2])
    monkeypatch.setattr(training, "_pretrained", lambda name: files)


def test_no_held_out_sentence_is_trained_on(release):
    full_text, exemplars = corpus.training_sentences(release, silent)
    texts = [parse.text for parse in full_text + exemplars]
    assert len(texts) == len(set(texts)) == 2 * (len(PEOPLE) * len(THINGS) - 1)
    assert "She ate bread ." not in texts


def test_definitions_are_plain_text_without_examples(release):
    assert read_definitions(release, "Eating")[0] == "The Eater acts."


def test_roles_follow_their_words_into_a_question(release):
    roles = {"Eater": "She", "Meal": "an apple", "Time": "at noon"}
    statement, lexicon = (
        parse_of("She will eat an apple at noon .", ("Eating", "eat", roles)),
        read_lexicon(release),
    )
    reading, tokens = Reading.of(next(analysed([statement.text]))), statement.tokens
    example = Example(reading, annotations_of(statement.frames, tokens, lexicon), complete=False)
    asked = {}
    for seed in range(60):
        question = as_question(example, statement.text.split(), lexicon, random.Random(seed))
        text = question.text.lower()
        asked[text.rstrip("?")] = {e.name: e.of(text) for e in question.frames[0].elements}
    same = {"Eater": "she", "Meal": "an apple", "Time": "at noon"}
    assert asked["will she eat an apple at noon"] == same
    assert asked["what will she eat at noon"] == {**same, "Meal": "what"}
    assert asked["who will eat an apple at noon"] == {**same, "Eater": "who"}
    assert asked["when will she eat an apple"] == {**same, "Time": "when"}


def test_f1_weighs_its_items():
    assert f1({"core": 1, "other": 0.5}, {"core": 1, "wrong": 1}) == pytest.approx(2 / 3.5)


@pytest.mark.usefixtures("release", "tiny_encoder")
def test_a_new_parser_learns_and_can_be_used(dqi, tmp_path, monkeypatch):
    settings = [
        "--set",
        "batch_pieces=60",
        "--set",
        "frozen_layers=0",
        "--set",
        "full_text_epochs=4",
    ]
    assert not dqi("train-parser", "-o", tmp_path / "parser", *settings).failure
    assert "exists" in dqi("train-parser", "-o", tmp_path / "parser").failure
    scores = json.loads((tmp_path / "parser" / "card.json").read_text())["scores"]["dev"]
    assert scores["raw_f1"] == 1

    monkeypatch.setenv("DQI_PARSER", str(tmp_path / "parser"))
    (tmp_path / "questions.txt").write_text("They bought a pear.")
    [frame] = dqi("parse", tmp_path / "questions.txt").json()["frames"]
    assert (frame["frame"], [e["name"] for e in frame["elements"]]) == (
        "Buying",
        ["Buyer", "Goods"],
    )
