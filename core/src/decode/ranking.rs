//! The best trees in order, by Lawler's method over either first-order decoder.
//!
//! Each tree that is found parts the rest of its set into *branches*. In branch `w`, the words
//! before `w` keep that tree's heads, and `w` has another. The next tree is the best of any open
//! branch. A branch is decoded only once a cheap bound on its score leads all the others.

use core::iter::zip;

use super::{ArcMask, Decoder, Score, admit, partition, take_arcs};
use crate::ParseError;
use crate::arena::Arena;
use crate::hook::Hook;

/// The search's memory, which lasts from one tree of a sentence to the next.
pub struct Ranking<'a> {
    /// The heads of each tree so far.
    trees: &'a mut [u16],
    /// The tree and the word, counted from 0, of the branch that each came from.
    origins: &'a mut [[u16; 2]],
    /// For each tree and word, the bits of a score that no tree of the branch passes.
    bounds: &'a mut [u32],
    found: usize,
    /// What scores are multiplied by, in Q8, before they become probabilities, if they do.
    factor: Option<u16>,
    /// The bits of the logarithm of all the trees' mass.
    partition: u32,
    /// The Q8 log-probability of the last tree.
    probability: i32,
}

impl<'a> Ranking<'a> {
    /// Takes the memory for so many trees of so many words.
    pub fn take(
        trees: usize,
        words: usize,
        factor: Option<u16>,
        arena: &mut Arena<'a>,
    ) -> Result<Self, ParseError> {
        Ok(Self {
            origins: arena.take(trees)?,
            bounds: arena.take(trees * words)?,
            trees: arena.take(trees * words)?,
            found: 0,
            factor,
            partition: 0,
            probability: 0,
        })
    }

    /// Forgets the last sentence.
    pub fn restart(&mut self) {
        (self.found, self.probability) = (0, 0);
    }

    /// Whether it has given a tree of this sentence.
    pub fn has_begun(&self) -> bool {
        self.found > 0
    }

    /// Whether it has room for any tree.
    pub fn has_room(&self) -> bool {
        !self.origins.is_empty()
    }

    /// The Q8 log-probability of the last tree, if the scores give one.
    pub fn probability(&self) -> Option<i32> {
        self.factor.map(|_| self.probability)
    }

    /// Writes the next best tree to `heads`, or fails with `NoTree` if there is none or no room.
    ///
    /// Every call for a sentence has the same scores and mask. Beside what the decoder and its
    /// marginals take, the arena needs room for a copy of the scores.
    pub fn next<S: Score>(
        &mut self,
        decoder: Decoder,
        arcs: &mut [S],
        mask: Option<&ArcMask>,
        mut arena: Arena,
        heads: &mut [u16],
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        let words = heads.len();
        if self.found == self.origins.len() {
            return Err(ParseError::NoTree);
        }
        let arcs = &*admit(arcs, words, mask, hook)?;
        let copy = take_arcs::<S>(words, &mut arena)?;
        let origin = loop {
            let branch = (self.found > 0).then(|| self.leading::<S>(words)).transpose()?;
            copy.copy_from_slice(arcs);
            branch.into_iter().for_each(|branch| self.restrict(branch, words, copy));
            let score = match decoder.best(copy, words, None, arena.scope(), heads, hook) {
                Err(ParseError::NoTree) if branch.is_some() => S::FORBIDDEN,
                outcome => outcome.map(|_| total(arcs, heads, |score| score))?,
            };
            let Some([tree, word]) = branch else { break [0, 0] };
            let bound = &mut self.bounds[tree * words + word];
            if score >= bytemuck::cast(*bound) {
                *bound = bytemuck::cast(S::FORBIDDEN);
                break [tree, word];
            }
            *bound = bytemuck::cast(score);
        };
        if let Some(factor) = self.factor {
            let cooled = |score: S| {
                if score.is_forbidden() { score } else { score.times_q8(factor).bounded() }
            };
            if self.found == 0 {
                zip(&mut *copy, arcs).for_each(|(copy, &arc)| *copy = cooled(arc));
                self.partition = bytemuck::cast(match decoder {
                    Decoder::Spanning if cfg!(feature = "spanning") => {
                        partition::spanning(copy, words, hook)?
                    }
                    _ => decoder.marginals(copy, words, None, arena, hook)?,
                });
            }
            // Rounding must not make a later tree likelier.
            let share = total(arcs, heads, cooled).minus(bytemuck::cast(self.partition));
            self.probability = self.probability.min(share.to_q8());
        }
        self.record(origin, arcs, heads, hook)
    }

    /// The open branch with the highest bound. Of equal ones the first wins.
    fn leading<S: Score>(&self, words: usize) -> Result<[usize; 2], ParseError> {
        let bounds: &[S] = bytemuck::cast_slice(&self.bounds[..self.found * words]);
        let index = crate::layers::best(bounds, |_| true);
        let is_open = bounds.get(index).is_some_and(|bound| !bound.is_forbidden());
        is_open.then(|| [index / words, index % words]).ok_or(ParseError::NoTree)
    }

    /// Forbids the arcs that no tree of the branch has.
    fn restrict<S: Score>(&self, [mut tree, word]: [usize; 2], words: usize, arcs: &mut [S]) {
        for (fixed, &kept) in self.trees[tree * words..][..word].iter().enumerate() {
            for head in (0..=words).filter(|&head| head != kept.into()) {
                arcs[head * (words + 1) + fixed + 1] = S::FORBIDDEN;
            }
        }
        // The word has none of the heads that it had in the trees that branched here before.
        loop {
            let head = usize::from(self.trees[tree * words + word]);
            arcs[head * (words + 1) + word + 1] = S::FORBIDDEN;
            match self.origins[tree].map(usize::from) {
                [parent, branched] if tree > 0 && branched == word => tree = parent,
                _ => return,
            }
        }
    }

    /// Keeps a tree, and opens its branches.
    fn record<S: Score>(
        &mut self,
        origin: [usize; 2],
        arcs: &[S],
        heads: &[u16],
        hook: &mut Hook,
    ) -> Result<(), ParseError> {
        let (words, score) = (heads.len(), total(arcs, heads, |score| score));
        let place = self.found * words..(self.found + 1) * words;
        self.trees[place.clone()].copy_from_slice(heads);
        self.origins[self.found] = origin.map(|index| index as u16);
        // What the later words would gain if each took its best head, whether or not a tree is left.
        let mut gain = S::ZERO;
        for (word, (bound, &head)) in zip(&mut self.bounds[place], heads).enumerate().rev() {
            hook.poll()?;
            let arc = |head: usize| arcs[head * (words + 1) + word + 1];
            let others = (0..=words).filter(|&other| other != head.into()).map(arc);
            let change = S::max_of(others).plus(S::ZERO.minus(arc(head.into())));
            let best = score.plus(change).plus(gain);
            let open = if best < score { best } else { score };
            *bound = bytemuck::cast(if word < origin[1] { S::FORBIDDEN } else { open });
            gain = if change > S::ZERO { gain.plus(change) } else { gain };
        }
        self.found += 1;
        Ok(())
    }
}

/// The sum of `weigh` over a tree's arcs.
fn total<S: Score>(arcs: &[S], heads: &[u16], weigh: impl Fn(S) -> S) -> S {
    let arc = |(&head, word)| weigh(arcs[usize::from(head) * (heads.len() + 1) + word]);
    zip(heads, 1usize..).map(arc).fold(S::ZERO, S::plus)
}

#[cfg(test)]
mod tests {
    use std::{vec, vec::Vec};

    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::decode::listing;

    fn agrees_with_enumeration<S: Score>(decoder: Decoder, trees: fn(usize) -> Vec<Vec<u16>>) {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        for case in 0..60 {
            // A narrow range of scores gives many ties.
            let (words, range) = (1 + case % 5, if case % 2 == 0 { 900 } else { 2 });
            let size = (words + 1) * (words + 1);
            let q8: Vec<i32> = (0..size).map(|_| random.random_range(-range..range)).collect();
            let (mut memory, mut scratch) = (vec![0; 1 << 15], vec![0; 1 << 13]);
            let mut arena = Arena::new(&mut memory);
            let mut mask = ArcMask::all(words, &mut arena).unwrap();
            for _ in 0..case % 3 * words {
                mask.set(random.random_range(0..=words), random.random_range(1..=words), false);
            }
            let mut expected = trees(words);
            expected
                .retain(|tree| zip(tree, 1..).all(|(&head, word)| mask.allows(head.into(), word)));
            let score = |tree: &Vec<u16>| listing::arcs_of(tree).map(|arc| q8[arc]).sum::<i32>();
            let mass = |tree: &Vec<u16>| (f64::from(score(tree)) / 512.0).exp();

            let mut ranking = Ranking::take(700, words, Some(128), &mut arena).unwrap();
            let (mut found, mut heads) = (Vec::new(), vec![0; words]);
            loop {
                let mut arcs = Vec::from_iter(q8.iter().copied().map(S::from_q8));
                let (arena, hook) = (Arena::new(&mut scratch), &mut Hook::default());
                match ranking.next(decoder, &mut arcs, Some(&mask), arena, &mut heads, hook) {
                    Err(ParseError::NoTree) => break,
                    outcome => outcome.unwrap(),
                }
                let exact = (mass(&heads) / expected.iter().map(mass).sum::<f64>()).ln();
                let excess = f64::from(ranking.probability().unwrap()) / 256.0 - exact;
                assert!(excess.abs() < 0.03, "case {case}: {excess}");
                found.push(heads.clone());
            }
            assert!(found.is_sorted_by_key(|tree| -score(tree)), "case {case}");
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "case {case}");
        }
    }

    #[test]
    fn every_allowed_tree_comes_once_and_in_order() {
        agrees_with_enumeration::<i32>(Decoder::Eisner, listing::projective_trees);
        agrees_with_enumeration::<f32>(Decoder::Eisner, listing::projective_trees);
        agrees_with_enumeration::<i32>(Decoder::Spanning, listing::trees);
        agrees_with_enumeration::<f32>(Decoder::Spanning, listing::trees);
    }
}
