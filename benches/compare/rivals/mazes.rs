//! Maze searches as a textbook or a general library has them, with plain input.

use std::collections::VecDeque;

type Cell = (usize, usize);

pub struct Maze {
    rows: Vec<Vec<u8>>,
    start: Cell,
    goal: Cell,
}

pub fn each(text: &str, solve: fn(&Maze) -> Option<usize>) -> String {
    // Marked mazes have a count first.
    let mut lines = text.lines().skip(usize::from(text.contains('S')));
    let mut answers = String::new();
    while let Some(height) = lines.next().and_then(|line| line.split(' ').next()?.parse().ok()) {
        let rows: Vec<Vec<u8>> =
            lines.by_ref().take(height).map(|line| line.bytes().filter(|&symbol| symbol != b' ').collect()).collect();
        let find = |marker: u8| {
            rows.iter().enumerate().find_map(|(row, cells)| Some((row, cells.iter().position(|&cell| cell == marker)?)))
        };
        let start = find(b'S').unwrap_or((0, 0));
        let goal = find(b'E').unwrap_or((height - 1, rows[0].len() - 1));
        answers += &super::line(solve(&Maze { rows, start, goal }));
    }
    answers
}

impl Maze {
    fn neighbours(&self, (row, col): Cell) -> impl Iterator<Item = Cell> {
        let cells = [(row + 1, col), (row, col + 1), (row, col.wrapping_sub(1)), (row.wrapping_sub(1), col)];
        cells.into_iter().filter(|&(row, col)| {
            self.rows.get(row).and_then(|cells| cells.get(col)).is_some_and(|cell| !matches!(cell, b'*' | b'1'))
        })
    }
}

pub fn queue_bfs(maze: &Maze) -> Option<usize> {
    let mut distances = vec![vec![None; maze.rows[0].len()]; maze.rows.len()];
    let mut queue = VecDeque::from([maze.start]);
    distances[maze.start.0][maze.start.1] = Some(0);
    while let Some(cell) = queue.pop_front().filter(|&cell| cell != maze.goal) {
        for (row, col) in maze.neighbours(cell) {
            if distances[row][col].is_none() {
                distances[row][col] = distances[cell.0][cell.1].map(|distance| distance + 1);
                queue.push_back((row, col));
            }
        }
    }
    distances[maze.goal.0][maze.goal.1]
}

pub fn library_bfs(maze: &Maze) -> Option<usize> {
    pathfinding::prelude::bfs(&maze.start, |&cell| maze.neighbours(cell), |&cell| cell == maze.goal)
        .map(|path| path.len() - 1)
}

pub fn a_star(maze: &Maze) -> Option<usize> {
    let manhattan = |cell: &Cell| cell.0.abs_diff(maze.goal.0) + cell.1.abs_diff(maze.goal.1);
    let steps = |&cell: &Cell| maze.neighbours(cell).map(|next| (next, 1));
    pathfinding::prelude::astar(&maze.start, steps, manhattan, |&cell| cell == maze.goal).map(|(_, cost)| cost)
}
