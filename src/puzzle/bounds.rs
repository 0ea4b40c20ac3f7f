//! x
use super::{Board, Solver};
use crate::direction::Direction;
/// x
pub struct Bounds {}
impl Bounds {
    /// x
    pub fn lower(&self) -> u32 {
        0
    }
    /// x
    pub fn solution(&self) -> &[Direction] {
        &[]
    }
}
impl Solver {
    pub(crate) fn bounds_for(&self, _: &Board, _: Option<&Board>, _: u32) -> crate::error::Result<Option<Bounds>> {
        todo!()
    }
}
