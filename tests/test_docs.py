"""Runs the manual's commands as they are printed."""

import csv
import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

import bioground
from bioground.cli import COMMANDS, build_app

ROOT = Path(__file__).parent.parent


@pytest.fixture
def follow(cli, tmp_path, embeddings):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")

    def run_page(page):
        blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
        lines = [line for block in blocks for line in block.replace("\\\n", "").splitlines()]
        commands = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("bioground ")]
        assert commands
        for words in commands:
            run = cli(*words)
            assert run.status == 0, (words, run.err)

    return run_page


@pytest.mark.parametrize(
    "page",
    ["README.md", "docs/extract.md", "docs/rank.md", "docs/map.md", "docs/bench.md", "docs/papers.md", "docs/quiz.md"],
)
def test_commands_run(follow, page):
    follow(page)


def test_a_cohort(follow):
    follow("docs/cohorts.md")


def test_the_reference_names_every_command_and_function(cli):
    page = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name in (*COMMANDS, *bioground.__all__) if not re.search(rf"`{name}\b", page)] == []


def test_each_commands_help_has_an_example():
    def leaves(command):
        below = getattr(command, "commands", {}).values()
        return [leaf for each in below for leaf in leaves(each)] or [command]

    assert [leaf.name for leaf in leaves(get_command(build_app())) if "Example: " not in leaf.help] == []


def test_from_a_registry_to_genes(follow):
    follow("docs/registry.md")
    with Path("genes.tsv").open() as file:
        ranked = {(row["id"], row["symbol"]) for row in csv.DictReader(file, delimiter="\t")}
    assert {("001", "MECP2"), ("002", "FBN1")} <= ranked


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
