//! The `commands` section, as `docs/model-format.md` describes it.
//!
//! A read past the end gives zeros, and a zero ends every list, so no table can cause a panic.

use crate::text::utf8;
use crate::{Number, Value};

pub const SECTION: &str = "commands";
/// A template's entry gives an offset 22 bits.
pub const MAX_BYTES: usize = 1 << 22;
/// The hashes of four pairs of letters that a template needs, the bytes that its root shares with
/// the one before, its root, its block and [`Edge`], and its order.
pub const TEMPLATE_BYTES: usize = 13;
/// The most frames, choices or captures that one path through a template may take.
pub const MAX_PATH: usize = 4096;
pub const MAX_PERMUTED: usize = 12;
pub const MAX_REQUIRED_KEYS: usize = 16;

/// The header's 32-bit fields. One offset for each [`Role`] follows them.
#[derive(Clone, Copy)]
pub enum Field {
    Flags,
    Templates,
    TemplateCount,
    Frames,
    Choices,
    Captures,
    Language,
    Intents,
    BestSlot,
    Endings,
    GivenLists,
    /// The learned models, which follow all else.
    Learned,
    Phrases,
}

pub const HEADER_BYTES: usize = 4 * (Field::Phrases as usize + Role::ALL.len());

/// The bits of [`Field::Flags`].
pub mod flag {
    pub const PARSER: u32 = 1;
    pub const IGNORE_WHITESPACE: u32 = 2;
    pub const TEMPLATES_ONLY: u32 = 4;
    /// The learned models read the parser's lemmas.
    pub const LEMMAS: u32 = 8;
}

/// A node's first byte, and the bits of its second.
pub mod node {
    pub const TEXT: u8 = 1;
    pub const SEQUENCE: u8 = 2;
    pub const ALTERNATIVES: u8 = 3;
    pub const PERMUTATION: u8 = 4;
    pub const RULE: u8 = 5;
    pub const SLOT: u8 = 6;
    pub const VALUE: u8 = 7;
    pub const WILDCARD: u8 = 8;
    pub const RANGE: u8 = 9;
    pub const ADD: u8 = 10;
    pub const DIGITS: u8 = 11;
    pub const AHEAD: u8 = 12;

    /// Of a slot: it is for the response only.
    pub const CAPTURE: u8 = 1;
    /// Of a slot: its list belongs to the block, and no run-time list replaces it.
    pub const LOCAL: u8 = 2;
    /// Of a slot: it is the one whose longest match wins.
    pub const BEST: u8 = 4;

    /// Of a range: it fills the slot. Any other adds to the range around it.
    pub const FILLS: u8 = 1;
    /// Of a range: its words count as the template's own.
    pub const COUNTS: u8 = 2;
    /// Of a range: it takes any number.
    pub const UNBOUNDED: u8 = 4;

    /// Of digits: a fraction may follow. Another value but 0 is their exact count.
    pub const DECIMAL: u8 = 255;
}

/// A value's first byte.
pub mod tag {
    pub const NONE: u8 = 0;
    pub const TEXT: u8 = 1;
    pub const NUMBER: u8 = 2;
    pub const FALSE: u8 = 3;
    pub const TRUE: u8 = 4;
    pub const JSON: u8 = 5;
}

/// Where a template has a bare wildcard, which keeps the skip words at that end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    None,
    Start,
    End,
    Whole,
}

macro_rules! roles {
    ($($role:ident $key:literal,)*) => {
        /// What a phrase does in an utterance. `docs/commands.md` describes each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Role { $($role,)* }

        impl Role {
            pub const ALL: &[Self] = &[$(Self::$role,)*];

            /// Its key in a language's table.
            pub fn key(self) -> &'static str {
                match self { $(Self::$role => $key,)* }
            }
        }
    };
}

roles! {
    Skip "skip",
    Filler "fillers",
    Opener "openers",
    Inflecting "inflecting_openers",
    Aside "asides",
    Closer "closers",
    Also "also",
    Joiner "joiners",
    Correction "corrections",
    Withdrawal "withdrawals",
    Negation "negations",
    Condition "conditions",
    Report "reports",
    Musing "musings",
    Determiner "determiners",
    Preposition "prepositions",
    Binder "binders",
    Wish "wishes",
}

/// The hash of two letters in a row.
pub fn pair_hash(first: u8, second: u8) -> u8 {
    ((u32::from(first) << 8 | u32::from(second)).wrapping_mul(0x9e37_79b1) >> 24) as u8
}

/// What a template needs among the pairs, if it needs an entry of a list that no file defines.
pub fn list_hash(name: &[u8]) -> u8 {
    name.iter().fold(0, |hash, &byte| pair_hash(hash, byte))
}

/// A letter's bit in the set of those that a rule can start with.
pub fn first_bit(letter: u8) -> u32 {
    1 << (letter & 31)
}

/// A place in a table.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    bytes: &'a [u8],
    pub at: u32,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], at: u32) -> Self {
        Self { bytes, at }
    }

    #[inline(always)]
    pub fn byte(&mut self) -> u8 {
        let Some(&byte) = self.bytes.get(self.at as usize) else { return 0 };
        self.at += 1;
        byte
    }

    /// An offset or a count, in LEB128 of up to four bytes.
    #[inline]
    pub fn index(&mut self) -> u32 {
        // Nearly all have one byte or two.
        if let Some(&[low, high, ..]) = self.bytes.get(self.at as usize..)
            && low & high < 128
        {
            let is_long = u32::from(low >> 7);
            self.at += 1 + is_long;
            return u32::from(low & 127) | ((u32::from(high) << 7) * is_long);
        }
        self.long_index()
    }

    #[inline(never)]
    fn long_index(&mut self) -> u32 {
        let (mut value, mut shift) = (0, 0);
        loop {
            let byte = self.byte();
            value |= u32::from(byte & 127) << shift;
            shift += 7;
            if byte < 128 || shift == 28 {
                return value;
            }
        }
    }

    pub fn word(&mut self) -> u32 {
        self.take(4).try_into().map_or(0, u32::from_le_bytes)
    }

    /// Millionths in zigzag LEB128. If the lowest bit is set, they are whole units.
    pub fn number(&mut self) -> i64 {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte();
            value |= u64::from(byte & 127) << shift;
            if byte < 128 {
                break;
            }
        }
        let signed = (value >> 2) as i64 ^ -((value >> 1 & 1) as i64);
        if value & 1 == 1 { signed.saturating_mul(Number::SCALE) } else { signed }
    }

    fn take(&mut self, length: u32) -> &'a [u8] {
        let rest = self.bytes.get(self.at as usize..).unwrap_or_default();
        let taken = rest.get(..length as usize).unwrap_or(rest);
        self.at += taken.len() as u32;
        taken
    }

    /// A length, and so many bytes.
    pub fn bytes(&mut self) -> &'a [u8] {
        let length = self.index();
        self.take(length)
    }

    pub fn text(&mut self) -> &'a str {
        utf8(self.bytes())
    }

    pub fn value(&mut self) -> Option<Value<'a>> {
        Some(match self.byte() {
            tag::TEXT => Value::Text(self.text()),
            tag::NUMBER => Value::Number(Number::from_millionths(self.number())),
            tag::FALSE => Value::Bool(false),
            tag::TRUE => Value::Bool(true),
            tag::JSON => Value::Json(self.text()),
            _ => return None,
        })
    }

    /// Offsets, up to a zero.
    pub fn offsets(mut self) -> impl Iterator<Item = u32> + Clone + use<'a> {
        core::iter::from_fn(move || Some(self.index()).filter(|&offset| offset != 0))
    }

    /// Values, up to [`tag::NONE`].
    pub fn values(mut self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        core::iter::from_fn(move || self.value())
    }

    /// Values, each before its key, up to [`tag::NONE`].
    pub fn pairs(mut self) -> impl Iterator<Item = (&'a str, Value<'a>)> + Clone + use<'a> {
        core::iter::from_fn(move || self.value().map(|value| (self.text(), value)))
    }

    /// The value of one key among [`pairs`](Self::pairs).
    pub fn find(self, key: &str) -> Option<Value<'a>> {
        self.pairs().find(|pair| pair.0 == key).map(|pair| pair.1)
    }
}

/// The section. Offset 0 stands for whatever is missing or empty.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a>(&'a [u8]);

/// A template's entry.
#[derive(Clone, Copy, Debug)]
pub struct Template {
    pub root: u32,
    pub block: u32,
    pub edge: Edge,
    /// The lowest wins a tie.
    pub order: u16,
}

/// What the templates of one item of an intent's `data` share.
#[derive(Clone, Copy, Debug, Default)]
pub struct Block {
    pub required: u32,
    pub excluded: u32,
    pub keywords: u32,
    pub slots: u32,
    pub intent: u32,
    pub response: u32,
    pub metadata: u32,
}

/// A key of `requires_context` or `excludes_context`.
#[derive(Clone, Copy, Debug)]
pub struct Condition<'a> {
    pub key: &'a str,
    /// The name of the slot that the value is copied to.
    pub slot: u32,
    /// The values that it is about. With none, it is about any.
    pub values: u32,
}

/// A reference to a list.
#[derive(Clone, Copy, Debug)]
pub struct SlotNode {
    pub flags: u8,
    pub name: u32,
    pub list: u32,
    pub body: u32,
}

/// A value of a list.
#[derive(Clone, Copy, Debug)]
pub struct ValueNode {
    pub body: u32,
    pub context: u32,
    pub out: u32,
    pub metadata: u32,
}

impl<'a> Table<'a> {
    /// Checks what the size of a workspace depends on, and that the templates are all there.
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        let table = Self(bytes);
        let is_small = |field| table.field(field) as usize <= MAX_PATH;
        ((HEADER_BYTES..1 << 28).contains(&bytes.len())
            && [Field::Frames, Field::Choices, Field::Captures].into_iter().all(is_small)
            && table.templates().len() == table.field(Field::TemplateCount) as usize)
            .then_some(table)
    }

    pub fn size(self) -> usize {
        self.0.len()
    }

    pub fn after(self, offset: u32) -> &'a [u8] {
        self.0.get(offset as usize..).unwrap_or_default()
    }

    #[inline(always)]
    pub fn at(self, offset: u32) -> Cursor<'a> {
        Cursor::new(self.0, if offset == 0 { u32::MAX } else { offset })
    }

    pub fn field(self, field: Field) -> u32 {
        Cursor::new(self.0, 4 * field as u32).word()
    }

    pub fn has(self, flag: u32) -> bool {
        self.field(Field::Flags) & flag != 0
    }

    pub fn text(self, offset: u32) -> &'a str {
        self.at(offset).text()
    }

    /// Texts in a row, up to an empty one.
    pub fn texts(self, offset: u32) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let mut cursor = self.at(offset);
        core::iter::from_fn(move || Some(cursor.bytes()).filter(|text| !text.is_empty()))
    }

    pub fn phrases(self, role: Role) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        self.texts(Cursor::new(self.0, 4 * (Field::Phrases as u32 + role as u32)).word())
    }

    pub fn intents(self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.texts(self.field(Field::Intents)).map(utf8)
    }

    /// Sorted by their roots' bytes, so that those which start alike are together.
    pub fn templates(self) -> &'a [[u8; TEMPLATE_BYTES]] {
        let all = self.0.get(self.field(Field::Templates) as usize..).unwrap_or_default();
        all.as_chunks().0.get(..self.field(Field::TemplateCount) as usize).unwrap_or_default()
    }

    pub fn template(self, index: u32) -> Template {
        let [.., a, b, c, d, e, f, g, h] =
            self.templates().get(index as usize).copied().unwrap_or([0; _]);
        Template {
            root: u32::from_le_bytes([a, b, c, 0]),
            block: u32::from_le_bytes([d, e, f & 63, 0]),
            edge: [Edge::None, Edge::Start, Edge::End, Edge::Whole][usize::from(f >> 6)],
            order: u16::from_le_bytes([g, h]),
        }
    }

    pub fn block(self, offset: u32) -> Block {
        let mut cursor = self.at(offset);
        let [required, excluded, keywords, slots, intent, response, metadata] =
            core::array::from_fn(|_| cursor.index());
        Block { required, excluded, keywords, slots, intent, response, metadata }
    }

    pub fn conditions(self, offset: u32) -> impl Iterator<Item = Condition<'a>> + Clone + use<'a> {
        let mut cursor = self.at(offset);
        core::iter::from_fn(move || {
            let key = self.text(Some(cursor.index()).filter(|&key| key != 0)?);
            Some(Condition { key, slot: cursor.index(), values: cursor.index() })
        })
    }

    pub fn slot(self, offset: u32) -> SlotNode {
        let mut cursor = self.at(offset);
        cursor.byte();
        let flags = cursor.byte();
        SlotNode { flags, name: cursor.index(), list: cursor.index(), body: cursor.index() }
    }

    pub fn list_value(self, offset: u32) -> ValueNode {
        let mut cursor = self.at(offset);
        cursor.byte();
        let [body, context, out, metadata] = core::array::from_fn(|_| cursor.index());
        ValueNode { body, context, out, metadata }
    }
}
