#!/usr/bin/env bash
# Runs ruff, mypy and pytest on python/, in a virtual environment that it creates.
set -euo pipefail
cd "$(dirname "$0")/../python"

python3 -m venv .venv
source .venv/bin/activate
pip install --quiet --no-compile --group dev --editable .
ruff check
ruff format --check
mypy &
pytest --quiet
wait $!
