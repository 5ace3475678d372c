//! From a passage's bytes to places in its file.

use crate::files::{Place, line_ends};

/// A lookup takes time in proportion to its distance from the last.
pub struct Cursor<'a> {
    text: &'a str,
    pub start: Place,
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

    pub fn character_at(&mut self, byte: usize) -> usize {
        self.characters = (byte, self.seek(self.characters, byte, |text| text.chars().count()));
        self.start.character + self.characters.1
    }
}
