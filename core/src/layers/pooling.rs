//! The distance-aware convolution's max pooling, as one loop for both kinds of number.

use core::iter::zip;

use super::Layer;
use crate::ParseError;
use crate::hook::Hook;
use crate::kernel::Kernel;

/// The channels that stay in registers while the centres go by.
const LANES: usize = 32;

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
pub(super) trait Channel<const SIZE: usize>: Copy + Default + PartialOrd {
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
        let width = pooled.len();
        let step = if width < LANES { 1 } else { LANES };
        // The last step overlaps the one before it.
        for first in (0..width).step_by(step).map(|first| first.min(width - step)) {
            hook.poll()?;
            kernel.run(
                #[inline(always)]
                || match step {
                    LANES => self.channels::<SIZE, LANES>(first, pooled),
                    _ => self.channels::<SIZE, 1>(first, pooled),
                },
            );
        }
        Ok(())
    }

    /// Pools `COUNT` channels from `first` on.
    #[inline(always)]
    fn channels<const SIZE: usize, const COUNT: usize>(&self, first: usize, pooled: &mut [T])
    where
        T: Channel<SIZE>,
    {
        let (width, mut greatest) = (pooled.len(), [T::LOWEST; COUNT]);
        for (centre, responses) in self.filtered.chunks_exact(width).enumerate() {
            let responses = &responses[first..][..COUNT];
            let mut values = [T::default(); COUNT];
            for (table, rows) in zip(self.tables, &self.rows) {
                let start = usize::from(rows[centre]) * width + first;
                let stored = &table.data.as_chunks().0[start..start + COUNT];
                for lane in 0..COUNT {
                    values[lane] = values[lane].plus(T::load(stored[lane]));
                }
            }
            if self.multiplies {
                for lane in 0..COUNT {
                    values[lane] = responses[lane].times_tanh(values[lane]);
                }
            } else {
                for lane in 0..COUNT {
                    values[lane] = responses[lane].plus(values[lane]);
                }
            }
            for lane in 0..COUNT {
                greatest[lane] =
                    if values[lane] > greatest[lane] { values[lane] } else { greatest[lane] };
            }
        }
        pooled[first..][..COUNT].copy_from_slice(&greatest);
    }
}
