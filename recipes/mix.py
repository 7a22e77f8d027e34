"""The pairs that the `general` preset learns from: real, model-written and generated ones.

Every source allows commercial use, which is why Quora's and SemEval's pairs are not among them.
"""

import random
import re
import zlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer

from dqi_core.frames.parse import Parse
from dqi_core.minimal_pairs.kinds import minimal_pairs
from dqi_core.models.transformers.cross_encoder_training import hard_pairs
from dqi_core.pairs.reading import read_pairs
from dqi_core.pairs.split import split_of

Parser = Callable[[Iterable[str]], Mapping[str, Parse]]

WRITTEN = Path(__file__).with_name("written")
COLUMNS = ["question1", "question2", "label"]
_ABOUT_ROLES = ["voice", "converse", "comparison", "crossed roles", "symmetry"]
_FREE_REWORDINGS = "advice bug faq forum general health search support tech".split()
# Few questions have these constructions, so they are sought out for the generators.
_RARE = re.compile(
    r"(?i)\b(is|are|was|were) (\w+ ){2,5}than\b"
    r"|\b(sell|lend|borrow|teach|send|receive|export|import|give|purchase)\b"
    r"|\bfrom (\w+ ){1,3}to\b"
    r"|\b(similar to|different from|related to|same as|compatible with)\b"
)
# The CLINC150 intents in which any two requests ask the same. In others, such as `recipe`, they
# ask about different things.
_ONE_QUESTION_INTENTS = """
    account_blocked application_status are_you_a_bot card_declined change_ai_name credit_score
    current_location damaged_card direct_deposit do_you_have_pets expiration_date find_phone
    flip_coin gas gas_type how_old_are_you improve_credit_score income insurance_change jump_start
    last_maintenance lost_luggage meaning_of_life mpg next_holiday next_song oil_change_how
    oil_change_when order_checks payday pin_change pto_balance pto_request_status pto_used
    redeem_rewards replacement_card_duration report_lost_card reset_settings rollover_401k
    tire_change tire_pressure w2 what_are_your_hobbies what_can_i_ask_you what_is_your_name
    what_song where_are_you_from who_do_you_work_for who_made_you
""".split()


def real_pairs(path: Path, split: str | None = None) -> pd.DataFrame:
    """A file's usable pairs, or those of one split, in a fixed random order."""
    table = read_pairs(path).table
    table = table[table["problem"] == ""].dropna(subset=["label"])
    if split:
        table = table[[split_of(*pair) == split for pair in texts(table)]]
    return table[COLUMNS].astype({"label": int}).sample(frac=1, random_state=0)


def texts(table: pd.DataFrame) -> list[tuple[str, str]]:
    return list(zip(table["question1"], table["question2"], strict=True))


def questions(table: pd.DataFrame) -> list[str]:
    return list(dict.fromkeys(text for pair in texts(table) for text in pair))


def balanced(table: pd.DataFrame, count: int) -> pd.DataFrame:
    """The first `count` pairs, half with each label, or fewer if one label runs out."""
    each = min(count // 2, table["label"].value_counts().min())
    return table.groupby("label").head(each)


def sources(folder: Path, split: str) -> dict[str, pd.DataFrame]:
    """Each source's pairs for "train" or "dev", in a fixed random order.

    `folder` has the public files, under the names used here.
    """
    banking = pd.read_csv(folder / "banking77.csv.gz")
    clinc = pd.read_csv(folder / "clinc150.csv.gz").query("split == 'train'").dropna()
    written = _part(pd.read_csv(WRITTEN / "train.csv"), "question", split)
    found = {
        "ubuntu": real_pairs(folder / "askubuntu-titles-train.tsv.gz", split),
        "banking": _by_intent(banking, split, nearest=True),
        "clinc": _by_intent(clinc[clinc["intent"].isin(_ONE_QUESTION_INTENTS)], split),
        "spider": _spider(_part(pd.read_csv(folder / "spider-questions.csv.gz"), "group", split)),
        "spoken": _spoken(_part(pd.read_csv(folder / "disfl-qa.csv.gz"), "question", split)),
        "small changes": _written(written[~written["kind"].isin(_FREE_REWORDINGS)]),
        "rewordings": _written(written[written["kind"].isin(_FREE_REWORDINGS)]),
        "strangers": _strangers(written[written["kind"].isin(_FREE_REWORDINGS)]),
    }
    return {name: table.sample(frac=1, random_state=0) for name, table in found.items()}


def neural_pairs(folder: Path, parse: Parser, seed: int) -> pd.DataFrame:
    """The pairs of one pass of the entailment model's training.

    Each pass has all the written pairs, and its own sample of the real and the generated ones.
    """
    train = sources(folder, "train")
    sizes = {"ubuntu": 1_500, "banking": 600, "clinc": 600, "spider": 2_400, "spoken": 300}
    sizes |= {"strangers": 1_000}
    parts = [
        balanced(train[n].sample(frac=1, random_state=seed), size) for n, size in sizes.items()
    ]
    parts += [train["small changes"], train["rewordings"], generated(folder, parse, seed)]
    return pd.concat([*parts, _swapped(parts, parse, seed)], ignore_index=True)


def frame_pairs(folder: Path, parse: Parser) -> pd.DataFrame:
    """The pairs that the frame model learns from, half with each label.

    Many are real. The written pairs were made to defeat word overlap, so too many of them would
    teach the trees that likeness in meaning says nothing.
    """
    train = sources(folder, "train")
    train["generated"] = generated(folder, parse).sample(frac=1, random_state=0)
    sizes = {"ubuntu": 1_600, "banking": 1_000, "clinc": 240, "spider": 2_000, "spoken": 200}
    sizes |= {"small changes": 3_000, "rewordings": 1_400, "strangers": 1_000, "generated": 1_400}
    return pd.concat([balanced(train[name], size) for name, size in sizes.items()])


def dev_pairs(folder: Path) -> pd.DataFrame:
    """Pairs that neither model is trained on, half with each label.

    Few have unrelated questions as their non-duplicates. Calibrated on those, a model would take
    any two questions on one subject for duplicates.
    """
    sizes = {"ubuntu": 150, "banking": 300, "spider": 300, "spoken": 300}
    sizes |= {"small changes": 750, "rewordings": 300}
    dev = sources(folder, "dev")
    return pd.concat([balanced(dev[name], size) for name, size in sizes.items()])


def generated(folder: Path, parse: Parser, seed: int = 0) -> pd.DataFrame:
    """Minimal pairs, made by rule from Disfl-QA's fluent questions and from our own."""
    files = (folder / "disfl-qa.csv.gz", WRITTEN / "train.csv")
    tables = (_part(pd.read_csv(file), "question", "train") for file in files)
    short = sorted({text for table in tables for text in table["question"] if len(text) < 80})
    chosen = sorted({*random.Random(seed).sample(short, 5_000), *filter(_RARE.search, short)})
    parses = parse(chosen)
    pairs = minimal_pairs([parses[text] for text in chosen], per_kind=800, seed=seed)
    rank = pairs.groupby(["test", "label"]).cumcount()
    return pairs[pairs["test"].isin(_ABOUT_ROLES) | (rank < 120)][[*COLUMNS, "test"]]


def _swapped(tables: list[pd.DataFrame], parse: Parser, seed: int) -> pd.DataFrame:
    """Some of these tables' questions with two phrases exchanged, which teach who does what."""
    rng = random.Random(seed)
    short = sorted({text for table in tables for text in questions(table) if len(text) < 110})
    parses = parse(chosen := rng.sample(short, min(len(short), 12_000)))
    swaps = hard_pairs([parses[text] for text in chosen], {}, 3_600, rng)
    return pd.DataFrame([(*pair, label) for pair, label in swaps], columns=COLUMNS)


def _hash(key: object) -> int:
    return zlib.crc32(str(key).encode())


def _part(table: pd.DataFrame, key: str, split: str) -> pd.DataFrame:
    """One row in fifteen is for dev, chosen by its `key`."""
    for_dev = table[key].map(_hash) % 15 == 0
    return table[for_dev == (split == "dev")].reset_index(drop=True)


def _likeness(texts: Iterable[str]) -> Callable[[int], list[int]]:
    """A function that gives a row's other rows, from the one with most words in common."""
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)

    def nearest(row: int) -> list[int]:
        order = np.argsort(-(vectors @ vectors[row].toarray()[0]), kind="stable")
        return [other for other in order.tolist() if other != row]

    return nearest


def _written(table: pd.DataFrame) -> pd.DataFrame:
    """Each row has a question, its duplicate and a non-duplicate."""
    rows = list(table.itertuples(index=False))
    pairs = [(row.question, row.duplicate, 1, row.kind) for row in rows]
    for number, row in enumerate(rows):
        # A free rewording shares fewer words with its question than the non-duplicate does. So
        # the rewording has the non-duplicate more often, or few shared words would mean "same".
        always, sometimes = row.question, row.duplicate
        if row.kind in _FREE_REWORDINGS:
            always, sometimes = sometimes, always
        pairs.append((always, row.non_duplicate, 0, row.kind))
        if number % 3 == 0:
            pairs.append((sometimes, row.non_duplicate, 0, row.kind))
    return pd.DataFrame(pairs, columns=[*COLUMNS, "test"])


def _strangers(table: pd.DataFrame) -> pd.DataFrame:
    """Each question with its duplicate, and with another row's that is on a like subject.

    Most real non-duplicates are of this easier kind.
    """
    rng, pairs = random.Random(0), []
    for _, kind in table.groupby("kind"):
        question, duplicate = kind["question"].tolist(), kind["duplicate"].tolist()
        nearest = _likeness(kind["question"] + " " + kind["duplicate"])
        for row in range(len(kind) if len(kind) > 3 else 0):
            other = rng.choice(nearest(row)[2:10])  # the very nearest may ask the same
            pairs += [(question[row], duplicate[row], 1), (question[row], duplicate[other], 0)]
    return pd.DataFrame(pairs, columns=COLUMNS)


def _by_intent(table: pd.DataFrame, split: str, *, nearest: bool = False) -> pd.DataFrame:
    """Each question with one of its own intent, and with its nearest in an unrelated intent.

    A banking intent is broader than a duplicate, so there the first is a near one too. Half the
    intents are left out, so that Find can be measured on questions that no model has seen.
    """
    table = _part(table[table["intent"].map(_hash) % 2 == 0], "question", split)
    question, neighbours = table["question"].tolist(), _likeness(table["question"])
    topics = [set(intent.split("_")) - {"card"} for intent in table["intent"]]
    rng, pairs = random.Random(0), []
    for row in rng.sample(range(len(table)), min(len(table), 600)):
        order = neighbours(row)
        same = [other for other in order if topics[other] == topics[row]]
        apart = next(other for other in order if topics[other].isdisjoint(topics[row]))
        if same:
            partner = rng.choice(same[: 1 + len(same) // 20] if nearest else same)
            pairs += [(question[row], question[partner], 1), (question[row], question[apart], 0)]
    return pd.DataFrame(pairs, columns=COLUMNS)


def _spider(table: pd.DataFrame) -> pd.DataFrame:
    """Two questions with one SQL query are duplicates, and two about one database are not."""
    rng, pairs = random.Random(0), []
    for _, database in table.groupby("database"):
        rows, nearest = list(database.itertuples(index=False)), _likeness(database["question"])
        for number, row in enumerate(rows):
            others = [rows[other] for other in nearest(number)]
            same = [other.question for other in others if other.group == row.group]
            apart = [other.question for other in others if other.group != row.group]
            if same and apart and str(row.question) < str(same[0]):
                first = row.with_synonyms if rng.random() < 0.25 else row.question
                pairs += [(first, same[0], 1), (first, rng.choice(apart[:3]), 0)]
    return pd.DataFrame(pairs, columns=COLUMNS)


def _spoken(table: pd.DataFrame) -> pd.DataFrame:
    """A question as a person said it, with its fluent form and with a nearby question's."""
    fluent, spoken = table["question"].tolist(), table["as_spoken"].tolist()
    nearest, pairs = _likeness(fluent), []
    for row in random.Random(0).sample(range(len(table)), min(len(table), 450)):
        pairs += [(spoken[row], fluent[row], 1), (spoken[row], fluent[nearest(row)[1]], 0)]
    return pd.DataFrame(pairs, columns=COLUMNS)
