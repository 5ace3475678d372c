//! Trees to bytes. Workers format pages side by side, and one writer numbers their sentences.

mod conllu;
mod json;
mod sentence;
mod svg;
mod tally;
mod tree;
mod values;
mod writer;

pub use sentence::{Annotated, Tokenized};
pub use svg::picture;
pub use tally::{Refused, Tally};
pub use values::{Opening, Value};
pub use writer::{Writer, send};

use self::sentence::is_alternative;
use super::cursor::Cursor;
use super::input::{Batch, Record};
use super::options::{Format, Options};
use super::passage::Passage;

/// The output for one batch, short of what depends on the batches before it.
pub struct Page {
    format: Format,
    pub file: String,
    /// Whether the output names each sentence's file, as it does where there are several.
    names_file: bool,
    opens_file: bool,
    input_bytes: usize,
    bytes: Vec<u8>,
    pictures: Vec<svg::Picture>,
    pub values: Vec<Value>,
    /// Each with its place in `bytes`.
    marks: Vec<(usize, Mark)>,
    sentences: usize,
    notes: Vec<Note>,
    /// What ends the run, after this page.
    pub failure: Option<anyhow::Error>,
}

/// What the writer does at a place on a page.
enum Mark {
    /// Writes the number in the run of the sentence that has this one on the page.
    Number(usize),
    /// Opens a document, whose first sentence is to start with this.
    Document(String),
    /// Writes the start of the document's first sentence, or else this.
    Sentence(&'static str),
}

struct Note {
    line: usize,
    level: Level,
    text: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Warning,
    /// A bad record, which the user has asked to pass over.
    Skip,
    Refusal,
}

impl Page {
    pub fn new(options: &Options, batch: &Batch) -> Self {
        Self {
            format: options.format,
            file: batch.file.clone(),
            names_file: options.files.len() > 1,
            opens_file: batch.opens_file,
            input_bytes: batch.bytes,
            bytes: Vec::new(),
            pictures: Vec::new(),
            values: Vec::new(),
            marks: Vec::new(),
            sentences: 0,
            notes: Vec::new(),
            failure: None,
        }
    }

    pub fn add_tokenized(&mut self, sentence: &Tokenized, cursor: &mut Cursor) {
        self.sentences += usize::from(!is_alternative(sentence.parsed));
        match self.format {
            Format::Conllu => conllu::tokenized(self, sentence),
            Format::Json => json::tokenized(self, sentence, cursor),
            Format::Tree => tree::put(self, sentence),
            Format::Svg => self.pictures.push(svg::draw(sentence.parsed)),
            Format::Values => values::tokenized(self, sentence, cursor),
        }
    }

    pub fn add_annotated(&mut self, sentence: &Annotated) {
        self.sentences += usize::from(!sentence.parsed.is_some_and(is_alternative));
        match self.format {
            Format::Conllu => conllu::annotated(self, sentence),
            Format::Json => {
                sentence.as_tokenized(|it| json::annotated(self, sentence.sentence, it))
            }
            Format::Tree => sentence.as_tokenized(|it| tree::put(self, it)),
            Format::Svg => sentence.as_tokenized(|it| self.pictures.push(svg::draw(it.parsed))),
            Format::Values => values::annotated(self, sentence),
        }
    }

    pub fn open_document(&mut self, record: &Record) {
        match self.format {
            Format::Conllu => {
                _ = self.mark(Mark::Document(conllu::document_comments(self, record)))
            }
            Format::Values => return values::open_document(self, record),
            Format::Json => return json::open_document(self, record),
            Format::Tree | Format::Svg => {}
        }
        if !record.has_text {
            let warning = "a document without text is left out: only --format json keeps those";
            self.warn(record.line, warning);
        }
    }

    pub fn open_passage(&mut self, passage: &Passage) {
        if self.format == Format::Values {
            values::open_passage(self, passage);
        }
    }

    pub fn close_document(&mut self) {
        if self.format == Format::Json {
            self.put("]}\n");
        }
    }

    /// Leaves out a sentence. It keeps its number, so that the others keep theirs.
    pub fn refuse(&mut self, line: usize, cause: &str) {
        self.notes.push(Note { line, level: Level::Refusal, text: cause.into() });
        self.sentences += 1;
    }

    /// Refuses a sentence, and keeps the user's work on it where the format can hold that.
    pub fn refuse_and_copy(&mut self, sentence: &Annotated, line: usize, cause: &str) {
        self.refuse(line, cause);
        if self.format == Format::Conllu {
            conllu::annotated(self, sentence);
        }
    }

    pub fn skip(&mut self, line: usize, cause: &str) {
        self.notes.push(Note { line, level: Level::Skip, text: format!("skipped: {cause}") });
    }

    pub fn warn(&mut self, line: usize, warning: &str) {
        self.notes.push(Note { line, level: Level::Warning, text: warning.into() });
    }

    #[inline]
    fn put(&mut self, text: &str) -> &mut Self {
        self.bytes.extend_from_slice(text.as_bytes());
        self
    }

    #[inline]
    fn put_number(&mut self, number: usize) -> &mut Self {
        // Most are the ids and heads of words.
        match number as u8 {
            digit if number < 10 => self.bytes.push(b'0' + digit),
            both if number < 100 => self.bytes.extend([b'0' + both / 10, b'0' + both % 10]),
            _ => return self.put(itoa::Buffer::new().format(number)),
        }
        self
    }

    fn put_probability(&mut self, probability: f32, decimals: u32) -> &mut Self {
        let units = (probability * 10_u32.pow(decimals) as f32).round() as usize;
        let digit = |place| units / 10_usize.pow(place) % 10;
        self.put_number(digit(decimals)).put(".");
        (0..decimals).rev().fold(self, |page, place| page.put_number(digit(place)))
    }

    /// Leaves room for the number of the sentence that is being added.
    fn put_sentence_number(&mut self) -> &mut Self {
        self.mark(Mark::Number(self.sentences))
    }

    fn mark(&mut self, mark: Mark) -> &mut Self {
        self.marks.push((self.bytes.len(), mark));
        self
    }

    /// Writes a character of the basic plane as CoNLL-U and JSON both escape it.
    fn put_escaped(&mut self, character: char) -> &mut Self {
        let digit = |shift: u32| b"0123456789ABCDEF"[(character as usize >> shift) & 15];
        self.put("\\u").bytes.extend([12, 8, 4, 0].map(digit));
        self
    }
}
