"""The package inside real programs: interrupted, forked, threaded, and on a cluster."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from dask.distributed import Client, LocalCluster
from fewest import maze, puzzle
from label_with_dask import label

BOARDS = puzzle.generate(200_000, seed=1)


@pytest.mark.parametrize(
    "work",
    [
        "puzzle.distances(puzzle.generate(4, (6, 6), seed=1), time_limit=None)",
        "puzzle.bounds(puzzle.generate(99, (7, 7), seed=1), effort=9)",
        "puzzle.build_table((5, 5))",
    ],
)
def test_ctrl_c_ends_long_work_and_the_package_goes_on(work):
    program = f"""
import signal
from fewest import puzzle
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    print(flush=True)
    {work}
except KeyboardInterrupt:
    print(puzzle.distances(["123046758"])[0])
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        time.sleep(0.5)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=60) == (b"3\n", b"")
    assert not list(Path().glob("tables/*.fwt"))


def total(_):
    return puzzle.distances(BOARDS).sum(), maze.distances(np.zeros((5000, 9, 9))).sum()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_it_works_after_fork_and_from_many_threads():
    expected = total(None)
    with multiprocessing.get_context("fork").Pool(2) as processes:
        assert processes.map_async(total, range(4)).get(60) == [expected] * 4
    with ThreadPoolExecutor(12) as threads:
        assert list(threads.map(total, range(48))) == [expected] * 48


def test_the_command_is_installed_and_needs_no_numpy():
    command = Path(sys.executable).with_name("fewest")
    assert subprocess.check_output([command, "puzzle", "--board", "23415x768"]) == b"19\n"
    assert subprocess.run([command, "puzzle", "--board", "12"], capture_output=True).returncode == 2
    subprocess.check_call([sys.executable, "-c", "import sys, fewest.__main__; assert 'numpy' not in sys.modules"])


def test_dask_gives_a_direct_run_though_a_worker_dies():
    parts, shape = 60, (2, 5)
    boards = pd.DataFrame(
        {"id": range(parts * 500), "board": list(puzzle.generate(parts * 500, shape, seed=3).reshape(-1, 10))}
    )
    Path("boards").mkdir()
    for part in range(parts):
        boards[part * 500 :][:500].to_parquet(f"boards/{part}.parquet", index=False)
    settings = dict(n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None)
    with LocalCluster(**settings) as cluster, Client(cluster) as client, ThreadPoolExecutor(1) as thread:
        victim = next(iter(client.run(os.getpid).values()))
        job = thread.submit(label, os.path.abspath("boards"), os.path.abspath("labelled"), shape)
        while not job.done() and not list(Path().glob("labelled/*.parquet")):
            time.sleep(0.001)
        os.kill(victim, signal.SIGKILL)
        assert len(list(Path().glob("labelled/*.parquet"))) < parts
        job.result(timeout=120)
    labelled = pd.read_parquet("labelled").sort_values("id")
    assert labelled["id"].tolist() == boards["id"].tolist()
    assert labelled["distance"].tolist() == puzzle.distances(boards["board"], shape=shape).tolist()
    assert len(list(Path().glob("tables/*.fwt"))) == 1


@pytest.mark.parametrize(
    ("setup", "work"),
    [
        ("", "puzzle.build_table((2, 5))"),
        ("router = maze.Router(maze.generate(1, (500, 500), seed=1))", "router.prepare()"),
    ],
)
def test_a_child_that_is_forked_during_a_build_finishes_it(setup, work):
    program = f"""
import os, signal, threading, time
from fewest import maze, puzzle
{setup}
worker = threading.Thread(target=lambda: {work})
worker.start()
children = []
while worker.is_alive() and len(children) < 3:
    children.append(os.fork())
    if children[-1] == 0:
        signal.alarm(60)
        {work}
        os._exit(0)
    time.sleep(0.01)
assert children and all(os.wait()[1] == 0 for _ in children)
"""
    subprocess.check_call([sys.executable, "-W", "ignore", "-c", program], timeout=120)


def test_compare_runs_no_file_of_the_current_folder():
    Path("fewest.py").write_text("open('ran', 'w')")
    Path("boards").write_text("123046758\n")
    subprocess.check_call(
        [Path(sys.executable).with_name("fewest"), "compare", "puzzle", "boards", "echo 3", "--runs=1"]
    )
    assert not Path("ran").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_large_search_gives_its_memory_back():
    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    walls = np.zeros((4000, 4000), bool)
    before = resident()
    assert maze.distances(walls, metric="octile") == pytest.approx(3999 * 2**0.5)
    assert resident() - before < 40e6


def test_too_much_is_refused_at_once_and_threads_are_capped():
    for generate in (puzzle.generate, maze.generate):
        with pytest.raises(MemoryError):
            generate(10**15)
    program = "from fewest import puzzle; import os; puzzle.distances(['123046758'], threads=60000)\n"
    program += "assert len(os.listdir('/proc/self/task')) < 20 * os.cpu_count()"
    subprocess.check_call([sys.executable, "-c", program], timeout=60)


@pytest.mark.parametrize("delay", [0, 0.002, 0.02, 0.06, 0.15])
def test_a_child_that_is_forked_during_a_first_call_answers(delay):
    program = f"""
import os, signal, threading, time
import fewest
def call():
    assert fewest.puzzle.distances([[1, 2, 3, 0, 4, 6, 7, 5, 8], None], invalid=-9).tolist() == [3, -9]
    assert fewest.maze.score(fewest.maze.generate(2, seed=1, distance=28), ["d", "r"]).distance.tolist() == [28, 28]
worker = threading.Thread(target=call)
worker.start()
time.sleep({delay})
children = 0
while children == 0 or (worker.is_alive() and children < 10):
    children += 1
    if os.fork() == 0:
        signal.alarm(30)
        call()
        os._exit(0)
assert all(os.wait()[1] == 0 for _ in range(children))
"""
    subprocess.check_call([sys.executable, "-W", "ignore", "-c", program], timeout=120)


@pytest.mark.parametrize("function, kept", [("distances", "[1, -2]"), ("solutions", "['r', None]")])
def test_ctrl_c_keeps_the_answers_so_far(function, kept):
    program = f"""
import os, signal, threading
import numpy as np
from fewest import puzzle
signal.signal(signal.SIGINT, signal.default_int_handler)
boards = [np.reshape([*range(1, 35), 0, 35], (6, 6)), puzzle.generate(1, (6, 6), seed=1)[0]]
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    puzzle.{function}(np.array(boards), time_limit=None, threads=1)
except KeyboardInterrupt as interrupt:
    print(np.array(interrupt.answers, object).tolist())
"""
    assert subprocess.check_output([sys.executable, "-c", program], timeout=60, text=True).strip() == kept
