"""Boards and goals as users hold them, as rows of tiles with a solver."""

import math
import os
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import chunks, is_missing, narrowed, numbers, pair
from ._arrow import column_of
from ._columns import Column, Texts

INVALID = -3
UNKNOWN = -2
_SIDES = range(2, 17)
_MOST_TILE = 255
_LEAST_PACKED = 12345678

solver_for = lru_cache(maxsize=32)(_core.Solver)
if hasattr(os, "register_at_fork"):
    # Another thread may have held a solver's lock at that moment.
    os.register_at_fork(after_in_child=solver_for.cache_clear)


@dataclass
class Boards:
    name: str
    # A board along the first axis, in any type and with any strides.
    tiles: NDArray[Any]
    shape: tuple[int, int]
    is_single: bool

    def refusal(self, index: int, why: str) -> ValueError:
        return ValueError(f"{self.name}: {why}" if self.is_single else f"{self.name}[{index}]: {why}")

    def flat(self, part: slice) -> NDArray[np.uint8]:
        narrow, changed = narrowed(self.tiles[part], np.uint8)
        if changed:
            raise self.refusal(part.start + changed[0], f"{changed[1]} is no tile")
        return narrow.reshape(-1)

    def validate(self, index: int, solver: _core.Solver) -> None:
        if why := solver.fault(self.flat(slice(index, index + 1)).tolist()):
            raise self.refusal(index, why)


def _strings(value: Any) -> list[Any] | None:
    """The items of a sequence of strings, or `None` if it is something else."""
    if isinstance(value, Column):
        return value.tolist() if isinstance(value, Texts) and len(value) else None
    if not isinstance(value, list):
        array = np.array(value, dtype=object) if isinstance(value, tuple) else np.asanyarray(value)
        if array.ndim != 1 or array.dtype.kind not in "OSTU":
            return None
        value = (array.astype(str) if array.dtype.kind == "S" else array).tolist()
    # A column may begin with missing values.
    first = next((item for item in value if not is_missing(item)), None)
    return value if isinstance(first, str) else None


def _is_one_board(array: NDArray[Any], shape: tuple[int, int] | None) -> bool:
    """Whether rows are those of a board. In a batch of flat boards no tile is as large as a row is long."""
    if shape is not None:
        return bool(array.shape == shape)
    rows, cols = array.shape
    return rows in _SIDES and cols in _SIDES and 2 * int(np.count_nonzero(array >= cols)) >= array.size - 2


def _unpacked(name: str, numbers: NDArray[Any], shape: tuple[int, int] | None) -> NDArray[Any]:
    """3x3 boards from numbers such as 123046758, which have lost their first digit if that was the blank."""
    is_packed = (numbers >= _LEAST_PACKED) & (numbers < 10**9) & (numbers % 1 == 0)
    if not is_packed.any() or shape not in (None, (3, 3)):
        raise ValueError(f"{name}: {numbers.max()} is no tile; give packed boards as strings")
    if not is_packed.all():
        raise ValueError(f"{name}[{is_packed.argmin()}]: {numbers[is_packed.argmin()]} is no packed 3x3 board")
    tiles = np.empty((len(numbers), 9), np.uint8)
    rest = numbers.astype(np.uint32)
    for cell in reversed(range(9)):
        rest, tiles[:, cell] = np.divmod(rest, 10)
    return tiles.reshape(-1, 3, 3)


def boards_of(name: str, value: Any, shape: tuple[int, int] | None) -> Boards:
    is_single = isinstance(value, str)
    column = column_of(value)
    value = value if column is None else column
    if (texts := [value] if is_single else _strings(value)) is not None:
        flat, shape = _core.parse_boards(texts, shape, name, None if is_single else 0)
        return Boards(name, flat.reshape(len(texts), -1), shape, is_single)
    array = numbers(name, value)
    if array.ndim == 1 and array.size and array.max() > _MOST_TILE:
        array = _unpacked(name, array, shape)
    if array.shape == (0,):
        shape = shape or (3, 3)
        array = array.reshape(0, *shape)
    if array.ndim not in (1, 2, 3) or array.dtype == bool:
        raise ValueError(f"{name} must be tiles, as (N, cells) or (N, rows, cols), not {array.dtype} {array.shape}")
    if is_single := array.ndim == 1 or (array.ndim == 2 and _is_one_board(array, shape)):
        array = array[np.newaxis]
    side = math.isqrt(array.shape[1])
    own = (array.shape[1], array.shape[2]) if array.ndim == 3 else shape or (side, side)
    if math.prod(own) != math.prod(array.shape[1:]) or own != (shape or own):
        wanted = f"the shape {shape}" if shape else "a square; give shape=(rows, cols)"
        raise ValueError(f"{name}: a board of {' by '.join(map(str, array.shape[1:]))} tiles does not have {wanted}")
    return Boards(name, array, own, is_single)


def goal_text(goal: Any, shape: tuple[int, int]) -> str:
    """A name or one board, as the library reads it."""
    if isinstance(goal, str):
        return goal
    goals = boards_of("goal", goal, shape)
    if len(goals.tiles) != 1:
        raise ValueError("goal must be a name or one board here")
    return " ".join(map(str, goals.flat(slice(0, 1))))


class Job:
    """Boards, their goals where each has its own, and the solver for them."""

    def __init__(self, boards: Any, goal: Any, shape: Any, time_limit: float | None) -> None:
        if time_limit is not None and not time_limit > 0:
            raise ValueError(f"time_limit must be a positive number of seconds or None, not {time_limit!r}")
        self.boards = boards_of("boards", boards, None if shape is None else pair("shape", shape))
        self.count, self.shape = len(self.boards.tiles), self.boards.shape
        goals = None if isinstance(goal, str) else boards_of("goal", goal, self.shape)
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
        for part in self.parts():
            for flat in self.flat(part):
                if flat is not None:
                    rows = np.sort(flat.reshape(-1, math.prod(self.shape)), axis=1)
                    for index in np.flatnonzero((rows != np.arange(rows.shape[1])).any(axis=1))[:1]:
                        self.validate(part.start + int(index))
