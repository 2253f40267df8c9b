import os
import subprocess
import sys

KERNEL = "from qlearning.compiling import Kernel\nfrom helper import step\n@Kernel\ndef run(x):\n    return step(x)\n"
HELPER = "from qlearning.compiling import inlined\n@inlined\ndef step(x):\n    return x + {}\n"


def run(folder):
    """What the kernel makes of 1, and whether it came from the disk."""
    code = "from kernel import run; print(run(1), len(run.compiled.stats.cache_hits))"
    path = os.pathsep.join([str(folder), *sys.path])
    environment = os.environ | {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": "1", "NUMBA_CACHE_DIR": str(folder)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout.split()


def test_the_cache_notices_another_file_and_survives_damage(tmp_path):
    (tmp_path / "kernel.py").write_text(KERNEL)
    (tmp_path / "helper.py").write_text(HELPER.format(1))
    assert run(tmp_path) == ["2", "0"]
    (tmp_path / "helper.py").write_text(HELPER.format(5))
    assert run(tmp_path) == ["6", "0"]
    for pattern in ("*.nbi", "*.nbc"):
        for path in tmp_path.rglob(pattern):
            path.write_bytes(path.read_bytes()[:40])
        assert [run(tmp_path), run(tmp_path)] == [["6", "0"], ["6", "1"]]
