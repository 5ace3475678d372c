//! Splits multiword tokens: "don't" into "do" and "n't", "zum" into "zu" and "dem".

use bytemuck::{Pod, Zeroable};

use super::boundary::Token;
use super::characters::decode;
use super::{Class, Kind, Span, class, folded};
use crate::ParseError;
use crate::hook::Hook;

/// The most words in a token.
pub const MAX_PARTS: usize = 4;

/// Every token is compared with every suffix rule.
pub const MAX_SUFFIX_RULES: usize = 64;

/// The most bytes in a form that the table spells out.
pub const MAX_FORM_BYTES: usize = 64;

/// Added to a rule's number of words, this makes it hold only where the classifier agrees.
pub const IN_CONTEXT: u8 = 0x80;

/// How to split the tokens that match a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Rule {
    /// The hash of a whole token, or the tail of a suffix. Little-endian.
    pub key: [u8; 4],
    /// The number of words. With 1, a token is exempt from the suffix rules. See [`IN_CONTEXT`].
    pub parts: u8,
    /// The folded characters in each word but the first. Or else 0, and the 16-bit offset of
    /// the strings: the first word with a capital, and then every word.
    pub lengths: [u8; MAX_PARTS - 1],
}

impl Rule {
    pub fn key(&self) -> u32 {
        u32::from_le_bytes(self.key)
    }

    /// The number of words.
    pub(super) fn words(&self) -> u8 {
        if cfg!(feature = "clitics") { self.parts & !IN_CONTEXT } else { self.parts }
    }

    /// Whether this suffix rule matches a token's tail.
    #[inline]
    pub fn ends(&self, tail: u32) -> bool {
        let key = self.key();
        let mask = match key {
            0..=0xffff => 0xffff,
            0x1_0000..=0xff_ffff => 0xff_ffff,
            _ => u32::MAX,
        };
        tail & mask == key
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Table<'a> {
    /// In the order of their keys.
    words: &'a [Rule],
    /// The first match wins.
    suffixes: &'a [Rule],
    /// Forms, each followed by a space.
    strings: &'a str,
}

impl<'a> Table<'a> {
    /// Checks what would make output invalid. A rule that does not fit a token leaves it whole.
    pub fn new(words: &'a [Rule], suffixes: &'a [Rule], strings: &'a [u8]) -> Option<Self> {
        let strings = core::str::from_utf8(strings).ok()?;
        let printable = |character| character == ' ' || class(character) != Class::Space;
        let fits = |rule: &Rule| (1..=MAX_PARTS).contains(&rule.words().into());
        let mut characters = strings.chars();
        let printable = core::iter::from_fn(|| decode(&mut characters)).all(printable);
        (printable && words.iter().chain(suffixes).all(fits)).then_some(Self {
            words,
            suffixes,
            strings,
        })
    }

    /// The form at an offset in the strings.
    pub fn string(&self, offset: usize) -> Option<&'a str> {
        let rest = self.strings.get(offset..)?;
        let length = rest.bytes().take(MAX_FORM_BYTES + 1).position(|byte| byte == b' ')?;
        rest.get(..length).filter(|form| !form.is_empty())
    }

    #[inline]
    pub fn find(&self, token: &Token) -> Option<&'a Rule> {
        match self.words.binary_search_by_key(&token.spelling.hash, Rule::key) {
            Ok(index) => self.words.get(index),
            Err(_) => self.suffixes.iter().find(|rule| rule.ends(token.spelling.tail)),
        }
    }

    /// Divides `words`, which start as copies of the whole token. Tells whether the rule fits.
    pub fn split(
        &self,
        text: &str,
        token: &Token,
        rule: &Rule,
        words: &mut [Span],
        hook: &mut Hook,
    ) -> Result<bool, ParseError> {
        for (index, word) in words.iter_mut().enumerate() {
            (word.index, word.parts) = (index as u8, rule.words());
        }
        if let [0, low, high] = rule.lengths {
            let capital = matches!(token.kind, Kind::Title | Kind::Capitals);
            return Ok(self.spell(u16::from_le_bytes([low, high]), capital, words).is_some());
        }
        let mut host = text.get(token.start as usize..token.end as usize).unwrap_or_default();
        let mut left = token.spelling.length;
        for (word, &length) in words.iter_mut().skip(1).zip(&rule.lengths).rev() {
            word.end = token.start + host.len() as u32;
            let mut taken = 0;
            while taken < usize::from(length) {
                hook.poll()?;
                let last = host.char_indices().next_back();
                let Some((rest, last)) = last.and_then(|(at, _)| host.split_at_checked(at)) else {
                    return Ok(false);
                };
                (host, taken) = (rest, taken + folded(last).count());
            }
            left = left.saturating_sub(length.into());
            if length == 0 || taken != usize::from(length) || left == 0 || host.is_empty() {
                return Ok(false);
            }
            word.start = token.start + host.len() as u32;
        }
        if let Some(first) = words.first_mut() {
            first.end = token.start + host.len() as u32;
        }
        Ok(true)
    }

    fn spell(&self, capitalized: u16, capital: bool, words: &mut [Span]) -> Option<()> {
        let after = |offset: u16| offset.checked_add(self.string(offset.into())?.len() as u16 + 1);
        let mut offset = after(capitalized)?;
        for word in words {
            word.string = if capital && word.index == 0 { capitalized } else { offset };
            offset = after(offset)?;
            word.string += 1;
        }
        Some(())
    }
}
