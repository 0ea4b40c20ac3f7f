"""Calls written against a release keep working. Nothing here may be changed to make it pass."""

import inspect
import pickle

import fewest
import pytest
from fewest import maze, puzzle

MOVES = "metric='four', corners=None, costs=None"
SEARCH = "goal='last', shape=None, time_limit=60.0"
SIGNATURES = {
    puzzle.distances: f"boards, *, {SEARCH}, unknown=None, threads=None",
    puzzle.next_moves: f"boards, *, {SEARCH}, unknown=None, threads=None",
    puzzle.solutions: f"boards, *, {SEARCH}, unknown=None, threads=None",
    puzzle.bounds: "boards, *, effort=1, goal='last', shape=None, threads=None",
    puzzle.check: f"boards, answers, *, {SEARCH}, threads=None",
    puzzle.generate: "count=None, shape=(3, 3), *, seed=None, distance=None, goal='last', per_distance=None,"
    "unique=False, unsolvable_share=0.0, threads=None",
    puzzle.read: "path, *, shape=None, column=None, header=None, delimiter=None, blank=None",
    puzzle.build_table: "shape, *, goal='last', threads=None",
    maze.distances: f"walls, starts=None, goals=None, *, {MOVES}, threads=None",
    maze.paths: f"walls, starts=None, goals=None, *, {MOVES}, threads=None",
    maze.fields: f"walls, goals=None, *, {MOVES}, threads=None",
    maze.flows: f"walls, goals=None, *, {MOVES}, threads=None",
    maze.check: f"walls, answers, starts=None, goals=None, *, {MOVES}, threads=None",
    maze.generate: "count=None, shape=(15, 15), *, seed=None, walls=0.25, perfect=False, random_ends=False,"
    "solvable=False, distance=None, per_distance=None, unique=False, metric='four', corners=None, threads=None",
    maze.read: "path, *, header=None, wall=None, floor=None, start_symbol=None, goal_symbol=None, start=None,"
    "goal=None, ends=None, margin=None, numbers=False, column=None, costs=None, threshold=None, cell=None, marks=False",
    maze.Mazes: "walls, starts, goals, costs=None",
    maze.Router: f"walls, *, {MOVES}, memory=None",
    maze.Router.prepare: "self, *, threads=None",
    maze.Router.distances: "self, starts, goals, *, threads=None",
    maze.Router.paths: "self, starts, goals, *, threads=None",
    maze.Router.matrix: "self, cells, *, threads=None",
}


@pytest.mark.parametrize("function", SIGNATURES, ids=lambda function: f"{function.__module__}.{function.__qualname__}")
def test_a_signature_only_gains_optional_keywords(function):
    released = inspect.signature(eval(f"lambda {SIGNATURES[function]}: None")).parameters
    current = inspect.signature(function).parameters
    for name, parameter in released.items():
        assert (current[name].kind, current[name].default) == (parameter.kind, parameter.default)
    positional = [name for name, parameter in released.items() if parameter.kind != parameter.KEYWORD_ONLY]
    assert list(current)[: len(positional)] == positional
    for name in current.keys() - released.keys():
        assert current[name].kind == inspect.Parameter.KEYWORD_ONLY
        assert current[name].default is not inspect.Parameter.empty


def test_named_tuples_keep_their_items():
    assert puzzle.bounds("123046758")._fields == ("lower", "upper", "solutions")
    assert puzzle.check("123046758", "rdr")._fields == ("verdict", "length", "distance")
    mazes = maze.generate(2, seed=1)
    assert mazes._fields == ("walls", "starts", "goals", "costs")
    assert len(mazes) == 4 and mazes._replace(costs=1).costs == 1
    assert (pickle.loads(pickle.dumps(mazes)).walls == mazes.walls).all()


def test_the_classes_of_notes_and_errors():
    assert issubclass(fewest.Note, UserWarning) and issubclass(fewest.TimeLimitError, TimeoutError)


def test_a_released_pickle_of_a_router_loads():
    import numpy as np

    router = maze.Router.__new__(maze.Router)
    router.__setstate__((np.array([[0, 1], [0, 0]], np.uint8), False, "four", None, None))
    assert router.distances((0, 0), (1, 1)) == 2
