//! Shows the trainer and the tests what a model's pruning keeps, and how it scores factors.

use core::iter::zip;

use super::Networks;
use crate::arena::{self, Arena};
use crate::decode::{ArcMask, MAX_WORDS, Pruning};
use crate::hook::Hook;
use crate::layers::Fixed;
#[cfg(feature = "float")]
use crate::layers::Float;
use crate::scorer::{Job, Scorer};
use crate::words::Forms;
use crate::{Model, ParseError, Tag, Token};

impl Model<'_> {
    /// The bytes of workspace that [`surviving_arcs`](Self::surviving_arcs) needs.
    #[doc(hidden)]
    pub fn pruning_workspace_size(&self, words: usize) -> usize {
        let Scorer::Window(networks) = &self.scorer else { return 0 };
        let words = words.min(MAX_WORDS);
        let scratch = match self.is_float() {
            #[cfg(feature = "float")]
            true => networks.pruning_bytes::<Float>(words),
            _ => networks.pruning_bytes::<Fixed>(words),
        };
        arena::ALIGN - 1 + 2 * arena::bytes::<u16>(words) + scratch
    }

    /// Narrows `mask` to the arcs that a window model's first order keeps under `pruning`.
    #[doc(hidden)]
    pub fn surviving_arcs(
        &self,
        tokens: &[Token],
        pruning: Pruning,
        mask: &mut ArcMask,
        workspace: &mut [u8],
    ) -> Result<(), ParseError> {
        self.probe(tokens, workspace, |networks, job, arena| match self.is_float() {
            #[cfg(feature = "float")]
            true => networks.prune(Float(self.kernel), pruning, mask, job, arena),
            _ => networks.prune(Fixed(self.kernel), pruning, mask, job, arena),
        })
    }

    /// Writes a row of label scores for each factor, as a float window model's ensemble sums them.
    /// `workspace` is that of a parser for `tokens`.
    ///
    /// # Panics
    ///
    /// If a factor has a node outside the sentence.
    #[cfg(feature = "float")]
    #[doc(hidden)]
    pub fn factor_scores(
        &self,
        tokens: &[Token],
        factors: &[super::Factor],
        scores: &mut [f32],
        workspace: &mut [u8],
    ) -> Result<(), ParseError> {
        if !self.is_float() {
            return Err(ParseError::InvalidModel);
        }
        self.probe(tokens, workspace, |networks, job, arena| {
            networks.score(Float(self.kernel), factors, scores, job, arena)
        })
    }

    fn probe(
        &self,
        tokens: &[Token],
        workspace: &mut [u8],
        work: impl FnOnce(&Networks, &mut Job, Arena) -> Result<(), ParseError>,
    ) -> Result<(), ParseError> {
        let Scorer::Window(networks) = &self.scorer else { return Err(ParseError::InvalidModel) };
        let (words, mut arena) = (tokens.len(), Arena::new(workspace));
        if words > MAX_WORDS {
            return Err(ParseError::TooLong { words, bound: MAX_WORDS });
        }
        let tags = arena.take(words)?;
        zip(&mut *tags, tokens).for_each(|(tag, token)| *tag = token.tag.unwrap_or(Tag::UNKNOWN).0);
        let (tree, hook) = ([tags, arena.take(words)?, &mut []], &mut Hook::default());
        let job = &mut Job::new(Forms::Tokens(tokens), tree, &self.labels, hook);
        work(networks, job, arena)
    }
}
