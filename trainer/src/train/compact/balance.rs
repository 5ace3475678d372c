//! Rescalings that leave a network's results as they are, and suit its numbers to int8.

use std::iter::zip;

use sprig_core::scorer::compact::graph::{Input, Width};

use super::network::{Network, Pass};
use crate::train::layers::Linear;

/// How far a channel's scale follows its activations rather than its weights, which are rounded
/// in training.
const LEAN: f32 = 0.75;
/// The sum of the layers is kept under this in a survey. Q8 saturates at 128.
const MOST_RESIDUAL: f32 = 100.0;

/// The power of two by which the sum of the layers must shrink to fit Q8. Only norms read it.
pub fn residual_gain(survey: &Pass) -> f32 {
    let excess = survey.encoding.largest_residual() / MOST_RESIDUAL;
    1.0 / (excess.ceil() as u16).clamp(1, 1 << 10).next_power_of_two() as f32
}

/// Evens out the channels of each input that has a layer of its own before it. They share one step,
/// so the largest would leave the others few bits.
pub fn even_channels(network: &Network, survey: &Pass, values: &mut [f32]) {
    let shrink_output = |values: &mut [f32], linear: &Linear, output: usize, size: f32| {
        linear.rows().for_each(|row| values[row.start + output] /= size);
    };
    for (depth, context) in network.context.iter().enumerate() {
        let sizes = take_over(&context.gates, survey.input(Input::Convolved(depth)), values);
        for taps in context.taps.row_ranges() {
            zip(&mut values[taps], &sizes).for_each(|(tap, size)| *tap /= size);
        }
        let sizes = take_over(&[context.output], survey.input(Input::Pooled(depth)), values);
        for (gates, sizes) in zip(&context.gates, sizes.chunks(sizes.len() / 2)) {
            // A pooled channel is linear in its `z`, which comes first.
            sizes.iter().enumerate().for_each(|(z, &size)| shrink_output(values, gates, z, size));
        }
    }
    let (head, hidden) = (&network.relations, survey.input(Input::Hidden(Width::Relations)));
    for (channel, size) in take_over(&[head.output], hidden, values).into_iter().enumerate() {
        shrink_output(values, &head.pair.head, channel, size);
        shrink_output(values, &head.pair.dependent, channel, size);
        head.pair.terms.row_ranges().for_each(|row| values[row.start + channel] /= size);
    }
}

/// Multiplies the `readers`' weights by a size for each channel of their `input`, and returns the sizes.
fn take_over(readers: &[Linear], input: &[f32], values: &mut [f32]) -> Vec<f32> {
    let width = readers[0].inputs();
    let logarithm = |channel: usize| {
        // The fourth moment follows a channel's tail, and no single outlier.
        let moment: f32 = input.iter().skip(channel).step_by(width).map(|it| it.powi(4)).sum();
        let weights = readers.iter().flat_map(|reader| reader.weights.row(values, channel));
        let squares: f32 = weights.map(|weight| weight * weight).sum();
        Some(LEAN * moment.ln() / 4.0 - (1.0 - LEAN) * squares.ln() / 2.0)
            .filter(|it| it.is_finite())
    };
    let logarithms = Vec::from_iter((0..width).map(logarithm));
    let known = logarithms.iter().flatten();
    let mean = known.clone().sum::<f32>() / known.count() as f32;
    let size = |it: &Option<f32>| it.map_or(1.0, |it| (it - mean).clamp(-1.5, 3.0).exp());
    let sizes = Vec::from_iter(logarithms.iter().map(size));
    for (row, size) in readers.iter().flat_map(|reader| zip(reader.weights.row_ranges(), &sizes)) {
        values[row].iter_mut().for_each(|weight| *weight *= size);
    }
    sizes
}
