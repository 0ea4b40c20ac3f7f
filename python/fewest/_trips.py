"""Mazes with a start and goals each, and what the engines say about them."""

from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import numbers, pair, thread_count, whole
from ._faults import Faults, or_none, records
from ._grids import Grids, Group, Rules
from ._mazes import Mazes, parsed, places, taken
from ._texts import native
from ._verdicts import Verdicts, count_answers, many_answers, spelling, texts

# The bit of each move among those that come from the engines.
_FOUR_MOVES = np.array([0, 3, 4, 5])
_EIGHT_MOVES = np.arange(8)


def is_mask(goals: Any) -> bool:
    """Whether `goals` is bool, and shaped as mazes are."""
    first = goals[0] if isinstance(goals, list | tuple) and len(goals) and np.ndim(goals[0]) == 2 else goals
    array = None if first is None else or_none("goals", first)
    return array is not None and array.dtype == bool and array.ndim >= 2


def joined_field(found: Any, group: Group, field: str, column: Any, has_diagonals: bool) -> None:
    """Puts a group's column from the native module into its places."""
    if field in ("path", "closest"):
        flat, lengths = column
        cells = flat.reshape(-1, 2)
        ends = np.cumsum(lengths).tolist()
        column = [cells[end - length : end] if length else None for end, length in zip(ends, lengths, strict=True)]
    elif field == "next":
        column = column[:, np.newaxis] >> (_EIGHT_MOVES if has_diagonals else _FOUR_MOVES) & 1
    elif field == "ways":
        # `int` refuses a string of many digits.
        column = [int(Decimal(digits)) for digits in column]
    if isinstance(found, list):
        for index, item in zip(group.indices().tolist(), column, strict=True):
            found[index] = item
    else:
        found[group.records] = column


class Trips:
    def __init__(
        self,
        walls: Any,
        starts: Any,
        goals: Any,
        *,
        costs: Any,
        doors: Any,
        shape: Any,
        rules: Rules,
        invalid: object = None,
        needs_starts: bool = True,
    ) -> None:
        faults = Faults(invalid)
        strings = (
            None
            if walls is None or isinstance(walls, Mazes)
            else parsed(walls, shape, (starts is not None or not needs_starts, goals is not None), faults)
        )
        if strings is not None:
            walls, is_single = strings
            if is_single:
                starts = walls.starts[0] if starts is None else starts
                goals = walls.goals[0] if goals is None else goals
                doors = walls.doors[0] if doors is None and walls.doors is not None else doors
                walls = walls.walls[0]
        elif shape is not None:
            walls, costs = (
                None if flat is None else _unflattened(name, flat, pair("shape", shape), faults)
                for name, flat in (("walls", walls), ("costs", costs))
            )
        if isinstance(walls, Mazes):
            starts = walls.starts if starts is None else starts
            goals = walls.goals if goals is None else goals
            costs = walls.costs if costs is None else costs
            doors = walls.doors if doors is None else doors
            walls = walls.walls
        self.grids = Grids(walls, costs, doors, rules._replace(unit=whole("unit", rules.unit, 1)), faults)
        self.starts = None if starts is None or not needs_starts else places("starts", starts, faults)
        self.masks = self._masks(goals) if is_mask(goals) else None
        self.goals = None if goals is None or self.masks is not None else places("goals", goals, faults)
        self.has_own_masks = self.masks is not None and (isinstance(self.masks, list) or self.masks.ndim == 3)
        ends = {"starts": self.starts, "goals": self.goals}
        each = {name: cells for name, cells in ends.items() if cells is not None and cells.ndim == 2}
        count = self.grids.count(**each, masks=self.masks if self.has_own_masks else None)
        self.is_single = count is None
        self.count = 1 if count is None else count

    def _masks(self, goals: Any) -> Any:
        masks: Any
        if self.grids.size is None:
            masks = [numbers("goals", mask) for mask in goals]
            fits = [(mask.shape, mask.dtype) for mask in masks] == [(maze.shape, bool) for maze in self.grids.layers]
        else:
            masks = numbers("goals", goals)
            fits = masks.ndim <= 3 and masks.shape[-2:] == self.grids.size
        if not fits:
            raise ValueError("goals as a mask must be bool, and shaped like walls")
        return masks

    def starts_of(self, group: Group) -> NDArray[np.int64]:
        return group.cells("starts", self.starts, (0, 0))

    def goals_of(self, group: Group) -> Any:
        """Cells, or the bytes of masks."""
        if self.masks is None:
            # A wide walker is named by its top left cell.
            corner = np.maximum(np.subtract(group.size, min(self.grids.rules.unit, max(group.size))), 0)
            return group.cells("goals", self.goals, (corner[0], corner[1]))
        own = taken(self.masks, group.indices()) if self.has_own_masks else self.masks
        return np.ascontiguousarray(own).view(np.uint8).reshape(-1)

    def finished(self, found: Any) -> Any:
        self.grids.faults.settle(found)
        return found[0] if self.is_single else found

    def answers(self, field: str, threads: int | None, notation: str = "letters") -> Any:
        """The field "distance", "path", "moves", "next" or "ways" of each trip."""
        if notation == "tiles":
            raise ValueError("a maze has no tiles; notation is 'letters', 'counts' or 'words'")
        has_diagonals = self.grids.rules.metric != "four"
        found: Any = [None] * self.count
        if field in ("distance", "next"):
            found = (
                np.empty(self.count, self.grids.dtype)
                if field == "distance"
                else np.empty((self.count, 8 if has_diagonals else 4), bool)
            )
        for group in self.grids.groups(self.count):
            engine: _core.Batch | _core.Router = group.batch
            if self.grids.is_one_map and self.count > 1:
                engine = group.batch.router(None)
            ends = self.starts_of(group), self.goals_of(group)
            if field == "distance" and self.masks is None:
                out = found[group.records]
                engine.distances(*ends, out, thread_count(threads))
                found[group.records] = out
            else:
                column = engine.routes(*ends, group.count, field, spelling(notation=notation), thread_count(threads))
                joined_field(found, group, field, column, has_diagonals)
        return found

    def spread(self, wants_flows: bool, limit: float | None, threads: int | None) -> Any:
        """Each record's field of distances, or of first moves."""
        if limit is not None and not limit >= 0:
            raise ValueError(f"limit must be a number from 0 up, not {limit!r}")
        size = self.grids.size
        dtype = np.int8 if wants_flows else self.grids.dtype
        found: Any = [None] * self.count if size is None else np.empty((self.count, *size), dtype)
        for group in self.grids.groups(self.count):
            out = np.empty((group.count, *group.size), dtype) if size is None else found[group.records]
            (group.batch.flows if wants_flows else group.batch.fields)(
                self.goals_of(group), out.reshape(-1), thread_count(threads)
            )
            if limit is not None:
                out[out > limit] = -1
            if size is None:
                joined_field(found, group, "field", out, False)
        return self.finished(found)

    def judged(self, answers: Any, scores: bool, path_symbol: str, threads: int | None) -> Verdicts:
        if self.masks is not None:
            raise ValueError("goals must be cells here, and no mask")
        if self.is_single:
            count = (
                count_answers(answers)
                if scores
                else many_answers(answers, has_diagonals=self.grids.rules.metric != "four")
            )
            self.is_single = count is None
            self.count = 1 if count is None else count
        claims = texts(answers, self.count, self.is_single)
        verdicts = Verdicts(self.count, self.grids.dtype, self.is_single)
        spelt = spelling(path_symbol=path_symbol)
        for group in self.grids.groups(self.count):
            ends = self.starts_of(group), self.goals_of(group)
            verdicts.add(
                group.records,
                group.batch.judge(*ends, native(claims, group.records), scores, spelt, thread_count(threads)),
            )
        return verdicts


def _unflattened(name: str, value: Any, shape: tuple[int, int], faults: Faults) -> NDArray[Any]:
    array = records(name, value, faults)
    if array.shape[-2:] == shape and array.ndim > 1 and array.shape[-1] != shape[0] * shape[1]:
        return array
    if array.ndim not in (1, 2) or array.shape[-1] != shape[0] * shape[1]:
        raise ValueError(f"{name} has the shape {array.shape}, and so no mazes of the shape {shape}")
    return array.reshape(*array.shape[:-1], *shape)
