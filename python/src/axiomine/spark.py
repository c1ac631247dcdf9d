"""Tags Spark DataFrames, with one single-threaded process for each task.

The executors need this package and Node, and the driver needs only this package.
"""

import datetime
import itertools
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Unpack

from pyspark.sql import Column, DataFrame, Row, functions, types

from axiomine._batches import ErrorHandler, Note, TableLayout, report_failure, stream_batches, stream_blocks
from axiomine._process import Process, StrPath
from axiomine.errors import AxiomineError
from axiomine.tagger import Tagger, TaggerOptions

_NOTE_NLP_SCHEMA = """note_nlp_id long, note_id long, section_concept_id int, snippet string, `offset` string,
    lexical_variant string, note_nlp_concept_id int, note_nlp_source_concept_id int, nlp_system string,
    nlp_date date, nlp_datetime timestamp, term_exists string, term_temporal string, term_modifiers string"""
_SPARK_TYPES = {
    "string": types.StringType(),
    "strings": types.ArrayType(types.StringType()),
    "boolean": types.BooleanType(),
    "integer": types.LongType(),
    "number": types.DoubleType(),
}
#: The number of distinct dates from which the order of day and month is learned.
_MAX_SCANNED_DATES = 10_000


def tag_frame(
    frame: DataFrame,
    keep_columns: str | Iterable[str] = (),
    *,
    on_error: ErrorHandler | None = None,
    **options: Unpack[TaggerOptions],
) -> DataFrame:
    """Returns a row for each entity, as `Tagger.tag_frame` does.

    Args:
        frame: A row for each note, with an id column.
        keep_columns: The columns to copy to the result, with their types.
        on_error: Called on the executor with the error of each note that fails. Default: fail the task.
        **options: See `TaggerOptions`. Paths are those of the executors.
    """
    job, id_index = _plan_job(frame, keep_columns, on_error, {**options})
    fields, kept_columns = frame.schema.fields, job.layout["keptColumns"]
    kept_fields = [types.StructField(name, fields[index].dataType) for index, name in kept_columns]
    entity_fields = [
        types.StructField(column["name"], _SPARK_TYPES[column["type"]]) for column in job.layout["entityColumns"]
    ]
    schema = types.StructType([fields[id_index], *entity_fields, *kept_fields])
    notes = _select_notes(frame, job.layout, [id_index, *(index for index, _ in kept_columns)])
    return frame.sparkSession.createDataFrame(
        notes.rdd.mapPartitions(job.iterate_entity_rows), schema, verifySchema=False
    )


def create_note_nlp(
    frame: DataFrame,
    *,
    omop_vocab: StrPath | None = None,
    omop_date: datetime.date | str | None = None,
    omop_run: int | None = None,
    partition_count: int | None = None,
    on_error: ErrorHandler | None = None,
    **options: Unpack[TaggerOptions],
) -> DataFrame:
    """Returns OMOP's NOTE_NLP table, with the rows and ids of one run of `axiomine tag --format omop`.

    Args:
        frame: A row for each note, with an id column.
        omop_vocab: The directory of Athena's tables.
        omop_date: The `nlp_date` of every row. Default: the driver's current date.
        omop_run: The run number, which is a part of each row's id.
        partition_count: The number of tasks. Default: the number of partitions of `frame`.
        on_error: Called on the executor with the error of each note that fails. Default: fail the task.
        **options: See `TaggerOptions`. Paths are those of the executors.
    """
    omop_options = {"omop_vocab": omop_vocab, "omop_date": omop_date or datetime.date.today(), "omop_run": omop_run}
    job, id_index = _plan_job(frame, (), on_error, {**options, **omop_options, "format": "omop"})
    notes = _select_notes(frame, job.layout, [id_index])
    # Notes with the same id share a partition, where the duplicate is reported.
    note_id = notes["cells"][f"_{job.layout['inputIndexes'].index(id_index)}"].cast("string").try_cast("long")
    notes = notes.repartition(partition_count or max(1, notes.rdd.getNumPartitions()), note_id)
    blocks = frame.sparkSession.createDataFrame(notes.rdd.mapPartitions(job.iterate_csv_blocks), "string")
    lines = blocks.select(functions.explode(functions.split("value", "\n")).alias("line"))
    row = functions.from_csv("line", _NOTE_NLP_SCHEMA, {"escape": '"', "mode": "FAILFAST"})
    return lines.select(row.alias("row")).select("row.*")


@dataclass(frozen=True)
class _Job:
    """What each task needs. Its methods run on the executors, on the rows of `_select_notes`."""

    options: dict[str, Any]
    layout: TableLayout
    dates: list[str]
    on_error: ErrorHandler | None

    def iterate_entity_rows(self, rows: Iterable[Row]) -> Iterator[tuple[Any, ...]]:
        for process, notes, parameters in self._open_partition(rows):
            for counted_notes, block in stream_blocks(process, notes, parameters, self.on_error):
                entity_rows = block.iterate_rows()
                for note, row_count in counted_notes:
                    yield from ((note.id, *row, *note.context) for row in itertools.islice(entity_rows, row_count))

    def iterate_csv_blocks(self, rows: Iterable[Row]) -> Iterator[str]:
        for process, notes, parameters in self._open_partition(rows):
            for _, response in stream_batches(process, notes, parameters):
                for failure in response.result["failures"]:
                    report_failure(failure["error"], failure["id"], self.on_error)
                if response.body:
                    yield response.body.decode().removesuffix("\n")

    def _open_partition(self, rows: Iterable[Row]) -> Iterator[tuple[Process, Iterator[Note], dict[str, Any]]]:
        """Yields once, or never if `rows` is empty, so that an empty partition starts no process."""
        notes = (
            Note(row[1][0], self.layout["inputHeader"], list(row[0].asDict(recursive=True).values()), row[1][1:])
            for row in rows
        )
        for first_note in itertools.islice(notes, 1):
            with Tagger(**self.options) as tagger:
                parameters = {**tagger._merge_column_options({}), "streamId": uuid.uuid4().hex}
                tagger._get_process().send_request("scanDates", {**parameters, "dates": self.dates})
                yield tagger._get_process(), itertools.chain([first_note], notes), parameters


def _plan_job(
    frame: DataFrame, keep_columns: str | Iterable[str], on_error: ErrorHandler | None, options: dict[str, Any]
) -> tuple[_Job, int]:
    """Returns the job and the index of the id column. The columns are detected on an executor, which has Node."""
    header = frame.columns
    kept_names = [keep_columns] if isinstance(keep_columns, str) else list(keep_columns)
    layout_names = ("command", "cwd", "timeout", "disable", "id_column", "text_column", "date_column")
    layout_options = {name: options[name] for name in layout_names if name in options}

    def describe_table(_: object) -> TableLayout | AxiomineError:
        try:
            with Tagger(**layout_options) as tagger:
                return tagger._describe_table(
                    header, {**tagger._merge_column_options({}), "needsIds": True}, kept_names
                )
        except AxiomineError as error:
            return error

    [layout] = frame.sparkSession.sparkContext.parallelize([None], 1).map(describe_table).collect()
    if isinstance(layout, AxiomineError):
        raise layout
    assert layout["idIndex"] is not None
    dates, date_index = [], layout["dateIndex"]
    if date_index is not None and isinstance(frame.schema.fields[date_index].dataType, types.StringType):
        distinct_dates = frame.select(_get_column(frame, date_index).alias("date")).dropna().distinct()
        dates = [date for (date,) in distinct_dates.sort("date").limit(_MAX_SCANNED_DATES).collect()]
    # Spark already runs a task on each core.
    return _Job({"workers": 1, **options}, layout, dates, on_error), layout["idIndex"]


def _select_notes(frame: DataFrame, layout: TableLayout, copied_indexes: Iterable[int]) -> DataFrame:
    """Returns two structs: the `cells` to send, and the `copied` columns, of which the first is the id."""

    def create_struct(columns: Iterable[Column]) -> Column:
        return functions.struct(*(column.alias(f"_{index}") for index, column in enumerate(columns)))

    cells = (
        _format_cell(_get_column(frame, index), frame.schema.fields[index].dataType) for index in layout["inputIndexes"]
    )
    copied = (_get_column(frame, index) for index in copied_indexes)
    return frame.select(create_struct(cells).alias("cells"), create_struct(copied).alias("copied"))


def _get_column(frame: DataFrame, index: int) -> Column:
    """A name is quoted, since Spark would read a dot in it as a field access."""
    return frame["`" + frame.columns[index].replace("`", "``") + "`"]


def _format_cell(column: Column, data_type: types.DataType) -> Column:
    """Returns the value as `axiomine tag` reads it from Parquet."""
    if isinstance(data_type, types.ArrayType):
        return column
    if not isinstance(data_type, types.FractionalType):
        # Spark would replace invalid UTF-8 in a string, and the note must fail instead.
        return column.cast("string").cast("binary")
    # A cast alone gives 1.2345678E7 or 12.000. A larger number may have lost digits, which "E+" signals.
    limit = {types.FloatType(): 2**24, types.DoubleType(): 2**53}.get(data_type)
    is_exact = functions.abs(column) < limit if limit else functions.lit(True)
    return functions.when(is_exact & (column % 1 == 0), column.try_cast("decimal(38,0)").cast("string")).otherwise(
        functions.regexp_replace(column.cast("string"), r"E(?=\d)", "E+")
    )
