//! Takes a batch through an engine, and formats the answers.

use anyhow::{Context, Result, bail, ensure};

use super::Options;
use super::engine::{Answers, Engine, Given, Request, Tags, Word};
use super::input::{Batch, Unit};
use super::output::{Annotated, Cursor, Page, Tokenized};
use super::passage::{Passage, is_space};
use super::record::{Record, TEXT_FIELD};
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
        return Ok(sentence.words().map(|word| Given::new(word.form)).collect());
    };
    if sentence.words().all(|word| word.tag(column).is_none()) {
        check_untagged(tags)?;
    }
    // Among tagged words, `_` is one more tag that the model may lack.
    let words = sentence.words().map(|word| (word.form, word.tag(column).or(Some("_"))));
    Ok(words.map(|(form, tag)| Given { tag, ..Given::new(form) }).collect())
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
            && let Some(Unit::Passage(Passage { text, place, .. })) = batch.units.first()
        {
            if text.lines().any(|line| line.starts_with("1\t") && line.split('\t').count() == 10) {
                page.warn(place.line, "this is read as text: for CoNLL-U, add --input conllu");
            } else if text.starts_with("{\"") {
                page.warn(place.line, "this is read as text: for JSON Lines, add --input jsonl");
            }
        }
        let outcome = batch.units.iter().try_for_each(|unit| {
            self.answers.clear();
            let outcome = match unit {
                Unit::Sentence(sentence) => self.annotate(sentence, &mut page),
                Unit::Passage(passage) => self.tokenize(passage, None, &mut page),
                Unit::Record(record) => self.document(record, &mut page),
            };
            self.answers.warnings().iter().for_each(|warning| page.warn(unit.line(), warning));
            outcome.with_context(|| format!("{}:{}", batch.file, unit.line()))
        });
        page.failure = outcome.err().or(batch.failure);
        page
    }

    fn annotate(&mut self, sentence: &Sentence, page: &mut Page) -> Result<()> {
        let (tags, keeps) = (self.engine.tags(), self.options.keep);
        let as_given = Annotated { sentence, parsed: None, tags, keeps };
        if keeps && sentence.heads().is_some() {
            page.add_annotated(&as_given);
            return Ok(());
        }
        let mut given = given_words(sentence, tags)?;
        for (given, word) in given.iter_mut().zip(sentence.words()).filter(|_| keeps) {
            (given.head, given.relation) = (word.head, Some(word.relation).filter(|it| *it != "_"));
        }
        self.engine.parse(Request::Tokens(&given), &mut self.answers)?;
        match self.answers.sentences().next().context("the sentence got no answer")? {
            Ok(parsed) => {
                check_count(&parsed.words, sentence.word_count())?;
                page.add_annotated(&Annotated { parsed: Some(&parsed), ..as_given });
            }
            Err(refusal) if keeps => page.refuse_and_copy(&as_given, &refusal.cause),
            Err(refusal) => page.refuse(sentence.line(), &refusal.cause),
        }
        Ok(())
    }

    fn document(&mut self, record: &Record, page: &mut Page) -> Result<()> {
        let fields = record.read(self.options.text_field.as_deref().unwrap_or(TEXT_FIELD));
        let opened = fields.and_then(|it| page.open_document(&it, record.line).map(|()| it));
        match opened {
            Ok(fields) => {
                for passage in &fields.paragraphs {
                    self.answers.clear();
                    self.tokenize(passage, Some(record.line), page)?;
                }
                page.close_document();
            }
            Err(cause) if self.options.skip_bad => page.skip(record.line, &cause),
            Err(cause) => bail!("{cause} (--skip-bad passes over such records)"),
        }
        Ok(())
    }

    /// All of a record's text lies on its `line`.
    fn tokenize(&mut self, passage: &Passage, line: Option<usize>, page: &mut Page) -> Result<()> {
        let &Passage { ref text, mut opens_paragraph, .. } = passage;
        let spans = passage.token_spans();
        // The sentences that were answered before an engine failed are still written.
        let outcome = passage.submit(&mut self.engine, &mut self.answers);
        let (Tags::Predicted(column) | Tags::Given(column)) = self.engine.tags();
        let mut cursor = Cursor::new(text, passage.place);
        for answer in self.answers.sentences().take_while(|answer| passage.owns(answer)) {
            let (mut words, confidence) = match answer {
                Ok(parsed) => (parsed.words, parsed.confidence),
                Err(refusal) => {
                    let rest =
                        text.get(refusal.start..).unwrap_or(text).trim_start_matches(is_space);
                    let line = line.unwrap_or_else(|| cursor.line_at(text.len() - rest.len()));
                    page.refuse(line, &refusal.cause);
                    continue;
                }
            };
            if let Some(spans) = &spans {
                check_count(&words, spans.len())?;
                words.iter_mut().zip(spans).for_each(|(word, span)| word.span = span.clone());
            }
            check_spans(&words, text)?;
            let opens_paragraph = std::mem::take(&mut opens_paragraph);
            let sentence = Tokenized { text, words: &words, confidence, column, opens_paragraph };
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
