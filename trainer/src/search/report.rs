//! Matches, as they are printed.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Write as _;
use std::io::Write;

use anyhow::{Result, ensure};
use serde::{Serialize, Serializer};

use super::{Field, Match, Matches, Pattern};
use crate::files::printable;
use crate::parse::{Options, send};
use crate::{Node, Tree};

/// The most different rows of counts, which are held until the end.
const MAX_ROWS: usize = 5_000_000;
/// The bytes of output that may wait.
const BUFFER: usize = 64 << 10;

/// How matches are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Layout {
    /// Each match in its sentence, with its file and line
    #[default]
    Text,
    /// One match a line, with its words' columns and offsets
    Json,
    /// One match a row, for a spreadsheet
    Csv,
    /// Each sentence that has a match, with a comment for each
    Conllu,
    /// How often each combination of named words occurs, from the commonest down
    #[cfg_attr(feature = "cli", value(alias = "count"))]
    Counts,
    /// The number of matches
    #[cfg_attr(feature = "cli", value(skip))]
    Total,
}

pub struct Report<W> {
    output: W,
    buffer: String,
    at_terminal: bool,
    layout: Layout,
    by: Option<Field>,
    /// The pattern's names, after one for the first node if that has none.
    names: Vec<String>,
    adds_first: bool,
    has_records: bool,
    /// The open record's id.
    document: Option<String>,
    /// The comments that open it, until a sentence has taken them.
    comments: String,
    total: u64,
    counts: HashMap<String, u64>,
}

/// `name`, with underscores until it is none of `others`.
fn distinct(mut name: String, others: &[String]) -> String {
    while others.contains(&name) {
        name.push('_');
    }
    name
}

impl<W: Write> Report<W> {
    /// `by` is for counts, and `has_mark` starts CSV with a byte-order mark.
    pub fn new(
        pattern: &Pattern,
        options: &Options,
        layout: Layout,
        by: Option<Field>,
        has_mark: bool,
        output: W,
    ) -> Self {
        let (mut names, adds_first) = (pattern.names.clone(), !pattern.term.names_its_word());
        // One who counts has named what they count.
        let adds_first = adds_first && (layout != Layout::Counts || names.is_empty());
        if adds_first {
            names.insert(0, distinct("match".into(), &names));
        }
        let mut report = Self {
            output,
            buffer: if has_mark { "\u{feff}".into() } else { String::new() },
            at_terminal: options.at_terminal,
            layout,
            by,
            names,
            adds_first,
            has_records: options.inputs().iter().any(|input| input.has_records()),
            document: None,
            comments: String::new(),
            total: 0,
            counts: HashMap::new(),
        };
        if layout == Layout::Csv {
            report.put_header();
        }
        report
    }

    /// Starts another text. A record's comes with its id and its comments.
    pub fn open(&mut self, record: Option<(Option<String>, String)>) {
        (self.document, self.comments) = record.unwrap_or_default();
    }

    pub fn add(&mut self, file: &str, tree: &Tree, matches: &Matches) -> Result<()> {
        if self.layout == Layout::Conllu {
            self.buffer.extend([std::mem::take(&mut self.comments)]);
            // Those of an earlier search would pass for this one's.
            let lines = tree.comments.split_inclusive('\n');
            self.buffer.extend(lines.filter(|line| !line.starts_with("# match = ")));
        }
        for found in matches.iter(tree) {
            let words = self.words(found);
            self.total += 1;
            match self.layout {
                Layout::Text => self.put_context(file, tree, &words)?,
                Layout::Json => self.put_json(file, tree, &words)?,
                Layout::Csv => self.put_row(file, tree, &words),
                Layout::Conllu => {
                    self.buffer += "# match =";
                    for (name, word) in self.names.iter().zip(words) {
                        word.map_or(Ok(()), |it| write!(self.buffer, " {name}:{}", it.id()))?;
                    }
                    self.buffer += "\n";
                }
                Layout::Counts => self.count(&words)?,
                Layout::Total => {}
            }
            if self.buffer.len() > BUFFER {
                self.flush()?;
            }
        }
        if self.layout == Layout::Conllu {
            self.buffer += &tree.rows;
        }
        Ok(())
    }

    /// One for each of `names`.
    fn words<'a>(&self, found: Match<'a>) -> Vec<Option<Node<'a>>> {
        self.adds_first.then(|| Some(found.word())).into_iter().chain(found.named()).collect()
    }

    fn put_context(&mut self, file: &str, tree: &Tree, words: &[Option<Node>]) -> Result<()> {
        let (mut line, mut end) = (format!("{file}:{}: ", tree.line()), 0);
        tree.rank().map_or(Ok(()), |rank| write!(line, "rank {rank}: "))?;
        for word in tree.words() {
            let span = &word.stored().within;
            // The words of a contraction may share its letters.
            line += tree.text().get(end..span.start).unwrap_or(" ");
            end = span.end;
            let is_it = |it: &Option<Node>| it.is_some_and(|it| it.id() == word.id());
            let names = self.names.iter().zip(words).filter(|(_, it)| is_it(it));
            match &Vec::from_iter(names.map(|(name, _)| name.as_str()))[..] {
                [] => line += word.form(),
                names => write!(line, "[{} {}]", names.join(","), word.form())?,
            }
        }
        let pieces = Vec::from_iter(line.split_whitespace());
        Ok(writeln!(self.buffer, "{}", printable(&pieces.join(" ")))?)
    }

    fn put_json(&mut self, file: &str, tree: &Tree, words: &[Option<Node>]) -> Result<()> {
        let record =
            JsonMatch {
                file,
                line: tree.line(),
                document: self.document.as_deref(),
                sent_id: sent_id(tree),
                text: tree.text(),
                rank: tree.rank(),
                probability: tree.probability(),
                confidence: tree.confidence(),
                nodes: Vec::from_iter(self.names.iter().zip(words).map(|(name, word)| {
                    (name.as_str(), word.map(|word| JsonWord::new(tree, word)))
                })),
            };
        // As in `parse`, nothing is left that a terminal obeys or a line reader breaks at.
        for character in serde_json::to_string(&record)?.chars() {
            match character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
                true => write!(self.buffer, "\\u{:04X}", u32::from(character))?,
                false => self.buffer.push(character),
            }
        }
        self.buffer.push('\n');
        Ok(())
    }

    fn put_header(&mut self) {
        let mut header = Vec::new();
        let other = |name: String| distinct(name, &self.names);
        let places = ["file", "line", "document", "sent_id"].into_iter();
        header.extend(
            places.filter(|&it| it != "document" || self.has_records).map(|it| other(it.into())),
        );
        header.extend_from_slice(&self.names);
        for suffix in ["lemma", "id", "phrase"] {
            header.extend(self.names.iter().map(|name| other(format!("{name}_{suffix}"))));
        }
        header.push(other("text".into()));
        self.put_cells(header.into_iter().map(Cow::Owned));
    }

    fn put_row<'a>(&mut self, file: &'a str, tree: &'a Tree, words: &[Option<Node<'a>>]) {
        let mut cells: Vec<Cow<str>> = vec![file.into(), tree.line().to_string().into()];
        cells.extend(self.has_records.then(|| self.document.clone().unwrap_or_default().into()));
        cells.push(sent_id(tree).unwrap_or_default().into());
        for field in [Field::Form, Field::Lemma, Field::Id] {
            cells.extend(
                words.iter().map(|word| word.and_then(|it| field.of(it)).unwrap_or_default()),
            );
        }
        cells.extend(words.iter().map(|word| word.map_or("", |it| phrase(tree, it)).into()));
        self.put_cells(cells.into_iter().chain([tree.text().into()]));
    }

    fn put_cells<'a>(&mut self, cells: impl Iterator<Item = Cow<'a, str>>) {
        let cells = Vec::from_iter(cells.map(|cell| csv_cell(&cell)));
        self.buffer.extend([&cells.join(","), "\n"]);
    }

    fn count(&mut self, words: &[Option<Node>]) -> Result<()> {
        let value = |word: Node| match self.by {
            Some(field) => field.of(word).map(|it| printable(&it)),
            None => Some(printable(word.lemma().unwrap_or(word.form()))),
        };
        let values = words.iter().map(|word| word.and_then(value).unwrap_or_else(|| "_".into()));
        *self.counts.entry(Vec::from_iter(values).join("  ")).or_default() += 1;
        ensure!(
            self.counts.len() <= MAX_ROWS,
            "the counts pass the limit of {MAX_ROWS} rows: name fewer nodes, or use --format csv"
        );
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        let buffer = std::mem::take(&mut self.buffer);
        send(&mut self.output, buffer.as_bytes(), self.at_terminal)
    }

    pub fn finish(&mut self) -> Result<()> {
        if self.layout == Layout::Total {
            writeln!(self.buffer, "{}", self.total)?;
        }
        let mut rows = Vec::from_iter(self.counts.drain());
        rows.sort_unstable_by(|this, that| that.1.cmp(&this.1).then(this.0.cmp(&that.0)));
        rows.iter().try_for_each(|(row, count)| writeln!(self.buffer, "{count:>7}  {row}"))?;
        self.flush()
    }
}

fn sent_id(tree: &Tree) -> Option<&str> {
    tree.comments().find_map(|(key, value)| (key == "sent_id").then_some(value))
}

/// The text of a word's subtree.
fn phrase<'a>(tree: &'a Tree, word: Node) -> &'a str {
    let ids = word.phrase();
    tree.word(ids.start)
        .zip(tree.word(ids.end - 1))
        .map_or("", |(first, last)| first.text_through(last))
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn csv_cell(text: &str) -> String {
    let text = printable(&text.replace("\r\n", "\n"));
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let guard = if is_formula { "'" } else { "" };
    match is_formula || text.contains(['"', ',', ';', ' ']) {
        true => format!("\"{guard}{}\"", text.replace('"', "\"\"")),
        false => text,
    }
}

#[derive(Serialize)]
struct JsonMatch<'a> {
    file: &'a str,
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    document: Option<&'a str>,
    sent_id: Option<&'a str>,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    rank: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    probability: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<f32>,
    #[serde(serialize_with = "as_object")]
    nodes: Vec<(&'a str, Option<JsonWord<'a>>)>,
}

fn as_object<S: Serializer>(nodes: &[(&str, Option<JsonWord>)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(nodes.iter().map(|(name, word)| (name, word)))
}

#[derive(Serialize)]
struct JsonWord<'a> {
    id: usize,
    form: &'a str,
    lemma: Option<&'a str>,
    upos: Option<&'a str>,
    xpos: Option<&'a str>,
    features: Option<&'a str>,
    head: Option<usize>,
    relation: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<f32>,
    byte_start: usize,
    byte_end: usize,
    char_start: usize,
    char_end: usize,
    phrase: &'a str,
}

impl<'a> JsonWord<'a> {
    fn new(tree: &'a Tree, word: Node<'a>) -> Self {
        let (bytes, characters) = (word.bytes(), word.characters());
        Self {
            id: word.id(),
            form: word.form(),
            lemma: word.lemma(),
            upos: word.upos(),
            xpos: word.xpos(),
            features: word.features(),
            head: word.head_id(),
            relation: word.relation(),
            confidence: word.confidence(),
            byte_start: bytes.start,
            byte_end: bytes.end,
            char_start: characters.start,
            char_end: characters.end,
            phrase: phrase(tree, word),
        }
    }
}
