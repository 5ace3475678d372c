//! What lists, short lines and the rest of a word say about a boundary.

use super::address::REACH;
use super::atom::Kind;
use super::boundary::Boundary;
use super::folded;

/// A line is full if it would pass this many characters with the next word, unless the next line
/// is longer still. So prose that is wrapped at this width or more reads as if it were not.
pub const FULL_LINE: usize = 50;

/// The same, where a stop or an earlier line end suggests prose.
const SHORT_LINE: usize = 36;

/// No short line has more bytes.
const SHORT_BYTES: usize = 4 * FULL_LINE;

/// What opens an item of a list: `•`, `-`, `2.`, `b)`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Marker {
    /// Its last character, as in a spelling's tail. It is 0 where there is no marker.
    pub mark: u8,
    /// The byte before that, or 0 for a bullet.
    pub count: u8,
}

impl Marker {
    fn next(self) -> Self {
        let count = match self.count {
            0 => 0,
            b'9' => b'0',
            count => count.wrapping_add(1),
        };
        Self { count, ..self }
    }
}

/// How the layout suggests that a sentence ends. It is all 0 where it does not.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Layout {
    /// Not 0 before a marker: whether it goes on counting, and whether it opens a line.
    pub marker: u8,
    /// Not 0 after a short line: its width with the next word.
    pub width: u8,
    /// After a short line: the next one's width beside it, and whether that has a stop.
    pub next_line: u8,
    /// After a short line: whether the sentence started on an earlier one.
    pub wrapped: bool,
}

/// The start of a text, up to a line end.
struct Line {
    /// The characters in it and in its first word, less accents.
    width: usize,
    first_word: usize,
    has_stop: bool,
}

impl Boundary<'_> {
    /// The marker that starts after the boundary.
    #[inline(never)]
    pub(super) fn marker(&self) -> Marker {
        let (first, second) = (self.atom(0), self.atom(1));
        let (length, mark) = (first.spelling.length, second.spelling.tail);
        if second.spaced {
            if length == 1 && matches!(first.kind, Kind::Dash | Kind::Symbol) {
                return Marker { mark: first.spelling.tail as u8, count: 0 };
            }
        } else if (mark == b'.'.into() || mark == b')'.into())
            && self.atom(2).spaced
            && matches!((first.kind, length), (Kind::Digits, ..=2) | (Kind::Lower | Kind::Title, 1))
            // Within a line, a capital is an initial.
            && (first.kind != Kind::Title || first.opens_line)
            && let Some(&count) = self.text().as_bytes().get((first.end as usize).wrapping_sub(1))
        {
            return Marker { mark: mark as u8, count };
        }
        Marker::default()
    }

    #[inline(never)]
    fn line(&self, start: u32, most: usize) -> Line {
        let mut line = Line { width: 0, first_word: usize::MAX, has_stop: false };
        let rest = self.text().as_bytes().get(start as usize..).unwrap_or_default();
        for &byte in rest.iter().take(most) {
            match byte {
                b'\n'..=b'\r' => break,
                // The later bytes of a character, and the first of a combining accent.
                0x80..=0xbf | 0xcc | 0xcd => continue,
                b' ' => line.first_word = line.first_word.min(line.width),
                _ => line.has_stop |= matches!(byte, b'.' | b'!' | b'?'),
            }
            line.width += 1;
        }
        line
    }

    /// Whether the word goes on to something like a file's extension.
    #[inline]
    pub(super) fn has_extension(&self) -> bool {
        let rest = self.text().get(self.atom(0).start as usize..).unwrap_or_default();
        let mut previous = 'a';
        for character in folded(rest.get(..rest.floor_char_boundary(REACH)).unwrap_or_default()) {
            match character {
                'a'..='z' | 'A'..='Z' if previous == '.' => return true,
                'a'..='z' | 'A'..='Z' | '0'..='9' | 'À'..'\u{2000}' => {}
                '-'..='/' | '_' if !matches!(previous, '-'..='/') => {}
                _ => break,
            }
            previous = character;
        }
        false
    }

    /// Whether a short line ends here, or a list's marker follows.
    #[inline]
    pub fn has_layout(&self) -> bool {
        (self.atom(0).opens_line || self.may_list()) && self.layout() != Layout::default()
    }

    #[inline]
    fn may_list(&self) -> bool {
        self.opening_marker.mark != 0 || self.atom(-1).kind == Kind::Pause
    }

    #[inline(never)]
    pub(super) fn layout(&self) -> Layout {
        let (next, marker, mut layout) = (self.atom(0), self.marker(), Layout::default());
        if next.opens_line
            && let Some(start) = self.line_start
            && let bytes @ ..=SHORT_BYTES = self.token().end.wrapping_sub(start) as usize
        {
            let (own, below) = (self.line(start, bytes).width, self.line(next.start, REACH));
            let width = own + 1 + below.first_word.min(below.width);
            // Wrapping never breaks a line that would be no longer than the next with one more word.
            let is_broken = below.width >= width;
            let most = if self.wrapped || below.has_stop { SHORT_LINE } else { FULL_LINE };
            if is_broken || width <= most {
                let ragged = if is_broken { 7 } else { (width - below.width).min(31) as u8 / 8 };
                layout.width = 1 + width as u8 / 8;
                layout.next_line = ragged << 1 | u8::from(below.has_stop);
                layout.wrapped = self.wrapped;
            }
        }
        // In prose, wrapping may bring a dash or a number to the start of a line.
        if marker.mark != 0 && (self.may_list() || layout.width != 0) {
            let follows = marker == self.opening_marker.next();
            layout.marker = 4 | u8::from(follows) << 1 | u8::from(next.opens_line);
        }
        layout
    }
}
