"""Parses as JSON, one to a line, and the JSON that rides along in other formats."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from dqi_core.base.errors import DqiError, first_fault
from dqi_core.frames.parse import Element, Frame, Parse
from dqi_core.frames.tokens import tokenize
from dqi_core.frames.transfer import parses_for

_ADAPTER = TypeAdapter(Parse)


def to_json(parse: Parse) -> str:
    """The parse in the public format, as one line."""
    return json.dumps(to_dict(parse), ensure_ascii=False, separators=(",", ":"))


def to_cache_json(parse: Parse) -> str:
    """The parse as one line with its syntax, which is not part of the public format."""
    return _ADAPTER.dump_json(parse, exclude_none=True).decode()


def json_lines(parses: Iterable[Parse]) -> bytes:
    """The contents of a file with one parse on each line."""
    return "".join(f"{to_json(parse)}\n" for parse in parses).encode()


def to_dict(parse: Parse) -> dict[str, Any]:
    """The parse in the public format, as plain dictionaries and lists."""
    found = dict(_ADAPTER.dump_python(parse, mode="json", exclude_none=True, exclude={"reading"}))
    for frame in found["frames"]:
        frame["elements"] += frame.pop("unexpressed")
    return found


def from_own_json(line: str) -> Parse:
    """Read a parse that the workbench stored itself, and so need not check."""
    if '"null"' in line:  # which is rare, so that most lines take the quick way
        line = json.dumps(json.loads(line, object_hook=_with_unexpressed_apart))
    return _ADAPTER.validate_json(line)


def _with_unexpressed_apart(found: dict[str, Any]) -> dict[str, Any]:
    if found.get("null") and not (found.get("start") is None and found.get("end") is None):
        raise ValueError(f"{found.get('name')} is marked as not expressed, but has offsets")
    elements = found["elements"] if isinstance(found.get("elements"), list) else []
    if nulls := [role for role in elements if isinstance(role, dict) and role.get("null")]:
        found["elements"] = [role for role in elements if role not in nulls]
        found["unexpressed"] = nulls
    return found


def from_json(line: str) -> Parse:
    """Read and check a parse that came from outside."""
    return checked(from_own_json(line))


def checked(parse: Parse) -> Parse:
    """Someone else's parse with our tokens, so that its words match those of any other.

    It raises ValueError for a frame with no target, or with a span outside the text.
    """
    for frame in parse.frames:
        if not frame.target:
            raise ValueError(f"{frame.frame} has no target")
        if frame.with_elements(frame.elements).unexpressed != frame.unexpressed:
            raise ValueError(f"{frame.frame} has a role that is both filled and not expressed")
        for span in (*frame.target, *frame.elements):
            if not 0 <= span.start < span.end <= len(parse.text):
                raise ValueError(
                    f"{frame.frame} has the span {span.start}–{span.end}, "
                    f"but the text has {len(parse.text)} characters"
                )
    return replace(parse, tokens=tokenize(parse.text), reading=None)


def read_json_lines(
    lines: Iterable[str], convert: Callable[[str], Parse] = from_json, *, expected: str = "a parse"
) -> list[Parse]:
    """A parse for each line that is not blank. An error names the line at fault."""
    parses = []
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                parses.append(convert(line))
        except ValueError as error:
            fault = first_fault(error) if isinstance(error, ValidationError) else error
            raise DqiError(
                f"Line {number} is not {expected} ({fault}).",
                "Correct that line, or check what the file holds.",
            ) from error
    return parses


def remainder(parse: Parse, unwritten: Callable[[Frame], Iterable[Element]] = lambda _: ()) -> str:
    """One word of JSON with what CoNLL and FrameNet's XML have no place for.

    That is the exact text, who made the parse, its entities, and each frame's confidence. Other
    programs pass over it, and with it a file reads back as the very parse that was written.
    `unwritten` gives those of a frame's elements that the format could not hold.
    """
    frames = tuple(replace(frame, elements=tuple(unwritten(frame))) for frame in parse.frames)
    rest = to_dict(replace(parse, frames=frames, tokens=()))
    rest["frames"] = [{key: v for key, v in frame.items() if v != []} for frame in rest["frames"]]
    del rest["tokens"]
    line = json.dumps(rest, separators=(",", ":"))
    return line.replace(" ", "\\u0020").replace(">", "\\u003e")


def with_remainder(read: Parse, rest: Parse) -> Parse:
    """The parse as a file has it, with its remainder. If the file was edited, the edits win."""
    laid = parses_for([rest.text], [read]).get(rest.text)
    if laid is None:  # they changed the words
        return read
    left, frames = list(laid.frames), []
    for known in rest.frames:
        same = (frame for frame in left if _key(frame, rest.text) == _key(known, rest.text))
        if known.kind == "entity":
            frames.append(known)
        elif found := next(same, None):
            left.remove(found)
            known = replace(known, unexpressed=found.unexpressed + known.unexpressed)
            frames.append(known.with_elements(found.elements + known.elements))
    return checked(replace(rest, frames=(*frames, *left)))


def _key(frame: Frame, text: str) -> object:
    """Its name and its target, with adjoining words merged as a reader merges them."""
    return frame.frame, frame.moved(lambda span: span, text).target
