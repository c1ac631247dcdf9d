"""Locates Node and the built command line."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from axiomine.errors import ProcessError

MIN_NODE_VERSION = 26


def get_default_command() -> list[str]:
    """Returns the arguments that run `axiomine`. Raises AX540 or AX541 if Node or the command line is missing."""
    return [_find_node(), str(_find_script())]


def _find_node() -> str:
    name = os.environ.get("AXIOMINE_NODE") or "node"
    path = shutil.which(name)
    if path is None:
        raise _create_node_error(f'"{name}" was not found')
    try:
        result = subprocess.run([path, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise _create_node_error(f"{path} cannot be run ({error})") from None
    match = re.match(r"v(\d+)\S*", result.stdout.decode(errors="replace"))
    if match is None:
        raise _create_node_error(f"{path} printed no version")
    if int(match[1]) < MIN_NODE_VERSION:
        raise _create_node_error(f"{path} is {match[0]}")
    return path


def _create_node_error(reason: str) -> ProcessError:
    return ProcessError._from_description(
        "AX540",
        f"axiomine needs Node.js {MIN_NODE_VERSION} or later, and {reason}. Install it from https://nodejs.org, "
        "then add its directory to PATH or set AXIOMINE_NODE to the executable.",
    )


def _find_script() -> Path:
    package = Path(__file__).resolve().parent
    # A wheel contains the npm package. An editable installation is inside it, in python/src.
    root = package.parents[2] if package.parent.name == "src" else package / "_npm"
    script = root / "dist" / "cli.js"
    if not script.is_file():
        raise ProcessError._from_description(
            "AX541", f"{script} does not exist. Run `pip install ./python` or `npm run build` in the clone."
        )
    return script
