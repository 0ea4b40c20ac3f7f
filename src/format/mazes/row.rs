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

    /// It makes a pass for each fact, so that none has a branch on a symbol, which could not be guessed.
    fn add(&mut self, alphabet: &Alphabet, text: &[u8], keeps_spaces: bool) -> Result<()> {
        let before = self.roles.len();
        if text.is_ascii() {
            self.roles.extend(text.iter().map(|&byte| alphabet.role(byte)));
        } else {
            self.roles.extend(alphabet.symbols(text).map(|(role, _)| role));
        }
        let is_kept = |role: Role| role.is_cell() | (keeps_spaces & (role == Role::Space));
        if count(&self.roles[before..], is_kept) < self.roles.len() - before {
            let is_known = |role: Role| role.is_cell() || matches!(role, Role::Space | Role::Tab | Role::Quote);
            if let Some((_, symbol)) = alphabet.symbols(text).find(|&(role, _)| !is_known(role)) {
                return Err(unknown(symbol));
            }
            let mut kept = before;
            for place in before..self.roles.len() {
                self.roles[kept] = self.roles[place];
                kept += usize::from(is_kept(self.roles[place]));
            }
            self.roles.truncate(kept);
        }
        let (new, symbols) = (&self.roles[before..], count(&self.roles[before..], Role::is_cell));
        self.symbols += symbols;
        self.has_space |= symbols < new.len();
        let mut pairs = self.roles[before.saturating_sub(1)..].windows(2);
        self.has_neighbours = self.has_neighbours || pairs.any(|pair| pair[0].is_cell() && pair[1].is_cell());
        let last = |role: Role| {
            (count(new, |other| other == role) > 0).then(|| text.iter().rfind(|&&byte| alphabet.role(byte) == role))?
        };
        (self.floor, self.wall) = (last(Role::Floor).copied().or(self.floor), last(Role::Wall).copied().or(self.wall));
        Ok(())
    }
}

/// Sums in bytes, which the compiler turns into vector code.
pub(super) fn count(roles: &[Role], is_counted: impl Fn(Role) -> bool) -> usize {
    let count = |roles: &[Role]| roles.iter().map(|&role| u8::from(is_counted(role))).sum::<u8>();
    roles.chunks(128).map(|roles| usize::from(count(roles))).sum()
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
