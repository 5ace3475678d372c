//! A parsed sentence.

use core::fmt;
use core::ops::Range;

#[cfg(feature = "confidence")]
use crate::Confidence;
use crate::column::{Entries, NO_ENTRY};
use crate::text::token_range;
use crate::words::Forms;
use crate::{Column, Label, Model, Relation, Tag};

/// A sentence's words, each with its tag, head and relation. Exactly one word has no head.
///
/// It borrows the parser's workspace, and so lasts until the next parse.
#[derive(Clone, Copy)]
pub struct Tree<'a> {
    pub(crate) forms: Forms<'a>,
    pub(crate) model: &'a Model<'a>,
    pub(crate) tags: &'a [u16],
    /// One for each word. The other slices may be longer.
    pub(crate) heads: &'a [u16],
    pub(crate) relations: &'a [u16],
    /// Empty unless a column was asked for.
    pub(crate) entries: &'a [Entries],
    /// The Q8 log-probabilities of the tree and of each word.
    #[cfg_attr(not(feature = "confidence"), allow(dead_code))]
    pub(crate) estimate: Option<(i32, &'a [i32])>,
}

impl<'a> Tree<'a> {
    /// The words, in order. A tree of no tokens has none.
    pub fn words(&self) -> impl ExactSizeIterator<Item = Word<'_>> + DoubleEndedIterator + Clone {
        (0..self.heads.len()).map(|index| Word { tree: self, index })
    }

    /// The word with this [`id`](Word::id).
    pub fn word(&self, id: usize) -> Option<Word<'_>> {
        (1..=self.heads.len()).contains(&id).then(|| Word { tree: self, index: id - 1 })
    }

    /// The word that all others depend on.
    pub fn root(&self) -> Option<Word<'_>> {
        self.words().find(|word| word.head_id() == 0)
    }

    /// How likely every head and relation is to be right, from a parser made
    /// [`with_confidence`](crate::Parser::with_confidence).
    #[cfg(feature = "confidence")]
    pub fn confidence(&self) -> Option<Confidence> {
        // Rounding must not make the whole likelier than a part.
        let (tree, words) = self.estimate?;
        Some(Confidence(words.iter().copied().fold(tree, i32::min)))
    }
}

impl fmt::Debug for Tree<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.words()).finish()
    }
}

/// A word in a [`Tree`].
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub(crate) tree: &'a Tree<'a>,
    index: usize,
}

/// A token that holds several words, such as "don't".
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Multiword {
    /// The ids of its words.
    pub ids: Range<usize>,
    /// Its bytes in the text.
    pub span: Range<usize>,
}

impl<'a> Word<'a> {
    /// Its position, counted from 1 as in CoNLL-U.
    pub fn id(&self) -> usize {
        self.index + 1
    }

    /// The word as it was written, or as a multiword token expands: "zum" gives "zu" and "dem".
    pub fn form(&self) -> &'a str {
        self.tree.forms.get(self.index)
    }

    /// Its bytes in the text. A word that is no slice of its multiword token has the whole token's.
    /// The caller's own tokens count as joined by single spaces.
    pub fn span(&self) -> Range<usize> {
        match self.tree.forms {
            Forms::Text { spans, .. } => spans.get(self.index).map_or(0..0, |span| span.range()),
            Forms::Tokens(tokens) => {
                let start = tokens.iter().take(self.index).map(|token| token.form.len() + 1).sum();
                start..start + self.form().len()
            }
        }
    }

    /// The multiword token that it is a part of.
    pub fn multiword(&self) -> Option<Multiword> {
        let Forms::Text { spans, .. } = self.tree.forms else { return None };
        let (part, parts) = spans.get(self.index)?.multiword()?;
        let first = self.id().checked_sub(part)?;
        Some(Multiword { ids: first..first + parts, span: token_range(spans, self.index)? })
    }

    /// Its part of speech, or `_` for [`Tag::UNKNOWN`](crate::Tag::UNKNOWN).
    pub fn tag(&self) -> &'a str {
        self.tree.model.labels.tags.name(self.entry(self.tree.tags)).unwrap_or("_")
    }

    /// Its relation to its head.
    pub fn relation(&self) -> &'a str {
        self.tree.model.labels.relations.name(self.entry(self.tree.relations)).unwrap_or("_")
    }

    /// Its [`tag`](Self::tag), to compare with [`Model::tag`]'s answer in one instruction.
    pub fn tag_handle(&self) -> Tag {
        Tag(self.entry(self.tree.tags) as u16)
    }

    /// Its [`relation`](Self::relation), to compare with [`Model::relation`]'s answer.
    pub fn relation_handle(&self) -> Relation {
        Relation(self.entry(self.tree.relations) as u16)
    }

    /// Its value in a column, if the model has that and the parser was
    /// [asked for it](crate::Options::with_columns).
    pub fn column(&self, column: Column) -> Option<Label<'a>> {
        let entry = self.tree.entries.get(self.index)?[column as usize];
        (entry != NO_ENTRY).then(|| self.tree.model.scorer.label(column, entry, self.form()))?
    }

    /// Its dictionary form, as [`column`](Self::column) gives it.
    pub fn lemma(&self) -> Option<Label<'a>> {
        self.column(Column::Lemma)
    }

    /// The treebank's own tag for it, as [`column`](Self::column) gives it.
    pub fn xpos(&self) -> Option<&'a str> {
        self.column(Column::Xpos)?.as_str()
    }

    /// Its morphological features as CoNLL-U writes them, such as `Number=Plur|Person=3`, or `_`.
    pub fn features(&self) -> Option<&'a str> {
        self.column(Column::Features)?.as_str()
    }

    /// The value of one of its [`features`](Self::features): `Plur` for `Number`.
    pub fn feature(&self, name: &str) -> Option<&'a str> {
        self.features()?.split('|').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    /// The id of its head, which is 0 for the root.
    pub fn head_id(&self) -> usize {
        self.entry(self.tree.heads)
    }

    /// The word that it depends on. The root has none.
    pub fn head(&self) -> Option<Word<'a>> {
        self.tree.word(self.head_id())
    }

    /// The words that depend on it, in order.
    pub fn children(&self) -> impl Iterator<Item = Word<'a>> + Clone + use<'a> {
        let id = self.id();
        self.tree.words().filter(move |word| word.head_id() == id)
    }

    /// Itself and every word below it, in order.
    pub fn subtree(&self) -> impl Iterator<Item = Word<'a>> + Clone + use<'a> {
        let id = self.id();
        self.tree.words().filter(move |&word| {
            core::iter::successors(Some(word), Word::head).any(|above| above.id() == id)
        })
    }

    /// How likely its head and relation both are to be right, from a parser made
    /// [`with_confidence`](crate::Parser::with_confidence).
    #[cfg(feature = "confidence")]
    pub fn confidence(&self) -> Option<Confidence> {
        self.tree.estimate?.1.get(self.index).copied().map(Confidence)
    }

    fn entry(&self, column: &[u16]) -> usize {
        column.get(self.index).map_or(0, |&entry| entry.into())
    }
}

impl fmt::Debug for Word<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (id, head) = (self.id(), self.head_id());
        write!(f, "{id} {} {} {head} {}", self.form(), self.tag(), self.relation())
    }
}
