//! Classes and case of characters, from the core's own tables: `char`'s methods follow the
//! compiler's version of Unicode, and a model's output must not.

use core::str::Chars;

use super::tables::{CAPITALS, CLASS_RANGES};

/// What a character is, as far as tokens and word shapes care.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Class {
    /// A capital of the Latin, Greek, Cyrillic or Armenian script.
    Upper,
    /// Any other letter of those scripts.
    Lower,
    /// A letter or vowel sign of another script that is written with spaces.
    Letter,
    /// A decimal digit.
    Digit,
    /// A letter of a script that is written without spaces, such as Han, kana or Thai.
    Unspaced,
    /// A combining accent or a skin tone: part of the character before it.
    Mark,
    /// A control, zero-width or format character.
    Invisible,
    /// White space, line breaks included.
    Space,
    /// A pictograph, or half of a flag.
    Emoji,
    /// Punctuation and everything else.
    Symbol,
}

/// The classes as `CLASS_RANGES` numbers them. `CAPITALS` tells upper from lower case.
const CLASSES: [Class; 8] = [
    Class::Lower,
    Class::Letter,
    Class::Digit,
    Class::Unspaced,
    Class::Mark,
    Class::Invisible,
    Class::Space,
    Class::Emoji,
];

static ASCII_CLASSES: [Class; 128] = {
    let mut classes = [Class::Symbol; 128];
    let mut byte = 0;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'A'..=b'Z' => Class::Upper,
            b'a'..=b'z' => Class::Lower,
            b'0'..=b'9' => Class::Digit,
            b'\t'..=b'\r' | 0x1c..=b' ' => Class::Space,
            0..=0x1b | 0x7f => Class::Invisible,
            _ => Class::Symbol,
        };
        byte += 1;
    }
    classes
};

/// As `Iterator::next`, whose decoder would take flash wherever it is called.
#[inline(never)]
pub(super) fn decode(characters: &mut Chars) -> Option<char> {
    characters.next()
}

/// The class of a character.
#[inline]
pub fn class(character: char) -> Class {
    match ASCII_CLASSES.get(character as usize) {
        Some(&class) => class,
        None => class_beyond_ascii(character),
    }
}

#[inline(never)]
fn class_beyond_ascii(character: char) -> Class {
    let after = CLASS_RANGES.partition_point(|range| range >> 4 <= u32::from(character));
    let range = CLASS_RANGES.get(after.wrapping_sub(1));
    match range.and_then(|range| CLASSES.get((range & 15) as usize)) {
        Some(Class::Lower) if small_letter(character).is_some() => Class::Upper,
        Some(&class) => class,
        None => Class::Symbol,
    }
}

/// The character in lower case. Final sigma becomes plain sigma, as its capital does.
#[inline]
pub fn lower(character: char) -> char {
    match character {
        '\0'..='\x7f' => character.to_ascii_lowercase(),
        'ς' => 'σ',
        _ => small_letter(character).unwrap_or(character),
    }
}

/// The character in upper case, where that is one character.
pub fn upper(character: char) -> char {
    let small = lower(character);
    let capital = |run: &(u16, _, _, u16)| {
        let capital = char::from_u32(u16::try_from(small).ok()?.wrapping_sub(run.3).into())?;
        (small_letter(capital) == Some(small)).then_some(capital)
    };
    match character {
        '\0'..='\x7f' => character.to_ascii_uppercase(),
        _ if small != character && character != 'ς' => character,
        _ => CAPITALS.iter().find_map(capital).unwrap_or(character),
    }
}

fn small_letter(capital: char) -> Option<char> {
    let code = u16::try_from(capital).ok()?;
    let after = CAPITALS.partition_point(|run| run.0 <= code);
    let &(first, length, step, distance) = CAPITALS.get(after.checked_sub(1)?)?;
    let offset = code.wrapping_sub(first);
    if offset > length.into() || (step == 2 && offset % 2 == 1) {
        return None;
    }
    char::from_u32(code.wrapping_add(distance).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn characters_have_their_classes() {
        for (characters, expected) in [
            ("AZÉŽΩЖẾ", Class::Upper),
            ("azéßžωςжế", Class::Lower),
            ("אبक\u{93f}한", Class::Letter),
            ("09٣５", Class::Digit),
            ("中あカก𠀀", Class::Unspaced),
            ("\u{301}\u{3099}\u{e31}\u{1f3fd}", Class::Mark),
            ("\0\x1b\x7f\u{ad}\u{200b}\u{200d}\u{fe0f}\u{feff}", Class::Invisible),
            (" \t\r\n\u{85}\u{a0}\u{2028}\u{2029}\u{3000}", Class::Space),
            ("😀❤🇨", Class::Emoji),
            (".$’—€。，।\u{fffd}\u{e000}", Class::Symbol),
        ] {
            for character in characters.chars() {
                assert_eq!(class(character), expected, "{character:?}");
            }
        }
    }

    #[test]
    fn spaces_are_unicodes_and_the_four_separators() {
        for character in '\0'..=char::MAX {
            let space = character.is_whitespace() || ('\x1c'..='\x1f').contains(&character);
            assert_eq!(class(character) == Class::Space, space, "{character:?}");
        }
    }

    #[test]
    fn lower_case_agrees_with_the_standard_library() {
        for character in ('\0'..='\u{58f}').chain('\u{1e00}'..='\u{1fff}').filter(|&c| c != 'ς') {
            assert_eq!(Some(lower(character)), character.to_lowercase().next(), "{character:?}");
        }
    }
}
