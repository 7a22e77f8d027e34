"""The manual's blocks are run, on small stand-ins for the files that they name. A command within
a sentence or a table may have placeholders, so only its name and options are checked."""

import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

import dqi_core
from builders import shopping_pairs
from dqi_core.cli import app
from recipes.manual import GENERATED_PAGES, ROOT, refreshed

WALK_THROUGH = "docs/developers.md"  # it needs more labels, and has a test of its own
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md")))
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    found = (part for line in lines for part in line.split(" && ") if part.startswith("dqi "))
    return [shlex.split(command.partition(" > ")[0], comments=True)[1:] for command in found]


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands(page) and page != WALK_THROUGH]
)
def test_its_commands_run(page, dqi, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pairs = shopping_pairs(24).assign(split=["train", "dev", "test"] * 8)
    pairs.to_csv("pairs.csv", index=False)
    pairs.to_parquet("quora.parquet")
    pairs.assign(probability=0.4).to_csv("scores.csv", index=False)
    Path("questions.txt").write_text("Who sold Alaska?\nWho was it that sold Alaska?\n")
    monkeypatch.setattr("dqi_core.base.downloads.quora", pairs.to_parquet)
    monkeypatch.setattr("runpy.run_module", lambda *_, **__: None)  # the browser tests serve
    monkeypatch.setenv("DQI_READ_ONLY", "")  # so that --read-only ends with this test
    if not re.search(r"^dqi (download quora|import quora)", PAGES[page], re.MULTILINE):
        dqi("download", "quora")
    for command in commands(page):
        assert not dqi(*command).failure, command


@pytest.mark.slow
def test_the_walk_through_goes_from_labels_to_a_passing_check(dqi, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pairs = shopping_pairs(60)
    pairs.to_csv("labels.csv", index=False)
    pairs.assign(probability=0.4).to_csv("scores.csv", index=False)
    monkeypatch.setattr("dqi_core.behaviour.generating._PARSED_FOR_A_PAIR", 0)  # a small suite
    lines = [line for block in blocks(WALK_THROUGH, "sh") for line in block.splitlines()]
    results = []
    for line, command in zip(lines, commands(WALK_THROUGH), strict=True):
        results.append(result := dqi(*command))
        assert not result.failure, (command, result.err)
        if saved := line.partition(" > ")[2]:
            Path(saved).write_text(result.out, encoding="utf-8")
    printed = "".join(result.out for result in results)
    for words in ("plain cosine", "By cross-validation", "Passed: every test"):
        assert words in printed


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_its_python_runs(page, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", GENERATED_PAGES)
def test_its_generated_parts_are_current(page):
    assert PAGES[page] == refreshed(page), "Refresh the page with `python -m recipes.manual`."


def test_the_readme_shows_a_duplicate_and_a_non_duplicate():
    [output] = blocks("README.md", "text")
    assert re.findall(r"^\w+", output, re.MULTILINE) == ["True", "False"]


def test_it_has_every_public_name():
    in_code = " ".join(re.findall(r"`([^`\n]+)`", PAGES["docs/python.md"]))
    assert set(dqi_core.__all__) <= set(re.findall(r"\w+", in_code))


def test_the_readme_leads_to_every_page():
    assert {page for page in PAGES if f"]({page}" not in PAGES["README.md"]} == {"README.md"}


def test_the_pages_that_the_code_names_exist():
    folders = ("benchmarks", "dqi_core", "pages", "recipes", "tests")
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    for path in (*sources, ROOT / "pyproject.toml"):
        named = re.findall(r"\bdocs/[\w-]+\.md", path.read_text(encoding="utf-8"))
        assert set(named) <= PAGES.keys(), path


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_that_it_mentions_exist(page):
    for mention in re.findall(r"`dqi ([a-z][^`]*)`", PAGES[page]):
        command, words = get_command(app), mention.replace("\\|", " ").split()
        while hasattr(command, "commands") and words and words[0] != "…":
            command = command.commands[words.pop(0)]
        options = {name for parameter in command.params for name in parameter.opts}
        assert set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", mention)) <= options, mention


@pytest.mark.parametrize("page", PAGES)
def test_its_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.is_file(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
