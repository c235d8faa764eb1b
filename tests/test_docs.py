"""The examples in the README and the docs run, each page in a folder of its own.

A block with title="name" is saved as that file. In a `pycon` block the output must match. In a
`console` block each `$ symdecide` command is run, and each line below it must be in its output.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from symdecide.families import import_families
from symdecide.families.base import Family
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.DOTALL | re.MULTILINE)


def run_console(block, cli):
    for entry in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, *shown = entry.splitlines()
        name, *arguments = shlex.split(command, comments=True)
        assert name == "symdecide"
        result = cli(*arguments)
        assert result.exit_code < 2 or any(line.startswith("Error") for line in shown), command
        for line in shown:
            assert line.strip() == "..." or line.strip() in result.output, result.output


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, cli, monkeypatch):
    import_families()
    monkeypatch.setattr(Family, "_by_spelling", dict(Family._by_spelling))  # a page defines one
    shutil.copytree(ROOT / "derivations", "derivations")
    names = {"__name__": __name__}
    for language, title, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).write_text(block, encoding="utf-8")
        elif language == "python":
            exec(block, names)
        elif language == "console":
            run_console(block, cli)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert not runner.run(test, clear_globs=False).failed
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
