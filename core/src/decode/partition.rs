//! The mass of all trees with one root, where arcs may cross: the matrix-tree theorem.
//!
//! Words are eliminated from the last to the first. Each pivot is the mass of the arcs that still
//! enter its word, so nothing is ever subtracted from a mass, and logarithms can stand for them.

use super::Score;
use crate::ParseError;
use crate::hook::Hook;

/// What each arc from the root is charged, in Q8. It leaves trees with several of them no mass.
const ROOT_COST: i32 = 1 << 18;

/// The logarithm of that mass, for bounded scores, which it overwrites. Cubic time.
pub fn spanning<S: Score>(arcs: &mut [S], words: usize, hook: &mut Hook) -> Result<S, ParseError> {
    let width = words + 1;
    arcs[..width].iter_mut().for_each(|arc| *arc = arc.minus(S::from_q8(ROOT_COST)));
    let mut total = S::from_q8(ROOT_COST);
    for word in (1..width).rev() {
        for other in 0..word {
            hook.poll()?;
            for (head, dependent) in [(other, word), (word, other)] {
                // An arc takes in the paths through the words that are gone.
                let through =
                    |gone: usize| arcs[head * width + gone].plus(arcs[gone * width + dependent]);
                let paths = (word + 1..width).map(through).chain([arcs[head * width + dependent]]);
                arcs[head * width + dependent] = S::log_sum_exp(paths);
            }
        }
        let entering = (0..word).map(|head| head * width + word);
        let pivot = S::log_sum_exp(entering.clone().map(|arc| arcs[arc]));
        if pivot.is_forbidden() {
            return Err(ParseError::NoTree);
        }
        entering.for_each(|arc| arcs[arc] = arcs[arc].minus(pivot));
        total = total.plus(pivot);
    }
    Ok(total)
}
