//! The compact scorer: context layers once for each word, then a cheap score for each arc.
//!
//! `docs/model-format.md` lists the layers of its section.

mod encoder;
pub mod features;
mod heads;

use serde::{Deserialize, Serialize};

use self::encoder::Encoder;
use self::heads::Heads;
use super::Job;
use crate::arena::{self, Arena};
use crate::decode::Decoder;
use crate::format::Labels;
use crate::format::container::Container;
use crate::layers::Arithmetic;
use crate::{ModelError, ParseError};

pub const SECTION: &str = "compact";

/// The most context layers in a network.
pub const MAX_LAYERS: usize = 32;

/// The rows that a stage works on at once in the smallest workspace. With more room it takes
/// more, and gives the same bits.
const LEAST_BLOCK: usize = 4;

/// What the layers' shapes do not say.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub context_layers: u8,
    pub decoder: Decoder,
}

/// A network whose layers fit each other.
#[derive(Clone)]
pub struct Network<'a> {
    encoder: Encoder<'a>,
    heads: Heads<'a>,
}

impl<'a> Network<'a> {
    pub fn open(container: &Container<'a>, labels: &Labels) -> Result<Self, ModelError> {
        let mut layers = container.layers(SECTION)?;
        let settings: Settings = layers.settings()?;
        let encoder = Encoder::open(&mut layers, settings.context_layers.into())?;
        let heads = Heads::open(&mut layers, encoder.width(), labels, settings.decoder)?;
        layers.check(layers.is_empty(), "it has layers to spare")?;
        Ok(Self { encoder, heads })
    }

    pub fn decoder(&self) -> Decoder {
        self.heads.decoder
    }

    pub fn scratch_bytes<A: Arithmetic>(&self, words: usize) -> usize {
        arena::bytes::<A::Narrow>((words + 1) * self.encoder.width())
            + self.encoder.scratch_bytes::<A>(words + 1).max(self.heads.scratch_bytes::<A>(words))
    }

    pub fn parse<A: Arithmetic>(
        &self,
        math: A,
        job: &mut Job,
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        let encoded = self.encode(math, job, &mut arena)?;
        self.heads.choose_tags(math, job, encoded, arena.scope())?;
        self.heads.choose_heads(math, job, encoded, arena.scope())?;
        self.heads.choose_relations(math, job, encoded, arena)
    }

    /// Only scores the arcs, so that the trainer can hold its own forward pass to this one.
    pub fn score_arcs<A: Arithmetic>(
        &self,
        math: A,
        job: &mut Job,
        arcs: &mut [A::Score],
        mut arena: Arena,
    ) -> Result<(), ParseError> {
        let encoded = self.encode(math, job, &mut arena)?;
        self.heads.score_arcs(math, job, encoded, arcs, arena)
    }

    /// A row for the root and for each word. Nothing else outlives a stage.
    fn encode<'w, A: Arithmetic>(
        &self,
        math: A,
        job: &mut Job,
        arena: &mut Arena<'w>,
    ) -> Result<&'w [A::Narrow], ParseError> {
        let encoded = arena.take((job.heads.len() + 1) * self.encoder.width())?;
        self.encoder.encode(math, job, self.heads.input(), encoded, arena.scope())?;
        Ok(encoded)
    }
}

/// Takes as many rows of `width` values as fit, up to `rows`, and says how many.
fn take_block<'a, A: Arithmetic>(
    arena: &mut Arena<'a>,
    rows: usize,
    width: usize,
) -> Result<(usize, &'a mut [A::Wide]), ParseError> {
    /// More would only leave the first-level cache.
    const MOST: usize = 64;
    let fit = arena.free() / (width * size_of::<A::Wide>()).max(1);
    let rows = (fit / LEAST_BLOCK * LEAST_BLOCK).clamp(LEAST_BLOCK, MOST).min(rows).max(1);
    Ok((rows, arena.take(rows * width)?))
}
