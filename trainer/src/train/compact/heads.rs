//! The three losses over the encoder's rows, each with its backward pass.

use std::iter::zip;

use sprig_core::scorer::compact::features::distance_row;

use super::network::{Batch, Network, Pair};
use crate::train::corpus::UNKNOWN;
use crate::train::layers::{add_scaled, dot, exp, in_lanes, vectorized};
use crate::train::loss::tree_likelihood;

/// An arc whose gradient is smaller than this is left out of the backward pass. Most are.
const NEGLIGIBLE: f32 = 1e-5;

/// What the output stages computed for a batch.
#[derive(Default)]
pub struct Scoring {
    pub d_encoded: Vec<f32>,
    /// The input of the relations' output layer: a row for each word.
    pub hidden: Vec<f32>,
    d_hidden: Vec<f32>,
    projections: Projections,
    scores: Vec<f32>,
    /// The scores of the last sentence's arcs.
    pub arcs: Vec<f32>,
    d_arcs: Vec<f32>,
}

/// Each row as a head and as a dependent, and the gradients of both.
#[derive(Default)]
struct Projections {
    width: usize,
    heads: Vec<f32>,
    dependents: Vec<f32>,
    d_heads: Vec<f32>,
    d_dependents: Vec<f32>,
}

/// An arc within a batch.
#[derive(Clone, Copy)]
struct Arc {
    /// The first row of its sentence.
    root: usize,
    head: usize,
    dependent: usize,
}

impl Projections {
    fn forward(&mut self, pair: &Pair, values: &[f32], encoded: &[f32]) {
        self.width = pair.distances.columns;
        pair.head.forward(values, encoded, &mut self.heads);
        pair.dependent.forward(values, encoded, &mut self.dependents);
        for gradient in [&mut self.d_heads, &mut self.d_dependents] {
            gradient.clear();
            gradient.resize(self.heads.len(), 0.0);
        }
    }

    /// `relu(H[head] + D[dependent] + E[distance])`
    #[inline(always)]
    fn hidden(&self, pair: &Pair, values: &[f32], arc: Arc, hidden: &mut [f32]) {
        let head = &self.heads[(arc.root + arc.head) * self.width..];
        let dependent = &self.dependents[(arc.root + arc.dependent) * self.width..];
        let distance = pair.distances.row(values, distance_row(arc.head, arc.dependent));
        for ((hidden, distance), (head, dependent)) in
            zip(zip(hidden, distance), zip(head, dependent))
        {
            *hidden = (head + dependent + distance).max(0.0);
        }
    }

    /// Hands the gradient of the sum inside the relu to its three terms.
    #[inline(always)]
    fn spread(&mut self, pair: &Pair, arc: Arc, d_sum: &[f32], gradients: &mut [f32]) {
        add_scaled(&mut self.d_heads[(arc.root + arc.head) * self.width..], d_sum, 1.0);
        add_scaled(&mut self.d_dependents[(arc.root + arc.dependent) * self.width..], d_sum, 1.0);
        add_scaled(
            pair.distances.row_mut(gradients, distance_row(arc.head, arc.dependent)),
            d_sum,
            1.0,
        );
    }

    fn backward(
        &self,
        pair: &Pair,
        values: &[f32],
        encoded: &[f32],
        d_encoded: &mut [f32],
        gradients: &mut [f32],
    ) {
        for (linear, d_output) in
            [(&pair.head, &self.d_heads), (&pair.dependent, &self.d_dependents)]
        {
            linear.add_gradients(gradients, encoded, d_output);
            linear.input_gradient(values, d_output, d_encoded, true);
        }
    }
}

impl Scoring {
    /// Returns the summed loss, adds these layers' gradients, and sets `d_encoded`.
    pub fn learn(
        &mut self,
        network: &Network,
        values: &[f32],
        batch: &Batch,
        encoded: &[f32],
        gradients: &mut [f32],
    ) -> f64 {
        self.d_encoded.clear();
        self.d_encoded.resize(encoded.len(), 0.0);
        vectorized(
            #[inline(always)]
            || {
                self.learn_tags(network, values, batch, encoded, gradients)
                    + self.learn_arcs(network, values, batch, encoded, gradients)
                    + self.learn_relations(network, values, batch, encoded, gradients)
            },
        )
    }

    #[inline(always)]
    fn learn_tags(
        &mut self,
        network: &Network,
        values: &[f32],
        batch: &Batch,
        encoded: &[f32],
        gradients: &mut [f32],
    ) -> f64 {
        network.tags.forward(values, encoded, &mut self.scores);
        let mut rows = self.scores.chunks_exact_mut(network.tags.outputs());
        let mut loss = 0.0;
        for sample in batch.samples {
            if let Some(root) = rows.next() {
                root.fill(0.0);
            }
            for (&tag, scores) in zip(&sample.tags, &mut rows) {
                loss += cross_entropy(scores, tag);
            }
        }
        network.tags.add_gradients(gradients, encoded, &self.scores);
        network.tags.input_gradient(values, &self.scores, &mut self.d_encoded, true);
        loss
    }

    #[inline(always)]
    fn learn_arcs(
        &mut self,
        network: &Network,
        values: &[f32],
        batch: &Batch,
        encoded: &[f32],
        gradients: &mut [f32],
    ) -> f64 {
        let (pair, weights) = (&network.arcs, network.arc_weights.of(values));
        self.projections.forward(pair, values, encoded);
        let mut hidden = vec![0.0; weights.len()];
        let mut loss = 0.0;
        for (sample, rows) in batch.sentences() {
            let (root, size) = (rows.start, rows.len());
            self.arcs.resize(size * size, 0.0);
            self.d_arcs.resize(size * size, 0.0);
            for (head, scores) in self.arcs.chunks_exact_mut(size).enumerate() {
                for (dependent, score) in scores.iter_mut().enumerate().skip(1) {
                    self.projections.hidden(
                        pair,
                        values,
                        Arc { root, head, dependent },
                        &mut hidden,
                    );
                    *score = dot(&hidden, weights);
                }
            }
            loss += tree_likelihood(network.decoder, &self.arcs, &sample.heads, &mut self.d_arcs);
            for (index, &d_score) in self.d_arcs.iter().enumerate() {
                if d_score.abs() < NEGLIGIBLE {
                    continue;
                }
                let arc = Arc { root, head: index / size, dependent: index % size };
                self.projections.hidden(pair, values, arc, &mut hidden);
                add_scaled(network.arc_weights.of_mut(gradients), &hidden, d_score);
                for (hidden, weight) in zip(&mut hidden, weights) {
                    *hidden = if *hidden > 0.0 { d_score * weight } else { 0.0 };
                }
                self.projections.spread(pair, arc, &hidden, gradients);
            }
        }
        self.projections.backward(pair, values, encoded, &mut self.d_encoded, gradients);
        loss
    }

    #[inline(always)]
    fn learn_relations(
        &mut self,
        network: &Network,
        values: &[f32],
        batch: &Batch,
        encoded: &[f32],
        gradients: &mut [f32],
    ) -> f64 {
        let (pair, output) = (&network.labels, &network.label_output);
        let width = output.inputs();
        let gold = batch.sentences().flat_map(|(sample, rows)| {
            zip(&sample.heads, 1..).map(move |(&head, dependent)| Arc {
                root: rows.start,
                head: head.into(),
                dependent,
            })
        });
        let relations = batch.samples.iter().flat_map(|sample| &sample.relations);
        // A relation is scored on its arc, so it teaches nothing without its head.
        let known = zip(gold, relations).filter(|(arc, _)| arc.head != usize::from(UNKNOWN));
        let (gold, relations): (Vec<Arc>, Vec<u16>) = known.unzip();
        self.projections.forward(pair, values, encoded);
        self.hidden.resize(gold.len() * width, 0.0);
        for (&arc, hidden) in zip(&gold, self.hidden.chunks_exact_mut(width)) {
            self.projections.hidden(pair, values, arc, hidden);
        }
        output.forward(values, &self.hidden, &mut self.scores);
        let mut loss = 0.0;
        for (relation, scores) in zip(relations, self.scores.chunks_exact_mut(output.outputs())) {
            loss += cross_entropy(scores, relation);
        }

        output.add_gradients(gradients, &self.hidden, &self.scores);
        self.d_hidden.resize(self.hidden.len(), 0.0);
        output.input_gradient(values, &self.scores, &mut self.d_hidden, false);
        for (d_hidden, &hidden) in zip(&mut self.d_hidden, &self.hidden) {
            *d_hidden = if hidden > 0.0 { *d_hidden } else { 0.0 };
        }
        for (&arc, d_sum) in zip(&gold, self.d_hidden.chunks_exact(width)) {
            self.projections.spread(pair, arc, d_sum, gradients);
        }
        self.projections.backward(pair, values, encoded, &mut self.d_encoded, gradients);
        loss
    }
}

/// Returns the loss, and replaces the scores by their gradients.
#[inline(always)]
fn cross_entropy(scores: &mut [f32], gold: u16) -> f64 {
    if gold == UNKNOWN {
        scores.fill(0.0);
        return 0.0;
    }
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let gap = highest - scores[usize::from(gold)];
    in_lanes(scores, |score| exp(score - highest));
    let total: f32 = scores.iter().sum();
    for score in scores.iter_mut() {
        *score /= total;
    }
    scores[usize::from(gold)] -= 1.0;
    f64::from(gap + total.ln())
}
