//! The layers in fixed point. No step needs a 64-bit product, and only the norm divides, per row.

use core::iter::zip;

use super::lanes::lanes;
use super::pooling::{Channel, Pooling};
use super::tables::{self, SIGMOID_BITS};
use super::{Arithmetic, GATHER_COLUMNS, Kind, Layer};
use crate::ParseError;
use crate::hook::{Hook, Stage};
use crate::kernel::{HAS_VECTORS, Kernel, Matrix, Room};

/// The fraction bits of a [`Kind::Gains`](super::Kind::Gains).
pub const GAIN_BITS: u32 = 11;
/// The fraction bits of the multiplier that takes Q8 to a linear layer's input.
pub const NARROW_BITS: u32 = 15;
/// The fraction bits of the multiplier that takes an embedding's int8 values to Q8.
pub const EMBEDDING_BITS: u32 = 16;

/// Integer arithmetic, on a kernel.
#[derive(Clone, Copy, Debug)]
pub struct Fixed(pub Kernel);

#[inline(always)]
fn saturate(value: i32) -> i16 {
    value.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

/// Drops `bits` fraction bits, to the nearest.
#[inline(always)]
fn round(value: i32, bits: u32) -> i32 {
    value.wrapping_add(1 << (bits - 1)) >> bits
}

#[inline(always)]
fn times(left: i16, right: i16) -> i32 {
    i32::from(left) * i32::from(right)
}

/// `1 / √(mean square + ε)` in Q16, from a row's Q8 sum of squares.
fn inverse_root_mean_square(squares: u32, width: u32) -> i32 {
    // ε is 1 in Q8. Even shifts keep the mean above 20 bits, and its root at 16.
    let total = squares.saturating_add(width).max(1);
    let first = total.leading_zeros() / 2;
    let mean = ((total << (2 * first)) / width.max(1)).max(1);
    let second = mean.leading_zeros() / 2;
    let root = (mean << (2 * second)).isqrt().max(1);
    // The shifts add up to 15 at most, because the mean is at least ε.
    ((((1 << 31) / root) << (first + second)) >> 11) as i32
}

/// Wrapping sums are what every instruction set has, and trained values stay far from the ends.
#[inline(always)]
fn arc_sum(head: &[i16], dependent: &[i16], distance: &[[u8; 2]], weights: &[[u8; 2]]) -> i32 {
    let mut sum = 0i32;
    for ((&head, &dependent), (&distance, &weight)) in
        zip(zip(head, dependent), zip(distance, weights))
    {
        let hidden = head.wrapping_add(dependent).wrapping_add(i16::from_le_bytes(distance));
        sum = sum.wrapping_add(times(hidden.max(0), i16::from_le_bytes(weight)));
    }
    sum
}

impl Channel<2> for i16 {
    const LOWEST: Self = Self::MIN;

    #[inline(always)]
    fn load(bytes: [u8; 2]) -> Self {
        Self::from_le_bytes(bytes)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.saturating_add(other)
    }

    #[inline(always)]
    fn times_tanh(self, other: Self) -> Self {
        saturate(round(times(self, tables::tanh(other)), 8))
    }
}

impl Arithmetic for Fixed {
    type Narrow = i8;
    type Wide = i16;
    type Score = i32;

    fn embed(self, embedding: &Layer, row: usize, sum: &mut [i16]) {
        let scale =
            embedding.data.get(embedding.data.len().wrapping_sub(embedding.rows).wrapping_add(row));
        let scale =
            scale.map_or(0, |&scale| u32::from(scale)).wrapping_mul(embedding.parameter) as i32;
        let wide =
            move |value: i8| round(i32::from(value).wrapping_mul(scale), EMBEDDING_BITS) as i16;
        self.0.run(
            #[inline(always)]
            || {
                if embedding.kind == Kind::Embedding {
                    let value = embedding.row::<1>(row).as_flattened();
                    return lanes!(|sum; value| *sum = sum.saturating_add(wide(value as i8)));
                }
                let columns = embedding.columns / 2;
                let Some((low, high)) = sum.split_at_mut_checked(columns) else { return };
                let pairs = embedding.data.get(row.wrapping_mul(columns)..).unwrap_or_default();
                for ((low, high), &pair) in zip(zip(low, high), pairs) {
                    *low = low.saturating_add(wide((pair << 4) as i8 >> 4));
                    *high = high.saturating_add(wide(pair as i8 >> 4));
                }
            },
        );
    }

    #[inline(always)]
    fn gather(self, embedding: &Layer, slots: impl Iterator<Item = u32>) -> i32 {
        let parts = embedding.data.split_at_checked(embedding.rows * GATHER_COLUMNS);
        let (values, scales) = parts.unwrap_or_default();
        let weight = |slot: u32| {
            let scale = scales.get(slot as usize / GATHER_COLUMNS)?;
            Some(i32::from(*values.get(slot as usize)? as i8) * i32::from(*scale))
        };
        let sum = slots.filter_map(weight).fold(0, i32::wrapping_add);
        // A product that saturates is past 16 bits in Q8 either way.
        let scaled = sum.saturating_mul((embedding.parameter as u16).into());
        scaled.saturating_add(1 << (EMBEDDING_BITS - 1)) >> EMBEDDING_BITS
    }

    fn add_row(self, table: &Layer, row: usize, sum: &mut [i16]) {
        self.0.run(
            #[inline(always)]
            || {
                let value = table.row(row);
                lanes!(|sum; value| *sum = sum.saturating_add(i16::from_le_bytes(value)));
            },
        );
    }

    fn add(self, values: &[i16], sum: &mut [i16]) {
        self.0.run(
            #[inline(always)]
            || {
                lanes!(|sum; values| *sum = sum.saturating_add(values));
            },
        );
    }

    fn narrow(self, linear: &Layer, values: &[i16], input: &mut [i8]) {
        let multiplier = i32::from(linear.parameter as u16);
        self.0.run(
            #[inline(always)]
            move || {
                lanes!(|input; values| {
                    *input = round(i32::from(values) * multiplier, NARROW_BITS).clamp(-127, 127) as i8;
                });
            },
        );
    }

    fn linear(
        self,
        linear: &Layer,
        input: &[i8],
        output: &mut [i16],
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        self.linear_in(&mut bytemuck::Zeroable::zeroed(), linear, input, output, hook)
    }

    fn linear_in(
        self,
        room: &mut Room,
        linear: &Layer,
        input: &[i8],
        output: &mut [i16],
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        let matrix = Matrix::new(linear.data, linear.rows, linear.columns)
            .ok_or(ParseError::InvalidModel)?;
        // Kernels work on pairs, fours or eights of rows.
        let rows = 1 << (self.0.work_per_poll() / linear.data.len().max(1)).max(2).ilog2();
        let blocks =
            zip(input.chunks(rows * linear.stride()), output.chunks_mut(rows * linear.rows));
        let caller = hook.enter(Stage::Products);
        for (input, output) in blocks {
            hook.poll()?;
            self.0.multiply_in(room, &matrix, input, output);
        }
        hook.enter(caller);
        Ok(())
    }

    fn relu(self, values: &mut [i16]) {
        for value in values {
            *value = (*value).max(0);
        }
    }

    fn tanh(self, values: &mut [i16]) {
        for value in values {
            *value = tables::tanh(*value);
        }
    }

    fn normalize(self, row: &[i16], output: &mut [i16]) {
        self.0.run(
            #[inline(always)]
            || {
                let square = |&value: &i16| round(times(value, value), 8) as u32;
                let total = |values: &[i16]| values.iter().map(square).fold(0, u32::wrapping_add);
                let (parts, rest) = if HAS_VECTORS { row.as_chunks::<32>() } else { (&[][..], row) };
                let mut squares = total(rest);
                for part in parts {
                    squares = squares.wrapping_add(total(part));
                }
                let scale = inverse_root_mean_square(squares, row.len() as u32);
                lanes!(|output; row| *output = round(i32::from(row).wrapping_mul(scale), 16) as i16);
            },
        );
    }

    fn convolve(self, taps: &Layer, [before, here, after]: [&[i16]; 3], output: &mut [i16]) {
        let weigh = |value: i16, tap: [u8; 2]| times(value, i16::from_le_bytes(tap));
        self.0.run(
            #[inline(always)]
            || {
                let (first, second, third) = (taps.row(0), taps.row(1), taps.row(2));
                lanes!(|output; before, here, after, first, second, third| {
                    let sides = weigh(before, first).wrapping_add(weigh(after, third));
                    *output = saturate(round(sides.wrapping_add(weigh(here, second)), GAIN_BITS));
                });
            },
        );
    }

    fn pool(self, gates: &[i16], state: &mut [i16], output: &mut [i16]) {
        let Some((input, gates)) = gates.split_at_checked(state.len()) else { return };
        let Some((forget, show)) = gates.split_at_checked(state.len()) else { return };
        self.0.run(
            #[inline(always)]
            || {
                lanes!(|state, output; input, forget, show| {
                    let forget = tables::sigmoid(forget);
                    let kept = times(*state, forget) - times(input, forget);
                    *state = input.wrapping_add(round(kept, SIGMOID_BITS) as i16);
                    *output = saturate(round(times(*state, show.max(0)), 8));
                });
            },
        );
    }

    fn score_arcs(
        self,
        weights: &Layer,
        head: &[i16],
        dependents: &[i16],
        distances: &Layer,
        row: impl Fn(usize) -> usize,
        scores: &mut [i32],
    ) {
        self.0.run(
            #[inline(always)]
            || {
                let weights = weights.row(0);
                let dependents = dependents.chunks_exact(head.len().max(1));
                for (index, (score, dependent)) in zip(scores, dependents).enumerate() {
                    let distance = distances.row(row(index));
                    // With a constant width, the head and the weights stay in registers.
                    let sum = match head.len() {
                        32 if HAS_VECTORS => {
                            arc_sum(&head[..32], &dependent[..32], &distance[..32], &weights[..32])
                        }
                        64 if HAS_VECTORS => {
                            arc_sum(&head[..64], &dependent[..64], &distance[..64], &weights[..64])
                        }
                        _ => arc_sum(head, dependent, distance, weights),
                    };
                    *score = saturate(round(sum, GAIN_BITS)).into();
                }
            },
        );
    }

    fn max_pool(
        self,
        pooling: &Pooling<i16>,
        pooled: &mut [i16],
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        pooling.run(self.0, pooled, hook)
    }

    #[inline(always)]
    fn score(value: i16) -> i32 {
        value.into()
    }
}
