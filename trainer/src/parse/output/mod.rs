//! Trees to bytes. Workers format pages side by side, and one writer numbers their sentences.

mod conllu;
mod json;

use std::collections::HashSet;
use std::io::{self, ErrorKind, Write};
use std::ops::Range;

use anyhow::{Result, bail, ensure};

use super::Options;
use super::engine::{Tags, Word};
use super::input::Batch;
use crate::files::{Place, line_ends};
use crate::treebank::{self, Sentence, TagColumn};

/// The most different warnings that a run shows.
const WARNING_LIMIT: usize = 100;

/// How trees are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// CoNLL-U
    #[default]
    Conllu,
    /// One sentence a line, with byte and character offsets
    Json,
}

/// A sentence that was found in a text.
pub struct Tokenized<'a> {
    /// The passage that the words' spans refer to.
    pub text: &'a str,
    /// At least one.
    pub words: &'a [Word<'a>],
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
    /// One for each of its words, or `None` to keep it as it is.
    pub parsed: Option<&'a [Word<'a>]>,
    pub tags: Tags,
}

impl<'a> Annotated<'a> {
    /// A word of the sentence, with what the model predicts in place of what was given.
    fn updated(&self, mut word: treebank::Word<'a>) -> treebank::Word<'a> {
        if let Some(parsed) = self.parsed.map(|words| &words[word.id - 1]) {
            (word.head, word.relation) = (Some(parsed.head), parsed.relation);
            match self.tags {
                Tags::Predicted(TagColumn::Upos) => word.upos = parsed.tag,
                Tags::Predicted(_) => word.xpos = parsed.tag,
                Tags::Given(_) => {}
            }
        }
        word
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
    bytes: Vec<u8>,
    /// Where in `bytes` a sentence's number belongs, and that sentence's index on the page.
    numbers: Vec<(usize, usize)>,
    sentences: usize,
    notes: Vec<Note>,
    /// What ends the run, after this page.
    pub failure: Option<anyhow::Error>,
}

struct Note {
    line: usize,
    is_refusal: bool,
    text: String,
}

impl Page {
    pub fn new(options: &Options, batch: &Batch) -> Self {
        Self {
            format: options.format,
            file: batch.file.clone(),
            names_file: options.files.len() > 1,
            opens_file: batch.opens_file,
            bytes: Vec::new(),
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
        }
        self.sentences += 1;
    }

    pub fn add_annotated(&mut self, sentence: &Annotated) {
        match self.format {
            Format::Conllu => conllu::annotated(self, sentence),
            Format::Json => json::annotated(self, sentence),
        }
        self.sentences += 1;
    }

    /// Leaves out a sentence. It keeps its number, so that the others keep theirs.
    pub fn refuse(&mut self, line: usize, cause: &str) {
        self.notes.push(Note { line, is_refusal: true, text: cause.into() });
        self.sentences += 1;
    }

    pub fn warn(&mut self, line: usize, warning: &str) {
        self.notes.push(Note { line, is_refusal: false, text: warning.into() });
    }

    #[inline]
    fn put(&mut self, text: &str) -> &mut Self {
        self.bytes.extend_from_slice(text.as_bytes());
        self
    }

    #[inline]
    fn put_number(&mut self, number: usize) -> &mut Self {
        self.put(itoa::Buffer::new().format(number))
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

/// Writes pages in their order.
pub struct Writer<W> {
    output: W,
    buffer: Vec<u8>,
    sentences: usize,
    refused: usize,
    warnings: HashSet<String>,
}

impl<W: Write> Writer<W> {
    pub fn new(output: W) -> Self {
        Self { output, buffer: Vec::new(), sentences: 0, refused: 0, warnings: HashSet::new() }
    }

    pub fn write(&mut self, page: Page) -> Result<()> {
        self.buffer.clear();
        let mut copied = 0;
        for (at, index) in page.numbers {
            self.buffer.extend_from_slice(&page.bytes[copied..at]);
            self.buffer.extend(itoa::Buffer::new().format(self.sentences + index + 1).bytes());
            copied = at;
        }
        self.buffer.extend_from_slice(&page.bytes[copied..]);
        self.sentences += page.sentences;
        match self.output.write_all(&self.buffer).and_then(|()| self.output.flush()) {
            Ok(()) => {}
            // Left bare, so that the command line knows it for a reader that has seen enough.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => return Err(error.into()),
            Err(error) => bail!("cannot write the output: {error}"),
        }
        for Note { line, is_refusal, text } in page.notes {
            self.refused += usize::from(is_refusal);
            let level = if is_refusal { "error" } else { "warning" };
            let message = format!("{level}: {}:{line}: {text}\n", page.file);
            if is_refusal || (self.warnings.len() < WARNING_LIMIT && self.warnings.insert(text)) {
                io::stderr().write_all(message.as_bytes()).ok();
            }
        }
        page.failure.map_or(Ok(()), Err)
    }

    /// Fails if any sentence was left out.
    pub fn finish(self) -> Result<()> {
        let Self { refused, sentences, .. } = self;
        ensure!(refused == 0, "{refused} of {sentences} sentences got no tree");
        Ok(())
    }
}
