//! Typed slices carved from the caller's workspace.

use bytemuck::Pod;

use crate::ParseError;

/// Every slice starts at a multiple of this, which the Cortex-M's paired loads need.
pub const ALIGN: usize = 4;

/// The bytes that [`Arena::take`] uses for `count` values.
pub const fn bytes<T>(count: usize) -> usize {
    count.saturating_mul(size_of::<T>()).saturating_add(ALIGN - 1) & !(ALIGN - 1)
}

/// The part of a workspace that no stage holds.
pub struct Arena<'a>(&'a mut [u8]);

impl<'a> Arena<'a> {
    /// Skips up to `ALIGN - 1` bytes, to start aligned.
    pub fn new(memory: &'a mut [u8]) -> Self {
        Self(bytemuck::cast_slice_mut(bytemuck::pod_align_to_mut::<u8, u32>(memory).1))
    }

    /// Takes `count` values. They hold whatever an earlier stage left there.
    pub fn take<T: Pod>(&mut self, count: usize) -> Result<&'a mut [T], ParseError> {
        let needed = bytes::<T>(count);
        let too_small = ParseError::WorkspaceTooSmall { needed, found: self.0.len() };
        let taken = self.0.split_off_mut(..needed).ok_or(too_small)?;
        let exact = taken.get_mut(..count * size_of::<T>()).ok_or(too_small)?;
        bytemuck::try_cast_slice_mut(exact).map_err(|_| too_small)
    }

    /// As [`take`](Self::take), for one value.
    pub fn take_one<T: Pod>(&mut self) -> Result<&'a mut T, ParseError> {
        self.take(1)?.first_mut().ok_or(ParseError::InvalidModel)
    }

    /// Lends the free bytes to a stage. What it takes is free again when it ends.
    pub fn scope(&mut self) -> Arena<'_> {
        Arena(self.0)
    }

    /// The free bytes.
    pub fn free(&self) -> usize {
        self.0.len()
    }
}
