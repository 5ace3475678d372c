//! Where a word lies in the text.

use core::ops::Range;

/// A word's bytes in the text, and its place in a multiword token.
///
/// A word that is not written out, such as "dem" in "zum", has the bytes of its whole token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    /// One more than the form's offset in the model's strings, or 0 if the text has the form.
    pub(super) string: u16,
    pub(super) index: u8,
    /// The words of the multiword token, or 0 outside one.
    pub(super) parts: u8,
}

impl Span {
    /// A word that is a token of its own.
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end, ..Self::default() }
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// In a multiword token: this word's index in it, from 0, and its number of words.
    pub fn multiword(&self) -> Option<(usize, usize)> {
        (self.parts > 1).then_some((self.index.into(), self.parts.into()))
    }
}

/// The bytes of the whole token that `spans[word]` belongs to.
pub fn token_range(spans: &[Span], word: usize) -> Option<Range<usize>> {
    let (index, parts) = spans.get(word)?.multiword().unwrap_or((0, 1));
    let words = spans.get(word.checked_sub(index)?..)?.get(..parts)?;
    Some(words.first()?.range().start..words.last()?.range().end)
}
