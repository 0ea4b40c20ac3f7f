"""Mazes with their rules, as batches of one size."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import chunks, narrowed
from ._faults import Faults
from ._mazes import Layers, layers

MOST_COST = 255


class Rules(NamedTuple):
    metric: str
    corners: str | None
    ties: str = "first"
    unit: int = 1


def distance_type(metric: str, has_costs: bool, cells: int) -> type[np.int32 | np.int64 | np.float64]:
    is_wide = has_costs and MOST_COST * cells > np.iinfo(np.int32).max
    return np.float64 if metric == "octile" else np.int64 if is_wide else np.int32


def _shapes(mazes: Layers) -> list[tuple[int, ...]] | tuple[int, ...]:
    return [array.shape for array in mazes] if isinstance(mazes, list) else mazes.shape


def _rooms(doors: Layers) -> Layers:
    """The walls of mazes that have only thin ones."""
    if isinstance(doors, list):
        return [np.zeros(array.shape[1:], bool) for array in doors]
    return np.zeros((*doors.shape[:-3], *doors.shape[-2:]), bool)


@dataclass
class Group:
    """Records whose mazes have one size."""

    records: slice | NDArray[np.intp]
    count: int
    size: tuple[int, int]
    faults: Faults

    def indices(self) -> NDArray[np.intp]:
        return np.arange(self.records.start, self.records.stop) if isinstance(self.records, slice) else self.records

    def cells(self, name: str, cells: NDArray[np.int64] | None, default: tuple[int, int]) -> NDArray[np.int64]:
        """Those of `cells` that are this group's, flat."""
        if cells is None:
            return np.array(default, np.int64)
        own = cells[np.newaxis] if cells.ndim == 1 else cells[self.records]
        if len(own) and (own.min() < 0 or own[:, 0].max() >= self.size[0] or own[:, 1].max() >= self.size[1]):
            is_outside = np.asarray(((own < 0) | (own >= self.size)).any(axis=1))
            bad = self.indices()[np.broadcast_to(is_outside, self.count)]
            cell = tuple(own[is_outside.argmax()].tolist())
            self.faults.report(bad, f"{name}[{bad[0]}]: {cell} is outside the {self.size[0]}x{self.size[1]} maze")
            own = np.where(is_outside[:, np.newaxis], 0, own)
        return own.reshape(-1)


@dataclass
class Loaded(Group):
    """A group with its mazes."""

    # Their walls or costs, and their doors, as bytes.
    grids: NDArray[np.uint8]
    doors: NDArray[np.uint8] | None
    batch: _core.Batch


class Grids:
    """Walls, costs and doors, with the rules for moving on them."""

    def __init__(self, walls: Any, costs: Any, doors: Any, rules: Rules, faults: Faults) -> None:
        self.walls = None if walls is None else layers("walls", walls, faults)
        self.costs = None if costs is None else layers("costs", costs, faults)
        self.doors = None if doors is None else layers("doors", doors, faults, depth=3)
        if self.walls is None and self.costs is None and self.doors is not None:
            self.walls = _rooms(self.doors)
        mazes = self.costs if self.walls is None else self.walls
        if mazes is None:
            raise ValueError("walls may be None only where costs or doors are given")
        if self.costs is not None and _shapes(self.costs) != _shapes(mazes):
            raise ValueError("costs must have the same shape as walls")
        if self.doors is not None:
            sides = {array.shape[0] for array in self.doors} if isinstance(self.doors, list) else {self.doors.shape[-3]}
            if sides != {2} or _shapes(_rooms(self.doors)) != _shapes(mazes):
                raise ValueError("doors must be (2, rows, cols) for each maze")
        self.layers = mazes
        self.rules = rules
        self.faults = faults
        self.is_one_map = not isinstance(mazes, list) and mazes.ndim == 2
        # The size of every maze, if they have one.
        self.size = None if isinstance(mazes, list) else (mazes.shape[-2], mazes.shape[-1])
        most = max(array.size for array in mazes) if self.size is None else self.size[0] * self.size[1]
        self.dtype = distance_type(rules.metric, self.costs is not None, most)
        # Even an empty batch refuses a wrong name.
        _core.Batch(np.zeros(1, np.uint8), (1, 1), False, None, rules)

    def count(self, **each: Any) -> int | None:
        """How many records there are, given arguments that have an item for each. `None` for a lone one."""
        counts = {name: len(items) for name, items in each.items() if items is not None}
        if not self.is_one_map:
            counts = {"walls": len(self.layers), **counts}
        if len(set(counts.values())) > 1:
            raise ValueError("the lengths differ: " + ", ".join(f"{name} has {n}" for name, n in counts.items()))
        return next(iter(counts.values()), None)

    def groups(self, count: int) -> Iterator[Loaded]:
        if self.size is None:
            by_size: dict[Any, list[int]] = {}
            for index, array in enumerate(self.layers):
                by_size.setdefault(array.shape, []).append(index)
            for size, indices in by_size.items():
                for part in chunks(len(indices), size[0] * size[1]):
                    yield self._group(np.array(indices[part]), len(indices[part]), size)
        elif count:
            only: Any = self.layers if (self.walls is None or self.costs is None) and self.doors is None else None
            is_bytes = (
                only is not None and only.dtype in (np.dtype(bool), np.dtype(np.uint8)) and only.flags.c_contiguous
            )
            for part in (
                [slice(0, count)] if self.is_one_map or is_bytes else chunks(count, self.size[0] * self.size[1])
            ):
                yield self._group(part, part.stop - part.start, self.size)

    def _group(self, records: slice | NDArray[np.intp], count: int, size: tuple[int, int]) -> Loaded:
        group = Group(records, count, size, self.faults)

        def stacked(mazes: Any) -> NDArray[Any]:
            if isinstance(records, slice):
                return np.asarray(mazes[np.newaxis] if self.is_one_map else mazes[records])
            return np.stack([mazes[index] for index in records])

        def refuse(name: str, is_bad: NDArray[np.bool_], why: str) -> None:
            bad = group.indices()[np.broadcast_to(is_bad.any(axis=(1, 2)), count)]
            self.faults.report(bad, f"{name}: {why}" if self.is_one_map else f"{name}[{bad[0]}]: {why}")

        if self.walls is not None:
            walls = stacked(self.walls)
            if walls.dtype.kind == "f" and np.isnan(walls).any():
                refuse("walls", np.isnan(walls), "nan is neither wall nor floor")
            cells = _bytes(walls)
        if self.costs is not None:
            costs, changed = narrowed(stacked(self.costs), np.uint8)
            if changed:
                refuse(
                    "costs",
                    costs != stacked(self.costs),
                    f"{changed[1]} is no cost; they are whole, from 0 to {MOST_COST}",
                )
            cells = costs if self.walls is None else costs * (cells == 0)
        doors = None if self.doors is None else _bytes(stacked(self.doors))
        batch = _core.Batch(
            cells.reshape(-1), size, self.costs is not None, None if doors is None else doors.reshape(-1), self.rules
        )
        return Loaded(records, count, size, self.faults, cells, doors, batch)


def _bytes(array: NDArray[Any]) -> NDArray[np.uint8]:
    """Bytes that are 0 where the array is."""
    return np.ascontiguousarray(array if array.itemsize == 1 else array != 0).view(np.uint8)
