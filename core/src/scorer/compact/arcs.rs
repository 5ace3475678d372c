//! Encoded words to the score of every arc, and through a decoder to heads.

use core::iter::zip;

use super::Block;
use super::features::distance_row;
use super::graph::{ArcHead, Pair};
use crate::arena::Arena;
use crate::decode::Decoder;
use crate::hook::Stage;
use crate::layers::{Arithmetic, CompactLayers, Layer};
use crate::scorer::Job;
use crate::{ParseError, confidence};

/// Each word's projection as a dependent, and a block of projections as heads.
type Projections<'w, A> = (&'w mut [<A as Arithmetic>::Wide], Block<'w, A>);

impl ArcHead<Layer<'_>, Layer<'_>> {
    #[inline(always)]
    fn take<'w, A: Arithmetic>(
        &self,
        words: usize,
        arena: &mut Arena<'w>,
    ) -> Result<Projections<'w, A>, ParseError> {
        let width = self.pair.head.rows;
        Ok((arena.take(words * width)?, Block::take(arena, words + 1, width)?))
    }

    pub(super) fn scratch_bytes<A: Arithmetic>(&self, words: usize, decoder: Decoder) -> usize {
        let scoring = Arena::measure(|arena| self.take::<A>(words, arena).map(drop));
        decoder.bytes_with::<A::Score>(words, scoring)
    }

    pub(super) fn choose_heads<A: CompactLayers>(
        &self,
        math: A,
        decoder: Decoder,
        job: &mut Job,
        encoded: &[A::Narrow],
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        let arcs = crate::decode::take_arcs(job.heads.len(), &mut arena)?;
        self.score_arcs(math, job, encoded, arcs, arena.scope())?;
        job.decode(decoder, arcs, arena.scope())?;
        if confidence::wanted(&mut job.estimate).is_some() {
            // The decoder has overwritten the scores, and a copy would cost a device more.
            self.score_arcs(math, job, encoded, arcs, arena.scope())?;
        }
        confidence::wanted(&mut job.estimate).map_or(Ok(()), |estimate| {
            estimate.add_heads(decoder, arcs, job.heads, job.mask, arena, job.hook)
        })
    }

    #[inline(never)]
    pub(super) fn score_arcs<A: CompactLayers>(
        &self,
        math: A,
        job: &mut Job,
        encoded: &[A::Narrow],
        arcs: &mut [A::Score],
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        job.hook.enter(Stage::Arcs);
        let Pair { head, dependent, terms } = &self.pair;
        let (words, width, inputs) = (job.heads.len(), head.rows, head.columns);
        let (dependents, block) = self.take::<A>(words, &mut arena)?;
        math.linear(block.kernel, dependent, &encoded[inputs..], dependents, job.hook)?;
        let mut arcs = arcs.chunks_exact_mut(words + 1).enumerate();
        for encoded in encoded.chunks(block.rows * inputs) {
            math.linear(block.kernel, head, encoded, block.values, job.hook)?;
            for (head, (position, scores)) in zip(block.values.chunks_exact(width), &mut arcs) {
                job.hook.poll()?;
                let row = |word| distance_row(position, word + 1);
                math.score_arcs(&self.weights, head, dependents, terms, row, &mut scores[1..]);
            }
        }
        Ok(())
    }
}
