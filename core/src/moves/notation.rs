//! The ways to write a solution.

use strum::{EnumString, IntoStaticStr, VariantNames};

use super::step::Step;
use crate::report::Error;

/// How moves are written.
///
/// ```
/// assert_eq!("counts".parse::<fewest_core::Notation>()?, fewest_core::Notation::Counts);
/// # Ok::<(), fewest_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "lowercase", parse_err_ty = Error, parse_err_fn = Error::none_of::<Self>)]
#[non_exhaustive]
pub enum Notation {
    /// `rrd`, with spaces between the moves where there are diagonals.
    #[default]
    Letters,
    /// `R2 D`
    Counts,
    /// `right right down`
    Words,
    /// The numbers of the tiles that move. Mazes have none.
    Tiles,
}

/// By `Step`.
pub(super) const WORDS: [&str; 8] = ["down", "down-left", "down-right", "left", "right", "up", "up-left", "up-right"];

impl Notation {
    /// Appends steps as ASCII. Tiles need [`Board::write_moves`](crate::puzzle::Board::write_moves), and are
    /// written as letters here.
    pub fn write(self, steps: &mut dyn Iterator<Item = Step>, has_diagonals: bool, out: &mut Vec<u8>) {
        let start = out.len();
        let mut steps = steps.peekable();
        while let Some(step) = steps.next() {
            if out.len() > start && (has_diagonals || self != Self::Letters) {
                out.push(b' ');
            }
            match self {
                Self::Letters | Self::Tiles => out.extend_from_slice(step.word().as_bytes()),
                Self::Words => out.extend_from_slice(WORDS[step as usize].as_bytes()),
                Self::Counts => {
                    out.extend(step.word().bytes().map(|letter| letter.to_ascii_uppercase()));
                    let count = 1 + std::iter::from_fn(|| steps.next_if_eq(&step)).count();
                    if count > 1 {
                        out.extend_from_slice(itoa::Buffer::new().format(count).as_bytes());
                    }
                }
            }
        }
    }
}
