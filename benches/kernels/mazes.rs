//! Each maze engine on the work that it is for, beside the engine that would have that work otherwise.

use criterion::Criterion;
use fewest::Wants;
use fewest::maze::{Batch, Grid, Metric, Router, Terrain, Ties};

type Cell = (usize, usize);
/// An engine's name, and work for it that gives a length.
type Entrant<'a> = (&'a str, &'a dyn Fn() -> f64);

const BATCH: usize = 256;

fn race(criterion: &mut Criterion, work: &str, entrants: [Entrant; 2]) {
    let expected = entrants[1].1();
    assert!(expected > 0.0, "{work} has no way");
    for (engine, length) in entrants {
        criterion.bench_function(&format!("{work}/{engine}"), |bencher| {
            bencher.iter(|| assert!((length() - expected).abs() < 1e-6));
        });
    }
}

/// About one cell in five is a wall, in no order, and the border is open.
fn is_open(maze: usize, side: usize, (row, col): Cell) -> bool {
    let mixed = (((maze * side + row) * side + col) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    row.min(col) == 0 || row.max(col) == side - 1 || !(mixed >> 32).is_multiple_of(5)
}

fn scattered(maze: usize, side: usize, metric: Metric) -> Terrain {
    let grid = Grid::from_fn(side, side, |row, col| is_open(maze, side, (row, col)));
    Terrain::new(grid.expect("a grid")).with_moves(metric, None)
}

fn corner(terrain: &Terrain) -> Cell {
    (terrain.grid().rows() - 1, terrain.grid().cols() - 1)
}

fn across(terrain: &Terrain) -> f64 {
    terrain.route((0, 0), corner(terrain), Wants::DISTANCE).expect("an answer").expect("a way").length().to_f64()
}

/// Several goals go to the queue, or with diagonals to Dijkstra's search. The first here is the nearer.
fn across_to_two(terrain: &Terrain) -> f64 {
    let (row, col) = corner(terrain);
    let route = terrain.route_to_nearest((0, 0), &[(row, col - 1), (row, col)], Wants::DISTANCE);
    route.expect("an answer").expect("a way").length().to_f64() + 1.0
}

fn by_field(terrain: &Terrain, goal: Cell) -> f64 {
    let mut field = vec![0.0; terrain.grid().rows() * terrain.grid().cols()];
    terrain.field_into(&[goal], &mut field).expect("a field");
    field[0]
}

/// A terrain with a cost above 1 goes to Dijkstra's search. The start's own cost is never paid.
fn with_dear_start(terrain: &Terrain) -> Terrain {
    let grid = terrain.grid();
    let cells = (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| (row, col)));
    let mut costs = Vec::from_iter(cells.map(|cell| u8::from(grid.is_open(cell))));
    costs[0] = 2;
    Terrain::with_costs(grid.rows(), grid.cols(), costs).expect("a terrain")
}

pub fn alone(criterion: &mut Criterion) {
    for (work, engine, side) in [("one 15x15", "register", 15), ("one 256x256", "sweep", 256)] {
        let terrain = scattered(0, side, Metric::Four);
        race(criterion, work, [(engine, &|| across(&terrain)), ("queue", &|| across_to_two(&terrain))]);
    }
    let is_corridor = |row: usize, col| row.is_multiple_of(2) || col == if row % 4 == 1 { 100 } else { 0 };
    let serpentine = Terrain::new(Grid::from_fn(101, 101, is_corridor).expect("a grid"));
    let dear = with_dear_start(&serpentine);
    race(criterion, "corridors", [("queue", &|| across(&serpentine)), ("Dijkstra", &|| across(&dear))]);
}

pub fn together(criterion: &mut Criterion) {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a pool");
    let cases = [
        ("256 of 30x30", "lockstep", 30, Metric::Four),
        ("256 of 15x15, king", "lockstep", 15, Metric::King),
        ("256 of 15x15, octile", "relaxation", 15, Metric::Octile),
        ("256 fields of 32x32", "planes", 32, Metric::Four),
    ];
    for (work, engine, side, metric) in cases {
        let terrains = Vec::from_iter((0..BATCH).map(|maze| scattered(maze, side, metric)));
        let is_wall = |cell: usize| !is_open(cell / (side * side), side, (cell / side % side, cell % side));
        let walls = Vec::from_iter((0..BATCH * side * side).map(|cell| u8::from(is_wall(cell))));
        let batch = Batch::of_walls(side, side, &walls).expect("a batch").with_moves(metric, None);
        let goal = (side - 1, side - 1);
        if engine == "planes" {
            let dear = Vec::from_iter(terrains.iter().map(with_dear_start));
            let fields = || {
                let mut fields = vec![0; walls.len()];
                one_thread.install(|| batch.fields_into(|_, goals| goals.push(goal), &mut fields)).expect("fields");
                f64::from(fields.iter().step_by(side * side).sum::<i32>())
            };
            let singly = || dear.iter().map(|terrain| by_field(terrain, goal)).sum();
            race(criterion, work, [(engine, &fields), ("Dijkstra", &singly)]);
        } else {
            let distances = || {
                let mut distances = [0.0; BATCH];
                one_thread.install(|| batch.distances_into(|_| [(0, 0), goal], &mut distances)).expect("distances");
                distances.iter().sum()
            };
            race(criterion, work, [(engine, &distances), ("one at a time", &|| terrains.iter().map(across).sum())]);
        }
    }
}

pub fn trips(criterion: &mut Criterion) {
    let trip = |router: &Router, goal: Cell, wants: Wants| {
        router.route((0, 0), goal, wants).expect("an answer").expect("a way").length().to_f64()
    };
    let unindexed = |terrain: Terrain| Router::on(terrain, Some(0));

    let map = scattered(0, 512, Metric::Octile);
    let searched = unindexed(map.clone());
    let short = || trip(&searched, (0, 10), Wants::MOVES);
    race(criterion, "ten steps", [("A*", &short), ("Dijkstra", &|| by_field(&map, (0, 10)))]);

    let indexed = Router::on(map.clone(), None);
    assert!(indexed.prepare().expect("an index"));
    let [looked_up, found] = [&indexed, &searched].map(|router| move || trip(router, (511, 511), Wants::DISTANCE));
    race(criterion, "a far distance", [("index", &looked_up), ("search", &found)]);

    let rooms = Grid::from_fn(512, 512, |row, col| row % 64 != 40 || col % 64 < 8).expect("a grid");
    let rooms = Terrain::new(rooms).with_moves(Metric::Octile, None);
    let straight = unindexed(rooms.clone().with_ties(Ties::Straight));
    let first = unindexed(rooms);
    let [jumped, flooded] = [&straight, &first].map(|router| move || trip(router, (511, 511), Wants::MOVES));
    race(criterion, "a far path through halls", [("jump points", &jumped), ("Dijkstra", &flooded)]);
}
