//! Rows of cells, from CSV and its kin.

use anyhow::Result;
use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::files::{LINE_LIMIT, TextReader};

/// A delimiter for a file of one column. UTF-8 never holds it.
pub const NO_DELIMITER: u8 = 0xff;

/// The most cells in a row: four times a spreadsheet's.
pub const CELL_LIMIT: usize = 1 << 16;

pub struct Row {
    /// A line end within a cell is LF.
    pub cells: Vec<String>,
    /// Its bytes in the file.
    pub length: usize,
}

impl Row {
    /// The [`filled`](Self::filled) cells, without the spaces around them.
    pub fn trimmed(&self) -> impl Iterator<Item = &str> {
        self.filled().iter().map(|cell| cell.trim())
    }

    /// The cells up to the last that is not blank.
    pub fn filled(&self) -> &[String] {
        let last = self.cells.iter().rposition(|cell| !cell.trim().is_empty());
        &self.cells[..last.map_or(0, |last| last + 1)]
    }
}

/// Why a row cannot be read.
#[derive(Clone, Copy)]
pub enum Flaw {
    /// A quote opens a cell, and none ends it.
    Quote,
    TooLong,
    TooWide,
}

pub struct Rows {
    pub delimiter: u8,
    /// Whether the spaces after a delimiter are layout.
    pub is_spaced: bool,
    quoted: Reader,
    /// For tabs, between which many programs write quotes as they are.
    unquoted: Option<Reader>,
}

impl Rows {
    pub fn new(delimiter: u8, quotes_may_be_text: bool) -> Self {
        let reader = |quoting| ReaderBuilder::new().delimiter(delimiter).quoting(quoting).build();
        Self {
            delimiter,
            is_spaced: false,
            quoted: reader(true),
            unquoted: quotes_may_be_text.then(|| reader(false)),
        }
    }

    /// The row at which the pending text starts. It stays pending.
    pub fn peek(&mut self, text: &mut TextReader) -> Result<Result<Row, Flaw>> {
        match (read(&mut self.quoted, true, self.is_spaced, text)?, &mut self.unquoted) {
            (Err(_), Some(unquoted)) => read(unquoted, false, self.is_spaced, text),
            (row, _) => Ok(row),
        }
    }
}

fn read(
    reader: &mut Reader,
    quoting: bool,
    is_spaced: bool,
    text: &mut TextReader,
) -> Result<Result<Row, Flaw>> {
    reader.reset();
    let (mut row, mut start) = (Row { cells: Vec::new(), length: 0 }, 0);
    let (mut cell, mut buffer) = (Vec::new(), [0; 1024]);
    while row.length <= LINE_LIMIT {
        // The reader takes an empty input for the end.
        while row.length == text.pending().len() && text.fill()? {}
        let pending = text.pending().as_bytes();
        if is_spaced && start > 0 && start == row.length && pending.get(start) == Some(&b' ') {
            (start, row.length) = (start + 1, start + 1);
            continue;
        }
        let (outcome, read, written) = reader.read_field(&pending[row.length..], &mut buffer);
        row.length += read;
        cell.extend_from_slice(&buffer[..written]);
        let ends_row = match outcome {
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::End => true,
        };
        let value = String::from_utf8_lossy(&cell);
        // The reader would drop a stray quote, or run on to the next one over any number of rows.
        if quoting
            && let Some(rest) = pending[start..row.length].strip_prefix(b"\"")
            && !is_closed(rest, &value)
        {
            return Ok(Err(Flaw::Quote));
        }
        row.cells.push(value.replace("\r\n", "\n").replace('\r', "\n"));
        if ends_row {
            return Ok(Ok(row));
        } else if row.cells.len() == CELL_LIMIT {
            return Ok(Err(Flaw::TooWide));
        }
        cell.clear();
        start = row.length;
    }
    Ok(Err(Flaw::TooLong))
}

/// Whether `written`, which follows an opening quote, spells `value` and then closes the quote.
fn is_closed(written: &[u8], value: &str) -> bool {
    let rest = written.strip_prefix(value.trim_end().replace('"', "\"\"").as_bytes());
    rest.is_some_and(|rest| String::from_utf8_lossy(rest).trim_start().starts_with('"'))
}
