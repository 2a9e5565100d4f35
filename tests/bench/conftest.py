import pytest


@pytest.fixture
def figures(cli):
    """A report's rows, by their groups and metric."""

    def report(*words):
        rows = cli("bench", "report", *words, "-f", "jsonl").results
        return {tuple(v for k, v in row.items() if k not in ("value", "low", "high", "n")): row for row in rows}

    return report


@pytest.fixture
def study(cli, write):
    """Write a study over a task's starter cases, with a model `m` at the given address."""

    def make(task, body, address="http://127.0.0.1:9"):
        cli("bench", "init", task)
        return write("study.toml", f'task = "{task}"\n{body}\n[models.m]\nbase_url = "{address}"\nprice = [1, 2]\n')

    return make
