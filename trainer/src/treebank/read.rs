//! Lines to checked sentences.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::sentence::{Kind, Layout, Sentence, split};
use crate::files::{TextReader, excerpt};

/// The most bytes in one sentence's lines.
const SENTENCE_LIMIT: usize = 64 << 20;
/// Spreadsheets pad every line with tabs.
const PADDING: [char; 2] = [' ', '\t'];

/// Why a sentence's heads can be no tree. Its lines are sound, and so is the rest of the file.
#[derive(Debug)]
pub struct HeadFault {
    pub line: usize,
    pub cause: String,
}

/// Streams a treebank's sentences. The first word's columns decide the layout.
pub struct Reader {
    text: TextReader,
    /// The number of columns, once a word has shown it.
    columns: Option<usize>,
}

impl Reader {
    pub fn new(text: TextReader) -> Self {
        Self { text, columns: None }
    }

    /// The text that it reads from.
    pub fn text(&self) -> &TextReader {
        &self.text
    }

    /// The next sentence, even if a head is past its end or the heads form a cycle.
    pub fn next_with_fault(&mut self) -> Result<Option<(Sentence, Option<HeadFault>)>> {
        let (mut draft, is_first) = (Draft::default(), self.columns.is_none());
        if is_first {
            // A line that starts with `#` may be a comment or a word of Malt-TAB. The others tell.
            let tells = |line: &str| {
                !line.trim().is_empty() && !line.trim_start_matches('\u{feff}').starts_with('#')
            };
            let columns =
                self.text.peek_line(tells)?.map(|line| split(line.trim_end_matches(PADDING)).1);
            self.columns = columns.filter(|&count| layout_of(count) == Some(Layout::Conll));
        }
        while let Some((number, line)) = self.text.next_line()? {
            // Files that were joined keep their byte-order marks.
            let line =
                if draft.rows.is_empty() { line.trim_start_matches('\u{feff}') } else { line };
            if !line.trim().is_empty() {
                let added = draft.add(number, line, &mut self.columns);
                added.with_context(|| format!("{}:{number}", self.text.name()))?;
            } else if !draft.word_lines.is_empty() {
                break;
            }
        }
        if draft.rows.is_empty() {
            return Ok(None);
        }
        let layout = self.columns.and_then(layout_of).unwrap_or(Layout::Conll);
        let name = self.text.name();
        let (sentence, fault) =
            draft.finish(layout).map_err(|(line, cause)| anyhow!("{name}:{line}: {cause}"))?;
        let only_ids = || sentence.words().all(|word| word.form.parse() == Ok(word.id));
        ensure!(
            !(is_first && layout == Layout::Malt && sentence.word_count() > 1 && only_ids()),
            "{name}:{}: the lines start with ids, but are too short for CoNLL-U: fill them to 10 columns with _",
            sentence.line()
        );
        Ok(Some((sentence, fault)))
    }
}

impl Iterator for Reader {
    type Item = Result<Sentence>;

    fn next(&mut self) -> Option<Self::Item> {
        let outcome = self.next_with_fault().transpose()?;
        Some(outcome.and_then(|(sentence, fault)| match fault {
            Some(HeadFault { line, cause }) => bail!("{}:{line}: {cause}", self.text.name()),
            None => Ok(sentence),
        }))
    }
}

fn layout_of(columns: usize) -> Option<Layout> {
    match columns {
        2..=4 => Some(Layout::Malt),
        8 | 10 => Some(Layout::Conll),
        _ => None,
    }
}

/// The lines of a sentence so far.
#[derive(Default)]
struct Draft {
    source: String,
    rows: Vec<(Kind, u32)>,
    first_line: usize,
    word_lines: Vec<usize>,
    /// The latest multiword token's last word, and its line.
    multiword: (usize, usize),
}

impl Draft {
    fn add(&mut self, number: usize, line: &str, expected: &mut Option<usize>) -> Result<()> {
        let trimmed = line.trim_end_matches(PADDING);
        let (columns, count) = split(trimmed);
        // In Malt-TAB, `#` may also start a word.
        let may_be_word = layout_of(count) == Some(Layout::Malt)
            && expected.is_none_or(|expected| expected == count)
            && !columns[0].contains(' ')
            && !columns[1].is_empty();
        let (kind, line) = if line.starts_with('#') && !may_be_word {
            (Kind::Comment, line.trim_end_matches('\t'))
        } else {
            let layout = check_columns(trimmed, count, expected)?;
            if let Some(empty) = columns.iter().position(|column| column.is_empty()) {
                bail!("column {} is empty: write _ for a value that is unknown", empty + 1);
            }
            let kind = match layout {
                Layout::Conll => self.identify(number, columns[0], columns[6])?,
                Layout::Malt => self.word(number, columns[2])?,
            };
            (kind, trimmed)
        };
        ensure!(
            self.source.len() + line.len() < SENTENCE_LIMIT,
            "the sentence is past the limit of {} MiB: put a blank line after each sentence",
            SENTENCE_LIMIT >> 20
        );
        if self.rows.is_empty() {
            self.first_line = number;
        }
        self.source.push_str(line);
        self.rows.push((kind, self.source.len() as u32));
        self.source.push('\n');
        Ok(())
    }

    /// Tells a word from a multiword token and an empty node, by the id.
    fn identify(&mut self, number: usize, id: &str, head: &str) -> Result<Kind> {
        let next = self.word_lines.len() + 1;
        let parse = |part: &str| {
            part.parse::<u32>().map_err(|_| {
                anyhow!("the id {} is not of the form 3, 3-4 or 3.1: correct it", excerpt(id))
            })
        };
        if let Some((first, last)) = id.split_once('-') {
            let (first, last) = (parse(first)?, parse(last)?);
            ensure!(
                first as usize == next && last > first,
                "the range {id} must run from the next word, {next}, to a later one: correct it"
            );
            ensure!(self.multiword.0 < next, "the range {id} overlaps the one before: correct it");
            self.multiword = (last as usize, number);
            Ok(Kind::Multiword { first, last })
        } else if let Some((after, index)) = id.split_once('.') {
            parse(index)?;
            ensure!(
                parse(after)? as usize == next - 1,
                "the empty node {id} stands after word {}: move it, or correct its id",
                next - 1
            );
            Ok(Kind::EmptyNode)
        } else {
            let id = parse(id)?;
            ensure!(
                id as usize == next,
                "the id is {id}, where {next} is next: \
                 number the words from 1, and put a blank line after each sentence"
            );
            self.word(number, head)
        }
    }

    fn word(&mut self, number: usize, head: &str) -> Result<Kind> {
        let head = match head {
            "_" => None,
            head => Some(head.parse().map_err(|_| {
                let head = excerpt(head);
                anyhow!("the head {head} is no word's number: write one, 0 for the root, or _")
            })?),
        };
        self.word_lines.push(number);
        Ok(Kind::Word { id: self.word_lines.len() as u32, head })
    }

    /// Checks what only the whole sentence shows. A fault is a line and a cause.
    fn finish(self, layout: Layout) -> Result<(Sentence, Option<HeadFault>), (usize, String)> {
        let Self { mut source, rows, first_line: line, word_lines, multiword } = self;
        let word_count = word_lines.len();
        if word_count == 0 {
            return Err((line, "no word follows: remove these lines, or add their words".into()));
        }
        let past_end = |what: &str, id: usize| {
            format!(
                "the {what} {id} is past the sentence's last word, {word_count}: \
                 correct it, or remove a blank line within the sentence"
            )
        };
        if multiword.0 > word_count {
            return Err((multiword.1, past_end("range that ends at", multiword.0)));
        }
        source.shrink_to_fit();
        let sentence = Sentence { source, rows, layout, word_count, line };
        // An unknown head closes no cycle, as if it were the root.
        let heads: Vec<usize> = sentence.given_heads().map(|head| head.unwrap_or(0)).collect();
        let fault = match heads.iter().position(|&head| head > word_count) {
            Some(index) => Some((index, past_end("head", heads[index]))),
            None => word_on_cycle(&heads).map(|word| (word - 1, describe_cycle(&heads, word))),
        };
        Ok((sentence, fault.map(|(index, cause)| HeadFault { line: word_lines[index], cause })))
    }
}

fn check_columns(line: &str, count: usize, expected: &mut Option<usize>) -> Result<Layout> {
    // A lone CoNLL line that has lost some of its tabs must not pass for Malt-TAB.
    let spaced = count < 8 && line.starts_with('1') && line.split_whitespace().count() >= 8;
    if let Some(layout) = layout_of(count)
        && !(spaced && expected.is_none())
        && *expected.get_or_insert(count) == count
    {
        return Ok(layout);
    }
    let fields: Vec<&str> = line.split_whitespace().collect();
    let fits = match *expected {
        Some(expected) => fields.len() >= expected,
        // Prose has spaces too, but no number where Malt-TAB has the head.
        None => {
            spaced
                || matches!(fields[..], [_, _, head] | [_, _, head, _] if head.parse::<u32>().is_ok())
        }
    };
    let quoted = excerpt(line);
    if fields.len() > count && fits {
        bail!("the columns of {quoted} are split by spaces: split them with tabs");
    }
    let found = if count == 1 { "1 column".into() } else { format!("{count} columns") };
    match expected {
        Some(expected) => {
            bail!("{quoted} has {found}, and the lines before have {expected}: give it as many")
        }
        None => bail!(
            "{quoted} has {found}: a treebank has 10 (CoNLL-U, CoNLL-X) or 4 (Malt-TAB), \
             split by tabs"
        ),
    }
}

/// Finds a word that is its own ancestor, in linear time.
fn word_on_cycle(heads: &[usize]) -> Option<usize> {
    // The word from which each one was first reached.
    let mut reached_from = vec![0; heads.len() + 1];
    (1..=heads.len()).find_map(|start| {
        let mut word = start;
        while word != 0 && reached_from[word] == 0 {
            reached_from[word] = start;
            word = heads[word - 1];
        }
        (reached_from[word] == start).then_some(word)
    })
}

fn describe_cycle(heads: &[usize], start: usize) -> String {
    const LISTED: usize = 12;
    let next = |&word: &usize| Some(heads[word - 1]).filter(|&head| head != start);
    let cycle = std::iter::successors(Some(start), next).take(LISTED);
    let mut words: Vec<String> = cycle.map(|word| word.to_string()).collect();
    words.push(if words.len() < LISTED { start.to_string() } else { "…".into() });
    format!("the heads form a cycle, {}: attach one of these words elsewhere", words.join(" → "))
}
