"""Pictures of one record."""

from os import PathLike

from . import _core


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
