use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use sprig_core::decode::Decoder;
use sprig_core::scorer::sparse::features::{Node, Table, describe};

use super::mira::{self, Arcs, Convergence};
use super::weights::Weights;
use crate::train::loss::listing;

/// Small enough that features collide.
const BITS: u8 = 8;
const EXACT: Convergence = Convergence { tolerance: 1e-5, passes: 10_000 };

fn sentence(words: usize, random: &mut Pcg64) -> Vec<Node> {
    let tags: Vec<u16> = (0..words).map(|_| random.random_range(0..3)).collect();
    (0..=words).map(|node| describe(node, ["a", "b", "c"].choose(random).unwrap(), &tags)).collect()
}

fn random_weights(random: &mut Pcg64) -> Weights {
    let mut weights = Weights::new(1 << BITS);
    weights.current.fill_with(|| random.random_range(-0.2..0.2));
    weights
}

fn dense(slots: Vec<u32>) -> Vec<f64> {
    let mut counts = vec![0.0; 1 << BITS];
    slots.into_iter().for_each(|slot| counts[slot as usize] += 1.0);
    counts
}

fn minus(first: &[f64], second: &[f64]) -> Vec<f64> {
    first.iter().zip(second).map(|(first, second)| first - second).collect()
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(first, second)| first * second).sum()
}

fn widened(weights: &Weights) -> Vec<f64> {
    weights.current.iter().map(|&weight| weight.into()).collect()
}

/// Solves a positive definite system, whose rows end in their right-hand sides.
fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    for index in 0..rows.len() {
        let pivot: Vec<f64> = rows[index].iter().map(|value| value / rows[index][index]).collect();
        for row in &mut rows {
            let factor = row[index];
            row.iter_mut().zip(&pivot).for_each(|(value, pivot)| *value -= factor * pivot);
        }
        rows[index] = pivot;
    }
    rows.iter().map(|row| row[rows.len()]).collect()
}

/// The weights nearest to `start` with `weights · row ≥ margin` for every row. It tries each set of
/// active constraints, until one meets the Karush-Kuhn-Tucker conditions.
fn exact_solution(start: &[f64], rows: &[Vec<f64>], margin: f64) -> Vec<f64> {
    let gram: Vec<Vec<f64>> =
        rows.iter().map(|a| rows.iter().map(|b| dot(a, b)).collect()).collect();
    let shortfalls: Vec<f64> = rows.iter().map(|row| margin - dot(row, start)).collect();
    let solution = (0..1u32 << rows.len()).find_map(|set| {
        let active: Vec<usize> = (0..rows.len()).filter(|row| set >> row & 1 == 1).collect();
        let equation =
            |&a: &usize| active.iter().map(|&b| gram[a][b]).chain([shortfalls[a]]).collect();
        let multipliers = solve(active.iter().map(equation).collect());
        multipliers.iter().all(|&multiplier| multiplier >= 0.0).then_some(())?;
        let mut weights = start.to_vec();
        for (&row, multiplier) in active.iter().zip(multipliers) {
            weights.iter_mut().zip(&rows[row]).for_each(|(weight, x)| *weight += multiplier * x);
        }
        rows.iter().all(|row| dot(row, &weights) >= margin - 1e-9).then_some(weights)
    });
    solution.expect("the constraints can be met")
}

fn assert_close(found: &[f64], expected: &[f64]) {
    let error = minus(found, expected).into_iter().map(f64::abs).fold(0.0, f64::max);
    assert!(error < 1e-5, "off by {error}");
}

#[test]
fn single_best_solves_its_quadratic_program() {
    let mut random = Pcg64::seed_from_u64(1);
    let mut updates = 0;
    for words in (1..=5).cycle().take(30) {
        let nodes = sentence(words, &mut random);
        let arcs = Arcs { table: Table::new(BITS).unwrap(), nodes: &nodes };
        let features = |heads: &[u16]| dense(arcs.slots(heads.iter().map(|&h| h.into()).zip(1..)));
        let listed = [listing::projective_trees(words), listing::trees(words)];
        for (decoder, trees) in [Decoder::Eisner, Decoder::Spanning].into_iter().zip(listed) {
            let mut weights = random_weights(&mut random);
            let (start, gold) = (widened(&weights), trees.choose(&mut random).unwrap());
            let scored = trees.iter().map(|heads| (dot(&features(heads), &start), heads));
            let (_, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            let wrong = best.iter().zip(gold).filter(|(best, gold)| best != gold).count();
            let row = minus(&features(gold), &features(best));

            assert_eq!(mira::single_best(&mut weights, &arcs, gold, decoder).unwrap(), wrong);
            assert_close(&widened(&weights), &exact_solution(&start, &[row], wrong as f64));
            updates += usize::from(wrong > 0);
        }
    }
    assert!(updates > 20);
}

#[test]
fn factored_solves_its_quadratic_program() {
    let mut random = Pcg64::seed_from_u64(2);
    for words in (1..=4).cycle().take(40) {
        let nodes = sentence(words, &mut random);
        let arcs = Arcs { table: Table::new(BITS).unwrap(), nodes: &nodes };
        let gold = listing::trees(words).choose(&mut random).unwrap().clone();
        let mut rows = Vec::new();
        for (right, word) in gold.iter().map(|&head| usize::from(head)).zip(1..) {
            let features = |head| dense(arcs.slots([(head, word)]));
            let rivals = (0..=words).filter(|&head| head != word && head != right);
            rows.extend(rivals.map(|head| minus(&features(right), &features(head))));
        }
        let mut weights = random_weights(&mut random);
        let expected = exact_solution(&widened(&weights), &rows, 1.0);
        mira::factored(&mut weights, &arcs, &gold, EXACT);
        assert_close(&widened(&weights), &expected);
    }
}

#[test]
fn contradicting_constraints_leave_finite_weights() {
    let nodes: Vec<Node> = (0..=30).map(|node| describe(node, "a", &[0; 30])).collect();
    let arcs = Arcs { table: Table::new(BITS).unwrap(), nodes: &nodes };
    let gold: Vec<u16> = (1..=30).map(|word| word / 2).collect();
    let mut weights = Weights::new(1 << BITS);
    mira::factored(&mut weights, &arcs, &gold, Convergence { passes: 50, ..EXACT });
    assert!(weights.current.iter().all(|weight| weight.abs() < 100.0));
}

#[test]
fn the_average_is_the_mean_of_the_weights_after_each_sentence() {
    let mut random = Pcg64::seed_from_u64(3);
    let (mut weights, mut mean) = (Weights::new(1 << BITS), vec![0.0; 1 << BITS]);
    let trees = listing::trees(4);
    for example in 0..20 {
        let nodes = sentence(4, &mut random);
        let arcs = Arcs { table: Table::new(BITS).unwrap(), nodes: &nodes };
        let gold = trees.choose(&mut random).unwrap();
        match example % 2 {
            0 => mira::single_best(&mut weights, &arcs, gold, Decoder::Spanning).unwrap(),
            _ => mira::factored(&mut weights, &arcs, gold, EXACT),
        };
        weights.end_example();
        mean.iter_mut().zip(widened(&weights)).for_each(|(mean, weight)| *mean += weight / 20.0);
    }
    assert_close(&weights.averaged().into_iter().map(f64::from).collect::<Vec<_>>(), &mean);
}
