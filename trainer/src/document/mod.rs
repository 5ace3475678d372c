//! Parsed text as values that own their data.

mod tree;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub(crate) use tree::Stored;
pub use tree::{Node, Tree};

use crate::error::{Error, ErrorKind, OrKind};
use crate::files::TextReader;
use crate::parse::{self, Parsed};
use crate::{Observer, treebank};

/// The first byte of a stored document.
const VERSION: u8 = 1;

/// A text and its sentences.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub(crate) text: String,
    pub(crate) trees: Vec<Tree>,
    pub(crate) record: Option<String>,
    pub(crate) language: Option<String>,
}

impl Document {
    /// Reads a file of CoNLL-U, CoNLL-X or Malt-TAB as it is.
    pub fn read(path: impl AsRef<Path>, observer: &dyn Observer) -> Result<Self, Error> {
        Self::of_treebank(TextReader::open(path).or_kind(ErrorKind::Data)?, observer)
    }

    /// Reads the same from memory.
    pub fn from_conllu(text: String, observer: &dyn Observer) -> Result<Self, Error> {
        Self::of_treebank(TextReader::of_text("the text", text), observer)
    }

    fn of_treebank(text: TextReader, observer: &dyn Observer) -> Result<Self, Error> {
        let mut document = Self::default();
        for (before, sentence) in treebank::Reader::new(text).enumerate() {
            observer.check().or_kind(ErrorKind::Cancelled)?;
            let tree = sentence.and_then(|sentence| parse::as_given(&sentence, before));
            document.append(tree.or_kind(ErrorKind::Data)?);
        }
        Ok(document)
    }

    /// Adds a sentence that has only its own text, and that text.
    pub(crate) fn append(&mut self, mut tree: Tree) {
        let extent = |tree: &Tree| {
            let (first, last) = (&tree.words[0], &tree.words[tree.words.len() - 1]);
            [(first.bytes.start, first.characters.start), (last.bytes.end, last.characters.end)]
        };
        let (bytes, characters) = match self.trees.last().map(extent) {
            Some([start, _]) if tree.rank > Some(1) => start,
            last => {
                let is_break = |key: &str| key.starts_with("newpar") || key.starts_with("newdoc");
                let gap = match last {
                    None => "",
                    _ if tree.comments().any(|(key, _)| is_break(key)) => "\n\n",
                    _ => " ",
                };
                self.text.extend([gap, &tree.text]);
                let (bytes, characters) = last.map_or((0, 0), |[_, end]| end);
                (bytes + gap.len(), characters + gap.len())
            }
        };
        tree.shift(bytes as isize, characters as isize);
        self.trees.push(tree);
    }

    /// The text that the words' offsets count in. For given words, it is made from them.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its sentences, in order. With the best trees, each comes once for each of them.
    pub fn trees(&self) -> &[Tree] {
        &self.trees
    }

    /// The same, as a [`CorpusParser`](crate::CorpusParser) gives them.
    pub fn sentences(&self) -> impl Iterator<Item = Parsed<'_>> {
        self.trees.iter().map(Tree::parsed)
    }

    /// The record of JSON Lines or CSV that it came from, as a JSON object.
    pub fn record(&self) -> Option<&str> {
        self.record.as_deref()
    }

    /// The language of the model that parsed it, if that states one.
    pub fn language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// What `trainer parse` prints for it.
    pub fn to_conllu(&self) -> String {
        self.trees.iter().flat_map(|tree| [&*tree.comments, &tree.rows]).collect()
    }

    /// Bytes to store or to send to another process.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        postcard::to_stdvec(&(VERSION, self)).or_kind(ErrorKind::Output)
    }

    /// Takes what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let read = || {
            let mut document: Self = postcard::from_bytes(bytes.strip_prefix(&[VERSION])?).ok()?;
            document.trees.iter_mut().all(Tree::index).then_some(document)
        };
        let message = "the stored document is damaged, or from a later release: parse it again";
        read().ok_or_else(|| Error::new(ErrorKind::Data, message))
    }
}

/// Draws up to 1,000 sentences in one picture, as `trainer parse --format svg` does.
pub fn draw(trees: &[Tree]) -> Result<String, Error> {
    parse::picture(trees.iter().map(Tree::parsed)).or_kind(ErrorKind::Data)
}
