//! The boundary between two atoms, and the sentence up to it.
//!
//! The trainer walks the same boundaries with the treebank's decisions.

use super::Dictionary;
use super::atom::{Atom, Kind, Scanner, Spelling};
use super::layout::Marker;
use crate::ParseError;
use crate::hook::Hook;

/// The atoms that features read on each side of a boundary.
pub const CONTEXT: usize = 3;

/// The values of [`Boundary::situation`].
pub const SITUATIONS: usize = 512;

/// Atoms that have been joined.
#[derive(Clone, Copy, Debug, Default)]
pub struct Token {
    pub start: u32,
    pub end: u32,
    pub spelling: Spelling,
    /// The kind of its first atom.
    pub kind: Kind,
    /// Whether it has a space in it.
    pub spaced: bool,
    /// A hash of its atoms' shapes.
    pub(super) shape: u32,
}

/// A place between two atoms of a sentence. It knows nothing from before the sentence's start.
pub struct Boundary<'a> {
    scanner: Scanner<'a>,
    /// A ring, in which `cursor` is the atom after the boundary.
    atoms: [Atom; 8],
    cursor: usize,
    /// The token so far, which ends at the boundary.
    token: Token,
    /// The hash and shape of the token before that.
    pub(super) previous: (u32, u32),
    /// The hash of the sentence's first token.
    pub(super) first: u32,
    opening_kind: Kind,
    pub(super) opening_marker: Marker,
    /// Where the line's first atom starts, unless that is before the sentence.
    pub(super) line_start: Option<u32>,
    /// Whether the sentence has gone on over a line end.
    pub(super) wrapped: bool,
    /// The sentence's finished tokens, and those of them that start in lower case.
    pub(super) tokens: u8,
    pub(super) small_tokens: u8,
    /// A bit for each sort of quote or bracket that is open.
    pub(super) open: u8,
}

impl<'a> Boundary<'a> {
    /// The place before the sentence at `position`. `text` has less than 4 GiB.
    pub fn new(text: &'a str, position: usize, paragraphs: bool) -> Self {
        Self {
            scanner: Scanner::new(text, position, paragraphs),
            atoms: [Atom::default(); 8],
            cursor: 0,
            token: Token::default(),
            previous: (0, 0),
            first: 0,
            opening_kind: Kind::Edge,
            opening_marker: Marker::default(),
            line_start: None,
            wrapped: false,
            tokens: 0,
            small_tokens: 0,
            open: 0,
        }
    }

    /// Moves past the first atom, and tells whether there is one.
    pub fn start(&mut self, hook: &mut Hook) -> Result<bool, ParseError> {
        for atom in &mut self.atoms[..CONTEXT] {
            self.scanner.read(atom, hook)?;
        }
        (self.opening_kind, self.opening_marker) = (self.atom(0).kind, self.marker());
        self.advance(false, hook)?;
        Ok(self.token.kind != Kind::Edge)
    }

    /// Moves past the next atom, which joins the token or starts another.
    pub fn advance(&mut self, join: bool, hook: &mut Hook) -> Result<(), ParseError> {
        let atom = *self.atom(0);
        if atom.opens_line {
            (self.line_start, self.wrapped) = (Some(atom.start), self.tokens > 0);
        }
        if join {
            self.token.spaced |= atom.spaced;
            self.token.end = atom.end;
            self.token.spelling.append(&atom.spelling);
            self.token.shape = mix(self.token.shape, shape(&atom));
        } else {
            self.finish_token();
            let Atom { start, end, spelling, kind, .. } = atom;
            self.token = Token { start, end, spelling, kind, spaced: false, shape: shape(&atom) };
        }
        let ahead = self.cursor.wrapping_add(CONTEXT) % 8;
        self.cursor = self.cursor.wrapping_add(1);
        self.scanner.read(&mut self.atoms[ahead], hook)
    }

    fn finish_token(&mut self) {
        let token = &self.token;
        if self.tokens == 1 {
            self.first = token.spelling.hash;
        }
        self.previous = (token.spelling.hash, token.shape);
        self.tokens = self.tokens.saturating_add(1);
        self.small_tokens = self.small_tokens.saturating_add((token.kind == Kind::Lower).into());
        match token.kind {
            Kind::Open => self.open |= 1,
            Kind::Close => self.open &= !1,
            Kind::Quote => {
                let bit = if token.spelling.tail == u32::from(b'"') { 2 } else { 4 };
                let opens = self.atom(-1).spaced && !self.atom(0).spaced;
                self.open = if opens { self.open | bit } else { self.open & !bit };
            }
            _ => {}
        }
    }

    /// The atom after the boundary for 0, and the one before it for -1.
    #[inline]
    pub(super) fn atom(&self, offset: isize) -> &Atom {
        &self.atoms[self.cursor.wrapping_add_signed(offset) % 8]
    }

    pub(super) fn text(&self) -> &'a str {
        self.scanner.text
    }

    pub fn token(&self) -> &Token {
        &self.token
    }

    /// The kinds of the atoms before and after the boundary.
    pub fn kinds(&self) -> (Kind, Kind) {
        (self.atom(-1).kind, self.atom(0).kind)
    }

    pub fn is_spaced(&self) -> bool {
        self.atom(0).spaced
    }

    /// Whether a token could go on here. It may hold single spaces and no other white space, so
    /// that its form is valid in any output as it stands.
    pub fn is_joinable(&self) -> bool {
        let gap = self.text().as_bytes().get(self.token.end as usize..self.atom(0).start as usize);
        matches!(gap, Some([] | [b' '])) && self.atom(0).kind != Kind::Edge
    }

    /// The spacing and the two kinds, which settle most boundaries with no classifier.
    pub fn situation(&self) -> usize {
        let (left, right) = self.kinds();
        usize::from(self.is_spaced()) << 8 | (left as usize) << 4 | right as usize
    }

    /// The kind of the sentence's first atom. After a list's marker it is 16, or 17 once past it.
    #[inline]
    pub(super) fn opening(&self) -> u32 {
        match self.opening_marker {
            Marker { mark: 0, .. } => self.opening_kind as u32,
            Marker { count, .. } => 16 + u32::from(self.tokens > 1 + u8::from(count != 0)),
        }
    }

    /// Two bits for the category of each token that `spelling` makes with the atoms from `first`.
    /// Only at a space does it look across spaces.
    #[inline(never)]
    pub(super) fn known(
        &self,
        dictionary: Dictionary,
        mut spelling: Spelling,
        first: isize,
    ) -> u32 {
        let mut categories = 0;
        let reaches = |&offset: &isize| self.is_spaced() || !self.atom(offset).spaced;
        for offset in (first..CONTEXT as isize).take_while(reaches) {
            spelling.append(&self.atom(offset).spelling);
            categories |= dictionary.category(spelling.hash) << (2 * offset);
        }
        categories
    }
}

#[inline]
pub(super) fn mix(first: u32, second: u32) -> u32 {
    first.wrapping_add(1).wrapping_mul(0x9e37_79b1).rotate_left(15) ^ second
}

/// An atom's spacing, in the lowest bit, and its kind. A symbol also shows which it is.
#[inline]
pub(super) fn outline(atom: &Atom) -> u32 {
    let symbol = if atom.kind as u8 >= Kind::Stop as u8 { atom.spelling.tail & 0xffff } else { 0 };
    symbol << 5 | (atom.kind as u32) << 1 | u32::from(atom.spaced)
}

/// An atom's outline, its length, and whether it has a vowel.
#[inline]
pub(super) fn shape(atom: &Atom) -> u32 {
    // Voiced kana and Thai syllables fold to several characters, which says nothing about words.
    let length = if atom.kind == Kind::Unspaced { 1 } else { atom.spelling.length.min(5) };
    outline(atom) | length << 21 | u32::from(atom.vowel) << 24
}
