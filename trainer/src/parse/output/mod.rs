//! Trees to bytes. Workers format pages side by side, and one writer numbers their sentences.

mod conllu;
mod cursor;
mod json;
mod sentence;
mod svg;
mod tree;
mod writer;

pub use cursor::Cursor;
pub use sentence::{Annotated, Tokenized};
pub use writer::Writer;

use super::Options;
use super::input::Batch;
use super::record::Fields;
use crate::files::shown;

/// How trees are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// CoNLL-U
    #[default]
    Conllu,
    /// One sentence a line, with byte and character offsets; for JSON Lines, one document
    Json,
    /// A tree for a terminal
    Tree,
    /// Arcs over words, in one picture
    Svg,
}

/// The output for one batch, short of the sentences' numbers.
pub struct Page {
    format: Format,
    file: String,
    /// Whether the output names each sentence's file, as it does where there are several.
    names_file: bool,
    opens_file: bool,
    input_bytes: usize,
    /// The comments that the next sentence of CoNLL-U starts with, within a document of JSON Lines.
    document: Option<String>,
    bytes: Vec<u8>,
    pictures: Vec<svg::Picture>,
    /// Where in `bytes` a sentence's number belongs, and that sentence's index on the page.
    numbers: Vec<(usize, usize)>,
    sentences: usize,
    notes: Vec<Note>,
    /// What ends the run, after this page.
    pub failure: Option<anyhow::Error>,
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
            document: None,
            bytes: Vec::new(),
            pictures: Vec::new(),
            numbers: Vec::new(),
            sentences: 0,
            notes: Vec::new(),
            failure: None,
        }
    }

    pub fn add_tokenized(&mut self, sentence: &Tokenized, cursor: &mut Cursor) {
        match self.format {
            Format::Conllu => conllu::tokenized(self, sentence),
            Format::Json => json::tokenized(self, sentence, cursor),
            Format::Tree => tree::put(self, sentence),
            Format::Svg => self.pictures.push(svg::draw(sentence.words)),
        }
        self.sentences += 1;
    }

    pub fn add_annotated(&mut self, sentence: &Annotated) {
        match self.format {
            Format::Conllu => conllu::annotated(self, sentence),
            Format::Json => {
                sentence.as_tokenized(|it| json::annotated(self, sentence.sentence, it))
            }
            Format::Tree => sentence.as_tokenized(|it| tree::put(self, it)),
            Format::Svg => sentence.as_tokenized(|it| self.pictures.push(svg::draw(it.words))),
        }
        self.sentences += 1;
    }

    /// Starts a document of JSON Lines, or says why it cannot be written.
    pub fn open_document(&mut self, fields: &Fields, line: usize) -> Result<(), String> {
        if self.format == Format::Json {
            json::open_document(self, fields)?;
        } else if fields.paragraphs.is_empty() {
            self.warn(line, "a document without text is left out: only --format json keeps those");
        }
        let is_conllu = self.format == Format::Conllu;
        self.document =
            Some(if is_conllu { conllu::header(self, fields, line) } else { "".into() });
        Ok(())
    }

    pub fn close_document(&mut self) {
        self.document = None;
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
    pub fn refuse_and_copy(&mut self, sentence: &Annotated, cause: &str) {
        if self.format == Format::Conllu {
            conllu::annotated(self, sentence);
        }
        self.refuse(sentence.sentence.line(), cause);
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
        self.numbers.push((self.bytes.len(), self.sentences));
        self
    }

    /// Writes a character of the basic plane as CoNLL-U and JSON both escape it.
    fn put_escaped(&mut self, character: char) -> &mut Self {
        let digit = |shift: u32| b"0123456789ABCDEF"[(character as usize >> shift) & 15];
        self.put("\\u").bytes.extend([12, 8, 4, 0].map(digit));
        self
    }
}
