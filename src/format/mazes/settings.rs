//! What the reader of mazes is told.

use std::str::FromStr;

use fewest_core::Error;
use fewest_core::internal::methods::*;
use fewest_core::internal::{Cpu, Result};

use super::colour::Colour;
use super::ends::EndRules;
use super::numbers::Numbering;
use super::rooms::Rooms;
use super::symbols::{Alphabet, Symbols};
use crate::format::reader::Header;

/// What flags say about reading mazes.
pub(crate) struct Flags {
    pub symbols: Symbols,
    pub header: Option<Header>,
    /// Whether `Header::Names` was meant for the queries on this map, which then need not have any.
    pub may_lack_names: bool,
    pub ends: EndRules,
    pub has_numbers: bool,
    pub margin: Option<MarginIs>,
    pub look: Look,
    /// For JSON and tables.
    pub keys: Option<Keys>,
    /// Where the array of records is in a JSON document.
    pub records: Option<String>,
    pub delimiter: Option<u8>,
    /// The rows and columns of flat mazes.
    pub size: Option<(usize, usize)>,
    pub rooms: Option<Rooms>,
    pub keeps_rows: bool,
    /// Whether each maze keeps the symbols that it was written in.
    pub keeps_symbols: bool,
    /// `None` keeps every row off the vector path, which tests compare against.
    pub cpu: Option<Cpu>,
}

/// The flags, with their symbols looked up.
pub(crate) struct Settings {
    pub flags: Flags,
    pub(super) alphabet: Alphabet,
    pub(super) map_alphabet: Alphabet,
    /// The same flags may name symbols for text and numbers for an array, so each of these faults
    /// waits until such an input comes.
    pub(super) symbol_fault: Option<Error>,
    pub(super) numbering: Result<Numbering>,
    pub(super) has_costs: bool,
    pub(super) names_symbols: bool,
}

impl Settings {
    pub fn new(flags: Flags) -> Result<Self> {
        let symbols = &flags.symbols;
        let numbering = Numbering::new(symbols, flags.has_numbers);
        let letters = |markers: &Option<String>| {
            markers.clone().filter(|markers| !markers.contains(|symbol: char| symbol.is_ascii_digit()))
        };
        let markers = Symbols { start: letters(&symbols.start), goal: letters(&symbols.goal), ..Symbols::default() };
        let alphabets = |symbols: &Symbols| Ok((Alphabet::usual(symbols)?, Alphabet::moving_ai(symbols)?));
        let mut symbol_fault = None;
        let (alphabet, map_alphabet) = match (alphabets(if flags.has_numbers { &markers } else { symbols }), &numbering)
        {
            (_, Err(fault)) if flags.has_numbers => return Err(fault.clone()),
            (Err(fault), Err(_)) => return Err(fault),
            (Err(fault), Ok(_)) => {
                symbol_fault = Some(fault);
                alphabets(&markers)?
            }
            (Ok(alphabets), _) => alphabets,
        };
        let has_costs = symbols.has_costs();
        let names_symbols = symbols.named().next().is_some() || symbols.cells_are_costs;
        Ok(Self { flags, alphabet, map_alphabet, symbol_fault, numbering, has_costs, names_symbols })
    }
}

/// Where a record has its maze, its start and its goal.
#[derive(Clone, Debug)]
pub(crate) struct Keys {
    pub maze: String,
    pub ends: [Option<String>; 2],
    /// Where somebody's answer to it is.
    pub answer: Option<String>,
}

/// What flags say about pictures.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Look {
    pub threshold: Option<u8>,
    pub cell: Option<usize>,
    pub has_marks: bool,
    /// The start's and the goal's.
    pub colours: [Option<Colour>; 2],
    pub is_inverted: bool,
    pub is_transparent_wall: Option<bool>,
}

/// What the blank columns beside a maze are, where its floor is the space.
///
/// ```
/// assert_eq!("wall".parse::<fewest::run::MarginIs>()?, fewest::run::MarginIs::Wall);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MarginIs {
    /// Cells that can be walked on.
    Floor,
    /// Indentation or padding. The columns are still counted.
    Wall,
}

impl FromStr for MarginIs {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "floor" => Ok(Self::Floor),
            "wall" => Ok(Self::Wall),
            _ => Err(Error::usage("a margin is floor or wall")),
        }
    }
}
