//! A word's value in a column, spelt out without a buffer.

use core::fmt::{self, Write};

use crate::text::{Class, class, lower, upper};

/// What becomes of a label's capitals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Keep,
    Lower,
    /// A capital, and then lower case.
    Title,
    Upper,
}

impl Case {
    pub const ALL: [Self; 4] = [Self::Keep, Self::Lower, Self::Title, Self::Upper];
}

/// A word's value in a [`Column`](crate::Column). Print it, or compare it with a `str`.
///
/// A lemma is made from the word's form and the model's edit of it, and so is no single `str`.
#[derive(Clone, Copy)]
pub struct Label<'a> {
    pieces: [&'a str; 3],
    case: Case,
}

impl<'a> Label<'a> {
    #[doc(hidden)]
    pub fn new(pieces: [&'a str; 3], case: Case) -> Self {
        // Most words need no change, and then print as slices.
        let is_small = |piece: &&str| piece.bytes().all(|byte| matches!(byte, ..b'A' | b'['..0x80));
        let unchanged = case == Case::Lower && pieces.iter().all(is_small);
        Self { pieces, case: if unchanged { Case::Keep } else { case } }
    }

    /// Its characters.
    pub fn chars(&self) -> impl Iterator<Item = char> + Clone + use<'a> {
        let case = self.case;
        let mut rest = self.pieces.into_iter().flat_map(str::chars).peekable();
        let mut before = None;
        core::iter::from_fn(move || {
            let character = rest.next()?;
            let is_letter = |it: &char| matches!(class(*it), Class::Upper | Class::Lower);
            let before = before.replace(character);
            Some(match (case, character) {
                (Case::Keep, _) => character,
                (Case::Upper, _) => upper(character),
                (Case::Title, _) if before.is_none() => upper(character),
                (_, 'Σ') if before.is_some() && !rest.peek().is_some_and(is_letter) => 'ς',
                _ if class(character) == Class::Upper => lower(character),
                _ => character,
            })
        })
    }

    /// The text as one slice, if it is one. Only a lemma may not be.
    pub fn as_str(&self) -> Option<&'a str> {
        match self.pieces {
            ["", "", text] | ["", text, ""] if self.case == Case::Keep => Some(text),
            _ => None,
        }
    }
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let padding = f.width().map_or(0, |width| width.saturating_sub(self.chars().count()));
        let before = match f.align() {
            Some(fmt::Alignment::Right) => padding,
            Some(fmt::Alignment::Center) => padding / 2,
            _ => 0,
        };
        (0..before).try_for_each(|_| f.write_char(f.fill()))?;
        match self.case {
            Case::Keep => self.pieces.iter().try_for_each(|piece| f.write_str(piece))?,
            _ => self.chars().try_for_each(|character| f.write_char(character))?,
        }
        (before..padding).try_for_each(|_| f.write_char(f.fill()))
    }
}

impl fmt::Debug for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

impl PartialEq for Label<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.chars().eq(other.chars())
    }
}

impl Eq for Label<'_> {}

impl PartialEq<str> for Label<'_> {
    fn eq(&self, text: &str) -> bool {
        self.chars().eq(text.chars())
    }
}

impl PartialEq<&str> for Label<'_> {
    fn eq(&self, text: &&str) -> bool {
        self == *text
    }
}

#[cfg(test)]
mod tests {
    use std::format;

    use super::*;

    #[test]
    fn a_label_is_its_pieces_in_its_case() {
        for (pieces, case, expected) in [
            (["", "McCoy", ""], Case::Keep, "McCoy"),
            (["", "AÇ", "ão"], Case::Lower, "ação"),
            (["", "éVORA", ""], Case::Title, "Évora"),
            (["", "сша", ""], Case::Upper, "США"),
            (["", "ΣΟΦΟΣ", ""], Case::Lower, "σοφος"),
            (["", "Λόγ", "ος"], Case::Lower, "λόγος"),
            (["auf", "mach", "en"], Case::Lower, "aufmachen"),
        ] {
            let label = Label::new(pieces, case);
            assert_eq!(label, expected);
            assert_eq!(format!("{label:>12}|{label:12}"), format!("{expected:>12}|{expected:12}"));
            assert!(label.as_str().is_none_or(|text| text == expected));
        }
    }
}
