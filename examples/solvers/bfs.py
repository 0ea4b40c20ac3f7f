"""Reads `n m` and a grid of 0 and 1, and prints the fewest moves from corner to corner, or -1."""

from collections import deque

rows, cols = map(int, input().split())
floor: set[tuple[int, int]] = {(r, c) for r in range(rows) for c, cell in enumerate(input().split()) if cell == "0"}
distance: dict[tuple[int, int], int] = {(0, 0): 0}
queue = deque(distance)
while queue:
    row, col = queue.popleft()
    for cell in ((row + 1, col), (row, col - 1), (row, col + 1), (row - 1, col)):
        if cell in floor and cell not in distance:
            distance[cell] = distance[row, col] + 1
            queue.append(cell)
print(distance.get((rows - 1, cols - 1), -1))
