//! One spelling for text that reads the same, so that features do not depend on typography.

use core::str::Chars;

use super::characters::decode;
use super::tables::{ACCENT_ORDER, BASES, REPLACEMENT_RUNS, REPLACEMENTS, SECONDS};
use super::{Class, class};

/// The characters of `text` as features see them. Case is kept.
///
/// Accented letters, voiced kana and Hangul syllables are decomposed. Quotes, dashes, ellipses,
/// ligatures and full-width forms become ASCII, and every space becomes U+0020. Invisible
/// characters vanish, so a word may fold to nothing.
#[inline]
pub fn folded(text: &str) -> Folded<'_> {
    Folded { characters: text.chars(), pending: 0 }
}

/// The iterator that [`folded`] returns.
#[derive(Clone, Debug)]
pub struct Folded<'a> {
    characters: Chars<'a>,
    /// The rest of a decomposition: up to four characters of 16 bits, the next in the lowest.
    pending: u64,
}

impl Iterator for Folded<'_> {
    type Item = char;

    #[inline]
    fn next(&mut self) -> Option<char> {
        if self.pending == 0
            && let &byte @ b' '..=b'~' = self.characters.as_str().as_bytes().first()?
        {
            self.characters.next();
            return Some(byte.into());
        }
        self.next_beyond_ascii()
    }
}

impl Folded<'_> {
    fn next_beyond_ascii(&mut self) -> Option<char> {
        if self.pending != 0 {
            return self.next_pending();
        }
        loop {
            let character = decode(&mut self.characters)?;
            match class(character) {
                Class::Invisible => {}
                Class::Space => return Some(' '),
                _ => return char::from_u32(self.decompose(character.into())),
            }
        }
    }

    fn next_pending(&mut self) -> Option<char> {
        let pending = u32::from(self.pending as u16);
        // An accent typed after a composed letter may belong before the letter's own, as when
        // Vietnamese keyboards give "ê" and a dot below.
        let mut ahead = self.characters.clone();
        if let Some(accent) = decode(&mut ahead)
            && (1..accent_order(pending)).contains(&accent_order(accent.into()))
        {
            self.characters = ahead;
            return Some(accent);
        }
        self.pending >>= 16;
        char::from_u32(pending)
    }

    /// Returns the first character of the decomposition, and leaves the others pending.
    fn decompose(&mut self, mut code: u32) -> u32 {
        match code {
            0xff01..=0xff5e => return code - 0xfee0,
            0xac00..=0xd7a3 => {
                // Exact quotients by 28 and 21 over this range, for chips that cannot divide.
                let syllable = code - 0xac00;
                let open = (syllable * 9363) >> 18;
                let initial = (open * 3121) >> 16;
                if syllable > open * 28 {
                    self.push(0x11a7 + syllable - open * 28);
                }
                self.push(0x1161 + open - initial * 21);
                return 0x1100 + initial;
            }
            _ => {}
        }
        while let Some((base, second)) = replacement(code) {
            if second != 0 {
                self.push(second.into());
            }
            code = base.into();
        }
        code
    }

    fn push(&mut self, code: u32) {
        self.pending = self.pending << 16 | u64::from(code);
    }
}

fn accent_order(code: u32) -> u8 {
    ACCENT_ORDER.get(code.wrapping_sub(0x300) as usize).copied().unwrap_or(0)
}

/// The one or two characters that stand for this one. A missing second is 0.
fn replacement(code: u32) -> Option<(u16, u16)> {
    let after = REPLACEMENT_RUNS.partition_point(|run| u32::from(run.0) <= code);
    let &(first, start) = REPLACEMENT_RUNS.get(after.checked_sub(1)?)?;
    let run = REPLACEMENTS.get(start.into()..REPLACEMENT_RUNS.get(after)?.1.into())?;
    let &entry = run.get(code.wrapping_sub(first.into()) as usize)?;
    let base = match entry >> 6 {
        0 => return None,
        ascii @ 1..128 => ascii,
        index => *BASES.get(usize::from(index - 128))?,
    };
    Some((base, *SECONDS.get(usize::from(entry & 63))?))
}

#[cfg(test)]
mod tests {
    use std::string::String;

    use super::*;

    #[test]
    fn typography_folds_to_one_spelling() {
        for (text, expected) in [
            ("“Don’t”", "\"Don't\""),
            ("a\u{a0}b\tc\u{2028}", "a b c "),
            ("\u{feff}co\u{ad}op\u{200b}\x07", "coop"),
            ("so—well… 1–2 oﬃce Ａ！", "so--well... 1-2 office A!"),
            ("Café Žluť", "Cafe\u{301} Z\u{30c}lut\u{30c}"),
            ("ệ ê\u{323}", "e\u{323}\u{302} e\u{323}\u{302}"),
            ("й ά ᾅ", "и\u{306} α\u{301} α\u{314}\u{301}\u{345}"),
            ("がパ", "か\u{3099}ハ\u{309a}"),
            ("中😀", "中😀"),
        ] {
            assert_eq!(folded(text).collect::<String>(), expected);
        }
    }

    #[test]
    fn every_hangul_syllable_decomposes() {
        for (index, syllable) in (0..).zip('가'..='힣') {
            let parts = [0x1100 + index / 588, 0x1161 + index % 588 / 28, 0x11a7 + index % 28];
            let expected = parts.into_iter().filter(|&part| part != 0x11a7);
            assert!(folded(syllable.encode_utf8(&mut [0; 4])).map(u32::from).eq(expected));
        }
    }

    #[test]
    fn folding_twice_changes_nothing() {
        for character in '\0'..='\u{ffff}' {
            let once: String = folded(character.encode_utf8(&mut [0; 4])).collect();
            assert!(folded(&once).eq(once.chars()), "{character:?}");
        }
    }
}
