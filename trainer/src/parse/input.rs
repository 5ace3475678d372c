//! Files to batches of work, each of which can be parsed without the others.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::paragraph::{BlankLine, Splitter, next_paragraph};
use super::passage::{Passage, is_space};
use super::record::Record;
use crate::files::TextReader;
use crate::treebank::{self, Sentence};

/// The bytes of input at which a batch is full.
pub const BATCH: usize = 16 << 10;

/// How a file is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Input {
    /// Running text. A blank line ends a paragraph
    Text,
    /// One sentence a line
    Lines,
    /// One sentence a line, already split at spaces
    Tokens,
    /// CoNLL-U or CoNLL-X
    Conllu,
    /// Malt-TAB: word, tag, head and relation
    Malt,
    /// JSON Lines: one document a line
    Jsonl,
}

impl Input {
    /// What a file is taken for when the user does not say.
    pub fn of(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("conllu" | "conll" | "conllx") => Self::Conllu,
            Some("dp" | "malt") => Self::Malt,
            Some("jsonl" | "ndjson") => Self::Jsonl,
            _ if path == Path::new("-") && io::stdin().is_terminal() => Self::Lines,
            _ => Self::Text,
        }
    }

    pub fn is_treebank(self) -> bool {
        matches!(self, Self::Conllu | Self::Malt)
    }
}

/// What an engine gets as one request.
pub enum Unit {
    Passage(Passage),
    Sentence(Sentence),
    Record(Record),
}

impl Unit {
    pub fn line(&self) -> usize {
        match self {
            Self::Passage(passage) => passage.place.line,
            Self::Sentence(sentence) => sentence.line(),
            Self::Record(record) => record.line,
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Passage(passage) => &passage.text,
            Self::Sentence(sentence) => sentence.source(),
            Self::Record(record) => &record.source,
        }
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
    source: Option<Source>,
    splitter: Option<Splitter<'a>>,
}

impl<'a> Batches<'a> {
    pub fn new(files: Vec<(PathBuf, Input)>, splitter: Option<Splitter<'a>>) -> Result<Self> {
        // A misspelt name should not wait for the files before it.
        for (path, _) in files.iter().filter(|(path, _)| path != Path::new("-")) {
            path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        }
        Ok(Self { files: files.into_iter(), source: None, splitter })
    }

    /// Adds units until the batch is full, or until the next would have to be waited for.
    fn fill(&mut self, batch: &mut Batch) -> Result<()> {
        let mut bytes = 0;
        while bytes < BATCH {
            let source = match &mut self.source {
                Some(source) if bytes == 0 || source.has_unit() => source,
                None if bytes == 0 => {
                    let Some((path, input)) = self.files.next() else { break };
                    batch.opens_file = true;
                    self.source.insert(Source::new(TextReader::open(path)?, input))
                }
                _ => break,
            };
            source.text().name().clone_into(&mut batch.file);
            let start = source.text().place().byte;
            let unit = source.next_unit(self.splitter)?;
            batch.bytes += source.text().place().byte - start;
            match unit {
                Some(unit) => {
                    bytes += unit.text().len();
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
        batch.failure = self.fill(&mut batch).err();
        if batch.failure.is_some() {
            (self.source, self.files) = Default::default();
        }
        (!batch.units.is_empty() || batch.failure.is_some()).then_some(batch)
    }
}

enum Source {
    Text { text: TextReader, in_paragraph: bool },
    Lines { text: TextReader, input: Input },
    Treebank(treebank::Reader),
}

impl Source {
    fn new(mut text: TextReader, input: Input) -> Self {
        match input {
            Input::Text => Self::Text { text, in_paragraph: false },
            Input::Lines | Input::Tokens => Self::Lines { text, input },
            Input::Jsonl => {
                text.mark_invalid_bytes();
                Self::Lines { text, input }
            }
            Input::Conllu | Input::Malt => Self::Treebank(treebank::Reader::new(text)),
        }
    }

    fn text(&self) -> &TextReader {
        match self {
            Self::Text { text, .. } | Self::Lines { text, .. } => text,
            Self::Treebank(reader) => reader.text(),
        }
    }

    /// Whether a whole unit has been read already.
    fn has_unit(&self) -> bool {
        let pending = self.text().pending().trim_start_matches(is_space);
        match self {
            Self::Lines { .. } => pending.contains(['\n', '\r']),
            _ => BlankLine::default().find(pending).is_some(),
        }
    }

    fn next_unit(&mut self, splitter: Option<Splitter>) -> Result<Option<Unit>> {
        match self {
            Self::Text { text, in_paragraph } => {
                Ok(next_paragraph(text, in_paragraph, splitter)?.map(Unit::Passage))
            }
            Self::Lines { text, input } => {
                while let Some((number, line)) = text.next_line()? {
                    if *input == Input::Jsonl {
                        // Joined files leave a byte-order mark at the start of a line.
                        let line = line.trim_start_matches('\u{feff}').trim();
                        if line.is_empty() {
                            continue;
                        }
                        return Ok(Some(Unit::Record(Record {
                            line: number,
                            source: line.to_owned(),
                        })));
                    }
                    if !line.chars().all(is_space) {
                        return Ok(Some(Unit::Passage(Passage {
                            end: line.len(),
                            text: line.to_owned(),
                            place: text.taken_from(),
                            input: *input,
                            opens_paragraph: false,
                        })));
                    }
                }
                Ok(None)
            }
            Self::Treebank(reader) => Ok(reader.next().transpose()?.map(Unit::Sentence)),
        }
    }
}
