import json
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
TEXTS = [
    "😀 Pas de fièvre. Hypertension artérielle sous ramipril 5 mg/j.",
    "",
    "No pneumonia.\r\nBP 150/90 mmHg.\u2028Takes aspirin 81 mg daily.",
    *(path.read_text(encoding="utf-8") for path in sorted((EXAMPLES / "notes").glob("*.txt"))),
]
RTF_TEXT = r"{\rtf1\ansi Madame Dupont tousse.}"


def run_cli(*arguments, records=()):
    lines = "".join(f"{json.dumps(record)}\n" for record in records)
    command = [sys.executable, "-m", "axiomine", *map(str, arguments)]
    return subprocess.run(command, input=lines.encode(), capture_output=True, check=True).stdout.decode()


def parse_jsonl(text):
    return [json.loads(line) for line in text.split("\n") if line]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def wait_until(predicate):
    while not predicate():
        time.sleep(0.01)
