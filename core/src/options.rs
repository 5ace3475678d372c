//! What a parser gives beyond tags and a tree, and the workspace that this takes.

use crate::{Columns, MAX_WORDS};

/// A [`Parser`](crate::Parser)'s bound on sentence length, and what it should give.
///
/// Each addition costs time and workspace, which
/// [`Model::workspace_size_for`](crate::Model::workspace_size_for) gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub(crate) max_words: usize,
    pub(crate) columns: Columns,
    pub(crate) confidence: bool,
    trees: u16,
}

impl Options {
    /// Tags and trees, for sentences of up to `max_words` words.
    pub const fn new(max_words: usize) -> Self {
        Self { max_words, columns: Columns::NONE, confidence: false, trees: 0 }
    }

    /// Also fills in those of `columns` that [the model has](crate::Model::columns). They change
    /// no tag, head or relation.
    #[must_use]
    pub const fn with_columns(self, columns: Columns) -> Self {
        Self { columns, ..self }
    }

    /// Also gives words and trees their [`Confidence`](crate::Confidence).
    #[cfg(feature = "confidence")]
    #[must_use]
    pub const fn with_confidence(self) -> Self {
        Self { confidence: true, ..self }
    }

    /// Makes room for [`Parser::parse_best`](crate::Parser::parse_best) to rank so many `trees` of
    /// a sentence, up to [`MAX_BEST`](crate::MAX_BEST).
    #[cfg(feature = "best")]
    #[must_use]
    pub const fn with_best(self, trees: usize) -> Self {
        let trees = if trees < crate::MAX_BEST { trees } else { crate::MAX_BEST };
        Self { trees: trees as u16, ..self }
    }

    /// The trees that a workspace can rank.
    pub(crate) fn trees(self) -> usize {
        if cfg!(feature = "best") { self.trees.into() } else { 0 }
    }

    /// The words that a workspace holds.
    pub(crate) fn words(self) -> usize {
        self.max_words.min(MAX_WORDS)
    }
}
