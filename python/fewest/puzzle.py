"""Sliding-tile puzzles from 2x2 to 16x16.

`boards` is `(N, cells)` or `(N, rows, cols)` with 0 as the blank, nested lists, or a sequence of strings.
One board in gives one answer out. `goal` is "last", "first", "snail", one board, or a board for each.
`shape` is needed for flat boards that are not square. `time_limit` is in seconds for each board.
"""

from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import pair, sampling, thread_count, whole
from ._boards import INVALID, UNKNOWN, Job, goal_text, solver_for
from ._report import TimeLimitError
from ._verdicts import Checked, checked, many_answers, texts

__all__ = ["bounds", "build_table", "check", "distances", "generate", "next_moves", "read", "solutions"]

_LAST = "last"
_TIME_LIMIT = 60.0
# Boards of more cells may be searched, so they are all checked before any is.
_LOOKED_UP_CELLS = 10
# By distance, with -1 last. Making a NumPy scalar takes longer than solving a board.
_SMALL_DISTANCES = tuple(np.array([*range(32), -1], dtype=np.int16))
# Row `bits` has the moves in that set.
_MOVE_SETS = (np.arange(16)[:, np.newaxis] >> np.arange(4) & 1).astype(bool)


class Bounds(NamedTuple):
    """Proven lower bounds, the lengths of the solutions, and those. Unsolvable boards have -1, -1 and `None`."""

    lower: Any
    upper: Any
    solutions: Any


def _job(boards: Any, goal: Any, shape: Any, time_limit: float | None) -> Job:
    job = Job(boards, goal, shape, time_limit)
    if job.shape[0] * job.shape[1] > _LOOKED_UP_CELLS:
        job.validate_all()
    return job


def _settle(job: Job, found: NDArray[np.int16], answers: Any, unknown: Any) -> Any:
    """The answers, unless a board was invalid or reached the time limit."""
    least = found.min(initial=0)
    if least == INVALID:
        job.validate(int(found.argmin()))
        raise ValueError("boards changed while they were read")
    if least == UNKNOWN:
        indices = np.flatnonzero(found == UNKNOWN).tolist()
        if unknown is None:
            error = TimeLimitError(
                f"{len(indices)} of {job.count} boards reached the time limit, first boards[{indices[0]}]; "
                "raise time_limit=, give unknown=, or use puzzle.bounds"
            )
            error.answers, error.indices = answers[0] if job.boards.is_single else answers, indices
            raise error
        for index in indices:
            answers[index] = unknown
    return answers[0] if job.boards.is_single else answers


def _solve(job: Job, field: str, threads: int | None) -> tuple[NDArray[np.int16], NDArray[np.bool_], list[str | None]]:
    found, first = np.empty(job.count, np.int16), np.empty((job.count if field == "next" else 0, 4), bool)
    moves: list[str | None] = []
    for part in job.parts():
        found[part], sets, spelt = job.solver.solve(*job.flat(part), field, thread_count(threads))
        first[part] = _MOVE_SETS.take(sets, axis=0)
        moves += spelt
    return found, first, moves


def distances(
    boards: Any,
    *,
    goal: Any = _LAST,
    shape: tuple[int, int] | None = None,
    time_limit: float | None = _TIME_LIMIT,
    unknown: int | None = None,
    threads: int | None = None,
) -> Any:
    """The fewest moves of each board as `int16`, or -1 if it is unsolvable.

    A board that reaches the time limit raises `fewest.TimeLimitError`, or gets the number `unknown`.

    >>> distances([[2, 3, 4, 1, 5, 0, 7, 6, 8], [2, 1, 3, 4, 5, 6, 7, 8, 0]])
    array([19, -1], dtype=int16)
    """
    is_default = goal is _LAST and time_limit is _TIME_LIMIT and shape is None and unknown is None

    if is_default and threads is None and (distance := _core.small_distance(boards)) is not None:
        return _SMALL_DISTANCES[distance]
    unknown = None if unknown is None else whole("unknown", unknown, -(2**15), 2**15 - 1)
    job = _job(boards, goal, shape, time_limit)
    tiles, found = job.boards.tiles, np.empty(job.count, np.int16)
    if job.goals:
        found = _solve(job, "distance", threads)[0]
    elif tiles.flags.c_contiguous and tiles.flags.aligned and tiles.dtype.isnative and tiles.dtype.char not in "eg":
        job.solver.distances(tiles.reshape(-1), found, thread_count(threads))
    else:
        for part in job.parts():
            job.solver.distances(job.boards.flat(part), found[part], thread_count(threads))
    return _settle(job, found, found, unknown)


def next_moves(
    boards: Any,
    *,
    goal: Any = _LAST,
    shape: tuple[int, int] | None = None,
    time_limit: float | None = _TIME_LIMIT,
    unknown: int | None = None,
    threads: int | None = None,
) -> Any:
    """For each board, whether down, left, right and up of the blank begin a shortest solution: `bool (N, 4)`.

    None does on a solved or unsolvable board, nor, if `unknown` is given, on one that reaches the time limit.

    >>> next_moves("123x46758")
    array([False, False,  True, False])
    """
    job = _job(boards, goal, shape, time_limit)
    found, first, _ = _solve(job, "next", threads)
    return _settle(job, found, first, None if unknown is None else False)


def solutions(
    boards: Any,
    *,
    goal: Any = _LAST,
    shape: tuple[int, int] | None = None,
    time_limit: float | None = _TIME_LIMIT,
    unknown: int | str | None = None,
    threads: int | None = None,
) -> Any:
    """Each board's alphabetically first shortest solution, as moves of the blank, or `None` if it is unsolvable.

    A board that reaches the time limit raises `fewest.TimeLimitError`, or gets `unknown`.

    >>> solutions(["123x46758", "21345678x"])
    ['rdr', None]
    """
    job = _job(boards, goal, shape, time_limit)
    found, _, moves = _solve(job, "moves", threads)
    return _settle(job, found, moves, unknown)


def bounds(
    boards: Any, *, effort: int = 1, goal: Any = _LAST, shape: tuple[int, int] | None = None, threads: int | None = None
) -> Bounds:
    """A proven lower bound and a short legal solution for boards of any size. `effort` multiplies the work.

    >>> bounds(["123x46758", "21345678x"])
    Bounds(lower=array([ 3, -1], dtype=int32), upper=array([ 3, -1], dtype=int32), solutions=['rdr', None])
    """
    job, effort, threads = Job(boards, goal, shape, None), whole("effort", effort, 1, 2**32 - 1), thread_count(threads)
    job.validate_all()
    found: list[tuple[int, str] | None] = []
    if job.goals:
        for index, own in enumerate(job.goals.tiles):
            solver = job.solver_of(goal_text(own, job.shape), None)
            found += solver.bounds(job.boards.flat(slice(index, index + 1)), effort, threads)
    else:
        for part in job.parts():
            found += job.solver.bounds(job.boards.flat(part), effort, threads)
    lower = np.array([each[0] if each else -1 for each in found], np.int32)
    upper = np.array([len(each[1]) if each else -1 for each in found], np.int32)
    moves = [each[1] if each else None for each in found]
    return Bounds(lower[0], upper[0], moves[0]) if job.boards.is_single else Bounds(lower, upper, moves)


def check(
    boards: Any,
    answers: Any,
    *,
    goal: Any = _LAST,
    shape: tuple[int, int] | None = None,
    time_limit: float | None = _TIME_LIMIT,
    threads: int | None = None,
) -> Checked:
    """Judges an answer to each board: a distance, moves, or `None` or -1 for unsolvable.

    One board may have a list of answers; a list of single moves is one. It returns a named tuple of
    `verdict`, `length` (of the answer's moves, else -1) and `distance`.

    >>> check(["123x46758"] * 3, ["rdr", "udrdr", 4]).verdict.tolist()
    ['ok', 'longer', 'wrong']
    """
    job = Job(boards, goal, shape, time_limit)
    job.validate_all()
    if job.boards.is_single and (count := many_answers(answers, has_diagonals=False)) is not None:
        job.repeat(count)
    claims, threads = texts(answers, job.count, job.boards.is_single), thread_count(threads)
    verdicts = [verdict for part in job.parts() for verdict in job.solver.check(*job.flat(part), claims[part], threads)]
    result = checked(verdicts, np.int16)
    
    return Checked(*(column[0] for column in result)) if job.boards.is_single else result


def generate(
    count: int | None = None,
    shape: tuple[int, int] = (3, 3),
    *,
    seed: int | None = None,
    distance: int | tuple[int, int] | range | None = None,
    goal: Any = _LAST,
    per_distance: int | None = None,
    unique: bool = False,
    unsolvable_share: float = 0.0,
    threads: int | None = None,
) -> NDArray[np.uint8]:
    """Random boards as `uint8 (N, rows, cols)`: those that the command gives for the same seed.

    `distance` is one number, or the least and the most. With it, `per_distance` may stand in place of `count`.

    >>> distances(generate(seed=1, distance=(4, 6), per_distance=2))
    array([4, 4, 5, 5, 6, 6], dtype=int16)
    """
    shape = pair("shape", shape)
    settings = sampling(count, seed, distance, per_distance)
    settings.update(shape=shape, goal=goal_text(goal, shape), unique=bool(unique), unsolvable_share=unsolvable_share)
    return _core.generate_boards(settings, thread_count(threads)).reshape(-1, *shape)


def read(
    path: str | PathLike[str],
    *,
    shape: tuple[int, int] | None = None,
    column: str | int | None = None,
    header: str | None = None,
    delimiter: str | None = None,
    blank: str | None = None,
    records: str | None = None,
) -> NDArray[np.uint8]:
    """The boards of any file that the command reads, as `uint8 (N, rows, cols)`. The arguments are its flags.

    >>> _ = Path("boards.csv").write_text("id,state\\n7,123x46758\\n")
    >>> read("boards.csv", column="state").tolist()
    [[[1, 2, 3], [0, 4, 6], [7, 5, 8]]]
    """
    shape, column = None if shape is None else pair("shape", shape), None if column is None else str(column)
    settings: dict[str, object] = dict(shape=shape, column=column, header=header, delimiter=delimiter, blank=blank)
    tiles, found = _core.read_boards(path, settings | {"records": records})
    return tiles.reshape(-1, *(found or shape or (3, 3)))


def build_table(shape: tuple[int, int], *, goal: Any = _LAST, threads: int | None = None) -> Path:
    """Builds the best table for a shape and goal, unless it is there already, and returns its path.

    Of processes on one machine that ask at once, one builds it and the others wait.

    >>> build_table((2, 4)).name
    '2x4-full-blank7.v1.fwt'
    """
    shape = pair("shape", shape)
    path = _core.build_table(shape, goal_text(goal, shape), thread_count(threads))
    if path not in _known_tables:
        # Solvers remember that they found none.
        solver_for.cache_clear()
        _known_tables.add(path)
    return path


_known_tables: set[Path] = set()
