"""Refresh the parts of the manual that are made from the code: `python -m recipes.manual`.

Each such part stands between `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import io
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from typer.main import get_command

from dqi_core.cli import app
from dqi_core.pipeline.presets import DEFAULT_PRESET, PRESETS

ROOT = Path(__file__).parents[1]
GENERATED_PAGES = ("README.md", "docs/commands.md")
_MODEL_OPTIONS = ("--preset", "--gbdt", "--neural", "--model", "--alpha", "--threshold")
_PART = re.compile(r"<!-- generated: (\w+) -->\n.*?<!-- end -->", re.DOTALL)


def refreshed(page: str) -> str:
    """Return the text of a page, with its generated parts made again."""
    text = (ROOT / page).read_text(encoding="utf-8")
    writers: dict[str, Callable[[], str]] = {
        "output": lambda: example_output(text),
        "presets": preset_table,
        "commands": command_reference,
    }
    return _PART.sub(
        lambda part: f"<!-- generated: {part[1]} -->\n{writers[part[1]]()}\n<!-- end -->", text
    )


def example_output(text: str) -> str:
    """What the first Python example on a page prints, wrapped to the page's width."""
    example = re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)[0]
    with redirect_stdout(io.StringIO()) as printed:
        exec(example, {})
    lines = printed.getvalue().splitlines()
    wrapped = (textwrap.fill(line, 100, subsequent_indent="    ") for line in lines)
    return "\n".join(["```text", *wrapped, "```"])


def preset_table() -> str:
    rows = [
        "| Preset | Frame model | Neural model | α |",
        "| --- | --- | --- | --- |",
    ]
    for name, preset in PRESETS.items():
        title = f"`{name}`, the default" if name == DEFAULT_PRESET else f"`{name}`"
        models = f"`{preset.gbdt}` | `{preset.neural}`"
        rows.append(f"| {title} | {models} | {preset.alpha} |")
    return "\n".join(rows)


def command_reference() -> str:
    """Every command with its own options, after the options that several commands share."""
    commands = dict(_commands("dqi", get_command(app)))
    shared = _shared_options(commands)
    sections = [
        "## Shared options",
        "These mean the same in every command that does not describe them itself. "
        f"**The model options** are {_flags(_MODEL_OPTIONS)}.",
        "\n".join(shared.values()),
        "## The commands",
        *(_section(name, command, shared) for name, command in commands.items()),
    ]
    return "\n\n".join(sections)


def _commands(name: str, command: Any) -> Iterator[tuple[str, Any]]:
    if hasattr(command, "commands"):
        for word, subcommand in command.commands.items():
            yield from _commands(f"{name} {word}", subcommand)
    elif not command.hidden:
        yield name, command


def _shared_options(commands: dict[str, Any]) -> dict[str, str]:
    """Each flag's commonest description, if two or more commands have it."""
    uses = Counter(
        (option.opts[0], _description(option))
        for command in commands.values()
        for option in _options(command)
    )
    shared: dict[str, str] = {}
    for (flag, description), count in uses.most_common():
        if count > 1:
            shared.setdefault(flag, description)
    return dict(sorted(shared.items()))


def _section(name: str, command: Any, shared: dict[str, str]) -> str:
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    options = _options(command)
    usage = [
        name,
        *(p.name.upper() if p.required else f"[{p.name.upper()}]" for p in arguments),
        *(f"{p.opts[-1]} {p.opts[0].lstrip('-').upper()}" for p in options if p.required),
    ]
    lines = [f"- `{p.name.upper()}`: {p.help}" for p in arguments if p.help]
    also: list[str] = []
    for option in options:
        if shared.get(option.opts[0]) != _description(option):
            lines.append(_description(option))
        elif not option.required:
            also.append(option.opts[0])
    summary = " ".join(command.help.partition("\n\n")[0].split())  # the guides have the rest
    if also:
        summary += f" It takes {_flags_in_short(also)}."
    return "\n".join([f"### `{' '.join(usage)}`", "", summary, "", *lines]).strip()


def _flags_in_short(flags: Sequence[str]) -> str:
    if not set(_MODEL_OPTIONS) <= set(flags):
        return _flags(flags)
    others = [flag for flag in flags if flag not in _MODEL_OPTIONS]
    return f"the model options, {_flags(others)}" if others else "the model options"


def _flags(flags: Sequence[str]) -> str:
    return ", ".join(f"`{flag}`" for flag in flags)


def _options(command: Any) -> list[Any]:
    return [p for p in command.params if p.param_type_name == "option" and not p.hidden]


def _description(option: Any) -> str:
    names = _flags([*option.opts, *option.secondary_opts])
    if option.metavar:
        names = f"`{option.opts[0]} {option.metavar}`"
    default = getattr(option.default, "value", option.default)
    if default is None or default is False:
        return f"- {names}: {option.help}"
    return f"- {names}: {option.help} Default: {'on' if default is True else default}."


def main() -> None:
    for page in GENERATED_PAGES:
        (ROOT / page).write_text(refreshed(page), encoding="utf-8")


if __name__ == "__main__":
    main()
