"""Streams notes to a process in batches, with several requests in flight."""

import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple, TypedDict

from axiomine._cells import encode_cell
from axiomine._columns import Column, ColumnBlock, decode_blocks
from axiomine._process import Process, Response
from axiomine.errors import AxiomineError

type ErrorHandler = Callable[[AxiomineError], object]

#: The fixed cost of a note, in characters of text.
_NOTE_OVERHEAD = 100
#: A batch from a slow iterator is sent before it is full.
_MAX_BATCH_SECONDS = 0.1


class TableLayout(TypedDict):
    """The response to `describeTable`. Each index refers to the request's `header`."""

    idIndex: int | None
    dateIndex: int | None
    #: The columns that `tag` requests need, and their names.
    inputIndexes: list[int]
    inputHeader: list[str]
    #: The index of each kept column, and its name in the output.
    keptColumns: list[tuple[int, str]]
    entityColumns: list[Column]


class Note(NamedTuple):
    id: Any
    header: Sequence[str]
    cells: Sequence[Any]
    #: The caller's data, which is not sent.
    context: Any = None


def stream_batches(
    process: Process, notes: Iterable[Note], parameters: Mapping[str, Any]
) -> Iterator[tuple[list[Note], Response]]:
    """Yields each batch with its response, in order. An exception from `notes` is raised after the earlier results."""
    parameters = {"streamId": uuid.uuid4().hex, **parameters}
    input_errors: list[Exception] = []
    pending: deque[tuple[list[Note], Future[Response]]] = deque()
    note_count = 0
    batches = _group_notes(_catch_error(notes, input_errors), process.settings["batchSize"])
    for batch_index, batch in enumerate(batches):
        rows = [[encode_cell(cell) for cell in note.cells] for note in batch]
        table = {"header": batch[0].header, "rows": rows, "firstRow": note_count + 1}
        pending.append((batch, process.submit_request("tag", {**parameters, **table})))
        note_count += len(batch)
        max_pending_count = min(batch_index, process.settings["maxPendingRequests"])
        while pending and (len(pending) > max_pending_count or pending[0][1].done()):
            finished, future = pending.popleft()
            yield finished, process.get_response(future)
    for finished, future in pending:
        yield finished, process.get_response(future)
    if input_errors:
        raise input_errors.pop()


def stream_blocks(
    process: Process, notes: Iterable[Note], parameters: Mapping[str, Any], on_error: ErrorHandler | None
) -> Iterator[tuple[list[tuple[Note, int]], ColumnBlock]]:
    """Yields each block of entity rows, with its notes and their numbers of rows."""
    for batch, response in stream_batches(process, notes, {**parameters, "output": "columns"}):
        remaining_notes = iter(batch)
        for block in decode_blocks(response.body):
            row_counts = []
            for outcome, note in zip(block.outcomes, remaining_notes, strict=False):
                if isinstance(outcome, dict):
                    report_failure(outcome, note.id, on_error)
                row_counts.append((note, outcome if isinstance(outcome, int) else 0))
            yield row_counts, block


def report_failure(error: dict[str, str], document_id: Any, on_error: ErrorHandler | None) -> None:
    exception = AxiomineError._from_json(error, document_id)
    if on_error is None:
        exception.add_note(f"The note's id is {document_id!r}. Pass on_error to skip the notes that fail.")
        raise exception
    on_error(exception)


def _catch_error[T](items: Iterable[T], errors: list[Exception]) -> Iterator[T]:
    try:
        yield from items
    except Exception as error:
        errors.append(error)


def _group_notes(notes: Iterable[Note], max_size: int) -> Iterator[list[Note]]:
    """Yields batches of notes that share a header. They start with one note and double, for an early first result."""
    batch: list[Note] = []
    size, max_count, deadline = 0, 1, 0.0
    for note in notes:
        if batch and note.header != batch[0].header:
            yield batch
            batch, size = [], 0
        batch.append(note)
        size += _NOTE_OVERHEAD + sum(len(cell) for cell in note.cells if isinstance(cell, str | bytes | bytearray))
        if len(batch) >= max_count or size >= max_size or time.monotonic() > deadline:
            yield batch
            batch, size = [], 0
            max_count = min(2 * max_count, max_size)
            deadline = time.monotonic() + _MAX_BATCH_SECONDS
    if batch:
        yield batch
