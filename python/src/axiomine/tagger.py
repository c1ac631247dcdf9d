"""Finds entities, concepts and assertions in notes."""

import datetime
import functools
import io
import json
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack, cast

from axiomine._batches import ErrorHandler, Note, TableLayout, report_failure, stream_batches, stream_blocks
from axiomine._cells import encode_cell
from axiomine._client import Client, Paths, ProcessOptions
from axiomine._frames import create_adapter
from axiomine._process import StrPath
from axiomine.errors import AxiomineError
from axiomine.records import TaggedDocument

if TYPE_CHECKING:
    import pandas
    import polars


class ColumnOptions(TypedDict, total=False):
    """The columns or keys to read. Each is detected by default, as on the command line."""

    id_column: str | None
    text_column: str | None
    date_column: str | None


class TaggerOptions(ColumnOptions, ProcessOptions, total=False):
    """The options of `axiomine tag`. A repeatable option takes one value or several."""

    lang: Literal["fr", "en"] | None
    model: StrPath | None
    vocab: Paths | None
    abbreviations: Paths | None
    cues: Paths | None
    min_score: float | None
    names_only: bool | None
    disable: str | Iterable[str] | None
    encoder: StrPath | None
    encoding: str | Iterable[str] | None
    workers: int | None


class Tagger(Client):
    """Loads the models and vocabularies once, for any number of notes. Threads may share it.

    Args:
        **options: See `TaggerOptions`.

    Raises:
        AxiomineError: An option or a file is invalid.
        ProcessError: Node 26 is missing (AX540). Every method raises it if the process has exited (AX542).
    """

    def __init__(self, **options: Unpack[TaggerOptions]) -> None:
        flags: dict[str, Any] = dict(options)
        self._column_options = {name: flags.pop(name, None) for name in ColumnOptions.__annotations__}
        super().__init__(["tag"], **flags)

    def tag(
        self,
        text: str,
        *,
        id: Any = "text",
        date: datetime.date | str | None = None,
        entities: Iterable[Mapping[str, Any]] | None = None,
    ) -> TaggedDocument:
        """Tags one note.

        Args:
            text: The note.
            id: The record's `id`.
            date: The note's date, against which relative dates are resolved.
            entities: If "ner" is disabled: the entities to annotate, each with `group` and `spans`.

        Returns:
            The JSONL record of `axiomine tag`. Its offsets slice `text`.
        """
        if not isinstance(text, str):
            raise TypeError(f"text must be a str, not {type(text).__name__}")
        table = {
            "header": ["text", "date", "entities"],
            "rows": [encode_cell([text, date, None if entities is None else list(entities)])],
            "dateColumn": "date",
        }
        record = json.loads(self._get_process().send_request("tag", table).body)
        if "error" in record:
            raise AxiomineError._from_json(record["error"], id)
        return cast(TaggedDocument, record | {"id": id})

    def tag_many(
        self,
        notes: Iterable[str | Mapping[str, Any]],
        *,
        on_error: ErrorHandler | None = None,
        **columns: Unpack[ColumnOptions],
    ) -> Iterator[TaggedDocument]:
        """Tags a stream of notes. It reads a bounded number of notes ahead of the results.

        Args:
            notes: Texts, or mappings with a text and optionally an id, a date and `entities`.
            on_error: Called with the error of each note that fails, which is then skipped. Default: raise it.
            **columns: See `ColumnOptions`.

        Returns:
            The records, in order. Each `id` is the note's own object, or else its index in `notes`.
        """
        if isinstance(notes, str | bytes | Mapping) or hasattr(notes, "columns"):
            raise TypeError(f"notes must be an iterable of notes, not {type(notes).__name__}; use tag or tag_frame")
        parameters = self._merge_column_options(columns)
        return self._stream_records(self._iterate_notes(notes, parameters), parameters, on_error)

    def tag_frame[Frame: (pandas.DataFrame, polars.DataFrame)](
        self,
        frame: Frame,
        keep_columns: str | Iterable[str] = (),
        *,
        on_error: ErrorHandler | None = None,
        **columns: Unpack[ColumnOptions],
    ) -> Frame:
        """Tags the notes of a pandas or Polars frame. A null text is an empty note.

        Args:
            frame: A row for each note.
            keep_columns: The columns to copy to the result, with their types.
            on_error: Called with the error of each note that fails, which then has no rows. Default: raise it.
            **columns: See `ColumnOptions`.

        Returns:
            A frame of the same library with a row for each entity: the id column, the columns of `--format parquet`,
            then `keep_columns`. If `frame` has no id column, `id` is its pandas index or its row number.
        """
        adapter = create_adapter(frame)
        parameters = {**self._merge_column_options(columns), "streamId": uuid.uuid4().hex}
        layout = self._describe_table(adapter.names, parameters, keep_columns)
        values = {index: adapter.get_values(index) for index in layout["inputIndexes"]}
        ids = adapter.get_row_labels() if layout["idIndex"] is None else values[layout["idIndex"]]
        process = self._get_process()
        if layout["dateIndex"] is not None:
            dates = list(dict.fromkeys(date for date in values[layout["dateIndex"]] if isinstance(date, str)))
            process.send_request("scanDates", {**parameters, "dates": dates})
        rows = zip(ids, *values.values(), strict=True)
        notes = (Note(note_id, layout["inputHeader"], cells) for note_id, *cells in rows)
        row_counts: list[int] = []
        blocks = []
        for counted_notes, block in stream_blocks(process, notes, parameters, on_error):
            row_counts.extend(row_count for _, row_count in counted_notes)
            blocks.append(block)
        return cast(Frame, adapter.build_frame(layout, row_counts, blocks))

    def _merge_column_options(self, columns: ColumnOptions) -> dict[str, Any]:
        """Returns the request parameters for `columns`, with the constructor's options as defaults."""
        for name in columns.keys() - self._column_options.keys():
            raise TypeError(f"unexpected keyword argument {name!r}")
        merged = {name: columns.get(name) or default for name, default in self._column_options.items()}
        return {name.replace("_column", "Column"): value for name, value in merged.items() if value is not None}

    def _describe_table(
        self, header: Sequence[str], parameters: Mapping[str, Any], keep_columns: str | Iterable[str] = ()
    ) -> TableLayout:
        kept_names = [keep_columns] if isinstance(keep_columns, str) else [str(name) for name in keep_columns]
        request = {**parameters, "header": header, "keepColumns": kept_names}
        return cast(TableLayout, self._get_process().send_request("describeTable", request).result)

    def _iterate_notes(self, notes: Iterable[str | Mapping[str, Any]], parameters: Mapping[str, Any]) -> Iterator[Note]:
        @functools.lru_cache
        def describe_keys(*keys: object) -> TableLayout:
            return self._describe_table([str(key) for key in keys], parameters)

        id_key, text_key, date_key = (parameters.get(f"{name}Column", name) for name in ("id", "text", "date"))
        for index, note in enumerate(notes):
            if note is None or isinstance(note, str | float):
                # A pandas Series has NaN for a missing text.
                note = {id_key: index, text_key: note, date_key: None}
            elif not isinstance(note, Mapping):
                raise TypeError(f"notes[{index}] must be a str or a mapping, not {type(note).__name__}")
            layout, values = describe_keys(*note), list(note.values())
            note_id = index if layout["idIndex"] is None else values[layout["idIndex"]]
            yield Note(note_id, layout["inputHeader"], [values[column] for column in layout["inputIndexes"]])

    def _stream_records(
        self, notes: Iterable[Note], parameters: Mapping[str, Any], on_error: ErrorHandler | None
    ) -> Iterator[TaggedDocument]:
        for batch, response in stream_batches(self._get_process(), notes, parameters):
            for note, line in zip(batch, io.BytesIO(response.body), strict=True):
                record = json.loads(line)
                if "error" in record:
                    report_failure(record["error"], note.id, on_error)
                else:
                    record["id"] = note.id
                    yield record
