//! Turns typed arrays into the core's slices. The TypeScript in `src/` has checked their shapes.

#[cfg(any(feature = "maze", feature = "puzzle"))]
pub mod host;
#[cfg(feature = "maze")]
pub mod maze;
#[cfg(feature = "page")]
pub mod page;
#[cfg(feature = "puzzle")]
pub mod puzzle;
