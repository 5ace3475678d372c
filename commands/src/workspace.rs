//! How the caller's workspace is divided.

use bytemuck::Pod;
use sprig_core::Model;

use crate::matcher::{Capture, Choice, Frame, Item, Placed, Visit};
use crate::outcome::{Filled, Stored};
use crate::plan::Step;
use crate::table::{Field, Table};
use crate::text::Word;
use crate::{MAX_WORDS, syntax};

const ALIGN: usize = 8;
const BYTES_A_WORD: usize = 16;
const MAX_CLAUSES: usize = 32;

/// The lengths of the workspace's parts.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    pub words: usize,
    /// Of the folded utterance.
    pub bytes: usize,
    pub clauses: usize,
    pub frames: usize,
    pub choices: usize,
    pub captures: usize,
    /// A power of two. Beyond a small chip's bounds, it grows as the parser's chart does.
    pub visits: usize,
    /// The slots of all commands.
    pub filled: usize,
    /// The words that learned models read, and the bytes of those and of the models' work.
    #[cfg(feature = "learned")]
    pub tokens: usize,
    learned: [usize; 2],
    parser: usize,
}

const fn bytes<T>(count: usize) -> usize {
    (count * size_of::<T>()).next_multiple_of(ALIGN)
}

impl Sizes {
    pub fn new(table: Table, model: Option<&Model>, max_words: usize) -> Self {
        let words = max_words.min(MAX_WORDS);
        let (clauses, captures) =
            ((words / 3).clamp(2, MAX_CLAUSES), table.field(Field::Captures) as usize);
        let sizes = Self {
            words,
            bytes: (words * BYTES_A_WORD).max(128),
            clauses,
            frames: table.field(Field::Frames) as usize,
            choices: table.field(Field::Choices) as usize,
            captures,
            filled: clauses * captures,
            #[cfg(feature = "learned")]
            tokens: 0,
            learned: [0; 2],
            visits: (words * if words > 32 { words } else { 4 }).next_power_of_two(),
            parser: model.map_or(0, |model| syntax::workspace_size(model, words)),
        };
        #[cfg(feature = "learned")]
        if let Some(learned) = crate::learned::Learned::of(table) {
            let (tokens, (numbers, trail)) =
                (bytes::<crate::learned::Token>(words), learned.room(words));
            let work = tokens + bytes::<i32>(numbers) + bytes::<u8>(trail);
            return Self {
                filled: sizes.filled + words,
                tokens: words,
                learned: [tokens, work],
                ..sizes
            };
        }
        sizes
    }

    /// One list of words for each clause, and two to try others in.
    pub fn items(&self) -> usize {
        (self.clauses + 2) * self.words
    }

    /// What the matcher takes. The parser runs in the same bytes, between two matches.
    pub fn search(&self) -> usize {
        bytes::<Frame>(self.frames)
            + bytes::<Choice>(self.choices)
            + bytes::<Capture>(self.captures)
            + bytes::<Visit>(self.visits)
    }

    /// What an outcome takes. It is written after the last parse, beside the matcher's bytes.
    pub fn results(&self) -> usize {
        bytes::<Stored>(self.clauses) + bytes::<Filled>(self.filled) + bytes::<u8>(2 * self.bytes)
    }

    pub fn total(&self) -> usize {
        let kept = bytes::<Word>(self.words)
            + 2 * bytes::<u8>(self.bytes)
            + bytes::<Placed>(self.words)
            + bytes::<Capture>(self.captures)
            + bytes::<Item>(self.items())
            + bytes::<Step>(self.clauses)
            + self.learned[0];
        (ALIGN - 1 + kept)
            .saturating_add(self.parser.max(self.search() + self.results() + self.learned[1]))
    }
}

/// The workspace from its first aligned byte on.
pub(crate) fn aligned(workspace: &mut [u8]) -> &mut [u8] {
    let skipped = workspace.as_ptr().addr().wrapping_neg() % ALIGN;
    workspace.get_mut(skipped..).unwrap_or_default()
}

/// Takes `count` values from the front of aligned bytes. They hold whatever was there.
pub(crate) fn take<'w, T: Pod>(free: &mut &'w mut [u8], count: usize) -> &'w mut [T] {
    let taken = free.split_off_mut(..bytes::<T>(count)).unwrap_or_default();
    let taken = taken.get_mut(..count * size_of::<T>()).unwrap_or_default();
    bytemuck::try_cast_slice_mut(taken).unwrap_or_default()
}
