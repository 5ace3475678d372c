//! A set of chart cells.

use crate::ParseError;
use crate::arena::{self, Arena};

pub struct Bits<'a>(&'a mut [u32]);

impl<'a> Bits<'a> {
    pub const fn bytes(cells: usize) -> usize {
        arena::bytes::<u32>(cells.div_ceil(32))
    }

    pub fn empty(cells: usize, arena: &mut Arena<'a>) -> Result<Self, ParseError> {
        let bits = arena.take(cells.div_ceil(32))?;
        bits.fill(0);
        Ok(Self(bits))
    }

    #[inline]
    pub fn insert(&mut self, cell: usize) {
        self.0[cell / 32] |= 1 << (cell % 32);
    }

    #[inline]
    pub fn contains(&self, cell: usize) -> bool {
        self.0[cell / 32] >> (cell % 32) & 1 == 1
    }

    #[inline]
    pub fn contains_all(&self, cells: [usize; 3]) -> bool {
        cells.iter().all(|&cell| self.contains(cell))
    }
}
