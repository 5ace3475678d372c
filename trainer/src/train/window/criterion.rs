//! A labelled tree's loss, and its gradient for each factor and label (sections 2.2 to 2.4).

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::trees::{Instance, Trees};
use crate::train::layers::{add_scaled, dot, exp, vectorized};

/// A smaller marginal counts as none, so that no gradient is subnormal.
const SMALLEST_MARGINAL: f32 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Criterion {
    Likelihood,
    MaxMargin,
}

pub struct Loss {
    pub criterion: Criterion,
    /// What max-margin adds to a tree for each word with a wrong head or label.
    pub margin: f32,
    /// The likelihood's loss gains half of this times each score squared.
    pub score_penalty: f32,
}

impl Loss {
    /// Returns the loss, and sets `d_scores`. Both have a row of labels for each factor.
    pub fn gradient(
        &self,
        trees: &mut Trees,
        gold: &Instance,
        scores: &[f32],
        d_scores: &mut Vec<f32>,
    ) -> Result<f64> {
        let labels = scores.len() / trees.factors.len();
        let gold = cells(&trees.find(&gold.heads), &gold.labels, labels);
        d_scores.clear();
        d_scores.extend_from_slice(scores);
        let mut loss = match self.criterion {
            Criterion::Likelihood => {
                let partition = expect_labels(trees, d_scores, labels)?;
                let squares = vectorized(
                    #[inline(always)]
                    || {
                        add_scaled(d_scores, scores, self.score_penalty);
                        dot(scores, scores)
                    },
                );
                partition + f64::from(0.5 * self.score_penalty * squares)
            }
            Criterion::MaxMargin => {
                // Every tree has as many factors, so a charge on the gold ones does for a bonus
                // on all the others.
                gold.iter().for_each(|&cell| d_scores[cell] -= self.margin);
                let (heads, best_labels) = best_tree(trees, d_scores, labels)?;
                let best = cells(&trees.find(&heads), &best_labels, labels);
                let total = best.iter().map(|&cell| f64::from(d_scores[cell] + self.margin)).sum();
                d_scores.fill(0.0);
                best.iter().for_each(|&cell| d_scores[cell] = 1.0);
                total
            }
        };
        for cell in gold {
            loss -= f64::from(scores[cell]);
            d_scores[cell] -= 1.0;
        }
        Ok(loss)
    }
}

fn cells(factors: &[usize], chosen: &[u16], labels: usize) -> Vec<usize> {
    factors
        .iter()
        .zip(chosen)
        .map(|(factor, &label)| factor * labels + usize::from(label))
        .collect()
}

/// Turns scores into the marginal of each factor and label, and returns the log-partition.
fn expect_labels(trees: &mut Trees, scores: &mut [f32], labels: usize) -> Result<f64> {
    let (totals, sums) = log_sum_exp(scores, labels);
    let mut marginals = vec![0.0; totals.len()];
    let partition = trees.marginals(&totals, &mut marginals)?;
    vectorized(
        #[inline(always)]
        || {
            for ((row, marginal), sum) in scores.chunks_exact_mut(labels).zip(marginals).zip(sums) {
                let scale = if marginal < SMALLEST_MARGINAL { 0.0 } else { marginal / sum };
                row.iter_mut().for_each(|weight| *weight *= scale);
            }
        },
    );
    Ok(partition)
}

/// Each row's log-sum-exp. Leaves weights in proportion to the exponentials, and also returns the
/// sum of each row of those.
pub fn log_sum_exp(scores: &mut [f32], labels: usize) -> (Vec<f32>, Vec<f32>) {
    let mut totals = largest(scores, labels);
    let (mut sums, ones) = (vec![0.0; totals.len()], vec![1.0; labels]);
    vectorized(
        #[inline(always)]
        || {
            for (row, largest) in scores.chunks_exact_mut(labels).zip(&totals) {
                row.iter_mut().for_each(|score| *score -= largest);
            }
            for score in &mut *scores {
                *score = exp(*score);
            }
            for (row, sum) in scores.chunks_exact(labels).zip(&mut sums) {
                *sum = dot(row, &ones);
            }
        },
    );
    totals.iter_mut().zip(&sums).for_each(|(total, sum)| *total += sum.ln());
    (totals, sums)
}

fn largest(scores: &[f32], labels: usize) -> Vec<f32> {
    let mut maxima = vec![0.0; scores.len() / labels];
    vectorized(
        #[inline(always)]
        || {
            for (row, maximum) in scores.chunks_exact(labels).zip(&mut maxima) {
                *maximum = row.iter().copied().fold(f32::NEG_INFINITY, f32::max);
            }
        },
    );
    maxima
}

/// The heads and the labels of the best tree. Of equal labels the first wins, as in the core.
pub fn best_tree(trees: &mut Trees, scores: &[f32], labels: usize) -> Result<(Vec<u16>, Vec<u16>)> {
    let maxima = largest(scores, labels);
    let heads = trees.best(&maxima)?;
    let label = |factor: usize| {
        let row = &scores[factor * labels..][..labels];
        row.iter().position(|&score| score == maxima[factor]).unwrap_or(0) as u16
    };
    let labels = trees.find(&heads).into_iter().map(label).collect();
    Ok((heads, labels))
}
