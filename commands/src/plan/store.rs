//! Keeps the commands and their slots for the outcome.

use core::ops::Range;

use super::Plan;
use crate::matcher::{Capture, Reading};
use crate::outcome::{Filled, Stored};
use crate::text::{Buffer, is_cjk};
use crate::workspace::take;
use crate::{Outcome, Reason};

pub struct Results<'w> {
    stored: &'w mut [Stored],
    filled: &'w mut [Filled],
    texts: Buffer<'w>,
    commands: usize,
    /// The slots that have been kept, and how many of them belong to whole commands.
    slots: usize,
    closed: usize,
}

impl<'w> Results<'w> {
    /// Adds a command with the slots that have been kept since the last.
    pub fn push(&mut self, command: Stored) -> Result<(), Reason> {
        let filled = [core::mem::replace(&mut self.closed, self.slots) as u32, self.slots as u32];
        *self.stored.get_mut(self.commands).ok_or(Reason::TooLong)? = Stored { filled, ..command };
        self.commands += 1;
        self.texts.check()
    }

    pub fn show(self, outcome: &mut Outcome<'w>) {
        outcome.stored = self.stored.get(..self.commands).unwrap_or_default();
        (outcome.filled, outcome.texts) = (self.filled, self.texts.finish());
    }
}

#[cfg(feature = "learned")]
impl Results<'_> {
    pub fn commands(&self) -> &[Stored] {
        self.stored.get(..self.commands).unwrap_or_default()
    }

    /// The slots of the command that is under way.
    pub fn pending(&self) -> &[Filled] {
        self.filled.get(self.closed..self.slots).unwrap_or_default()
    }

    /// Drops all but the first commands.
    pub fn truncate(&mut self, commands: usize) {
        self.commands = self.commands.min(commands);
        self.slots = self.commands().last().map_or(0, |last| last.filled[1] as usize);
        self.closed = self.slots;
        if self.commands == 0 {
            self.texts.clear();
        }
    }
}

impl<'w> Plan<'w> {
    /// Takes the results' room from the parser's, so nothing can be parsed afterwards. It also
    /// gives the room that is left.
    pub(super) fn results(&mut self) -> (Results<'w>, &'w mut [u8]) {
        let sizes = self.matcher.sizes;
        let free = &mut core::mem::take(&mut self.matcher.scratch);
        self.matcher.scratch = take(free, sizes.search());
        let results = Results {
            stored: take(free, sizes.clauses),
            filled: take(free, sizes.filled),
            texts: Buffer::new(take(free, 2 * sizes.bytes)),
            commands: 0,
            slots: 0,
            closed: 0,
        };
        (results, core::mem::take(free))
    }

    /// Matches each clause once more, and keeps its slots.
    pub(super) fn store_steps(&mut self, results: &mut Results) -> Result<(), Reason> {
        for index in 0..self.count {
            if self.is_corrected(index) {
                continue;
            }
            if self.last_read != Some(index) {
                self.read(index, self.steps[index].length.into())?;
            }
            self.store(self.steps[index].reading, results)?;
        }
        Ok(())
    }

    /// Keeps the reading that the matcher holds.
    pub(super) fn store(&self, reading: Reading, results: &mut Results) -> Result<(), Reason> {
        for &capture in self.matcher.captures.iter().take(reading.captures.into()) {
            self.keep(capture, results)?;
        }
        let block = self.matcher.table.template(reading.template).block;
        results.push(Stored { block, template: reading.template as u16, ..Stored::MATCHED })
    }

    /// Keeps a slot, with its words as they were said and single spaces between.
    pub(super) fn keep(&self, mut capture: Capture, results: &mut Results) -> Result<(), Reason> {
        let (utterance, texts) = (&self.matcher.utterance, &mut results.texts);
        let (from, mut span, mut last) = (texts.len(), None::<Range<usize>>, None);
        for part in self.matcher.sources_of(&capture) {
            let form = utterance.source.get(part.clone()).unwrap_or_default();
            let touches = span.as_ref().is_none_or(|span| span.end == part.start);
            let is_unspaced = |it: Option<char>| utterance.unspaced && it.is_some_and(is_cjk);
            if !(touches || is_unspaced(last) && is_unspaced(form.chars().next())) {
                texts.push(b' ');
            }
            for character in form.chars() {
                let plain = if character == '’' { '\'' } else { character };
                texts.extend(plain.encode_utf8(&mut [0; 4]).as_bytes());
                last = Some(character);
            }
            let span = span.get_or_insert(part.clone());
            *span = span.start.min(part.start)..span.end.max(part.end);
        }
        let span = span.unwrap_or(0..0);
        (capture.start, capture.end) = (span.start as u16, span.end as u16);
        let words = [from as u32, texts.len() as u32];
        *results.filled.get_mut(results.slots).ok_or(Reason::TooHard)? = Filled { capture, words };
        results.slots += 1;
        Ok(())
    }
}
