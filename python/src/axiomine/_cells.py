"""Converts Python values to the JSON cells of a request."""

import datetime
import math
from collections.abc import Mapping
from typing import Any

_MAX_SAFE_INTEGER = 2**53 - 1


def encode_cell(value: Any) -> Any:
    """Returns `value` as JSON data that JavaScript parses without loss. A missing value becomes None."""
    match value:
        case None | str() | bool():
            return value
        case int():
            return value if abs(value) <= _MAX_SAFE_INTEGER else str(value)
        case float():
            return value if math.isfinite(value) else None
        case datetime.date():
            return value.isoformat()
        case bytes() | bytearray():
            try:
                return value.decode()
            except UnicodeDecodeError:
                return {"isInvalidUtf8": True}
        case Mapping():
            return {str(key): encode_cell(item) for key, item in value.items()}
        case list() | tuple():
            return [encode_cell(item) for item in value]
        case _:
            # NumPy's scalars and arrays have `tolist`.
            return encode_cell(value.tolist()) if hasattr(value, "tolist") else str(value)
