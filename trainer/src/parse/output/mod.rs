//! Trees to bytes. Workers format pages side by side, and one writer numbers their sentences.

mod conllu;
mod json;
mod svg;
mod tree;
mod writer;

use std::ops::Range;

pub use writer::Writer;

use super::Options;
use super::engine::{Parsed, Tags, Word};
use super::input::Batch;
use super::record::Fields;
use crate::files::{Place, line_ends, shown};
use crate::treebank::{self, Sentence, TagColumn};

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

/// A sentence that was found in a text.
pub struct Tokenized<'a> {
    /// The passage that the words' spans refer to.
    pub text: &'a str,
    /// At least one.
    pub words: &'a [Word<'a>],
    pub confidence: Option<f32>,
    pub column: TagColumn,
    pub opens_paragraph: bool,
}

impl<'a> Tokenized<'a> {
    /// Each surface token's bytes and words.
    fn tokens(&self) -> impl Iterator<Item = (Range<usize>, &'a [Word<'a>])> + use<'a> {
        self.words.chunk_by(|_, next| next.continues_token).map(|words| (extent(words), words))
    }
}

fn extent(words: &[Word]) -> Range<usize> {
    words[0].span.start..words[words.len() - 1].span.end
}

/// A sentence of a treebank.
pub struct Annotated<'a> {
    pub sentence: &'a Sentence,
    /// A word for each of its own, or `None` to keep it as it is.
    pub parsed: Option<&'a Parsed<'a>>,
    pub tags: Tags,
    /// Whether given tags and relations stay.
    pub keeps: bool,
}

impl<'a> Annotated<'a> {
    /// A word of the sentence, with what the model predicts in place of what was given.
    fn updated(&self, mut word: treebank::Word<'a>) -> treebank::Word<'a> {
        if let Some(parsed) = self.parsed.map(|parsed| &parsed.words[word.id - 1]) {
            let fill = |given: &'a str, new| if self.keeps && given != "_" { given } else { new };
            (word.head, word.relation) = (Some(parsed.head), fill(word.relation, parsed.relation));
            match self.tags {
                Tags::Predicted(TagColumn::Upos) => word.upos = fill(word.upos, parsed.tag),
                Tags::Predicted(_) => word.xpos = fill(word.xpos, parsed.tag),
                Tags::Given(_) => {}
            }
        }
        word
    }

    fn confidence_of(&self, word: &treebank::Word) -> Option<f32> {
        self.parsed?.words[word.id - 1].confidence
    }

    /// Shows it to `put` as if it had been found in its own text.
    fn as_tokenized(&self, put: impl FnOnce(&Tokenized)) {
        let (Tags::Predicted(column) | Tags::Given(column)) = self.tags;
        let (mut words, mut start) = (Vec::with_capacity(self.sentence.word_count()), 0);
        let mut given = self.sentence.words().map(|word| self.updated(word));
        for token in self.sentence.tokens() {
            let parts: Vec<_> = given.by_ref().take(token.words.len()).collect();
            let spelt_out = parts.iter().flat_map(|part| part.form.bytes()).eq(token.form.bytes());
            let (whole, mut end) = (start..start + token.form.len(), start);
            for (index, part) in parts.iter().enumerate() {
                end += part.form.len();
                words.push(Word {
                    form: part.form,
                    span: if spelt_out { end - part.form.len()..end } else { whole.clone() },
                    continues_token: index > 0,
                    tag: part.tag(column).unwrap_or("_"),
                    head: part.head.unwrap_or(0),
                    relation: part.relation,
                    confidence: self.confidence_of(part),
                });
            }
            start = whole.end + usize::from(token.space_after);
        }
        let (text, confidence) = (&self.sentence.text(), self.parsed.and_then(|it| it.confidence));
        put(&Tokenized { text, words: &words, confidence, column, opens_paragraph: false });
    }
}

/// Turns a passage's bytes into places in its file, in time that follows the distance moved.
pub struct Cursor<'a> {
    text: &'a str,
    start: Place,
    /// A byte, and the characters before it.
    characters: (usize, usize),
    /// A byte, and the line ends before it.
    lines: (usize, usize),
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, start: Place) -> Self {
        Self { text, start, characters: (0, 0), lines: (0, 0) }
    }

    fn seek(&self, (from, before): (usize, usize), to: usize, count: fn(&str) -> usize) -> usize {
        match from <= to {
            true => before + count(&self.text[from..to]),
            false => before - count(&self.text[to..from]),
        }
    }

    /// `byte` must not lie within a CRLF.
    pub fn line_at(&mut self, byte: usize) -> usize {
        self.lines = (byte, self.seek(self.lines, byte, |text| line_ends(text, false)));
        self.start.line + self.lines.1
    }

    fn character_at(&mut self, byte: usize) -> usize {
        self.characters = (byte, self.seek(self.characters, byte, |text| text.chars().count()));
        self.start.character + self.characters.1
    }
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
