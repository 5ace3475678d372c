//! Gradient descent with momentum, and the two rules that halve its rate (section 4.1).

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::network::Network;
use super::settings::Settings;
use crate::train::layers::{Role, vectorized};

/// The rate is halved after this many epochs in which nothing else has halved it.
const PATIENCE: u32 = 3;

#[derive(Serialize, Deserialize)]
pub struct Optimizer {
    rate: f32,
    momentum: f32,
    weight_decay: f32,
    velocities: Vec<f32>,
    last_score: Option<f64>,
    epochs_at_rate: u32,
}

impl Optimizer {
    pub fn new(settings: &Settings, network: &Network) -> Self {
        Self {
            rate: settings.rate,
            momentum: settings.momentum,
            weight_decay: settings.weight_decay,
            velocities: vec![0.0; network.values.len()],
            last_score: None,
            epochs_at_rate: 0,
        }
    }

    /// Applies and clears the summed `gradients` of a batch of `factors`. A vector moves only if
    /// the batch used it, and `vectors_read` lists the candidates among the words and tags.
    pub fn step(
        &mut self,
        network: &mut Network,
        gradients: &mut [f32],
        factors: usize,
        vectors_read: impl Iterator<Item = Range<usize>>,
    ) {
        let (scale, rate, momentum) = ((factors as f32).sqrt().recip(), self.rate, self.momentum);
        let (listed, embedding) = (network.tags.range().end, network.words.columns);
        let distance_vectors = (network.tensors.iter())
            .filter(|tensor| tensor.role == Role::Embedding && tensor.range().start >= listed)
            .flat_map(|tensor| tensor.range().step_by(embedding))
            .map(|start| (start..start + embedding, Role::Embedding));
        let dense = network.tensors.iter().filter(|tensor| tensor.role != Role::Embedding);
        let parts = (dense.map(|tensor| (tensor.range(), tensor.role)))
            .chain(distance_vectors)
            .chain(vectors_read.map(|range| (range, Role::Embedding)));
        vectorized(
            #[inline(always)]
            || {
                for (range, role) in parts {
                    let gradients = &mut gradients[range.clone()];
                    // This also passes over a vector's second listing.
                    if role == Role::Embedding && gradients.iter().all(|&value| value == 0.0) {
                        continue;
                    }
                    let decay = if role == Role::Weight { self.weight_decay } else { 0.0 };
                    let pairs =
                        network.values[range.clone()].iter_mut().zip(&mut self.velocities[range]);
                    for ((value, velocity), gradient) in pairs.zip(gradients) {
                        *velocity =
                            momentum * *velocity - rate * (scale * *gradient + decay * *value);
                        *value += *velocity;
                        *gradient = 0.0;
                    }
                }
            },
        );
        network.project_distances();
    }

    /// Takes an epoch's score on the dev sentences.
    pub fn observe(&mut self, score: f64) {
        self.epochs_at_rate += 1;
        let fell = self.last_score.replace(score).is_some_and(|last| score < last);
        if fell || self.epochs_at_rate == PATIENCE {
            self.rate /= 2.0;
            self.epochs_at_rate = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{network, shape};
    use super::*;
    use sprig_core::scorer::window::Convolution;

    #[test]
    fn the_rate_halves_after_a_fall_and_after_three_epochs_without_one() {
        let network = network(shape(1, Convolution::None, 1));
        let mut optimizer = Optimizer::new(&Settings::default(), &network);
        let rates = [70.0, 69.0, 71.0, 72.0, 73.0, 73.0].map(|score| {
            optimizer.observe(score);
            optimizer.rate
        });
        assert_eq!(rates, [0.1, 0.05, 0.05, 0.05, 0.025, 0.025]);
    }

    #[test]
    fn only_weights_decay_and_only_used_vectors_move() {
        let mut network = network(shape(1, Convolution::None, 1));
        let mut optimizer = Optimizer::new(&Settings::default(), &network);
        let before = network.values.clone();
        let (row, weight) = (network.words.row_range(8), network.second.weights.range().start);
        let mut gradients = vec![0.0; before.len()];
        gradients[row.start] = 2.0;
        optimizer.step(&mut network, &mut gradients, 4, [row.clone(), row.clone()].into_iter());
        optimizer.step(&mut network, &mut gradients, 4, std::iter::empty());

        assert!(gradients.iter().all(|&gradient| gradient == 0.0));
        assert_eq!(network.values[row.start], before[row.start] - 0.1);
        let bias = network.second.bias;
        assert_eq!(bias.of(&network.values), bias.of(&before));
        // Two steps of rate × decay, and the momentum of the first.
        let shrunk = 1.0 - network.values[weight] / before[weight];
        assert!((shrunk - 2.6e-5).abs() < 1e-6, "{shrunk}");
    }
}
