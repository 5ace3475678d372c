//! The linear models that are learned from examples, as `docs/model-format.md` describes them.
//!
//! They are read as the table is: zeros lie past the end, and sums wrap, so no bytes cause a panic.
//! A score is a logarithm to base 2.

pub mod features;
mod intent;
mod tagger;
mod token;

pub(crate) use intent::Guess;
#[cfg(feature = "parser")]
pub(crate) use token::note;
pub use token::{Sentence, Token, trait_bit};

use crate::table::{Cursor, Field, Table};

pub const MAX_CLASSES: usize = 1024;
/// Of one intent, which keeps a set of them in a word.
pub const MAX_SLOTS: usize = 32;
pub const MAX_DIMENSIONS: usize = 128;
/// A confidence is in thousandths, and none reaches this threshold.
pub const NEVER: u32 = 1001;
/// The fraction bits of an intent's score and of a slot's.
pub const INTENT_BITS: u32 = 16;
pub const SLOT_BITS: u32 = 12;
/// The further fraction bits of a scale for sums over meanings.
pub const DENSE_BITS: u32 = 16;

/// The header's 32-bit fields. One scale for each [`features::Group`] follows them.
#[derive(Clone, Copy)]
pub enum Header {
    ClassCount,
    Classes,
    Intents,
    MostSlots,
    GivenSlots,
    TypedSlots,
    Weights,
    Meanings,
    IntentDimensions,
    SlotDimensions,
    Projection,
    ProjectionScale,
    GroupScales,
}

/// What the classifier tells apart: an intent with its fixed slots and its response. The one past
/// the last is out of scope.
#[derive(Clone, Copy)]
pub struct Class {
    pub intent: u32,
    pub bias: i32,
    /// The intent's slots that it cannot have.
    pub barred: u32,
    /// The blocks of its templates, each with a set of slots that it takes.
    pub forms: u32,
    /// The block of its examples, which takes any slots, or 0 if it has none.
    pub free: u32,
}

#[derive(Clone, Copy)]
pub struct Intent {
    pub index: u32,
    pub is_order: bool,
    pub act: u32,
    pub ask: u32,
    pub slot_count: usize,
    slots: u32,
    /// The weights of its labels in a row, and then those of meanings.
    matrices: u32,
    /// Of the sparse weights, the transitions and the meanings.
    scales: [i32; 3],
}

#[derive(Clone, Copy)]
pub struct Slot {
    /// Its `SLOT` node in the table, and one with its synonyms or 0.
    pub nodes: [u32; 2],
    /// Whether it takes words that those do not match.
    pub is_open: bool,
}

#[derive(Clone, Copy)]
pub struct Learned<'a>(&'a [u8]);

/// A key's bucket among so many, and the fingerprint by which it is found there.
pub fn place_of(key: u32, buckets: u32) -> (u32, u16) {
    (((u64::from(key) * u64::from(buckets)) >> 32) as u32, key as u16)
}

/// A weight of four bits.
pub fn nibble(bytes: &[u8], index: usize) -> i32 {
    let byte = bytes.get(index / 2).copied().unwrap_or(0);
    i32::from((byte << (4 * (index % 2))) as i8 >> 4)
}

impl<'a> Learned<'a> {
    pub fn of(table: Table<'a>) -> Option<Self> {
        Some(table.field(Field::Learned)).filter(|&at| at != 0).map(|at| Self(table.after(at)))
    }

    /// Checks what the size of a workspace depends on.
    pub(crate) fn is_sound(self) -> bool {
        let dimensions = [Header::IntentDimensions, Header::SlotDimensions];
        (1..=MAX_CLASSES).contains(&self.count(Header::ClassCount))
            && self.count(Header::MostSlots) <= MAX_SLOTS
            && dimensions.into_iter().all(|it| self.count(it) <= MAX_DIMENSIONS)
    }

    pub fn size(self) -> usize {
        self.0.len()
    }

    fn words<const N: usize>(self, start: u32, index: u32) -> [u32; N] {
        let mut cursor = Cursor::new(self.0, start.wrapping_add(index.wrapping_mul(4 * N as u32)));
        core::array::from_fn(|_| cursor.word())
    }

    pub fn field(self, field: Header) -> u32 {
        self.words::<1>(0, field as u32)[0]
    }

    pub fn count(self, field: Header) -> usize {
        self.field(field) as usize
    }

    fn from(self, offset: u32) -> &'a [u8] {
        self.0.get(offset as usize..).unwrap_or_default()
    }

    pub fn class(self, index: usize) -> Class {
        let [intent, bias, barred, forms, free] =
            self.words(self.field(Header::Classes), index as u32);
        Class { intent, bias: bias as i32, barred, forms, free }
    }

    pub fn classes(self) -> impl Iterator<Item = Class> + use<'a> {
        (0..self.count(Header::ClassCount)).map(move |index| self.class(index))
    }

    pub fn intent(self, index: u32) -> Intent {
        let [is_order, act, ask, count, slots, matrices, scales @ ..] =
            self.words::<9>(self.field(Header::Intents), index);
        let slot_count = count.min(self.field(Header::MostSlots)) as usize;
        let scales = scales.map(|scale| scale as i32);
        Intent { index, is_order: is_order != 0, act, ask, slot_count, slots, matrices, scales }
    }

    pub fn slot(self, intent: &Intent, index: usize) -> Slot {
        let [list, synonyms, is_open] = self.words(intent.slots, index as u32);
        Slot { nodes: [list, synonyms], is_open: is_open != 0 }
    }

    /// Each block with a set of slots.
    pub fn forms(self, class: &Class) -> impl Iterator<Item = (u32, u32)> + use<'a> {
        let mut cursor = Cursor::new(self.0, class.forms);
        core::iter::from_fn(move || Some((cursor.index(), cursor.word())).filter(|it| it.0 != 0))
    }

    /// The `SLOT` nodes of the run-time lists, or those of the typed values.
    pub(crate) fn nodes(self, field: Header) -> impl Iterator<Item = u32> + use<'a> {
        Cursor::new(self.0, self.field(field)).offsets()
    }

    /// The place of a key's row in a map.
    fn find(self, map: Header, key: u32) -> Option<u32> {
        let map = self.field(map);
        let (bucket, wanted) = place_of(key, self.words::<1>(map, 0)[0]);
        let [start, end] = self.words(map.wrapping_add(bucket.wrapping_mul(4)).wrapping_add(4), 0);
        let mut cursor = Cursor::new(self.0.get(..end as usize)?, start);
        while cursor.at < end {
            if u16::from_le_bytes([cursor.byte(), cursor.byte()]) == wanted {
                return Some(cursor.at);
            }
            cursor.bytes();
        }
        None
    }

    fn row(self, place: u32) -> &'a [u8] {
        Cursor::new(self.0, place).bytes()
    }

    /// Whether the examples showed something, by a key of [`features::seen`].
    pub(crate) fn has(self, key: u32) -> bool {
        self.find(Header::Weights, key).is_some()
    }

    /// A feature's columns, each with its weight.
    fn weights(self, key: u32) -> impl Iterator<Item = (usize, i32)> + use<'a> {
        let row = self.find(Header::Weights, key).map_or(&[][..], |place| self.row(place));
        let mut cursor = Cursor::new(row, 0);
        core::iter::from_fn(move || {
            ((cursor.at as usize) < row.len())
                .then(|| (cursor.index() as usize, (cursor.byte() as i8).into()))
        })
    }

    /// The names of the slots that a phrase has filled, as offsets in the table.
    pub(crate) fn filled_by(self, phrase: u32) -> impl Iterator<Item = u32> + use<'a> {
        self.weights(phrase).map(|(name, _)| name as u32)
    }

    /// Finds a word's meaning, or else its lemma's.
    pub(crate) fn look_up(self, token: &mut Token) {
        let place =
            [token.form, token.lemma].into_iter().find_map(|it| self.find(Header::Meanings, it));
        token.meaning = place.unwrap_or(0);
        token.weight = self.meaning(token).first().copied().unwrap_or(u8::MAX);
    }

    /// Its weight in a sentence, its scale, and its dimensions for intents and then for slots.
    fn meaning(self, token: &Token) -> &'a [u8] {
        if token.meaning == 0 { &[] } else { self.row(token.meaning) }
    }

    /// The numbers and the bytes that its work takes, for a bound on words.
    pub(crate) fn room(self, words: usize) -> (usize, usize) {
        let labels = 2 * self.count(Header::MostSlots) + 1;
        let for_intents = self.count(Header::ClassCount) + 1 + self.count(Header::IntentDimensions);
        (for_intents.max(3 * labels + 1), words * labels)
    }
}
