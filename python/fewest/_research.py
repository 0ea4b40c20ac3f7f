"""The functions of `fewest.puzzle` for research on search."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core


@dataclass(frozen=True)
class Searched:
    """What `search` measured: an array for each field, or single values for one board.

    An unsolvable board has its `estimate`, and -1 as its `distance` and `nodes`.

    >>> from fewest import puzzle
    >>> int(puzzle.search("123x46758").nodes)
    6
    """

    distance: Any
    estimate: Any
    nodes: Any
    seconds: Any


def step(
    boards: Any, moves: Any, *, shape: tuple[int, int] | None = None, threads: int | None = None
) -> tuple[NDArray[np.uint8], Any]:
    """Each board after one move, and whether that was legal. Moves 0 to 3 are down, left, right and up.

    An illegal move leaves its board as it was. Flat boards stay flat.

    >>> boards, legal = step([[1, 2, 0, 3], [1, 2, 3, 0]], 2)
    >>> boards.tolist(), legal.tolist()
    ([[1, 2, 3, 0], [1, 2, 3, 0]], [True, False])
    """
    boards, legal = _core.ask_boards("step", locals())
    return boards, legal


def successors(
    boards: Any, *, shape: tuple[int, int] | None = None, threads: int | None = None
) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """The same for all four moves: `(N, 4, ...)` and `(N, 4)`.

    >>> successors(["123x46758"])[1].tolist()
    [[True, False, True, True]]
    """
    boards, legal = _core.ask_boards("successors", locals())
    return boards, legal


def rank(boards: Any, *, shape: tuple[int, int] | None = None, threads: int | None = None) -> Any:
    """Each board's place among all permutations of its cells in lexicographic order, as `int64`; up to 20 cells.

    >>> rank(["x12345678", "87654321x"]).tolist()
    [0, 362879]
    """
    return _core.ask_boards("rank", locals())


def unrank(ranks: Any, shape: tuple[int, int], *, threads: int | None = None) -> NDArray[np.uint8]:
    """The board at each rank, as `uint8 (N, rows, cols)`.

    >>> unrank(23, (2, 2)).tolist()
    [[3, 2], [1, 0]]
    """
    return np.asarray(_core.ask_boards("unrank", locals()))


def table(shape: tuple[int, int], *, goal: Any = "last", threads: int | None = None) -> NDArray[np.int8]:
    """The distance of the board at each rank, or -1; up to 12 cells.

    >>> int(table((3, 3)).max())
    31
    """
    return np.asarray(_core.ask_boards("table", locals()))


def estimates(
    boards: Any, heuristic: str, *, goal: Any = "last", shape: tuple[int, int] | None = None, threads: int | None = None
) -> Any:
    """Each board's lower bound as `int16`: by "misplaced", "manhattan", "linear-conflict" or, for 4x4, "patterns".

    >>> int(estimates("724506831", "manhattan", goal="first"))
    18
    """
    return _core.ask_boards("estimates", locals())


def search(
    boards: Any,
    *,
    heuristic: str = "manhattan",
    order: str = "dlru",
    goal: Any = "last",
    shape: tuple[int, int] | None = None,
    time_limit: float | None = 60.0,
    unknown: int | None = None,
    threads: int | None = None,
) -> Searched:
    """Searches each board on one thread by the textbook's IDA*, which tries the moves in `order`.

    `nodes` is 1 for the start, and every successor generated in every iteration. A board that reaches the time limit
    raises `fewest.TimeLimitError`, or gets `unknown` as its distance and nodes.

    >>> int(search("14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15", order="ulrd", goal="first").nodes)
    546344
    """
    searched: Searched = _core.ask_boards("search", locals() | {"wrap": Searched})
    return searched
