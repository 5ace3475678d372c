//! The losses over the encoder's rows, each with its backward pass.

use std::iter::zip;

use sprig_core::scorer::compact::features::distance_row;
use sprig_core::scorer::compact::graph::{Input, Purpose, Width};

use super::network::{Batch, Network, Pair, gain};
use super::vocabulary::Sample;
use crate::train::corpus::UNKNOWN;
use crate::train::layers::{Linear, add_scaled, dot, exp, in_lanes, vectorized};
use crate::train::loss::tree_likelihood;

/// An arc whose gradient is smaller than this is left out of the backward pass. Most are.
const NEGLIGIBLE: f32 = 1e-5;

/// What the output stages computed for a batch.
#[derive(Default)]
pub struct Scoring {
    pub d_encoded: Vec<f32>,
    pub relations: Labelling,
    pub bundles: Labelling,
    /// The loss of the tags with the relation in view. It trains that table alone, so that the
    /// encoder never leans on a relation that is right only in training.
    pub table_loss: f64,
    projections: Projections,
    scores: Vec<f32>,
    /// The scores of the last sentence's arcs.
    pub arcs: Vec<f32>,
    d_arcs: Vec<f32>,
}

/// What a head of labels computed.
#[derive(Default)]
pub struct Labelling {
    projections: Projections,
    /// The input of its output layer: a row for each arc.
    pub hidden: Vec<f32>,
    d_hidden: Vec<f32>,
    /// A row for each arc, and then their gradients.
    scores: Vec<f32>,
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
    /// Its row of the pair's terms.
    term: usize,
}

impl Arc {
    /// An arc whose term is its distance.
    #[inline(always)]
    fn new(root: usize, head: usize, dependent: usize) -> Self {
        Self { root, head, dependent, term: distance_row(head, dependent) }
    }
}

impl Projections {
    fn forward(&mut self, pair: &Pair, values: &[f32], encoded: &[f32]) {
        self.width = pair.terms.columns;
        pair.head.forward(values, encoded, &mut self.heads);
        pair.dependent.forward(values, encoded, &mut self.dependents);
        for gradient in [&mut self.d_heads, &mut self.d_dependents] {
            gradient.clear();
            gradient.resize(self.heads.len(), 0.0);
        }
    }

    /// `relu(H[head] + D[dependent] + E[term])`
    #[inline(always)]
    fn hidden(&self, pair: &Pair, values: &[f32], arc: Arc, hidden: &mut [f32]) {
        let head = &self.heads[(arc.root + arc.head) * self.width..];
        let dependent = &self.dependents[(arc.root + arc.dependent) * self.width..];
        let distance = pair.terms.row(values, arc.term);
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
        add_scaled(pair.terms.row_mut(gradients, arc.term), d_sum, 1.0);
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
    pub fn add_gradients(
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
                self.tag_loss(network, values, batch, encoded, gradients)
                    + self.arc_loss(network, values, batch, encoded, gradients)
                    + self.relation_loss(network, values, batch, encoded, gradients)
                    + self.bundle_loss(network, values, batch, encoded, gradients)
            },
        )
    }

    #[inline(always)]
    fn tag_loss(
        &mut self,
        network: &Network,
        values: &[f32],
        batch: &Batch,
        encoded: &[f32],
        gradients: &mut [f32],
    ) -> f64 {
        network.tags.scores.forward(values, encoded, &mut self.scores);
        let mut rows = self.scores.chunks_exact_mut(network.tags.scores.outputs());
        let (mut loss, mut beside) = (0.0, Vec::new());
        self.table_loss = 0.0;
        for sample in batch.samples {
            if let Some(root) = rows.next() {
                root.fill(0.0);
            }
            for ((&tag, &relation), scores) in zip(zip(&sample.tags, &sample.relations), &mut rows)
            {
                if let Some(table) = network.tags.by_relation.filter(|_| relation != UNKNOWN) {
                    let gain = gain(Purpose::TagsByRelation);
                    scores.clone_into(&mut beside);
                    add_scaled(&mut beside, table.row(values, relation.into()), gain);
                    self.table_loss += cross_entropy(&mut beside, tag);
                    add_scaled(table.row_mut(gradients, relation.into()), &beside, gain);
                }
                loss += cross_entropy(scores, tag);
            }
        }
        network.tags.scores.add_gradients(gradients, encoded, &self.scores);
        network.tags.scores.input_gradient(values, &self.scores, &mut self.d_encoded, true);
        loss
    }

    #[inline(always)]
    fn arc_loss(
        &mut self,
        network: &Network,
        values: &[f32],
        batch: &Batch,
        encoded: &[f32],
        gradients: &mut [f32],
    ) -> f64 {
        let (pair, weights) = (&network.arcs.pair, network.arcs.weights.of(values));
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
                        Arc::new(root, head, dependent),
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
                let arc = Arc::new(root, index / size, index % size);
                self.projections.hidden(pair, values, arc, &mut hidden);
                add_scaled(network.arcs.weights.of_mut(gradients), &hidden, d_score);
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
    fn relation_loss(
        &mut self,
        network: &Network,
        values: &[f32],
        batch: &Batch,
        encoded: &[f32],
        gradients: &mut [f32],
    ) -> f64 {
        let (head, labelling) = (&network.relations, &mut self.relations);
        let (arcs, relations): (Vec<_>, Vec<_>) = gold_arcs(batch)
            .map(|(arc, sample)| (arc, sample.relations[arc.dependent - 1]))
            .unzip();
        labelling.forward(&head.pair, values, encoded, &arcs);
        network.grids.round(Input::Hidden(Width::Relations), &mut labelling.hidden);
        head.output.forward(values, &labelling.hidden, &mut labelling.scores);
        let mut loss = 0.0;
        for (relation, scores) in
            zip(relations, labelling.scores.chunks_exact_mut(head.output.outputs()))
        {
            loss += cross_entropy(scores, relation);
        }
        labelling.output_backward(&head.output, values, gradients);
        labelling.backward(&head.pair, values, encoded, &arcs, &mut self.d_encoded, gradients);
        loss
    }

    #[inline(always)]
    fn bundle_loss(
        &mut self,
        network: &Network,
        values: &[f32],
        batch: &Batch,
        encoded: &[f32],
        gradients: &mut [f32],
    ) -> f64 {
        let (Some(morphology), labelling) = (&network.morphology, &mut self.bundles) else {
            return 0.0;
        };
        let (pair, bundles) = (&morphology.head.pair, morphology.bundles);
        let known = gold_arcs(batch).filter_map(|(arc, sample)| {
            let relation = Some(sample.relations[arc.dependent - 1]).filter(|&it| it != UNKNOWN)?;
            Some((Arc { term: relation.into(), ..arc }, sample.bundles[arc.dependent - 1]))
        });
        let (arcs, targets): (Vec<_>, Vec<_>) = known.unzip();
        labelling.forward(pair, values, encoded, &arcs);
        network.grids.round(Input::Hidden(Width::Morphology), &mut labelling.hidden);
        let (output, folded) = morphology.fold(values);
        output.forward(&folded, &labelling.hidden, &mut labelling.scores);
        let mut loss = 0.0;
        for (target, scores) in zip(targets, labelling.scores.chunks_exact_mut(output.outputs())) {
            let right = bundles.targets.get(usize::from(target)).map_or(&[][..], Vec::as_slice);
            loss += f64::from(morphology.weight) * cross_entropy_of_any(scores, right);
            scores.iter_mut().for_each(|gradient| *gradient *= morphology.weight);
        }
        let mut d_folded = vec![0.0; folded.len()];
        labelling.output_backward(&output, &folded, &mut d_folded);
        morphology.unfold(&output, &d_folded, gradients);
        labelling.backward(pair, values, encoded, &arcs, &mut self.d_encoded, gradients);
        loss
    }
}

/// Each known arc, and its sentence. A label is scored on its arc, so it teaches nothing without.
#[inline(always)]
fn gold_arcs<'a>(batch: &'a Batch) -> impl Iterator<Item = (Arc, &'a Sample)> {
    batch.sentences().flat_map(|(sample, rows)| {
        let known = zip(&sample.heads, 1..).filter(|(head, _)| **head != UNKNOWN);
        known.map(move |(&head, word)| (Arc::new(rows.start, head.into(), word), sample))
    })
}

impl Labelling {
    /// Computes the hidden layer.
    #[inline(always)]
    fn forward(&mut self, pair: &Pair, values: &[f32], encoded: &[f32], arcs: &[Arc]) {
        self.projections.forward(pair, values, encoded);
        self.hidden.resize(arcs.len() * pair.terms.columns, 0.0);
        for (&arc, hidden) in zip(arcs, self.hidden.chunks_exact_mut(pair.terms.columns)) {
            self.projections.hidden(pair, values, arc, hidden);
        }
    }

    /// Takes the gradients of the scores back through the `output` layer and the relu.
    #[inline(always)]
    fn output_backward(&mut self, output: &Linear, values: &[f32], gradients: &mut [f32]) {
        output.add_gradients(gradients, &self.hidden, &self.scores);
        self.d_hidden.resize(self.hidden.len(), 0.0);
        output.input_gradient(values, &self.scores, &mut self.d_hidden, false);
        for (d_hidden, &hidden) in zip(&mut self.d_hidden, &self.hidden) {
            *d_hidden = if hidden > 0.0 { *d_hidden } else { 0.0 };
        }
    }

    #[inline(always)]
    fn backward(
        &mut self,
        pair: &Pair,
        values: &[f32],
        encoded: &[f32],
        arcs: &[Arc],
        d_encoded: &mut [f32],
        gradients: &mut [f32],
    ) {
        for (&arc, d_sum) in zip(arcs, self.d_hidden.chunks_exact(pair.terms.columns)) {
            self.projections.spread(pair, arc, d_sum, gradients);
        }
        self.projections.backward(pair, values, encoded, d_encoded, gradients);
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

/// As [`cross_entropy`], where any of the `right` labels will do.
#[inline(always)]
fn cross_entropy_of_any(scores: &mut [f32], right: &[u16]) -> f64 {
    let [_, _, ..] = right else {
        return cross_entropy(scores, right.first().copied().unwrap_or(UNKNOWN));
    };
    // Over the right labels alone, and then over all, each with the first as the gold one.
    let mut among = Vec::from_iter(right.iter().map(|&label| scores[usize::from(label)]));
    let loss = cross_entropy(scores, right[0]) - cross_entropy(&mut among, 0);
    zip(right, among).for_each(|(&label, share)| scores[usize::from(label)] -= share);
    loss
}
