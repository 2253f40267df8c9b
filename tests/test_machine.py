import os

import pytest

from qlearning import machine


@pytest.mark.parametrize(("quota", "cores"), [("150000 100000", 2), ("max 100000", 3), ("900000 100000", 3), (None, 3)])
def test_cores_follow_affinity_and_quota(quota, cores, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 3)
    monkeypatch.setattr(machine, "QUOTA", tmp_path / "cpu.max")
    if quota:
        machine.QUOTA.write_text(quota)
    assert machine.usable_cores() == cores
