//! Routes by `fast_paths`, and by a search for each.

use super::tuned::search;

/// 1 where open, with a border of 0.
pub struct Map {
    cells: Vec<u8>,
    width: usize,
}

impl Map {
    /// Reads a Moving AI map, or one generated maze.
    pub fn parse(text: &str) -> Self {
        let rows = || text.lines().skip(if text.starts_with("type") { 4 } else { 2 });
        let width = rows().next().map_or(0, str::len) + 1;
        let mut cells = vec![0; width];
        for row in rows() {
            cells.extend(row.bytes().map(|symbol| u8::from(matches!(symbol, b'.' | b'G' | b'S' | b'E'))));
            cells.push(0);
        }
        cells.resize(cells.len() + width, 0);
        Self { cells, width }
    }

    fn open(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&cell| self.cells[cell] == 1)
    }

    pub fn open_cells(&self) -> Vec<(usize, usize)> {
        self.open().map(|cell| (cell / self.width - 1, cell % self.width)).collect()
    }

    fn answer(&self, queries: &str, mut solve: impl FnMut(usize, usize) -> Option<usize>) -> String {
        let answer = |query: &str| {
            let numbers: Vec<usize> = query.split(' ').map(|number| number.parse().expect("a number")).collect();
            super::line(solve((numbers[0] + 1) * self.width + numbers[1], (numbers[2] + 1) * self.width + numbers[3]))
        };
        queries.lines().map(answer).collect()
    }
}

pub fn search_each(map: &Map, queries: &str) -> String {
    let mut cells = map.cells.clone();
    let mut queue = vec![0; map.cells.len() + 1];
    map.answer(queries, |from, to| {
        cells.copy_from_slice(&map.cells);
        search::<false>(&mut cells, &mut queue, map.width, from, to)
    })
}

/// Prepares the hierarchy, and returns what answers queries from it.
pub fn contraction_hierarchy(map: &Map) -> impl FnMut(&str) -> String {
    let mut numbers = vec![0; map.cells.len()];
    for (number, cell) in map.open().enumerate() {
        numbers[cell] = number;
    }
    let mut input = fast_paths::InputGraph::new();
    for cell in map.open() {
        for next in [cell + 1, cell + map.width].into_iter().filter(|&next| map.cells[next] == 1) {
            input.add_edge_bidir(numbers[cell], numbers[next], 1);
        }
    }
    input.freeze();
    let graph = fast_paths::prepare(&input);
    let mut calculator = fast_paths::create_calculator(&graph);
    move |queries| {
        map.answer(queries, |from, to| match (numbers[from], numbers[to]) {
            // Cells with no neighbour at the map's end are not in the graph.
            (from, to) if from.max(to) >= graph.get_num_nodes() => (from == to).then_some(0),
            (from, to) => calculator.calc_path(&graph, from, to).map(|path| path.get_weight()),
        })
    }
}
