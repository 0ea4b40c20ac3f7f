//! The values of settings as people type them, after a flag or into the page.
#![allow(missing_docs, reason = "it is no public API")]

/// An end of a maze.
#[derive(Clone)]
pub enum End {
    Cell((usize, usize)),
    Key(String),
}

pub fn end(text: &str) -> Result<End, &'static str> {
    let is_column = text.starts_with(|first: char| first.is_ascii_digit()) && !text.contains(',');
    if is_column || text.contains(char::is_alphabetic) { Ok(End::Key(text.into())) } else { cell(text).map(End::Cell) }
}

/// `SYMBOL=N`, or `None` for `cells`.
#[derive(Clone)]
pub struct Cost(pub Option<(String, u8)>);

pub fn cost(text: &str) -> Result<Cost, &'static str> {
    let pair = text
        .rsplit_once('=')
        .and_then(|(symbol, cost)| Some((symbol.into(), cost.parse().ok().filter(|&cost| cost > 0)?)));
    if pair.is_some() || text == "cells" {
        Ok(Cost(pair))
    } else {
        Err("a cost is SYMBOL=N with N from 1 to 255, or cells")
    }
}

fn two_numbers(text: &str, between: &[char]) -> Option<(usize, usize)> {
    let (first, second) = text.split_once(between)?;
    first.trim().parse().ok().zip(second.trim().parse().ok())
}

pub fn cell(text: &str) -> Result<(usize, usize), &'static str> {
    two_numbers(text, &[',']).ok_or("a cell is ROW,COL, such as 0,4")
}

pub fn size(text: &str) -> Result<(usize, usize), &'static str> {
    two_numbers(text, &['x', 'X']).ok_or("a size is ROWSxCOLS, such as 15x15")
}

pub fn delimiter(text: &str) -> Result<char, &'static str> {
    if matches!(text, "\\t" | "tab") {
        Ok('\t')
    } else {
        text.parse().map_err(|_| "a delimiter is one character, or tab")
    }
}
