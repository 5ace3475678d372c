//! What the classifier can know of a boundary. A feature joins up to four of these facts, as a
//! template says. Each constant is a fact's index.

use super::Kind;
use super::boundary::{Boundary, CONTEXT, mix, outline, shape};
use super::classifier::{Lexicon, Question};

/// Indexes of facts. [`NONE`] pads it at the front.
pub type Template = [u8; 4];

// These hold a fact for each atom of the window. The boundary lies between + 2 and + 3.
pub const HASH: u8 = 0;
/// The spacing, the kind, and which symbol it is.
pub const OUTLINE: u8 = 6;
/// The outline, the length, and whether it has a vowel.
pub const SHAPE: u8 = 12;
/// The hash and the outline.
pub const WORD: u8 = 18;
/// From the vocabulary: whether it is known, opens sentences or reports speech.
pub const ROLE: u8 = 24;
/// From the vocabulary: its part of speech.
pub const PART: u8 = 30;

/// Changes no feature that starts with it.
pub const NONE: u8 = 36;
pub const SITUATION: u8 = 37;
/// The outlines on both sides. For an end, [`end::BEFORE`] stands for the first.
pub const SIDES: u8 = 38;
/// The outlines of the next two atoms.
pub const AHEAD: u8 = 39;
/// The token so far, and the one before it.
pub const TOKEN: u8 = 40;
pub const TOKEN_SHAPE: u8 = 41;
pub const PREVIOUS: u8 = 42;
pub const PREVIOUS_SHAPE: u8 = 43;
/// The quotes and brackets that are open.
pub const OPEN: u8 = 44;
/// The kind of the sentence's first atom, or whether the boundary is past a list's marker there.
pub const OPENING: u8 = 45;
/// The part of speech of the sentence's first token.
pub const FIRST_PART: u8 = 46;

/// The first of the facts that depend on the question.
const OWN: u8 = 47;

/// The facts of a join.
pub mod join {
    use super::OWN;

    /// Whether a space follows the next atom; and that with the last character before the boundary.
    pub const SPACE_BEYOND: u8 = OWN;
    pub const LETTER_SPACE_BEYOND: u8 = OWN + 1;
    /// The next atom's outline with the last atom's hash, and with the token's shape.
    pub const LEFT_NEXT: u8 = OWN + 2;
    pub const SHAPE_NEXT: u8 = OWN + 3;
    /// The dictionary's tokens that go on from here.
    pub const CROSSING: u8 = OWN + 4;
    /// Those, and the ones that end or start here.
    pub const LISTED: u8 = OWN + 5;
    /// Those, and the ones that start with the last atom.
    pub const RIVALS: u8 = OWN + 6;
    /// Whether the word goes on to something like a file's extension.
    pub const EXTENSION: u8 = OWN + 7;
    /// The last two characters before the boundary.
    pub const LEFT_TAIL_2: u8 = OWN + 8;
}

/// The facts of an end.
pub mod end {
    use super::OWN;

    /// The last atom's outline, and whether it is a token by itself.
    pub const BEFORE: u8 = OWN;
    pub const SPACED: u8 = OWN + 1;
    pub const LEFT_KIND: u8 = OWN + 2;
    pub const RIGHT_KIND: u8 = OWN + 3;
    /// The sentence's tokens so far; with whether a stop comes last; and those in lower case.
    pub const LENGTH: u8 = OWN + 4;
    pub const LENGTH_STOP: u8 = OWN + 5;
    pub const SMALL: u8 = OWN + 6;
    /// The sentence's first token.
    pub const FIRST: u8 = OWN + 7;
    /// The last characters of the token, and of the next atom.
    pub const TOKEN_TAIL_2: u8 = OWN + 8;
    pub const TOKEN_TAIL_3: u8 = OWN + 9;
    pub const NEXT_TAIL_3: u8 = OWN + 10;
    /// The dictionary's category of a token that ends in a stop.
    pub const ABBREVIATION: u8 = OWN + 11;
}

/// The facts of the layout: the fields of [`Layout`](super::layout::Layout).
pub mod layout {
    use super::OWN;

    pub const MARKER: u8 = OWN;
    pub const WIDTH: u8 = OWN + 1;
    pub const NEXT_LINE: u8 = OWN + 2;
    pub const WRAPPED: u8 = OWN + 3;
}

pub struct Facts([u32; 64]);

impl Facts {
    #[inline]
    pub fn new(question: Question, boundary: &Boundary, lexicon: &Lexicon) -> Self {
        let mut facts = Self([0; 64]);
        for index in 0..2 * CONTEXT as u8 {
            let atom = boundary.atom(isize::from(index) - CONTEXT as isize);
            let (hash, outline) = (atom.spelling.hash, outline(atom));
            let entry = lexicon.vocabulary.entry(hash);
            facts.set(HASH + index, hash);
            facts.set(OUTLINE + index, outline);
            facts.set(SHAPE + index, shape(atom));
            facts.set(WORD + index, mix(hash, outline));
            facts.set(ROLE + index, entry & 3);
            facts.set(PART + index, entry >> 2);
        }
        let token = boundary.token();
        facts.set(NONE, u32::MAX);
        facts.set(SITUATION, boundary.situation() as u32);
        facts.set(SIDES, mix(facts.get(OUTLINE + 2), facts.get(OUTLINE + 3)));
        facts.set(AHEAD, mix(facts.get(OUTLINE + 3), facts.get(OUTLINE + 4)));
        facts.set(TOKEN, token.spelling.hash);
        facts.set(TOKEN_SHAPE, token.shape);
        facts.set(PREVIOUS, boundary.previous.0);
        facts.set(PREVIOUS_SHAPE, boundary.previous.1);
        facts.set(OPEN, boundary.open.into());
        facts.set(OPENING, boundary.opening());
        facts.set(FIRST_PART, lexicon.vocabulary.entry(boundary.first) >> 2);
        let alone = token.start == boundary.atom(-1).start;
        match question {
            Question::Join => facts.add_join(boundary, lexicon, alone),
            Question::End => facts.add_end(boundary, lexicon, alone),
            _ => facts.add_layout(boundary),
        }
        facts
    }

    #[inline]
    fn add_join(&mut self, boundary: &Boundary, lexicon: &Lexicon, alone: bool) {
        let (dictionary, token) = (lexicon.dictionary, boundary.token());
        let (left, next) = (boundary.atom(-1).spelling, self.get(OUTLINE + 3));
        let space = self.get(OUTLINE + 4) & 1;
        let ending = dictionary.category(token.spelling.hash);
        let crossing = boundary.known(dictionary, token.spelling, 0);
        let starting = boundary.known(dictionary, boundary.atom(0).spelling, 1);
        let rival = if alone { 64 } else { boundary.known(dictionary, left, 0) };
        let listed = crossing | starting << 6 | ending << 12 | u32::from(alone) << 14;
        self.set(join::SPACE_BEYOND, space);
        self.set(join::LETTER_SPACE_BEYOND, (left.tail & 0xff) << 1 | space);
        self.set(join::LEFT_NEXT, mix(left.hash, next));
        self.set(join::SHAPE_NEXT, mix(token.shape, next));
        self.set(join::LEFT_TAIL_2, left.tail & 0xffff);
        self.set(join::CROSSING, crossing);
        self.set(join::LISTED, listed);
        self.set(join::RIVALS, listed | rival << 15);
        self.set(join::EXTENSION, boundary.has_extension().into());
    }

    #[inline]
    fn add_end(&mut self, boundary: &Boundary, lexicon: &Lexicon, alone: bool) {
        let (token, (left, right)) = (boundary.token().spelling, boundary.kinds());
        let length = u32::from(boundary.tokens.min(6) + boundary.tokens.min(32) / 8);
        // An abbreviation's full stop is no evidence of the sort that a lone one is.
        self.set(end::BEFORE, mix(self.get(OUTLINE + 2) >> 1, alone.into()));
        self.set(SIDES, mix(self.get(end::BEFORE), self.get(OUTLINE + 3)));
        self.set(end::SPACED, boundary.is_spaced().into());
        self.set(end::LEFT_KIND, left as u32);
        self.set(end::RIGHT_KIND, right as u32);
        self.set(end::LENGTH, length);
        self.set(end::LENGTH_STOP, mix(length, (left == Kind::Stop).into()));
        self.set(end::SMALL, boundary.small_tokens.min(3).into());
        self.set(end::FIRST, boundary.first);
        self.set(end::TOKEN_TAIL_2, token.tail & 0xffff);
        self.set(end::TOKEN_TAIL_3, token.tail & 0xff_ffff);
        self.set(end::NEXT_TAIL_3, boundary.atom(0).spelling.tail & 0xff_ffff);
        if left == Kind::Stop {
            self.set(end::ABBREVIATION, lexicon.dictionary.category(token.hash));
        }
    }

    #[inline]
    fn add_layout(&mut self, boundary: &Boundary) {
        let layout = boundary.layout();
        self.set(layout::MARKER, layout.marker.into());
        self.set(layout::WIDTH, layout.width.into());
        self.set(layout::NEXT_LINE, layout.next_line.into());
        self.set(layout::WRAPPED, layout.wrapped.into());
    }

    #[inline(always)]
    fn set(&mut self, fact: u8, value: u32) {
        self.0[usize::from(fact % 64)] = value;
    }

    #[inline(always)]
    fn get(&self, fact: u8) -> u32 {
        self.0[usize::from(fact % 64)]
    }

    #[inline]
    pub fn feature(&self, &[first, second, third, last]: &Template) -> u32 {
        let mut sum = self.get(third);
        // Most templates are short, and their padding changes nothing.
        if [first, second] != [NONE; 2] {
            sum = mix(mix(self.get(first), self.get(second)), sum);
        }
        mix(sum, self.get(last))
    }
}

/// Writes an array of templates, each as a list of one to four facts.
#[doc(hidden)]
#[macro_export]
macro_rules! templates {
    ($([$($fact:expr),+]),+ $(,)?) => { [$($crate::text::facts::padded(&[$($fact),+])),+] };
}

pub const fn padded(facts: &[u8]) -> Template {
    let mut template = [NONE; 4];
    template.split_at_mut(4 - facts.len()).1.copy_from_slice(facts);
    template
}
