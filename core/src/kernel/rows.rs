//! What the vector kernels share: taking rows of input, and storing rows of output.

use super::{GROUP, Matrix, TILE, Tile};

/// One row of input.
pub type Row<'a> = &'a [[i8; GROUP]];

impl Matrix<'_> {
    /// Splits `ROWS` rows off both sides, or leaves both as they are.
    #[inline(always)]
    pub(super) fn take_rows<'i, 'o, const ROWS: usize>(
        &self,
        input: &mut &'i [[i8; GROUP]],
        output: &mut &'o mut [i16],
    ) -> Option<([Row<'i>; ROWS], &'o mut [i16])> {
        let (taken, rest) = input.split_at_checked(ROWS * self.groups)?;
        let output = output.split_off_mut(..ROWS * self.outputs)?;
        *input = rest;
        let mut rows = [&taken[..self.groups]; ROWS];
        for (index, row) in rows.iter_mut().enumerate() {
            *row = &taken[index * self.groups..][..self.groups];
        }
        Some((rows, output))
    }

    /// Writes a tile's results into a row of `output`, without the padding.
    #[inline(always)]
    pub(super) fn store(&self, tile: &Tile, results: [i16; TILE], row: usize, output: &mut [i16]) {
        let output = &mut output[row * self.outputs..][tile.first..self.outputs];
        match output.first_chunk_mut() {
            Some(whole) => *whole = results,
            None => output.copy_from_slice(&results[..output.len()]),
        }
    }
}
