//! The forward and backward passes over a batch's factors (sections 3.1 and 3.2).
//!
//! The first layer is computed once for each word of the batch. A factor adds rows of it, and goes
//! through the other layers in a block that stays in the cache.

use std::ops::Range;

use sprig_core::scorer::window::Factor;
use sprig_core::scorer::window::features::{self, DUMMIES};

use super::network::{Local, Network};
use super::pooling::Pooling;
use super::vocabulary::TableRows;
use super::windows::Windows;
use crate::train::layers::{add_scaled, tanh, vectorized};

/// The factors in a block: a multiple of the matrix kernel's tile.
const BLOCK: usize = if cfg!(test) { 12 } else { 192 };
/// The blocks whose layers are kept for the backward pass. Later ones are computed again, which
/// bounds the memory for a long sentence.
const KEPT_BLOCKS: usize = if cfg!(test) { 2 } else { 256 };

/// The layers of a block of factors, one row each.
#[derive(Default)]
pub struct Block {
    pub first: Vec<f32>,
    pub second: Vec<f32>,
    pub scores: Vec<f32>,
    winners: Vec<u16>,
}

/// The buffers of the passes. They grow to the largest batch, and are used again.
#[derive(Default)]
pub struct Pass {
    local: Windows,
    filtered: Windows,
    pooling: Pooling,
    lengths: Vec<usize>,
    /// The sentence of the batch whose factors are being scored.
    sentence: usize,
    blocks: Vec<Block>,
    d_first: Vec<f32>,
    d_second: Vec<f32>,
}

impl Pass {
    /// Computes what depends on the words alone.
    pub fn start_batch(&mut self, network: &Network, sentences: &[&TableRows]) {
        self.lengths.clear();
        self.lengths.extend(sentences.iter().map(|rows| rows.words.len()));
        if let Some(local) = &network.local {
            let dummies = if network.shape.order > 1 { DUMMIES } else { 0 };
            let nodes = |words| 0..words + 1 + dummies;
            self.local.forward(network, local.projections, sentences, nodes);
        }
        if let Some(filters) = &network.convolution {
            let centres = |words| 1..words + 1;
            self.filtered.forward(network, filters.lexical.weights, sentences, centres);
        }
    }

    /// Turns to one sentence of the batch.
    pub fn start_sentence(&mut self, network: &Network, sentence: usize) {
        self.sentence = sentence;
        if let Some(filters) = &network.convolution {
            let products = self.filtered.output(sentence);
            self.pooling.start(&network.shape, filters, &network.values, products);
        }
    }

    /// Shows `visit` the layers of each block of `factors` in turn.
    pub fn forward(
        &mut self,
        network: &Network,
        factors: &[Factor],
        mut visit: impl FnMut(&Block),
    ) {
        for (index, factors) in factors.chunks(BLOCK).enumerate() {
            let slot = index.min(KEPT_BLOCKS);
            if slot == self.blocks.len() {
                self.blocks.push(Block::default());
            }
            self.compute(network, factors, slot);
            visit(&self.blocks[slot]);
        }
    }

    /// Sets `scores` to one row for each factor, and one column for each label.
    pub fn score(&mut self, network: &Network, factors: &[Factor], scores: &mut Vec<f32>) {
        scores.clear();
        self.forward(network, factors, |block| scores.extend_from_slice(&block.scores));
    }

    fn compute(&mut self, network: &Network, factors: &[Factor], slot: usize) {
        let (shape, values, words) = (&network.shape, &network.values, self.lengths[self.sentence]);
        let block = &mut self.blocks[slot];
        block.first.resize(factors.len() * shape.first_width(), 0.0);
        if let Some(local) = &network.local {
            let projected = self.local.output(self.sentence);
            vectorized(
                #[inline(always)]
                || {
                    let rows = block.first.chunks_exact_mut(shape.first_width());
                    for (&factor, row) in factors.iter().zip(rows) {
                        let (head, others) = terms(local, factor, words);
                        let sum = &mut row[..head.len()];
                        sum.copy_from_slice(&projected[head]);
                        for (node, distance) in others {
                            let pairs = projected[node].iter().zip(&values[distance]);
                            for (sum, (node, distance)) in sum.iter_mut().zip(pairs) {
                                *sum += node + distance;
                            }
                        }
                    }
                },
            );
        }
        if network.convolution.is_some() {
            block.winners.resize(factors.len() * shape.pooled_width(), 0);
            self.pooling.forward(shape, factors, &mut block.first, &mut block.winners);
        }
        activate(&mut block.first);
        network.second.forward(values, &block.first, &mut block.second);
        activate(&mut block.second);
        network.output.forward(values, &block.second, &mut block.scores);
    }

    /// Takes back the gradient of the scores that the last forward pass gave for `factors`.
    pub fn backward(
        &mut self,
        network: &Network,
        factors: &[Factor],
        d_scores: &[f32],
        gradients: &mut [f32],
    ) {
        let (shape, values, words) = (&network.shape, &network.values, self.lengths[self.sentence]);
        let blocks = factors.chunks(BLOCK).zip(d_scores.chunks(BLOCK * network.labels()));
        // The last block comes first, while it is still in the cache.
        let last = blocks.len().saturating_sub(1);
        for (index, (factors, d_scores)) in blocks.enumerate().rev() {
            let slot = index.min(KEPT_BLOCKS);
            if (KEPT_BLOCKS..last).contains(&index) {
                self.compute(network, factors, slot);
            }
            let block = &self.blocks[slot];
            network.output.add_gradients(gradients, &block.second, d_scores);
            let d_second = room(&mut self.d_second, block.second.len());
            network.output.input_gradient(values, d_scores, d_second, false);
            deactivate(d_second, &block.second);
            network.second.add_gradients(gradients, &block.first, d_second);
            let d_first = room(&mut self.d_first, block.first.len());
            network.second.input_gradient(values, d_second, d_first, false);
            deactivate(d_first, &block.first);
            if let Some(local) = &network.local {
                let d_projected = self.local.d_output(self.sentence);
                vectorized(
                    #[inline(always)]
                    || {
                        let d_rows = d_first.chunks_exact(shape.first_width());
                        for (&factor, d_row) in factors.iter().zip(d_rows) {
                            let (head, others) = terms(local, factor, words);
                            add_scaled(&mut d_projected[head], d_row, 1.0);
                            for (node, distance) in others {
                                add_scaled(&mut d_projected[node], d_row, 1.0);
                                add_scaled(&mut gradients[distance], d_row, 1.0);
                            }
                        }
                    },
                );
            }
            if let Some(filters) = &network.convolution {
                let (winners, d_products) = (&block.winners, self.filtered.d_output(self.sentence));
                self.pooling
                    .backward(shape, filters, factors, winners, d_first, d_products, gradients);
            }
        }
    }

    /// Completes the batch's gradients, after the backward pass of each of its sentences.
    pub fn finish_batch(&mut self, network: &Network, gradients: &mut [f32]) {
        if let Some(local) = &network.local {
            self.local.backward(network, local.projections, None, gradients);
            local.distances.add_gradients(&network.values, gradients);
        }
        if let Some(filters) = &network.convolution {
            let lexical = filters.lexical;
            self.filtered.backward(network, lexical.weights, Some(lexical.bias), gradients);
            filters.distances.add_gradients(&network.values, gradients);
        }
    }

    /// The places of the word and tag vectors that the batch read, some of them more than once.
    pub fn vectors_read(&self) -> impl Iterator<Item = Range<usize>> {
        self.local.sources().iter().chain(self.filtered.sources()).cloned()
    }
}

/// What a factor's first layer adds up: the head's projection; then each other node's projection,
/// with the place of its distance's row among the network's values.
#[inline(always)]
fn terms(
    local: &Local,
    factor: Factor,
    words: usize,
) -> (Range<usize>, impl Iterator<Item = (Range<usize>, Range<usize>)>) {
    let tables = &local.distances.tables;
    let (width, nodes) = (tables[0].columns, features::nodes(factor, words));
    let distances = features::window_distances(nodes, words);
    let projection = move |role: usize| {
        let start = nodes[role] * local.projections.columns + role * width;
        start..start + width
    };
    let others = tables.iter().zip(distances).enumerate();
    (
        projection(0),
        others.map(move |(at, (table, row))| (projection(at + 1), table.row_range(row))),
    )
}

/// The start of `buffer`, which never shrinks, so that it is not cleared again and again.
fn room(buffer: &mut Vec<f32>, length: usize) -> &mut [f32] {
    buffer.resize(length.max(buffer.len()), 0.0);
    &mut buffer[..length]
}

fn activate(values: &mut [f32]) {
    vectorized(
        #[inline(always)]
        || {
            for value in values {
                *value = tanh(*value);
            }
        },
    );
}

/// Takes gradients back through the tanh that gave `outputs`.
fn deactivate(gradients: &mut [f32], outputs: &[f32]) {
    vectorized(
        #[inline(always)]
        || {
            for (gradient, output) in gradients.iter_mut().zip(outputs) {
                *gradient *= 1.0 - output * output;
            }
        },
    );
}
