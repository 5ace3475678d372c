//! Scores to trees. Decoders see scores, never a network.
//!
//! The root is position 0 and the words are `1..=words`. The score of an arc is
//! `arcs[head * (words + 1) + dependent]`, and `heads[i]` is the head of word `i + 1`.
//! Every tree has exactly one word on the root.

mod factor;
mod mask;
mod prune;
mod score;
mod tables;

pub use factor::Factor;
pub use mask::ArcMask;
pub use prune::Pruning;
pub use score::Score;

/// The longest sentence for which integer chart sums cannot overflow.
pub const MAX_WORDS: usize = 1024;
