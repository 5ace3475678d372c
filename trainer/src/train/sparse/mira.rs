//! MIRA: the smallest change to the weights that gives the right answer its margins.

use std::convert::Infallible;

use anyhow::Result;
use sprig_core::arena::Arena;
use sprig_core::decode::Decoder;
use sprig_core::hook::Hook;
use sprig_core::scorer::sparse::features::{Arc, Node, RelationSlots, Table};

use super::weights::{Difference, Weights};

/// One sentence's arcs, as features.
pub struct Arcs<'a> {
    pub table: Table,
    pub nodes: &'a [Node],
}

impl Arcs<'_> {
    /// Every arc's score, laid out for a decoder.
    pub fn scores(&self, weights: &Weights) -> Vec<f32> {
        let width = self.nodes.len();
        let mut scores = vec![0.0; width * width];
        let Ok(()) = Arc::try_for_each::<Infallible>(self.nodes, &mut vec![0; width], |arc| {
            let slots = self.table.arc_slots(self.nodes, arc);
            scores[arc.head * width + arc.dependent] = weights.score(slots);
            Ok(())
        });
        scores
    }

    /// The features of some arcs, given as head and dependent.
    pub fn slots(&self, arcs: impl IntoIterator<Item = (usize, usize)>) -> Vec<u32> {
        let (mut slots, mut between) = (Vec::with_capacity(96), vec![0; self.nodes.len()]);
        for (head, dependent) in arcs {
            let arc = Arc::new(self.nodes, head, dependent, &mut between);
            self.table.arc_slots(self.nodes, arc).for_each(|slot| slots.push(slot));
        }
        slots
    }
}

/// Meets the one constraint `weights · difference ≥ margin`.
fn separate(weights: &mut Weights, difference: &Difference, margin: f32) {
    let shortfall = margin - difference.dot(&weights.current);
    // No weights tell apart two answers with the same features.
    if shortfall > 0.0 && difference.squared_norm > 0.0 {
        let step = shortfall / difference.squared_norm;
        difference.add_to(&mut weights.current, step);
        weights.record(difference, step);
    }
}

/// Makes `gold` outscore the best tree by that tree's number of wrong heads, which it returns.
pub fn single_best(
    weights: &mut Weights,
    arcs: &Arcs,
    gold: &[u16],
    decoder: Decoder,
) -> Result<usize> {
    let words = gold.len();
    let mut memory = vec![0u32; decoder.scratch_bytes::<f32>(words) / 4];
    let arena = Arena::new(bytemuck::cast_slice_mut(&mut memory));
    let mut best = vec![0; words];
    decoder.best(&mut arcs.scores(weights), words, None, arena, &mut best, &mut Hook::default())?;

    let wrong: Vec<usize> = (0..words).filter(|&index| best[index] != gold[index]).collect();
    let slots =
        |heads: &[u16]| arcs.slots(wrong.iter().map(|&index| (heads[index].into(), index + 1)));
    separate(weights, &Difference::new(&slots(gold), &slots(&best)), wrong.len() as f32);
    Ok(wrong.len())
}

/// A gold arc must outscore another arc into its word by 1.
struct Constraint {
    difference: Difference,
    /// The multiple of `difference` that the weights hold. Never negative.
    multiplier: f32,
}

impl Constraint {
    /// One step of Hildreth's method: the best multiplier while all others stay as they are.
    /// Returns how far that moved the margin.
    fn relax(&mut self, weights: &mut [f32]) -> f32 {
        let wanted = (1.0 - self.difference.dot(weights)) / self.difference.squared_norm;
        let step = wanted.max(-self.multiplier);
        if step != 0.0 {
            self.multiplier += step;
            self.difference.add_to(weights, step);
        }
        step.abs() * self.difference.squared_norm
    }
}

/// When Hildreth's method stops.
#[derive(Clone, Copy)]
pub struct Convergence {
    /// How far a margin may be from where the exact solution has it.
    pub tolerance: f32,
    /// The most passes over the constraints. A phrase that occurs twice with different heads can
    /// make them contradict each other, and then nothing converges.
    pub passes: usize,
}

/// Makes every gold arc outscore every other arc into its word by 1, all at once. Returns the
/// number of words whose gold head was not the best before.
///
/// Few of the `words²` constraints end up active. So this solves for a working set, scores all arcs
/// again, adds the constraints that are still broken, and stops when there are none.
pub fn factored(
    weights: &mut Weights,
    arcs: &Arcs,
    gold: &[u16],
    convergence: Convergence,
) -> usize {
    let Convergence { tolerance, mut passes } = convergence;
    let width = gold.len() + 1;
    let gold_arc = |dependent: usize| (usize::from(gold[dependent - 1]), dependent);
    let gold_slots: Vec<Vec<u32>> = (1..width).map(|word| arcs.slots([gold_arc(word)])).collect();
    let mut working: Vec<Constraint> = Vec::new();
    let mut is_working = vec![false; width * width];
    let mut wrong = None;

    while passes > 0 {
        let scores = arcs.scores(weights);
        let score = |(head, dependent): (usize, usize)| scores[head * width + dependent];
        let (known, mut outscored) = (working.len(), 0);
        for (dependent, right) in (1..width).zip(&gold_slots) {
            let margin = |head: usize| score(gold_arc(dependent)) - score((head, dependent));
            let mut rivals: Vec<usize> = (0..width)
                .filter(|&head| head != dependent && head != gold_arc(dependent).0)
                .filter(|&head| {
                    margin(head) < 1.0 - tolerance && !is_working[head * width + dependent]
                })
                .collect();
            rivals.sort_by(|&first, &second| margin(first).total_cmp(&margin(second)));
            outscored += usize::from(rivals.first().is_some_and(|&head| margin(head) <= 0.0));
            for head in rivals {
                // Meeting the worst constraints often meets this one too.
                let rival = arcs.slots([(head, dependent)]);
                let [right_score, rival_score] =
                    [right, &rival].map(|slots| weights.score(slots.iter().copied()));
                if right_score - rival_score >= 1.0 - tolerance {
                    continue;
                }
                is_working[head * width + dependent] = true;
                let difference = Difference::new(right, &rival);
                if difference.squared_norm > 0.0 {
                    let mut constraint = Constraint { difference, multiplier: 0.0 };
                    constraint.relax(&mut weights.current);
                    working.push(constraint);
                }
            }
        }
        wrong.get_or_insert(outscored);
        if working.len() == known {
            break;
        }
        while passes > 0 {
            passes -= 1;
            let moves = working.iter_mut().map(|constraint| constraint.relax(&mut weights.current));
            if moves.fold(0.0, f32::max) <= tolerance {
                break;
            }
        }
    }
    for constraint in working.iter().filter(|constraint| constraint.multiplier > 0.0) {
        weights.record(&constraint.difference, constraint.multiplier);
    }
    wrong.unwrap_or(0)
}

/// Makes the `gold` relation outscore the best of its `rivals` by 1.
pub fn relation(
    weights: &mut Weights,
    table: Table,
    features: &RelationSlots,
    gold: usize,
    rivals: impl Iterator<Item = usize>,
) {
    let slots = |relation| features.iter().map(move |&slot| table.with_relation(slot, relation));
    let scored = rivals.map(|relation| (relation, weights.score(slots(relation))));
    let Some((rival, score)) = scored.max_by(|first, second| first.1.total_cmp(&second.1)) else {
        return;
    };
    if weights.score(slots(gold)) - score < 1.0 {
        let [right, wrong] = [gold, rival].map(|relation| slots(relation).collect::<Vec<_>>());
        separate(weights, &Difference::new(&right, &wrong), 1.0);
    }
}
