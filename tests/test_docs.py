"""The examples in the docs run as they are written."""

import re
import shlex
import sys
from pathlib import Path

import pandas as pd
import pytest

from swarmfit.cli import main
from swarmfit.data.examples import reference_problem

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    return [
        pytest.param(code, id=page.name)
        for page in PAGES
        for code in re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    ]


@pytest.fixture(autouse=True)
def folder_with_tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reference_problem(150).to_csv("mixes.csv", index=False)
    reference_problem(150).to_excel("mixes.xlsx", sheet_name="Trial 2", index=False)


@pytest.mark.parametrize("code", examples("python"))
def test_python_examples_run(code):
    names = {}
    exec(code, names)
    assert "HillClimb" in names or len(names["table"].frame) == 150


def test_command_examples_run(monkeypatch):
    lines = [line for example in examples("sh") for line in example.values[0].splitlines() if "mixes.csv" in line]
    for line in lines:
        monkeypatch.setattr(sys, "argv", shlex.split(line))
        with pytest.raises(SystemExit) as ending:
            main()
        assert ending.value.code == 0, line
    assert len(pd.read_excel("predictions.xlsx", engine="calamine")) == 150


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        assert not anchor or re.search(
            f"^#+ {anchor.replace('-', '.')}$", target.read_text(encoding="utf-8"), re.IGNORECASE | re.MULTILINE
        ), anchor
