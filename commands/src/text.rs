//! One spelling for utterances, templates and lists, and the utterance's words.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use sprig_core::{fold_case, is_word_character};

use crate::Reason;
use crate::syntax::{Arc, TREES};
use crate::table::{Role, Table, flag};

pub(crate) fn utf8(bytes: &[u8]) -> &str {
    core::str::from_utf8(bytes).unwrap_or_default()
}

/// Gives the bytes of `text` as they are compared. Punctuation of every script becomes ASCII.
pub fn fold(text: &str, put: &mut dyn FnMut(u8)) {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.bytes().for_each(|byte| put(byte.to_ascii_lowercase()));
    }
    let mut last = ' ';
    for character in fold_case(text) {
        let plain = match character {
            // Turkish pairs its dotted and dotless letters otherwise than Unicode does.
            '\u{307}' if last == 'i' => continue,
            'ı' => 'i',
            '。' | '।' | '۔' | '։' => '.',
            '、' | '،' => ',',
            '¿' | '؟' => '?',
            '¡' => '!',
            other => other,
        };
        last = plain;
        plain.encode_utf8(&mut [0; 4]).bytes().for_each(&mut *put);
    }
}

/// Whether a recogniser may leave this mark out, so that a template does not demand it.
pub fn is_soft(byte: u8) -> bool {
    matches!(byte, b'\'' | b'.' | b',' | b'?' | b'!' | b':' | b';')
}

/// Whether a template's byte matches only itself.
#[inline]
pub fn is_letter(byte: u8) -> bool {
    byte >= b'a' || !(is_soft(byte) || matches!(byte, b' ' | b'-' | b'_'))
}

/// The characters in folded bytes. An accent does not count.
pub fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| !matches!(byte, 0x80..=0xbf | 0xcc | 0xcd)).count()
}

/// Matches a folded phrase at `at`. It gives the end, and whether every space was a space.
///
/// With `unspaced`, no space counts on either side.
pub fn match_phrase(
    text: &[u8],
    mut at: usize,
    phrase: &[u8],
    unspaced: bool,
) -> Option<(usize, bool)> {
    let mut is_exact = true;
    for (index, &byte) in phrase.iter().enumerate() {
        at += usize::from(unspaced && byte != b' ' && text.get(at) == Some(&b' '));
        let found = text.get(at).copied();
        if found == Some(byte) {
            at += 1;
            continue;
        }
        let goes_on = || phrase.get(index + 1).is_some_and(|&next| next != b' ');
        match (byte, found) {
            (b' ', Some(b'-' | b'_')) => (at, is_exact) = (at + 1, false),
            (b' ', _) if unspaced || found.is_none() || at == 0 || text[at - 1] == b' ' => {}
            (b'-', Some(b' ')) if index > 0 && goes_on() => (at, is_exact) = (at + 1, false),
            (b'\'', _) => {}
            _ if is_soft(byte) => at += usize::from(found == Some(b' ') && goes_on()),
            _ => return None,
        }
    }
    Some((at, is_exact))
}

/// A word of the utterance. Under `ignore_whitespace`, each CJK character is one.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Word {
    source: [u16; 2],
    folded: [u16; 2],
    /// For each role, the words of its longest phrase that starts here.
    phrases: [u8; Role::ALL.len()],
    /// Whether punctuation comes before it.
    paused: u8,
    /// The ending that is changed to reach its plain form, counted from 1.
    pub ending: u8,
    pub arcs: [Arc; TREES],
}

impl Word {
    pub fn source(&self) -> Range<usize> {
        self.source[0].into()..self.source[1].into()
    }

    pub fn folded(&self) -> Range<usize> {
        self.folded[0].into()..self.folded[1].into()
    }

    pub fn follows_pause(&self) -> bool {
        self.paused != 0
    }
}

/// Bytes that are added one by one.
pub(crate) struct Buffer<'w> {
    bytes: &'w mut [u8],
    /// Past the room, once that has run out.
    length: usize,
}

impl<'w> Buffer<'w> {
    pub fn new(bytes: &'w mut [u8]) -> Self {
        Self { bytes, length: 0 }
    }

    pub fn push(&mut self, byte: u8) {
        if let Some(place) = self.bytes.get_mut(self.length) {
            *place = byte;
        }
        self.length += 1;
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.push(byte));
    }

    /// Starts a word. Without spaces, only Latin words and numbers are kept apart.
    pub fn separate(&mut self, next: Option<&u8>, unspaced: bool) {
        let is_latin = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
        if self.length > 0 && (!unspaced || is_latin(self.get().last()) && is_latin(next)) {
            self.push(b' ');
        }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    /// Nothing, if it has overflowed.
    pub fn get(&self) -> &[u8] {
        self.bytes.get(..self.length).unwrap_or_default()
    }

    pub fn check(&self) -> Result<(), Reason> {
        if self.length <= self.bytes.len() { Ok(()) } else { Err(Reason::TooLong) }
    }

    pub fn finish(self) -> &'w [u8] {
        self.bytes.get(..self.length).unwrap_or_default()
    }
}

pub(crate) fn is_cjk(character: char) -> bool {
    matches!(character, '一'..='鿿' | '㐀'..='䶿' | '぀'..='ヿ' | '가'..='힯')
}

/// The words that were said, without the punctuation around them.
pub(crate) struct Utterance<'w> {
    pub source: &'w str,
    /// The words' folded forms, with spaces between.
    text: Buffer<'w>,
    room: &'w mut [Word],
    count: usize,
    pub unspaced: bool,
}

impl<'w> Utterance<'w> {
    pub fn new(table: Table, source: &'w str, text: &'w mut [u8], room: &'w mut [Word]) -> Self {
        let unspaced = table.has(flag::IGNORE_WHITESPACE);
        Self { source, text: Buffer::new(text), room, count: 0, unspaced }
    }

    pub fn words(&self) -> &[Word] {
        self.room.get(..self.count).unwrap_or_default()
    }

    pub fn words_mut(&mut self) -> &mut [Word] {
        self.room.get_mut(..self.count).unwrap_or_default()
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn text(&self) -> &[u8] {
        self.text.get()
    }

    #[cfg(feature = "parser")]
    pub fn parts(&mut self) -> (&str, &mut [Word]) {
        (utf8(self.text.get()), self.room.get_mut(..self.count).unwrap_or_default())
    }

    pub fn form(&self, word: usize) -> &[u8] {
        self.words().get(word).and_then(|word| self.text().get(word.folded())).unwrap_or_default()
    }

    /// The words of the longest phrase with this role that starts at `word`.
    pub fn phrase(&self, role: Role, word: usize) -> usize {
        self.words().get(word).map_or(0, |word| word.phrases[role as usize].into())
    }

    pub fn starts(&self, role: Role, word: usize) -> bool {
        self.phrase(role, word) > 0
    }

    /// The bytes of the source from one word up to another.
    pub fn span(&self, words: Range<usize>) -> Range<usize> {
        let words = self.words().get(words).unwrap_or_default();
        let ends = words.first().zip(words.last());
        ends.map_or(0..0, |(first, last)| first.source().start..last.source().end)
    }

    /// Finds the words.
    pub fn split(&mut self) -> Result<(), Reason> {
        u16::try_from(self.source.len()).or(Err(Reason::TooLong))?;
        let (mut open, mut paused, mut before) = (None::<Range<usize>>, false, ' ');
        for (at, character) in self.source.char_indices() {
            let end = at + character.len_utf8();
            let (mut first, mut length) = (0, 0);
            fold(&self.source[at..end], &mut |byte| {
                first = if length == 0 { byte } else { first };
                length += 1;
            });
            if length == 0 {
                continue;
            }
            let after = || self.source[end..].chars().next().unwrap_or(' ');
            let is_pause = match first {
                b'.' if before == ' ' && after().is_ascii_digit() => false,
                b'.' | b':' if character.is_ascii() && !is_cjk(before) => {
                    !(is_word_character(before) && is_word_character(after()))
                }
                b',' => !(before.is_ascii_digit() && after().is_ascii_digit()),
                // A long dash.
                b'-' => length > 1,
                _ => first != b'\'' && is_soft(first),
            };
            let is_gap = is_pause || first == b' ';
            let stands_alone = self.unspaced && (is_cjk(character) || is_cjk(before));
            if (is_gap || stands_alone)
                && let Some(word) = open.take()
            {
                self.push(word, core::mem::take(&mut paused))?;
            }
            if !is_gap {
                open.get_or_insert(at..end).end = end;
            }
            paused |= is_pause;
            before = if first == b' ' { ' ' } else { character };
        }
        open.map_or(Ok(()), |word| self.push(word, paused))
    }

    fn push(&mut self, source: Range<usize>, paused: bool) -> Result<(), Reason> {
        let form = self.source.get(source.clone()).unwrap_or_default();
        self.text.separate(form.as_bytes().first(), self.unspaced);
        let start = self.text.len();
        fold(form, &mut |byte| self.text.push(byte));
        self.text.check()?;
        *self.room.get_mut(self.count).ok_or(Reason::TooLong)? = Word {
            source: [source.start as u16, source.end as u16],
            folded: [start as u16, self.text.len() as u16],
            paused: paused.into(),
            ..Word::zeroed()
        };
        self.count += 1;
        Ok(())
    }

    /// Finds the phrases that have this role.
    pub fn mark(&mut self, table: Table, role: Role) {
        self.words_mut().iter_mut().for_each(|word| word.phrases[role as usize] = 0);
        let text = self.text.get();
        let words = self.room.get_mut(..self.count).unwrap_or_default();
        for phrase in table.phrases(role) {
            for index in 0..words.len() {
                let start = words[index].folded().start;
                if text.get(start) == phrase.first()
                    && let Some((end, _)) = match_phrase(text, start, phrase, self.unspaced)
                    && let Some(last) = words[index..].iter().position(|it| it.folded().end == end)
                {
                    let longest = &mut words[index].phrases[role as usize];
                    *longest = (*longest).max(last.min(254) as u8 + 1);
                }
            }
        }
    }

    /// Takes out marked fillers and stammered words, so that phrases join up across them.
    pub fn drop_fillers(&mut self) -> Result<(), Reason> {
        let (mut kept, mut index) = (0, 0);
        while let Some(&word) = self.words().get(index) {
            let is_stammer = self.starts(Role::Determiner, index)
                && kept > 0
                && self.form(index) == self.form(kept - 1);
            let dropped = self.phrase(Role::Filler, index).max(is_stammer.into());
            if dropped == 0 {
                self.room[kept] = word;
                kept += 1;
            }
            index += dropped.max(1);
        }
        if kept == self.count {
            return Ok(());
        }
        self.count = 0;
        self.text.clear();
        (0..kept).try_for_each(|index| {
            let word = self.room[index];
            self.push(word.source(), word.follows_pause())
        })
    }

    /// The place in the source of a word's folded byte, rounded up to a character.
    pub fn origin(&self, word: &Word, offset: usize) -> usize {
        let mut folded = 0;
        let form = self.source.get(word.source()).unwrap_or_default();
        for (at, character) in form.char_indices() {
            if folded >= offset {
                return word.source().start + at;
            }
            fold(character.encode_utf8(&mut [0; 4]), &mut |_| folded += 1);
        }
        word.source().end
    }
}
