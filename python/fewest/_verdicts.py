"""Answers on their way to be judged, and the verdicts on their way back."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np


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
    if answer is None:
        return "-1"
    plain = np.asarray(answer, dtype=object).tolist()
    return str(int(plain) if isinstance(plain, float) and plain.is_integer() else plain)


def texts(answers: Any, count: int, is_single: bool) -> list[str]:
    """Each answer as the command would read it."""
    if is_single:
        return [_text(answers)]
    if isinstance(answers, str) or not hasattr(answers, "__len__") or len(answers) != count:
        raise ValueError(f"answers must hold one answer for each of the {count} records")
    return [_text(answer) for answer in (answers.to_pylist() if hasattr(answers, "to_pylist") else answers)]


def checked(verdicts: Sequence[tuple[str, float | None, float | None]], dtype: type[np.number[Any]]) -> Checked:
    return Checked(
        np.array([verdict for verdict, _, _ in verdicts], dtype=str),
        np.array([-1 if length is None else length for _, length, _ in verdicts]).astype(
            np.result_type(dtype, np.int32)
        ),
        np.array([-1 if distance is None else distance for _, _, distance in verdicts]).astype(dtype),
    )
