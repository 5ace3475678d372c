//! Eisner's best tree for a processor with vectors: all spans of one length side by side.
//!
//! [`eisner`](super::eisner) reduces over each span's splits, which are too few to fill a vector.
//! This gives the same tree, from about twice the memory.

use core::array::from_fn;

use super::eisner::{Rule, backtrack};
use super::{ArcMask, Score, admit, prefix};
use crate::ParseError;
use crate::arena::{self, Arena};
use crate::hook::Hook;

const LANES: usize = 16;

/// Four tables with a row for each distance from a span's start to its end, and in it a place for
/// each start. Places past the last span hold anything, and reach no real span.
struct Chart<'a, S> {
    stride: usize,
    /// Complete spans, headed by their start and by their end.
    right: &'a mut [S],
    left: &'a mut [S],
    /// Incomplete spans, likewise.
    right_arcs: &'a mut [S],
    left_arcs: &'a mut [S],
}

const fn cells(words: usize) -> usize {
    words * (words + LANES + 1)
}

/// The bytes that [`best`] takes from its arena.
pub const fn best_bytes<S: Score>(words: usize) -> usize {
    4 * arena::bytes::<S>(cells(words)) + arena::bytes::<[u16; 2]>(words)
}

impl<S: Score> Chart<'_, S> {
    /// Each split's two parts, from the left, as the tails of their tables.
    #[inline(always)]
    fn splits(&self, rule: Rule, start: usize, length: usize) -> impl Iterator<Item = [&[S]; 2]> {
        // The length of the first split's first part, and how far the second part lies after it.
        let (first, second, least, gap): (&[S], &[S], _, _) = match rule {
            Rule::Link => (self.right, self.left, 0, 1),
            Rule::Right => (self.right_arcs, self.right, 1, 0),
            Rule::Left => (self.left, self.left_arcs, 0, 0),
        };
        let stride = self.stride;
        (least..least + length).map(move |part| {
            let rest = (length - part - gap) * stride + start + part + gap;
            [&first[part * stride + start..], &second[rest..]]
        })
    }

    #[inline(always)]
    fn reduce(&self, rule: Rule, start: usize, length: usize) -> [S; LANES] {
        let mut best = [S::FORBIDDEN; LANES];
        for [first, second] in self.splits(rule, start, length) {
            let (first, second) = (&first[..LANES], &second[..LANES]);
            for lane in 0..LANES {
                let sum = first[lane].plus_loosely(second[lane]);
                best[lane] = if sum > best[lane] { sum } else { best[lane] };
            }
        }
        from_fn(|lane| best[lane].settle())
    }
}

/// [`eisner::best`](super::eisner::best) for at least one word. It is inlined, so that it is
/// compiled for the caller's instruction set.
#[inline(always)]
pub fn best<S: Score>(
    arcs: &mut [S],
    words: usize,
    mask: Option<&ArcMask>,
    mut arena: Arena,
    heads: &mut [u16],
    hook: &mut Hook,
) -> Result<S, ParseError> {
    let (arcs, width, stride) = (admit(arcs, words, mask, hook)?, words + 1, words + LANES + 1);
    let mut table = || arena.take::<S>(cells(words));
    let chart = Chart {
        stride,
        right: table()?,
        left: table()?,
        right_arcs: table()?,
        left_arcs: table()?,
    };
    chart.right[..stride].fill(S::ZERO);
    chart.left[..stride].fill(S::ZERO);
    for length in 1..words {
        hook.poll()?;
        let (row, last) = (length * stride, words - length);
        for start in 1..last + 1 {
            chart.right_arcs[row + start] = arcs[start * width + start + length];
            chart.left_arcs[row + start] = arcs[(start + length) * width + start];
        }
        let starts = (1..last + 1).step_by(LANES);
        for start in starts.clone() {
            let links = chart.reduce(Rule::Link, start, length);
            for table in [&mut *chart.right_arcs, &mut *chart.left_arcs] {
                let spans = &mut table[row + start..][..LANES];
                let linked: [S; LANES] = from_fn(|lane| spans[lane].plus(links[lane]));
                spans.copy_from_slice(&linked);
            }
        }
        for start in starts {
            let right = chart.reduce(Rule::Right, start, length);
            let left = chart.reduce(Rule::Left, start, length);
            chart.right[row + start..][..LANES].copy_from_slice(&right);
            chart.left[row + start..][..LANES].copy_from_slice(&left);
        }
    }

    let trees = (1..width).map(|root| {
        let before = arcs[root].plus(chart.left[(root - 1) * stride + 1]);
        before.plus_loosely(chart.right[(words - root) * stride + root])
    });
    let (score, root) = (S::max_of(trees.clone()), S::argmax(trees));
    if score.is_forbidden() {
        return Err(ParseError::NoTree);
    }
    let best_split = |rule, start: usize, end: usize| {
        let sum = |[first, second]: [&[S]; 2]| first[0].plus_loosely(second[0]);
        if start == 0 { root } else { S::argmax(chart.splits(rule, start, end - start).map(sum)) }
    };
    backtrack(best_split, arena.take(words)?, prefix(heads, words)?, hook).map(|()| score)
}
