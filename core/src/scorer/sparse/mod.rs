//! The sparse scorer of McDonald, Pereira, Ribarov and Hajič (2005): a weight for each hashed
//! feature of an arc. A second linear stage labels the chosen arcs.
//!
//! Its section holds the [`Decoder`] as settings, then the arcs' weights and the relations'. Each
//! is an embedding of [`GATHER_COLUMNS`] columns, which is read as one table of `2^bits` slots.

pub mod features;

use self::features::{Arc, Node, Table};
use super::Job;
pub use super::sections::SPARSE as SECTION;
use crate::arena::Arena;
use crate::decode::{Decoder, Score, take_arcs};
use crate::format::container::Container;
use crate::layers::{GATHER_COLUMNS, Kind, Layer, Layers, SparseLayers};
use crate::{ModelError, ParseError};

#[derive(Clone)]
struct Weights<'a> {
    table: Table,
    layer: Layer<'a>,
}

impl<'a> Weights<'a> {
    fn open(layers: &mut Layers<'a>) -> Result<Self, ModelError> {
        let layer = layers.take(Kind::Embedding)?;
        let slots = layer.rows * layer.columns;
        let table = Table::new(slots.trailing_zeros() as u8)
            .filter(|table| table.slots() == slots && layer.columns == GATHER_COLUMNS);
        let invalid = ModelError::Invalid { section: SECTION, cause: "a table has the wrong size" };
        Ok(Self { table: table.ok_or(invalid)?, layer })
    }
}

/// A validated sparse scorer.
#[derive(Clone)]
pub struct Sparse<'a> {
    pub decoder: Decoder,
    arcs: Weights<'a>,
    relations: Weights<'a>,
}

impl<'a> Sparse<'a> {
    pub fn open(container: &Container<'a>) -> Result<Self, ModelError> {
        let mut layers = container.layers(SECTION)?;
        let decoder = layers.settings()?;
        let (arcs, relations) = (Weights::open(&mut layers)?, Weights::open(&mut layers)?);
        layers.check(layers.is_empty(), "it has layers to spare")?;
        Ok(Self { decoder, arcs, relations })
    }

    pub fn scratch_bytes<A: SparseLayers>(&self, words: usize) -> usize {
        let scoring = Arena::measure(|arena| take(words, arena).map(drop));
        self.decoder.bytes_with::<A::Score>(words, scoring)
    }

    pub fn parse<A: SparseLayers>(
        &self,
        math: A,
        job: &mut Job,
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        let scores = take_arcs(job.heads.len(), &mut arena)?;
        self.score_arcs(math, job, scores, arena.scope())?;
        job.decode(self.decoder, scores, arena.scope())?;
        self.choose_relations(math, job, arena)
    }

    fn score_arcs<A: SparseLayers>(
        &self,
        math: A,
        job: &mut Job,
        scores: &mut [A::Score],
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        let Weights { table, layer } = &self.arcs;
        let (nodes, between) = take(job.heads.len(), &mut arena)?;
        describe(job, nodes)?;
        Arc::try_for_each(nodes, between, |arc| {
            scores[arc.head * nodes.len() + arc.dependent] =
                math.gather(layer, table.arc_slots(nodes, arc));
            job.hook.poll()
        })
    }

    fn choose_relations<A: SparseLayers>(
        &self,
        math: A,
        job: &mut Job,
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        let Weights { table, layer } = &self.relations;
        // Hashing the words again costs little, and leaves the decoder all of the arena.
        let (nodes, _) = take(job.heads.len(), &mut arena)?;
        describe(job, nodes)?;
        for (index, &head) in job.heads.iter().enumerate() {
            let features = table.relation_slots(nodes, job.heads, index + 1);
            let mut best = (0, A::Score::FORBIDDEN);
            for relation in 0..job.rules.labels.relations.count() {
                if job.rules.allow(relation, head.into(), index + 1) {
                    job.hook.poll()?;
                    let slots = features.iter().map(|&slot| table.with_relation(slot, relation));
                    let score = math.gather(layer, slots);
                    if score > best.1 {
                        best = (relation, score);
                    }
                }
            }
            job.relations[index] = best.0 as u16;
        }
        Ok(())
    }
}

/// A node for the root and for each word, and a place for the tags that lie within an arc.
fn take<'a>(
    words: usize,
    arena: &mut Arena<'a>,
) -> Result<(&'a mut [Node], &'a mut [u32]), ParseError> {
    Ok((arena.take(words + 1)?, arena.take(words)?))
}

fn describe(job: &mut Job, nodes: &mut [Node]) -> Result<(), ParseError> {
    for (position, node) in nodes.iter_mut().enumerate() {
        job.hook.poll()?;
        let form = job.forms.get(position.saturating_sub(1));
        *node = features::describe(position, form, job.tags);
    }
    Ok(())
}
