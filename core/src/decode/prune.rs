//! Drops the arcs that a first-order model finds unlikely.

use core::num::NonZeroU16;

use serde::{Deserialize, Serialize};

use super::{ArcMask, Score, eisner, prefix};
use crate::ParseError;
use crate::arena::{self, Arena};
use crate::hook::Hook;

/// Which arcs survive for the higher orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pruning {
    /// How far an arc's log-marginal may lie below the best of its dependent, in Q8 nats:
    /// -256 ln ε for the threshold ε.
    pub margin: u16,
    /// The most heads that a word keeps, its head in the best first-order tree included.
    pub cap: Option<NonZeroU16>,
}

/// The bytes that [`prune`] takes from its arena.
pub fn prune_bytes<S: Score>(words: usize) -> usize {
    let best = arena::bytes::<S>((words + 1) * (words + 1)) + eisner::best_bytes::<S>(words);
    arena::bytes::<u16>(words) + best.max(eisner::marginals_bytes::<S>(words))
}

/// Narrows `mask` to the arcs with high projective marginals, and replaces `arcs` by the
/// log-marginals. The best first-order tree survives, so the mask always holds a tree.
pub fn prune<S: Score>(
    arcs: &mut [S],
    words: usize,
    pruning: Pruning,
    mask: &mut ArcMask,
    mut arena: Arena,
    hook: &mut Hook,
) -> Result<(), ParseError> {
    let arcs = prefix(arcs, (words + 1) * (words + 1))?;
    let best_heads = arena.take::<u16>(words)?;
    let mut scratch = arena.scope();
    let copy = scratch.take::<S>(arcs.len())?;
    copy.copy_from_slice(arcs);
    eisner::best(copy, words, Some(mask), scratch, best_heads, hook)?;
    eisner::marginals(arcs, words, Some(mask), arena, hook)?;

    for (dependent, &best_head) in (1..).zip(best_heads.iter()) {
        hook.poll()?;
        let marginals = arcs[dependent..].iter().step_by(words + 1).copied();
        let floor = S::max_of(marginals.clone()).minus(S::from_q8(pruning.margin.into()));
        let likely = marginals.enumerate().filter(|&(_, marginal)| marginal >= floor);
        (0..=words).for_each(|head| mask.set(head, dependent, head == usize::from(best_head)));
        let Some(cap) = pruning.cap else {
            likely.for_each(|(head, _)| mask.set(head, dependent, true));
            continue;
        };
        for _ in 1..cap.get() {
            hook.poll()?;
            let others = likely.clone().filter(|&(head, _)| !mask.allows(head, dependent));
            let next = others.reduce(|best, other| if other.1 > best.1 { other } else { best });
            let Some((head, _)) = next else { break };
            mask.set(head, dependent, true);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::vec;
    use std::vec::Vec;

    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::decode::listing;

    const WORDS: usize = 6;

    /// Calls `check` with each word's surviving heads, its listed log-marginals, and its best head.
    fn for_each_word(pruning: Pruning, check: impl Fn(&[usize], &[f64], usize)) {
        let trees = listing::projective_trees(WORDS);
        let mut random = Pcg32::seed_from_u64(5);
        for _ in 0..40 {
            let mut arcs: Vec<i32> =
                (0..(WORDS + 1).pow(2)).map(|_| random.random_range(-1500..1500)).collect();
            let nats: Vec<f64> = arcs.iter().map(|&score| f64::from(score) / 256.0).collect();
            let (_, marginals) = listing::marginals(&trees, &nats);
            let total =
                |heads: &&Vec<u16>| listing::arcs_of(heads).map(|arc| arcs[arc]).sum::<i32>();
            let best = trees.iter().max_by_key(total).unwrap();

            let mut memory = vec![0; ArcMask::bytes(WORDS) + prune_bytes::<i32>(WORDS)];
            let mut arena = Arena::new(&mut memory);
            let mut mask = ArcMask::all(WORDS, &mut arena).unwrap();
            prune(&mut arcs, WORDS, pruning, &mut mask, arena, &mut Hook::default()).unwrap();
            for word in 1..=WORDS {
                let kept: Vec<usize> =
                    (0..=WORDS).filter(|&head| mask.allows(head, word)).collect();
                let column = marginals[word..].iter().step_by(WORDS + 1).map(|mass| mass.ln());
                check(&kept, &column.collect::<Vec<_>>(), best[word - 1].into());
            }
        }
    }

    #[test]
    fn keeps_the_arcs_within_the_margin_of_the_best() {
        for_each_word(Pruning { margin: 4 * 256, cap: None }, |kept, marginals, best_head| {
            let floor = marginals.iter().copied().fold(f64::MIN, f64::max) - 4.0;
            for (head, marginal) in marginals.iter().enumerate() {
                if (marginal - floor).abs() > 0.05 {
                    assert_eq!(kept.contains(&head), *marginal > floor || head == best_head);
                }
            }
        });
    }

    #[test]
    fn a_cap_keeps_the_best_tree_and_then_the_likeliest_heads() {
        for cap in 1..=3 {
            let pruning = Pruning { margin: u16::MAX, cap: NonZeroU16::new(cap) };
            for_each_word(pruning, |kept, marginals, best_head| {
                assert!(kept.len() == usize::from(cap) && kept.contains(&best_head));
                let dropped = (0..=WORDS).filter(|head| !kept.contains(head));
                let likeliest = dropped.map(|head| marginals[head]).fold(f64::MIN, f64::max);
                let mut others = kept.iter().filter(|&&head| head != best_head);
                assert!(others.all(|&head| marginals[head] > likeliest - 0.1 || likeliest < -12.0));
            });
        }
    }
}
