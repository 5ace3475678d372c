//! A batch's loss and gradients: forward, through the trees, and back.

use anyhow::Result;
use sprig_core::decode::Factor;

use super::criterion::{Criterion, Loss};
use super::network::Network;
use super::pass::Pass;
use super::trees::{Candidates, Instance, Trees};

pub struct Gradient {
    /// Laid out as the network's values.
    pub sums: Vec<f32>,
    pub pass: Pass,
    loss: Loss,
    scores: Vec<f32>,
    d_scores: Vec<f32>,
    charts: Vec<u8>,
}

impl Gradient {
    pub fn new(network: &Network, loss: Loss) -> Self {
        let (sums, pass) = (vec![0.0; network.values.len()], Pass::default());
        Self { sums, pass, loss, scores: Vec::new(), d_scores: Vec::new(), charts: Vec::new() }
    }

    /// Adds the gradient of the batch's loss to `sums`, and returns that loss.
    pub fn add(&mut self, network: &Network, batch: &[(&Instance, &Candidates)]) -> Result<f64> {
        let rows: Vec<_> = batch.iter().map(|(instance, _)| &instance.rows).collect();
        self.pass.start_batch(network, &rows);
        let mut total = 0.0;
        for (sentence, (gold, candidates)) in batch.iter().enumerate() {
            let mut trees = Trees::new(gold.heads.len(), candidates, &mut self.charts)?;
            self.pass.start_sentence(network, sentence);
            self.pass.score(network, &trees.factors, &mut self.scores);
            total += self.loss.gradient(&mut trees, gold, &self.scores, &mut self.d_scores)?;
            if self.loss.criterion == Criterion::MaxMargin {
                // Only the factors in which two trees differ have a gradient.
                let rows = trees.factors.iter().zip(self.d_scores.chunks_exact(network.labels()));
                let differing = rows.filter(|(_, row)| row.iter().any(|&value| value != 0.0));
                let (factors, rows): (Vec<Factor>, Vec<_>) = differing.unzip();
                (trees.factors, self.d_scores) = (factors, rows.concat());
                self.pass.forward(network, &trees.factors, |_| {});
            }
            self.pass.backward(network, &trees.factors, &self.d_scores, &mut self.sums);
        }
        self.pass.finish_batch(network, &mut self.sums);
        Ok(total)
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use sprig_core::decode::Decoder;
    use sprig_core::scorer::window::Shape;

    use super::super::tests::{CONVOLUTIONS, instance, network, shape};
    use super::super::trees::all_arcs;
    use super::*;
    use crate::train::layers::Random;

    /// The later, shorter step is for where kinks lie within the first on both sides.
    const STEPS: [f32; 2] = [0.002, 0.0004];

    /// Moves each tensor in a random direction. At a kink, such as a change of a maximum's place,
    /// the gradient may be the slope on either side.
    fn check(shape: Shape, criterion: Criterion, candidates: impl Fn(&Instance) -> Candidates) {
        let mut network = network(shape);
        let instances =
            [&[2, 0, 5, 5, 2, 2][..], &[0], &[3, 3, 0]].map(|heads| instance(heads, &shape));
        let candidates = instances.each_ref().map(candidates);
        let batch: Vec<_> = instances.iter().zip(&candidates).collect();
        let mut gradient =
            Gradient::new(&network, Loss { criterion, margin: 1.0, score_penalty: 0.05 });
        let middle = gradient.add(&network, &batch).unwrap();
        let (start, sums) = (network.values.clone(), gradient.sums.clone());
        let mut random = Random::seed_from_u64(2);
        let mut steep = 0;
        for tensor in network.tensors.clone() {
            let length = (tensor.range().len() as f32).sqrt();
            // Leaning along the gradient keeps the slope well above the rounding.
            let direction: Vec<f32> = (tensor.of(&sums).iter())
                .map(|sum| (sum.signum() + random.random_range(-1.0..1.0)) / length)
                .collect();
            let expected = f64::from(crate::train::layers::dot(&direction, tensor.of(&sums)));
            let mut slope = |step: f32| {
                network.values.copy_from_slice(&start);
                crate::train::layers::add_scaled(
                    tensor.of_mut(&mut network.values),
                    &direction,
                    step,
                );
                network.project_distances();
                (gradient.add(&network, &batch).unwrap() - middle) / f64::from(step)
            };
            let slack = 0.004 + 0.01 * expected.abs();
            let agrees = STEPS.into_iter().any(|step| {
                let (left, right) = (slope(-step), slope(step));
                (left.min(right) - slack..left.max(right) + slack).contains(&expected)
            });
            assert!(agrees, "{shape:?}, {criterion:?}, {tensor:?}: {expected}");
            steep += usize::from(expected > 0.02);
        }
        // A bias may move every tree's score alike, and then has no slope.
        assert!(
            steep + 2 >= network.tensors.len(),
            "{shape:?}, {criterion:?}: only {steep} slopes"
        );
    }

    fn every_setting(order: u8, candidates: impl Fn(&Instance) -> Candidates + Copy) {
        for convolution in CONVOLUTIONS {
            for labels in [1, 3] {
                for criterion in [Criterion::Likelihood, Criterion::MaxMargin] {
                    check(shape(order, convolution, labels), criterion, candidates);
                }
            }
        }
    }

    #[test]
    fn first_order_agrees_with_finite_differences() {
        every_setting(1, |_| Candidates::All(Decoder::Eisner));
        every_setting(1, |_| Candidates::All(Decoder::Spanning));
    }

    #[test]
    fn higher_orders_agree_with_finite_differences_pruned_and_not() {
        for (order, kept) in [(2, 1), (2, 2), (3, 1), (3, 2)] {
            every_setting(order, |gold| {
                let some =
                    all_arcs(gold.heads.len()).step_by(kept).map(|arc| [arc.head, arc.dependent]);
                let gold = gold.heads.iter().zip(1..).map(|(&head, word)| [head, word]);
                Candidates::Pruned { order, arcs: some.chain(gold).collect() }
            });
        }
    }
}
