//! Recursive IDA* for the 15-puzzle with incremental Manhattan distance, as Korf (1985) has it.

struct Search {
    tiles: [u8; 16],
    /// By tile and cell.
    distances: [[u8; 16]; 16],
    /// Each cell's neighbours in the order down, left, right, up, and how many they are.
    neighbours: [([u8; 4], usize); 16],
    nodes: u64,
}

impl Search {
    fn descend(&mut self, blank: usize, before: usize, estimate: u8, room: u8) -> bool {
        let (neighbours, count) = self.neighbours[blank % 16];
        for from in neighbours[..count].iter().map(|&cell| usize::from(cell % 16)).filter(|&cell| cell != before) {
            let tile = self.tiles[from];
            let distances = &self.distances[usize::from(tile % 16)];
            let next = estimate + distances[blank % 16] - distances[from];
            self.nodes += 1;
            if next < room {
                self.tiles[blank % 16] = tile;
                if next == 0 || self.descend(from, blank, next, room - 1) {
                    return true;
                }
                self.tiles[from] = tile;
            }
        }
        false
    }
}

/// The nodes that a solvable board takes, for the goal whose blank is last.
pub fn nodes(board: &str) -> u64 {
    let mut tiles = board.split_whitespace().map(|tile| tile.parse().unwrap_or(0));
    let tiles: [u8; 16] = std::array::from_fn(|_| tiles.next().expect("16 tiles"));
    let apart = |one: usize, other: usize| ((one / 4).abs_diff(other / 4) + (one % 4).abs_diff(other % 4)) as u8;
    let distances =
        std::array::from_fn(|tile| std::array::from_fn(|cell| if tile == 0 { 0 } else { apart(tile - 1, cell) }));
    let neighbours = std::array::from_fn(|cell| {
        let beside = [4, -1, 1, -4].map(|step| cell.wrapping_add_signed(step));
        let beside = Vec::from_iter(beside.into_iter().filter(|&other| other < 16 && apart(cell, other) == 1));
        (std::array::from_fn(|place| beside.get(place).map_or(0, |&cell| cell as u8)), beside.len())
    });
    let blank = tiles.iter().position(|&tile| tile == 0).expect("a blank");
    let estimate = (0..16).map(|cell| distances[usize::from(tiles[cell])][cell]).sum();
    let mut search = Search { tiles, distances, neighbours, nodes: 1 };
    let mut bound = estimate;
    while estimate > 0 && !search.descend(blank, usize::MAX, estimate, bound) {
        bound += 2;
    }
    search.nodes
}
