//! The search within a list: a compiled one's values, and the entries that are given at run time.

use super::Budget;
use super::context::{IN_SCENE, supplied};
use super::search::{Next, Search};
use super::state::{Capture, Frame, Thread};
use crate::table::node;
use crate::text::{Buffer, count_characters, fold, is_letter, match_phrase};
use crate::{MAX_PHRASE_BYTES, Reason};

impl Search<'_> {
    /// Way 0 enters the list. Any other is one more than a place in the scene.
    pub(super) fn slot(
        &mut self,
        node: u32,
        way: u32,
        budget: &mut Budget,
    ) -> Result<Option<Next>, Reason> {
        let slot = self.table.slot(node);
        let given = || self.scene.list(self.table.text(slot.list));
        let first = way.checked_sub(1).or_else(|| (slot.flags & node::LOCAL == 0).then(given)?);
        self.thread.slot = node;
        let Some(mut place) = first else { return Ok(Some(Next::Enter(slot.body))) };
        let letter = self.letter();
        while let Some((entry, after)) = self.scene.entry(place).filter(|it| it.1 < IN_SCENE) {
            budget.spend(1)?;
            let initial = entry.phrase.bytes().next().filter(u8::is_ascii_alphanumeric);
            if initial
                .zip(letter)
                .is_none_or(|(initial, letter)| initial.to_ascii_lowercase() == letter)
            {
                let (before, waiting) = (self.thread, self.waiting);
                self.choose(node, after + 1);
                if self.given_entry(place, entry.phrase).is_some() {
                    return Ok(Some(Next::Continue));
                }
                (self.thread, self.waiting) = (before, waiting);
            }
            place = after;
        }
        Ok(None)
    }

    fn given_entry(&mut self, place: u32, phrase: &str) -> Option<()> {
        let is_allowed = self.enter_value(place | IN_SCENE)?;
        self.given_phrase(phrase, 0)?;
        self.allow(is_allowed)
    }

    pub(super) fn allow(&mut self, is_allowed: bool) -> Option<()> {
        self.reach = if is_allowed { self.reach } else { u32::MAX };
        is_allowed.then_some(())
    }

    /// Matches a run-time phrase, after an open wildcard at the first end from `from` on.
    #[inline(never)]
    fn given_phrase(&mut self, phrase: &str, mut from: u32) -> Option<()> {
        let mut bytes = [0; MAX_PHRASE_BYTES];
        let mut folded = Buffer::new(&mut bytes);
        fold(phrase, &mut |byte| folded.push(byte));
        let phrase = folded.get().trim_ascii();
        phrase.iter().find(|&&byte| is_letter(byte))?;
        while self.thread.has(Thread::OPEN) {
            let end = self.wildcard_end(from, None)?;
            from = end as u32 + 1;
            if match_phrase(self.text, end, phrase, self.unspaced).is_some() {
                self.choose(IN_SCENE, from);
                self.close_wildcard(end)?;
            }
        }
        self.advance(phrase).map(drop)
    }

    /// Tries the same entry of the scene again, after a longer wildcard.
    pub(super) fn given_again(&mut self, from: u32) -> Option<Next> {
        let (entry, _) = self.scene.entry(self.frame()?.node.checked_sub(IN_SCENE)?)?;
        self.given_phrase(entry.phrase, from).map(|()| Next::Continue)
    }

    /// Gives whether the block allows the entry's context.
    pub(super) fn enter_value(&mut self, entry: u32) -> Option<bool> {
        let keys = supplied(self.table, self.scene, &self.block, Some(entry));
        self.thread.keys |= keys.unwrap_or(0);
        self.push(entry, self.thread.captures)?;
        self.thread.flags |= Thread::MUTED;
        self.thread.slot = 0;
        Some(keys.is_some())
    }

    /// Fills the frame's slot with what has matched since, and gives its characters.
    pub(super) fn fill(&mut self, frame: &Frame, entry: u32, millionths: i64) -> Option<u16> {
        // A wildcard within a list's value ends with a word of the value, or with the text.
        if self.thread.has(Thread::OPEN) {
            self.close_wildcard(self.text.len())?;
        }
        let start = match frame.flags & Thread::OPEN {
            0 => frame.at,
            _ => self.captures.get(usize::from(frame.done).checked_sub(1)?)?.end,
        };
        let end = self.thread.at;
        self.capture(Capture { millionths, slot: frame.slot, entry, start, end, is_loose: 0 })?;
        let length = count_characters(self.text.get(start.into()..end.into())?.trim_ascii()) as u16;
        if self.table.slot(frame.slot).flags & node::BEST != 0 {
            self.thread.best = length + 1;
        }
        self.thread.set(Thread::MUTED, frame.flags & Thread::MUTED != 0);
        Some(length)
    }
}
