//! Atoms: the stretches of text that no token boundary divides.

use super::characters::decode;
use super::{Class, address, class, folded, lower};
use crate::ParseError;
use crate::hook::Hook;

/// The sorts of atom. There are 16, so that a pair of them indexes a small table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    /// Letters, the first in lower case.
    Lower,
    /// Letters, the first a capital.
    Title,
    /// Two or more capitals, and no small letter.
    Capitals,
    /// Letters without case.
    Caseless,
    Digits,
    /// One character of a script without spaces.
    Unspaced,
    Emoji,
    Address,
    /// Marks that often end a sentence.
    Stop,
    /// Marks that often end a clause.
    Pause,
    Quote,
    Open,
    Close,
    Dash,
    Symbol,
    /// No atom: what lies before the sentence, or after the paragraph.
    #[default]
    Edge,
}

impl Kind {
    pub fn of_symbol(symbol: char) -> Self {
        match symbol {
            '.' | '!' | '?' | '。' | '।' | '؟' | '۔' | '։' | '።' => Self::Stop,
            ',' | ';' | ':' | '、' | '،' | '؛' => Self::Pause,
            '"' | '\'' | '`' => Self::Quote,
            '(' | '[' | '{' | '〈' | '《' | '「' | '『' | '【' => Self::Open,
            ')' | ']' | '}' | '〉' | '》' | '」' | '』' | '】' => Self::Close,
            '-' => Self::Dash,
            _ => Self::Symbol,
        }
    }
}

/// What features and rules know of some folded, lower-cased characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spelling {
    /// A polynomial in the characters, so that two spellings join without their text.
    pub hash: u32,
    /// The polynomial's base to the power of the length, less 1.
    power: u32,
    /// A byte for each of the last four characters, the last in the lowest.
    pub tail: u32,
    /// The number of characters.
    pub length: u32,
}

impl Spelling {
    const BASE: u32 = 0x2c92_77b5;

    /// The spelling of a token that is no address.
    pub fn of(text: &str) -> Self {
        let mut spelling = Self::default();
        folded(text).for_each(|character| spelling.push_folded(character));
        spelling
    }

    #[inline]
    fn push(&mut self, code: u32, byte: u8) {
        self.hash = self.hash.wrapping_mul(Self::BASE).wrapping_add(code);
        self.power = self.power.wrapping_mul(Self::BASE).wrapping_add(Self::BASE - 1);
        self.tail = self.tail << 8 | u32::from(byte);
        self.length = self.length.wrapping_add(1);
    }

    /// A folded character as spellings see it: in lower case, and with 0 for any digit.
    #[inline]
    pub(super) fn code(character: char) -> u32 {
        u32::from(if character.is_ascii_digit() { '0' } else { lower(character) })
    }

    #[cfg(feature = "clitics")]
    #[inline]
    pub(super) fn hash_of(codes: &[u32]) -> u32 {
        codes.iter().fold(0, |hash, &code| hash.wrapping_mul(Self::BASE).wrapping_add(code))
    }

    fn push_folded(&mut self, character: char) {
        let code = Self::code(character);
        self.push(code, if code < 0x80 { code as u8 } else { (code ^ code >> 7) as u8 | 0x80 });
    }

    pub(super) fn append(&mut self, next: &Self) {
        self.hash = self.hash.wrapping_mul(next.power.wrapping_add(1)).wrapping_add(next.hash);
        self.power = self.power.wrapping_mul(next.power.wrapping_add(1)).wrapping_add(next.power);
        self.tail = self.tail.unbounded_shl(next.length.min(4) * 8) | next.tail;
        self.length = self.length.wrapping_add(next.length);
    }
}

/// A run of letters, of digits or of one symbol; one unspaced character; an emoji; an address.
/// Accents and invisible characters belong to the atom that they touch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Atom {
    pub start: u32,
    pub end: u32,
    pub spelling: Spelling,
    pub kind: Kind,
    /// Whether white space comes before it.
    pub spaced: bool,
    /// Whether a line break comes before it, or nothing at all.
    pub opens_line: bool,
    /// Whether it has an ASCII vowel. Short words without one are mostly abbreviations.
    pub vowel: bool,
}

/// Reads atoms up to the end of a paragraph.
pub struct Scanner<'a> {
    pub text: &'a str,
    position: usize,
    /// Whether a blank line is an edge.
    paragraphs: bool,
    started: bool,
    ended: bool,
}

/// Bytes read between polls of the hook.
const STRIDE: usize = 256;

impl<'a> Scanner<'a> {
    /// `text` has less than 4 GiB.
    pub fn new(text: &'a str, position: usize, paragraphs: bool) -> Self {
        Self { text, position, paragraphs, started: false, ended: false }
    }

    /// The text that has not been read.
    pub fn rest(&self) -> &'a str {
        self.text.get(self.position..).unwrap_or_default()
    }

    /// Reads the next atom into `atom`. From the paragraph's end on, that is an edge.
    pub fn read(&mut self, atom: &mut Atom, hook: &mut Hook) -> Result<(), ParseError> {
        let before = self.position;
        let line_break = !self.ended && self.skip_space(hook)?;
        let start = self.position;
        *atom = Atom { start: start as u32, spaced: true, ..Atom::default() };
        if !self.ended {
            atom.spaced = start > before || !self.started;
            atom.opens_line = line_break || (start == before && !self.started);
            self.started = true;
            let rest = self.rest();
            self.read_run(atom, hook)?;
            if atom.kind as u8 <= Kind::Digits as u8
                && let Some(length) = address::length(rest, self.position - start, hook)?
            {
                self.position = start + length;
                (atom.kind, atom.spelling) = (Kind::Address, Spelling::default());
                atom.spelling.push(1, 1);
            }
        }
        atom.end = self.position as u32;
        Ok(())
    }

    /// Tells whether it passed a line break.
    fn skip_space(&mut self, hook: &mut Hook) -> Result<bool, ParseError> {
        match self.text.as_bytes().get(self.position..) {
            Some([b'!'..=b'~', ..]) => return Ok(false),
            Some([b' ', b'!'..=b'~', ..]) => {
                self.position += 1;
                return Ok(false);
            }
            _ => {}
        }
        let (mut line_breaks, mut previous) = (0u8, ' ');
        let mut rest = self.rest().chars();
        while let Some(character) = decode(&mut rest) {
            if class(character) != Class::Space {
                self.ended = line_breaks > 1 && self.started && self.paragraphs;
                return Ok(line_breaks > 0);
            }
            hook.poll()?;
            line_breaks = line_breaks.saturating_add(match character {
                '\n' if previous == '\r' => 0,
                '\n'..='\r' | '\u{85}' | '\u{2028}' => 1,
                '\u{2029}' => 2,
                _ => 0,
            });
            previous = character;
            self.position += character.len_utf8();
        }
        self.ended = true;
        Ok(false)
    }

    fn read_run(&mut self, atom: &mut Atom, hook: &mut Hook) -> Result<(), ParseError> {
        let mut run = Run::default();
        loop {
            hook.poll()?;
            if matches!(run.class, None | Some(Class::Letter)) {
                self.read_ascii_letters(&mut run, atom);
            }
            if self.text.as_bytes().get(self.position) == Some(&b' ') {
                break;
            }
            let rest = self.rest();
            let Some(character) = decode(&mut rest.chars()) else { break };
            let mut parts = folded(rest.get(..character.len_utf8()).unwrap_or_default());
            let first = parts.next();
            if !run.takes(character, first.unwrap_or(character)) {
                break;
            }
            for part in first.into_iter().chain(parts) {
                atom.spelling.push_folded(part);
                atom.vowel |= u8::try_from(part).is_ok_and(is_vowel);
            }
            self.position += character.len_utf8();
        }
        atom.kind = run.kind(atom.spelling.length);
        Ok(())
    }

    /// The common case of `read_run`, with the same result.
    #[inline]
    fn read_ascii_letters(&mut self, run: &mut Run, atom: &mut Atom) {
        let bytes = self.text.as_bytes().get(self.position..).unwrap_or_default();
        let Some(first) = bytes.first().filter(|byte| byte.is_ascii_alphabetic()) else { return };
        if run.class.is_none() {
            (run.class, run.capitalized) = (Some(Class::Letter), first.is_ascii_uppercase());
        }
        let (mut spelling, mut letters, mut cases) = (atom.spelling, 0u32, 0);
        for &byte in bytes.iter().take(STRIDE).take_while(|byte| byte.is_ascii_alphabetic()) {
            spelling.push((byte | 0x20).into(), byte | 0x20);
            letters |= 1 << (byte & 31);
            cases |= byte;
        }
        self.position += spelling.length.wrapping_sub(atom.spelling.length) as usize;
        atom.spelling = spelling;
        atom.vowel |= letters & VOWELS != 0;
        run.small |= cases & 0x20 != 0;
    }
}

/// A bit for each of a, e, i, o, u and y, at its place in the alphabet.
const VOWELS: u32 = 1 << 1 | 1 << 5 | 1 << 9 | 1 << 15 | 1 << 21 | 1 << 25;

fn is_vowel(byte: u8) -> bool {
    byte.is_ascii_alphabetic() && VOWELS >> (byte & 31) & 1 == 1
}

/// The characters of an atom so far.
#[derive(Default)]
struct Run {
    /// The class of the first visible one, with `Letter` for letters of any case.
    class: Option<Class>,
    /// That character, folded.
    first: char,
    previous: char,
    capitalized: bool,
    small: bool,
    whole_flag: bool,
}

impl Run {
    /// Adds a character, whose folding starts with `plain`, unless it starts another atom.
    fn takes(&mut self, character: char, plain: char) -> bool {
        let found = class(character);
        let group =
            if matches!(found, Class::Upper | Class::Lower) { Class::Letter } else { found };
        let half_flag = |character| matches!(character, '\u{1f1e6}'..='\u{1f1ff}');
        let takes = match (self.class, group) {
            (_, Class::Space) => false,
            (_, Class::Mark | Class::Invisible) => true,
            (None, _) => {
                (self.class, self.first) = (Some(group), plain);
                self.capitalized = found == Class::Upper;
                true
            }
            (Some(Class::Letter), Class::Letter) | (Some(Class::Digit), Class::Digit) => true,
            (Some(Class::Emoji), Class::Emoji) if half_flag(self.first) && half_flag(plain) => {
                !core::mem::replace(&mut self.whole_flag, true)
            }
            (Some(Class::Emoji), Class::Emoji | Class::Symbol) => self.previous == '\u{200d}',
            (Some(Class::Symbol), Class::Symbol) => {
                plain == self.first
                    && matches!(Kind::of_symbol(plain), Kind::Stop | Kind::Dash | Kind::Symbol)
            }
            _ => false,
        };
        self.small |= takes && found == Class::Lower;
        self.previous = character;
        takes
    }

    #[inline]
    fn kind(&self, length: u32) -> Kind {
        match self.class {
            Some(Class::Letter) => match (self.capitalized, self.small) {
                (false, true) => Kind::Lower,
                (false, false) => Kind::Caseless,
                (true, false) if length > 1 => Kind::Capitals,
                (true, _) => Kind::Title,
            },
            Some(Class::Digit) => Kind::Digits,
            Some(Class::Unspaced) => Kind::Unspaced,
            Some(Class::Emoji) => Kind::Emoji,
            _ => Kind::of_symbol(self.first),
        }
    }
}
