"""The manual's examples run as written."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from benchmarks import record
from scripts import pages, verdict

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def test_the_worked_example_gives_the_table_it_shows(project, cli):
    page = "docs/example.md"
    names = re.findall(r"ave this as `(.+?)`", (ROOT / page).read_text("utf-8"))
    for name, content in zip(names, blocks(page, "(?:python|yaml)"), strict=True):
        Path(name).write_text(content)
    for program, *arguments in map(shlex.split, "".join(blocks(page, "sh")).splitlines()):
        runpy.run_path(*arguments) if program == "python" else cli(*arguments)
    assert [Path("report/tables/average_precision.tex").read_text()] == blocks(page, "latex")


@pytest.mark.parametrize("page", ["docs/python.md", "docs/auto.md"])
def test_python_examples_print_something(page, capsys):
    for code in blocks(page, "python"):
        exec(code, {})
        assert capsys.readouterr().out


def test_the_generated_parts_are_current():
    parts = {**verdict.PARTS, **record.parts()}
    texts = [page.read_text("utf-8") for page in pages.PAGES]
    assert {name for text in texts for name in pages.PART.findall(text)} == set(parts)
    assert [pages.filled(text, parts) for text in texts] == texts


def test_every_link_leads_somewhere():
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")):
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            file = page.parent / target if target else page
            assert file.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in slugs, f"{page.name}: {target}#{anchor}"
