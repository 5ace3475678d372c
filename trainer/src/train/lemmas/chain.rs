//! Learning a chain of rules, from the most general to the most particular.

use std::collections::BTreeMap;

/// The values that are tried for one key: those that the most wrong words ask for.
const CANDIDATES: usize = 4;

/// A word as one rule of a chain sees it.
pub struct Vote {
    pub word: usize,
    pub key: u32,
    pub weight: usize,
}

/// What a chain gives each word so far.
pub struct Chain<V, F> {
    pub given: Vec<V>,
    /// Whether a value is right for a word, unless it does not apply to it.
    pub judge: F,
}

impl<V: Copy + Ord, F: Fn(usize, V) -> Option<bool>> Chain<V, F> {
    /// Gives each key the value that mends the most, if that is at least `least` more than it
    /// breaks. `wanted` is a right value for a word.
    pub fn learn(
        &mut self,
        votes: impl Iterator<Item = Vote>,
        least: usize,
        wanted: impl Fn(usize) -> Option<V>,
    ) -> Vec<(u32, V)> {
        let (mut votes, mut rules) = (Vec::from_iter(votes), Vec::new());
        votes.sort_by_key(|vote| vote.key);
        for group in votes.chunk_by(|one, other| one.key == other.key) {
            let is_right =
                |vote: &Vote| (self.judge)(vote.word, self.given[vote.word]) == Some(true);
            let right = Vec::from_iter(group.iter().map(is_right));
            let mut asked = BTreeMap::<V, usize>::new();
            for (vote, _) in group.iter().zip(&right).filter(|(_, right)| !**right) {
                wanted(vote.word)
                    .into_iter()
                    .for_each(|it| *asked.entry(it).or_default() += vote.weight);
            }
            let mut asked = Vec::from_iter(asked);
            asked.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight));
            let gain = |value: V| -> isize {
                let change = |(vote, &was): (&Vote, &bool)| {
                    let is = (self.judge)(vote.word, value).unwrap_or(was);
                    (isize::from(is) - isize::from(was)) * vote.weight as isize
                };
                group.iter().zip(&right).map(change).sum()
            };
            let tried = asked.iter().take(CANDIDATES).rev().map(|&(value, _)| (gain(value), value));
            let Some((_, value)) = tried.max_by_key(|it| it.0).filter(|it| it.0 >= least as isize)
            else {
                continue;
            };
            for vote in group.iter().filter(|vote| (self.judge)(vote.word, value).is_some()) {
                self.given[vote.word] = value;
            }
            rules.push((group[0].key, value));
        }
        rules
    }
}
