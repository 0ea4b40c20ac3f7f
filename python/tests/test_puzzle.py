import itertools
import pickle
import re
import subprocess
import sys

import fewest
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from fewest import puzzle
from hypothesis import given
from hypothesis import strategies as st
from naive import STEPS, board_distances, moved

LAST = (1, 2, 3, 4, 5, 6, 7, 8, 0)
ALL = np.array(list(itertools.permutations(range(9))), np.uint8)
TYPES = ["u1", "i1", "<i2", ">u2", "<i4", ">i4", "u4", "i8", ">i8", "u8", "f2", "f4", ">f8", "f8", "g"]
FAR, NEAR = [2, 3, 4, 1, 5, 0, 7, 6, 8], [1, 2, 3, 0, 4, 6, 7, 5, 8]
LAYOUTS = [
    lambda boards: boards,
    np.asfortranarray,
    lambda boards: boards.reshape(-1, 3, 3),
    lambda boards: np.repeat(boards, 2, axis=1)[:, ::2],
    lambda boards: boards[::-1].copy()[::-1],
    lambda boards: np.frombuffer(b"\0" + boards.tobytes(), boards.dtype, offset=1).reshape(boards.shape),
]


def naive(boards, goal=LAST, cols=3):
    return [board_distances(goal, cols).get(tuple(board), -1) for board in boards.tolist()]


@pytest.mark.parametrize("dtype", ["u1", "i8", ">f4"])
def test_every_board_agrees_with_a_naive_search(dtype):
    found = puzzle.distances(ALL.astype(dtype))
    assert found.dtype == np.int16 and found.tolist() == naive(ALL)


@given(st.integers(0, 2**32), st.integers(0, 700), st.sampled_from(TYPES), st.sampled_from(LAYOUTS))
def test_types_strides_and_byte_orders_change_nothing(seed, count, dtype, layout):
    boards = np.random.default_rng(seed).choice(ALL, count)
    assert puzzle.distances(layout(boards.astype(dtype))).tolist() == naive(boards)


@given(st.integers(0, 2**32), st.sampled_from([256, -1, 1.5, 9, np.nan, 2**32, 1]), st.sampled_from(LAYOUTS))
def test_a_bad_tile_is_named_by_its_board(seed, tile, layout):
    random = np.random.default_rng(seed)
    boards, index = random.choice(ALL, 500).astype(type(tile)), random.integers(500)
    boards[index, boards[index].argmin()] = tile
    for function in (puzzle.distances, puzzle.solutions, puzzle.bounds):
        with pytest.raises(ValueError, match=rf"boards\[{index}\]"):
            function(layout(boards))


def test_moves_are_the_first_of_the_shortest():
    boards, known = ALL[::301], board_distances(LAST, 3)
    answers = zip(map(tuple, boards.tolist()), puzzle.next_moves(boards), puzzle.solutions(boards), strict=True)

    def best(board):
        return [board in known and known.get(moved(board, 3, letter)) == known[board] - 1 for letter in STEPS]

    for board, first, solution in answers:
        assert first.tolist() == best(board) and (solution is None) == (board not in known)
        for letter in solution or "":
            assert letter == "dlru"[best(board).index(True)]
            board = moved(board, 3, letter)
        assert solution is None or board == LAST


@pytest.mark.parametrize(
    "make", [list, tuple, np.array, pd.Series, pl.Series, pa.array, lambda items: pa.chunked_array([items])]
)
def test_columns_work_as_they_are(make):
    for items in (
        [FAR, NEAR],
        ["23415x768", "1 2 3/0 4 6/7 5 8"],
        ["2,3,4,1,5,9,7,6,8", "[1, 2, 3, 0, 4, 6, 7, 5, 8]"],
    ):
        assert puzzle.distances(make(items)).tolist() == [19, 3]


def test_frames_and_missing_values():
    assert puzzle.distances(pd.DataFrame([FAR, NEAR], dtype="Int64")).tolist() == [19, 3]
    assert puzzle.distances(pl.Series([FAR, NEAR], dtype=pl.Array(pl.UInt8, 9))).tolist() == [19, 3]
    holes = [
        pd.Series(["23415x768", None]),
        pl.Series([FAR, None]),
        [FAR, NEAR[:8]],
        [FAR, [None] * 9],
        ["23415x768", "12"],
    ]
    for column in [*holes, np.ma.array([FAR, NEAR], mask=[[0] * 9, [1] * 9])]:
        with pytest.raises(ValueError, match=r"boards\[1\]"):
            puzzle.distances(column)


def test_one_board_gives_one_answer_and_none_gives_none():
    for board in ("123046758", "1 2 3 x 4 6 7 5 8", NEAR, tuple(NEAR), np.array(NEAR), np.reshape(NEAR, (3, 3))):
        for found in (puzzle.distances(board), puzzle.distances(board, threads=1)):
            assert found == 3 and found.dtype == np.int16 and found.shape == ()
        assert puzzle.solutions(board) == "rdr"
    assert puzzle.distances(np.asfortranarray(np.reshape(NEAR, (3, 3)))) == 3
    assert puzzle.distances("213456780") == -1
    assert puzzle.distances(np.roll(np.arange(16), -1).reshape(4, 4)) == 0
    assert puzzle.distances([[1, 2, 3, 0]] * 4).tolist() == [0] * 4
    assert puzzle.distances([]).shape == (0,) and puzzle.next_moves(np.empty((0, 16))).shape == (0, 4)
    assert puzzle.solutions([]) == [] and len(puzzle.check([], []).verdict) == 0


def test_goals_and_shapes():
    boards, first = np.array(list(itertools.permutations(range(6)))), tuple(range(6))
    expected = naive(boards, first)
    for goal in ("first", first, "012/345", np.tile(first, (720, 1))):
        assert puzzle.distances(boards, shape=(2, 3), goal=goal).tolist() == expected
    assert puzzle.bounds(boards[:9], shape=(2, 3), goal=[first] * 9).upper.tolist() == expected[:9]
    with pytest.raises(ValueError, match="shape="):
        puzzle.distances(boards)
    with pytest.raises(ValueError, match=r"goal\[1\]"):
        puzzle.distances([FAR, NEAR], goal=[FAR, [1] * 9])


@pytest.mark.parametrize(
    "call",
    [
        lambda: puzzle.distances(["123450"]),
        lambda: puzzle.distances(FAR, goal="middle"),
        lambda: puzzle.distances(FAR, threads=0),
        lambda: puzzle.distances(FAR, time_limit=-1),
        lambda: puzzle.distances(FAR, unknown=2**15),
        lambda: puzzle.generate(per_distance=2),
        lambda: puzzle.generate(13, (2, 2), unique=True),
        lambda: puzzle.check([FAR], []),
    ],
)
def test_errors_speak_of_arguments(call):
    with pytest.raises(ValueError) as error:
        call()
    assert not re.search("--[a-z]", str(error.value))


def test_a_time_limit_loses_no_other_answer():
    boards = np.concatenate([puzzle.generate(1, (6, 6), seed=1, distance=4), puzzle.generate(1, (6, 6), seed=1)])
    with pytest.raises(TimeoutError) as error:
        puzzle.distances(boards, time_limit=0.05)
    carried = pickle.loads(pickle.dumps(error.value))
    assert (carried.answers.tolist(), carried.indices) == ([4, -2], [1])
    assert puzzle.distances(boards, time_limit=0.05, unknown=999).tolist() == [4, 999]
    checked = puzzle.check(boards, [4, 200], time_limit=0.05)
    assert (checked.verdict.tolist(), checked.distance.tolist()) == (["ok", "unknown"], [4, -2])


def test_a_bounded_solution_replays():
    board = puzzle.generate(1, (9, 10), seed=2)[0]
    lower, upper, solution = puzzle.bounds(board)
    tiles = tuple(board.ravel().tolist())
    for letter in solution:
        tiles = moved(tiles, 10, letter)
    assert tiles == (*range(1, 90), 0) and lower < upper == len(solution) and lower % 2 == upper % 2


def test_verdicts():
    answers = ["rdr", 3.0, "udrdr", "lll", "r", None, "maybe", ["right", "down", "right"]]
    verdict, length, distance = puzzle.check([NEAR] * 8, answers)
    assert verdict.tolist() == ["ok", "ok", "longer", "illegal", "unfinished", "wrong", "unreadable", "ok"]
    assert length.tolist() == [3, -1, 5, 3, 1, -1, -1, 3] and distance.tolist() == [3] * 8
    assert puzzle.check("213456780", None) == ("ok", -1, -1)


def test_generate_and_read_agree_with_the_command(tmp_path):
    words = "generate puzzle --size 2x4 --distance 3-9 --per-distance 4 --unique --seed 5"
    (tmp_path / "boards").write_bytes(
        b"Week one\n" + subprocess.check_output([sys.executable, "-m", "fewest", *words.split()])
    )
    with pytest.warns(fewest.Note, match="Week one") as notes:
        boards = puzzle.read("boards")
    assert notes[0].filename == __file__
    assert np.array_equal(
        boards, puzzle.generate(shape=(2, 4), distance=range(3, 10), per_distance=4, unique=True, seed=5)
    )
    with pytest.raises(FileNotFoundError):
        puzzle.read("nothing")
