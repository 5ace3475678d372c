//! A piece of text that is parsed as one request.

use std::ops::Range;

use anyhow::{Result, ensure};
use sprig_core::text::{Class, class};

use super::cursor::Cursor;
use super::engine::{Answers, Engine, Given, Parsed, Refusal, Request, Word};
use crate::files::Place;

/// The bytes of input at which a batch is full, and a long paragraph is parted.
pub const BATCH: usize = 16 << 10;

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
}

/// How much of a passage's splitting the user has done.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Text,
    Sentence,
    /// One sentence, with white space between its words.
    Tokens,
}

/// A sentence's tree, or why it has none.
pub type Answer<'a> = Result<Parsed<'a>, &'a Refusal>;

impl Passage {
    /// All of `text`, which stands at `place` in a file.
    pub fn new(text: String, place: Place, content: Content) -> Self {
        let (end, opens_paragraph) = (text.len(), content == Content::Text);
        Self { text, place, origin: Origin::File, content, opens_paragraph, end }
    }

    /// The line of the file on which it starts.
    pub fn line(&self) -> usize {
        self.cursor().line_at(0)
    }

    pub fn cursor(&self) -> Cursor<'_> {
        let cursor = Cursor::new(&self.text, self.place);
        match self.origin {
            Origin::File => cursor,
            Origin::Record { line } => cursor.on_line(line),
        }
    }

    /// Has an engine parse it, and gives `each` the answers for its own sentences. Their spans
    /// slice its text. Those that were answered before an engine failed are still given.
    pub fn parse(
        &self,
        engine: &mut impl Engine,
        answers: &mut Answers,
        mut each: impl FnMut(Answer) -> Result<()>,
    ) -> Result<()> {
        let text = self.text.as_str();
        if self.content == Content::Tokens {
            let spans = Vec::from_iter(pieces(text));
            let given = Vec::from_iter(spans.iter().map(|span| Given::new(&text[span.clone()])));
            let outcome = engine.parse(Request::Tokens(&given), answers);
            for mut answer in answers.sentences() {
                if let Ok(Parsed { words, .. }) = &mut answer {
                    check_count(words, spans.len())?;
                    words.iter_mut().zip(&spans).for_each(|(word, span)| word.span = span.clone());
                }
                each(answer)?;
            }
            return outcome;
        }
        let request = if self.content == Content::Text { Request::Text } else { Request::Sentence };
        let outcome = engine.parse(request(text), answers);
        for answer in answers.sentences().take_while(|answer| self.owns(answer)) {
            answer.iter().try_for_each(|parsed| check_spans(&parsed.words, text))?;
            each(answer)?;
        }
        outcome
    }

    fn owns(&self, answer: &Answer) -> bool {
        let start =
            answer.as_ref().map_or_else(|refusal| refusal.start, |it| it.words[0].span.start);
        self.end == self.text.len() || start < self.end
    }
}

/// The bytes of each stretch of `text` that has no white space.
fn pieces(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let gaps = text.match_indices(is_space).chain([(text.len(), "")]);
    let pieces = gaps.map(move |(end, gap)| std::mem::replace(&mut start, end + gap.len())..end);
    pieces.filter(|piece| !piece.is_empty())
}

/// Whether a character may stand between tokens.
pub fn is_space(character: char) -> bool {
    class(character) == Class::Space
}

// An answer may come from a board, so it is checked before it is used to slice the input.

pub fn check_count(words: &[Word], given: usize) -> Result<()> {
    ensure!(words.len() == given, "{given} words got a tree of {}", words.len());
    Ok(())
}

fn check_spans(words: &[Word], text: &str) -> Result<()> {
    let sliced = words.iter().all(|word| text.get(word.span.clone()).is_some());
    let ordered = words.is_sorted_by(|word, next| match next.continues_token {
        true => word.span.start <= next.span.start && word.span.end <= next.span.end,
        false => word.span.end <= next.span.start,
    });
    ensure!(sliced && ordered, "the words of the answer do not lie in the text");
    Ok(())
}
