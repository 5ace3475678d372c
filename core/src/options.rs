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
}

impl Options {
    /// Tags and trees, for sentences of up to `max_words` words.
    pub const fn new(max_words: usize) -> Self {
        Self { max_words, columns: Columns::NONE, confidence: false }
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

    /// The words that a workspace holds.
    pub(crate) fn words(self) -> usize {
        self.max_words.min(MAX_WORDS)
    }
}
