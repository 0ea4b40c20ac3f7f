//! The builder against published counts, and each search against whole tables.

use std::sync::Arc;

use rayon::prelude::*;

use super::conflicts::Conflicts;
use super::deepen::{Budget, Prober, Search};
use super::full::board_at;
use super::stored::{Engine, Kind};
use super::{Board, Frame, Goal, Recipe, Shape, Stored};
use crate::direction::Direction;
use crate::event::Observer;
use crate::random::Random;
use crate::solution::Wants;
use crate::table::{Table, pack};

const EVERYTHING: Wants = Wants { moves: true, next: true, ways: true };

fn frame(size: &str, goal: Goal) -> Frame {
    Frame::new(&goal.board(size.parse().unwrap()).unwrap())
}

fn build(kind: Kind, frame: &Frame) -> Stored {
    Recipe::new(kind, frame).build(&Observer::default())
}

fn patterns(kind: Kind, frame: &Frame) -> Arc<dyn Prober> {
    let Engine::Patterns(patterns) = build(kind, frame).engine else { panic!("not patterns") };
    patterns
}

fn probers(frame: &Frame) -> [Arc<dyn Prober>; 2] {
    [Arc::new(Conflicts::new(frame.shape, frame.blank)), patterns(Kind::SmallPatterns, frame)]
}

fn assert_counts(size: &str) {
    let line = include_str!("../../tests/tables/depths.txt").lines().find_map(|line| line.strip_prefix(size)).unwrap();
    let published: Vec<u64> = line[2..].split(", ").map(|count| count.parse().unwrap()).collect();
    assert_eq!(build(Kind::Full, &frame(size, Goal::Last)).full().unwrap().census().unwrap(), published, "{size}");
}

fn assert_admissible(frame: &Frame) {
    let (stored, probers) = (build(Kind::Full, frame), probers(frame));
    (0..stored.recipe.entries()).into_par_iter().for_each(|index| {
        let (board, distance) = (board_at(frame, index), stored.full().unwrap().distance_at(index).unwrap());
        for estimate in probers.iter().map(|prober| prober.estimate(&board).unwrap()) {
            assert!(
                estimate <= distance && estimate % 2 == distance % 2 && (estimate == 0) == (distance == 0),
                "{board}"
            );
        }
    });
}

/// A walk from the goal that never undoes its last move.
fn scrambled(frame: &Frame, moves: usize, random: &mut Random) -> Board {
    let (mut board, mut last) = (Board::ordered(frame.shape, frame.blank), None);
    for _ in 0..moves {
        let options: Vec<_> = Direction::ALL
            .into_iter()
            .filter(|&next| Some(next.opposite()) != last && board.moved(next).is_some())
            .collect();
        last = Some(options[random.below(options.len())]);
        board = board.moved(last.unwrap()).unwrap();
    }
    board
}

fn search(prober: &Arc<dyn Prober>, frame: &Frame, board: &Board, wants: Wants) -> crate::solution::Solution {
    Search { prober: prober.clone(), order: frame.order, budget: Budget::new(None, u64::MAX) }
        .solve(board, wants)
        .unwrap()
        .unwrap()
}

#[test]
fn the_builder_reproduces_the_committed_table() {
    assert!(build(Kind::Full, &frame("3x3", Goal::Last)).table().bytes() == include_bytes!("../../data/3x3.fwt"));
    assert!(include_bytes!("../../data/3x3.fwt").len() < 95_000);
}

#[test]
fn small_tables_match_the_published_counts() {
    ["2x2", "2x3", "2x4", "2x5", "3x3"].into_iter().for_each(assert_counts);
}

#[test]
#[ignore = "builds two tables of 239 million boards"]
fn large_tables_match_the_published_counts() {
    ["3x4", "2x6"].into_iter().for_each(assert_counts);
}

#[test]
fn both_estimates_are_admissible_on_whole_tables() {
    for (size, goal) in [
        ("3x3", Goal::Last),
        ("3x3", Goal::Snail),
        ("3x3", Goal::Board("102345678".parse().unwrap())),
        ("2x4", Goal::Snail),
        ("2x5", Goal::Last),
    ] {
        assert_admissible(&frame(size, goal));
    }
    // Counting conflicts by pairs would give 28 here.
    assert!(Conflicts::new(Shape::EIGHT, 8).estimate(&"780654123".parse().unwrap()).unwrap() <= 26);
}

#[test]
#[ignore = "walks 239 million boards"]
fn large_estimates_are_admissible_on_the_whole_3x4_table() {
    assert_admissible(&frame("3x4", Goal::Last));
}

#[test]
fn search_and_table_give_the_same_solutions() {
    let random = &mut Random::new(1);
    for (size, goal, boards) in [("3x3", Goal::First, 300), ("3x3", Goal::Snail, 100), ("2x5", Goal::Last, 40)] {
        let frame = frame(size, goal);
        let (stored, probers) = (build(Kind::Full, &frame), probers(&frame));
        for _ in 0..boards {
            let board = board_at(&frame, random.below(stored.recipe.entries()));
            let expected = stored.full().unwrap().solve(&board, frame.order, EVERYTHING).unwrap();
            for prober in &probers {
                assert_eq!(search(prober, &frame, &board, EVERYTHING), expected, "{board}");
                assert_eq!(search(prober, &frame, &board, Wants::DISTANCE).distance, expected.distance);
            }
        }
    }
}

#[test]
fn fifteen_puzzle_searches_agree_on_any_number_of_threads() {
    let random = &mut Random::new(2);
    let pools = [1, 7].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for goal in [Goal::First, Goal::Snail, Goal::Board(Board::ordered(Shape::FIFTEEN, 4))] {
        let frame = frame("4x4", goal);
        let [conflicts, patterns] = probers(&frame);
        for moves in [0, 1, 20, 40, 45, 50, 55] {
            let board = scrambled(&frame, moves, random);
            let expected = pools[0].install(|| search(&patterns, &frame, &board, EVERYTHING));
            assert_eq!(board.after(&expected.moves), Some(Board::ordered(frame.shape, frame.blank)));
            assert_eq!(pools[1].install(|| search(&conflicts, &frame, &board, EVERYTHING)), expected);
            assert_eq!(pools[1].install(|| search(&patterns, &frame, &board, EVERYTHING)), expected);
        }
    }
}

#[test]
#[ignore = "builds the 7-8 tables"]
fn large_patterns_agree_with_small_ones() {
    let random = &mut Random::new(3);
    for goal in [Goal::Last, Goal::Snail, Goal::Board(Board::ordered(Shape::FIFTEEN, 14))] {
        let frame = frame("4x4", goal);
        let (small, large) = (patterns(Kind::SmallPatterns, &frame), patterns(Kind::LargePatterns, &frame));
        for moves in (0..400).step_by(5) {
            let board = scrambled(&frame, moves, random);
            assert_eq!(search(&large, &frame, &board, EVERYTHING), search(&small, &frame, &board, EVERYTHING));
        }
    }
}

#[test]
fn verify_finds_a_wrong_entry_under_right_checksums() {
    let good = build(Kind::Full, &frame("2x3", Goal::Last));
    good.verify(&Observer::default()).unwrap();
    let header = *good.table().header();
    for index in 0..header.count {
        let mut values: Vec<u8> = (0..header.count).map(|index| good.table().entries().get(index).unwrap()).collect();
        values[index] ^= 1;
        let forged = Table::new(header.label, header.width, header.count, |bytes| pack(&values, header.width, bytes));
        assert!(Stored::new(forged).unwrap().verify(&Observer::default()).is_err(), "entry {index}");
    }
}
