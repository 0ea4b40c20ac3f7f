"""Boards and goals as users hold them, as rows of tiles with a solver."""

import math
import os
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import chunks, narrowed, pair, thread_count
from ._arrow import column_of
from ._faults import Faults, records
from ._report import TimeLimitError
from ._texts import items_of, native, why_bad

INVALID = -3
UNKNOWN = -2
_SIDES = range(2, 17)
_MOST_TILE = 255
_LEAST_PACKED = 12345678
# Boards of more cells may be searched, so they are all checked before any is.
_LOOKED_UP_CELLS = 10
# Row `bits` has the moves in that set.
_MOVE_SETS = (np.arange(16)[:, np.newaxis] >> np.arange(4) & 1).astype(bool)

solver_for = lru_cache(maxsize=32)(_core.Solver)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_core.before_fork, after_in_parent=_core.after_fork, after_in_child=_core.after_fork)
    # Another thread may have held a solver's lock at that moment.
    os.register_at_fork(after_in_child=solver_for.cache_clear)


@dataclass
class Boards:
    name: str
    # A board along the first axis, in any type and with any strides.
    tiles: NDArray[Any]
    shape: tuple[int, int]
    is_single: bool
    faults: Faults

    def refuse(self, rows: Any, why: str) -> None:
        self.faults.report(rows, f"{self.name}: {why}" if self.is_single else f"{self.name}[{rows[0]}]: {why}")

    def flat(self, part: slice) -> NDArray[np.uint8]:
        narrow, changed = narrowed(self.tiles[part], np.uint8)
        if changed:
            is_changed = (narrow != self.tiles[part]).reshape(len(narrow), -1).any(axis=1)
            self.refuse(part.start + np.flatnonzero(is_changed), f"{changed[1]} is no tile")
            narrow[is_changed] = 0
        return narrow.reshape(-1)

    def validate(self, index: int, solver: _core.Solver) -> None:
        if why := solver.fault(self.flat(slice(index, index + 1)).tolist()):
            self.refuse([index], why)


def _is_one_board(array: NDArray[Any], shape: tuple[int, int] | None) -> bool:
    """Whether rows are those of a board. In a batch of flat boards no tile is as large as a row is long."""
    if shape is not None:
        return bool(array.shape == shape)
    rows, cols = array.shape
    return rows in _SIDES and cols in _SIDES and 2 * int(np.count_nonzero(array >= cols)) >= array.size - 2


def _unpacked(name: str, numbers: NDArray[Any], shape: tuple[int, int] | None, faults: Faults) -> NDArray[Any]:
    """3x3 boards from numbers such as 123046758, which have lost their first digit if that was the blank."""
    is_packed = (numbers >= _LEAST_PACKED) & (numbers < 10**9) & (numbers % 1 == 0)
    if not is_packed.any() or shape not in (None, (3, 3)):
        raise ValueError(f"{name}: {numbers.max()} is no tile; give packed boards as strings")
    if not is_packed.all():
        bad = np.flatnonzero(~is_packed)
        faults.report(bad, f"{name}[{bad[0]}]: {numbers[bad[0]]} is no packed 3x3 board")
    tiles = np.empty((len(numbers), 9), np.uint8)
    rest = np.where(is_packed, numbers, 0).astype(np.uint32)
    for cell in reversed(range(9)):
        rest, tiles[:, cell] = np.divmod(rest, 10)
    return tiles.reshape(-1, 3, 3)


def boards_of(name: str, value: Any, shape: tuple[int, int] | None, faults: Faults) -> Boards:
    is_single = isinstance(value, str)
    column = column_of(value)
    value = value if column is None else column
    if (texts := [value] if is_single else items_of(value)) is not None:
        flat, shape, bad, why = _core.parse_boards(native(texts), shape)
        boards = Boards(name, flat.reshape(len(texts), -1), shape, is_single, faults)
        if bad:
            boards.refuse(bad, why_bad(texts, bad[0], why))
        return boards
    array = records(name, value, faults)
    if array.ndim == 1 and array.size and np.nanmax(array) > _MOST_TILE:
        array = _unpacked(name, array, shape, faults)
    if array.shape == (0,):
        shape = shape or (3, 3)
        array = array.reshape(0, *shape)
    if array.ndim not in (1, 2, 3) or array.dtype == bool:
        raise ValueError(f"{name} must be tiles, as (N, cells) or (N, rows, cols), not {array.dtype} {array.shape}")
    if is_single := array.ndim == 1 or (array.ndim == 2 and not len(faults.rows) and _is_one_board(array, shape)):
        array = array[np.newaxis]
    side = math.isqrt(array.shape[1])
    own = (array.shape[1], array.shape[2]) if array.ndim == 3 else shape or (side, side)
    if math.prod(own) != math.prod(array.shape[1:]) or own != (shape or own):
        wanted = f"the shape {shape}" if shape else "a square; give shape=(rows, cols)"
        raise ValueError(f"{name}: a board of {' by '.join(map(str, array.shape[1:]))} tiles does not have {wanted}")
    return Boards(name, array, own, is_single, faults)


def goal_text(goal: Any, shape: tuple[int, int]) -> str:
    """A name or one board, as the library reads it."""
    if isinstance(goal, str):
        return goal
    goals = boards_of("goal", goal, shape, Faults())
    if len(goals.tiles) != 1:
        raise ValueError("goal must be a name or one board here")
    return " ".join(map(str, goals.flat(slice(0, 1))))


class Job:
    """Boards, their goals where each has its own, and the solver for them."""

    def __init__(self, boards: Any, goal: Any, shape: Any, time_limit: float | None, invalid: object = None) -> None:
        self.faults = Faults(invalid)
        if time_limit is not None and not time_limit > 0:
            raise ValueError(f"time_limit must be a positive number of seconds or None, not {time_limit!r}")
        self.boards = boards_of("boards", boards, None if shape is None else pair("shape", shape), self.faults)
        self.count, self.shape = len(self.boards.tiles), self.boards.shape
        goals = None if isinstance(goal, str) else boards_of("goal", goal, self.shape, self.faults)
        self.goals = None if goals is None or goals.is_single else goals
        if self.goals and len(self.goals.tiles) != self.count:
            raise ValueError(f"goal has {len(self.goals.tiles)} boards, and boards has {self.count}")
        self.solver = self.solver_of("last" if self.goals else goal_text(goal, self.shape), time_limit)

    def solver_of(self, goal: str, time_limit: float | None) -> _core.Solver:
        return solver_for(self.shape, goal, time_limit, os.environ.get("FEWEST_TABLES") or None)

    def repeat(self, count: int) -> None:
        """Makes a batch of one board."""
        self.count = count
        self.boards.is_single = False
        for boards in filter(None, (self.boards, self.goals)):
            boards.tiles = np.broadcast_to(boards.tiles, (count, *boards.tiles.shape[1:]))

    def parts(self) -> list[slice]:
        return list(chunks(self.count, math.prod(self.shape)))

    def flat(self, part: slice) -> tuple[NDArray[np.uint8], NDArray[np.uint8] | None]:
        return self.boards.flat(part), self.goals.flat(part) if self.goals else None

    def validate(self, index: int) -> None:
        for boards in filter(None, (self.boards, self.goals)):
            boards.validate(index, self.solver)

    def validate_all(self) -> None:
        """Refuses a bad record now, and not after the search of all the others."""
        for part in () if self.faults.is_lenient else self.parts():
            for flat in self.flat(part):
                if flat is not None:
                    rows = np.sort(flat.reshape(-1, math.prod(self.shape)), axis=1)
                    for index in np.flatnonzero((rows != np.arange(rows.shape[1])).any(axis=1))[:1]:
                        self.validate(part.start + int(index))

    def _validate_before_search(self) -> None:
        if math.prod(self.shape) > _LOOKED_UP_CELLS:
            self.validate_all()

    def distances(self, threads: int | None) -> NDArray[np.int16]:
        if self.goals:
            return self.solve("distance", (False, "letters", "o"), threads)[0]
        self._validate_before_search()
        tiles = self.boards.tiles
        found = np.empty(self.count, np.int16)
        if tiles.flags.c_contiguous and tiles.flags.aligned and tiles.dtype.isnative and tiles.dtype.char not in "eg":
            self.solver.distances(tiles.reshape(-1), found, thread_count(threads))
        else:
            for part in self.parts():
                self.solver.distances(self.boards.flat(part), found[part], thread_count(threads))
        return found

    def solve(self, field: str, spelt: tuple[bool, str, str], threads: int | None) -> tuple[NDArray[np.int16], Any]:
        """The distances, and the field "next", "ways" or "moves"."""
        self._validate_before_search()
        found = np.empty(self.count, np.int16)
        first = np.empty((self.count if field == "next" else 0, 4), bool)
        ways = np.empty(self.count if field == "ways" else 0, np.int64)
        moves: list[str | None] = []
        for part in self.parts():
            found[part], sets, counts, more = self.solver.solve(*self.flat(part), field, spelt, thread_count(threads))
            first[part] = _MOVE_SETS.take(sets, axis=0)
            ways[part] = counts
            moves += more
        return found, {"next": first, "ways": ways}.get(field, moves)

    def bounds(
        self, effort: int, spelt: tuple[bool, str, str], threads: int | None
    ) -> list[tuple[int, int, str] | None]:
        self.validate_all()
        found = []
        if self.goals:
            for index, own in enumerate(self.goals.tiles):
                solver = self.solver_of(goal_text(own, self.shape), None)
                found += solver.bounds(self.boards.flat(slice(index, index + 1)), effort, spelt, thread_count(threads))
        else:
            for part in self.parts():
                found += self.solver.bounds(self.boards.flat(part), effort, spelt, thread_count(threads))
        return found

    def settle(self, found: NDArray[np.int16], answers: Any, unknown: Any) -> Any:
        """The answers, unless a board was invalid or reached the time limit and has no value for that."""
        least = found.min(initial=0)
        if least == INVALID:
            self.validate(int(found.argmin()))
            self.faults.report(np.flatnonzero(found == INVALID), "boards changed while they were read")
        indices = np.setdiff1d(np.flatnonzero(found == UNKNOWN), self.faults.rows).tolist() if least <= UNKNOWN else []
        self.faults.settle(answers)
        if indices and unknown is None:
            error = TimeLimitError(
                f"{len(indices)} of {self.count} boards reached the time limit, first boards[{indices[0]}]; "
                "raise time_limit=, give unknown=, or use puzzle.bounds"
            )
            error.answers = answers[0] if self.boards.is_single else answers
            error.indices = indices
            raise error
        for index in indices:
            answers[index] = unknown
        return answers[0] if self.boards.is_single else answers
