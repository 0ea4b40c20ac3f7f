import copy
import pickle
import threading

import naive
import numpy as np
import pytest
from fewest import maze


@pytest.mark.parametrize("metric", ["four", "king", "octile"])
def test_edits_and_queries_agree_with_a_fresh_search(metric):
    random = np.random.default_rng(1)
    costs = (random.random((70, 80)) > 0.2).astype(np.uint8)
    router = maze.Router(costs == 0, metric=metric, ties="straight")
    for turn in range(12):
        cells = random.integers(0, 70, (5, 2))
        costs[tuple(cells.T)] = turn % 3 * (1 + turn // 9)
        router.set(cells, turn % 3 * (1 + turn // 9))
        costs[3:6, turn : turn + 4] = patch = random.integers(0, 2, (3, 4))
        router.patch((3, turn), patch == 0)
        goal = tuple(np.argwhere(costs)[turn * 300].tolist())
        field = naive.field(costs.tolist(), [goal], metric)
        starts = np.clip(goal + random.integers(-8, 9, (20, 2)) * random.choice([1, 8], (20, 1)), 0, 69)
        expected = [field.get(tuple(start), -1) for start in starts.tolist()]
        for each in (router, pickle.loads(pickle.dumps(router))):
            assert each.distances(starts, goal) == pytest.approx(expected)
            assert [each.distances(start, goal) for start in starts] == pytest.approx(expected)
        fresh = maze.paths(None, starts, goal, costs=costs, metric=metric, ties="straight")
        assert all(
            np.array_equal(router.paths(tuple(start), goal), path) for start, path in zip(starts, fresh, strict=True)
        )


def test_reach_closest_and_nearest():
    router = maze.Router(None, costs=[[1, 3, 0, 1], [1, 1, 0, 1]])
    cells, distances = router.reach((0, 0), 2)
    assert (cells.tolist(), distances.tolist()) == ([[0, 0], [1, 0], [1, 1]], [0, 1, 2])
    assert [path[-1].tolist() for path in router.paths([(0, 0), (1, 3)], (0, 3), closest=True)] == [[0, 1], [0, 3]]
    goals = np.array([[0, 1, 0, 0], [0, 1, 0, 0]], bool)
    assert router.distances([(0, 0), (0, 3)], goals).tolist() == [2, -1]
    assert router.paths((0, 0), goals).tolist() == [[0, 0], [1, 0], [1, 1]]
    assert maze.distances(np.zeros((2, 2, 4)), goals=np.stack([goals, goals[:, ::-1]])).tolist() == [1, 2]
    assert maze.fields(np.zeros((1, 4)), limit=1).tolist() == [[-1, -1, 1, 0]]
    for call in (
        lambda: router.set((2, 0), 1),
        lambda: router.set((0, 0), -1),
        lambda: router.patch((1, 3), [[0, 0]]),
        lambda: router.reach((0, 0), -1),
        lambda: router.reach((-1, 0), 1),
        lambda: router.set([(0, 0), (9, 9)], 0),
    ):
        with pytest.raises(ValueError):
            call()
    assert router.distances((0, 0), (1, 1)) == 2


def test_a_copy_and_a_saved_file_keep_the_map_as_it_stands():
    router = maze.Router(np.zeros((3, 6)), unit=2)
    router.set((0, 2), 0)
    router.save("map.fwt")
    others = [copy.copy(router), maze.Router.load("map.fwt")]
    router.set((2, 2), 0)
    assert [each.distances((0, 0), (0, 4)) for each in (router, *others)] == [-1, 6, 6]
    with open("map.fwt", "rb") as whole, open("cut.fwt", "wb") as cut:
        cut.write(whole.read()[:-9])
    with pytest.raises(OSError, match="cut.fwt"):
        maze.Router.load("cut.fwt")


def test_a_query_sees_one_map_while_another_thread_edits():
    router = maze.Router(np.zeros((200, 200)))
    is_done = threading.Event()

    def swing():
        while not is_done.is_set():
            for is_shut in (True, False):
                router.patch((0, 100), np.full((199, 1), is_shut))

    editor = threading.Thread(target=swing)
    editor.start()
    try:
        for _ in range(60):
            assert set(router.distances([(0, 0)] * 40, (0, 199)).tolist()) in ({199}, {597})
    finally:
        is_done.set()
        editor.join()
