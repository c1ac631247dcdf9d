"""Reads and builds pandas and Polars frames. A library is imported only when one of its frames is given."""

import itertools
import json
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

from axiomine._batches import TableLayout
from axiomine._columns import ColumnBlock

if TYPE_CHECKING:
    import pandas
    import polars


class FrameAdapter(Protocol):
    @property
    def names(self) -> list[str]: ...

    def get_values(self, column_index: int) -> list[Any]:
        """Returns the values of a column, with None for each null."""

    def get_row_labels(self) -> list[Any]:
        """Returns the values that identify the rows of a frame that has no id column."""

    def build_frame(
        self,
        layout: TableLayout,
        row_counts: Sequence[int],
        blocks: Sequence[ColumnBlock],
    ) -> Any:
        """Returns the columns of `blocks`, between the id and the kept columns, which repeat by `row_counts`."""


def create_adapter(frame: object) -> FrameAdapter:
    if "pandas" in sys.modules and isinstance(frame, sys.modules["pandas"].DataFrame):
        return PandasAdapter(frame)
    if "polars" in sys.modules and isinstance(frame, sys.modules["polars"].DataFrame):
        return PolarsAdapter(frame)
    raise TypeError(f"frame must be a pandas or Polars DataFrame, not {type(frame).__name__}")


def _merge_dictionaries(blocks: Sequence[ColumnBlock], column_index: int) -> tuple[list[Any], list[int], bytes]:
    """Returns a column's concatenated dictionaries, the offset of each block's in them, and its concatenated codes."""
    dictionaries = [block.dictionaries[column_index] for block in blocks]
    offsets = list(itertools.accumulate(map(len, dictionaries), initial=0))[:-1]
    codes = b"".join(block.codes[column_index] for block in blocks)
    return list(itertools.chain.from_iterable(dictionaries)), offsets, codes


class PandasAdapter:
    """Named index levels count as columns, after the others."""

    def __init__(self, frame: "pandas.DataFrame") -> None:
        self._index = frame.index
        self._columns = [column for _, column in frame.items()]
        for level, name in enumerate(frame.index.names):
            if name is not None and name not in frame.columns:
                self._columns.append(frame.index.get_level_values(level).to_series())
        self.names = [str(column.name) for column in self._columns]

    def get_values(self, column_index: int) -> list[Any]:
        column = self._columns[column_index]
        return [None if is_null else value for value, is_null in zip(column.tolist(), column.isna(), strict=True)]

    def get_row_labels(self) -> list[Any]:
        return self._index.tolist()

    def build_frame(
        self,
        layout: TableLayout,
        row_counts: Sequence[int],
        blocks: Sequence[ColumnBlock],
    ) -> "pandas.DataFrame":
        import numpy
        import pandas

        dtypes: dict[str, Any] = {"string": "string", "boolean": "boolean", "integer": "Int64", "number": "Float64"}
        note_indexes = numpy.repeat(numpy.arange(len(row_counts)), numpy.array(row_counts, dtype=int))

        def repeat_rows(column: "pandas.Series[Any]") -> "pandas.Series[Any]":
            return column.reset_index(drop=True).take(note_indexes).reset_index(drop=True)

        ids = self._index.to_series(name="id") if layout["idIndex"] is None else self._columns[layout["idIndex"]]
        result: dict[Any, Any] = {ids.name: repeat_rows(ids)}
        block_sizes = numpy.array([block.row_count for block in blocks], dtype=int)
        for index, column in enumerate(layout["entityColumns"]):
            values, offsets, codes = _merge_dictionaries(blocks, index)
            code_array = numpy.frombuffer(codes, "<i4")
            value_indexes = code_array + numpy.repeat(numpy.array(offsets, dtype=int), block_sizes)
            if column["type"] == "strings":
                # Each row has its own list, since lists are mutable. The code 0 is null.
                row_indexes = numpy.flatnonzero(code_array)
                shared_lists = numpy.fromiter(values, object, len(values))[value_indexes[row_indexes]]
                lists = numpy.empty(len(value_indexes), object)
                lists[row_indexes] = numpy.fromiter(map(list.copy, shared_lists), object, len(row_indexes))
                result[column["name"]] = pandas.Series(lists, dtype=object, copy=False)
            else:
                result[column["name"]] = pandas.array(values, dtypes[column["type"]]).take(value_indexes)
        result.update((name, repeat_rows(self._columns[index])) for index, name in layout["keptColumns"])
        return pandas.DataFrame(result, copy=False)


class PolarsAdapter:
    def __init__(self, frame: "polars.DataFrame") -> None:
        self._frame = frame
        self.names = frame.columns

    def get_values(self, column_index: int) -> list[Any]:
        return self._frame.to_series(column_index).to_list()

    def get_row_labels(self) -> list[Any]:
        return list(range(self._frame.height))

    def build_frame(
        self,
        layout: TableLayout,
        row_counts: Sequence[int],
        blocks: Sequence[ColumnBlock],
    ) -> "polars.DataFrame":
        import polars

        def repeat_indexes(counts: Sequence[int]) -> polars.Series:
            """Returns [0, 0, 2] for the counts [2, 0, 1]."""
            ends = polars.Series(counts, dtype=polars.Int64).cum_sum()
            return ends.search_sorted(polars.int_range(sum(counts), eager=True), side="right")

        dtypes = {
            "string": polars.String(),
            "strings": polars.List(polars.String),
            "boolean": polars.Boolean(),
            "integer": polars.Int64(),
            "number": polars.Float64(),
        }
        frame, id_index = self._frame, layout["idIndex"]
        ids = polars.int_range(frame.height, eager=True).alias("id") if id_index is None else frame.to_series(id_index)
        note_indexes = repeat_indexes(row_counts)
        result = [ids.gather(note_indexes)]
        block_indexes = repeat_indexes([block.row_count for block in blocks])
        for index, column in enumerate(layout["entityColumns"]):
            values, offsets, codes = _merge_dictionaries(blocks, index)
            # Without NumPy, this is the only conversion of a buffer that does not iterate in Python.
            code_array = polars.Series([codes]).bin.reinterpret(dtype=polars.Array(polars.Int32, len(block_indexes)))
            value_indexes = code_array.item() + polars.Series(offsets, dtype=polars.Int64).gather(block_indexes)
            if column["type"] == "strings":
                # Polars parses JSON several times faster than it converts Python's lists.
                dictionary = polars.Series([json.dumps(values)]).str.json_decode(polars.List(dtypes["strings"])).item()
            else:
                dictionary = polars.Series(values, dtype=dtypes[column["type"]])
            result.append(dictionary.gather(value_indexes).alias(column["name"]))
        result.extend(frame.to_series(index).gather(note_indexes).alias(name) for index, name in layout["keptColumns"])
        return polars.DataFrame(result)
