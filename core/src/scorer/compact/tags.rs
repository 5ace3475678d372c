//! Encoded words and their relations to tags.

use core::iter::zip;

use super::Block;
use super::graph::TagHead;
use crate::ParseError;
use crate::arena::Arena;
use crate::hook::Stage;
use crate::layers::{Arithmetic, Layer, best};
use crate::scorer::{Job, NO_TAG};

impl TagHead<Layer<'_>, Layer<'_>> {
    fn take<'w, A: Arithmetic>(
        &self,
        words: usize,
        arena: &mut Arena<'w>,
    ) -> Result<Block<'w, A>, ParseError> {
        Block::take(arena, words, self.scores.rows)
    }

    pub(super) fn scratch_bytes<A: Arithmetic>(&self, words: usize) -> usize {
        Arena::measure(|arena| self.take::<A>(words, arena).map(drop))
    }

    /// Tags the words that came without a tag. Their relations have been chosen.
    #[inline(never)]
    pub(super) fn choose_tags<A: Arithmetic>(
        &self,
        math: A,
        job: &mut Job,
        encoded: &[A::Narrow],
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        job.hook.enter(Stage::Labels);
        let (inputs, known) = (self.scores.columns, self.scores.rows);
        let block = self.take::<A>(job.tags.len(), &mut arena)?;
        let mut words = zip(&mut *job.tags, &*job.relations);
        for encoded in encoded[inputs..].chunks(block.rows * inputs) {
            math.linear(block.kernel, &self.scores, encoded, block.values, job.hook)?;
            for (scores, (tag, &relation)) in zip(block.values.chunks_exact_mut(known), &mut words)
            {
                if let Some(table) = &self.by_relation {
                    math.add_row(table, relation.into(), scores);
                }
                if *tag == NO_TAG {
                    *tag = best(scores, |_| true) as u16;
                }
            }
        }
        Ok(())
    }
}
