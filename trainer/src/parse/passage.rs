//! A piece of text that is parsed as one request.

use std::ops::Range;

use anyhow::Result;
use sprig_core::text::{Class, class};

use super::Input;
use super::engine::{Answers, Engine, Given, Parsed, Refusal, Request};
use crate::files::Place;

/// A line, a paragraph, or some sentences of a long paragraph.
pub struct Passage {
    pub text: String,
    pub place: Place,
    /// `Text`, `Lines` or `Tokens`.
    pub input: Input,
    pub opens_paragraph: bool,
    /// Where its own sentences end. What follows belongs to the next passage, and is here so that
    /// the tokenizer sees what it would see in the whole paragraph.
    pub end: usize,
}

impl Passage {
    /// The bytes of each word, where the user has split them.
    pub fn token_spans(&self) -> Option<Vec<Range<usize>>> {
        let mut start = 0;
        let gaps = self.text.match_indices(is_space).chain([(self.text.len(), "")]);
        let pieces = gaps.map(|(end, gap)| std::mem::replace(&mut start, end + gap.len())..end);
        (self.input == Input::Tokens).then(|| pieces.filter(|piece| !piece.is_empty()).collect())
    }

    /// Has an engine parse it.
    pub fn submit(&self, engine: &mut impl Engine, answers: &mut Answers) -> Result<()> {
        let forms = self.token_spans().into_iter().flatten().map(|span| &self.text[span]);
        let given: Vec<_> = forms.map(Given::new).collect();
        let request = match self.input {
            Input::Tokens => Request::Tokens(&given),
            Input::Lines => Request::Sentence(&self.text),
            _ => Request::Text(&self.text),
        };
        engine.parse(request, answers)
    }

    /// Whether an answer is for one of its own sentences.
    pub fn owns(&self, answer: &Result<Parsed, &Refusal>) -> bool {
        let start =
            answer.as_ref().map_or_else(|refusal| refusal.start, |it| it.words[0].span.start);
        self.end == self.text.len() || start < self.end
    }
}

/// Whether a character may stand between tokens.
pub fn is_space(character: char) -> bool {
    class(character) == Class::Space
}
