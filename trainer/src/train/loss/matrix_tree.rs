//! Marginals over all trees, by the matrix-tree theorem.
//!
//! The partition is a determinant of the graph's Laplacian. Plain Gaussian elimination subtracts,
//! and loses every digit when confident scores form a cycle. This elimination takes each pivot as
//! the sum of the weights that still enter its word, as Grassmann, Taksar and Heyman's does for
//! Markov chains. It only adds, multiplies and divides positive numbers, so nothing cancels, and it
//! runs as well on logarithms. Its reverse sweep gives the marginals, and subtracts only expected
//! counts of arcs.
//!
//! Leaving the root's arcs out of every pivot but the last counts the trees with a single root.

use super::{SMALLEST_PARTITION, head_probabilities};

/// A positive number, held as itself or as its logarithm.
trait Weights {
    const NOTHING: f64;
    fn add(first: f64, second: f64) -> f64;
    fn times(first: f64, second: f64) -> f64;
    fn over(first: f64, second: f64) -> f64;
    fn ln(weight: f64) -> f64;
    fn plain(weight: f64) -> f64;
    fn from_plain(number: f64) -> f64;
}

struct Plain;

impl Weights for Plain {
    const NOTHING: f64 = 0.0;

    fn add(first: f64, second: f64) -> f64 {
        first + second
    }

    fn times(first: f64, second: f64) -> f64 {
        first * second
    }

    fn over(first: f64, second: f64) -> f64 {
        first / second
    }

    fn ln(weight: f64) -> f64 {
        weight.ln()
    }

    fn plain(weight: f64) -> f64 {
        weight
    }

    fn from_plain(number: f64) -> f64 {
        number
    }
}

struct Logarithms;

impl Weights for Logarithms {
    const NOTHING: f64 = f64::NEG_INFINITY;

    fn add(first: f64, second: f64) -> f64 {
        let gap = (first - second).abs();
        first.max(second) + if gap < 40.0 { (-gap).exp().ln_1p() } else { 0.0 }
    }

    fn times(first: f64, second: f64) -> f64 {
        first + second
    }

    fn over(first: f64, second: f64) -> f64 {
        first - second
    }

    fn ln(weight: f64) -> f64 {
        weight
    }

    fn plain(weight: f64) -> f64 {
        weight.exp()
    }

    fn from_plain(number: f64) -> f64 {
        number.ln()
    }
}

/// Eliminates on probabilities, or on their logarithms when those underflow.
pub fn marginals(scores: &[f64], words: usize) -> Option<(f64, Vec<f64>)> {
    let (shift, weights) = head_probabilities(scores, words);
    match sweep::<Plain>(&weights, words, SMALLEST_PARTITION.ln()) {
        Some((partition, marginals)) => Some((shift + partition, marginals)),
        None => sweep::<Logarithms>(scores, words, Logarithms::NOTHING),
    }
}

/// The log-partition and the marginals, if the former is above `floor`.
fn sweep<W: Weights>(arcs: &[f64], words: usize, floor: f64) -> Option<(f64, Vec<f64>)> {
    let width = words + 1;
    let elimination = Elimination::new::<W>(arcs, words)?;
    let partition: f64 = elimination.pivots[1..].iter().map(|&pivot| W::ln(pivot)).sum();
    if !partition.is_finite() || partition <= floor {
        return None;
    }
    let slopes = elimination.slopes::<W>();
    let mut marginals = vec![0.0; arcs.len()];
    for (head, slopes) in elimination.order.iter().zip(slopes.chunks(width)) {
        for (dependent, slope) in elimination.order.iter().zip(slopes) {
            let arc = head * width + dependent;
            marginals[arc] = W::plain(W::times(*slope, arcs[arc]));
        }
    }
    marginals.iter().all(|marginal| marginal.is_finite()).then_some((partition, marginals))
}

/// The words are eliminated from the last place to the first. The partition is the pivots' product.
struct Elimination {
    /// The position that stands at each place. The root stays at 0.
    order: Vec<usize>,
    /// By places: the weight of each arc when the first of its ends was eliminated.
    weights: Vec<f64>,
    pivots: Vec<f64>,
}

impl Elimination {
    fn new<W: Weights>(arcs: &[f64], words: usize) -> Option<Self> {
        let width = words + 1;
        let mut order: Vec<usize> = (0..width).collect();
        let (mut weights, mut pivots) = (arcs.to_vec(), vec![W::NOTHING; width]);
        for last in (1..width).rev() {
            let entering = |place: usize| {
                let heads = if last == 1 { 0..=0 } else { 1..=last };
                heads.map(|head| weights[head * width + place]).fold(W::NOTHING, W::add)
            };
            // A word that only the root can head has to wait for the end.
            let mut candidates = (1..=last).rev().map(|place| (place, entering(place)));
            let (place, pivot) = candidates.find(|(_, pivot)| *pivot > W::NOTHING)?;
            order.swap(place, last);
            weights.chunks_mut(width).for_each(|row| row.swap(place, last));
            (0..width).for_each(|word| weights.swap(place * width + word, last * width + word));
            pivots[last] = pivot;

            // Paths through the word become arcs.
            let (remaining, leaving) = weights.split_at_mut(last * width);
            for (head, row) in remaining.chunks_mut(width).enumerate() {
                let share = W::over(row[last], pivot);
                for (weight, leaving) in row[1..last].iter_mut().zip(&leaving[1..]) {
                    *weight = W::add(*weight, W::times(share, *leaving));
                }
                row[head] = W::NOTHING;
            }
        }
        Some(Self { order, weights, pivots })
    }

    /// By places: the derivative of the log-partition by each arc's weight.
    fn slopes<W: Weights>(&self) -> Vec<f64> {
        let width = self.order.len();
        let slope = |marginal: f64, weight: f64| {
            let is_used = marginal > 0.0 && weight > W::NOTHING;
            if is_used { W::over(W::from_plain(marginal), weight) } else { W::NOTHING }
        };
        let mut slopes = vec![W::NOTHING; width * width];
        // The marginals of the arcs into and out of a word, in the graph from which it was taken.
        let (mut entering, mut leaving) = (vec![0.0; width], vec![0.0; width]);
        for last in 1..width {
            let share = |head: usize| W::over(self.weights[head * width + last], self.pivots[last]);
            let out = &self.weights[last * width..][..last];
            leaving.fill(0.0);
            for (head, entering) in entering[..last].iter_mut().enumerate() {
                let (share, paths) = (share(head), slopes[head * width..].iter().zip(out));
                *entering = 0.0;
                for ((slope, out), leaving) in paths.zip(&mut leaving) {
                    let through = W::plain(W::times(W::times(*slope, share), *out));
                    *entering += through;
                    *leaving += through;
                }
            }
            // The pivot multiplies the partition once, and divides every path through the word.
            let pivot_power = 1.0 - entering[..last].iter().sum::<f64>();
            for other in 0..last {
                if other > 0 || last == 1 {
                    entering[other] += pivot_power * W::plain(share(other));
                }
                let (inward, outward) = (other * width + last, last * width + other);
                slopes[inward] = slope(entering[other], self.weights[inward]);
                slopes[outward] = slope(leaving[other], self.weights[outward]);
            }
        }
        slopes
    }
}
