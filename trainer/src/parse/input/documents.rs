//! Records to units, so that a document of any length is parsed a part at a time.

use anyhow::Result;

use super::Reading;
use super::paragraph::{Ending, Paragraphs};
use super::unit::{Record, Source, Unit, has_line};
use crate::files::{LINE_LIMIT, TextReader, excerpt};
use crate::parse::passage::{Origin, Passage};

/// A record with its text, or what is wrong with it.
pub type Document = Result<(Record, String), String>;

/// The records of one format.
pub trait Records: Send {
    /// Something that the user should know of a line that has been read.
    fn warning(&mut self) -> Option<(usize, &'static str)> {
        None
    }

    /// The line on which the next one starts, and its document.
    fn next(&mut self, text: &mut TextReader) -> Result<Option<(usize, Document)>>;
}

pub const INVALID: &str = "the record is not valid text: save the file as UTF-8, with no NUL";

pub fn too_long() -> String {
    format!("the record is past the limit of {} MiB: split it", LINE_LIMIT >> 20)
}

pub struct Documents<'a, R> {
    text: TextReader,
    records: R,
    reading: Reading<'a>,
    /// The line of the record that is being handed out, and the rest of its text.
    open: Option<(usize, Paragraphs<'a>)>,
}

impl<'a, R> Documents<'a, R> {
    pub fn new(text: TextReader, records: R, reading: Reading<'a>) -> Self {
        Self { text, records, reading, open: None }
    }
}

impl<R: Records> Source for Documents<'_, R> {
    fn text(&self) -> &TextReader {
        &self.text
    }

    fn has_unit(&self) -> bool {
        self.open.is_some() || has_line(&self.text)
    }

    fn next_unit(&mut self) -> Result<Option<Unit>> {
        if let Some((line, paragraphs)) = &mut self.open {
            let origin = Origin::Record { line: *line };
            return Ok(Some(match paragraphs.next_passage()? {
                Some(passage) => Unit::Passage(Passage { origin, ..passage }),
                None => {
                    self.open = None;
                    Unit::RecordEnd
                }
            }));
        }
        if let Some((line, text)) = self.records.warning() {
            return Ok(Some(Unit::Warning { line, text }));
        }
        let Some((line, document)) = self.records.next(&mut self.text)? else { return Ok(None) };
        let (mut record, text) = match document {
            Ok(document) => document,
            Err(cause) => return Ok(Some(Unit::BadRecord { line, cause })),
        };
        let Reading { added_field, keeps_text, parting, .. } = self.reading;
        if let Some(name) = added_field.filter(|&name| record.others.contains_key(name)) {
            let name = excerpt(name);
            let cause = format!("the trees would replace the record's field {name}: rename it");
            return Ok(Some(Unit::BadRecord { line, cause }));
        }
        if keeps_text {
            record.text.clone_from(&text);
        }
        let text = TextReader::of_text(self.text.name(), text);
        self.open = Some((line, Paragraphs::new(text, Ending::BlankLine, parting)));
        Ok(Some(Unit::Record(record)))
    }
}
