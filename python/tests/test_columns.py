"""Columns of Arrow, Polars and pandas, and answers as people hold them."""

import gc

import fewest
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest
from fewest import maze, puzzle
from fewest._arrow import column_of
from hypothesis import given
from hypothesis import strategies as st

FAR, NEAR = [2, 3, 4, 1, 5, 0, 7, 6, 8], [1, 2, 3, 0, 4, 6, 7, 5, 8]
MAZES = np.array([[[0, 0, 0], [0, 0, 0]], [[0, 1, 0], [0, 1, 0]], [[0, 1, 1], [0, 0, 0]], [[1, 0, 0], [0, 0, 0]]], "u1")
TEXT, NUMBER = st.none() | st.text(max_size=30), st.none() | st.integers(0, 99)
TYPED = st.one_of(
    st.tuples(st.lists(items, max_size=12), st.just(kind))
    for items, kind in [
        (TEXT, pa.string()),
        (TEXT, pa.large_string()),
        (TEXT, pa.string_view()),
        (TEXT, pa.dictionary(pa.int8(), pa.string())),
        (NUMBER, pa.int16()),
        (st.none() | st.booleans(), pa.bool_()),
        (st.none() | st.lists(NUMBER, min_size=2, max_size=2), pa.list_(pa.int64(), 2)),
        (
            st.none() | st.lists(st.none() | st.lists(NUMBER, max_size=3), max_size=3),
            pa.large_list(pa.list_(pa.uint8())),
        ),
    ]
)


@given(TYPED, st.integers(0, 12), st.integers(0, 12))
def test_a_column_holds_what_arrow_says_however_it_is_cut(typed, skipped, cut):
    items, kind = typed
    array = pa.array(items, kind)[skipped:]
    chunks = pa.chunked_array([array[:cut], pa.array(items[skipped:][cut:], kind)])
    # Some versions of Polars cannot take a slice of fixed-size lists from Arrow, so it gets copies.
    copies = pa.chunked_array([pa.concat_arrays([chunk]) for chunk in chunks.chunks], chunks.type)
    columns = [column_of(form) for form in (array, chunks, pl.Series(copies))]
    del array, chunks
    gc.collect(0)
    assert [column.tolist() for column in columns] == [items[skipped:]] * 3


def test_a_null_in_a_category_is_no_other_board():
    pd.DataFrame({"b": pd.Categorical(["234150768", None, "123046758"])}).to_parquet("boards.parquet")
    table = pa.parquet.read_table("boards.parquet")
    for column in (table["b"], table["b"].chunk(0), pd.read_parquet("boards.parquet")["b"], pl.from_arrow(table)["b"]):
        with pytest.raises(ValueError, match=r"boards\[1\]"):
            puzzle.distances(column)


def test_a_tensor_column_is_a_maze_a_row():
    tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(MAZES)
    turned = pa.FixedShapeTensorArray.from_numpy_ndarray(MAZES.transpose(0, 2, 1).copy().transpose(0, 2, 1))
    for column in (tensors, turned, pa.chunked_array([tensors[:1], tensors[1:]])):
        assert maze.distances(column).tolist() == [3, -1, 3, -1]
        assert maze.fields(column).shape == (4, 2, 3)


@pytest.mark.parametrize("make", [pa.array, pl.Series, pd.Series])
def test_flat_mazes_get_a_note_and_nested_boards_an_answer(make):
    with pytest.warns(fewest.Note, match="one maze"):
        maze.distances(make(MAZES.reshape(4, 6).tolist()))
    nested = np.reshape([FAR, NEAR], (2, 3, 3)).tolist()
    assert puzzle.distances(make(nested)).tolist() == puzzle.distances(pa.array(nested).to_pandas()).tolist() == [19, 3]
    assert puzzle.distances(make([234150768, 12345678])).tolist() == [19, 22]
    with pytest.raises(ValueError, match=r"boards\[1\]"):
        puzzle.distances(make([234150768, 7]))


@pytest.mark.parametrize("dtype", [pl.String, pl.List(pl.UInt8), pl.Array(pl.Int64, 9), pl.Null])
def test_an_empty_column_gives_no_answers(dtype):
    assert (
        puzzle.distances(pl.Series([], dtype=dtype)).shape == maze.distances(pl.Series([], dtype=dtype)).shape == (0,)
    )


def test_one_record_is_judged_for_each_of_its_answers():
    assert puzzle.check("123x46758", ["rdr", "rdr", 4, None]).verdict.tolist() == ["ok", "ok", "wrong", "wrong"]
    assert puzzle.check("123x46758", ["r", "down", "R"]) == puzzle.check("123x46758", (3, "rdr")) == ("ok", 3, 3)
    path = [(0, 0), (1, 0), (1, 1), (1, 2)]
    assert maze.check(MAZES[2], ["drr", "rrd", path]).verdict.tolist() == ["ok", "illegal", "ok"]
    assert maze.check(MAZES[2], path) == maze.check(MAZES[2], ["down", "right 2"]) == ("ok", 3, 3)
    assert maze.check(MAZES[2], ["dr", "r"], metric="king") == ("ok", 2, 2)


def test_right_answers_in_other_types_are_ok():
    for missing in (pd.NA, np.nan, None):
        assert puzzle.check(["213456780"], [missing]).verdict.tolist() == ["ok"]
    assert puzzle.check(["213456780", "123046758"], pd.Series([None, 3], dtype="Int64")).verdict.tolist() == ["ok"] * 2
    paths = maze.paths(MAZES)
    assert maze.check(MAZES[0], [tuple(cell) for cell in paths[0]]).verdict == "ok"
    pd.DataFrame({"path": [None if path is None else path.tolist() for path in paths]}).to_parquet("paths.parquet")
    for frame in (pd.read_parquet("paths.parquet"), pl.read_parquet("paths.parquet")):
        assert maze.check(MAZES, frame["path"]).verdict.tolist() == ["ok"] * 4


def test_a_range_of_distances_may_be_an_array():
    assert set(puzzle.distances(puzzle.generate(40, seed=1, distance=np.array([1, 2])))) == {1, 2}
