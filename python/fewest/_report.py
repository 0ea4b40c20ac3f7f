"""What the package tells its user besides answers. The native module calls these functions."""

import sys
import warnings
from types import FrameType
from typing import Any

_LINE_WIDTH = 72


class Note(UserWarning):
    """A remark on the input or the work, such as a title that was skipped or a table that would help.

    >>> import warnings, fewest
    >>> with warnings.catch_warnings():
    ...     warnings.simplefilter("ignore", fewest.Note)
    """


class TimeLimitError(TimeoutError):
    """Some boards reached the time limit.

    `indices` are theirs. `answers` is what the call would have returned, with -2 as their distance.

    >>> from fewest import TimeLimitError, puzzle
    >>> try:
    ...     puzzle.distances(puzzle.generate(1, (6, 6), seed=1), time_limit=0.01)
    ... except TimeLimitError as error:
    ...     print(error.indices, error.answers)
    [0] [-2]
    """

    answers: Any
    indices: list[int]


def time_limit_error(answers: Any, indices: list[int], count: int) -> TimeLimitError:
    error = TimeLimitError(
        f"{len(indices)} of {count} boards reached the time limit, first boards[{indices[0]}]; "
        "raise time_limit=, give unknown=, or use puzzle.bounds"
    )
    error.answers = answers
    error.indices = indices
    return error


def _own_frames() -> list[FrameType]:
    """The calls within the package that lead here. The last is the one that the user made."""
    frames = []
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frames.append(frame)
        frame = frame.f_back
    return frames


def warn(text: str) -> None:
    """Warns at the line that called into the package."""
    warnings.warn(text, Note, stacklevel=len(_own_frames()) + 1)


def show(task: str, done: int, total: int | None) -> None:
    _rewrite(f"fewest: {task}: " + (f"{done / total:.0%}" if total else f"{done:,}"))


def clear() -> None:
    _rewrite("")


def _rewrite(line: str) -> None:
    if sys.stderr is not None and (sys.stderr.isatty() or type(sys.stderr).__module__.startswith("ipykernel")):
        print(f"\r{line:{_LINE_WIDTH}}", end="\r", file=sys.stderr, flush=True)
