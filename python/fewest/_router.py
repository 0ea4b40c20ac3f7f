"""Many trips on one map, which may change between them."""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import narrowed, numbers, pair, thread_count, whole
from ._faults import Faults
from ._grids import MOST_COST, Grids, Group, Rules, distance_type
from ._mazes import Mazes, places
from ._trips import Trips, is_mask, joined_field
from ._verdicts import spelling

if TYPE_CHECKING:
    from . import _types as t


class Router:
    """Trips on one map, of which it keeps a copy. A short trip costs what it covers, and an edit what it changes.

    It indexes the map once that pays. `memory` is the most bytes that the index may take, and 0 means never. A
    copy or a pickle holds the map as it stands, and no index. A query sees the map as it was when it began.

    >>> router = Router([[0, 1, 0], [0, 0, 0]])
    >>> router.distances([(0, 0), (1, 1)], (0, 2))
    array([4, 2], dtype=int32)
    """

    def __init__(
        self,
        walls: Any,
        *,
        metric: str = "four",
        corners: str | None = None,
        costs: Any = None,
        doors: Any = None,
        ties: str = "first",
        unit: int = 1,
        memory: int | None = None,
    ) -> None:
        if isinstance(walls, Mazes) and len(walls.walls) == 1:
            costs = walls.costs[0] if costs is None and walls.costs is not None else costs
            doors = walls.doors[0] if doors is None and walls.doors is not None else doors
            walls = walls.walls[0]
        given = Trips(
            walls, (0, 0), (0, 0), costs=costs, doors=doors, shape=None, rules=Rules(metric, corners, ties, unit)
        ).grids
        if not given.is_one_map:
            raise ValueError("a Router takes one (rows, cols) map")
        memory = None if memory is None else whole("memory", memory)
        self._adopt(next(given.groups(1)).batch.router(memory), memory)

    def _adopt(self, router: _core.Router, memory: int | None) -> None:
        self._router = router
        self._memory = memory
        self._size, has_costs, rules = router.facts()
        self._rules = Rules(*rules)
        self._dtype = distance_type(self._rules.metric, has_costs, self._size[0] * self._size[1])
        self._dtype_with_costs = distance_type(self._rules.metric, True, self._size[0] * self._size[1])

    def __getstate__(self) -> tuple[Any, ...]:
        cells = self._router.cells().reshape(-1, *self._size)
        are_costs = self._router.facts()[1]
        metric, corners, ties, unit = self._rules
        doors = cells[1:] if len(cells) > 1 else None
        return cells[0] if are_costs else cells[0] == 0, are_costs, metric, corners, self._memory, doors, ties, unit

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        cells, are_costs, metric, corners, memory, doors, ties, unit = state
        grids = Grids(
            None if are_costs else cells,
            cells if are_costs else None,
            doors,
            Rules(metric, corners, ties, unit),
            Faults(),
        )
        self._adopt(next(grids.groups(1)).batch.router(memory), memory)

    def prepare(self, *, threads: int | None = None) -> bool:
        """Builds the index now, and returns whether it fits the memory.

        >>> Router([[0, 1, 0], [0, 0, 0]]).prepare()
        True
        """
        return self._router.prepare(thread_count(threads))

    def save(self, path: str | PathLike[str], *, threads: int | None = None) -> None:
        """Writes the map, its rules and its index as one file, after building the index if need be.

        >>> Router([[0, 1, 0], [0, 0, 0]]).save("level.fwt")
        """
        self._router.save(path, thread_count(threads))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Router:
        """Maps a file that `save` or `fewest route --index` wrote. A damaged one raises `OSError`.

        >>> Router([[0, 1, 0], [0, 0, 0]]).save("level.fwt")
        >>> int(Router.load("level.fwt").distances((0, 0), (0, 2)))
        4
        """
        router = cls.__new__(cls)
        router._adopt(_core.Router.load(path), None)
        return router

    def set(self, cells: Any, cost: Any) -> None:
        """Gives one cell, or `(N, 2)` cells, what they cost to enter: one number or one each. 0 is a wall.

        >>> router = Router([[0, 1, 0], [0, 0, 0]])
        >>> router.set((0, 1), 1)
        >>> int(router.distances((0, 0), (0, 2)))
        2
        """
        if not self._router.quick_set(cells, cost):
            cells = places("cells", cells, Faults()).reshape(-1, 2)
            costs, changed = narrowed(numbers("cost", cost).reshape(-1), np.uint8)
            if changed or len(costs) not in (1, len(cells)):
                raise ValueError(f"cost must be one whole number from 0 to {MOST_COST}, or one for each cell")
            self._router.set(self._inside("cells", cells, len(cells)), np.resize(costs, len(cells)))
            cost = costs.max(initial=0)
        if cost > 1:
            self._dtype = self._dtype_with_costs

    def patch(self, corner: tuple[int, int], walls: Any = None, costs: Any = None) -> None:
        """Replaces the rectangle whose top left is `corner`. Without `costs`, its floor costs 1.

        >>> router = Router([[0, 0, 0], [0, 0, 0]])
        >>> router.patch((0, 1), [[1], [1]])
        >>> int(router.distances((0, 0), (0, 2)))
        -1
        """
        given = Grids(walls, costs, None, self._rules, Faults())
        if not given.is_one_map:
            raise ValueError("a patch is one (rows, cols) array")
        group = next(given.groups(1))
        cells = (group.grids == 0).view(np.uint8) if costs is None else group.grids
        self._router.patch(pair("corner", corner), group.size, cells.reshape(-1))
        if cells.max(initial=0) > 1:
            self._dtype = self._dtype_with_costs

    def _inside(self, name: str, cells: NDArray[np.int64], count: int) -> NDArray[np.int64]:
        return Group(slice(0, count), count, self._size, Faults()).cells(name, cells, (0, 0))

    def _answers(self, field: str, starts: Any, goals: Any, threads: int | None) -> Any:
        has_mask = is_mask(goals)
        starts = places("starts", starts, Faults())
        goals = numbers("goals", goals) if has_mask else places("goals", goals, Faults())
        if has_mask and (field == "closest" or goals.ndim > 3 or goals.shape[-2:] != self._size):
            raise ValueError("goals as a mask must be shaped like the map, and cannot go with closest")
        counts = {len(ends) for ends, depth in ((starts, 2), (goals, 2 + has_mask)) if ends.ndim == depth}
        if len(counts) > 1:
            raise ValueError(f"the lengths differ: starts has {len(starts)}, goals has {len(goals)}")
        count = max(counts, default=1)
        found: Any = np.empty(count, self._dtype) if field == "distance" else [None] * count
        if count:
            starts = self._inside("starts", starts, count)
            goals = (
                np.ascontiguousarray(goals).view(np.uint8).reshape(-1)
                if has_mask
                else self._inside("goals", goals, count)
            )
            if field == "distance" and not has_mask:
                self._router.distances(starts, goals, found, thread_count(threads))
            else:
                column = self._router.routes(starts, goals, count, field, spelling(), thread_count(threads))
                joined_field(found, Group(slice(0, count), count, self._size, Faults()), field, column, False)
        return found if counts else found[0]

    @overload
    def distances(self, starts: t.Cell, goals: t.Cell, *, threads: int | None = None) -> t.Length: ...
    @overload
    def distances(self, starts: object, goals: object, *, threads: int | None = None) -> t.Lengths: ...
    def distances(self, starts: Any, goals: Any, *, threads: int | None = None) -> Any:
        """The distance from each start to its goal, or to the nearest goal of a bool mask.

        >>> int(Router([[0, 1, 0], [0, 0, 0]]).distances((0, 0), (0, 2)))
        4
        """
        distance = self._router.quick_distance(starts, goals) if threads is None else None
        return self._answers("distance", starts, goals, threads) if distance is None else self._dtype(distance)

    @overload
    def paths(
        self, starts: t.Cell, goals: t.Cell, *, closest: bool = False, threads: int | None = None
    ) -> t.Path | None: ...
    @overload
    def paths(
        self, starts: object, goals: object, *, closest: bool = False, threads: int | None = None
    ) -> list[t.Path | None]: ...
    def paths(self, starts: Any, goals: Any, *, closest: bool = False, threads: int | None = None) -> Any:
        """The cells of a shortest way from each start to its goal or to the nearest goal of a mask, or `None`.

        With `closest`, a trip that has no way ends at the reachable cell that is nearest to its goal.

        >>> Router([[0, 0, 1, 0]]).paths((0, 0), (0, 3), closest=True).tolist()
        [[0, 0], [0, 1]]
        """
        path = self._router.quick_path(starts, goals) if threads is None else None
        return self._answers("closest" if closest else "path", starts, goals, threads) if path is None else path

    def reach(self, start: tuple[int, int], limit: float) -> tuple[t.Path, t.Lengths]:
        """The cells that are at most `limit` from `start` as `(N, 2)` in reading order, and their distances.

        >>> cells, distances = Router([[0, 1], [0, 0]]).reach((0, 0), 1)
        >>> cells.tolist(), distances.tolist()
        ([[0, 0], [1, 0]], [0, 1])
        """
        reached = self._router.reach(start, limit, self._dtype is np.int64)
        return reached or self.reach(pair("start", places("start", start, Faults())), limit)

    def matrix(self, cells: Any, *, threads: int | None = None) -> t.Lengths:
        """The distances between `(N, 2)` cells: row `i` holds those from cell `i`.

        >>> Router([[0, 1], [0, 0]]).matrix([(0, 0), (1, 1)]).tolist()
        [[0, 2], [2, 0]]
        """
        cells = places("cells", cells, Faults()).reshape(-1, 2)
        found: NDArray[Any] = np.empty((len(cells), len(cells)), self._dtype)
        if len(cells):
            self._router.matrix(self._inside("cells", cells, len(cells)), found.reshape(-1), thread_count(threads))
        return found


# Pickles name the class by its module.
Router.__module__ = "fewest.maze"
