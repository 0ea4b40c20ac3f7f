"""Mazes as users hold them, as arrays."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import is_missing, narrowed, numbers, pair
from ._arrow import column_of
from ._columns import RaggedError, dense
from ._faults import Faults, or_none, records
from ._report import warn
from ._texts import native, strings_of, why_bad

# One maze, a stack of them, or a list of mazes whose sizes differ.
Layers: TypeAlias = NDArray[Any] | list[NDArray[Any]]


class _Items(NamedTuple):
    walls: Any
    starts: NDArray[np.int64]
    goals: NDArray[np.int64]
    costs: Any = None


class Mazes(_Items):
    """Mazes with their ends. Every function that takes `walls` takes this in its place.

    `walls` is `bool (N, rows, cols)`, or a list of arrays if the sizes differ. `starts` and `goals` are
    `(N, 2)`. `costs` is shaped like `walls`, or is `None`. Thin walls are in the attribute `doors`.
    """

    doors: Any = None

    def _replace(self, /, **items: Any) -> "Mazes":
        return with_doors(Mazes(**(self._asdict() | items)), self.doors)


def with_doors(mazes: Mazes, doors: Any) -> Mazes:
    mazes.doors = doors
    return mazes


def mazes_of(columns: tuple[NDArray[Any], NDArray[Any], NDArray[Any]], size: tuple[int, int], has_costs: bool) -> Mazes:
    """From the native module's columns. `size` is for when there are none."""
    cells, facts, doors = columns
    sizes, starts, goals = (np.ascontiguousarray(column) for column in np.hsplit(facts.reshape(-1, 6), 3))
    if (sizes == sizes[:1]).all():
        costs = cells.reshape(-1, *(sizes[0] if len(sizes) else size))
        mazes = Mazes(costs == 0, starts, goals, costs if has_costs else None)
        return with_doors(mazes, doors.view(bool).reshape(-1, 2, *costs.shape[1:]) if doors.size else None)
    ends = sizes.prod(axis=1).cumsum()[:-1]
    each = [part.reshape(size) for part, size in zip(np.split(cells, ends), sizes, strict=True)]
    mazes = Mazes([costs == 0 for costs in each], starts, goals, each if has_costs else None)
    parts = zip(np.split(doors.view(bool), 2 * ends), sizes, strict=True)
    return with_doors(mazes, [part.reshape(2, *size) for part, size in parts] if doors.size else None)


def parsed(walls: Any, shape: Any, has_ends: tuple[bool, bool], faults: Faults) -> tuple[Mazes, bool] | None:
    """The mazes that strings are, and whether they are one maze alone. `None` if `walls` is no strings."""
    texts = [walls] if isinstance(walls, str) else strings_of(walls)
    if texts is None:
        return None
    is_single = isinstance(walls, str)
    if isinstance(walls, list | tuple) and isinstance(texts, list) and shape is None:
        has_rows = any("\n" in text or "/" in text for text in texts)
        each_has_start = len(texts) > 1 and all("S" in text for text in texts if text)
        if is_single := not has_rows and not each_has_start:
            texts = ["\n".join(texts) + "\n\n"]
    columns, bad, why = _core.parse_mazes(native(texts), None if shape is None else pair("shape", shape), has_ends)
    mazes = mazes_of(columns, (1, 1), has_costs=False)
    if not bad:
        return mazes, is_single
    faults.report(bad, f"walls{'' if is_single else f'[{bad[0]}]'}: {why_bad(texts, bad[0], why)}")
    if len(bad) == len(texts):
        return Mazes(np.zeros((len(bad), 1, 1), bool), *np.zeros((2, len(bad), 2), np.int64)), is_single
    # A good maze stands in for each bad one.
    places = np.maximum(np.cumsum(np.isin(np.arange(len(texts)), bad, invert=True)) - 1, 0)
    return with_doors(Mazes(*(taken(item, places) for item in mazes)), taken(mazes.doors, places)), is_single


def taken(items: Any, places: NDArray[np.intp]) -> Any:
    return None if items is None else [items[place] for place in places] if isinstance(items, list) else items[places]


def places(name: str, value: Any, faults: Faults) -> NDArray[np.int64]:
    """One `(row, col)`, or `(N, 2)`."""
    array = records(name, value, faults)
    array = array.reshape(0, 2) if array.shape == (0,) else array
    if array.ndim not in (1, 2) or array.shape[-1] != 2 or array.dtype == bool:
        raise ValueError(f"{name} must be one (row, col) or (N, 2) numbers, not {array.dtype} {array.shape}")
    narrow, changed = narrowed(array.reshape(-1, 2), np.int64)
    if changed:
        own = faults if array.ndim == 2 else Faults()
        own.report(
            np.flatnonzero((narrow != array).any(axis=1)), f"{name}[{changed[0]}]: {changed[1]} is no row or column"
        )
    return narrow.reshape(array.shape)


def _each(name: str, items: Any, depth: int, faults: Faults) -> Layers:
    """A list of mazes that each have `depth` axes."""
    each = []
    for index, item in enumerate(items):
        array = or_none(name, item) if faults.is_lenient else numbers(f"{name}[{index}]", item)
        if array is None or array.ndim != depth or (faults.is_lenient and array.size == 0):
            faults.report([index], f"{name}[{index}] must be (rows, cols), not {np.shape(item)}")
            array = None
        each.append(array)
    stand_in = next((array for array in each if array is not None), np.ones((2, 1, 1)[-depth:], bool))
    arrays = [stand_in if array is None else array for array in each]
    return arrays if len({array.shape for array in arrays}) > 1 else np.stack(arrays)


def layers(name: str, value: Any, faults: Faults, depth: int = 2) -> Layers:
    """`depth` is the number of axes of one maze."""
    is_column = True
    if (column := column_of(value)) is not None:
        try:
            dense(column)
            value = records(name, column, faults)
        except (RaggedError, TypeError):
            value = column.tolist()
    elif not isinstance(value, list | tuple) and np.asarray(value).dtype == object and np.ndim(value) == 1:
        value = list(np.asarray(value))
    else:
        is_column = False
    if isinstance(value, list | tuple):
        first = next(
            (array for item in value if not is_missing(item) and (array := or_none(name, item)) is not None), None
        )
        if first is not None and first.ndim == depth:
            return _each(name, value, depth, faults)
    array = numbers(name, value)
    if array.shape == (0,):
        return array.reshape(0, *(2, 1, 1)[-depth:])
    if array.ndim not in (depth, depth + 1):
        axes = "2, rows, cols" if depth == 3 else "rows, cols"
        raise ValueError(f"{name} must be ({axes}) or (N, {axes}), not {array.shape}")
    if is_column and array.ndim == 2:
        warn(
            f"each row of {name} is a flat list, so the column is read as one maze; "
            "if each is a maze, give shape=(rows, cols)"
        )
    return array
