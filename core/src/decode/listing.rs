//! Every tree of a short sentence: what decoders and losses are tested against.

use std::vec;
use std::vec::Vec;

/// Whether the heads form a tree with one word on the root.
pub fn is_tree(heads: &[u16]) -> bool {
    let reaches_root = |word: usize| {
        let up = |&word: &usize| word.checked_sub(1).map(|index| usize::from(heads[index]));
        std::iter::successors(Some(word), up).take(heads.len() + 1).any(|word| word == 0)
    };
    heads.iter().filter(|&&head| head == 0).count() == 1 && (1..=heads.len()).all(reaches_root)
}

/// Whether no two arcs cross, the root's included.
pub fn is_projective(heads: &[u16]) -> bool {
    let spans = || heads.iter().zip(1u16..).map(|(&head, word)| (head.min(word), head.max(word)));
    spans().all(|(start, end)| {
        spans().all(|other| !(start < other.0 && other.0 < end && end < other.1))
    })
}

/// The heads of every tree with one word on the root.
pub fn trees(words: usize) -> Vec<Vec<u16>> {
    let (mut heads, mut trees) = (vec![0; words], Vec::new());
    loop {
        if is_tree(&heads) {
            trees.push(heads.clone());
        }
        let Some(digit) = heads.iter().position(|&head| usize::from(head) < words) else {
            return trees;
        };
        heads[digit] += 1;
        heads[..digit].fill(0);
    }
}

/// Those of [`trees`] in which no arcs cross.
pub fn projective_trees(words: usize) -> Vec<Vec<u16>> {
    trees(words).into_iter().filter(|heads| is_projective(heads)).collect()
}

/// The indexes of a tree's arcs among the arc scores.
pub fn arcs_of(heads: &[u16]) -> impl Iterator<Item = usize> {
    heads.iter().zip(1..).map(|(&head, word)| usize::from(head) * (heads.len() + 1) + word)
}

/// The log-partition and every arc's marginal, when `trees` are all the trees that there are.
pub fn marginals(trees: &[Vec<u16>], arcs: &[f64]) -> (f64, Vec<f64>) {
    let scores: Vec<f64> =
        trees.iter().map(|heads| arcs_of(heads).map(|arc| arcs[arc]).sum()).collect();
    let best = scores.iter().copied().fold(f64::MIN, f64::max);
    let partition = best + scores.iter().map(|score| (score - best).exp()).sum::<f64>().ln();
    let mut marginals = vec![0.0; arcs.len()];
    for (heads, score) in trees.iter().zip(scores) {
        let probability = (score - partition).exp();
        arcs_of(heads).for_each(|arc| marginals[arc] += probability);
    }
    (partition, marginals)
}
