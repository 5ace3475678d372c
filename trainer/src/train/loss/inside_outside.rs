//! Marginals over the trees with no crossing arcs, from the core's Eisner recurrence.

use sprig_core::decode::eisner::{Chart, complete_cells};
use sprig_core::decode::semiring::{LogSum, Semiring, Summing};
use sprig_core::hook::Hook;

use super::{SMALLEST_PARTITION, head_probabilities};

/// Plain sums of products, which need no exponential in the inner loop.
struct Probability;

impl Semiring for Probability {
    type Value = f64;
    const ONE: f64 = 1.0;

    #[inline]
    fn times(first: f64, second: f64) -> f64 {
        first * second
    }

    #[inline]
    fn dot(first: &[f64], second: &[f64]) -> f64 {
        first.iter().zip(second).map(|(first, second)| first * second).sum()
    }
}

impl Summing for Probability {
    const NO_MASS: f64 = 0.0;
    const ALL_MASS: f64 = 1.0;

    #[inline]
    fn add_masses(first: f64, second: f64) -> f64 {
        first + second
    }

    #[inline]
    fn share(mass: f64, total: impl FnOnce() -> f64) -> Option<f64> {
        // Dropping these masses is faster, and keeps the quotient and its products normal.
        (mass > 1e-30).then(|| mass / total())
    }

    #[inline]
    fn mass(share: f64, first: f64, second: f64) -> f64 {
        share * first * second
    }
}

/// Sums probabilities, or their logarithms when those underflow.
pub fn marginals(scores: &[f64], words: usize) -> Option<(f64, Vec<f64>)> {
    let (shift, weights) = head_probabilities(scores, words);
    match sweep::<Probability>(weights, words, SMALLEST_PARTITION) {
        Some((partition, marginals)) => Some((shift + partition.ln(), marginals)),
        None => sweep::<LogSum<f64>>(scores.to_vec(), words, f64::NEG_INFINITY),
    }
}

/// The partition and the marginals, if the partition is above `floor`.
fn sweep<R: Summing<Value = f64>>(
    mut arcs: Vec<f64>,
    words: usize,
    floor: f64,
) -> Option<(f64, Vec<f64>)> {
    let hook = &mut Hook::default();
    let mut marginals = vec![0.0; arcs.len()];
    let mut complete = vec![0.0; 2 * complete_cells(words)];
    let (complete, complete_masses) = complete.split_at_mut(complete_cells(words));
    let mut chart = Chart::new(&mut arcs, complete, words).ok()?;
    let partition = chart.forward::<R>(hook).ok().filter(|partition| *partition > floor)?;
    let mut masses = Chart::new(&mut marginals, complete_masses, words).ok()?;
    chart.reverse::<R>(partition, &mut masses, hook).ok()?;
    Some((partition, marginals))
}
