"""Adds the built npm package, with its models and dependencies, to the wheel and the source distribution."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

MIN_NODE_VERSION = 26
NODE_HINT = f"AX540 Building axiomine needs Node.js {MIN_NODE_VERSION} or later, with npm, on PATH: https://nodejs.org."
PACKAGE_PATHS = ["package.json", "LICENSE", "dist", "models", "data", "examples"]
UNUSED_SUFFIXES = (".map", ".ts", ".mts", ".cts", ".py", ".pyc")


class NpmPackageHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # A source distribution already has the files, and an editable installation runs the clone's.
        if Path(self.root, "PKG-INFO").exists():
            return
        clone = Path(self.root).parent
        build_package(clone)
        if version == "editable":
            return
        destination = Path("src/axiomine/_npm" if self.target_name == "sdist" else "axiomine/_npm")
        for path in list_package_files(clone):
            build_data["force_include"][str(path)] = str(destination / path.relative_to(clone))


def build_package(clone: Path) -> None:
    node, npm = shutil.which("node"), shutil.which("npm")
    if node is None or npm is None:
        raise SystemExit(NODE_HINT)
    node_version = subprocess.check_output([node, "--version"], text=True).strip()
    if int(node_version.removeprefix("v").split(".")[0]) < MIN_NODE_VERSION:
        raise SystemExit(f"{NODE_HINT} {node} is {node_version}.")
    if not all(path.exists() for path in [clone / "node_modules/esbuild", *list_dependencies(clone)]):
        subprocess.run(
            [npm, "ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"], cwd=clone, check=True
        )
    subprocess.run([node, "scripts/build.ts"], cwd=clone, check=True)


def list_dependencies(clone: Path) -> list[Path]:
    """Returns the directory of each package that is needed at run time."""
    packages = json.loads((clone / "package-lock.json").read_text(encoding="utf-8"))["packages"]
    return [
        clone / path
        for path, package in packages.items()
        if path and not package.keys() & {"dev", "optional", "devOptional"}
    ]


def list_package_files(clone: Path) -> Iterator[Path]:
    for root in [*(clone / path for path in PACKAGE_PATHS), *list_dependencies(clone)]:
        for path in [root, *root.rglob("*")]:
            if path.is_file() and not path.name.endswith(UNUSED_SUFFIXES):
                yield path
