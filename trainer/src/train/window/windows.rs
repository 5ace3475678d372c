//! The word and tag vectors around each node of a batch, and what a layer makes of them.

use std::ops::Range;

use sprig_core::scorer::window::features::slot_row;

use super::network::{Network, matrix};
use super::vocabulary::TableRows;
use crate::train::layers::{Matrix, Tensor, add_scaled, multiply};

/// One row for each window, for all the sentences of a batch, so that one product serves them all.
#[derive(Default)]
pub struct Windows {
    /// Where each vector of `input` lies among the network's values.
    sources: Vec<Range<usize>>,
    input: Vec<f32>,
    /// Transposed, so that its product reads the large matrix of weights where it lies.
    d_input: Vec<f32>,
    output: Vec<f32>,
    d_output: Vec<f32>,
    /// Where each sentence starts in `output`, and where the last one ends.
    bounds: Vec<usize>,
}

impl Windows {
    /// Multiplies by `weights` the window around each of a sentence's `nodes(words)`.
    pub fn forward(
        &mut self,
        network: &Network,
        weights: Tensor,
        sentences: &[&TableRows],
        nodes: impl Fn(usize) -> Range<usize>,
    ) {
        let window = weights.rows / (2 * network.words.columns);
        self.sources.clear();
        self.bounds.clear();
        self.bounds.push(0);
        for sentence in sentences {
            let words = sentence.words.len();
            for node in nodes(words) {
                for slot in 0..window {
                    let row =
                        |rows: &[usize]| slot_row(node, slot, window, words, |word| rows[word]);
                    self.sources.push(network.words.row_range(row(&sentence.words)));
                    self.sources.push(network.tags.row_range(row(&sentence.tags)));
                }
            }
            self.bounds.push(self.sources.len() / (2 * window) * weights.columns);
        }
        self.input.clear();
        for source in &self.sources {
            self.input.extend_from_slice(&network.values[source.clone()]);
        }
        self.output.resize(self.bounds[sentences.len()], 0.0);
        let input = Matrix::new(&self.input, weights.rows);
        multiply(&mut self.output, input, matrix(weights, &network.values), false);
        self.d_output.clear();
        self.d_output.resize(self.output.len(), 0.0);
    }

    pub fn output(&self, sentence: usize) -> &[f32] {
        &self.output[self.bounds[sentence]..self.bounds[sentence + 1]]
    }

    pub fn d_output(&mut self, sentence: usize) -> &mut [f32] {
        &mut self.d_output[self.bounds[sentence]..self.bounds[sentence + 1]]
    }

    /// Takes `d_output` back to the weights, their bias if any, and the vectors.
    pub fn backward(
        &mut self,
        network: &Network,
        weights: Tensor,
        bias: Option<Tensor>,
        gradients: &mut [f32],
    ) {
        let d_output = Matrix::new(&self.d_output, weights.columns);
        let input = Matrix::new(&self.input, weights.rows);
        multiply(weights.of_mut(gradients), input.transposed(), d_output, true);
        self.d_input.resize(self.input.len(), 0.0);
        multiply(&mut self.d_input, matrix(weights, &network.values), d_output.transposed(), false);
        let (windows, embedding) = (self.input.len() / weights.rows, network.words.columns);
        for (slot, d_slot) in self.d_input.chunks_exact(embedding * windows).enumerate() {
            let sources = self.sources.iter().skip(slot).step_by(weights.rows / embedding);
            for (window, source) in sources.enumerate() {
                for (gradient, row) in
                    gradients[source.clone()].iter_mut().zip(d_slot.chunks_exact(windows))
                {
                    *gradient += row[window];
                }
            }
        }
        if let Some(bias) = bias {
            for row in self.d_output.chunks_exact(weights.columns) {
                add_scaled(bias.of_mut(gradients), row, 1.0);
            }
        }
    }

    /// The places of the vectors that the batch read, some of them more than once.
    pub fn sources(&self) -> &[Range<usize>] {
        &self.sources
    }
}
