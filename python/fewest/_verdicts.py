"""Answers on their way to be judged, and the verdicts on their way back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._arguments import is_missing
from ._arrow import column_of
from ._columns import Texts
from ._texts import Strings, filled

# One item of a solution or of a path that is given as a list.
_MOVE = re.compile(r"\s*(down|left|right|up|[dlru←-↓↖-↙])\s*\d*\s*", re.IGNORECASE)
_DIAGONAL = re.compile(r"[du][lr]", re.IGNORECASE)
_CELL = re.compile(r"\W*\d+\W+\d+\W*")


_VERDICTS = ("ok", "wrong", "illegal", "unfinished", "longer", "unreadable", "unknown")

Words = TypeVar("Words", covariant=True)
Lengths = TypeVar("Lengths", covariant=True)

if TYPE_CHECKING:

    class Checked(NamedTuple, Generic[Words, Lengths]):
        verdict: Words
        length: Lengths
        distance: Lengths

else:
    # Python 3.10 has no generic named tuples.
    class Checked(NamedTuple):
        """What answers are worth: an array for each field, or single values for one record.

        `verdict` is "ok", "wrong", "illegal", "unfinished", "longer", "unreadable" or "unknown". `length` is
        that of the answer's moves, or -1 if it has none. `distance` is the fewest: -1 for no way, and -2
        where the search reached the time limit.

        >>> from fewest import puzzle
        >>> print(*puzzle.check("123x46758", "udrdr"))
        longer 5 3
        """

        verdict: Any
        length: Any
        distance: Any


@dataclass(frozen=True)
class Scores(Generic[Words, Lengths]):
    """The fields of `Checked`, and part credit: an array for each field, or single values for one answer.

    `legal` is how many moves were made before the first illegal one, or all. `remaining` is the distance from
    where those end: -1 for no way, and -2 where the search reached the time limit. `reason` is why it is not ok.

    >>> from fewest import puzzle
    >>> puzzle.score("123x46758", ["R3"]).reason[0]
    'move 3 (r) leaves the board'
    """

    verdict: Words
    distance: Lengths
    length: Lengths
    legal: Lengths
    remaining: Lengths
    reason: Words


def spelling(tile_moves: bool = False, notation: str = "letters", path_symbol: str = "o") -> tuple[bool, str, str]:
    if not isinstance(path_symbol, str) or len(path_symbol) != 1:
        raise ValueError(f"path_symbol must be one character, not {path_symbol!r}")
    return bool(tile_moves), notation, path_symbol


def _text(answer: Any, missing: str = "-1") -> str:
    if isinstance(answer, str):
        return answer
    if isinstance(answer, bytes):
        return answer.decode(errors="replace")
    if is_missing(answer):
        return missing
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


def many_answers(answers: Any, *, has_diagonals: bool, are_tiles: bool = False) -> int | None:
    """How many answers one record is given, unless it is given one alone."""
    items = _items(answers)
    if are_tiles and items is not None and all(isinstance(item, Real) for item in items):
        return None
    return None if items is None or _is_one_answer(answers, items, has_diagonals) else len(items)


def count_answers(answers: Any) -> int | None:
    """The same where each item of a sequence is an answer."""
    column = column_of(answers)
    items = _items(answers) if column is None else column
    return None if items is None else len(items)


def texts(answers: Any, count: int, is_single: bool, missing: str = "-1") -> Strings:
    """Each answer as the command would read it."""
    if is_single:
        return [_text(answers, missing)]
    if isinstance(column := column_of(answers), Texts) and len(column) == count:
        return filled(column, missing)
    items = _items(answers)
    if items is None and hasattr(answers, "__len__") and not isinstance(answers, str):
        items = list(answers)
    if items is None or len(items) != count:
        raise ValueError(f"answers must hold one answer for each of the {count} records")
    return [answer if type(answer) is str else _text(answer, missing) for answer in items]


class Verdicts:
    """The columns of the native module, gathered part by part."""

    def __init__(self, count: int, dtype: type[np.number[Any]], is_single: bool) -> None:
        self.dtype = dtype
        self.is_single = is_single
        self.columns = [np.empty(count, kind) for kind in (np.uint8, float, float, np.int64, float, object)]

    def add(self, rows: slice | NDArray[np.intp], columns: Sequence[Any]) -> None:
        for column, part in zip(self.columns, columns, strict=True):
            if len(part):
                column[rows] = part

    def checked(self) -> "Checked[Any, Any]":
        return Checked(*self._finished(self._verdicts(), self._lengths(), self.columns[1].astype(self.dtype)))

    def scores(self) -> Scores[Any, Any]:
        _, distance, _, legal, remaining, reason = self.columns
        columns = distance.astype(self.dtype), self._lengths(), legal, remaining.astype(self.dtype), reason
        return Scores(*self._finished(self._verdicts(), *columns))

    def _verdicts(self) -> NDArray[np.str_]:
        return np.array(_VERDICTS).take(self.columns[0])

    def _lengths(self) -> NDArray[Any]:
        dtype = np.result_type(self.dtype, np.int32)
        # An answer such as R9999999999 is longer than the type.
        return np.minimum(self.columns[2], np.iinfo(np.int32).max if dtype == np.int32 else 2.0**62).astype(dtype)

    def _finished(self, *columns: NDArray[Any]) -> list[Any]:
        return [column[0] if self.is_single else column for column in columns]
