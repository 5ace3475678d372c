//! Files to batches of work, each of which can be parsed without the others.

mod csv;
mod documents;
mod json_lines;
mod kind;
mod lines;
mod markdown;
mod paragraph;
mod rows;
mod sentences;
mod unit;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use kind::Input;
pub use paragraph::{Parting, Splitter};
pub use unit::{Record, Unit};

use self::csv::Csv;
use self::documents::Documents;
use self::json_lines::JsonLines;
use self::lines::Lines;
use self::markdown::Markdown;
use self::paragraph::{Ending, Paragraphs};
use self::unit::Source;
use super::passage::Content;
use crate::files::TextReader;
use crate::treebank;

/// The field that holds a document's text unless another is named.
const TEXT_FIELD: &str = "text";

/// What all the files of a run are read with.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub text_field: Option<&'a str>,
    /// A field that the output adds to each record, which must then lack it.
    pub added_field: Option<&'a str>,
    /// Whether each record carries a copy of its text.
    pub keeps_text: bool,
    pub parting: Parting<'a>,
    /// The bytes at which a batch is full.
    pub batch_bytes: usize,
}

impl<'a> Reading<'a> {
    fn open(self, mut text: TextReader, input: Input) -> Result<Box<dyn Source + 'a>> {
        let parting = self.parting;
        let text_field = self.text_field.unwrap_or(TEXT_FIELD);
        if input.has_records() {
            text.mark_invalid_bytes();
        }
        Ok(match input {
            Input::Text => Box::new(Paragraphs::new(text, Ending::BlankLine, parting)),
            Input::Paragraphs => Box::new(Paragraphs::new(text, Ending::LineEnd, parting)),
            Input::Markdown => Box::new(Markdown::new(text, parting)?),
            Input::Lines => Box::new(Lines { text, content: Content::Sentence }),
            Input::Tokens => Box::new(Lines { text, content: Content::Tokens }),
            Input::Conllu | Input::Malt => Box::new(treebank::Reader::new(text)),
            Input::Jsonl => Box::new(Documents::new(text, JsonLines { text_field }, self)),
            Input::Csv => {
                let csv = Csv::new(&mut text, text_field)?;
                Box::new(Documents::new(text, csv, self))
            }
        })
    }
}

/// Neighbouring units of one file.
#[derive(Default)]
pub struct Batch {
    pub file: String,
    pub opens_file: bool,
    pub units: Vec<Unit>,
    /// The bytes of the file that it covers.
    pub bytes: usize,
    /// What stopped the reading, after those units.
    pub failure: Option<anyhow::Error>,
}

/// The batches of all the files, in order.
pub struct Batches<'a> {
    files: std::vec::IntoIter<(PathBuf, Input)>,
    source: Option<Box<dyn Source + 'a>>,
    reading: Reading<'a>,
    /// Why there is nothing to read.
    failure: Option<anyhow::Error>,
}

impl<'a> Batches<'a> {
    pub fn new(files: Vec<(PathBuf, Input)>, reading: Reading<'a>) -> Result<Self> {
        // A misspelt name should not wait for the files before it.
        for (path, _) in files.iter().filter(|(path, _)| path != Path::new("-")) {
            path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        }
        Ok(Self { files: files.into_iter(), source: None, reading, failure: None })
    }

    /// The batches of a text that is open already.
    pub fn of_text(text: TextReader, input: Input, reading: Reading<'a>) -> Result<Self> {
        let source = Some(reading.open(text, input)?);
        Ok(Self { files: Default::default(), source, reading, failure: None })
    }

    /// One batch, which fails in its turn.
    pub fn failed(failure: anyhow::Error, reading: Reading<'a>) -> Self {
        Self { files: Default::default(), source: None, reading, failure: Some(failure) }
    }

    /// Adds units until the batch is full, or until the next would have to be waited for.
    fn fill(&mut self, batch: &mut Batch) -> Result<()> {
        let mut bytes = 0;
        while bytes < self.reading.batch_bytes {
            let source = match &mut self.source {
                Some(source) if batch.units.is_empty() || source.has_unit() => source,
                None if batch.units.is_empty() => {
                    let Some((path, input)) = self.files.next() else { break };
                    batch.opens_file = true;
                    self.source.insert(self.reading.open(TextReader::open(path)?, input)?)
                }
                _ => break,
            };
            source.text().name().clone_into(&mut batch.file);
            let start = source.text().place().byte;
            let unit = source.next_unit()?;
            batch.bytes += source.text().place().byte - start;
            match unit {
                Some(unit) => {
                    bytes += unit.size();
                    batch.units.push(unit);
                }
                None => self.source = None,
            }
        }
        Ok(())
    }
}

impl Iterator for Batches<'_> {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        let mut batch = Batch::default();
        batch.failure = self.failure.take().or_else(|| self.fill(&mut batch).err());
        if batch.failure.is_some() {
            (self.source, self.files) = Default::default();
        }
        (!batch.units.is_empty() || batch.failure.is_some()).then_some(batch)
    }
}
