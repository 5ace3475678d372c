//! A block of text that was taken out of its markup, and the way back into its file.

use std::ops::Range;

use super::tokens::is_space;
use crate::files::Place;

/// What an engine reads in place of inline code. Code acts as a name, whatever it spells, and an
/// unknown word with a capital is read as one.
pub const STAND_IN: &str = "Zorbo";

#[derive(Default)]
pub struct Prose {
    /// As a reader sees it.
    pub text: String,
    /// The same, with a stand-in for each piece of code.
    pub masked: String,
    /// They cover both texts, and none is empty.
    pieces: Vec<Piece>,
}

struct Piece {
    text: Range<usize>,
    masked: Range<usize>,
    /// Its bytes in the file.
    file: Range<usize>,
    spelling: Spelling,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    /// As in the file.
    Literal,
    /// Another than the file's, as for `&amp;`.
    Decoded,
    Code,
}

/// A block of prose, with the part of the file that it came from.
pub struct Excerpt {
    pub prose: Prose,
    pub source: String,
    /// Where `source` starts.
    pub place: Place,
}

impl Prose {
    /// Adds text that stands at these bytes of the file, after all that was added before.
    pub fn push(&mut self, text: &str, file: Range<usize>, spelling: Spelling) {
        let append = |whole: &mut String, part: &str| {
            whole.push_str(part);
            whole.len() - part.len()..whole.len()
        };
        // A form has no line ends, and no two spaces in a row.
        let words = || Vec::from_iter(text.split(is_space).filter(|it| !it.is_empty())).join(" ");
        let text = if spelling == Spelling::Code { &words() } else { text };
        if !text.is_empty() {
            let masked = if spelling == Spelling::Code { STAND_IN } else { text };
            let (text, masked) = (append(&mut self.text, text), append(&mut self.masked, masked));
            self.pieces.push(Piece { text, masked, file, spelling });
        }
    }

    /// Makes one piece of code of all that was added since the text had `start` bytes.
    pub fn join_as_code(&mut self, start: usize) {
        let joined = self.pieces.split_off(self.pieces.partition_point(|it| it.text.start < start));
        if let Some((first, last)) = joined.first().zip(joined.last()) {
            let code = self.text.split_off(start);
            self.masked.truncate(first.masked.start);
            self.push(&code, first.file.start..last.file.end, Spelling::Code);
        }
    }

    /// The bytes of the file from its first piece to its last, if it has any.
    pub fn extent(&self) -> Option<Range<usize>> {
        Some(self.pieces.first()?.file.start..self.pieces.last()?.file.end)
    }

    /// The stand-ins that overlap `span`, which is of the masked text as they are.
    pub fn code_in(&self, span: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let first = self.pieces.partition_point(|piece| piece.masked.end <= span.start);
        let within = self.pieces[first..].iter().take_while(move |it| it.masked.start < span.end);
        within.filter(|piece| piece.spelling == Spelling::Code).map(|piece| piece.masked.clone())
    }

    /// From a byte of the masked text to that of the text.
    pub fn unmasked(&self, byte: usize) -> usize {
        match self.pieces.get(self.pieces.partition_point(|piece| piece.masked.end <= byte)) {
            Some(piece) if piece.spelling == Spelling::Code => piece.text.start,
            Some(piece) => piece.text.start + (byte - piece.masked.start),
            None => self.text.len(),
        }
    }

    /// From a span of the text to that of the file, without the markup around it.
    pub fn in_file(&self, Range { start, end }: Range<usize>) -> Range<usize> {
        let byte = |index: usize, byte: usize, edge: fn(&Range<usize>) -> usize| {
            let piece = &self.pieces[index.min(self.pieces.len() - 1)];
            match piece.spelling {
                Spelling::Literal => piece.file.start + (byte - piece.text.start),
                Spelling::Decoded | Spelling::Code => edge(&piece.file),
            }
        };
        let first = self.pieces.partition_point(|piece| piece.text.end <= start);
        let last = self.pieces.partition_point(|piece| piece.text.end < end);
        byte(first, start, |file| file.start)..byte(last, end, |file| file.end)
    }
}
