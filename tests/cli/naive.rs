//! A breadth-first search over a hash map, which shares nothing with the product.

use std::collections::{HashMap, VecDeque};

pub fn moved(board: &str, cols: usize, letter: char) -> Option<String> {
    let blank = board.find('0').unwrap();
    let other = match letter {
        'd' if blank + cols < board.len() => blank + cols,
        'l' if !blank.is_multiple_of(cols) => blank - 1,
        'r' if blank % cols < cols - 1 => blank + 1,
        'u' if blank >= cols => blank - cols,
        _ => return None,
    };
    let mut tiles = board.as_bytes().to_vec();
    tiles.swap(blank, other);
    String::from_utf8(tiles).ok()
}

/// For each solvable packed board: its first solution, its best first moves and its number of ways.
pub fn solutions(goal: &str, cols: usize) -> HashMap<String, (String, String, u64)> {
    let mut found = HashMap::from([(goal.to_owned(), (String::new(), String::new(), 1))]);
    let mut distances = HashMap::from([(goal.to_owned(), 0)]);
    let mut queue = VecDeque::from([goal.to_owned()]);
    while let Some(board) = queue.pop_front() {
        let distance = distances[&board];
        for (letter, next) in "dlru".chars().filter_map(|letter| Some((letter, moved(&board, cols, letter)?))) {
            match distances.get(&next) {
                None => {
                    distances.insert(next.clone(), distance + 1);
                    queue.push_back(next);
                }
                Some(&nearer) if nearer < distance => {
                    let (rest, _, ways) = found[&next].clone();
                    let entry = found.entry(board.clone()).or_insert((format!("{letter}{rest}"), String::new(), 0));
                    entry.1.push(letter);
                    entry.2 += ways;
                }
                Some(_) => {}
            }
        }
    }
    found
}

/// Every order of the symbols.
pub fn orders(symbols: &str) -> Vec<String> {
    symbols.chars().fold(vec![String::new()], |orders, symbol| {
        orders
            .iter()
            .flat_map(|order| (0..=order.len()).map(move |at| format!("{}{symbol}{}", &order[..at], &order[at..])))
            .collect()
    })
}
