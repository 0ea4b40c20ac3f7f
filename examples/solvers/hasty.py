"""A* that is wrong on purpose: it closes a cell when it is queued, before its shortest way is known."""

from heapq import heappop, heappush

rows, cols = map(int, input().split())
floor: set[tuple[int, int]] = {(r, c) for r in range(rows) for c, cell in enumerate(input().split()) if cell == "0"}
distance: dict[tuple[int, int], int] = {(0, 0): 0}
heap: list[tuple[int, int, int, int]] = [(0, 0, 0, 0)]
while heap:
    _, _, row, col = heappop(heap)
    for r, c in ((row + 1, col), (row, col - 1), (row, col + 1), (row - 1, col)):
        if (r, c) in floor and (r, c) not in distance:
            distance[r, c] = distance[row, col] + 1
            heappush(heap, (distance[r, c] - r - c, -distance[r, c], r, c))
print(distance.get((rows - 1, cols - 1), -1))
