//! The lists and the context that the caller gives at run time.

use crate::Value;
use crate::table::Cursor;

/// A phrase of a run-time list, such as a room's name.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// What is said: plain words, in any case.
    pub phrase: &'a str,
    /// What the slot gets. Without one, it gets the words as they were said.
    pub value: Option<Value<'a>>,
    /// Comes back with the slot.
    pub metadata: Option<Value<'a>>,
    /// What [`Lists`] adds to the context when it matches.
    pub context: &'a [(&'a str, Value<'a>)],
}

impl<'a> Entry<'a> {
    /// A phrase that is its own value.
    pub const fn new(phrase: &'a str) -> Self {
        Self { phrase, value: Some(Value::Text(phrase)), metadata: None, context: &[] }
    }

    /// Sets hassil's `out`.
    #[must_use]
    pub const fn with_value(self, value: Value<'a>) -> Self {
        Self { value: Some(value), ..self }
    }

    /// Sets hassil's `context`, such as the device's `domain`.
    #[must_use]
    pub const fn with_context(self, context: &'a [(&'a str, Value<'a>)]) -> Self {
        Self { context, ..self }
    }
}

/// A list by its name in the templates. It replaces a compiled list of that name.
#[derive(Clone, Copy, Debug)]
pub struct List<'a> {
    name: &'a str,
    entries: &'a [Entry<'a>],
}

impl<'a> List<'a> {
    /// Entries past the millionth are not read.
    pub const fn new(name: &'a str, entries: &'a [Entry<'a>]) -> Self {
        Self { name, entries }
    }
}

/// A [`Scene`] in slices, which may lie in flash or in RAM.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lists<'a> {
    lists: &'a [List<'a>],
    context: &'a [(&'a str, Value<'a>)],
}

impl<'a> Lists<'a> {
    /// No lists and no context.
    pub const NONE: Self = Self::new(&[]);

    /// Lists past the 2,048th are not read.
    pub const fn new(lists: &'a [List<'a>]) -> Self {
        Self { lists, context: &[] }
    }

    /// Sets hassil's intent context, such as the room that the speaker stands in.
    #[must_use]
    pub const fn with_context(self, context: &'a [(&'a str, Value<'a>)]) -> Self {
        Self { context, ..self }
    }
}

/// What the caller knows when an utterance arrives. [`Lists`] is one; implement it to read names
/// from where they are already kept.
///
/// A place is any number below 2³¹ by which the scene finds an entry again.
pub trait Scene {
    /// The place of the first entry of this list, if the scene has the list.
    fn list(&self, name: &str) -> Option<u32>;

    /// The entry at a place and the place after it, or none at the list's end.
    fn entry(&self, place: u32) -> Option<(Entry<'_>, u32)>;

    /// A key's value in the context of the entry at a place, or with no place in the scene's own.
    fn context(&self, place: Option<u32>, key: &str) -> Option<Value<'_>>;
}

/// The bits of a place in [`Lists`] that count entries.
const ENTRY_BITS: u32 = 20;

impl Scene for Lists<'_> {
    fn list(&self, name: &str) -> Option<u32> {
        let index =
            self.lists.iter().take(1 << (31 - ENTRY_BITS)).position(|it| it.name == name)?;
        Some((index as u32) << ENTRY_BITS)
    }

    fn entry(&self, place: u32) -> Option<(Entry<'_>, u32)> {
        let list = self.lists.get((place >> ENTRY_BITS) as usize)?;
        let index = Some(place as usize % (1 << ENTRY_BITS)).filter(|&it| it < 1_000_000)?;
        Some((*list.entries.get(index)?, place + 1))
    }

    fn context(&self, place: Option<u32>, key: &str) -> Option<Value<'_>> {
        let pairs = match place {
            Some(place) => self.entry(place)?.0.context,
            None => self.context,
        };
        pairs.iter().find(|pair| pair.0 == key).map(|pair| pair.1)
    }
}

/// A scene as bytes, for a serial line or WebAssembly. `docs/serial-protocol.md` has the layout.
#[derive(Clone, Copy, Debug, Default)]
pub struct Packed<'a>(pub &'a [u8]);

impl Scene for Packed<'_> {
    fn list(&self, name: &str) -> Option<u32> {
        let mut cursor = Cursor::new(self.0, 0);
        cursor.bytes();
        while (cursor.at as usize) < self.0.len() {
            let is_wanted = cursor.bytes() == name.as_bytes();
            let length = cursor.bytes().len();
            if is_wanted {
                return Some(cursor.at - length as u32);
            }
        }
        None
    }

    fn entry(&self, place: u32) -> Option<(Entry<'_>, u32)> {
        self.entry_at(place)
    }

    fn context(&self, place: Option<u32>, key: &str) -> Option<Value<'_>> {
        self.context_at(place, key)
    }
}

impl<'a> Packed<'a> {
    /// As [`Scene::entry`], for as long as the bytes last.
    pub fn entry_at(self, place: u32) -> Option<(Entry<'a>, u32)> {
        let mut cursor = Cursor::new(self.0, place);
        let phrase = Some(cursor.text()).filter(|phrase| !phrase.is_empty())?;
        cursor.bytes();
        let entry = Entry { phrase, value: cursor.value(), metadata: cursor.value(), context: &[] };
        Some((entry, cursor.at))
    }

    /// As [`Scene::context`], for as long as the bytes last.
    pub fn context_at(self, place: Option<u32>, key: &str) -> Option<Value<'a>> {
        let mut cursor = Cursor::new(self.0, place.unwrap_or(0));
        if place.is_some() {
            cursor.bytes();
        }
        Cursor::new(cursor.bytes(), 0).find(key)
    }
}
