//! The kit for research, against published counts and against the solver.

use super::{Board, Goal, Heuristic, MoveOrder, Shape, Solver};
use crate::moves::Direction;
use crate::random::Random;

const HEURISTICS: [Heuristic; 4] =
    [Heuristic::Misplaced, Heuristic::Manhattan, Heuristic::LinearConflict, Heuristic::Patterns];

fn shuffled(shape: Shape, random: &mut Random) -> Board {
    let mut tiles = Vec::from_iter((0..shape.cells()).map(|tile| tile as u8));
    random.shuffle(&mut tiles);
    Board::new(shape, &tiles).unwrap()
}

#[test]
fn korfs_counts_hold_to_the_node() {
    let solver = Solver::builder(Shape::FIFTEEN).goal(Goal::First).no_table_folder().build().unwrap();
    let manhattan = solver.estimator(Heuristic::Manhattan).unwrap();
    for (board, published) in [
        ("14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15", (45, 546_344)),
        ("13 8 14 3 9 1 0 7 15 5 4 10 12 2 6 11", (41, 927_212)),
        ("0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15", (42, 540_860)),
    ] {
        let searched = manhattan.search(&board.parse().unwrap(), "ulrd".parse().unwrap()).unwrap().unwrap();
        assert_eq!((searched.distance, searched.nodes), published);
    }
    assert!(["ulr", "ulrr", "ulrdd"].iter().all(|order| order.parse::<MoveOrder>().is_err()));
}

#[test]
fn no_heuristic_exceeds_the_distance_and_each_search_finds_it() {
    let random = &mut Random::new(36);
    for size in ["2x2", "2x4", "3x2", "3x3", "3x5", "4x4", "6x6"] {
        let goal = shuffled(size.parse().unwrap(), random);
        let solver = Solver::builder(goal.shape()).goal(Goal::Board(goal.clone())).no_table_folder().build().unwrap();
        let estimators = Vec::from_iter(HEURISTICS.iter().filter_map(|&heuristic| solver.estimator(heuristic).ok()));
        assert_eq!(estimators.len(), if size == "4x4" { 4 } else { 3 });
        for moves in 0..100 {
            let mut board = goal.clone();
            for _ in 0..moves / 2 {
                board.slide(Direction::ALL[random.below(4)]);
            }
            let distance = solver.distance(&board).unwrap().unwrap();
            let estimates = Vec::from_iter(estimators.iter().map(|estimator| estimator.estimate(&board).unwrap()));
            assert!(estimates[..3].is_sorted() && estimates.iter().all(|&estimate| estimate <= distance), "{board}");
            assert!(estimates.last() >= Some(&estimates[1]));
            for estimator in estimators.iter().skip(usize::from(distance > 16)) {
                assert_eq!(estimator.search(&board, MoveOrder::default()).unwrap().unwrap().distance, distance);
            }
        }
    }
}

#[test]
fn unrank_undoes_rank_in_order_and_a_step_is_a_move() {
    let random = &mut Random::new(3);
    for shape in ["2x2", "3x3", "2x7", "4x4", "4x5", "7x9"].map(|size| size.parse::<Shape>().unwrap()) {
        let mut boards = Vec::from_iter((0..300).map(|_| shuffled(shape, random)));
        boards.sort_by(|first, second| first.tiles().cmp(second.tiles()));
        let mut tiles = Vec::from_iter(boards.iter().flat_map(Board::tiles).copied());
        let (mut successors, mut legal) = (vec![0; 4 * tiles.len()], vec![false; 1200]);
        shape.step_into(&tiles, |_, way| Direction::ALL[way], &mut successors, &mut legal).unwrap();
        for (index, successor) in successors.chunks(shape.cells()).enumerate() {
            let moved = boards[index / 4].moved(Direction::ALL[index % 4]);
            assert_eq!(
                (successor, legal[index]),
                (moved.as_ref().unwrap_or(&boards[index / 4]).tiles(), moved.is_some())
            );
        }
        let (mut ranks, mut again) = (vec![0; 300], vec![0; tiles.len()]);
        assert_eq!(shape.rank_into(&tiles, &mut ranks).is_ok(), shape.cells() <= 20);
        if shape.cells() <= 20 {
            shape.unrank_into(&ranks, &mut again).unwrap();
            assert!(ranks.is_sorted() && again == tiles);
            tiles[7 * shape.cells()] += 32;
            assert_eq!(shape.rank_into(&tiles, &mut ranks).unwrap_err().record(), Some(7));
            let stepped = shape.step_into(&tiles, |_, way| Direction::ALL[way], &mut successors, &mut legal);
            assert_eq!(stepped.unwrap_err().record(), Some(7));
        }
    }
}
