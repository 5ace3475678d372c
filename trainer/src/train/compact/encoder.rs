//! The encoder's forward and backward passes.

use std::iter::zip;
use std::ops::Range;

use rand::Rng;
use sprig_core::layers::NORM_EPSILON_INVERSE;
use sprig_core::scorer::compact::features::{ROOT_ROW, UNKNOWN_ROW};
use sprig_core::scorer::compact::graph::Input;

use super::network::{Batch, Context, Dropout, Network};
use super::vocabulary::Embeddings;
use crate::train::layers::{Random, add_scaled, dot, sigmoid, vectorized};

/// What the encoder computed for a batch.
#[derive(Default)]
pub struct Encoding {
    /// Each row's embedding rows, after word dropout.
    inputs: Vec<Embeddings>,
    input_mask: Mask,
    pub embedded: Vec<f32>,
    pub layers: Vec<Layer>,
    last_norm: Norm,
    pub encoded: Vec<f32>,
    /// The sum of the layers, and in the backward pass its gradient.
    residual: Vec<f32>,
    scratch: [Vec<f32>; 3],
}

/// What a context layer computed.
#[derive(Default)]
pub struct Layer {
    norm: Norm,
    pub convolved: Vec<f32>,
    /// For each direction: `z`, `σ(f)` and `o`, and in the backward pass their inputs' gradients.
    gates: [Vec<f32>; 2],
    states: Vec<f32>,
    pub pooled: Vec<f32>,
}

/// Dropout, with one row of factors for each sentence.
#[derive(Default)]
struct Mask {
    factors: Vec<f32>,
    width: usize,
}

/// Rows divided by their root mean square, and then masked.
#[derive(Default)]
struct Norm {
    scales: Vec<f32>,
    unmasked: Vec<f32>,
    mask: Mask,
}

#[inline(always)]
fn row(values: &[f32], index: usize, width: usize) -> &[f32] {
    &values[index * width..][..width]
}

#[inline(always)]
fn row_mut(values: &mut [f32], index: usize, width: usize) -> &mut [f32] {
    &mut values[index * width..][..width]
}

/// `sum += left × right`, channel by channel.
#[inline(always)]
fn add_product(sum: &mut [f32], left: &[f32], right: &[f32]) {
    for (sum, (left, right)) in zip(sum, zip(left, right)) {
        *sum += left * right;
    }
}

/// Each tap that lies within the sentence, and the row that it reads for `position`.
#[inline(always)]
fn taps(position: usize, rows: &Range<usize>) -> impl Iterator<Item = (usize, usize)> {
    let neighbours = [position.wrapping_sub(1), position, position + 1];
    neighbours.into_iter().enumerate().filter(|(_, neighbour)| rows.contains(neighbour))
}

/// The `step`th of a sentence's rows, from the left for direction 0 and from the right for 1.
#[inline(always)]
fn in_order(rows: &Range<usize>, direction: usize, step: usize) -> usize {
    if direction == 0 { rows.start + step } else { rows.end - 1 - step }
}

impl Mask {
    fn draw(&mut self, batch: &Batch, width: usize, chance: f32, random: &mut Random) {
        let mut factor = || f32::from(random.random::<f32>() >= chance) / (1.0 - chance);
        self.width = width;
        self.factors.clear();
        self.factors.extend((0..batch.samples.len() * width).map(|_| factor()));
    }

    #[inline(always)]
    fn apply(&self, batch: &Batch, values: &mut [f32]) {
        for ((_, rows), factors) in batch.sentences().zip(self.factors.chunks_exact(self.width)) {
            for index in rows {
                for (value, factor) in zip(row_mut(values, index, self.width), factors) {
                    *value *= factor;
                }
            }
        }
    }
}

impl Norm {
    /// Leaves the masking to the caller.
    #[inline(always)]
    fn forward(&mut self, input: &[f32]) {
        let width = self.mask.width;
        self.scales.clear();
        self.unmasked.resize(input.len(), 0.0);
        for (input, output) in zip(input.chunks_exact(width), self.unmasked.chunks_exact_mut(width))
        {
            let mean_square = dot(input, input) / width as f32;
            let scale = 1.0 / (mean_square + 1.0 / f32::from(NORM_EPSILON_INVERSE)).sqrt();
            self.scales.push(scale);
            for (output, input) in zip(output, input) {
                *output = input * scale;
            }
        }
    }

    /// Adds the input's gradient to `d_input`, from that of the unmasked output.
    #[inline(always)]
    fn backward(&self, d_output: &[f32], d_input: &mut [f32]) {
        let width = self.mask.width;
        for (index, &scale) in self.scales.iter().enumerate() {
            let (output, d_output) =
                (row(&self.unmasked, index, width), row(d_output, index, width));
            let along = dot(output, d_output) / width as f32;
            for (d_input, (output, d_output)) in
                zip(row_mut(d_input, index, width), zip(output, d_output))
            {
                *d_input += scale * (d_output - along * output);
            }
        }
    }
}

impl Encoding {
    pub fn forward(
        &mut self,
        network: &Network,
        values: &[f32],
        batch: &Batch,
        dropout: Dropout,
        random: &mut Random,
    ) {
        self.inputs.clear();
        self.inputs.extend(batch.samples.iter().flat_map(|sample| &sample.rows));
        for input in self.inputs.iter_mut().filter(|input| input.word as usize != ROOT_ROW) {
            if random.random::<f32>() < dropout.words {
                input.word = UNKNOWN_ROW as u32;
            }
        }
        self.input_mask.draw(batch, network.embedder.input.inputs(), dropout.channels, random);
        self.layers.resize_with(network.context.len(), Layer::default);
        for norm in self.layers.iter_mut().map(|layer| &mut layer.norm).chain([&mut self.last_norm])
        {
            norm.mask.draw(batch, network.width(), dropout.channels, random);
        }
        vectorized(
            #[inline(always)]
            || {
                self.embedded.clear();
                self.embedded.resize(self.inputs.len() * network.embedder.input.inputs(), 0.0);
                for (input, vector) in zip(
                    &self.inputs,
                    self.embedded.chunks_exact_mut(network.embedder.input.inputs()),
                ) {
                    let (word, affixes) = vector.split_at_mut(network.embedder.words.columns);
                    word.copy_from_slice(network.embedder.words.row(values, input.word as usize));
                    for affix in input.affixes() {
                        add_scaled(affixes, network.embedder.affixes.row(values, affix), 1.0);
                    }
                }
                self.input_mask.apply(batch, &mut self.embedded);
                network.grids.round(Input::Embedded, &mut self.embedded);
                network.embedder.input.forward(values, &self.embedded, &mut self.residual);
                for (depth, (layer, context)) in zip(&mut self.layers, &network.context).enumerate()
                {
                    layer.norm.forward(&self.residual);
                    layer.convolve(context, values, batch);
                    network.grids.round(Input::Convolved(depth), &mut layer.convolved);
                    layer.pool(context, values, batch);
                    network.grids.round(Input::Pooled(depth), &mut layer.pooled);
                    context.output.forward(values, &layer.pooled, &mut self.scratch[0]);
                    add_scaled(&mut self.residual, &self.scratch[0], 1.0);
                }
                self.last_norm.forward(&self.residual);
                self.encoded.clone_from(&self.last_norm.unmasked);
                self.last_norm.mask.apply(batch, &mut self.encoded);
                network.grids.round(Input::Encoded, &mut self.encoded);
            },
        );
    }

    /// The greatest magnitude in the sum of the layers, at any depth.
    pub fn largest_residual(&self) -> f32 {
        let norms = self.layers.iter().map(|layer| &layer.norm).chain([&self.last_norm]);
        let rows = norms.flat_map(|it| zip(it.unmasked.chunks(it.mask.width), &it.scales));
        rows.flat_map(|(row, scale)| row.iter().map(move |it| it.abs() / scale)).fold(0.0, f32::max)
    }

    /// Adds the encoder's gradients to `gradients`.
    pub fn backward(
        &mut self,
        network: &Network,
        values: &[f32],
        batch: &Batch,
        d_encoded: &[f32],
        gradients: &mut [f32],
    ) {
        let d_residual = &mut self.residual;
        let [d_rows, d_normalized, d_embedded] = &mut self.scratch;
        vectorized(
            #[inline(always)]
            || {
                d_rows.clear();
                d_rows.extend_from_slice(d_encoded);
                self.last_norm.mask.apply(batch, d_rows);
                d_residual.fill(0.0);
                self.last_norm.backward(d_rows, d_residual);
                for (layer, context) in zip(&mut self.layers, &network.context).rev() {
                    context.output.add_gradients(gradients, &layer.pooled, d_residual);
                    context.output.input_gradient(values, d_residual, d_rows, false);
                    layer.pool_backward(batch, d_rows);
                    for (direction, (gates, d_gates)) in
                        zip(&context.gates, &layer.gates).enumerate()
                    {
                        gates.add_gradients(gradients, &layer.convolved, d_gates);
                        gates.input_gradient(values, d_gates, d_rows, direction > 0);
                    }
                    layer.convolve_backward(
                        context,
                        values,
                        batch,
                        d_rows,
                        d_normalized,
                        gradients,
                    );
                    layer.norm.backward(d_normalized, d_residual);
                }
                network.embedder.input.add_gradients(gradients, &self.embedded, d_residual);
                d_embedded.resize(self.embedded.len(), 0.0);
                network.embedder.input.input_gradient(values, d_residual, d_embedded, false);
                self.input_mask.apply(batch, d_embedded);
                for (input, d_vector) in
                    zip(&self.inputs, d_embedded.chunks_exact(network.embedder.input.inputs()))
                {
                    let (d_word, d_affixes) = d_vector.split_at(network.embedder.words.columns);
                    add_scaled(
                        network.embedder.words.row_mut(gradients, input.word as usize),
                        d_word,
                        1.0,
                    );
                    for affix in input.affixes() {
                        add_scaled(
                            network.embedder.affixes.row_mut(gradients, affix),
                            d_affixes,
                            1.0,
                        );
                    }
                }
            },
        );
    }
}

impl Layer {
    /// A sentence's mask is the same for all of its rows, so it can follow the convolution.
    #[inline(always)]
    fn convolve(&mut self, context: &Context, values: &[f32], batch: &Batch) {
        let width = context.taps.columns;
        self.convolved.clear();
        self.convolved.resize(self.norm.unmasked.len(), 0.0);
        for (_, rows) in batch.sentences() {
            for position in rows.clone() {
                let sum = row_mut(&mut self.convolved, position, width);
                for (tap, neighbour) in taps(position, &rows) {
                    add_product(
                        sum,
                        context.taps.row(values, tap),
                        row(&self.norm.unmasked, neighbour, width),
                    );
                }
            }
        }
        self.norm.mask.apply(batch, &mut self.convolved);
    }

    #[inline(always)]
    fn convolve_backward(
        &self,
        context: &Context,
        values: &[f32],
        batch: &Batch,
        d_convolved: &mut [f32],
        d_normalized: &mut Vec<f32>,
        gradients: &mut [f32],
    ) {
        let width = context.taps.columns;
        self.norm.mask.apply(batch, d_convolved);
        d_normalized.clear();
        d_normalized.resize(d_convolved.len(), 0.0);
        for (_, rows) in batch.sentences() {
            for position in rows.clone() {
                let d_sum = row(d_convolved, position, width);
                for (tap, neighbour) in taps(position, &rows) {
                    add_product(
                        row_mut(d_normalized, neighbour, width),
                        context.taps.row(values, tap),
                        d_sum,
                    );
                    add_product(
                        context.taps.row_mut(gradients, tap),
                        row(&self.norm.unmasked, neighbour, width),
                        d_sum,
                    );
                }
            }
        }
    }

    #[inline(always)]
    fn pool(&mut self, context: &Context, values: &[f32], batch: &Batch) {
        let half = context.taps.columns / 2;
        self.states.resize(self.convolved.len(), 0.0);
        self.pooled.resize(self.convolved.len(), 0.0);
        let mut state = vec![0.0; half];
        for (direction, gates) in self.gates.iter_mut().enumerate() {
            context.gates[direction].forward(values, &self.convolved, gates);
            for (_, rows) in batch.sentences() {
                state.fill(0.0);
                for step in 0..rows.len() {
                    let position = in_order(&rows, direction, step);
                    let (input, rest) = row_mut(gates, position, 3 * half).split_at_mut(half);
                    let (forget, show) = rest.split_at_mut(half);
                    let pooled = row_mut(&mut self.pooled, 2 * position + direction, half);
                    pool_step(input, forget, show, &mut state, pooled);
                    row_mut(&mut self.states, 2 * position + direction, half)
                        .copy_from_slice(&state);
                }
            }
        }
    }

    /// Replaces the gates by the gradients of their inputs.
    #[inline(always)]
    fn pool_backward(&mut self, batch: &Batch, d_pooled: &[f32]) {
        let half = self.norm.mask.width / 2;
        let mut d_state = vec![0.0; half];
        for (direction, gates) in self.gates.iter_mut().enumerate() {
            for (_, rows) in batch.sentences() {
                d_state.fill(0.0);
                for step in (0..rows.len()).rev() {
                    let position = in_order(&rows, direction, step);
                    let (input, rest) = row_mut(gates, position, 3 * half).split_at_mut(half);
                    let (forget, show) = rest.split_at_mut(half);
                    let state = row(&self.states, 2 * position + direction, half);
                    let d_pooled = row(d_pooled, 2 * position + direction, half);
                    pool_step_backward(input, forget, show, state, d_pooled, &mut d_state);
                }
            }
        }
    }
}

#[inline(always)]
fn pool_step(
    input: &[f32],
    forget: &mut [f32],
    show: &[f32],
    state: &mut [f32],
    pooled: &mut [f32],
) {
    for ((input, (forget, show)), (state, pooled)) in
        zip(zip(input, zip(forget, show)), zip(state, pooled))
    {
        *forget = sigmoid(*forget);
        *state = input + *forget * (*state - input);
        *pooled = *state * show.max(0.0);
    }
}

#[inline(always)]
fn pool_step_backward(
    input: &mut [f32],
    forget: &mut [f32],
    show: &mut [f32],
    state: &[f32],
    d_pooled: &[f32],
    d_state: &mut [f32],
) {
    // As one loop, with this many slices, the compiler would leave it scalar.
    for ((show, state), (d_pooled, d_state)) in zip(zip(show, state), zip(d_pooled, &mut *d_state))
    {
        let (gate, slope) = (show.max(0.0), d_pooled * state);
        *show = slope * f32::from(gate > 0.0);
        *d_state += d_pooled * gate;
    }
    for ((input, forget), (state, d_state)) in zip(zip(input, forget), zip(state, d_state)) {
        let (kept, total) = (*forget, *d_state);
        // σ(f)·(previous − z) is state − z, so the previous state is not needed.
        *forget = total * (state - *input) * (1.0 - kept);
        *input = total * (1.0 - kept);
        *d_state = total * kept;
    }
}
