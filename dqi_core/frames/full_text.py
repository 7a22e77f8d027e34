"""Parses as a document in FrameNet's full-text XML."""

import gzip
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element as Node

from dqi_core.base.errors import DqiError
from dqi_core.base.paths import assets
from dqi_core.frames.formats import checked, from_json, remainder, with_remainder
from dqi_core.frames.framenet_xml import NAMESPACE, read_sentence
from dqi_core.frames.lexical_units import unit_of
from dqi_core.frames.parse import Parse, Span

_INSTRUCTION = "dqi"  # the processing instruction that holds a sentence's `remainder`
_FIRST_OWN_ID = 1_000_000  # for the frames and lexical units that FrameNet lacks
_NOT_KEPT_BY_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def ids_path() -> Path:
    """FrameNet's numbers for its frames and lexical units, which recipes/framenet_ids.py writes."""
    return assets() / "framenet" / "ids.tsv.gz"


def write_full_text(parses: Iterable[Parse]) -> Iterator[str]:
    """The document in pieces: a sentence for each parse, with an annotation set for each frame."""
    header, names = Node("header"), {"name": "DQI", "description": "From the DQI workbench"}
    _child(_child(header, "corpus", ID=1, **names), "document", ID=1, **names)
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<fullTextAnnotation xmlns="{NAMESPACE}">\n'
    yield _indented(header)
    ids, set_ids = dict(_framenet_ids()), count(1)
    for number, parse in enumerate(parses, start=1):
        place = {"corpID": 1, "docID": 1, "sentNo": 1, "paragNo": number, "aPos": 0, "ID": number}
        sentence = Node("sentence", {name: str(value) for name, value in place.items()})
        _child(sentence, "text").text = _for_xml(parse.text)
        _annotate(sentence, parse, ids, set_ids)
        rest = replace(parse, frames=tuple(replace(f, unexpressed=()) for f in parse.frames))
        sentence.append(ElementTree.ProcessingInstruction(_INSTRUCTION, remainder(rest)))
        yield _indented(sentence)
    yield "</fullTextAnnotation>\n"


def read_full_text(lines: Iterable[str]) -> list[Parse]:
    """A document of ours, or one of FrameNet's own."""
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_pis=True))
    try:
        root = ElementTree.fromstring("\n".join(lines), parser)
        if root.tag != f"{{{NAMESPACE}}}fullTextAnnotation":
            raise ValueError("it has no fullTextAnnotation")
        return list(map(_sentence, root.iter(f"{{{NAMESPACE}}}sentence")))
    except (ElementTree.ParseError, ValueError, KeyError) as error:
        raise DqiError(
            f"This is not FrameNet's full-text XML ({str(error).splitlines()[0]}).",
            "Correct the file, or check what it holds.",
        ) from error


def _sentence(node: Node) -> Parse:
    parse = checked(read_sentence(node, {}))
    for child in node:
        name, _, line = (child.text or "").partition(" ")
        if callable(child.tag) and name == _INSTRUCTION:
            rest = from_json(line)
            text = rest.text if _for_xml(rest.text) == parse.text else parse.text
            return with_remainder(replace(parse, text=text), rest)
    return parse


def _annotate(
    sentence: Node, parse: Parse, ids: dict[tuple[str, str], int], set_ids: Iterator[int]
) -> None:
    words = _child(sentence, "annotationSet", status="UNANN", ID=next(set_ids))
    tags = parse.reading.tags if parse.reading else []
    _layer(words, "PENN", list(zip(parse.tokens, tags, strict=False)))
    entities = [frame for frame in parse.frames if frame.kind == "entity"]
    _layer(words, "NER", [(span, entity.frame) for entity in entities for span in entity.target])
    status = "MANUAL" if parse.author else "AUTO"
    for frame in (frame for frame in parse.frames if frame.kind == "framenet"):
        unit = unit_of(frame, parse)
        frame_id, unit_id = (
            ids.setdefault((frame.frame, name), _FIRST_OWN_ID + len(ids)) for name in ("", unit)
        )
        names = {"luID": unit_id, "luName": unit, "frameID": frame_id, "frameName": frame.frame}
        annotation = _child(sentence, "annotationSet", **names, status=status, ID=next(set_ids))
        credit = {} if frame.origin == "framenet" else {"cBy": f"dqi-{frame.origin}"}
        _layer(annotation, "Target", [(span, "Target") for span in frame.target], **credit)
        roles = _layer(annotation, "FE", [(element, element.name) for element in frame.elements])
        for role in frame.unexpressed:
            _child(roles, "label", itype=role.null, name=role.name)
        for empty in ("GF", "PT"):  # NLTK cannot print an annotation set without these
            _layer(annotation, empty, [])


def _layer(annotation: Node, name: str, labels: Sequence[tuple[Span, str]], **more: str) -> Node:
    layer = _child(annotation, "layer", rank=1, name=name)
    for span, label in dict.fromkeys(labels):
        _child(layer, "label", start=span.start, end=span.end - 1, name=label, **more)
    return layer


def _child(parent: Node, tag: str, **attributes: object) -> Node:
    return ElementTree.SubElement(parent, tag, {k: _for_xml(str(v)) for k, v in attributes.items()})


def _indented(node: Node) -> str:
    ElementTree.indent(node, level=1)
    return f"  {ElementTree.tostring(node, 'unicode')}\n"


def _for_xml(text: str) -> str:
    return _NOT_KEPT_BY_XML.sub(" ", text)


@cache
def _framenet_ids() -> dict[tuple[str, str], int]:
    """By frame and lexical unit. A frame's own number is under an empty unit."""
    lines = gzip.decompress(ids_path().read_bytes()).decode().splitlines()
    return {(frame, unit): int(number) for frame, unit, number in (x.split("\t") for x in lines)}
