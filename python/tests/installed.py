"""Tries an installed wheel with NumPy alone, for systems where the test tools are not at hand."""

import doctest
import os
import tempfile

import numpy as np
from fewest import maze, puzzle

with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    os.chdir(folder)
    os.environ["FEWEST_TABLES"] = folder
    for module in (maze, puzzle):
        failed, attempted = doctest.testmod(module)
        assert attempted and not failed

    boards = puzzle.generate(10_000, seed=1)
    assert (puzzle.check(boards, puzzle.solutions(boards)).length == puzzle.distances(boards)).all()
    levels = maze.generate(1000, (31, 31), seed=1)
    assert np.array_equal(maze.distances(levels.walls), maze.fields(levels.walls)[:, 0, 0])
    os.chdir("..")
print("the wheel works")
