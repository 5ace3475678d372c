//! The treebank's answers to the questions that the core would ask.

use anyhow::{Result, ensure};
use sprig_core::hook::Hook;
use sprig_core::text::Kind;
use sprig_core::text::boundary::Boundary;
use sprig_core::text::classifier::{Lexicon, Question};
use sprig_core::text::clitic::Letters;
use sprig_core::text::facts::Facts;

use super::classifier::Examples;
use super::multiwords::Table;
use super::surface::{Gap, Paragraph, Token};
use super::templates::Templates;

/// Collects examples.
pub struct Reader<'a> {
    pub lexicon: Lexicon<'a>,
    pub table: &'a Table,
    pub templates: &'a Templates,
    pub examples: Examples,
}

impl Reader<'_> {
    /// Walks a paragraph as the core would if it made no mistake.
    pub fn read(&mut self, paragraph: &Paragraph) -> Result<()> {
        // Each token, its end, and whether its sentence ends there.
        let (mut text, mut tokens) = (String::new(), Vec::new());
        for sentence in paragraph {
            for (index, token) in sentence.iter().enumerate() {
                text += &token.form;
                tokens.push((token, text.len(), index + 1 == sentence.len()));
                text += match token.gap {
                    Gap::None => "",
                    Gap::Space => " ",
                    Gap::Line => "\n",
                };
            }
        }
        ensure!(u32::try_from(text.len()).is_ok(), "a training paragraph has more than 4 GiB");

        let hook = &mut Hook::default();
        let mut boundary = Boundary::new(&text, 0, true);
        boundary.start(hook)?;
        loop {
            let (start, position) =
                (boundary.token().start as usize, boundary.token().end as usize);
            let index = tokens.partition_point(|&(_, end, _)| end < position);
            let Some(&(token, end, closes)) = tokens.get(index) else { return Ok(()) };
            let joins = position < end;
            if token.taught && !joins && position - start == token.form.len() {
                self.read_token(token, &boundary);
            }
            if boundary.kinds().1 == Kind::Edge {
                return Ok(());
            }
            let ends = closes && !joins;
            if token.taught && boundary.is_joinable() {
                self.record(Question::Join, &boundary, joins);
            }
            if token.taught && !joins {
                self.record(Question::End, &boundary, ends);
            }
            if !joins && boundary.is_spaced() && boundary.has_layout() {
                self.record(Question::Layout, &boundary, ends);
            }
            if ends {
                boundary = Boundary::new(&text, position, true);
                boundary.start(hook)?;
            } else {
                boundary.advance(joins, hook)?;
            }
        }
    }

    fn record(&mut self, question: Question, boundary: &Boundary, answer: bool) {
        let situation = if question == Question::Layout { 0 } else { boundary.situation() };
        self.examples.add(question, situation, answer, || {
            let facts = Facts::new(question, boundary, &self.lexicon);
            self.templates.of(question).iter().map(|template| facts.feature(template)).collect()
        });
    }

    /// Records how the token that ends at the boundary is split.
    fn read_token(&mut self, token: &Token, boundary: &Boundary) {
        let hash = boundary.token().spelling.hash;
        if !self.table.clitics || boundary.token().spaced {
            return;
        }
        if self.table.is_ambiguous(hash) {
            let features = || boundary.contraction_features().into();
            self.examples.add(Question::Contraction, 0, !token.words.is_empty(), features);
        }
        if let Some(starts) = token.cuts().filter(|_| !self.table.has_rule(hash))
            && let Some(letters) = Letters::of(boundary)
        {
            let mut last = 0;
            for (place, offset) in letters.places() {
                let cut = starts.contains(&offset);
                let features =
                    || letters.features(boundary, self.lexicon.vocabulary, last, place).into();
                self.examples.add(Question::Cut, letters.situation(place), cut, features);
                last = if cut { place } else { last };
            }
        }
    }
}
