//! Running text to paragraphs.

use anyhow::{Result, ensure};

use super::unit::{Source, Unit, has_line};
use crate::files::TextReader;
use crate::parse::passage::{Content, Passage};
use crate::parse::tokens::is_space;

/// The most running text that is held while looking for a place to part it.
const PARAGRAPH_LIMIT: usize = 32 << 20;

/// Given the start of a paragraph, finds the end of a sentence that no later text can change.
pub type Splitter<'a> = &'a (dyn Fn(&str) -> Option<usize> + Sync);

/// How a long paragraph is parted.
#[derive(Clone, Copy)]
pub struct Parting<'a> {
    /// Without one, each paragraph is held whole.
    pub splitter: Option<Splitter<'a>>,
    /// The bytes of a batch. A part is as large, and so is its output.
    pub bytes: usize,
}

/// What ends a paragraph.
#[derive(Clone, Copy)]
pub enum Ending {
    BlankLine,
    LineEnd,
}

/// The search for a blank line in a text that grows, which reads no byte twice.
#[derive(Default)]
struct BlankLine {
    searched: usize,
    /// The latest line end, while only spaces have followed it.
    line_end: Option<usize>,
}

impl BlankLine {
    /// The first line end of all.
    fn find_line_end(&mut self, text: &str) -> Option<usize> {
        if self.line_end.is_none() {
            let found = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[self.searched..]);
            self.line_end = found.map(|at| self.searched + at);
            self.searched = self.line_end.map_or(text.len(), |end| end + 1);
        }
        self.line_end
    }

    /// The first line end that a blank line follows.
    fn find(&mut self, text: &str) -> Option<usize> {
        let within_line = |character| is_space(character) && !matches!(character, '\n' | '\r');
        loop {
            let end = self.find_line_end(text)?;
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

/// Whether a whole paragraph has been read already.
pub fn has_paragraph(text: &TextReader) -> bool {
    BlankLine::default().find(text.pending().trim_start_matches(is_space)).is_some()
}

/// Streams running text.
pub struct Paragraphs<'a> {
    text: TextReader,
    ending: Ending,
    parting: Parting<'a>,
    in_paragraph: bool,
}

impl Source for Paragraphs<'_> {
    fn text(&self) -> &TextReader {
        &self.text
    }

    fn has_unit(&self) -> bool {
        match self.ending {
            Ending::BlankLine => has_paragraph(&self.text),
            Ending::LineEnd => has_line(&self.text),
        }
    }

    fn next_unit(&mut self) -> Result<Option<Unit>> {
        Ok(self.next_passage()?.map(Unit::Passage))
    }
}

impl<'a> Paragraphs<'a> {
    pub fn new(text: TextReader, ending: Ending, parting: Parting<'a>) -> Self {
        Self { text, ending, parting, in_paragraph: false }
    }

    /// The next paragraph, or the next sentences of a long one.
    pub fn next_passage(&mut self) -> Result<Option<Passage>> {
        let Self { text, ending, parting: Parting { splitter, bytes }, in_paragraph } = self;
        let opens_paragraph = !std::mem::take(in_paragraph);
        // Within a paragraph, the space before a sentence tells whether that starts a line.
        if opens_paragraph && !text.skip_while(is_space)? {
            return Ok(None);
        }
        let (mut search, mut long) = (BlankLine::default(), *bytes);
        let (end, seen) = loop {
            let pending = text.pending();
            let start = &pending[..pending.floor_char_boundary(long)];
            let found = match ending {
                Ending::BlankLine => search.find(start),
                Ending::LineEnd => search.find_line_end(start),
            };
            if let Some(end) = found {
                let end = start[..end].trim_end_matches(is_space).len();
                break (end, end);
            }
            if pending.len() >= long {
                // What follows the end is parsed again, so it must not be most of the part.
                let advances = |&end: &usize| end >= long / 2 || long >= PARAGRAPH_LIMIT;
                if let Some(end) = splitter.and_then(|splitter| splitter(start)).filter(advances) {
                    *in_paragraph = true;
                    break (end, start.len());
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
            } else if !text.fill()? {
                let end = text.pending().trim_end_matches(is_space).len();
                break (end, end);
            }
        };
        let seen = text.pending()[..seen].to_owned();
        let place = text.place();
        text.take(end);
        Ok(Some(Passage { opens_paragraph, end, ..Passage::new(seen, place, Content::Text) }))
    }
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
