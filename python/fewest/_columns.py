"""A column of numbers, texts or lists as a few flat arrays, with no Python object for each row."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


def either(first: Mask | None, second: Mask | None) -> Mask | None:
    return second if first is None else first if second is None else first | second


@dataclass
class Column:
    # Which rows are missing, if any may be.
    nulls: Mask | None

    def __len__(self) -> int:
        raise NotImplementedError

    def rows(self, indices: NDArray[Any] | slice) -> "Column":
        raise NotImplementedError

    def objects(self) -> list[Any]:
        """A Python object for each row, with anything for a missing one."""
        raise NotImplementedError

    def nulls_of(self, indices: NDArray[Any] | slice) -> Mask | None:
        return None if self.nulls is None else self.nulls[indices]

    def take(self, indices: NDArray[Any], nulls: Mask | None) -> "Column":
        """The rows that a dictionary-encoded column names. The index of a missing one means nothing."""
        if len(self) == 0:
            return Numbers(np.ones(len(indices), bool), np.zeros(len(indices), np.uint8))
        taken = self.rows(indices if nulls is None else np.where(nulls, 0, indices))
        return replace(taken, nulls=either(taken.nulls, nulls))

    def tolist(self) -> list[Any]:
        """A Python object for each row, and `None` for a missing one."""
        objects = self.objects()
        for index in () if self.nulls is None else np.flatnonzero(self.nulls):
            objects[index] = None
        return objects


@dataclass
class Numbers(Column):
    values: NDArray[Any]

    def __len__(self) -> int:
        return len(self.values)

    def rows(self, indices: NDArray[Any] | slice) -> "Numbers":
        return Numbers(self.nulls_of(indices), self.values[indices])

    def objects(self) -> list[Any]:
        return list(self.values.tolist())


@dataclass
class Texts(Column):
    starts: NDArray[Any]
    ends: NDArray[Any]
    utf8: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.starts)

    def rows(self, indices: NDArray[Any] | slice) -> "Texts":
        return Texts(self.nulls_of(indices), self.starts[indices], self.ends[indices], self.utf8)

    def objects(self) -> list[Any]:
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [str(self.utf8.data[start:end], errors="replace") for start, end in spans]


@dataclass
class Lists(Column):
    starts: NDArray[Any]
    ends: NDArray[Any]
    items: Column
    # Where the rows are tensors: their shape in memory, and the order of their axes.
    tensor: tuple[list[int], list[int]] | None = None

    def __len__(self) -> int:
        return len(self.starts)

    def rows(self, indices: NDArray[Any] | slice) -> "Lists":
        return Lists(self.nulls_of(indices), self.starts[indices], self.ends[indices], self.items, self.tensor)

    def objects(self) -> list[Any]:
        if self.tensor:
            return list(dense(self)[0].tolist())
        items = self.items.tolist()
        return [items[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]

    def holds_text(self) -> bool:
        return isinstance(self.items, Texts) or (isinstance(self.items, Lists) and self.items.holds_text())


class RaggedError(Exception):
    """The lists of a column differ in length."""


def dense(column: Column) -> tuple[NDArray[Any], Mask | None]:
    """Numbers, or lists of one shape, as an array; and the rows that lack a value. It copies only if it must."""
    if isinstance(column, Numbers):
        return column.values, column.nulls
    if not isinstance(column, Lists):
        raise TypeError("the column holds text")
    count = len(column)
    lengths = column.ends - column.starts
    present = lengths if column.nulls is None else lengths[~column.nulls]
    width = int(present[0]) if len(present) else 0
    if (present != width).any():
        raise RaggedError
    starts = column.starts
    if count and (column.nulls is None or (lengths == width).all()) and np.array_equal(starts[1:], column.ends[:-1]):
        items = column.items.rows(slice(int(starts[0]), int(column.ends[-1])))
    else:
        # A missing row borrows the items of the first that is there.
        if column.nulls is not None and len(present):
            starts = np.where(column.nulls, starts[column.nulls.argmin()], starts)
        items = column.items.rows((starts[:, np.newaxis] + np.arange(width)).reshape(-1))
    values, lacking = dense(items)
    values = values.reshape(count, width, *values.shape[1:])
    if column.tensor:
        shape, order = column.tensor
        values = values.reshape(count, *shape) if width else np.zeros((count, *shape), values.dtype)
        values = values.transpose(0, *(axis + 1 for axis in order))
    return values, either(
        column.nulls, None if lacking is None else np.asarray(lacking.reshape(count, width).any(axis=1))
    )


def joined(chunks: list[Any]) -> Column:
    """The chunks of one column, as one."""
    typed = [chunk for chunk in chunks if not isinstance(chunk, Numbers)]
    if len(chunks) <= 1:
        return chunks[0] if chunks else Numbers(None, np.zeros(0, np.uint8))
    nulls = None
    if any(chunk.nulls is not None for chunk in chunks):
        nulls = np.concatenate([np.zeros(len(chunk), bool) if chunk.nulls is None else chunk.nulls for chunk in chunks])
    if not typed:
        return Numbers(nulls, np.concatenate([chunk.values for chunk in chunks]))
    starts, ends, parts, before = [], [], [], 0
    for chunk in chunks:
        # A chunk of a dictionary with no entries has only nulls, and no type.
        if isinstance(chunk, Numbers) or len(chunk) == 0:
            starts.append(np.zeros(len(chunk), np.int64))
            ends.append(starts[-1])
            continue
        # Chunks may be slices of one buffer, so only what each uses is copied.
        used = slice(int(chunk.starts.min()), int(chunk.ends.max()))
        starts.append(chunk.starts.astype(np.int64) + (before - used.start))
        ends.append(chunk.ends.astype(np.int64) + (before - used.start))
        parts.append(chunk.utf8[used] if isinstance(chunk, Texts) else chunk.items.rows(used))
        before += used.stop - used.start
    if isinstance(typed[0], Texts):
        return Texts(
            nulls, np.concatenate(starts), np.concatenate(ends), np.concatenate([np.zeros(0, np.uint8), *parts])
        )
    return Lists(nulls, np.concatenate(starts), np.concatenate(ends), joined(parts), typed[0].tensor)
