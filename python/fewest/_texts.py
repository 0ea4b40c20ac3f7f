"""Strings as users hold them, on their way to the native module."""

from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from ._arguments import is_missing
from ._arrow import column_of
from ._columns import Texts

Strings: TypeAlias = list[str] | Texts
Native: TypeAlias = list[str] | tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.uint8]]


def filled(column: Texts, stand_in: str) -> Texts:
    """The column with `stand_in` for each missing row."""
    if column.nulls is None or not column.nulls.any():
        return column
    utf8 = np.concatenate([column.utf8, np.frombuffer(stand_in.encode(), np.uint8)])
    starts = np.where(column.nulls, len(column.utf8), column.starts.astype(np.int64))
    return Texts(None, starts, np.where(column.nulls, len(utf8), column.ends.astype(np.int64)), utf8)


def strings_of(value: Any) -> Strings | None:
    """The items of a sequence of strings, or `None` if it is something else. A missing item is the empty string."""
    items = items_of(value)
    return [item if isinstance(item, str) else "" for item in items] if isinstance(items, list) else items


def items_of(value: Any) -> list[Any] | Texts | None:
    """As `strings_of`, but a list keeps its items that are no strings, and is not copied."""
    if (column := column_of(value)) is not None:
        return filled(column, "") if isinstance(column, Texts) and len(column) else None
    if not isinstance(value, list):
        array = np.array(value, dtype=object) if isinstance(value, tuple) else np.asanyarray(value)
        if array.ndim != 1 or array.dtype.kind not in "OSTU":
            return None
        value = (array.astype(str) if array.dtype.kind == "S" else array).tolist()
    # A column may begin with missing values.
    first = next((item for item in value if not is_missing(item)), None)
    return cast(list[Any], value) if isinstance(first, str) else None


def native(strings: Strings, rows: slice | NDArray[np.intp] | None = None) -> Native:
    if isinstance(strings, list) and rows is None:
        return strings
    rows = slice(None) if rows is None else rows
    if isinstance(strings, list):
        return strings[rows] if isinstance(rows, slice) else [strings[row] for row in rows]
    starts = np.ascontiguousarray(strings.starts[rows], np.int64)
    return starts, np.ascontiguousarray(strings.ends[rows], np.int64), np.ascontiguousarray(strings.utf8)


def why_bad(strings: Strings, index: int, why: str | None) -> str:
    """An empty string stands for what was missing or no string."""
    if isinstance(strings, list):
        is_empty = not isinstance(strings[index], str) or strings[index] == ""
    else:
        is_empty = strings.starts[index] == strings.ends[index]
    return "it is missing, empty or no string" if is_empty else str(why)
