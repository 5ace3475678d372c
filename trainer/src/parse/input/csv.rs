//! CSV and TSV: a header, and a document in each row.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};

use super::documents::{Document, INVALID, Records, too_long};
use super::rows::{CELL_LIMIT, Flaw, NO_DELIMITER, Row, Rows};
use super::unit::Record;
use crate::files::{INVALID_BYTES, TextReader, excerpt};
use crate::parse::tokens::is_space;

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The most lines of text above the header.
const TITLE_LIMIT: usize = 20;

const TITLE: &str = "what stands above the header is taken for a title, and left out";
const ROWS_IN_CELL: &str = "a cell in quotes holds tabs and line ends: if those are rows, put \
    each cell that has a quote in quotes, and double that quote";

pub struct Csv {
    rows: Rows,
    header: Row,
    /// A different one for each column.
    names: Vec<String>,
    text_column: usize,
    id_column: Option<usize>,
    /// A line and a doubt about it, until the user is told.
    warning: Option<(usize, &'static str)>,
}

impl Csv {
    /// Reads up to the header: the first row that names `field`, under any delimiter. The rows
    /// above it must be narrower, or else it is data that happens to hold that word.
    pub fn new(text: &mut TextReader, field: &str) -> Result<Self> {
        let mut readers = DELIMITERS.map(|delimiter| (Rows::new(delimiter, delimiter == b'\t'), 0));
        let (mut title, mut widest, mut doubted) = (None, (0, Vec::new()), None);
        for _ in 0..=TITLE_LIMIT {
            let Some(line) = skip_blank_lines(text)? else { break };
            let mut found: Option<(u8, Row, usize)> = None;
            for (rows, widest_above) in &mut readers {
                let Ok(row) = rows.peek(text)? else { continue };
                let width = row.filled().len();
                if width > widest.1.len() {
                    widest = (line, row.filled().to_vec());
                }
                let is_wider = *widest_above < width.max(2);
                *widest_above = width.max(*widest_above);
                let Some(column) = column_of(field, &row) else { continue };
                if !is_wider {
                    doubted = doubted.or(Some(line));
                } else if found.as_ref().is_none_or(|it| it.1.cells.len() < row.cells.len()) {
                    found = Some((rows.delimiter, row, column));
                }
            }
            if let Some((delimiter, header, text_column)) = found {
                let place = format!("{}:{line}", text.name());
                text.take(header.length);
                if header.filled().len() > 1 || !header_follows(text, field)? {
                    return Self::with_header(&place, delimiter, header, text_column, title);
                }
                title = title.or(Some(line));
                continue;
            }
            let skipped = text.next_line()?.map_or("", |(_, line)| line);
            title = title.or(skipped.contains(char::is_alphanumeric).then_some(line));
        }
        let (name, (line, cells)) = (text.name(), widest);
        ensure!(!cells.is_empty(), "{name} has no header: name the columns in its first line");
        ensure!(!cells.concat().contains(INVALID_BYTES), "{name}:{line}: {INVALID}");
        let names = Vec::from_iter(cells.iter().take(12).map(|cell| excerpt(cell.trim())));
        let fix = match doubted {
            Some(line) => format!("if line {line} is the header, remove the lines above it"),
            None => "make the header the first line; for prose, add --input text".into(),
        };
        bail!(
            "{name}:{line}: no column is named {}, among {}: set --text-field, or {fix}",
            excerpt(field),
            names.join(", ")
        )
    }

    fn with_header(
        place: &str,
        delimiter: u8,
        header: Row,
        text_column: usize,
        title: Option<usize>,
    ) -> Result<Self> {
        let (mut taken, mut names) = (BTreeSet::new(), Vec::new());
        for (index, cell) in header.cells.iter().enumerate() {
            ensure!(!cell.contains(INVALID_BYTES), "{place}: {INVALID}");
            let mut name = cell.trim().to_owned();
            ensure!(
                index == text_column || name != header.cells[text_column].trim(),
                "{place}: two columns are named {}: rename one",
                excerpt(&name)
            );
            while name.is_empty() || !taken.insert(name.clone()) {
                name = format!("{}_{}", if name.is_empty() { "column" } else { &name }, index + 1);
            }
            names.push(name);
        }
        // With one column, the program that wrote it had no need to quote our delimiter.
        let is_tsv = delimiter == b'\t' || names.len() == 1;
        let mut rows = Rows::new(if names.len() == 1 { NO_DELIMITER } else { delimiter }, is_tsv);
        rows.is_spaced = header.cells[1..].iter().all(|cell| cell.starts_with(' '));
        let id_column = column_of("id", &header).filter(|&column| column != text_column);
        let warning = title.map(|line| (line, TITLE));
        Ok(Self { rows, header, names, text_column, id_column, warning })
    }

    fn document(&self, line: usize, mut row: Row) -> Document {
        let (cells, columns) = (row.cells.len(), self.header.filled().len());
        if row.cells.iter().any(|cell| cell.contains(INVALID_BYTES)) {
            return Err(INVALID.into());
        } else if cells < columns || row.filled().len() > self.names.len() {
            let delimiter = char::from(self.rows.delimiter);
            return Err(format!(
                "the header has {columns} cells, and this row has {cells}: give it as many, and \
                 put a cell that holds {delimiter:?} or a line end in quotes"
            ));
        }
        // Spreadsheets pad each row with empty columns that have no name.
        let fields = self.names.iter().zip(&row.cells).take(columns.max(row.filled().len()));
        let fields = Vec::from_iter(fields.map(|(name, cell)| (name.clone(), quoted(cell))));
        let pairs = fields.iter().map(|(name, value)| format!("{}:{value}", quoted(name)));
        let opening = format!("{{{}", Vec::from_iter(pairs).join(","));
        let others = fields.into_iter().filter(|(name, _)| *name != self.names[self.text_column]);
        let id = self.id_column.map(|column| row.cells[column].trim().to_owned());
        let text = row.cells.swap_remove(self.text_column);
        let has_text = !text.chars().all(is_space);
        Ok((
            Record {
                line,
                id: id.filter(|id| !id.is_empty()),
                opening,
                others: others.collect(),
                has_text,
                text: String::new(),
            },
            text,
        ))
    }
}

impl Records for Csv {
    fn warning(&mut self) -> Option<(usize, &'static str)> {
        self.warning.take()
    }

    fn next(&mut self, text: &mut TextReader) -> Result<Option<(usize, Document)>> {
        while let Some(line) = skip_blank_lines(text)? {
            let row = match self.rows.peek(text)? {
                Ok(row) => row,
                Err(flaw) => {
                    // Where the row ends is not known, so the next line is tried as one.
                    text.next_line()?;
                    let cause = match flaw {
                        Flaw::TooWide => format!("the row has over {CELL_LIMIT} cells: drop some"),
                        Flaw::Quote => UNENDED.into(),
                        Flaw::TooLong => too_long() + ", or end the quotes that it opens",
                    };
                    return Ok(Some((line, Err(cause))));
                }
            };
            text.take(row.length);
            // Where quotes are text, two stray ones enclose every row between them.
            let holds_rows = |cell: &String| cell.contains('\t') && cell.contains('\n');
            if self.rows.delimiter == b'\t' && row.cells.iter().any(holds_rows) {
                self.warning = Some((line, ROWS_IN_CELL));
            }
            // Joined files repeat their header.
            let is_header = self.names.len() > 1 && row.trimmed().eq(self.header.trimmed());
            if !row.filled().is_empty() && !is_header {
                return Ok(Some((line, self.document(line, row))));
            }
        }
        Ok(None)
    }
}

const UNENDED: &str = "a cell starts with a quote and does not end with one: put the whole cell in \
    quotes, and double each quote within it";

/// Gives the number of the next line that is not empty.
fn skip_blank_lines(text: &mut TextReader) -> Result<Option<usize>> {
    // Joined files leave a byte-order mark at the start of a line.
    let more = text.skip_while(|character| matches!(character, '\n' | '\r' | '\u{feff}'))?;
    Ok(more.then(|| text.place().line))
}

/// Whether the next line names `field` among several cells. A title may be that word alone.
fn header_follows(text: &mut TextReader, field: &str) -> Result<bool> {
    let line = text.peek_line(|line| line.contains(char::is_alphanumeric))?.unwrap_or_default();
    let cells = line.split(DELIMITERS.map(char::from)).map(|cell| cell.trim_matches('"').into());
    let row = Row { cells: cells.collect(), length: 0 };
    Ok(row.filled().len() > 1 && column_of(field, &row).is_some())
}

/// The cell that holds `field`, or else the one that does in another case.
fn column_of(field: &str, row: &Row) -> Option<usize> {
    let exact = row.trimmed().position(|name| name == field.trim());
    let lower = field.trim().to_lowercase();
    exact.or_else(|| row.trimmed().position(|name| name.to_lowercase() == lower))
}

/// A JSON string that no reader of lines breaks.
fn quoted(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json.replace('\u{85}', r"\u0085").replace('\u{2028}', r"\u2028").replace('\u{2029}', r"\u2029")
}
