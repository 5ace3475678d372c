//! A sentence whose words are settled here, and not by an engine's tokenizer.

use std::ops::Range;

use anyhow::{Result, ensure};
use sprig_core::text::{Class, class};

use super::engine::{Answers, Engine, Given, Parsed, Refusal, Request, Word};

/// A sentence's tree, or why it has none.
pub type Answer<'a> = Result<Parsed<'a>, &'a Refusal>;

pub struct Token<'a> {
    pub form: &'a str,
    pub span: Range<usize>,
    pub continues_token: bool,
}

impl<'a> Token<'a> {
    pub fn of(text: &'a str, span: Range<usize>) -> Self {
        Self { form: &text[span.clone()], span, continues_token: false }
    }
}

/// Parses one sentence, whose words then get the tokens' spans.
pub fn parse_tokens(
    tokens: &[Token],
    engine: &mut impl Engine,
    answers: &mut Answers,
    mut each: impl FnMut(Answer) -> Result<()>,
) -> Result<()> {
    let given = Vec::from_iter(tokens.iter().map(|token| Given::new(token.form)));
    let outcome = engine.parse(Request::Tokens(&given), answers);
    for mut answer in answers.sentences() {
        if let Ok(Parsed { words, .. }) = &mut answer {
            check_count(words, tokens.len())?;
            for (word, token) in words.iter_mut().zip(tokens) {
                (word.span, word.continues_token) = (token.span.clone(), token.continues_token);
            }
        }
        each(answer)?;
    }
    outcome
}

/// The bytes of each stretch of `text` that has no white space.
pub fn pieces(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let gaps = text.match_indices(is_space).chain([(text.len(), "")]);
    let pieces = gaps.map(move |(end, gap)| std::mem::replace(&mut start, end + gap.len())..end);
    pieces.filter(|piece| !piece.is_empty())
}

/// Whether a character may stand between tokens.
pub fn is_space(character: char) -> bool {
    class(character) == Class::Space
}

/// An answer may come from a board, so it is not trusted.
pub fn check_count(words: &[Word], given: usize) -> Result<()> {
    ensure!(words.len() == given, "{given} words got a tree of {}", words.len());
    Ok(())
}
