import json
from typing import NamedTuple

import pandas as pd
import pytest

from sa_desktop.cli import main
from tests.samples import hypercube


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def results(self):
        assert self.status == 0, self.err
        return json.loads(self.out)["results"]

    @property
    def refusal(self):
        assert (self.status, self.out, len(self.err.splitlines())) == (2, "", 1), self.err
        return self.err


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        return Outcome(main([str(word) for word in words]), *capsys.readouterr())

    return run


@pytest.fixture
def runs(tmp_path):
    """runs.csv, whose y has first-order indices of 0.9, 0.1 and 0."""
    frame = pd.DataFrame(hypercube(200, 3), columns=["a", "b", "c"]).round(6).eval("y = 3 * a + b").round(6)
    frame.to_csv(tmp_path / "runs.csv", index=False)
    return frame
