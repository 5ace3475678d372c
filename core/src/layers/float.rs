//! The layers in float: the reference that an int8 model is compared with.

use core::iter::zip;

use super::pooling::{Channel, Pooling};
use super::{Arithmetic, Layer, NORM_EPSILON_INVERSE};
use crate::ParseError;
use crate::hook::Hook;
use crate::kernel::Kernel;

/// Float arithmetic. Every sum has a fixed order, so the kernel changes only the speed.
#[derive(Clone, Copy, Debug)]
pub struct Float(pub Kernel);

#[inline(always)]
fn values<'a>(layer: &Layer<'a>, row: usize) -> impl Iterator<Item = f32> + 'a {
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

/// tanh to within 10⁻⁶, without a branch or a call, so that loops over it vectorize.
#[inline(always)]
fn tanh(x: f32) -> f32 {
    // Adding this leaves the nearest integer in the mantissa's low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let power = x.clamp(-10.0, 10.0) * (2.0 * core::f32::consts::LOG2_E);
    let whole = power + ROUNDER;
    let rest = (power - (whole - ROUNDER)) * core::f32::consts::LN_2;
    let tail = 1.0 / 24.0 + rest * (1.0 / 120.0 + rest * (1.0 / 720.0));
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * tail)));
    1.0 - 2.0 / (1.0 + series * f32::from_bits(whole.to_bits().wrapping_add(127) << 23))
}

impl Channel<4> for f32 {
    const LOWEST: Self = Self::MIN;

    #[inline(always)]
    fn load(bytes: [u8; 4]) -> Self {
        Self::from_le_bytes(bytes)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn times_tanh(self, other: Self) -> Self {
        self * tanh(other)
    }
}

impl Arithmetic for Float {
    type Narrow = f32;
    type Wide = f32;
    type Score = f32;

    fn embed(self, embedding: &Layer, row: usize, sum: &mut [f32]) {
        self.add_row(embedding, row, sum);
    }

    #[inline(always)]
    fn gather(self, embedding: &Layer, slots: impl Iterator<Item = u32>) -> f32 {
        let (values, _) = embedding.data.as_chunks();
        slots.filter_map(|slot| values.get(slot as usize)).map(|&v| f32::from_le_bytes(v)).sum()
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

    fn relu(self, values: &mut [f32]) {
        values.iter_mut().for_each(|value| *value = value.max(0.0));
    }

    fn tanh(self, values: &mut [f32]) {
        self.0.run(
            #[inline(always)]
            || {
                for value in values {
                    *value = tanh(*value);
                }
            },
        );
    }

    fn normalize(self, row: &[f32], output: &mut [f32]) {
        let mean_square = row.iter().map(|value| value * value).sum::<f32>() / row.len() as f32;
        let scale = 1.0 / libm::sqrtf(mean_square + 1.0 / f32::from(NORM_EPSILON_INVERSE));
        zip(output, row).for_each(|(output, value)| *output = value * scale);
    }

    fn convolve(self, taps: &Layer, rows: [&[f32]; 3], output: &mut [f32]) {
        output.fill(0.0);
        for (index, row) in rows.into_iter().enumerate() {
            for (output, (value, tap)) in zip(&mut *output, zip(row, values(taps, index))) {
                *output += value * tap;
            }
        }
    }

    fn pool(self, gates: &[f32], state: &mut [f32], output: &mut [f32]) {
        let width = state.len();
        for (channel, (state, output)) in zip(state, output).enumerate() {
            let [input, forget, show] = [0, 1, 2].map(|gate| gates[gate * width + channel]);
            *state = input + (*state - input) / (1.0 + libm::expf(-forget));
            *output = *state * show.max(0.0);
        }
    }

    fn score_arcs(
        self,
        weights: &Layer,
        head: &[f32],
        dependents: &[f32],
        distances: &Layer,
        row: impl Fn(usize) -> usize,
        scores: &mut [f32],
    ) {
        let dependents = dependents.chunks_exact(head.len().max(1));
        for (index, (score, dependent)) in zip(scores, dependents).enumerate() {
            let hidden = zip(zip(head, dependent), values(distances, row(index)))
                .map(|((head, dependent), distance)| (head + dependent + distance).max(0.0));
            *score = zip(hidden, values(weights, 0)).map(|(hidden, weight)| hidden * weight).sum();
        }
    }

    fn max_pool(
        self,
        pooling: &Pooling<f32>,
        pooled: &mut [f32],
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        pooling.run(self.0, pooled, hook)
    }

    #[inline(always)]
    fn score(value: f32) -> f32 {
        value
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn tanh_follows_the_library() {
        for x in (-3000..3000).map(|step| step as f32 / 100.0) {
            assert!((super::tanh(x) - libm::tanhf(x)).abs() < 1e-6, "{x}");
        }
    }
}
