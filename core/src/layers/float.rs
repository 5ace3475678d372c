//! The layers in float: the reference that an int8 model is compared with.

use core::iter::zip;

use super::{Arithmetic, Layer};
use crate::ParseError;
use crate::hook::Hook;
use crate::kernel::{Kernel, TILE};

/// Float arithmetic. Every sum has a fixed order, so the kernel changes only the speed.
#[derive(Clone, Copy, Debug)]
pub struct Float(pub Kernel);

#[inline(always)]
pub(super) fn values<'a>(layer: &Layer<'a>, row: usize) -> impl Iterator<Item = f32> + 'a {
    layer.row(row).iter().map(|&bytes| f32::from_le_bytes(bytes))
}

/// Computes `LANES` outputs from `first` on, for `ROWS` rows.
///
/// The stored matrix has a row of weights for each input, and then the row of biases.
#[inline(always)]
fn product<const ROWS: usize, const LANES: usize>(
    linear: &Layer,
    first: usize,
    input: &[f32],
    output: &mut [f32],
) {
    let (stored, _) = linear.data.as_chunks::<4>();
    let load = |row: usize| {
        let mut lanes = [0.0; LANES];
        for (lane, &bytes) in zip(&mut lanes, &stored[row * linear.rows + first..][..LANES]) {
            *lane = f32::from_le_bytes(bytes);
        }
        lanes
    };
    let mut sums = [load(linear.columns); ROWS];
    for column in 0..linear.columns {
        let weights = load(column);
        for (row, sums) in sums.iter_mut().enumerate() {
            let input = input[row * linear.stride() + column];
            for lane in 0..LANES {
                sums[lane] += input * weights[lane];
            }
        }
    }
    for (row, sums) in sums.iter().enumerate() {
        output[row * linear.rows + first..][..LANES].copy_from_slice(sums);
    }
}

/// Computes all outputs for `ROWS` rows.
#[inline(always)]
fn rows<const ROWS: usize>(linear: &Layer, input: &[f32], output: &mut [f32]) {
    const LANES: usize = 16;
    match linear.rows.checked_sub(LANES) {
        // The last step overlaps the one before it.
        Some(last) => {
            for first in (0..linear.rows).step_by(LANES) {
                product::<ROWS, LANES>(linear, first.min(last), input, output);
            }
        }
        None => {
            for first in 0..linear.rows {
                product::<ROWS, 1>(linear, first, input, output);
            }
        }
    }
}

impl Arithmetic for Float {
    type Narrow = f32;
    type Wide = f32;
    type Score = f32;

    fn embed(self, embedding: &Layer, row: usize, sum: &mut [f32]) {
        self.add_row(embedding, row, sum);
    }

    fn add_row(self, table: &Layer, row: usize, sum: &mut [f32]) {
        self.0.run(
            #[inline(always)]
            || {
                for (sum, &value) in zip(sum, table.row(row)) {
                    *sum += f32::from_le_bytes(value);
                }
            },
        );
    }

    fn add(self, values: &[f32], sum: &mut [f32]) {
        self.0.run(
            #[inline(always)]
            || {
                for (sum, value) in zip(sum, values) {
                    *sum += value;
                }
            },
        );
    }

    fn narrow(self, _: &Layer, values: &[f32], input: &mut [f32]) {
        zip(input, values).for_each(|(input, value)| *input = *value);
    }

    fn linear(
        self,
        _: &mut [u32],
        linear: &Layer,
        input: &[f32],
        output: &mut [f32],
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        const ROWS: usize = 4;
        let (stride, outputs) = (linear.stride(), linear.rows);
        for (input, output) in zip(input.chunks(ROWS * stride), output.chunks_mut(ROWS * outputs)) {
            hook.poll()?;
            self.0.run(
                #[inline(always)]
                || {
                    if (input.len(), output.len()) == (ROWS * stride, ROWS * outputs) {
                        return rows::<ROWS>(linear, input, output);
                    }
                    for (input, output) in
                        zip(input.chunks_exact(stride), output.chunks_exact_mut(outputs))
                    {
                        rows::<1>(linear, input, output);
                    }
                },
            );
        }
        Ok(())
    }

    fn linear_part(
        self,
        _: &mut [u32],
        linear: &Layer,
        tile: usize,
        input: &[f32],
        output: &mut [f32],
    ) -> Result<(), ParseError> {
        let (stored, _) = linear.data.as_chunks::<4>();
        output.fill(0.0);
        // The biases come last, as the weights of an input that is always 1.
        for (weights, input) in zip(stored.chunks(linear.rows), input.iter().chain(&[1.0])) {
            for (sum, &weight) in zip(&mut *output, weights.iter().skip(tile * TILE)) {
                *sum += input * f32::from_le_bytes(weight);
            }
        }
        Ok(())
    }

    fn relu(self, values: &mut [f32]) {
        values.iter_mut().for_each(|value| *value = value.max(0.0));
    }

    #[inline(always)]
    fn score(value: f32) -> f32 {
        value
    }
}
