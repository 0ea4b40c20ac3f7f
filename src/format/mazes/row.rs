//! One line of a maze to its cells.

use super::symbols::{Alphabet, Role};
use crate::error::{Error, Result};
use crate::format::text::{fields, quote, whole_float};

#[derive(Default)]
pub(super) struct Cells {
    /// The cells, and the spaces that may be cells, up to the last symbol.
    pub roles: Vec<Role>,
    pub symbols: usize,
    pub has_space: bool,
    /// Whether two symbols stand with no space between.
    pub has_neighbours: bool,
    /// Empty fields before the first symbol, as a spreadsheet's margin leaves them.
    pub margin: usize,
    /// The last ASCII symbols seen for floor and for wall.
    pub floor: Option<u8>,
    pub wall: Option<u8>,
}

impl Cells {
    /// The floor and wall symbols that the next row most likely has.
    pub fn likely_symbols(&self, alphabet: &Alphabet) -> Option<[u8; 2]> {
        let likely =
            |seen: Option<u8>, role: Role| seen.into_iter().chain(0..128).find(|&byte| alphabet.role(byte) == role);
        Some([likely(self.floor, Role::Floor)?, likely(self.wall, Role::Wall)?])
    }

    /// In a list, spaces are never cells.
    pub fn read(&mut self, alphabet: &Alphabet, text: &[u8], is_list: bool) -> Result<()> {
        self.roles.clear();
        (self.symbols, self.has_space, self.has_neighbours, self.margin) = (0, false, false, 0);
        refuse_decimals(text)?;
        let mut delimiters = text.iter().copied().filter(|&byte| alphabet.role(byte) == Role::Delimiter);
        let Some(delimiter) = delimiters.next() else {
            self.add(alphabet, text, !is_list)?;
            self.roles.truncate(self.roles.iter().rposition(|role| role.is_cell()).map_or(0, |last| last + 1));
            return Ok(());
        };
        if delimiters.any(|other| other != delimiter) {
            return Err(Error::input(
                "the row has both commas and semicolons; write one row a line, with one kind of separator",
            ));
        }
        let (mut filled, mut empty) = (0, 0);
        for field in text.split(|&byte| byte == delimiter) {
            let before = self.symbols;
            self.add(alphabet, field, false)?;
            if self.symbols == before && alphabet.has_space_floor && field.contains(&b' ') {
                self.roles.push(Role::Floor);
                self.symbols += 1;
            }
            match (self.symbols - before, filled, empty) {
                (0, ..) => empty += 1,
                (_, 0, _) => (self.margin, filled, empty) = (empty, 1, 0),
                (_, _, 0) => filled += 1,
                _ => return Err(Error::input("the row has an empty cell; fill it with a floor or wall symbol")),
            }
        }
        self.has_neighbours = true;
        if filled > 1 && filled != self.symbols {
            return Err(Error::input(format!("a cell between {} has more than one symbol", quote(&[delimiter]))));
        }
        Ok(())
    }

    fn add(&mut self, alphabet: &Alphabet, mut text: &[u8], keeps_spaces: bool) -> Result<()> {
        while let Some(&byte) = text.first() {
            let (role, length) = alphabet.first(text);
            match role {
                Role::Space if keeps_spaces => {
                    self.has_space = true;
                    self.roles.push(role);
                }
                Role::Space | Role::Tab | Role::Quote => {}
                _ if !role.is_cell() => return Err(unknown(&text[..length])),
                _ => {
                    self.has_neighbours |= self.roles.last().is_some_and(|last| last.is_cell());
                    self.roles.push(role);
                    self.symbols += 1;
                    self.floor = if role == Role::Floor && length == 1 { Some(byte) } else { self.floor };
                    self.wall = if role == Role::Wall && length == 1 { Some(byte) } else { self.wall };
                }
            }
            text = &text[length..];
        }
        Ok(())
    }
}

fn unknown(symbol: &[u8]) -> Error {
    let advice = match symbol {
        b"+" | b"-" | b"|" | b"_" => {
            "a maze drawn with thin walls, such as +--+, is not a grid of cells; if this is a cell, name it with --wall or --floor"
        }
        _ => {
            "name it with --wall, --floor, --start-symbol or --goal-symbol, or skip a first line of names with --header names"
        }
    };
    Error::input(format!("{} is no maze symbol; {advice}", quote(symbol)))
}

/// `0.0 1.0` would read as six cells, since the point is a floor symbol.
fn refuse_decimals(text: &[u8]) -> Result<()> {
    let mut words = fields(text).peekable();
    let first = words.peek().copied().unwrap_or_default();
    let is_decimal = |word: &[u8]| !word.get(1).is_some_and(u8::is_ascii_digit) && whole_float(word).is_some();
    match words.try_fold(0, |count, word| is_decimal(word).then_some(count + 1)) {
        Some(2..) => Err(Error::input(format!(
            "{} is a decimal number, not a symbol; write the cells as whole numbers",
            quote(first)
        ))),
        _ => Ok(()),
    }
}
