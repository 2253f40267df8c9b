import argparse
import subprocess
import sys
from importlib import import_module

SECTIONS = [
    "training",
    "comparing",
    "textbook",
    "large",
    "scaling",
    "planning",
    "afterwards",
    "by_hand",
    "startup",
    "browser",
    "sheets",
    "classroom",
    "marking",
]

parser = argparse.ArgumentParser("python -m benchmarks")
parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; all by default")
parser.add_argument("--map", help="Moving AI's 64room_000.map; without it, a map of the same kind is generated")
parser.add_argument("--seed", type=int, default=11, help="for the large maps")
options = parser.parse_args()
if len(options.sections) == 1:
    print(f"\n## {options.sections[0]}\n", flush=True)
    import_module(f"benchmarks.{options.sections[0]}").main(options)
else:  # a process each, so that none inherits another's threads or memory
    for section in options.sections or SECTIONS:
        subprocess.run(
            [
                sys.executable,
                "-m",
                "benchmarks",
                section,
                f"--seed={options.seed}",
                *["--map", options.map] * bool(options.map),
            ],
            check=True,
        )
