"""`qlearning app`."""

import os
import sys
from pathlib import Path
from typing import Any
lazy import runpy


def declare(commands: Any) -> None:
    parser = commands.add_parser("app", help="open the dashboard on 127.0.0.1")
    parser.add_argument("--port", type=int, help="the default is 8501, or the next that is free")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(port: int | None = None, no_browser: bool = False) -> None:
    """Become Streamlit, in the folder that holds the app and its configuration."""
    package = Path(__file__).parents[1]
    os.chdir(package / "app" if (package / "app").is_dir() else package.parent)
    sys.argv = ["streamlit", "run", "streamlit_app.py", "--server.address=127.0.0.1"]
    sys.argv += [f"--server.port={port}"] * (port is not None) + ["--server.headless=true"] * no_browser
    runpy.run_module("streamlit", run_name="__main__")
