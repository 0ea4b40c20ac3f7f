"""Steps, ranks and heuristics, against the definitions."""

import itertools

import numpy as np
import pytest
from fewest import TimeLimitError, puzzle


def test_ranks_are_the_order_of_permutations_and_index_the_table():
    boards = np.array(list(itertools.permutations(range(6))))
    assert puzzle.rank(boards, shape=(2, 3)).tolist() == list(range(720))
    assert (puzzle.unrank(np.arange(720), (2, 3)).reshape(-1, 6) == boards).all()
    assert (puzzle.table((2, 3), goal="first") == puzzle.distances(boards, shape=(2, 3), goal="first")).all()
    for refused in (lambda: puzzle.unrank([0, -1], (2, 3)), lambda: puzzle.rank([[0, 1, 2, 3], [0, 1, 2, 2]])):
        with pytest.raises(ValueError, match=r"\[1\]"):
            refused()


def test_a_step_agrees_with_play():
    boards = puzzle.generate(200, (3, 5), seed=2)
    moves = np.random.default_rng(2).integers(0, 4, 200)
    after, legal = puzzle.step(boards, moves)
    for board, move, stepped, is_legal in zip(boards, moves, after, legal, strict=True):
        try:
            assert (puzzle.play(board, "dlru"[move])[-1] == stepped).all() and is_legal
        except ValueError:
            assert (board == stepped).all() and not is_legal
    assert (puzzle.successors(boards)[0][np.arange(200), moves] == after).all()
    with pytest.raises(ValueError, match=r"moves\[1\]"):
        puzzle.step(boards[:2], [0, 4])


def test_a_search_has_its_counts_or_none():
    boards = ["724506831", "021345678"]
    found = puzzle.search(boards, goal="first", threads=1)
    assert (found.distance.tolist(), found.estimate.tolist(), found.nodes.tolist()) == ([26, -1], [18, 2], [10189, -1])
    assert puzzle.estimates(boards, "misplaced", goal=["012345678", "021345678"]).tolist() == [8, 0]
    with pytest.raises(TimeLimitError) as late:
        puzzle.search(puzzle.generate(1, (6, 6), seed=1), time_limit=0.01)
    assert late.value.answers.nodes.tolist() == [-2]
