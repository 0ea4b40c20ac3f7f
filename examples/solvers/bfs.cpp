// Reads `n m` and a grid of 0 and 1, and prints the fewest moves from corner to corner, or -1.
#include <cstdio>
#include <queue>
#include <vector>

int main() {
    int rows, cols;
    if (std::scanf("%d %d", &rows, &cols) != 2) return 1;
    std::vector<int> walls(rows * cols), distance(rows * cols, -1);
    for (int &wall : walls) {
        if (std::scanf("%d", &wall) != 1) return 1;
    }
    std::queue<int> queue;
    distance[0] = 0;
    for (queue.push(0); !queue.empty(); queue.pop()) {
        const int cell = queue.front(), row = cell / cols, col = cell % cols;
        const int neighbours[4][2] = {{row + 1, col}, {row, col - 1}, {row, col + 1}, {row - 1, col}};
        for (const auto &[to_row, to_col] : neighbours) {
            const int next = to_row * cols + to_col;
            if (to_row < 0 || to_row >= rows || to_col < 0 || to_col >= cols) continue;
            if (walls[next] || distance[next] >= 0) continue;
            distance[next] = distance[cell] + 1;
            queue.push(next);
        }
    }
    std::printf("%d\n", distance.back());
}
