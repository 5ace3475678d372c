//! Files to batches of work, each of which can be parsed without the others.

use std::io::{self, IsTerminal};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sprig_core::text::{Class, class};

use super::engine::{Answers, Engine, Given, Parsed, Refusal, Request};
use super::record::Record;
use crate::files::{Place, TextReader};
use crate::treebank::{self, Sentence};

/// The bytes of input at which a batch is full.
pub const BATCH: usize = 16 << 10;
/// The bytes past which a paragraph is handed on in parts.
const LONG_PARAGRAPH: usize = 64 << 10;
/// The most running text that is held while looking for a place to part it.
const PARAGRAPH_LIMIT: usize = 32 << 20;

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

/// Given the start of a paragraph, finds the end of a sentence that no later text can change.
pub type Splitter<'a> = &'a (dyn Fn(&str) -> Option<usize> + Sync);

/// A line, a paragraph, or some sentences of a long paragraph.
pub struct Passage {
    pub text: String,
    pub place: Place,
    /// `Text`, `Lines` or `Tokens`.
    pub input: Input,
    pub opens_paragraph: bool,
    /// Where its own sentences end. What follows belongs to the next passage, and is here so that
    /// the tokenizer sees what it would see in the whole paragraph.
    pub end: usize,
}

impl Passage {
    /// The bytes of each word, where the user has split them.
    pub fn token_spans(&self) -> Option<Vec<Range<usize>>> {
        let mut start = 0;
        let gaps = self.text.match_indices(is_space).chain([(self.text.len(), "")]);
        let pieces = gaps.map(|(end, gap)| std::mem::replace(&mut start, end + gap.len())..end);
        (self.input == Input::Tokens).then(|| pieces.filter(|piece| !piece.is_empty()).collect())
    }

    /// Has an engine parse it.
    pub fn submit(&self, engine: &mut impl Engine, answers: &mut Answers) -> Result<()> {
        let forms = self.token_spans().into_iter().flatten().map(|span| &self.text[span]);
        let given: Vec<_> = forms.map(Given::new).collect();
        let request = match self.input {
            Input::Tokens => Request::Tokens(&given),
            Input::Lines => Request::Sentence(&self.text),
            _ => Request::Text(&self.text),
        };
        engine.parse(request, answers)
    }

    /// Whether an answer is for one of its own sentences.
    pub fn owns(&self, answer: &Result<Parsed, &Refusal>) -> bool {
        let start =
            answer.as_ref().map_or_else(|refusal| refusal.start, |it| it.words[0].span.start);
        self.end == self.text.len() || start < self.end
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

/// Whether a character may stand between tokens.
pub fn is_space(character: char) -> bool {
    class(character) == Class::Space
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
            Self::Text { text, in_paragraph } => next_paragraph(text, in_paragraph, splitter),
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

/// The search for a blank line in a text that grows, which reads no byte twice.
#[derive(Default)]
struct BlankLine {
    searched: usize,
    /// The latest line end, while only spaces have followed it.
    line_end: Option<usize>,
}

impl BlankLine {
    /// The first line end that a blank line follows.
    fn find(&mut self, text: &str) -> Option<usize> {
        let within_line = |character| is_space(character) && !matches!(character, '\n' | '\r');
        loop {
            if self.line_end.is_none() {
                let found = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[self.searched..]);
                self.line_end = found.map(|at| self.searched + at);
                self.searched = self.line_end.map_or(text.len(), |end| end + 1);
            }
            let end = self.line_end?;
            if text[end..].starts_with("\r\n") {
                self.searched = self.searched.max(end + 2);
            }
            let rest = text[self.searched..].trim_start_matches(within_line);
            self.searched = text.len() - rest.len();
            match rest.bytes().next()? {
                b'\n' | b'\r' => return Some(end),
                _ => self.line_end = None,
            }
        }
    }
}

/// The paragraphs of a document, each with its place in it.
pub fn paragraphs(document: &str) -> Vec<Passage> {
    let (mut passages, mut place, mut rest) = (Vec::new(), Place::START, document);
    loop {
        rest = rest.trim_start_matches(is_space);
        if rest.is_empty() {
            return passages;
        }
        let start = document.len() - rest.len();
        place.character += document[place.byte..start].chars().count();
        place.byte = start;
        let text;
        (text, rest) = rest.split_at(BlankLine::default().find(rest).unwrap_or(rest.len()));
        let text = text.trim_end_matches(is_space).to_owned();
        let end = text.len();
        passages.push(Passage { text, place, input: Input::Text, opens_paragraph: true, end });
    }
}

fn next_paragraph(
    text: &mut TextReader,
    in_paragraph: &mut bool,
    splitter: Option<Splitter>,
) -> Result<Option<Unit>> {
    loop {
        text.take(text.pending().len() - text.pending().trim_start_matches(is_space).len());
        if !text.pending().is_empty() {
            break;
        } else if !text.fill()? {
            return Ok(None);
        }
    }
    let opens_paragraph = !std::mem::take(in_paragraph);
    let (mut blank_line, mut long) = (BlankLine::default(), LONG_PARAGRAPH);
    let end = loop {
        let pending = text.pending();
        if let Some(end) = blank_line.find(pending) {
            break pending[..end].trim_end_matches(is_space).len();
        }
        if pending.len() >= long {
            if let Some(end) = splitter.and_then(|splitter| splitter(pending)) {
                *in_paragraph = true;
                break end;
            }
            ensure!(
                long < PARAGRAPH_LIMIT,
                "{}:{}: no sentence was found to end within the limit of {} MiB: \
                 put blank lines between paragraphs",
                text.name(),
                text.place().line,
                PARAGRAPH_LIMIT >> 20
            );
            // Doubling keeps the time of all the tries linear.
            long *= 2;
        }
        if !text.fill()? {
            break text.pending().trim_end_matches(is_space).len();
        }
    };
    let seen = if *in_paragraph { text.pending() } else { &text.pending()[..end] }.to_owned();
    let place = text.place();
    text.take(end);
    Ok(Some(Unit::Passage(Passage { text: seen, place, input: Input::Text, opens_paragraph, end })))
}

#[cfg(test)]
mod tests {
    use super::BlankLine;

    #[test]
    fn a_blank_line_is_found_however_the_text_arrives() {
        for (text, expected) in [
            ("a\r\nb\r\n \t\r\nc", Some(4)),
            ("a\n b\n\nc", Some(4)),
            ("a\r\rb", Some(1)),
            ("a\r\n b\r\n ", None),
        ] {
            assert_eq!(BlankLine::default().find(text), expected, "{text:?}");
            let mut search = BlankLine::default();
            assert_eq!((0..=text.len()).find_map(|end| search.find(&text[..end])), expected);
        }
    }
}
