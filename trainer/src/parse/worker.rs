//! Takes a batch through an engine, and formats the answers.

use anyhow::{Context, Result, bail, ensure};

use super::Options;
use super::engine::{Answers, Engine, Given, Request, Tags, Word};
use super::input::{Batch, Passage, Unit, is_space};
use super::output::{Annotated, Cursor, Page, Tokenized};
use crate::treebank::{Sentence, TagColumn};

/// Fails if the model cannot parse words that have no tags.
pub fn check_untagged(tags: Tags) -> Result<()> {
    match tags {
        Tags::Predicted(_) => Ok(()),
        Tags::Given(TagColumn::Upos) => bail!(
            "this model reads UPOS tags, and the input has none: tag it first, as in \
             `trainer parse --model en FILE | trainer parse --model MODEL --input conllu`"
        ),
        Tags::Given(_) => bail!(
            "this model reads XPOS tags, and the input has none: fill that column of a CoNLL-U \
             file with a tagger, or with `trainer parse` and a model that predicts XPOS"
        ),
    }
}

/// A treebank sentence's words as an engine takes them.
pub fn given_words(sentence: &Sentence, tags: Tags) -> Result<Vec<Given<'_>>> {
    let Tags::Given(column) = tags else {
        return Ok(sentence.words().map(|word| Given { form: word.form, tag: None }).collect());
    };
    if sentence.words().all(|word| word.tag(column).is_none()) {
        check_untagged(tags)?;
    }
    // Among tagged words, `_` is one more tag that the model may lack.
    let words = sentence.words().map(|word| (word.form, word.tag(column).or(Some("_"))));
    Ok(words.map(|(form, tag)| Given { form, tag }).collect())
}

pub struct Worker<'a, E> {
    engine: E,
    options: &'a Options,
    answers: Answers,
}

impl<'a, E: Engine> Worker<'a, E> {
    pub fn new(engine: E, options: &'a Options) -> Self {
        Self { engine, options, answers: Answers::default() }
    }

    pub fn process(&mut self, batch: Batch) -> Page {
        let mut page = Page::new(self.options, &batch);
        if batch.opens_file
            && self.options.input.is_none()
            && let Some(Unit::Passage(passage)) = batch.units.first()
            && passage
                .text
                .lines()
                .any(|line| line.starts_with("1\t") && line.split('\t').count() == 10)
        {
            page.warn(passage.place.line, "this is read as text: for CoNLL-U, add --input conllu");
        }
        let outcome = batch.units.iter().try_for_each(|unit| {
            self.answers.clear();
            let outcome = match unit {
                Unit::Sentence(sentence) => self.annotate(sentence, &mut page),
                Unit::Passage(passage) => self.tokenize(passage, &mut page),
            };
            self.answers.warnings().iter().for_each(|warning| page.warn(unit.line(), warning));
            outcome.with_context(|| format!("{}:{}", batch.file, unit.line()))
        });
        page.failure = outcome.err().or(batch.failure);
        page
    }

    fn annotate(&mut self, sentence: &Sentence, page: &mut Page) -> Result<()> {
        let tags = self.engine.tags();
        if self.options.keep && sentence.heads().is_some() {
            page.add_annotated(&Annotated { sentence, parsed: None, tags });
            return Ok(());
        }
        self.engine.parse(Request::Tokens(&given_words(sentence, tags)?), &mut self.answers)?;
        match self.answers.sentences().next().context("the sentence got no answer")? {
            Ok(words) => {
                check_count(&words, sentence.word_count())?;
                page.add_annotated(&Annotated { sentence, parsed: Some(&words), tags });
            }
            Err(refusal) => page.refuse(sentence.line(), &refusal.cause),
        }
        Ok(())
    }

    fn tokenize(&mut self, passage: &Passage, page: &mut Page) -> Result<()> {
        let &Passage { ref text, mut opens_paragraph, .. } = passage;
        let spans = passage.token_spans();
        // The sentences that were answered before an engine failed are still written.
        let outcome = passage.submit(&mut self.engine, &mut self.answers);
        let (Tags::Predicted(column) | Tags::Given(column)) = self.engine.tags();
        let mut cursor = Cursor::new(text, passage.place);
        for answer in self.answers.sentences().take_while(|answer| passage.owns(answer)) {
            let mut words = match answer {
                Ok(words) => words,
                Err(refusal) => {
                    let rest =
                        text.get(refusal.start..).unwrap_or(text).trim_start_matches(is_space);
                    page.refuse(cursor.line_at(text.len() - rest.len()), &refusal.cause);
                    continue;
                }
            };
            if let Some(spans) = &spans {
                check_count(&words, spans.len())?;
                words.iter_mut().zip(spans).for_each(|(word, span)| word.span = span.clone());
            }
            check_spans(&words, text)?;
            let opens_paragraph = std::mem::take(&mut opens_paragraph);
            let sentence = Tokenized { text, words: &words, column, opens_paragraph };
            page.add_tokenized(&sentence, &mut cursor);
        }
        outcome
    }
}

// An answer may come from a board, so it is checked before it is used to slice the input.

fn check_count(words: &[Word], given: usize) -> Result<()> {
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
