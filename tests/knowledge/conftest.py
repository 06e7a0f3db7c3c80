import json

import pytest

from sea_tui.cli.main import main


class Sea:
    """Runs commands in this process, on one base."""

    def __init__(self, kb, capsys):
        self.kb, self._capsys = kb, capsys

    def __call__(self, *argv, status=0):
        found = main([str(each) for each in argv])
        captured = self._capsys.readouterr()
        assert found == status, captured.err
        return captured

    def index(self, *arguments, status=0):
        embedder = () if "--embedder" in arguments else ("--embedder", "static:english")
        return self("index", *arguments, *embedder, "--kb", self.kb, status=status)

    def info(self):
        return json.loads(self("kb", "info", self.kb, "--json").out)

    def dump(self, kb=None):
        return [json.loads(line) for line in self("kb", "dump", kb or self.kb).out.splitlines()]

    def titles(self):
        return {passage["title"] for passage in self.dump()}


@pytest.fixture
def sea(tmp_path, capsys):
    return Sea(tmp_path / "kb", capsys)
