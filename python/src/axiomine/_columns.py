"""Decodes the blocks of src/tagger/formats/column-block.ts."""

import json
import struct
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, TypedDict

type ColumnType = Literal["string", "strings", "boolean", "integer", "number"]

_HEADER_LENGTH = struct.Struct("<I")
_CODE_SIZE = 4


class Column(TypedDict):
    name: str
    type: ColumnType


class ColumnBlock(NamedTuple):
    """The entities of consecutive notes, with each column dictionary-encoded."""

    #: By note: its number of rows, or its error.
    outcomes: list[int | dict[str, str]]
    #: By column: its distinct values.
    dictionaries: list[list[Any]]
    #: By column: each row's index in the dictionary, as a 32-bit integer.
    codes: list[memoryview]
    row_count: int

    def iterate_rows(self) -> Iterator[tuple[Any, ...]]:
        pairs = zip(self.dictionaries, self.codes, strict=True)
        return zip(*(map(dictionary.__getitem__, codes.cast("i")) for dictionary, codes in pairs), strict=True)


def decode_blocks(body: bytearray) -> Iterator[ColumnBlock]:
    remaining = memoryview(body)
    while remaining:
        header_end = _HEADER_LENGTH.size + _HEADER_LENGTH.unpack_from(remaining)[0]
        header = json.loads(bytes(remaining[_HEADER_LENGTH.size : header_end]))
        remaining = remaining[header_end:]
        column_size = _CODE_SIZE * header["rowCount"]
        codes = []
        for _ in header["dictionaries"]:
            codes.append(remaining[:column_size])
            remaining = remaining[column_size:]
        yield ColumnBlock(header["outcomes"], header["dictionaries"], codes, header["rowCount"])
