//! The distance-aware convolution's max pooling, as one loop for both kinds of number.

use core::ops::Range;

use super::Layer;
use crate::ParseError;
use crate::hook::Hook;
use crate::kernel::Kernel;

/// The centres that are pooled between two polls of the hook.
const CENTRES_PER_POLL: usize = 16;

/// A sentence's filter responses, and their distances to the nodes of one factor.
pub struct Pooling<'a, T> {
    /// A row of channels for each centre.
    pub filtered: &'a [T],
    /// A [`Kind::Table`](super::Kind::Table) for each node.
    pub tables: &'a [Layer<'a>],
    /// For each node, its table's row for each centre.
    pub rows: [&'a [u8]; 4],
    /// Whether the distances' sum multiplies the response, through tanh, or adds to it.
    pub multiplies: bool,
}

/// What pooling needs of an activation that is stored in `SIZE` bytes.
pub(super) trait Channel<const SIZE: usize>: Copy + PartialOrd {
    const LOWEST: Self;
    fn load(bytes: [u8; SIZE]) -> Self;
    fn plus(self, other: Self) -> Self;
    fn times_tanh(self, other: Self) -> Self;
}

impl<T> Pooling<'_, T> {
    pub(super) fn run<const SIZE: usize>(
        &self,
        kernel: Kernel,
        pooled: &mut [T],
        hook: &mut Hook,
    ) -> Result<(), ParseError>
    where
        T: Channel<SIZE>,
    {
        pooled.fill(T::LOWEST);
        let count = if pooled.is_empty() { 0 } else { self.rows[0].len() };
        for first in (0..count).step_by(CENTRES_PER_POLL) {
            hook.poll()?;
            let centres = first..count.min(first + CENTRES_PER_POLL);
            kernel.run(
                #[inline(always)]
                || match self.tables.len() {
                    2 => self.pool::<SIZE, 2>(centres, pooled),
                    3 => self.pool::<SIZE, 3>(centres, pooled),
                    _ => self.pool::<SIZE, 4>(centres, pooled),
                },
            );
        }
        Ok(())
    }

    /// The number of nodes is a constant so that the loop over channels vectorizes.
    #[inline(always)]
    fn pool<const SIZE: usize, const NODES: usize>(&self, centres: Range<usize>, pooled: &mut [T])
    where
        T: Channel<SIZE>,
    {
        let width = pooled.len();
        for centre in centres {
            let responses = &self.filtered[centre * width..][..width];
            let mut rows: [&[[u8; SIZE]]; NODES] = [&[]; NODES];
            for (node, row) in rows.iter_mut().enumerate() {
                *row = &self.tables[node].row(self.rows[node][centre].into())[..width];
            }
            for channel in 0..width {
                let mut distance = T::load(rows[0][channel]);
                for row in &rows[1..] {
                    distance = distance.plus(T::load(row[channel]));
                }
                let response = responses[channel];
                let value = if self.multiplies {
                    response.times_tanh(distance)
                } else {
                    response.plus(distance)
                };
                pooled[channel] = if value > pooled[channel] { value } else { pooled[channel] };
            }
        }
    }
}
