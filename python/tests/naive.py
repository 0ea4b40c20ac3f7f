"""Plain searches that share nothing with the package."""

import heapq
from functools import cache

STEPS = {"d": (1, 0), "l": (0, -1), "r": (0, 1), "u": (-1, 0)}
EIGHT = [(1, 0), (1, -1), (1, 1), (0, -1), (0, 1), (-1, 0), (-1, -1), (-1, 1)]


def moved(board, cols, letter):
    blank = board.index(0)
    row, col = blank // cols + STEPS[letter][0], blank % cols + STEPS[letter][1]
    if not (0 <= row < len(board) // cols and 0 <= col < cols):
        return None
    tiles = list(board)
    tiles[blank], tiles[row * cols + col] = tiles[row * cols + col], 0
    return tuple(tiles)


@cache
def board_distances(goal, cols):
    found, queue = {goal: 0}, [goal]
    for board in queue:
        for letter in STEPS:
            if (after := moved(board, cols, letter)) and after not in found:
                found[after] = found[board] + 1
                queue.append(after)
    return found


def moves(costs, cell, metric):
    """Each move's place in the order, the cell that it enters, and what it costs."""

    def is_open(row, col):
        return 0 <= row < len(costs) and 0 <= col < len(costs[0]) and costs[row][col] > 0

    for place, (down, right) in enumerate(STEPS.values() if metric == "four" else EIGHT):
        row, col = cell[0] + down, cell[1] + right
        is_long = metric == "octile" and down and right
        if is_open(*cell) and is_open(row, col) and (not is_long or is_open(row, cell[1]) and is_open(cell[0], col)):
            yield place, (row, col), costs[row][col] * (2**0.5 if is_long else 1)


def field(costs, goals, metric):
    found, heap = {}, [(0, goal) for goal in sorted(goals) if costs[goal[0]][goal[1]]]
    while heap:
        distance, cell = heapq.heappop(heap)
        if cell not in found:
            found[cell] = distance
            for _, other, cost in moves(costs, cell, metric):
                heapq.heappush(heap, (distance + cost / costs[other[0]][other[1]] * costs[cell[0]][cell[1]], other))
    return found


def first_move(costs, found, cell, metric):
    best = (move for move in moves(costs, cell, metric) if abs(found[move[1]] + move[2] - found[cell]) < 1e-7)
    return next(best, (-1, None)) if cell in found else (-1, None)
