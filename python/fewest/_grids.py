"""Mazes and cells as users hold them, as batches of one size."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import chunks, narrowed, numbers
from ._arrow import column_of
from ._columns import RaggedError, dense
from ._report import warn

_MOST_COST = 255


class Mazes(NamedTuple):
    """Mazes with their ends. Every function that takes `walls` takes this in its place.

    `walls` is `bool (N, rows, cols)`, or a list of arrays if the sizes differ. `starts` and `goals` are
    `(N, 2)`. `costs` is shaped like `walls`, or is `None`.
    """

    walls: Any
    starts: NDArray[np.int64]
    goals: NDArray[np.int64]
    costs: Any = None


def mazes_of(cells: NDArray[np.uint8], facts: NDArray[np.int64], size: tuple[int, int], has_costs: bool) -> Mazes:
    """From the native module's columns. `size` is for when there are none."""
    sizes, starts, goals = (np.ascontiguousarray(column) for column in np.hsplit(facts.reshape(-1, 6), 3))
    if (sizes == sizes[:1]).all():
        costs = cells.reshape(-1, *(sizes[0] if len(sizes) else size))
        return Mazes(costs == 0, starts, goals, costs if has_costs else None)
    parts = np.split(cells, sizes.prod(axis=1).cumsum()[:-1])
    each = [part.reshape(size) for part, size in zip(parts, sizes, strict=True)]
    return Mazes([costs == 0 for costs in each], starts, goals, each if has_costs else None)


def places(name: str, value: Any) -> NDArray[np.int64]:
    """One `(row, col)`, or `(N, 2)`."""
    array = numbers(name, value)
    array = array.reshape(0, 2) if array.shape == (0,) else array
    if array.ndim not in (1, 2) or array.shape[-1] != 2 or array.dtype == bool:
        raise ValueError(f"{name} must be one (row, col) or (N, 2) numbers, not {array.dtype} {array.shape}")
    narrow, changed = narrowed(array.reshape(-1, 2), np.int64)
    if changed:
        raise ValueError(f"{name}[{changed[0]}]: {changed[1]} is no row or column")
    return narrow.reshape(array.shape)


def _layers(name: str, value: Any) -> NDArray[Any] | list[NDArray[Any]]:
    """One maze, a stack of them, or a list of mazes whose sizes differ."""
    is_column = True
    if (column := column_of(value)) is not None:
        try:
            dense(column)
            value = numbers(name, column)
        except (RaggedError, TypeError):
            value = column.tolist()
    elif not isinstance(value, list | tuple) and np.asarray(value).dtype == object and np.ndim(value) == 1:
        value = [numbers(f"{name}[{index}]", item) for index, item in enumerate(np.asarray(value))]
    else:
        is_column = False
    if isinstance(value, list | tuple) and len(value) and numbers(f"{name}[0]", value[0]).ndim == 2:
        each = [numbers(f"{name}[{index}]", item) for index, item in enumerate(value)]
        for index, array in enumerate(each):
            if array.ndim != 2:
                raise ValueError(f"{name}[{index}] must be (rows, cols), not {array.shape}")
        return each if len({array.shape for array in each}) > 1 else np.stack(each)
    array = numbers(name, value)
    if array.shape == (0,):
        return array.reshape(0, 1, 1)
    if array.ndim not in (2, 3):
        raise ValueError(f"{name} must be (rows, cols) or (N, rows, cols), not {array.shape}")
    if is_column and array.ndim == 2:
        warn(
            f"each row of {name} is a flat list, so the column is read as one maze; "
            "if each is a maze, reshape it to (N, rows, cols)"
        )
    return array


def _shapes(layers: NDArray[Any] | list[NDArray[Any]]) -> object:
    return [array.shape for array in layers] if isinstance(layers, list) else layers.shape


@dataclass
class Group:
    """Records whose mazes have one size."""

    records: slice | NDArray[np.intp]
    count: int
    size: tuple[int, int]
    # Their walls or costs, as bytes.
    grids: NDArray[np.uint8]
    batch: _core.Batch

    def index(self, place: int) -> int:
        return self.records.start + place if isinstance(self.records, slice) else int(self.records[place])

    def cells(self, name: str, cells: NDArray[np.int64] | None, default: tuple[int, int]) -> NDArray[np.int64]:
        """Those of `cells` that are this group's, flat."""
        if cells is None:
            return np.array(default, np.int64)
        own = cells[np.newaxis] if cells.ndim == 1 else cells[self.records]
        if len(own) and (own.min() < 0 or own[:, 0].max() >= self.size[0] or own[:, 1].max() >= self.size[1]):
            place = int(((own < 0) | (own >= self.size)).any(axis=1).argmax())
            cell, (rows, cols) = tuple(own[place].tolist()), self.size
            raise ValueError(f"{name}[{self.index(place)}]: {cell} is outside the {rows}x{cols} maze")
        return own.reshape(-1)

    def goals(self, goals: NDArray[np.int64] | None) -> NDArray[np.int64]:
        return self.cells("goals", goals, (self.size[0] - 1, self.size[1] - 1))

    def ends(self, starts: NDArray[np.int64] | None, goals: NDArray[np.int64] | None) -> tuple[Any, Any]:
        return self.cells("starts", starts, (0, 0)), self.goals(goals)


class Grids:
    """Walls and costs, with the rules for moving on them."""

    def __init__(self, walls: Any, costs: Any, metric: str, corners: str | None) -> None:
        self.walls = None if walls is None else _layers("walls", walls)
        self.costs = None if costs is None else _layers("costs", costs)
        layers = self.costs if self.walls is None else self.walls
        if layers is None:
            raise ValueError("walls may be None only where costs are given")
        if self.costs is not None and _shapes(self.costs) != _shapes(layers):
            raise ValueError("costs must have the same shape as walls")
        self.layers, self.moves = layers, (metric, corners)
        self.is_one_map = not isinstance(layers, list) and layers.ndim == 2
        # The size of every maze, if they have one.
        self.size = None if isinstance(layers, list) else (layers.shape[-2], layers.shape[-1])
        most = max(array.size for array in layers) if self.size is None else self.size[0] * self.size[1]
        is_wide = self.costs is not None and _MOST_COST * most > np.iinfo(np.int32).max
        self.dtype: type[np.number[Any]] = np.float64 if metric == "octile" else np.int64 if is_wide else np.int32
        # Even an empty batch refuses a wrong name.
        _core.Batch(np.zeros(1, np.uint8), (1, 1), False, *self.moves)

    def count(self, **each: Any) -> int | None:
        """How many records there are, given arguments that have an item for each. `None` for a lone one."""
        counts = {name: len(items) for name, items in each.items() if items is not None}
        if not self.is_one_map:
            counts = {"walls": len(self.layers), **counts}
        if len(set(counts.values())) > 1:
            raise ValueError("the lengths differ: " + ", ".join(f"{name} has {n}" for name, n in counts.items()))
        return next(iter(counts.values()), None)

    def groups(self, count: int) -> Iterator[Group]:
        if self.size is None:
            by_size: dict[Any, list[int]] = {}
            for index, array in enumerate(self.layers):
                by_size.setdefault(array.shape, []).append(index)
            for size, indices in by_size.items():
                for part in chunks(len(indices), size[0] * size[1]):
                    yield self._group(np.array(indices[part]), len(indices[part]), size)
        elif count:
            only: Any = self.layers if self.walls is None or self.costs is None else None
            is_bytes = (
                only is not None and only.dtype in (np.dtype(bool), np.dtype(np.uint8)) and only.flags.c_contiguous
            )
            for part in (
                [slice(0, count)] if self.is_one_map or is_bytes else chunks(count, self.size[0] * self.size[1])
            ):
                yield self._group(part, part.stop - part.start, self.size)

    def _group(self, records: slice | NDArray[np.intp], count: int, size: tuple[int, int]) -> Group:
        def stacked(layers: Any) -> NDArray[Any]:
            if isinstance(records, slice):
                return np.asarray(layers[np.newaxis] if self.is_one_map else layers[records])
            return np.stack([layers[index] for index in records])

        def refusal(name: str, place: int, why: str) -> ValueError:
            index = records.start + place if isinstance(records, slice) else records[place]
            return ValueError(f"{name}: {why}" if self.is_one_map else f"{name}[{index}]: {why}")

        if self.walls is not None:
            walls = stacked(self.walls)
            if walls.dtype.kind == "f" and np.isnan(walls).any():
                raise refusal("walls", np.argwhere(np.isnan(walls))[0, 0], "nan is neither wall nor floor")
            cells = np.ascontiguousarray(walls if walls.itemsize == 1 else walls != 0).view(np.uint8)
        if self.costs is not None:
            costs, changed = narrowed(stacked(self.costs), np.uint8)
            if changed:
                raise refusal("costs", changed[0], f"{changed[1]} is no cost; they are whole, from 0 to {_MOST_COST}")
            cells = costs if self.walls is None else costs * (cells == 0)
        return Group(
            records, count, size, cells, _core.Batch(cells.reshape(-1), size, self.costs is not None, *self.moves)
        )
