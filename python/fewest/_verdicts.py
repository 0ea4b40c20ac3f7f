"""Answers on their way to be judged, and the verdicts on their way back."""

import re
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ._arguments import is_missing
from ._arrow import column_of

# One item of a solution or of a path that is given as a list.
_MOVE = re.compile(r"\s*(down|left|right|up|[dlru←-↓↖-↙])\s*\d*\s*", re.IGNORECASE)
_DIAGONAL = re.compile(r"[du][lr]", re.IGNORECASE)
_CELL = re.compile(r"\W*\d+\W+\d+\W*")


class Checked(NamedTuple):
    """What answers are worth: an array for each field, or single values for one record.

    `verdict` is "ok", "wrong", "illegal", "unfinished", "longer", "unreadable" or "unknown". `length` is
    that of the answer's moves, or -1 if it has none. `distance` is the fewest: -1 for no way, and -2
    where the search reached the time limit.
    """

    verdict: Any
    length: Any
    distance: Any


def _text(answer: Any) -> str:
    if isinstance(answer, str):
        return answer
    if isinstance(answer, bytes):
        return answer.decode(errors="replace")
    if is_missing(answer):
        return "-1"
    if hasattr(answer, "as_py"):
        return _text(answer.as_py())
    if (items := _items(answer)) is not None:
        return f"[{', '.join(map(_text, items))}]"
    if hasattr(answer, "__array__"):
        answer = np.asarray(answer).item()
    return str(int(answer) if isinstance(answer, float) and answer.is_integer() else answer)


def _items(value: Any) -> list[Any] | None:
    """The items of a sequence, an array or a column; `None` for anything else."""
    if isinstance(value, list | tuple):
        return list(value)
    if (column := column_of(value)) is not None:
        return column.tolist()
    if hasattr(value, "__array__"):
        array = np.asanyarray(value)
        return list(array.tolist()) if array.ndim else None
    return list(value) if isinstance(value, Sequence) and not isinstance(value, str | bytes) else None


def _is_one_answer(answer: Any, items: list[Any], has_diagonals: bool) -> bool:
    """Whether the items are the moves of one solution, the cells of one path, or a distance with either."""

    def is_move(item: Any) -> bool:
        return isinstance(item, str) and bool(_MOVE.fullmatch(item) or (has_diagonals and _DIAGONAL.fullmatch(item)))

    def is_cell(item: Any) -> bool:
        return not isinstance(item, int | float) and bool(_CELL.fullmatch(_text(item)))

    is_pair = isinstance(answer, tuple) and len(items) == 2 and sum(isinstance(item, Real) for item in items) == 1
    return (is_pair and not any(map(is_missing, items))) or all(map(is_move, items)) or all(map(is_cell, items))


def many_answers(answers: Any, *, has_diagonals: bool) -> int | None:
    """How many answers one record is given, unless it is given one alone."""
    items = _items(answers)
    return None if items is None or _is_one_answer(answers, items, has_diagonals) else len(items)


def texts(answers: Any, count: int, is_single: bool) -> list[str]:
    """Each answer as the command would read it."""
    if is_single:
        return [_text(answers)]
    items = _items(answers)
    if items is None and hasattr(answers, "__len__") and not isinstance(answers, str):
        items = list(answers)
    if items is None or len(items) != count:
        raise ValueError(f"answers must hold one answer for each of the {count} records")
    return [_text(answer) for answer in items]


def checked(verdicts: Sequence[tuple[str, float, float]], dtype: type[np.number[Any]]) -> Checked:
    return Checked(
        np.array([verdict for verdict, _, _ in verdicts], dtype=str),
        np.array([length for _, length, _ in verdicts]).astype(
            np.result_type(dtype, np.int32)
        ),
        np.array([distance for _, _, distance in verdicts]).astype(dtype),
    )
