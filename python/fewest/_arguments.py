"""Checks on the arguments that boards and mazes share. Nothing is cast in silence."""

import operator
import secrets
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrow import column_of
from ._columns import Column, RaggedError, dense

# Cells that are converted at a time, which bounds the memory beside the input and the result.
CHUNK_CELLS = 1 << 21
_MOST_THREADS = 65_535


def whole(name: str, value: Any, least: int = 0, most: int = 2**64 - 1) -> int:
    if not hasattr(value, "__index__") or not least <= operator.index(value) <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return operator.index(value)


def thread_count(threads: int | None) -> int | None:
    return None if threads is None else whole("threads", threads, 1, _MOST_THREADS)


def pair(name: str, value: Any) -> tuple[int, int]:
    if np.shape(value) != (2,):
        raise ValueError(f"{name} must be a pair of numbers, such as (3, 4), not {value!r}")
    return whole(name, value[0]), whole(name, value[1])


def seed_or_any(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else whole("seed", seed)


def is_missing(value: Any) -> bool:
    """Whether it is `None`, NaN, or one of pandas' marks for a missing value."""
    is_nan = isinstance(value, float | np.floating) and value != value
    return bool(value is None or is_nan or value is np.ma.masked or type(value).__name__ in ("NAType", "NaTType"))


def _nested(value: Any) -> Any:
    """Lists in place of arrays of objects, as which Parquet's nested lists come to pandas."""
    is_objects = isinstance(value, np.ndarray) and value.dtype == object and value.ndim > 0
    return [_nested(item) for item in value] if is_objects else value


def _column_numbers(name: str, column: Column) -> NDArray[Any]:
    try:
        array, nulls = dense(column)
    except (RaggedError, TypeError):
        # As lists, the row at fault is found.
        return numbers(name, column.tolist())
    if nulls is not None and nulls.any():
        raise ValueError(f"{name}[{nulls.argmax()}] has a missing value")
    return array if len(array) or array.size or all(array.shape[1:]) else array.reshape(0)


def numbers(name: str, value: Any) -> NDArray[Any]:
    """An array of numbers from an array, a column or nested lists."""
    if (column := column_of(value)) is not None:
        return _column_numbers(name, column)
    if np.ma.is_masked(value):
        raise ValueError(f"{name}[{np.argwhere(value.mask)[0, 0]}] has a masked value")
    try:
        array = np.asarray(value)
        if array.dtype == object:
            value = _nested(array)
            array = np.array(np.asarray(value).tolist() if array.ndim == 0 else value)
    except ValueError:
        lengths = [np.shape(np.array(item, dtype=object)) for item in value]
        usual = Counter(lengths).most_common(1)[0][0]
        index = next((index for index, length in enumerate(lengths) if length != usual), 0)
        raise ValueError(f"{name}[{index}] has another shape than the rest") from None
    if array.dtype.kind not in "biuf":
        rows = enumerate(np.atleast_1d(np.array(value, dtype=object)))
        index = next((index for index, row in rows if np.array(np.asarray(row).tolist()).dtype.kind not in "biuf"), 0)
        raise ValueError(f"{name}[{index}] holds something that is no number")
    return array


def narrowed(records: NDArray[Any], dtype: type[np.integer[Any]]) -> tuple[NDArray[Any], tuple[int, object] | None]:
    """The records as a contiguous array of `dtype`; and the first that this changed, with the value."""
    with np.errstate(invalid="ignore"):
        narrow = np.require(records, dtype, ["C_CONTIGUOUS", "ALIGNED"])
    if records.dtype == dtype or len(changed := np.flatnonzero(narrow != records)) == 0:
        return narrow, None
    place = np.unravel_index(changed[0], records.shape)
    return narrow, (int(place[0]), records[place].item())


def chunks(count: int, cells: int) -> Iterator[slice]:
    step = max(1, CHUNK_CELLS // max(1, cells))
    return (slice(start, min(count, start + step)) for start in range(0, count, step))
