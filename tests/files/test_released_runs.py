"""Release 0.1.0's own numbers for links with explicit settings: its updates, and a digest of its table and returns."""

import hashlib
import json
from pathlib import Path

import pytest

from qlearning import link, load, train
from qlearning.files import documents

RECORDED = json.loads((Path(__file__).parent / "version-1" / "runs.json").read_text("utf-8"))


@pytest.mark.parametrize("algorithm", RECORDED[0]["runs"])
def test_explicit_settings_replay_bit_for_bit(algorithm):
    for number, recorded in enumerate(RECORDED):
        result = train(documents.unpack(recorded["link"].removeprefix("?x=")).experiment, algorithm=algorithm)
        digest = hashlib.sha256((result.q + 0.0).tobytes() + result.returns.tobytes()).hexdigest()[:16]
        assert [result.updates, digest] == recorded["runs"][algorithm], number
        assert result.best == pytest.approx(recorded["best"], rel=1e-9)


@pytest.mark.parametrize(("name", "digest"), [("taxi", "38d5d98411cacfc8"), ("gambler", "9d353fb06dd905ce")])
def test_the_rows_that_a_link_only_names_never_change(name, digest):
    assert name in documents.NAMED
    assert hashlib.sha256(json.dumps(load(name).rows).encode()).hexdigest()[:16] == digest
    assert load(link(train(name, episodes=1))) == load(name)
