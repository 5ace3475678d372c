//! What a text has that templates need, which rules out most of them without a search.

use super::Budget;
use crate::table::{Field, Table, list_hash, pair_hash};
use crate::text::{is_letter, utf8};
use crate::{Reason, Scene};

/// Hashes of two letters in a row, and of the run-time lists that may have an entry in the text.
pub struct Pairs([u32; 8]);

impl Pairs {
    pub fn of(
        text: &[u8],
        table: Table,
        scene: &dyn Scene,
        budget: &mut Budget,
    ) -> Result<Self, Reason> {
        let mut pairs = Self([0; 8]);
        // It fills the entry of a template that needs less.
        pairs.add(0);
        hashes(text).for_each(|hash| pairs.add(hash));
        for name in table.texts(table.field(Field::GivenLists)) {
            let mut place = scene.list(utf8(name));
            while let Some((entry, after)) = place.and_then(|place| scene.entry(place)) {
                budget.spend(1)?;
                // Beyond ASCII, folding changes the letters.
                let phrase = entry.phrase.as_bytes();
                if hashes(phrase).all(|hash| pairs.has(hash)) || !is_plain(phrase) {
                    pairs.add(list_hash(name));
                    break;
                }
                place = Some(after);
            }
        }
        Ok(pairs)
    }

    fn add(&mut self, hash: u8) {
        self.0[usize::from(hash >> 5)] |= 1 << (hash & 31);
    }

    #[inline(always)]
    pub fn has(&self, hash: u8) -> bool {
        self.0[usize::from(hash >> 5)] >> (hash & 31) & 1 != 0
    }
}

fn is_plain(text: &[u8]) -> bool {
    text.iter().all(|byte| matches!(byte, b' '..=b'~'))
}

fn hashes(text: &[u8]) -> impl Iterator<Item = u8> {
    let mut letters = text.iter().filter(|&&byte| is_letter(byte)).map(u8::to_ascii_lowercase);
    let mut last = letters.next().unwrap_or(0);
    letters.map(move |letter| pair_hash(core::mem::replace(&mut last, letter), letter))
}
