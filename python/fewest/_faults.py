"""Bad records, which either end a call or are remembered so that they can get the value `invalid`."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import numbers
from ._arrow import column_of
from ._columns import Lists, RaggedError, dense, either


class Faults:
    def __init__(self, invalid: object = None) -> None:
        self.invalid = invalid
        self.is_lenient = invalid is not None
        self.rows = np.zeros(0, np.intp)

    def report(self, rows: ArrayLike, message: str) -> None:
        """`message` is about the first of `rows`."""
        if not self.is_lenient:
            raise ValueError(message)
        self.rows = np.union1d(self.rows, rows).astype(np.intp)

    def settle(self, answers: Any) -> Any:
        """The answers, with `invalid` for each bad record."""
        if isinstance(answers, list):
            for row in self.rows:
                answers[row] = self.invalid
        elif len(self.rows):
            answers[self.rows] = self.invalid
        return answers


def or_none(name: str, item: Any) -> NDArray[Any] | None:
    try:
        return numbers(name, item)
    except ValueError:
        return None


def records(name: str, value: Any, faults: Faults) -> NDArray[Any]:
    """As `numbers`. Where faults are remembered, a row that is missing or unlike the rest holds anything."""
    try:
        return numbers(name, value)
    except ValueError:
        if not faults.is_lenient:
            raise
    column = column_of(value)
    if isinstance(column, Lists):
        lengths = column.ends - column.starts
        usual = np.bincount(lengths if column.nulls is None else lengths[~column.nulls], minlength=1).argmax()
        column = replace(column, nulls=either(column.nulls, lengths != usual))
    if column is not None:
        try:
            array, nulls = dense(column)
            faults.report(np.flatnonzero(() if nulls is None else nulls), "")
            return array
        except (RaggedError, TypeError):
            value = column.tolist()
    rows = [or_none(name, item) for item in value]
    shapes = Counter(row.shape for row in rows if row is not None)
    if not shapes:
        raise ValueError(f"{name} has no record that can be read")
    stand_in = next(row for row in rows if row is not None and row.shape == shapes.most_common(1)[0][0])
    is_good = [row is not None and row.shape == stand_in.shape for row in rows]
    faults.report(np.flatnonzero(np.logical_not(is_good)), "")
    return np.stack([row if row is not None and good else stand_in for row, good in zip(rows, is_good, strict=True)])
