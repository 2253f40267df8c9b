"""What this computer lets the process use."""

import math
import os
from pathlib import Path

QUOTA = Path("/sys/fs/cgroup/cpu.max")


def usable_cores() -> int:
    """Fewer than the machine has, where the process is pinned to some or a container has a quota."""
    cores = os.process_cpu_count() or 1
    try:
        allowed, period = map(int, QUOTA.read_text().split())
    except OSError, ValueError:  # no container, or a quota of "max"
        return cores
    return min(cores, math.ceil(allowed / period))
