//! The names of a model's tags and relations.

use serde::{Deserialize, Serialize};

use crate::ModelError;

/// The treebank column that a model's tags come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TagColumn {
    /// The universal part-of-speech tag.
    Upos,
    /// The treebank's own tag.
    Xpos,
}

/// One of a model's part-of-speech tags. It means nothing to another model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag(pub(crate) u16);

/// One of a model's relations. It means nothing to another model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relation(pub(crate) u16);

impl Tag {
    /// Stands for a tag that the model lacks. The word is parsed as if its tag were rare.
    pub const UNKNOWN: Self = Self(u16::MAX - 1);
}

/// Names, one after another.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Names<'a> {
    /// Where each name ends in `text`, as little-endian u16.
    pub ends: &'a [u8],
    pub text: &'a str,
}

impl<'a> Names<'a> {
    pub fn count(&self) -> usize {
        self.ends.len() / 2
    }

    pub fn name(&self, index: usize) -> Option<&'a str> {
        let (ends, _) = self.ends.as_chunks();
        let end = |index| ends.get(index).map(|&end| usize::from(u16::from_le_bytes(end)));
        self.text.get(index.checked_sub(1).map_or(Some(0), end)?..end(index)?)
    }

    pub fn iter(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let names = *self;
        (0..self.count()).map_while(move |index| names.name(index))
    }

    /// Whether there are names, each of them fit for a column of a treebank.
    fn is_valid(&self) -> bool {
        self.count() > 0
            && self.iter().filter(|name| !name.is_empty()).count() == self.count()
            && self.text.bytes().all(|byte| byte >= b' ')
    }
}

/// The `labels` section.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Labels<'a> {
    pub column: TagColumn,
    #[serde(borrow)]
    pub tags: Names<'a>,
    pub relations: Names<'a>,
    /// For each relation, where training saw it: [`Self::UNDER_ROOT`], [`Self::UNDER_WORD`] or both.
    pub uses: &'a [u8],
}

impl<'a> Labels<'a> {
    pub const SECTION: &'static str = "labels";
    pub const UNDER_ROOT: u8 = 1;
    pub const UNDER_WORD: u8 = 2;

    pub fn open(bytes: &'a [u8]) -> Result<Self, ModelError> {
        let valid = |labels: &Self| {
            labels.tags.is_valid()
                && labels.relations.is_valid()
                && labels.uses.len() == labels.relations.count()
        };
        let invalid = ModelError::Invalid { section: Self::SECTION, cause: "a name is malformed" };
        postcard::from_bytes(bytes).ok().filter(valid).ok_or(invalid)
    }

    /// Whether an arc from `head` may have this relation. It keeps `root` for the root.
    #[inline]
    pub fn allows(&self, relation: usize, head: usize) -> bool {
        let place = if head == 0 { Self::UNDER_ROOT } else { Self::UNDER_WORD };
        self.uses.get(relation).is_some_and(|uses| uses & place != 0)
    }
}
