//! Running text to paragraphs.

use anyhow::{Result, ensure};

use super::Input;
use super::input::BATCH;
use super::passage::{Passage, is_space};
use crate::files::{Place, TextReader};

/// The most running text that is held while looking for a place to part it.
const PARAGRAPH_LIMIT: usize = 32 << 20;

/// Given the start of a paragraph, finds the end of a sentence that no later text can change.
pub type Splitter<'a> = &'a (dyn Fn(&str) -> Option<usize> + Sync);

/// The search for a blank line in a text that grows, which reads no byte twice.
#[derive(Default)]
pub struct BlankLine {
    searched: usize,
    /// The latest line end, while only spaces have followed it.
    line_end: Option<usize>,
}

impl BlankLine {
    /// The first line end that a blank line follows.
    pub fn find(&mut self, text: &str) -> Option<usize> {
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

/// The next paragraph of a stream, or the next sentences of a long one.
pub fn next_paragraph(
    text: &mut TextReader,
    in_paragraph: &mut bool,
    splitter: Option<Splitter>,
) -> Result<Option<Passage>> {
    loop {
        text.take(text.pending().len() - text.pending().trim_start_matches(is_space).len());
        if !text.pending().is_empty() {
            break;
        } else if !text.fill()? {
            return Ok(None);
        }
    }
    let opens_paragraph = !std::mem::take(in_paragraph);
    // A part of a long paragraph is as large as a batch of short ones, and so is its output.
    let (mut blank_line, mut long) = (BlankLine::default(), BATCH);
    let (end, seen) = loop {
        let pending = text.pending();
        let start = &pending[..pending.floor_char_boundary(long)];
        if let Some(end) = blank_line.find(start) {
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
    Ok(Some(Passage { text: seen, place, input: Input::Text, opens_paragraph, end }))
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
