//! Fits the beam's weights to the lengths that it reaches on random 6x6 and 7x7 boards, by simultaneous perturbation
//! stochastic approximation (Spall, 1992).
//!
//! ```sh
//! cargo test --release -p fewest-core no_better_weights -- --ignored --nocapture
//! ```

use std::array::from_fn;

use rayon::prelude::*;

use super::whole::{Weights, Whole};
use crate::puzzle::search::beam::Beam;
use crate::puzzle::{Board, Shape};
use crate::random::Random;

const ROUNDS: usize = 120;
const BOARDS_A_ROUND: usize = 24;
const HELD_OUT_BOARDS: usize = 100;
/// Far narrower than in use, to be quick.
const FITTING_WIDTH: usize = 2000;
/// About as in use. Weights that win in a narrow beam may not in a wide one.
const HELD_OUT_WIDTH: usize = 100_000;
/// What a board counts as on which the beam gets stuck.
const STUCK: usize = 400;
/// Each weight is tried this much above and below its logarithm, and then moves by so many times the slope.
const PERTURBATION: f64 = 0.15;
const GAIN: f64 = 0.4;

type Logarithms = [f64; 9];

fn logarithms(weights: Weights) -> Logarithms {
    let Weights { step, square, product, first_step_rebate, edge, conflict, parted: [one, two, more] } = weights;
    [step, square, product, first_step_rebate, edge, conflict, one, two, more].map(|weight| f64::from(weight).ln())
}

fn weights(logarithms: Logarithms) -> Weights {
    let [step, square, product, first_step_rebate, edge, conflict, parted @ ..] =
        logarithms.map(|each| each.exp().round() as u16);
    Weights { step, square, product, first_step_rebate, edge, conflict, parted }
}

fn goal(shape: Shape) -> Board {
    Board::ordered(shape, shape.cells() - 1)
}

fn boards(count: usize, random: &mut Random) -> Vec<Board> {
    let mut solvable = |side: usize| loop {
        let goal = goal(Shape::new(side, side).unwrap());
        let mut tiles = goal.tiles().to_vec();
        random.shuffle(&mut tiles);
        let board = Board::new(goal.shape(), &tiles).unwrap();
        if board.can_reach(&goal) {
            return board;
        }
    };
    (0..count).map(|index| solvable(6 + index % 2)).collect()
}

fn mean_length(boards: &[Board], weights: Weights, width: usize) -> f64 {
    let length = |board: &Board| {
        let guide = Whole::new(&goal(board.shape()), weights);
        let moves = Beam { width, go_on: &|| true }.search(&guide, board.shape(), guide.start(board)).unwrap();
        moves.map_or(STUCK, |moves| moves.len())
    };
    boards.par_iter().map(length).sum::<usize>() as f64 / boards.len() as f64
}

#[test]
#[ignore = "takes minutes"]
fn no_better_weights_are_near() {
    let mut random = Random::new(1);
    let mut point = logarithms(Weights::FITTED);
    for _ in 0..ROUNDS {
        let boards = boards(BOARDS_A_ROUND, &mut random);
        let offsets: Logarithms = from_fn(|_| if random.chance(0.5) { PERTURBATION } else { -PERTURBATION });
        let [above, below] = [1.0, -1.0]
            .map(|side| mean_length(&boards, weights(from_fn(|at| point[at] + side * offsets[at])), FITTING_WIDTH));
        point = from_fn(|at| point[at] - GAIN * (above / below).ln() / (2.0 * offsets[at]));
    }
    let held_out = boards(HELD_OUT_BOARDS, &mut random);
    let [old, new] = [Weights::FITTED, weights(point)].map(|weights| mean_length(&held_out, weights, HELD_OUT_WIDTH));
    println!("{:?} give {new:.1} moves, and the present weights {old:.1}", weights(point));
    assert!(new > 0.99 * old, "the new weights are better");
}
