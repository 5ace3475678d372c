//! Treebanks in CoNLL-U, CoNLL-X and Malt-TAB.
//!
//! A [`Sentence`] holds its lines as they were read, and gives views of them. The reader has
//! checked it: it has a word, its ids count from 1, and its known heads are in range and form no
//! cycle. It may have several roots, crossing arcs and unknown heads.

mod read;
mod sentence;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::Result;

use crate::files::TextReader;

pub use read::Reader;
pub use sentence::{Layout, Line, Sentence, Token, Word};
pub use sprig_core::TagColumn;

/// Reads all of a file's sentences. [`Reader`] streams them.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<Sentence>> {
    Reader::new(TextReader::open(path)?).collect()
}

/// Reads the sentences in `text`.
pub fn from_text(text: &str) -> Result<Vec<Sentence>> {
    Reader::new(TextReader::new("text", std::io::Cursor::new(text.to_owned()))).collect()
}
