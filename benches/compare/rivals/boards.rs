//! A search for each 8-puzzle.

use std::collections::{HashMap, VecDeque};

type Board = [u8; 9];

const GOAL: Board = [1, 2, 3, 4, 5, 6, 7, 8, 0];

pub fn each(text: &str, solve: fn(Board) -> Option<usize>) -> String {
    let board = |line: &str| std::array::from_fn(|cell| line[2 * cell..][..1].parse().unwrap_or(0));
    text.lines().map(|line| super::line(solve(board(line)))).collect()
}

fn moves(board: Board) -> impl Iterator<Item = Board> {
    let blank = board.iter().position(|&tile| tile == 0).expect("a board has a blank");
    let cells = [
        (blank < 6, blank + 3),
        (blank % 3 > 0, blank.wrapping_sub(1)),
        (blank % 3 < 2, blank + 1),
        (blank > 2, blank.wrapping_sub(3)),
    ];
    cells.into_iter().filter(|(is_legal, _)| *is_legal).map(move |(_, cell)| {
        let mut next = board;
        next.swap(blank, cell);
        next
    })
}

pub fn hash_map_bfs(start: Board) -> Option<usize> {
    let mut distances = HashMap::from([(start, 0)]);
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((board, distance)) = queue.pop_front() {
        if board == GOAL {
            return Some(distance);
        }
        for next in moves(board) {
            distances.entry(next).or_insert_with(|| {
                queue.push_back((next, distance + 1));
                distance + 1
            });
        }
    }
    None
}

pub fn a_star(start: Board) -> Option<usize> {
    let manhattan = |board: &Board| {
        let tiles =
            board.iter().enumerate().filter(|(_, tile)| **tile != 0).map(|(cell, tile)| (cell, usize::from(tile - 1)));
        tiles.map(|(cell, home)| (cell / 3).abs_diff(home / 3) + (cell % 3).abs_diff(home % 3)).sum::<usize>()
    };
    pathfinding::prelude::astar(&start, |&board| moves(board).map(|next| (next, 1)), manhattan, |&board| board == GOAL)
        .map(|(_, cost)| cost)
}
