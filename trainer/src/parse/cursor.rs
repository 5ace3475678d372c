//! From a passage's bytes to places in its file.

use std::ops::Range;

use super::prose::{Excerpt, Prose};
use crate::files::{Place, line_ends};

/// A lookup takes time in proportion to its distance from the last.
pub struct Cursor<'a> {
    text: &'a str,
    start: Place,
    /// The line of a text whose own line ends are not the file's.
    only_line: Option<usize>,
    /// What the caller's bytes count in, where that is not `text` itself.
    prose: Option<&'a Prose>,
    /// A byte, and the characters before it.
    characters: (usize, usize),
    /// A byte, and the line ends before it.
    lines: (usize, usize),
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, start: Place) -> Self {
        Self { text, start, only_line: None, prose: None, characters: (0, 0), lines: (0, 0) }
    }

    /// Takes bytes of the excerpt's prose.
    pub fn through(excerpt: &'a Excerpt) -> Self {
        Self { prose: Some(&excerpt.prose), ..Self::new(&excerpt.source, excerpt.place) }
    }

    fn in_text(&self, span: Range<usize>) -> Range<usize> {
        let Some(span) = self.prose.map(|prose| prose.in_file(span.clone())) else { return span };
        span.start - self.start.byte..span.end - self.start.byte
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
        let byte = self.in_text(byte..byte).start;
        self.lines = (byte, self.seek(self.lines, byte, |text| line_ends(text, false)));
        self.only_line.unwrap_or(self.start.line + self.lines.1)
    }

    /// A span's bytes and characters.
    pub fn offsets(&mut self, span: Range<usize>) -> [Range<usize>; 2] {
        let Range { start, end } = self.in_text(span);
        let bytes = self.start.byte + start..self.start.byte + end;
        [bytes, self.character_at(start)..self.character_at(end)]
    }

    fn character_at(&mut self, byte: usize) -> usize {
        self.characters = (byte, self.seek(self.characters, byte, |text| text.chars().count()));
        self.start.character + self.characters.1
    }
}
