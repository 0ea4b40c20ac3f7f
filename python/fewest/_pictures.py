"""Pictures of one record, and arrays of pixels for many."""

from os import PathLike

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import thread_count, whole

_MOST_SCALE = 256


class Picture:
    """A picture of one record, which a notebook displays.

    >>> from fewest import puzzle
    >>> puzzle.show("123x46758").save("solution.gif")
    """

    def __init__(self, picture: _core.Picture) -> None:
        self._picture = picture

    def save(self, path: str | PathLike[str]) -> None:
        """Writes it as `.svg` or `.png`, or as an animated `.gif`."""
        self._picture.save(path)

    def _repr_png_(self) -> bytes:
        return self._picture.encoded("picture.png")

    def _repr_svg_(self) -> str:
        return self._picture.encoded("picture.svg").decode()


def painted(codes: NDArray[np.uint16], scale: int, tiles: int | None, threads: int | None) -> NDArray[np.uint8]:
    """A square of `scale` pixels a side for each of the `(N, rows, cols)` codes."""
    scale = whole("scale", scale, 1, _MOST_SCALE)
    count, rows, cols = codes.shape
    pixels = np.empty((count, rows * scale, cols * scale, 3), np.uint8)
    _core.paint(codes.reshape(-1), cols, scale, tiles, pixels.reshape(-1), thread_count(threads))
    return pixels
