//! Treebanks in CoNLL-U, CoNLL-X and Malt-TAB.
//!
//! A [`Sentence`] holds its lines as they were read, and gives views of them. The reader has
//! checked it: it has a word, its ids count from 1, and its known heads are in range and form no
//! cycle, unless it comes with a [`HeadFault`]. It may have several roots, crossing arcs and
//! unknown heads.

mod read;
mod sentence;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Result, ensure};

use crate::files::TextReader;

pub use read::{HeadFault, Reader};
pub(crate) use sentence::split;
pub use sentence::{Layout, Line, Sentence, Token, Word};
pub use sprig_core::TagColumn;

/// Reads all of a file's sentences. [`Reader`] streams them.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<Sentence>> {
    Reader::new(TextReader::open(path)?).collect()
}

/// Reads a treebank that a model is to learn from, which must have words and heads.
pub fn read_trees(path: impl AsRef<Path>) -> Result<Vec<Sentence>> {
    let (sentences, name) = (read(&path)?, path.as_ref().display());
    let words = || sentences.iter().flat_map(Sentence::words);
    ensure!(
        words().any(|word| word.head.is_some()),
        "{name}: no sentence has a tree: fill in the heads"
    );
    ensure!(
        words().any(|word| word.form != "_"),
        "{name}: every form is _, as in a treebank that is shipped without its text: \
         put the words back first, as its README says"
    );
    Ok(sentences)
}

/// Reads the sentences in `text`.
pub fn from_text(text: &str) -> Result<Vec<Sentence>> {
    Reader::new(TextReader::new("text", std::io::Cursor::new(text.to_owned()))).collect()
}
