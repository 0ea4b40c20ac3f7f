"""Each cell of a maze as the code of the square that shows it."""

import numpy as np
from numpy.typing import NDArray

from ._trips import Trips

_WALL, _DEAR, _PATH, _START, _GOAL = range(1, 6)
_WALL_BELOW, _WALL_RIGHT, _WALL_ABOVE, _WALL_LEFT = 8, 16, 32, 64


def _thin_walls(doors: NDArray[np.uint8]) -> NDArray[np.uint16]:
    is_shut = doors == 0
    is_shut[:, 0, -1] = is_shut[:, 1, :, -1] = True
    # The outer wall comes round from the other side.
    below, right = is_shut[:, 0], is_shut[:, 1]
    above, left = np.roll(below, 1, axis=1), np.roll(right, 1, axis=2)
    return np.asarray(below * _WALL_BELOW + right * _WALL_RIGHT + above * _WALL_ABOVE + left * _WALL_LEFT, np.uint16)


def codes_of(trips: Trips, has_paths: bool, threads: int | None) -> NDArray[np.uint16]:
    if trips.grids.size is None or trips.masks is not None:
        raise ValueError("images needs mazes of one size, with one goal each")
    codes = np.empty((trips.count, *trips.grids.size), np.uint16)
    paths = trips.answers("path", threads) if has_paths else []
    for group in trips.grids.groups(trips.count):
        cells = group.grids
        rows = group.indices()
        codes[group.records] = cells != 0 if trips.grids.costs is None else (cells == 0) * _WALL + (cells > 1) * _DEAR
        for index in rows if has_paths else ():
            if paths[index] is not None:
                codes[index, paths[index][:, 0], paths[index][:, 1]] = _PATH
        for ends, code in ((trips.starts_of(group), _START), (trips.goals_of(group), _GOAL)):
            place = rows, ends[0::2], ends[1::2]
            codes[place] = np.where(codes[place] == _WALL, _WALL, code)
        if group.doors is not None:
            codes[group.records] += _thin_walls(group.doors)
    return codes
