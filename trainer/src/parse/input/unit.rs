//! What every reader gives.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::files::TextReader;
use crate::parse::passage::Passage;
use crate::parse::tokens::is_space;
use crate::treebank::{HeadFault, Sentence};

/// One step of a worker's.
pub enum Unit {
    Passage(Passage),
    /// A treebank's sentence, and why its heads can be no tree.
    Sentence(Sentence, Option<HeadFault>),
    /// Opens a document. Its passages follow, and may run over many batches.
    Record(Record),
    RecordEnd,
    BadRecord {
        line: usize,
        cause: String,
    },
    Warning {
        line: usize,
        text: &'static str,
    },
}

/// What goes with a document's text.
pub struct Record {
    pub line: usize,
    /// What its field `id` says.
    pub id: Option<String>,
    /// All its fields as a JSON object, without the closing brace.
    pub opening: String,
    /// Each field but the text, in JSON.
    pub others: BTreeMap<String, String>,
    pub has_text: bool,
    /// Empty unless the reading keeps it.
    pub text: String,
}

impl Unit {
    /// A [`Unit::RecordEnd`] gives no cause for a message, and has no line.
    pub fn line(&self) -> usize {
        match self {
            Self::Passage(passage) => passage.line(),
            Self::Sentence(sentence, _) => sentence.line(),
            Self::Record(Record { line, .. })
            | Self::BadRecord { line, .. }
            | Self::Warning { line, .. } => *line,
            Self::RecordEnd => 0,
        }
    }

    /// About the bytes that it holds.
    pub fn size(&self) -> usize {
        match self {
            Self::Passage(passage) => passage.text.len(),
            Self::Sentence(sentence, _) => sentence.source().len(),
            Self::Record(record) => record.opening.len(),
            Self::BadRecord { cause, .. } => cause.len(),
            Self::RecordEnd | Self::Warning { .. } => 0,
        }
    }
}

/// A reader of one kind of input.
pub trait Source: Send {
    fn text(&self) -> &TextReader;

    /// Whether the next unit needs no more input to arrive.
    fn has_unit(&self) -> bool;

    fn next_unit(&mut self) -> Result<Option<Unit>>;
}

/// Whether a whole line that is not blank has been read already.
pub fn has_line(text: &TextReader) -> bool {
    text.pending().trim_start_matches(is_space).contains(['\n', '\r'])
}
