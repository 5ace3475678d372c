//! The boundary between two atoms, and the features that its two decisions read.
//!
//! The trainer walks the same boundaries with the treebank's decisions.

use super::Dictionary;
use super::atom::{Atom, Kind, Scanner, Spelling};
use crate::ParseError;
use crate::hook::Hook;

/// The atoms that features read on each side of a boundary.
pub const CONTEXT: usize = 3;

/// The features of each decision.
pub const FEATURES: usize = 36;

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
    /// A hash of its atoms' shapes.
    shape: u32,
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
    previous: (u32, u32),
    /// The hash of the sentence's first token.
    opening: u32,
    /// The sentence's finished tokens, and those of them that start in lower case.
    tokens: u8,
    small_tokens: u8,
    /// A bit for each sort of quote or bracket that is open.
    open: u8,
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
            opening: 0,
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
        self.advance(false, hook)?;
        Ok(self.token.kind != Kind::Edge)
    }

    /// Moves past the next atom, which joins the token or starts another.
    pub fn advance(&mut self, join: bool, hook: &mut Hook) -> Result<(), ParseError> {
        let atom = *self.atom(0);
        if join {
            self.token.end = atom.end;
            self.token.spelling.append(&atom.spelling);
            self.token.shape = mix(self.token.shape, shape(&atom));
        } else {
            self.finish_token();
            let Atom { start, end, spelling, kind, .. } = atom;
            self.token = Token { start, end, spelling, kind, shape: shape(&atom) };
        }
        let ahead = self.cursor.wrapping_add(CONTEXT) % 8;
        self.cursor = self.cursor.wrapping_add(1);
        self.scanner.read(&mut self.atoms[ahead], hook)
    }

    fn finish_token(&mut self) {
        let token = &self.token;
        if self.tokens == 1 {
            self.opening = token.spelling.hash;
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
    fn atom(&self, offset: isize) -> &Atom {
        &self.atoms[self.cursor.wrapping_add_signed(offset) % 8]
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

    /// The spacing and the two kinds, which settle most boundaries with no classifier.
    pub fn situation(&self) -> usize {
        let (left, right) = self.kinds();
        usize::from(self.is_spaced()) << 8 | (left as usize) << 4 | right as usize
    }

    /// The words and shapes of the atoms around the boundary, in the order of the text.
    #[inline(never)]
    fn window(&self) -> [[u32; 2 * CONTEXT]; 3] {
        let [mut words, mut shapes, mut outlines] = [[0; 2 * CONTEXT]; 3];
        for index in 0..2 * CONTEXT {
            let atom = self.atom(index as isize - CONTEXT as isize);
            (shapes[index], outlines[index]) = (shape(atom), outline(atom));
            words[index] = mix(atom.spelling.hash, outlines[index]);
        }
        [words, shapes, outlines]
    }

    /// Two bits for the category of each token that `spelling` makes with the atoms from `first`.
    #[inline(never)]
    fn known(&self, dictionary: Dictionary, mut spelling: Spelling, first: isize) -> u32 {
        let mut categories = 0;
        for offset in (first..CONTEXT as isize).take_while(|&offset| !self.atom(offset).spaced) {
            spelling.append(&self.atom(offset).spelling);
            categories |= dictionary.category(spelling.hash) << (2 * offset);
        }
        categories
    }

    /// The features for whether the atoms on both sides belong to one token.
    pub fn join_features(&self, dictionary: Dictionary) -> [u32; FEATURES] {
        let [word, shape, outline] = self.window();
        let (token, left) = (self.token.spelling.hash, self.atom(-1).spelling);
        let (right, beyond) = (self.atom(0).spelling.hash, self.atom(1).spelling.hash);
        let (shapes, outlines) = (mix(shape[2], shape[3]), mix(outline[2], outline[3]));
        let joined = mix(token, right);
        // The known tokens that end here, that go on from here, and that start here.
        let ending = dictionary.category(token);
        let crossing = self.known(dictionary, self.token.spelling, 0);
        let starting = self.known(dictionary, self.atom(0).spelling, 1);
        let alone = self.token.start == self.atom(-1).start;
        let rival = if alone { 64 } else { self.known(dictionary, left, 0) };
        let known = crossing | starting << 6 | ending << 12 | u32::from(alone) << 14;
        [
            self.situation() as u32,
            outlines,
            shapes,
            mix(outlines, outline[4]),
            mix(outlines, outline[1]),
            mix(shapes, shape[4]),
            mix(shapes, shape[1]),
            mix(mix(shapes, shape[1]), outline[4]),
            mix(mix(shapes, outline[4]), outline[5]),
            mix(mix(outline[3], shape[4]), shape[5]),
            mix(self.token.shape, shape[3]),
            mix(mix(self.token.shape, shape[3]), outline[4]),
            mix(mix(outlines, self.open.into()), (left.tail & 0xff) << 1 | outline[4] & 1),
            mix(left.tail & 0xffff, outline[3]),
            mix(left.hash, outline[3]),
            mix(word[2], mix(outline[3], outline[4])),
            mix(right, outline[2]),
            mix(word[1], outlines),
            mix(word[4], outlines),
            mix(word[5], mix(outline[3], outline[4])),
            mix(left.hash, right),
            mix(self.atom(-2).spelling.hash, mix(left.hash, outline[3])),
            mix(mix(right, beyond), outline[4] & 1),
            mix(mix(word[1], left.hash), right),
            mix(mix(left.hash, right), word[4]),
            mix(word[1], word[3]),
            mix(mix(word[4], word[5]), outline[3]),
            mix(token, outline[3]),
            joined,
            mix(joined, beyond),
            mix(self.previous.0, mix(self.token.shape, outline[3])),
            mix(self.token.shape, right),
            mix(mix(outlines, crossing), outline[4]),
            mix(outlines, known | rival << 15),
            mix(known, left.hash),
            mix(known, right),
        ]
    }

    /// The features for whether the sentence ends here, given that the token does.
    pub fn end_features(&self, dictionary: Dictionary) -> [u32; FEATURES] {
        let [word, shape, outline] = self.window();
        let (token, (previous, previous_shape)) = (self.token.spelling, self.previous);
        let (left, right) = self.kinds();
        // An abbreviation's full stop is no evidence of the sort that a lone one is.
        let before = mix(outline[2] >> 1, (self.token.start == self.atom(-1).start).into());
        let outlines = mix(before, outline[3]);
        let situation = self.situation() as u32;
        let length = u32::from(self.tokens.min(6)) + u32::from(self.tokens.min(32) / 8);
        let known = if left == Kind::Stop { dictionary.category(token.hash) } else { 0 };
        let small = u32::from(self.small_tokens.min(3));
        [
            situation,
            mix(before, outline[3] & 1),
            outlines,
            mix(outlines, outline[1]),
            mix(outlines, outline[4]),
            mix(mix(outlines, outline[1]), outline[4]),
            mix(mix(outlines, outline[4]), outline[5]),
            mix(mix(outlines, outline[1]), outline[0]),
            mix(self.token.shape, outline[3]),
            mix(mix(previous_shape, self.token.shape), right as u32),
            mix(mix(shape[3], shape[4]), shape[5]),
            mix(mix(shape[2], shape[3]), shape[4]),
            mix(outlines, self.open.into()),
            mix(situation, length),
            mix(mix(outlines, length), small),
            mix(self.opening, mix(length, (left == Kind::Stop).into())),
            mix(self.opening, outlines),
            token.hash,
            mix(token.hash, outline[3]),
            mix(token.tail & 0xff_ffff, situation),
            mix(token.tail & 0xffff, left as u32),
            word[3],
            mix(word[3], before),
            mix(self.atom(0).spelling.tail & 0xff_ffff, situation),
            mix(previous, before),
            mix(previous, token.hash),
            mix(token.hash, word[3]),
            mix(word[3], word[4]),
            mix(word[3], outline[4]),
            mix(word[4], outline[3]),
            mix(word[4], outlines),
            mix(word[5], mix(outline[3], outline[4])),
            mix(outlines, known),
            mix(mix(before, known), word[3]),
            mix(mix(self.opening, token.hash), right as u32),
            mix(mix(previous_shape, length), outlines),
        ]
    }
}

#[inline]
fn mix(first: u32, second: u32) -> u32 {
    first.wrapping_add(1).wrapping_mul(0x9e37_79b1).rotate_left(15) ^ second
}

/// An atom's spacing, in the lowest bit, and its kind. A symbol also shows which it is.
#[inline]
fn outline(atom: &Atom) -> u32 {
    let symbol = if atom.kind as u8 >= Kind::Stop as u8 { atom.spelling.tail & 0xffff } else { 0 };
    symbol << 5 | (atom.kind as u32) << 1 | u32::from(atom.spaced)
}

/// An atom's outline, its length, and whether it has a vowel.
#[inline]
fn shape(atom: &Atom) -> u32 {
    // Voiced kana and Thai syllables fold to several characters, which says nothing about words.
    let length = if atom.kind == Kind::Unspaced { 1 } else { atom.spelling.length.min(5) };
    outline(atom) | length << 21 | u32::from(atom.vowel) << 24
}
