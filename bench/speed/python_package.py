"""Usage: python_package.py JOB NOTES_JSONL NOTE_COUNT. Prints the seconds from a frame of notes to a frame of entities."""

import itertools
import json
import sys
import time
from collections.abc import Callable, Sized
from typing import Any

from edsnlp_pipeline import create_edsnlp_pipeline

type Notes = list[dict[str, Any]]


def prepare_axiomine(frame: Any, **options: Any) -> Callable[[], Sized]:
    """The time includes start-up, as the command line's does."""
    import axiomine

    def tag_frame() -> Sized:
        with axiomine.Tagger(**options) as tagger:
            return tagger.tag_frame(frame)

    return tag_frame


def prepare_pandas(notes: Notes, **options: Any) -> Callable[[], Sized]:
    import pandas

    return prepare_axiomine(pandas.DataFrame(notes), **options)


def prepare_pandas_one_worker(notes: Notes) -> Callable[[], Sized]:
    return prepare_pandas(notes, workers=1)


def prepare_polars(notes: Notes) -> Callable[[], Sized]:
    import polars

    return prepare_axiomine(polars.DataFrame(notes))


def prepare_edsnlp(notes: Notes) -> Callable[[], Sized]:
    """One process. The time excludes start-up, which would dominate a sample."""
    import edsnlp
    import pandas

    stream = edsnlp.data.from_pandas(pandas.DataFrame(notes), converter="omop").map_pipeline(create_edsnlp_pipeline())
    return lambda: stream.to_pandas(converter="ents", span_attributes=["negation", "hypothesis", "family", "history"])


job, notes_path, note_count = sys.argv[1:]
with open(notes_path, encoding="utf-8") as lines:
    run_job = globals()[f"prepare_{job}"]([json.loads(line) for line in itertools.islice(lines, int(note_count))])
start = time.perf_counter()
row_count = len(run_job())
assert row_count > 0
print(json.dumps({"seconds": time.perf_counter() - start, "rowCount": row_count}))
