"""FrameNet 1.7 in Das and Smith's split, with dev and test sentences kept out of training."""

from collections.abc import Iterable
from pathlib import Path

from dqi_core.base.progress import Progress
from dqi_core.frames.framenet_xml import read_document, read_exemplars
from dqi_core.frames.parse import Parse

_HELD_OUT = {
    "dev": {
        "ANC": "110CYL072",
        "KBEval": "MIT",
        "LUCorpus-v0.3": "20000415_apw_eng-NEW ENRON-pearson-email-25jul02",
        "Miscellaneous": "Hijack",
        "NTI": "NorthKorea_NuclearOverview WMDNews_062606",
        "PropBank": "TicketSplitting",
    },
    "test": {
        "ANC": "110CYL067 110CYL069 112C-L013 IntroHongKong StephanopoulosCrimes WhereToHongKong",
        "KBEval": "atm Brandeis cycorp parc Stanford utd-icsi",
        "LUCorpus-v0.3": "20000410_nyt-NEW AFGP-2002-602187-Trans enron-thread-159550 "
        "IZ-060316-01-Trans-1 SNO-525 sw2025-ms98-a-trans.ascii-1-NEW",
        "Miscellaneous": "Hound-Ch14 SadatAssassination",
        "NTI": "NorthKorea_Introduction Syria_NuclearOverview",
        "PropBank": "AetnaLifeAndCasualty",
    },
}


def held_out(release: Path, split: str) -> list[Parse]:
    """The annotated sentences of the dev or test documents."""
    return [parse for parse in _sentences(_documents(release, split)) if parse.frames]


def training_sentences(release: Path, progress: Progress) -> tuple[list[Parse], list[Parse]]:
    """The full text and the exemplars, each sentence once."""
    reserved = _documents(release, "dev") + _documents(release, "test")
    seen = {_letters(parse) for parse in _sentences(reserved)}

    documents = sorted(set((release / "fulltext").glob("*.xml")) - set(reserved))
    full_text = [p for p in _sentences(documents) if p.frames and _letters(p) not in seen]
    seen |= {_letters(parse) for parse in full_text}  # the exemplar files repeat the full text

    exemplars: list[Parse] = []
    units = sorted((release / "lu").glob("*.xml"))
    for done, path in enumerate(units, start=1):
        exemplars += [parse for parse in read_exemplars(path) if _letters(parse) not in seen]
        progress("Reading FrameNet", done, len(units))
    return full_text, exemplars


def _documents(release: Path, split: str) -> list[Path]:
    return [
        release / "fulltext" / f"{corpus}__{name}.xml"
        for corpus, names in _HELD_OUT[split].items()
        for name in names.split()
    ]


def _sentences(documents: Iterable[Path]) -> list[Parse]:
    return [parse for path in documents for parse in read_document(path)]


def _letters(parse: Parse) -> str:
    return "".join(filter(str.isalnum, parse.text.lower()))
