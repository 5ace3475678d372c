//! The averaged perceptron over the scores and hidden layers of every order (section 3.3).

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sprig_core::decode::Factor;

use super::criterion::best_tree;
use super::network::{Network, matrix};
use super::pass::Pass;
use super::trees::{Instance, Trees, factors_of};
use super::vocabulary::TableRows;
use crate::train::layers::{Matrix, add_scaled, multiply};

/// One order's trained network, and how it reads the training sentences.
pub struct Member {
    pub network: Network,
    pub rows: Vec<TableRows>,
    pub pass: Pass,
}

/// For each member, a row of labels for each value of `[s, h1, h2]`.
pub type Weights = Vec<Vec<f32>>;

#[derive(Serialize, Deserialize)]
pub struct Perceptron {
    weights: Weights,
    /// Each update times the number of sentences before it. The average follows from this.
    weighted: Vec<Vec<f64>>,
    sentences: u64,
}

impl Perceptron {
    pub fn new(members: &[Member]) -> Self {
        let sizes = members.iter().map(|Member { network, .. }| {
            (network.labels() + network.second.inputs() + network.output.inputs())
                * network.labels()
        });
        Self {
            weights: sizes.clone().map(|size| vec![0.0; size]).collect(),
            weighted: sizes.map(|size| vec![0.0; size]).collect(),
            sentences: 0,
        }
    }

    /// Parses a sentence and corrects the weights. Returns the words with a wrong head or label.
    pub fn learn(
        &mut self,
        members: &mut [Member],
        sentence: usize,
        gold: &Instance,
        trees: &mut Trees,
    ) -> Result<usize> {
        let labels = members[0].network.labels();
        let mut scores = vec![0.0; trees.factors.len() * labels];
        for (member, weights) in members.iter_mut().zip(&self.weights) {
            member.add_scores(sentence, weights, &trees.factors, &mut scores);
        }
        let (heads, best_labels) = best_tree(trees, &scores, labels)?;
        for (index, member) in members.iter_mut().enumerate() {
            let order = member.network.shape.order;
            let right = factors_of(&gold.heads, order).into_iter().zip(&gold.labels);
            let found = factors_of(&heads, order).into_iter().zip(&best_labels);
            let pairs = right.zip(found).filter(|(right, found)| right != found);
            let (factors, changes): (Vec<_>, Vec<_>) = pairs
                .flat_map(|(right, found)| {
                    [(right.0, (*right.1, 1.0)), (found.0, (*found.1, -1.0))]
                })
                .unzip();
            for (inputs, (label, sign)) in member.inputs(&factors).iter().zip(changes) {
                for (cell, input) in (usize::from(label)..).step_by(labels).zip(inputs) {
                    self.weights[index][cell] += sign * input;
                    self.weighted[index][cell] += self.sentences as f64 * f64::from(sign * input);
                }
            }
        }
        self.sentences += 1;
        let wrong = |&word: &usize| {
            (heads[word], best_labels[word]) != (gold.heads[word], gold.labels[word])
        };
        Ok((0..heads.len()).filter(wrong).count())
    }

    /// The mean of the weights as they stood after each sentence.
    pub fn averaged(&self) -> Weights {
        let mean = |(weight, weighted): (&f32, &f64)| {
            weight - (weighted / self.sentences.max(1) as f64) as f32
        };
        let members = self.weights.iter().zip(&self.weighted);
        members
            .map(|(weights, weighted)| weights.iter().zip(weighted).map(mean).collect())
            .collect()
    }
}

impl Member {
    /// Adds this order's share to the row of `scores` of each of a sentence's `factors`.
    pub fn add_scores(
        &mut self,
        sentence: usize,
        weights: &[f32],
        factors: &[Factor],
        scores: &mut [f32],
    ) {
        let (network, labels) = (&self.network, self.network.labels());
        let part = |factor: &Factor| factor.at_order(network.shape.order);
        let runs = factors.chunk_by(|one, next| part(one) == part(next));
        let parts: Vec<Factor> = runs.clone().map(|run| part(&run[0])).collect();
        let (folded, bias) = fold(network, weights);
        let (over_first, over_second) = folded.split_at(network.second.inputs() * labels);
        let (mut runs, mut rows, mut shares) = (runs, scores.chunks_exact_mut(labels), Vec::new());
        self.pass.start_batch(network, &[&self.rows[sentence]]);
        self.pass.start_sentence(network, 0);
        self.pass.forward(network, &parts, |block| {
            shares.clear();
            shares.extend(bias.iter().cycle().take(block.scores.len()));
            for (layer, weights) in [(&block.first, over_first), (&block.second, over_second)] {
                let layer = Matrix::new(layer, weights.len() / labels);
                multiply(&mut shares, layer, Matrix::new(weights, labels), true);
            }
            for (share, run) in shares.chunks_exact(labels).zip(&mut runs) {
                rows.by_ref().take(run.len()).for_each(|row| add_scaled(row, share, 1.0));
            }
        });
    }

    /// `[s, h1, h2]` for factors of the sentence that was scored last.
    fn inputs(&mut self, factors: &[Factor]) -> Vec<Vec<f32>> {
        let (network, mut inputs) = (&self.network, Vec::new());
        self.pass.forward(network, factors, |block| {
            let scores = block.scores.chunks_exact(network.labels());
            let first = block.first.chunks_exact(network.second.inputs());
            let second = block.second.chunks_exact(network.output.inputs());
            inputs.extend(scores.zip(first).zip(second).map(|((s, h1), h2)| [s, h1, h2].concat()));
        });
        inputs
    }
}

/// The same scores from `[h1, h2]` alone, as weights and a bias, because `s` is linear in `h2`.
pub fn fold(network: &Network, weights: &[f32]) -> (Vec<f32>, Vec<f32>) {
    let (labels, values) = (network.labels(), &network.values);
    let (over_scores, over_hidden) = weights.split_at(labels * labels);
    let over_scores = Matrix::new(over_scores, labels);
    let (mut folded, mut bias) = (over_hidden.to_vec(), vec![0.0; labels]);
    let over_second = &mut folded[network.second.inputs() * labels..];
    multiply(over_second, matrix(network.output.weights, values), over_scores, true);
    multiply(&mut bias, matrix(network.output.bias, values), over_scores, false);
    (folded, bias)
}

#[cfg(test)]
mod tests {
    use sprig_core::scorer::window::Convolution;

    use super::super::tests::{instance, network, shape};
    use super::super::trees::{Candidates, all_arcs};
    use super::*;

    /// Two orders over one sentence with these heads.
    fn members(heads: &[u16]) -> (Vec<Member>, Instance) {
        let shapes = [1, 2].map(|order| shape(order, Convolution::ConcatenateAdd, 3));
        let member = |shape| Member {
            network: network(shape),
            rows: vec![instance(heads, &shape).rows],
            pass: Pass::default(),
        };
        (shapes.map(member).into(), instance(heads, &shapes[0]))
    }

    fn learn(perceptron: &mut Perceptron, members: &mut [Member], gold: &Instance) -> usize {
        let arcs = all_arcs(gold.heads.len()).map(|arc| [arc.head, arc.dependent]).collect();
        let (candidates, mut charts) = (Candidates::Pruned { order: 2, arcs }, Vec::new());
        let mut trees = Trees::new(gold.heads.len(), &candidates, &mut charts).unwrap();
        perceptron.learn(members, 0, gold, &mut trees).unwrap()
    }

    #[test]
    fn a_wrong_label_on_a_right_head_is_corrected() {
        let (mut members, mut gold) = members(&[0]);
        gold.labels = vec![2];
        let mut perceptron = Perceptron::new(&members);
        assert_eq!([(); 2].map(|()| learn(&mut perceptron, &mut members, &gold)), [1, 0]);
    }

    #[test]
    fn the_average_is_that_of_the_weights_after_each_sentence() {
        let (mut members, gold) = members(&[2, 0, 4, 2]);
        let mut perceptron = Perceptron::new(&members);
        let mut mean = vec![0.0; perceptron.weights.concat().len()];
        for _ in 0..3 {
            assert!(learn(&mut perceptron, &mut members, &gold) > 0);
            add_scaled(&mut mean, &perceptron.weights.concat(), 1.0 / 3.0);
        }
        let averaged = perceptron.averaged().concat();
        assert!(mean.iter().zip(averaged).all(|(mean, averaged)| (mean - averaged).abs() < 1e-4));
    }

    #[test]
    fn folded_weights_score_as_the_whole_ones_do() {
        let (mut members, gold) = members(&[2, 0, 4, 2]);
        let mut perceptron = Perceptron::new(&members);
        learn(&mut perceptron, &mut members, &gold);
        let (member, weights) = (&mut members[1], &perceptron.weights[1]);
        let factors = factors_of(&gold.heads, 2);
        let (mut folded, mut whole) = ([0.0; 12], [0.0; 12]);
        member.add_scores(0, weights, &factors, &mut folded);
        let inputs = member.inputs(&factors).concat();
        multiply(
            &mut whole,
            Matrix::new(&inputs, weights.len() / 3),
            Matrix::new(weights, 3),
            false,
        );
        assert!(whole.iter().any(|score| score.abs() > 0.1));
        assert!(folded.iter().zip(whole).all(|(folded, whole)| (folded - whole).abs() < 1e-4));
    }
}
