//! A sentence's words, from the tokenizer or from the caller.

use crate::Tag;
use crate::text::{Span, Tokenizer};

/// A word that the caller has already split off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub(crate) form: &'a str,
    pub(crate) tag: Option<Tag>,
}

impl<'a> Token<'a> {
    /// A word without a tag.
    pub const fn new(form: &'a str) -> Self {
        Self { form, tag: None }
    }

    /// Gives the word its tag, which the tree keeps.
    #[must_use]
    pub const fn with_tag(self, tag: Tag) -> Self {
        Self { tag: Some(tag), ..self }
    }
}

/// Where a sentence's forms are.
#[derive(Clone, Copy)]
pub enum Forms<'a> {
    Text { text: &'a str, spans: &'a [Span], tokenizer: &'a Tokenizer<'a> },
    Tokens(&'a [Token<'a>]),
}

impl<'a> Forms<'a> {
    pub fn count(&self) -> usize {
        match self {
            Self::Text { spans, .. } => spans.len(),
            Self::Tokens(tokens) => tokens.len(),
        }
    }

    /// The form of the word at `index`, counted from 0. Past the end it is empty.
    pub fn get(&self, index: usize) -> &'a str {
        match *self {
            Self::Text { text, spans, tokenizer } => {
                spans.get(index).map_or("", |span| tokenizer.form(text, span))
            }
            Self::Tokens(tokens) => tokens.get(index).map_or("", |token| token.form),
        }
    }
}
