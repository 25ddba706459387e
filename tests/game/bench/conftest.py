import json

import pytest

from game.cli import main


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def bench(capfd):
    """The rows that `bench ... --json` prints, which must be strict JSON and nothing else."""

    def run(words, *more):
        assert main(["bench", *words.split(), *map(str, more), "--json"]) == 0
        return json.loads(capfd.readouterr().out, parse_constant=pytest.fail)

    return run
