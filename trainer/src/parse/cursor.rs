//! From a passage's bytes to places in its file.

use std::ops::Range;

use crate::files::{Place, line_ends};

/// A lookup takes time in proportion to its distance from the last.
pub struct Cursor<'a> {
    text: &'a str,
    start: Place,
    /// The line of a text whose own line ends are not the file's.
    only_line: Option<usize>,
    /// A byte, and the characters before it.
    characters: (usize, usize),
    /// A byte, and the line ends before it.
    lines: (usize, usize),
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, start: Place) -> Self {
        Self { text, start, only_line: None, characters: (0, 0), lines: (0, 0) }
    }

    /// Counts all the text as lying on one line.
    pub fn on_line(self, line: usize) -> Self {
        Self { only_line: Some(line), ..self }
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
        self.only_line.unwrap_or(self.start.line + self.lines.1)
    }

    /// A span's bytes and characters.
    pub fn offsets(&mut self, Range { start, end }: Range<usize>) -> [Range<usize>; 2] {
        let bytes = self.start.byte + start..self.start.byte + end;
        [bytes, self.character_at(start)..self.character_at(end)]
    }

    fn character_at(&mut self, byte: usize) -> usize {
        self.characters = (byte, self.seek(self.characters, byte, |text| text.chars().count()));
        self.start.character + self.characters.1
    }
}
