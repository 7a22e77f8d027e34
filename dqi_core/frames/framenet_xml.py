"""Reading FrameNet 1.7's release: its lexicon, definitions and annotated sentences."""

import re
from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path
from xml.etree import ElementTree

from dqi_core.frames.lexicon import FrameEntry, Lexicon, Relation
from dqi_core.frames.parse import NULLS, Element, Frame, Origin, Parse, Span, Unexpressed

NAMESPACE = "http://framenet.icsi.berkeley.edu"
_NS = f"{{{NAMESPACE}}}"
# Our exports put these in a target's cBy, where FrameNet names whoever created the label.
_ORIGINS: dict[str, Origin] = {"dqi-workbench": "workbench", "dqi-guess": "guess"}


def read_lexicon(release: Path) -> Lexicon:
    """The frames and their relations, from the folder of a FrameNet release."""
    frames = {}
    for path in sorted((release / "frame").glob("*.xml")):
        frame = ElementTree.parse(path).getroot()
        core = {
            fe.attrib["name"]: fe.attrib["coreType"].startswith("Core")
            for fe in frame.iterfind(f"{_NS}FE")
        }
        frames[frame.attrib["name"]] = FrameEntry(
            core=tuple(name for name in core if core[name]),
            non_core=tuple(name for name in core if not core[name]),
            lexical_units=tuple(
                sorted({unit.attrib["name"] for unit in frame.iterfind(f"{_NS}lexUnit")})
            ),
        )
    relations = [
        Relation(
            kind=kind.attrib["name"],
            parent=relation.attrib["superFrameName"],
            child=relation.attrib["subFrameName"],
            elements={fe.attrib["subFEName"]: fe.attrib["superFEName"] for fe in relation},
        )
        for kind in ElementTree.parse(release / "frRelation.xml").getroot()
        if kind.attrib["name"] not in ("See_also", "ReFraming_Mapping")  # editors' notes
        for relation in kind
    ]
    return Lexicon(frames=frames, relations=tuple(relations))


def read_definitions(release: Path, frame: str) -> tuple[str, dict[str, str]]:
    """A frame's definition and its elements', as plain text without the examples."""
    root = ElementTree.parse(release / "frame" / f"{frame}.xml").getroot()
    return _definition(root), {
        fe.attrib["name"]: _definition(fe) for fe in root.iterfind(f"{_NS}FE")
    }


def read_document(path: Path) -> Iterator[Parse]:
    """The sentences of a full-text document, those without annotation too."""
    for sentence in ElementTree.parse(path).iter(f"{_NS}sentence"):
        yield read_sentence(sentence, {})


def read_exemplars(path: Path) -> Iterator[Parse]:
    """The sentences that illustrate one lexical unit."""
    root = ElementTree.parse(path).getroot()
    unit = {"frameName": root.attrib["frame"], "luName": root.attrib["name"]}
    parses = (read_sentence(sentence, unit) for sentence in root.iter(f"{_NS}sentence"))
    return (parse for parse in parses if parse.frames)


def read_sentence(sentence: ElementTree.Element, unit: dict[str, str]) -> Parse:
    """One sentence. `unit` has the frameName and luName, where the whole file is about one."""
    frames = {}
    for annotation in sentence.iterfind(f"{_NS}annotationSet"):
        names = {**unit, **annotation.attrib}
        target = tuple(sorted({span for span, _ in _labels(annotation, "Target")}))
        if target and "frameName" in names:
            elements = {Element(s.start, s.end, name) for s, name in _labels(annotation, "FE")}
            creator = annotation.findall(f"{_NS}layer[@name='Target']/{_NS}label")[0].get("cBy", "")
            frames[target, names["frameName"]] = Frame(
                names["frameName"],
                target,
                tuple(sorted(elements, key=astuple)),
                lexical_unit=names["luName"],
                origin=_ORIGINS.get(creator, "framenet"),
                unexpressed=_unexpressed(annotation, {element.name for element in elements}),
            )
    return Parse(sentence.findtext(f"{_NS}text", ""), tuple(frames.values()), made_by="FrameNet")


def _labels(annotation: ElementTree.Element, layer: str) -> Iterator[tuple[Span, str]]:
    """A layer's first rank. A label without offsets marks an element that is left unsaid."""
    for label in annotation.iterfind(f"{_NS}layer[@name='{layer}'][@rank='1']/{_NS}label"):
        if "start" in label.attrib and "end" in label.attrib:
            span = Span(int(label.attrib["start"]), int(label.attrib["end"]) + 1)
            yield span, label.attrib["name"]


def _unexpressed(annotation: ElementTree.Element, filled: set[str]) -> tuple[Unexpressed, ...]:
    labels = annotation.iterfind(f"{_NS}layer[@name='FE'][@rank='1']/{_NS}label[@itype]")
    kinds = {label.attrib["name"]: label.attrib["itype"] for label in labels}
    return tuple(
        Unexpressed(name, null)
        for name, kind in kinds.items()
        for null in NULLS
        if null == kind and name not in filled
    )


def _definition(node: ElementTree.Element) -> str:
    before_examples = node.findtext(f"{_NS}definition", "").partition("<ex>")[0]
    return " ".join(re.sub(r"<[^>]*>", "", before_examples).split())
