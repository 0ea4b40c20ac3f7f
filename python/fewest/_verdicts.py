"""Answers on their way to be judged, and the verdicts on their way back."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core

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


def _is_missing(value: Any) -> bool:
    """Whether it is `None`, NaN, or the mark of pandas or of a masked array for a missing value."""
    is_nan = isinstance(value, float | np.floating) and value != value
    return bool(value is None or is_nan or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"))


def _reply(messages: list[Any]) -> str:
    """The text of the last chat message from the assistant."""
    for message in reversed(messages):
        if isinstance(message, Mapping) and message.get("role", message.get("from")) in ("assistant", "gpt", "model"):
            content = message.get("content", message.get("value"))
            parts = _items(content)
            texts = [part.get("text") for part in parts or () if isinstance(part, Mapping)]
            return (
                _text(content, "null") if parts is None else "\n".join(text for text in texts if isinstance(text, str))
            )
    # The library says why a list of objects is no answer.
    return "[{}]"


def _text(answer: Any, missing: str = "-1") -> str:
    if isinstance(answer, str):
        return answer
    if isinstance(answer, bytes):
        return answer.decode(errors="replace")
    if _is_missing(answer):
        return missing
    if hasattr(answer, "as_py"):
        return _text(answer.as_py(), missing)
    items = [answer] if isinstance(answer, Mapping) else _items(answer)
    if items is not None:
        return _reply(items) if _is_chat(items) else f"[{', '.join(_text(item, missing) for item in items)}]"
    if hasattr(answer, "__array__"):
        answer = np.asarray(answer).item()
    return str(int(answer) if isinstance(answer, float) and answer.is_integer() else answer)


def _items(value: Any) -> list[Any] | None:
    """The items of a sequence, an array or a column; `None` for anything else."""
    for method in ("to_pylist", "to_list"):
        if hasattr(value, method):
            return list(getattr(value, method)())
    if hasattr(value, "__array__"):
        array = np.asanyarray(value)
        return list(array.tolist()) if array.ndim else None
    return list(value) if isinstance(value, Sequence) and not isinstance(value, str | bytes) else None


def _is_chat(items: list[Any]) -> bool:
    return bool(items) and isinstance(items[0], Mapping)


def _is_one_answer(answer: Any, items: list[Any], has_diagonals: bool) -> bool:
    """Whether the items are the moves of one solution, the cells of one path, or a distance with either."""

    def is_move(item: Any) -> bool:
        return isinstance(item, str) and bool(_MOVE.fullmatch(item) or (has_diagonals and _DIAGONAL.fullmatch(item)))

    def is_cell(item: Any) -> bool:
        return not isinstance(item, int | float) and bool(_CELL.fullmatch(_text(item)))

    is_pair = isinstance(answer, tuple) and len(items) == 2 and sum(isinstance(item, Real) for item in items) == 1
    return (is_pair and not any(map(_is_missing, items))) or all(map(is_move, items)) or all(map(is_cell, items))


def _texts(answers: Any, missing: str, is_one: Callable[[list[Any]], bool]) -> Callable[[int | None], Any]:
    """What the native module calls with the number of records, or with `None` for one alone.

    That returns the answers as the command would read them, whether there is one alone, and `missing`. `is_one` tells
    whether the items that one record is given make one answer together.
    """

    def texts(count: int | None) -> tuple[Any, bool, str]:
        if count is not None and _core.is_text_column(answers):
            return answers, False, missing
        items = _items(answers)
        if count is None and (items is None or is_one(items)):
            return [_text(answers, missing)], True, missing
        if items is None and (isinstance(answers, str | bytes) or not hasattr(answers, "__len__")):
            raise ValueError(f"there must be one answer for each of the {count} records")
        return (
            [each if type(each) is str else _text(each, missing) for each in (answers if items is None else items)],
            False,
            missing,
        )

    return texts


def _columns(verdicts: NDArray[np.uint8], numbers: NDArray[np.float64], dtype: str) -> list[NDArray[Any]]:
    """The fields of `Scores`, less the reason."""
    distance, length, legal, remaining = numbers.T
    wide = np.result_type(dtype, np.int32)
    # An answer such as R9999999999 is longer than the type.
    length = length if wide.kind == "f" else np.minimum(length, np.iinfo(np.int32).max if wide == np.int32 else 2.0**62)
    names = np.array(_VERDICTS).take(verdicts)
    return [names, distance.astype(dtype), length.astype(wide), legal.astype(np.int64), remaining.astype(dtype)]


def checking(answers: Any, *, has_diagonals: bool = False, are_tiles: bool = False) -> dict[str, Any]:
    """What the native `check` needs besides the user's arguments."""

    def is_one(items: list[Any]) -> bool:
        is_tiles = are_tiles and all(isinstance(item, Real) for item in items)
        return is_tiles or _is_chat(items) or _is_one_answer(answers, items, has_diagonals)

    def wrap(verdicts: Any, numbers: Any, _reasons: Any, dtype: str, is_single: bool) -> "Checked[Any, Any]":
        verdict, distance, length, *_ = (each[0] if is_single else each for each in _columns(verdicts, numbers, dtype))
        return Checked(verdict, length, distance)

    return {"texts": _texts(answers, "-1", is_one), "wrap": wrap}


def scoring(answers: Any) -> dict[str, Any]:
    """The same for `score`."""

    def wrap(verdicts: Any, numbers: Any, reasons: Any, dtype: str, is_single: bool) -> Scores[Any, Any]:
        columns = [*_columns(verdicts, numbers, dtype), np.array(reasons, object)]
        return Scores(*(column[0] if is_single else column for column in columns))

    return {"texts": _texts(answers, "null", _is_chat), "wrap": wrap}


def playing(moves: Any) -> dict[str, Any]:
    """The same for `play`."""
    return {"texts": _texts(moves, "", lambda _: True)}
