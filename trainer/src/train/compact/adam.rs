//! AdamW, with the gradient's norm clipped, and with [Muon](super::muon) for the tensors that ask for it.

use std::iter::zip;

use serde::{Deserialize, Serialize};

use super::muon;
use super::settings::Optimizer;
use crate::train::layers::{Role, Tensor, vectorized};

const BETAS: [f32; 2] = [0.9, 0.95];
const EPSILON: f32 = 1e-8;
/// A moment below this becomes zero, before it turns subnormal and slow.
const VANISHING: f32 = 1e-30;

/// The weights, and the optimizer's memory of their gradients.
#[derive(Serialize, Deserialize)]
pub struct Adam {
    pub values: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: i32,
}

impl Adam {
    pub fn new(values: Vec<f32>) -> Self {
        Self { means: vec![0.0; values.len()], squares: vec![0.0; values.len()], values, steps: 0 }
    }

    /// Whether both hold the same number of weights and moments.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        [&self.values, &self.means, &self.squares].iter().all(|own| own.len() == other.values.len())
    }

    /// Takes a step along `scale × gradients`, and leaves the gradients at zero.
    pub fn step(
        &mut self,
        tensors: &[(Tensor, Optimizer)],
        gradients: &mut [f32],
        scale: f32,
        rate: f32,
        decay: f32,
    ) {
        self.steps = self.steps.saturating_add(1);
        let [mean_bias, square_bias] = BETAS.map(|beta| 1.0 - beta.powi(self.steps));
        let (stride, epsilon) =
            (rate * square_bias.sqrt() / mean_bias, EPSILON * square_bias.sqrt());
        for (tensor, optimizer) in tensors {
            let kept = if tensor.role == Role::Bias { 1.0 } else { 1.0 - rate * decay };
            if *optimizer == Optimizer::Muon {
                let step = tensor.of_mut(gradients);
                muon::direct(tensor, step, tensor.of_mut(&mut self.means), scale);
                for (value, step) in zip(tensor.of_mut(&mut self.values), step) {
                    *value = kept * *value - rate * std::mem::take(step);
                }
                continue;
            }
            let weights = zip(tensor.of_mut(&mut self.values), tensor.of_mut(gradients));
            let moments = zip(tensor.of_mut(&mut self.means), tensor.of_mut(&mut self.squares));
            vectorized(
                #[inline(always)]
                move || {
                    let flush = |moment: f32| if moment.abs() < VANISHING { 0.0 } else { moment };
                    for ((value, gradient), (mean, square)) in zip(weights, moments) {
                        let gradient = scale * std::mem::take(gradient);
                        *mean = flush(BETAS[0] * *mean + (1.0 - BETAS[0]) * gradient);
                        *square =
                            flush(BETAS[1] * *square + (1.0 - BETAS[1]) * gradient * gradient);
                        *value = kept * *value - stride * *mean / (square.sqrt() + epsilon);
                    }
                },
            );
        }
    }
}
