"""Grid mazes: distances, paths, fields, and many routes on one map.

`walls` is `(N, rows, cols)`, a list of arrays of different sizes, or one `(rows, cols)` map; what is true or
non-zero is wall. `costs` has the same shape and says what a cell costs to enter, from 1 to 255, or 0 for a
wall. `starts` and `goals` are one `(row, col)` or `(N, 2)`, and default to the corners. `metric` is "four",
"king" or "octile", and `corners` is "cut" or "avoid". No way is -1.

Distances are `int32`; `float64` if octile; and `int64` with `costs` on maps where 32 bits might not hold them.
"""

from collections.abc import Mapping
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import numbers, pair, sampling, thread_count, whole
from ._grids import Grids, Group, Mazes, mazes_of, places
from ._verdicts import Checked, checked, many_answers, texts

__all__ = ["Mazes", "Router", "check", "distances", "fields", "flows", "generate", "paths", "read"]


class _Trips:
    """Mazes with a start and a goal each."""

    def __init__(self, grids: Grids, starts: Any, goals: Any) -> None:
        self.grids = grids
        self.starts = None if starts is None else places("starts", starts)
        self.goals = None if goals is None else places("goals", goals)
        ends = {"starts": self.starts, "goals": self.goals}
        count = grids.count(**{name: cells for name, cells in ends.items() if cells is not None and cells.ndim == 2})
        self.is_single, self.count = count is None, 1 if count is None else count

    def _engine(self, group: Group, router: _core.Router | None) -> _core.Batch | _core.Router:
        return router or (group.batch.router(None) if self.grids.is_one_map and self.count > 1 else group.batch)

    def distances(self, threads: int | None, router: _core.Router | None = None) -> Any:
        found = np.empty(self.count, self.grids.dtype)
        for group in self.grids.groups(self.count):
            out = found[group.records]
            self._engine(group, router).distances(*group.ends(self.starts, self.goals), out, thread_count(threads))
            found[group.records] = out
        return found[0] if self.is_single else found

    def paths(self, threads: int | None, router: _core.Router | None = None) -> Any:
        found: list[NDArray[np.int32] | None] = [None] * self.count
        for group in self.grids.groups(self.count):
            ends = group.ends(self.starts, self.goals)
            flat, lengths = self._engine(group, router).paths(*ends, group.count, thread_count(threads))
            cells, end = flat.reshape(-1, 2), 0
            for place, length in enumerate(lengths):
                found[group.index(place)] = cells[end : end + length] if length else None
                end += length
        return found[0] if self.is_single else found


def _trips(walls: Any, starts: Any, goals: Any, costs: Any, metric: str, corners: str | None) -> _Trips:
    if isinstance(walls, Mazes):
        starts, goals = walls.starts if starts is None else starts, walls.goals if goals is None else goals
        walls, costs = walls.walls, walls.costs if costs is None else costs
    return _Trips(Grids(walls, costs, metric, corners), starts, goals)


def distances(
    walls: Any,
    starts: Any = None,
    goals: Any = None,
    *,
    metric: str = "four",
    corners: str | None = None,
    costs: Any = None,
    threads: int | None = None,
) -> Any:
    """The length of the shortest way through each maze.

    >>> distances([[[0, 1], [0, 0]], [[0, 1], [1, 0]]])
    array([ 2, -1], dtype=int32)
    """
    return _trips(walls, starts, goals, costs, metric, corners).distances(threads)


def paths(
    walls: Any,
    starts: Any = None,
    goals: Any = None,
    *,
    metric: str = "four",
    corners: str | None = None,
    costs: Any = None,
    threads: int | None = None,
) -> Any:
    """The cells of the first shortest way through each maze, as `(cells, 2)`, or `None`.

    >>> paths([[0, 1], [0, 0]]).tolist()
    [[0, 0], [1, 0], [1, 1]]
    """
    return _trips(walls, starts, goals, costs, metric, corners).paths(threads)


def _masks(grids: Grids, goals: Any) -> Any:
    """`goals` if it is a mask, as an array or a list of arrays."""
    if grids.size is None:
        is_mask = isinstance(goals, list | tuple) and len(goals) and np.ndim(goals[0]) == 2
        masks: Any = [numbers("goals", mask) for mask in goals] if is_mask else None
        fits = not is_mask or [(m.shape, m.dtype) for m in masks] == [(a.shape, bool) for a in grids.layers]
    else:
        masks = None if goals is None else numbers("goals", goals)
        masks = masks if masks is not None and masks.dtype == bool else None
        fits = masks is None or (masks.ndim <= 3 and masks.shape[-2:] == grids.size)
    if not fits:
        raise ValueError("goals as a mask must be bool, and shaped like walls")
    return masks


def _spread(wants_flows: bool, walls: Any, goals: Any, costs: Any, moves: tuple[str, str | None], threads: Any) -> Any:
    if isinstance(walls, Mazes):
        walls, goals, costs = (
            walls.walls,
            walls.goals if goals is None else goals,
            walls.costs if costs is None else costs,
        )
    grids = Grids(walls, costs, *moves)
    masks, dtype = _masks(grids, goals), np.int8 if wants_flows else grids.dtype
    cells = None if goals is None or masks is not None else places("goals", goals)
    has_masks = isinstance(masks, list) or np.ndim(masks) == 3
    has_cells = cells is not None and cells.ndim == 2
    count = grids.count(goals=masks if has_masks else cells if has_cells else None)
    total = 1 if count is None else count
    found: Any = [None] * total if grids.size is None else np.empty((total, *grids.size), dtype)
    for group in grids.groups(total):
        indices = () if isinstance(group.records, slice) else group.records
        own: Any = group.goals(cells)
        if masks is not None:
            own = [masks[index] for index in indices] or (masks[group.records] if has_masks else masks)
            own = np.ascontiguousarray(own).view(np.uint8).reshape(-1)
        out = np.empty((group.count, *group.size), dtype) if grids.size is None else found[group.records]
        (group.batch.flows if wants_flows else group.batch.fields)(own, out.reshape(-1), thread_count(threads))
        for index, field in zip(indices, out, strict=False):
            found[index] = field
    return found[0] if count is None else found


def fields(
    walls: Any,
    goals: Any = None,
    *,
    metric: str = "four",
    corners: str | None = None,
    costs: Any = None,
    threads: int | None = None,
) -> Any:
    """Every cell's distance to the nearest goal, shaped like `walls`.

    `goals` may be a bool mask shaped like `walls`. One map with `(N, 2)` goals gives N fields.

    >>> fields([[0, 1], [0, 0]]).tolist()
    [[2, -1], [1, 0]]
    """
    return _spread(False, walls, goals, costs, (metric, corners), threads)


def flows(
    walls: Any,
    goals: Any = None,
    *,
    metric: str = "four",
    corners: str | None = None,
    costs: Any = None,
    threads: int | None = None,
) -> Any:
    """Every cell's first move toward the nearest goal, as `int8`: -1 on a goal and where there is no way.

    A move is its place in `d l r u`, or with eight neighbours in `d dl dr l r u ul ur`. `goals` is as for `fields`.

    >>> flows([[0, 1], [0, 0]]).tolist()
    [[0, -1], [2, -1]]
    """
    return _spread(True, walls, goals, costs, (metric, corners), threads)


def check(
    walls: Any,
    answers: Any,
    starts: Any = None,
    goals: Any = None,
    *,
    metric: str = "four",
    corners: str | None = None,
    costs: Any = None,
    threads: int | None = None,
) -> Checked:
    """Judges an answer to each maze: a distance, moves, a path, or `None` or -1 for no way.

    One maze may have a list of answers; a list of single moves or of cells is one. It returns a named
    tuple of `verdict`, `length` (of the answer's moves, else -1) and `distance`.

    >>> check([[[0, 1], [0, 0]]] * 3, ["dr", "rd", [[0, 0], [1, 0], [1, 1]]]).verdict.tolist()
    ['ok', 'illegal', 'ok']
    """
    trips = _trips(walls, starts, goals, costs, metric, corners)
    if trips.is_single and (count := many_answers(answers, has_diagonals=metric != "four")) is not None:
        trips.is_single, trips.count = False, count
    claims = texts(answers, trips.count, trips.is_single)
    verdicts: list[Any] = [None] * trips.count
    for group in trips.grids.groups(trips.count):
        indices = [group.index(place) for place in range(group.count)]
        ends, own = group.ends(trips.starts, trips.goals), [claims[index] for index in indices]
        for index, verdict in zip(indices, group.batch.check(*ends, own, thread_count(threads)), strict=True):
            verdicts[index] = verdict
    result = checked(verdicts, trips.grids.dtype)
    return Checked(*(column[0] for column in result)) if trips.is_single else result


def generate(
    count: int | None = None,
    shape: tuple[int, int] = (15, 15),
    *,
    seed: int | None = None,
    walls: float = 0.25,
    perfect: bool = False,
    random_ends: bool = False,
    solvable: bool = False,
    distance: int | tuple[int, int] | range | None = None,
    per_distance: int | None = None,
    unique: bool = False,
    metric: str = "four",
    corners: str | None = None,
    threads: int | None = None,
) -> Mazes:
    """Random mazes: those that the command gives for the same seed. `walls` is the chance that a cell is one.

    `distance` is one number, or the least and the most. With it, `per_distance` may stand in place of `count`.

    >>> distances(generate(3, seed=1, distance=30))
    array([30, 30, 30], dtype=int32)
    """
    size, settings = pair("shape", shape), sampling(count, seed, distance, per_distance)
    settings.update(size=size, walls=walls, perfect=bool(perfect), random_ends=bool(random_ends))
    settings.update(solvable=bool(solvable), unique=bool(unique), metric=metric, corners=corners)
    return mazes_of(*_core.generate_mazes(settings, thread_count(threads)), size, has_costs=False)


def read(
    path: str | PathLike[str],
    *,
    header: str | None = None,
    wall: str | None = None,
    floor: str | None = None,
    start_symbol: str | None = None,
    goal_symbol: str | None = None,
    start: tuple[int, int] | str | None = None,
    goal: tuple[int, int] | str | None = None,
    ends: str | None = None,
    margin: str | None = None,
    numbers: bool = False,
    column: str | None = None,
    costs: Mapping[str, int] | str | None = None,
    threshold: int | None = None,
    cell: int | None = None,
    marks: bool = False,
    records: str | None = None,
    delimiter: str | None = None,
    shape: tuple[int, int] | None = None,
    origin: int = 0,
    xy: bool = False,
    rooms: str | None = None,
    invert: bool = False,
    transparent: str | None = None,
    start_color: str | None = None,
    goal_color: str | None = None,
) -> Mazes:
    """The mazes of a file that the command reads, unless they have thin walls. The arguments are its flags.

    `start` and `goal` are a cell, or a key or column. `costs` maps symbols to costs, or is "cells". `origin` and `xy`
    say how those cells and the file's are written; the result has `(row, col)` from 0.

    >>> from pathlib import Path
    >>> _ = Path("level.txt").write_text("S~E\\n...\\n")
    >>> distances(read("level.txt", costs={"~": 9}))
    array([4], dtype=int32)
    """
    if isinstance(costs, str) and costs != "cells":
        raise ValueError(f"costs must map symbols to costs, or be 'cells', not {costs!r}")
    if transparent not in (None, "floor", "wall"):
        raise ValueError(f"transparent must be 'floor' or 'wall', not {transparent!r}")
    by_symbol = {} if costs is None or isinstance(costs, str) else costs
    settings: dict[str, object] = dict(header=header, wall=wall, floor=floor, ends=ends, margin=margin, column=column)
    settings.update(start_symbol=start_symbol, goal_symbol=goal_symbol, numbers=bool(numbers), marks=bool(marks))
    settings.update(records=records, delimiter=delimiter, origin=whole("origin", origin, 0, 1), xy=bool(xy))
    settings.update(rooms=rooms, invert=bool(invert), start_color=start_color, goal_color=goal_color)
    settings["transparent_is_wall"] = None if transparent is None else transparent == "wall"
    settings["size"] = None if shape is None else pair("shape", shape)
    settings["threshold"] = None if threshold is None else whole("threshold", threshold, 0, 255)
    settings["cell"] = None if cell is None else whole("cell", cell, 1)
    settings["costs"] = [(str(symbol), whole("a cost", cost, 1, 255)) for symbol, cost in by_symbol.items()]
    settings["cells_are_costs"] = costs == "cells"
    for setting, name, end in (("from", "start", start), ("to", "goal", goal)):
        settings[setting] = None if end is None or isinstance(end, str) else pair(name, end)
        settings[f"{setting}_key"] = end if isinstance(end, str) else None
    return mazes_of(*_core.read_mazes(path, settings), (1, 1), has_costs=costs is not None)


class Router:
    """Many routes on one map, of which it keeps a copy. It indexes the map once that pays.

    `memory` is the most bytes that the index may take. A pickled router carries the map, not the index.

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
        memory: int | None = None,
    ) -> None:
        if isinstance(walls, Mazes) and len(walls.walls) == 1:
            walls, costs = walls.walls[0], walls.costs[0] if costs is None and walls.costs is not None else costs
        given = Grids(walls, costs, metric, corners)
        if not given.is_one_map:
            raise ValueError("a Router takes one (rows, cols) map")
        cells = next(given.groups(1)).grids[0].copy()
        self.__setstate__(
            (cells, costs is not None, metric, corners, None if memory is None else whole("memory", memory))
        )

    def __getstate__(self) -> tuple[Any, ...]:
        return self._state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        cells, are_costs, metric, corners, memory = self._state = state
        self._grids = Grids(None if are_costs else cells, cells if are_costs else None, metric, corners)
        self._router = next(self._grids.groups(1)).batch.router(memory)

    def prepare(self, *, threads: int | None = None) -> bool:
        """Builds the index now, and returns whether it fits the memory.

        >>> Router([[0, 1, 0], [0, 0, 0]]).prepare()
        True
        """
        return self._router.prepare(thread_count(threads))

    def distances(self, starts: Any, goals: Any, *, threads: int | None = None) -> Any:
        """The distance from each start to its goal.

        >>> int(Router([[0, 1, 0], [0, 0, 0]]).distances((0, 0), (0, 2)))
        4
        """
        return _Trips(self._grids, starts, goals).distances(threads, self._router)

    def paths(self, starts: Any, goals: Any, *, threads: int | None = None) -> Any:
        """The cells of the first shortest way from each start to its goal, or `None`.

        >>> Router([[0, 1], [0, 0]]).paths((0, 0), (1, 1)).tolist()
        [[0, 0], [1, 0], [1, 1]]
        """
        return _Trips(self._grids, starts, goals).paths(threads, self._router)

    def matrix(self, cells: Any, *, threads: int | None = None) -> NDArray[Any]:
        """The distances between `(N, 2)` cells: row `i` holds those from cell `i`.

        >>> Router([[0, 1], [0, 0]]).matrix([(0, 0), (1, 1)]).tolist()
        [[0, 2], [2, 0]]
        """
        cells = places("cells", cells).reshape(-1, 2)
        found = np.empty((len(cells), len(cells)), self._grids.dtype)
        for group in self._grids.groups(len(cells)):
            self._router.matrix(group.cells("cells", cells, (0, 0)), found.reshape(-1), thread_count(threads))
        return found
