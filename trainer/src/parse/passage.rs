//! A piece of text that is parsed as one request.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::cursor::Cursor;
use super::engine::{Answers, Engine, Request, Word};
use super::prose::{Excerpt, Prose};
use super::tokens::{Answer, Token, parse_tokens, pieces};
use super::unmask::unmask;
use crate::files::Place;

/// The bytes of input at which a batch is full, and a long paragraph is parted.
pub const BATCH: usize = 16 << 10;
/// The same for a batch of values. A program waits for a short run's last batch.
pub const SMALL_BATCH: usize = 2 << 10;

/// A line, a paragraph, or some sentences of a long paragraph.
pub struct Passage {
    pub text: String,
    /// Where it starts in its origin.
    pub place: Place,
    pub origin: Origin,
    pub content: Content,
    pub opens_paragraph: bool,
    /// Where its own sentences end. What follows belongs to the next passage, and is here so that
    /// the tokenizer sees what it would see in the whole paragraph.
    pub end: usize,
}

/// What a passage's offsets count in.
pub enum Origin {
    File,
    /// The text of the record that starts on this line.
    Record {
        line: usize,
    },
    /// This excerpt's masked text.
    Markup(Arc<Excerpt>),
}

/// How much of a passage's splitting the user has done.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Text,
    Sentence,
    /// One sentence, with white space between its words.
    Tokens,
}

impl Passage {
    /// All of `text`, which stands at `place` in a file.
    pub fn new(text: String, place: Place, content: Content) -> Self {
        let (end, opens_paragraph) = (text.len(), content == Content::Text);
        Self { text, place, origin: Origin::File, content, opens_paragraph, end }
    }

    /// The line of the file on which it starts.
    pub fn line(&self) -> usize {
        let start = self.prose().map_or(0, |prose| prose.unmasked(self.place.byte));
        self.cursor().line_at(start)
    }

    fn prose(&self) -> Option<&Prose> {
        match &self.origin {
            Origin::Markup(excerpt) => Some(&excerpt.prose),
            Origin::File | Origin::Record { .. } => None,
        }
    }

    /// The text that the spans of its answers slice.
    pub fn answered_text(&self) -> &str {
        self.prose().map_or(&self.text, |prose| &prose.text)
    }

    /// Finds those spans in the file.
    pub fn cursor(&self) -> Cursor<'_> {
        match &self.origin {
            Origin::File => Cursor::new(&self.text, self.place),
            Origin::Record { line } => Cursor::new(&self.text, self.place).on_line(*line),
            Origin::Markup(excerpt) => Cursor::through(excerpt),
        }
    }

    /// Has an engine parse it, and gives `each` the answers for its own sentences. Those that were
    /// answered before an engine failed are still given.
    pub fn parse(
        &self,
        engine: &mut impl Engine,
        answers: &mut Answers,
        mut each: impl FnMut(Answer) -> Result<()>,
    ) -> Result<()> {
        let text = self.text.as_str();
        if self.content == Content::Tokens {
            let tokens = Vec::from_iter(pieces(text).map(|span| Token::of(text, span)));
            return parse_tokens(&tokens, engine, answers, each);
        }
        let request = if self.content == Content::Text { Request::Text } else { Request::Sentence };
        let outcome = engine.parse(request(text), answers);
        for answer in answers.sentences().take_while(|answer| self.owns(answer)) {
            answer.iter().try_for_each(|parsed| check_spans(&parsed.words, text))?;
            match self.prose() {
                Some(prose) => unmask(prose, self.place.byte, answer, engine, &mut each)?,
                None => each(answer)?,
            }
        }
        outcome
    }

    fn owns(&self, answer: &Answer) -> bool {
        let start =
            answer.as_ref().map_or_else(|refusal| refusal.start, |it| it.words[0].span.start);
        self.end == self.text.len() || start < self.end
    }
}

/// An answer may come from a board, so it is checked before it is used to slice the input.
fn check_spans(words: &[Word], text: &str) -> Result<()> {
    let sliced = words.iter().all(|word| text.get(word.span.clone()).is_some());
    let ordered = words.is_sorted_by(|word, next| match next.continues_token {
        true => word.span.start <= next.span.start && word.span.end <= next.span.end,
        false => word.span.end <= next.span.start,
    });
    ensure!(sliced && ordered, "the words of the answer do not lie in the text");
    Ok(())
}
