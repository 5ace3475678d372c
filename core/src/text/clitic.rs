//! What the classifier reads to cut clitics from any host, and to tell from its neighbours whether
//! a token is a contraction.

use super::boundary::{Boundary, mix};
use super::{Class, Kind, Spelling, Vocabulary, class, folded};

/// A token with more folded characters stays whole.
const MAX_LETTERS: usize = 32;

/// The values of [`Letters::situation`].
pub const SITUATIONS: usize = 256;

/// The features of a cut.
pub const CUT_FEATURES: usize = 26;

/// The features of a contraction.
pub const CONTRACTION_FEATURES: usize = 11;

/// A token's folded characters.
pub struct Letters {
    codes: [u32; MAX_LETTERS],
    /// Where each starts in the token, or 0 if no word can start with it.
    offsets: [u8; MAX_LETTERS],
    count: usize,
}

impl Letters {
    /// Those of the token that ends at the boundary, if it may be cut.
    pub fn of(boundary: &Boundary) -> Option<Self> {
        let token = boundary.token();
        let form = boundary.text().get(token.start as usize..token.end as usize)?;
        if token.kind == Kind::Address || token.spelling.length < 2 || form.len() > u8::MAX.into() {
            return None;
        }
        let mut letters = Self { codes: [0; MAX_LETTERS], offsets: [0; MAX_LETTERS], count: 0 };
        for (offset, character) in form.char_indices() {
            let mut start = if class(character) == Class::Mark { 0 } else { offset as u8 };
            for part in folded(form.get(offset..offset + character.len_utf8())?) {
                *letters.codes.get_mut(letters.count)? = Spelling::code(part);
                *letters.offsets.get_mut(letters.count)? = core::mem::take(&mut start);
                letters.count += 1;
            }
        }
        Some(letters)
    }

    /// Each letter at which a word may start, and its byte in the token.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        let offsets = self.offsets.iter().map(|&offset| usize::from(offset));
        offsets.enumerate().take(self.count).skip(1).filter(|&(_, offset)| offset > 0)
    }

    /// The letter before a place and its distance from the start, which rule out most cuts.
    pub fn situation(&self, place: usize) -> usize {
        let distance = if self.follows_hyphen(place) { 0 } else { place.min(4) as u32 };
        (mix(mix(self.hash(place.wrapping_sub(1), place), distance), 0) >> 7) as usize % SITUATIONS
    }

    /// A cut after a hyphen leaves it out of both words.
    pub fn follows_hyphen(&self, place: usize) -> bool {
        self.codes.get(place.wrapping_sub(1)) == Some(&'-'.into())
    }

    /// The hash of the spelling of as many of these letters as there are.
    fn hash(&self, start: usize, end: usize) -> u32 {
        Spelling::hash_of(self.codes.get(start..end.min(self.count)).unwrap_or_default())
    }

    /// The features for whether a word starts at `place`, given that the last one did at `last`.
    pub fn features(
        &self,
        boundary: &Boundary,
        vocabulary: Vocabulary,
        last: usize,
        place: usize,
    ) -> [u32; CUT_FEATURES] {
        let end = self.count;
        let left = [1, 2, 3].map(|letters| self.hash(place.saturating_sub(letters), place));
        let right = [1, 2, 3].map(|letters| self.hash(place, place + letters));
        let ending = [1, 2].map(|letters| self.hash(end.saturating_sub(letters), end));
        let (head, piece, rest) =
            (self.hash(0, place), self.hash(last, place), self.hash(place, end));
        let (before, after) = (place.min(5) as u32, end.saturating_sub(place).min(7) as u32);
        let known = |hash| u32::from(vocabulary.entry(hash) != 0);
        let (uncut, later) = (known(self.hash(last, end)), known(self.hash(place + 1, end)));
        let words = known(rest) | uncut << 1 | later << 2;
        let opens = u32::from(last + 1 == place);
        let previous = &boundary.atom(-2).spelling;
        [
            mix(before, after),
            mix(left[0], opens),
            left[1],
            left[2],
            mix(right[0], opens),
            mix(right[1], opens),
            mix(right[2], opens),
            mix(left[0], right[0]),
            mix(left[1], right[0]),
            mix(left[0], right[1]),
            mix(left[0], after),
            mix(mix(left[2], after), right[0]),
            mix(head, opens),
            mix(head, right[0]),
            mix(head, right[1]),
            mix(head, right[2]),
            mix(head, after),
            mix(mix(head, after), ending[0]),
            mix(mix(head, after), ending[1]),
            rest,
            mix(head, rest),
            mix(words, opens),
            mix(piece, words),
            mix(rest, known(piece) | uncut << 1),
            mix(piece, previous.hash),
            mix(piece, previous.tail & 0xff),
        ]
    }
}

impl Boundary<'_> {
    /// The features for whether the token that ends here stands for several words.
    pub fn contraction_features(&self) -> [u32; CONTRACTION_FEATURES] {
        let (before, after) = (self.atom(-2), self.atom(0));
        let (left, right) = (before.spelling, after.spelling);
        [
            0,
            self.previous.0,
            before.kind as u32,
            left.tail & 0xff,
            left.tail & 0xffff,
            right.hash,
            after.kind as u32,
            right.tail & 0xff,
            right.tail & 0xffff,
            right.tail & 0xff_ffff,
            mix(self.previous.0, right.tail & 0xff),
        ]
        .map(|feature| mix(self.token().spelling.hash, feature))
    }
}
