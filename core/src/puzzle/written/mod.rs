//! The two steps of [`Board::parse`](super::Board::parse), for readers that must look at a line before they know
//! what it is: [`Scan`] turns a line into cells, and [`Declared`] makes cells a board.
//!
//! ```
//! use fewest_core::puzzle::written::{Declared, Scan, Spelling};
//! let mut scan = Scan::default();
//! scan.read(b"[[1, 2], [3, B]]", &Spelling { blank: Some("B".into()), ..Spelling::default() });
//! assert_eq!((&scan.cells[..], &scan.rows[..]), (&[1, 2, 3, 0][..], &[2, 2][..]));
//! assert_eq!(Declared(None).line(&scan)?.to_string(), "1 2 3 x");
//! # Ok::<(), fewest_core::Error>(())
//! ```

mod moves;
mod parse;
mod scan;
mod shaping;

pub use parse::plain_tiles;
pub use scan::{Scan, Spelling};
pub use shaping::{Declared, Source};
