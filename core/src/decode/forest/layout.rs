//! Where the chart keeps each item. Only surviving arcs have cells.
//!
//! The chart holds, in turn:
//!
//! - **complete** items, by context and end: a word with all its descendants on one side;
//! - **between** items, by arc and sibling: the descendants of a dependent and of its sibling that
//!   lie between the two;
//! - **attached** items, by arc and the head's context: everything from a head to a dependent;
//! - the scores of the **factors** of one arc, by sibling and context. Each arc reuses these cells.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::ParseError;
use crate::arena::{self, Arena};
use crate::decode::{ArcMask, Factor, MAX_WORDS};
use crate::hook::Hook;

/// The cell of the root's empty span. It stands for any part that is missing from a derivation.
pub const NOTHING: usize = 0;

/// How many of each thing a chart has. Within `MAX_WORDS`, the sums fit in 32 bits.
#[derive(Default)]
pub struct Size {
    pub words: usize,
    pub arcs: usize,
    pub contexts: usize,
    pub between: usize,
    pub attached: usize,
    pub factors: usize,
}

impl Size {
    pub fn of(order: u8, mask: &ArcMask) -> Self {
        let words = mask.words().min(MAX_WORDS);
        let mut size = Self { words, ..Self::default() };
        for head in 0..=words {
            let contexts = grandparents(order, mask, head).count();
            size.contexts += contexts;
            for rightwards in [false, true] {
                for inner in 0..dependents(mask, head, rightwards).count() {
                    let siblings = sibling_count(head, inner);
                    size.arcs += 1;
                    size.between += siblings;
                    size.attached += contexts;
                    size.factors = size.factors.max(siblings * contexts);
                }
            }
        }
        size
    }

    /// No mask with at most `heads` heads a word has more of anything.
    pub fn largest(order: u8, words: usize, heads: usize) -> Self {
        let words = words.min(MAX_WORDS);
        let heads = heads.min(words);
        let arcs = words * heads;
        let contexts = if order >= 3 { heads } else { 1 };
        Self {
            words,
            arcs,
            contexts: 1 + words * contexts,
            between: arcs * (words + 1) / 2,
            attached: arcs * contexts,
            factors: words * contexts,
        }
    }

    pub fn cells(&self) -> usize {
        self.first_factor() + self.factors
    }

    pub fn first_attached(&self) -> usize {
        self.first_between() + self.between
    }

    pub fn first_factor(&self) -> usize {
        self.first_attached() + self.attached
    }

    fn first_between(&self) -> usize {
        self.contexts * (self.words + 1)
    }

    /// What [`Layout::new`] takes.
    pub fn layout_bytes(&self) -> usize {
        arena::bytes::<Arc>(self.arcs)
            + arena::bytes::<u32>(2 * self.words + 3)
            + arena::bytes::<u16>(self.contexts)
            + arena::bytes::<u32>(self.words + 2)
    }
}

/// A word's contexts, each named by the grandparent that its factors see.
fn grandparents(order: u8, mask: &ArcMask, word: usize) -> impl Iterator<Item = u16> {
    let sees_head = order >= 3 && word > 0;
    let candidates = if sees_head { mask.words() + 1 } else { 0 };
    let heads = (0..candidates).filter(move |&head| mask.allows(head, word));
    heads.map(|head| head as u16).chain((!sees_head).then_some(Factor::ABSENT))
}

/// A word's surviving dependents on one side, from the inside out.
fn dependents(mask: &ArcMask, head: usize, rightwards: bool) -> impl Iterator<Item = usize> {
    let reach = if rightwards { mask.words() - head } else { head };
    let words = (1..=reach).map(move |step| if rightwards { head + step } else { head - step });
    words.filter(move |&dependent| mask.allows(head, dependent))
}

/// The choices of sibling for an arc: none, or one of the `inner` dependents. The root's only
/// choice is none, which is what gives every tree a single root.
fn sibling_count(head: usize, inner: usize) -> usize {
    if head == 0 { 1 } else { 1 + inner }
}

/// A surviving arc.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Arc {
    pub head: u16,
    pub dependent: u16,
    /// The cell for end 0 of the dependent's complete items, in the context that this arc gives it.
    complete: u32,
    between: u32,
    attached: u32,
}

impl Arc {
    /// The dependent with its descendants as far as `end`.
    #[inline]
    pub fn complete(&self, end: usize) -> usize {
        self.complete as usize + end
    }

    /// `sibling` is 0 for none, and counts the head's dependents from the inside out.
    #[inline]
    pub fn between(&self, sibling: usize) -> usize {
        self.between as usize + sibling
    }

    /// `context` counts the head's contexts from 0.
    #[inline]
    pub fn attached(&self, context: usize) -> usize {
        self.attached as usize + context
    }
}

pub struct Layout<'a> {
    pub size: Size,
    /// By head, then left before right, then from the inside out.
    pub arcs: &'a [Arc],
    /// Where each side of each head starts in `arcs`, and where the last ends.
    first_arc: &'a [u32],
    /// One for each context, by word.
    pub grandparents: &'a [u16],
    /// Where each word starts in `grandparents`, and where the last ends.
    first_context: &'a [u32],
}

impl<'a> Layout<'a> {
    pub fn new(
        order: u8,
        mask: &ArcMask,
        arena: &mut Arena<'a>,
        hook: &mut Hook,
    ) -> Result<Self, ParseError> {
        let words = mask.words();
        if words > MAX_WORDS {
            return Err(ParseError::TooLong { words, bound: MAX_WORDS });
        }
        hook.poll()?;
        let size = Size::of(order, mask);
        let (arcs, first_arc) = (arena.take::<Arc>(size.arcs)?, arena.take(2 * words + 3)?);
        let (contexts, first_context) = (arena.take(size.contexts)?, arena.take(words + 2)?);

        let mut next = 0;
        first_context[0] = 0;
        for word in 0..=words {
            hook.poll()?;
            for grandparent in grandparents(order, mask, word) {
                contexts[next] = grandparent;
                next += 1;
            }
            first_context[word + 1] = next as u32;
        }
        let contexts_of = |word: usize| range(first_context, word);

        let (mut next, mut between, mut attached) =
            (0, size.first_between(), size.first_attached());
        first_arc[0] = 0;
        for side in 0..2 * (words + 1) {
            hook.poll()?;
            let head = side / 2;
            for (inner, dependent) in dependents(mask, head, side % 2 == 1).enumerate() {
                let below = contexts_of(dependent);
                let context = below.start
                    + contexts[below].partition_point(|&other| usize::from(other) < head);
                arcs[next] = Arc {
                    head: head as u16,
                    dependent: dependent as u16,
                    complete: (context * (words + 1)) as u32,
                    between: between as u32,
                    attached: attached as u32,
                };
                next += 1;
                between += sibling_count(head, inner);
                attached += contexts_of(head).len();
            }
            first_arc[side + 1] = next as u32;
        }
        Ok(Self { size, arcs, first_arc, grandparents: contexts, first_context })
    }

    #[inline]
    pub fn contexts(&self, word: usize) -> Range<usize> {
        range(self.first_context, word)
    }

    /// The arcs from `head` on the side of `towards`.
    #[inline]
    pub fn side(&self, head: usize, towards: usize) -> Range<usize> {
        range(self.first_arc, 2 * head + usize::from(head < towards))
    }

    /// The cell of a complete item. `context` counts all contexts.
    #[inline]
    pub fn complete(&self, context: usize, end: usize) -> usize {
        context * (self.size.words + 1) + end
    }

    /// The cell of the whole sentence under the root.
    pub fn goal(&self) -> usize {
        self.complete(0, self.size.words)
    }

    /// The complete items that hold only their word. They score zero.
    pub fn bare_words(&self) -> impl Iterator<Item = usize> {
        let of_word = |word| self.contexts(word).map(move |context| (context, word));
        (0..=self.size.words).flat_map(of_word).map(|(context, word)| self.complete(context, word))
    }
}

#[inline]
fn range(starts: &[u32], index: usize) -> Range<usize> {
    starts[index] as usize..starts[index + 1] as usize
}
