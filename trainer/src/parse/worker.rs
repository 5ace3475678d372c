//! Takes a batch through an engine, and formats the answers.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::engine::{Answers, Engine, Given, Request, Tags};
use super::input::{Batch, Unit};
use super::options::Options;
use super::output::{Annotated, Page, Tokenized};
use super::passage::{Origin, Passage};
use super::tokens::{check_count, is_space};
use crate::treebank::{HeadFault, Sentence, TagColumn};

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
            && let Some(Unit::Passage(Passage { text, place, origin: Origin::File, .. })) =
                batch.units.first()
        {
            if text.lines().any(|line| line.starts_with("1\t") && line.split('\t').count() == 10) {
                page.warn(place.line, "this is read as text: for CoNLL-U, add --input conllu");
            } else if text.starts_with("{\"") {
                page.warn(place.line, "this is read as text: for JSON Lines, add --input jsonl");
            }
        }
        let outcome = batch.units.iter().try_for_each(|unit| {
            self.answers.clear();
            let (outcome, line) = match unit {
                Unit::Sentence(_, Some(HeadFault { line, cause })) if !self.options.keep => {
                    (Err(anyhow!("{cause}")), *line)
                }
                _ => (self.add(unit, &mut page), unit.line()),
            };
            self.answers.warnings().iter().for_each(|warning| page.warn(line, warning));
            outcome.with_context(|| format!("{}:{line}", batch.file))
        });
        page.failure = outcome.err().or(batch.failure);
        page
    }

    fn add(&mut self, unit: &Unit, page: &mut Page) -> Result<()> {
        match unit {
            Unit::Sentence(sentence, fault) => self.annotate(sentence, fault.as_ref(), page)?,
            Unit::Passage(passage) => self.tokenize(passage, page)?,
            Unit::Record(record) => page.open_document(record),
            Unit::RecordEnd => page.close_document(),
            Unit::Warning { line, text } => page.warn(*line, text),
            Unit::BadRecord { line, cause } if self.options.skip_bad => page.skip(*line, cause),
            Unit::BadRecord { cause, .. } => {
                bail!("{cause} (parse --skip-bad passes over such records)")
            }
        }
        Ok(())
    }

    fn annotate(
        &mut self,
        sentence: &Sentence,
        fault: Option<&HeadFault>,
        page: &mut Page,
    ) -> Result<()> {
        let (tags, columns) = (self.engine.tags(), self.engine.columns());
        let keeps = self.options.keep;
        let keeps_tree = keeps && sentence.heads().is_some();
        let as_given = Annotated::new(sentence, tags, columns, self.options);
        if let Some(HeadFault { line, cause }) = fault {
            page.refuse_and_copy(&as_given, *line, cause);
            return Ok(());
        } else if keeps_tree && (!self.options.overwrite || columns.is_empty()) {
            page.add_annotated(&as_given);
            return Ok(());
        }
        let mut given = given_words(sentence, tags)?;
        for (given, word) in given.iter_mut().zip(sentence.words()).filter(|_| keeps) {
            (given.head, given.relation) = (word.head, Some(word.relation).filter(|it| *it != "_"));
        }
        self.engine.parse(Request::Tokens(&given), &mut self.answers)?;
        // A tree that the model cannot give, as with crossing arcs, takes another's columns.
        let borrows = keeps_tree && self.answers.sentences().all(|answer| answer.is_err());
        if borrows {
            self.answers.clear();
            self.engine.parse(Request::Tokens(&given_words(sentence, tags)?), &mut self.answers)?;
        }
        ensure!(self.answers.sentences().next().is_some(), "the sentence got no answer");
        for answer in self.answers.sentences().take(if borrows { 1 } else { usize::MAX }) {
            match answer {
                Ok(mut parsed) => {
                    if borrows {
                        (parsed.confidence, parsed.rank, parsed.probability) = (None, None, None);
                        for (word, given) in parsed.words.iter_mut().zip(sentence.words()) {
                            (word.head, word.relation) = (given.head.unwrap_or(0), given.relation);
                            word.confidence = None;
                        }
                    }
                    check_count(&parsed.words, sentence.word_count())?;
                    page.add_annotated(&as_given.with(&parsed));
                }
                Err(refusal) if keeps => {
                    page.refuse_and_copy(&as_given, sentence.line(), &refusal.cause)
                }
                Err(refusal) => page.refuse(sentence.line(), &refusal.cause),
            }
        }
        Ok(())
    }

    fn tokenize(&mut self, passage: &Passage, page: &mut Page) -> Result<()> {
        let (text, mut opens_paragraph) = (passage.answered_text(), passage.opens_paragraph);
        let (Tags::Predicted(column) | Tags::Given(column)) = self.engine.tags();
        let in_record = matches!(passage.origin, Origin::Record { .. });
        let mut cursor = passage.cursor();
        page.open_passage(passage);
        passage.parse(&mut self.engine, &mut self.answers, |answer| {
            match answer {
                Ok(parsed) => {
                    let opens_paragraph = std::mem::take(&mut opens_paragraph);
                    let sentence =
                        Tokenized { text, parsed: &parsed, column, opens_paragraph, in_record };
                    page.add_tokenized(&sentence, &mut cursor);
                }
                Err(refusal) => {
                    let rest =
                        text.get(refusal.start..).unwrap_or(text).trim_start_matches(is_space);
                    page.refuse(cursor.line_at(text.len() - rest.len()), &refusal.cause);
                }
            }
            Ok(())
        })
    }
}
