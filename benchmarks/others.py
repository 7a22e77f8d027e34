"""Other libraries at the same work, each as a command so that it is timed as `dqi` is."""

from pathlib import Path

import pandas as pd
import typer

from dqi_core.base.downloads import SENTENCE_ENCODER, spacy_model
from dqi_core.parser.location import SPACY_MODEL

app = typer.Typer()


@app.command()
def parse(questions: Path) -> None:
    """spaCy's tags, lemmas and entities for each line, in one process."""
    import spacy

    english = spacy.load(spacy_model(SPACY_MODEL), exclude=["parser"])
    for _ in english.pipe(questions.read_text(encoding="utf-8").split("\n")):
        pass


@app.command()
def score(pairs: Path, model: str) -> None:
    """sentence-transformers' CrossEncoder at its defaults, which reads one order of each pair."""
    from sentence_transformers import CrossEncoder

    table = pd.read_csv(pairs, keep_default_na=False)
    CrossEncoder(model).predict(list(zip(table["question1"], table["question2"], strict=True)))


@app.command()
def find(questions: Path) -> None:
    """sentence-transformers' paraphrase_mining at its defaults, with our sentence encoder."""
    from sentence_transformers import SentenceTransformer, util

    name, revision = SENTENCE_ENCODER
    texts = pd.read_csv(questions, keep_default_na=False)["question"].tolist()
    util.paraphrase_mining(SentenceTransformer(name, revision=revision), texts)


if __name__ == "__main__":
    app()
