//! Words to scores, and through a decoder to a labelled tree.

#[cfg(feature = "compact")]
pub mod compact;
#[cfg(feature = "sparse")]
pub mod sparse;
#[cfg(feature = "window")]
pub mod window;

use crate::arena::Arena;
use crate::confidence::Estimate;
pub use crate::constraint::Rules;
use crate::decode::{ArcMask, Decoder};
use crate::hook::Hook;
use crate::layers::Arithmetic;
use crate::model::Labels;
use crate::model::container::Container;
use crate::words::Forms;
use crate::{ModelError, ParseError};

/// Each scorer's name, which is also its Cargo feature and the kind of its first section.
const NAMES: [&str; 3] = ["compact", "window", "sparse"];

/// Marks a word that came without a tag.
pub const NO_TAG: u16 = u16::MAX;

/// A sentence to parse, and the place for its tree. Each slice has one entry for each word.
pub struct Job<'a, 'hook> {
    pub forms: Forms<'a>,
    /// The given tags, which may lie past the model's, or [`NO_TAG`] for those to predict.
    pub tags: &'a mut [u16],
    pub heads: &'a mut [u16],
    pub relations: &'a mut [u16],
    pub rules: Rules<'a>,
    pub mask: Option<&'a ArcMask<'a>>,
    /// The place for confidences, if they are wanted.
    pub estimate: Option<Estimate<'a>>,
    pub hook: &'a mut Hook<'hook>,
}

/// Whether a section belongs to a scorer, even one whose feature is off.
pub fn knows_section(kind: &str) -> bool {
    NAMES.contains(&kind) || ["window-1", "window-2", "window-3"].contains(&kind)
}

/// A model's validated scorer.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box a variant in")]
pub enum Scorer<'a> {
    #[cfg(feature = "compact")]
    Compact(compact::Network<'a>),
    #[cfg(feature = "sparse")]
    Sparse(sparse::Sparse<'a>),
    #[cfg(feature = "window")]
    Window(window::Networks<'a>),
    /// Never made. It keeps the lifetime in use when no scorer's feature is on.
    #[doc(hidden)]
    Absent(core::convert::Infallible, core::marker::PhantomData<&'a ()>),
}

// With every scorer's feature off, the arguments go unused.
#[allow(unused_variables)]
impl<'a> Scorer<'a> {
    pub fn open(container: &Container<'a>, labels: &Labels) -> Result<Self, ModelError> {
        match NAMES.into_iter().find(|name| container.section(name).is_some()) {
            #[cfg(feature = "compact")]
            Some(compact::SECTION) => compact::Network::open(container, labels).map(Self::Compact),
            #[cfg(feature = "sparse")]
            Some(sparse::SECTION) => sparse::Sparse::open(container).map(Self::Sparse),
            #[cfg(feature = "window")]
            Some(window::SECTION) => window::Networks::open(container, labels).map(Self::Window),
            Some(feature) => Err(ModelError::MissingFeature { feature }),
            None => Err(ModelError::Invalid { section: "directory", cause: "it lists no scorer" }),
        }
    }

    pub fn name(&self) -> &'static str {
        match *self {
            #[cfg(feature = "compact")]
            Self::Compact(_) => compact::SECTION,
            #[cfg(feature = "sparse")]
            Self::Sparse(_) => sparse::SECTION,
            #[cfg(feature = "window")]
            Self::Window(_) => window::SECTION,
            Self::Absent(never, _) => match never {},
        }
    }

    pub fn decoder(&self) -> Decoder {
        match *self {
            #[cfg(feature = "compact")]
            Self::Compact(ref network) => network.decoder(),
            #[cfg(feature = "sparse")]
            Self::Sparse(ref sparse) => sparse.decoder,
            #[cfg(feature = "window")]
            Self::Window(ref networks) => networks.decoder(),
            Self::Absent(never, _) => match never {},
        }
    }

    pub fn reads_tags(&self) -> bool {
        self.name() != "compact"
    }

    /// The least bytes of arena that [`parse`](Self::parse) needs for up to this many words.
    pub fn scratch_bytes<A: Arithmetic>(&self, words: usize) -> usize {
        match *self {
            #[cfg(feature = "compact")]
            Self::Compact(ref network) => network.scratch_bytes::<A>(words),
            #[cfg(feature = "sparse")]
            Self::Sparse(ref sparse) => sparse.scratch_bytes::<A>(words),
            #[cfg(feature = "window")]
            Self::Window(ref networks) => networks.scratch_bytes::<A>(words),
            Self::Absent(never, _) => match never {},
        }
    }

    /// Fills in the job's tree. The sentence has a word, and its tags if the scorer reads them.
    pub fn parse<A: Arithmetic>(
        &self,
        math: A,
        job: &mut Job,
        arena: Arena,
    ) -> Result<(), ParseError> {
        match *self {
            #[cfg(feature = "compact")]
            Self::Compact(ref network) => network.parse(math, job, arena),
            #[cfg(feature = "sparse")]
            Self::Sparse(ref sparse) => sparse.parse(math, job, arena),
            #[cfg(feature = "window")]
            Self::Window(ref networks) => networks.parse(math, job, arena),
            Self::Absent(never, _) => match never {},
        }
    }
}
