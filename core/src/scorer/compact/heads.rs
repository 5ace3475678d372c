//! Encoded words to tags, heads and relations.

use core::iter::zip;

use super::features::{DISTANCE_ROWS, distance_row};
use super::{LEAST_BLOCK, take_block};
use crate::arena::{Arena, bytes};
use crate::confidence;
use crate::decode::Decoder;
use crate::format::Labels;
use crate::hook::Stage;
use crate::kernel::ROOM_BYTES;
use crate::layers::{Arithmetic, Kind, Layer, Layers, MAX_NORM_WIDTH, best};
use crate::scorer::{Job, NO_TAG};
use crate::{ModelError, ParseError};

/// The three output stages. Each is kept out of line, so that their stack frames do not add up.
#[derive(Clone)]
pub struct Heads<'a> {
    tags: Layer<'a>,
    arcs: Pair<'a>,
    arc_weights: Layer<'a>,
    labels: Pair<'a>,
    label_output: Layer<'a>,
    pub decoder: Decoder,
}

/// The terms of `relu(H[head] + D[dependent] + E[distance])`.
#[derive(Clone)]
struct Pair<'a> {
    head: Layer<'a>,
    dependent: Layer<'a>,
    distances: Layer<'a>,
}

impl<'a> Pair<'a> {
    fn read(layers: &mut Layers<'a>, inputs: usize) -> Result<Self, ModelError> {
        let head = layers.take(Kind::Linear)?;
        let width = head.rows;
        let fits = head.columns == inputs && width.is_multiple_of(4) && width <= MAX_NORM_WIDTH;
        layers.check(fits, "a projection has the wrong shape")?;
        let dependent = layers.linear(inputs, width)?;
        Ok(Self { head, dependent, distances: layers.shaped(Kind::Table, DISTANCE_ROWS, width)? })
    }

    fn width(&self) -> usize {
        self.head.rows
    }
}

impl<'a> Heads<'a> {
    pub fn open(
        layers: &mut Layers<'a>,
        inputs: usize,
        names: &Labels,
        decoder: Decoder,
    ) -> Result<Self, ModelError> {
        let tags = layers.linear(inputs, names.tags.count())?;
        let arcs = Pair::read(layers, inputs)?;
        let arc_weights = layers.shaped(Kind::Gains, 1, arcs.width())?;
        let labels = Pair::read(layers, inputs)?;
        let label_output = layers.linear(labels.width(), names.relations.count())?;
        Ok(Self { tags, arcs, arc_weights, labels, label_output, decoder })
    }

    /// A layer that reads the encoder's rows. All of them have one input scale.
    pub fn input(&self) -> &Layer<'a> {
        &self.tags
    }

    pub fn scratch_bytes<A: Arithmetic>(&self, words: usize) -> usize {
        // Each stage has one block, and the kernel's room.
        let block = |width| ROOM_BYTES + bytes::<A::Wide>(LEAST_BLOCK * width);
        let scoring = bytes::<A::Wide>(words * self.arcs.width()) + block(self.arcs.width());
        let heads = bytes::<A::Score>((words + 1) * (words + 1))
            + scoring.max(self.decoder.scratch_bytes::<A::Score>(words));
        let relations = bytes::<A::Wide>((words + 1) * self.labels.width())
            + bytes::<A::Narrow>(words * self.labels.width())
            + block(self.labels.width().max(self.label_output.rows));
        block(self.tags.rows).max(heads).max(relations)
    }

    /// Tags the words that came without a tag.
    #[inline(never)]
    pub fn choose_tags<A: Arithmetic>(
        &self,
        math: A,
        job: &mut Job,
        encoded: &[A::Narrow],
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        job.hook.enter(Stage::Labels);
        let room = arena.take_one()?;
        let (inputs, known) = (self.tags.columns, self.tags.rows);
        let (rows, scores) = take_block::<A>(&mut arena, job.tags.len(), known)?;
        for (encoded, tags) in
            zip(encoded[inputs..].chunks(rows * inputs), job.tags.chunks_mut(rows))
        {
            math.linear_in(room, &self.tags, encoded, scores, job.hook)?;
            for (tag, scores) in zip(tags, scores.chunks_exact(known)) {
                if *tag == NO_TAG {
                    *tag = best(scores, |_| true) as u16;
                }
            }
        }
        Ok(())
    }

    pub fn choose_heads<A: Arithmetic>(
        &self,
        math: A,
        job: &mut Job,
        encoded: &[A::Narrow],
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        let words = job.heads.len();
        let arcs = arena.take((words + 1) * (words + 1))?;
        self.score_arcs(math, job, encoded, arcs, arena.scope())?;
        self.decoder.best(arcs, words, job.mask, arena.scope(), job.heads, job.hook)?;
        if confidence::wanted(&mut job.estimate).is_some() {
            // The decoder has overwritten the scores, and a copy would cost a device more.
            self.score_arcs(math, job, encoded, arcs, arena.scope())?;
        }
        confidence::wanted(&mut job.estimate).map_or(Ok(()), |estimate| {
            estimate.add_heads(self.decoder, arcs, job.heads, job.mask, arena, job.hook)
        })
    }

    #[inline(never)]
    pub fn score_arcs<A: Arithmetic>(
        &self,
        math: A,
        job: &mut Job,
        encoded: &[A::Narrow],
        arcs: &mut [A::Score],
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        job.hook.enter(Stage::Arcs);
        let room = arena.take_one()?;
        let Pair { head, dependent, distances } = &self.arcs;
        let (words, width, inputs) = (job.heads.len(), self.arcs.width(), head.columns);
        let dependents = arena.take(words * width)?;
        math.linear_in(room, dependent, &encoded[inputs..], dependents, job.hook)?;
        let (rows, heads) = take_block::<A>(&mut arena, words + 1, width)?;
        let mut arcs = arcs.chunks_exact_mut(words + 1).enumerate();
        for encoded in encoded.chunks(rows * inputs) {
            math.linear_in(room, head, encoded, heads, job.hook)?;
            for (head, (position, scores)) in zip(heads.chunks_exact(width), &mut arcs) {
                job.hook.poll()?;
                let row = |word| distance_row(position, word + 1);
                math.score_arcs(
                    &self.arc_weights,
                    head,
                    dependents,
                    distances,
                    row,
                    &mut scores[1..],
                );
            }
        }
        Ok(())
    }

    /// Labels the chosen arcs.
    #[inline(never)]
    pub fn choose_relations<A: Arithmetic>(
        &self,
        math: A,
        job: &mut Job,
        encoded: &[A::Narrow],
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        job.hook.enter(Stage::Labels);
        let room = arena.take_one()?;
        let Pair { head, dependent, distances } = &self.labels;
        let (words, width, inputs) = (job.heads.len(), self.labels.width(), head.columns);
        let known = self.label_output.rows;
        let heads = arena.take((words + 1) * width)?;
        let hidden = arena.take(words * width)?;
        let (rows, block) = take_block::<A>(&mut arena, words, width.max(known))?;
        math.linear_in(room, head, encoded, heads, job.hook)?;

        let mut arcs = zip(job.heads.iter().zip(1..), hidden.chunks_exact_mut(width));
        for encoded in encoded[inputs..].chunks(rows * inputs) {
            math.linear_in(room, dependent, encoded, block, job.hook)?;
            for (sum, ((&head, word), hidden)) in
                zip(block.chunks_exact_mut(width).take(rows), &mut arcs)
            {
                job.hook.poll()?;
                math.add(&heads[usize::from(head) * width..], sum);
                math.add_row(distances, distance_row(head.into(), word), sum);
                math.relu(sum);
                math.narrow(&self.label_output, sum, hidden);
            }
        }

        let mut arcs = zip(job.heads.iter(), job.relations.iter_mut()).enumerate();
        for hidden in hidden.chunks(rows * width) {
            math.linear_in(room, &self.label_output, hidden, block, job.hook)?;
            for (scores, (index, (&head, relation))) in
                zip(block.chunks_exact(known).take(rows), &mut arcs)
            {
                let allowed = |relation| job.rules.allow(relation, head.into(), index + 1);
                *relation = best(scores, allowed) as u16;
                if let Some(estimate) = confidence::wanted(&mut job.estimate) {
                    job.hook.poll()?;
                    let scores = scores.iter().enumerate().filter(|it| allowed(it.0));
                    estimate.add_relation(index, scores.map(|it| A::score(*it.1)));
                }
            }
        }
        Ok(())
    }
}
