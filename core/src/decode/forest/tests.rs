//! Holds the decoders to a listing of every tree.

use core::ops::ControlFlow;
use std::collections::{HashMap, HashSet};
use std::vec;
use std::vec::Vec;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::decode::{Factor, listing};

/// A forest with random Q8 scores, beside every tree that its mask allows.
struct Case<'a> {
    forest: Forest<'a>,
    scores: Vec<i32>,
    /// Each tree's heads and the numbers of its factors.
    trees: Vec<(Vec<u16>, Vec<usize>)>,
    arena: Arena<'a>,
}

impl Case<'_> {
    fn total(&self, factors: &[usize]) -> i32 {
        factors.iter().map(|&index| self.scores[index]).sum()
    }

    /// The log-partition and each factor's marginal.
    fn listed_marginals(&self) -> (f64, Vec<f64>) {
        let weight = |factors: &[usize]| (f64::from(self.total(factors)) / 256.0).exp();
        let sum: f64 = self.trees.iter().map(|(_, factors)| weight(factors)).sum();
        let mut marginals = vec![0.0; self.scores.len()];
        for (_, factors) in &self.trees {
            factors.iter().for_each(|&index| marginals[index] += weight(factors) / sum);
        }
        (sum.ln(), marginals)
    }
}

fn factors_in(heads: &[u16], order: u8) -> impl Iterator<Item = Factor> {
    (1..=heads.len() as u16).map(move |dependent| Factor::in_tree(heads, dependent, order))
}

/// Runs `check` for both orders, up to 7 words, unpruned and under random masks.
fn for_each_case(mut check: impl FnMut(&mut Case)) {
    let mut random = Pcg32::seed_from_u64(3);
    for words in 1..=7 {
        let all_trees = listing::projective_trees(words);
        for (order, round) in (2..=3).flat_map(|order| (0..12).map(move |round| (order, round))) {
            let mut mask_memory = vec![0; 64];
            let mut mask = ArcMask::none(words, &mut Arena::new(&mut mask_memory)).unwrap();
            let kept = [1.0, 0.7, 0.4][round % 3];
            for (head, dependent) in (0..=words).flat_map(|h| (1..=words).map(move |d| (h, d))) {
                mask.set(head, dependent, random.random_bool(kept));
            }
            let allowed = |heads: &&Vec<u16>| {
                heads.iter().zip(1..).all(|(&head, word)| mask.allows(head.into(), word))
            };
            let trees: Vec<_> = all_trees.iter().filter(allowed).collect();

            let mut memory = vec![0xa5; Forest::bytes_for_marginals::<i32>(order, &mask)];
            let mut arena = Arena::new(&mut memory);
            let forest = Forest::new(order, &mask, &mut arena, &mut Hook::default());
            if trees.is_empty() {
                assert_eq!(forest.err(), Some(ParseError::NoTree));
                continue;
            }
            let forest = forest.unwrap();
            let numbers: HashMap<Factor, usize> = forest.factors().zip(0..).collect();
            let trees = trees.into_iter().map(|heads| {
                (heads.clone(), factors_in(heads, order).map(|factor| numbers[&factor]).collect())
            });
            let scores = forest.factors().map(|_| random.random_range(-700..700)).collect();
            check(&mut Case { trees: trees.collect(), forest, scores, arena });
        }
    }
}

#[test]
fn lists_exactly_the_factors_of_some_tree() {
    for_each_case(|case| {
        let used: HashSet<_> = case.trees.iter().flat_map(|(_, factors)| factors).collect();
        assert_eq!(used.len(), case.scores.len());
        assert_eq!(used.len(), case.forest.factor_count());
    });
}

#[test]
fn finds_the_best_tree_and_asks_for_each_score_once() {
    for_each_case(|case| {
        let (mut heads, mut asked) = (vec![0; case.trees[0].0.len()], Vec::new());
        let score = |index, _: &mut Hook| {
            asked.push(index);
            Ok(case.scores[index])
        };
        let total = case.forest.best(score, case.arena.scope(), &mut heads, &mut Hook::default());
        let best = case.trees.iter().map(|(_, factors)| case.total(factors)).max();
        let (_, found) = case.trees.iter().find(|(listed, _)| *listed == heads).unwrap();
        assert_eq!((total.ok(), Some(case.total(found))), (best, best));
        assert!(asked.into_iter().eq(0..case.scores.len()));
    });
}

/// Compares the partition and marginals in `S`, where `nat` and `certain` both stand for 1.
fn check_marginals<S: Score + Into<f64>>(nat: f64, certain: f64, error: f64) {
    for_each_case(|case| {
        let (partition, marginals) = case.listed_marginals();
        let (score, hook) = (|index| S::from_q8(case.scores[index]), &mut Hook::default());
        let mut found = vec![f64::NAN; marginals.len()];
        let keep = |index, mass: S| found[index] = mass.into() / certain;
        let total = case.forest.marginals(score, keep, case.arena.scope(), hook).unwrap();
        assert!(case.forest.partition(score, case.arena.scope(), hook) == Ok(total));
        assert!((total.into() / nat - partition).abs() < error, "{total:?} for {partition}");
        for (found, listed) in found.into_iter().zip(marginals) {
            assert!((found - listed).abs() < error, "{found} for {listed}");
        }
    });
}

#[test]
fn integer_marginals_match_the_listing() {
    check_marginals::<i32>(256.0, f64::from(1 << 30), 0.03);
}

#[cfg(feature = "float")]
#[test]
fn float_marginals_match_the_listing() {
    check_marginals::<f32>(1.0, 1.0, 1e-4);
}

#[test]
fn a_capped_mask_fits_the_bound_for_its_cap() {
    let (words, cap) = (40, 4);
    let mut memory = vec![0; 1024];
    let mut mask = ArcMask::none(words, &mut Arena::new(&mut memory)).unwrap();
    // Few heads at one end have the most pairs of siblings.
    for dependent in 1..=words {
        let heads = (0..).filter(|&head| head != dependent).take(cap);
        heads.for_each(|head| mask.set(head, dependent, true));
    }
    for order in 2..=3 {
        let bound = Forest::most_bytes_for_best::<i32>(order, words, cap);
        assert!((bound * 3 / 4..=bound).contains(&Forest::bytes_for_best::<i32>(order, &mask)));
    }
}

#[test]
fn the_hook_cancels() {
    for_each_case(|case| {
        let mut stop = || ControlFlow::Break(());
        let result = case.forest.partition(|_| 0, case.arena.scope(), &mut Hook::new(&mut stop));
        assert_eq!(result, Err(ParseError::Cancelled));
    });
}
