"""Plots the mean nodes by depth for each heuristic on the 8-puzzle. It needs Matplotlib.

python python/examples/plot_nodes.py docs/nodes.svg
"""

import sys

from fewest import puzzle
from matplotlib import pyplot

DEPTHS = range(2, 27, 2)
BOARDS_A_DEPTH = 100


def main(path: str) -> None:
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "fewest"})
    figure, axes = pyplot.subplots(figsize=(6, 3.5), layout="constrained")
    boards = [puzzle.generate(BOARDS_A_DEPTH, distance=depth, seed=1) for depth in DEPTHS]
    for heuristic in ("misplaced", "manhattan", "linear-conflict"):
        axes.semilogy(
            DEPTHS, [puzzle.search(each, heuristic=heuristic).nodes.mean() for each in boards], label=heuristic
        )
    axes.set(xlabel="fewest moves", ylabel="mean nodes")
    axes.legend()
    figure.savefig(path, metadata={"Date": None})


if __name__ == "__main__":
    main(sys.argv[1])
