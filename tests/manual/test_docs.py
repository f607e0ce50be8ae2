"""The manual's examples run, and its links lead somewhere.

A page's `sh` and `python` blocks are run in order, in a folder that holds a copy of the samples. A block whose fence
says `file=NAME` is first saved under that name.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import adorner

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# run.py makes an environment of its own, which tests/packaging tries.
SETS_UP = re.compile(r"\brun\.py\b")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run(line, cli):
    """Plain adorner commands run in this process, which saves loading the model for each."""
    program, *arguments = shlex.split(line, comments=True)
    if program == "adorner" and {">", "<", "|", "&&"}.isdisjoint(arguments):
        result = cli(*arguments)
        assert result.exit_code == 0, f"{line}\n{result.stderr}"
    else:
        path = str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"]
        subprocess.run(line, shell=True, check=True, env=os.environ | {"PATH": path})


@each_page
def test_the_examples_run(page, cli, samples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    shutil.copytree(samples, "samples")
    namespace = {"__name__": "__main__"}
    for language, name, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if name:
            Path(name).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), namespace)
        elif language == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                if shlex.split(line, comments=True) and not SETS_UP.search(line):
                    run(line, cli)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_page
def test_the_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), anchor


@each_page
def test_the_options_that_a_page_gives_a_command_are_its_own(page, cli):
    """This reaches the commands that cannot be run here, and those in tables."""
    for command, rest in re.findall(r"(?:^|`)adorner ([a-z]+)([^`\n|]*)", page.read_text(encoding="utf-8"), re.M):
        if options := re.findall(r"(?<= )--[a-z-]+", rest):
            assert set(options) <= set(re.findall(r"--[a-z-]+", cli(command, "--help").stdout)), command + rest


def test_the_api_page_has_every_public_name():
    words = set(re.findall(r"\w+", (ROOT / "docs/api.md").read_text(encoding="utf-8")))
    assert [name for name in adorner.__all__ if name not in words or not getattr(adorner, name)] == []


def test_the_lexicons_page_has_every_table():
    text = (ROOT / "docs/lexicons.md").read_text(encoding="utf-8")
    assert [path.name for path in (ROOT / "lexicons").glob("[!._]*") if f"`{path.name}" not in text] == []
