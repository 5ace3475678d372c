//! A run of words as one clause, with or without the courtesy around it.

use core::ops::Range;

use super::Plan;
use crate::Reason;
use crate::matcher::{Item, Reading};
use crate::table::{Field, Role};

const BEFORE: &[Role] = &[Role::Skip, Role::Opener, Role::Inflecting, Role::Aside];
const AFTER: &[Role] = &[Role::Skip, Role::Closer, Role::Aside, Role::Also];

impl Plan<'_> {
    /// The two rows after the steps' own.
    pub(super) fn spare_row(&self, which: usize) -> usize {
        self.steps.len() + which
    }

    pub(super) fn row(&self, row: usize) -> &[Item] {
        let words = self.matcher.sizes.words;
        self.items.get(row * words..(row + 1) * words).unwrap_or_default()
    }

    pub(super) fn clause(&self, step: usize) -> &[Item] {
        self.row(step).get(..self.steps[step].length.into()).unwrap_or_default()
    }

    /// Adds an item to a row. Past the row's end only `length` grows, and nothing will match.
    pub(super) fn put(&mut self, row: usize, length: &mut usize, item: Item) {
        let words = self.matcher.sizes.words;
        if let Some(place) = self.items.get_mut(row * words + *length).filter(|_| *length < words) {
            *place = item;
        }
        (*length, self.last_read) = (*length + 1, None);
    }

    /// Adds some of another row's items.
    pub(super) fn copy(&mut self, row: usize, length: &mut usize, from: usize, part: Range<usize>) {
        for index in part {
            if let Some(&item) = self.row(from).get(index) {
                self.put(row, length, item);
            }
        }
    }

    /// Adds a run of words. With `bare`, it leaves their asides out.
    pub(super) fn add(&mut self, row: usize, length: &mut usize, words: Range<usize>, bare: bool) {
        let mut word = words.start;
        while word < words.end {
            let aside = self.phrase(&[Role::Aside], word);
            if bare && aside > 0 && word + aside <= words.end {
                word += aside;
            } else {
                self.put(row, length, Item::new(word));
                word += 1;
            }
        }
    }

    /// Matches the first items of a row. A step's row keeps the reading.
    pub(super) fn read(&mut self, row: usize, length: usize) -> Result<Option<Reading>, Reason> {
        let words = self.matcher.sizes.words;
        let clause = self.items.get_mut(row * words..row * words + length);
        let Some(clause) = clause.filter(|_| (1..=words).contains(&length)) else {
            return Ok(None);
        };
        let reading = self.matcher.read(clause)?;
        self.last_read = reading.map(|_| row);
        if let Some((step, reading)) = self.steps.get_mut(row).zip(reading) {
            (step.reading, step.length) = (reading, length as u16);
        }
        Ok(reading)
    }

    pub(super) fn read_words(&mut self, row: usize, words: Range<usize>) -> Result<bool, Reason> {
        Ok(self.read_run(row, words, 0..0, false)?.is_some())
    }

    fn read_run(
        &mut self,
        row: usize,
        words: Range<usize>,
        borrowed: Range<usize>,
        bare: bool,
    ) -> Result<Option<Reading>, Reason> {
        let mut length = 0;
        self.add(row, &mut length, words, bare);
        self.add(row, &mut length, borrowed, bare);
        self.read(row, length)
    }

    /// The first word after the courtesy that opens a run.
    pub(super) fn after_openers(&self, words: Range<usize>) -> usize {
        let mut start = words.start;
        while let length @ 1.. = self.phrase(BEFORE, start)
            && start + length < words.end
        {
            start += length;
        }
        start
    }

    /// The end of a run without the courtesy that closes it. Unless `all`, that starts with thanks.
    pub(super) fn before_closers(&self, words: Range<usize>, all: bool) -> usize {
        let (mut end, mut thanked) = (words.end, words.end);
        while let Some(start) = (words.start + 1..end).find(|&start| {
            let length = self.phrase(AFTER, start);
            start + length == end && self.phrase(&[Role::Joiner], start) <= length
        }) {
            end = start;
            if self.starts(Role::Closer, start) {
                thanked = start;
            }
        }
        if all { end } else { thanked }
    }

    /// Reads a run of words, and perhaps some later ones, as a whole clause.
    ///
    /// A template's own words come first. Courtesy is dropped sooner than a wildcard takes it, and
    /// asides only if nothing else matches, since "now" may be part of a song's name.
    pub(super) fn read_clause(
        &mut self,
        row: usize,
        words: Range<usize>,
        borrowed: Range<usize>,
    ) -> Result<Option<Reading>, Reason> {
        let plain = self.read_run(row, words.clone(), borrowed.clone(), false)?;
        if plain.is_some_and(|it| it.wildcards == 0) {
            return Ok(plain);
        }
        let mut is_disturbed = false;
        for bare in [false, true] {
            let end = match borrowed.is_empty() {
                true => self.before_closers(words.clone(), bare),
                false => words.end,
            };
            let has_aside = bare && words.clone().any(|word| self.starts(Role::Aside, word));
            if bare && !has_aside && end == self.before_closers(words.clone(), false) {
                break;
            }
            // As much as can be is dropped, and then less.
            let mut start = self.after_openers(words.start..end);
            loop {
                let (before, is_inflected, is_skipped) = self.openers(words.start..start);
                if !is_skipped || end < words.end || has_aside || self.inherits_ending(start) {
                    is_disturbed = true;
                    let run = (start..end, borrowed.clone());
                    if let Some(reading) = self.read_inflected(row, run, bare, is_inflected)? {
                        return Ok(Some(reading));
                    }
                }
                if start == words.start {
                    break;
                }
                start = before;
            }
            if plain.is_some() {
                return if is_disturbed {
                    self.read_run(row, words, borrowed, false)
                } else {
                    Ok(plain)
                };
            }
        }
        Ok(None)
    }

    /// Where the last of these openers starts, whether one inflects the verb, and whether all are
    /// skip words, which the matcher drops by itself.
    fn openers(&self, words: Range<usize>) -> (usize, bool, bool) {
        let (mut word, mut last, mut inflects, mut skipped) =
            (words.start, words.start, false, true);
        while word < words.end {
            let length = self.phrase(BEFORE, word).max(1);
            inflects |= self.phrase(&[Role::Inflecting], word) == length;
            skipped &= self.phrase(&[Role::Skip], word) == length;
            (last, word) = (word, word + length);
        }
        (last, inflects, skipped)
    }

    /// After "would you mind", the first word is tried in each plain form that its ending allows.
    fn read_inflected(
        &mut self,
        row: usize,
        (words, borrowed): (Range<usize>, Range<usize>),
        bare: bool,
        is_inflected: bool,
    ) -> Result<Option<Reading>, Reason> {
        let table = self.matcher.table;
        let has_ending = self.matcher.plain_form(words.start).is_some();
        if (is_inflected || self.inherits_ending(words.start)) && !has_ending {
            for ending in 1..=table.texts(table.field(Field::Endings)).take(255).count() as u8 {
                self.set_ending(words.start, ending);
                if self.matcher.plain_form(words.start).is_some()
                    && let Some(found) =
                        self.read_run(row, words.clone(), borrowed.clone(), bare)?
                {
                    return Ok(Some(found));
                }
            }
            self.set_ending(words.start, 0);
            // "mind the lamp" asks for nothing.
            if is_inflected {
                return Ok(None);
            }
        }
        self.read_run(row, words, borrowed, bare)
    }

    /// As in "would you mind closing this and opening that".
    fn inherits_ending(&self, word: usize) -> bool {
        self.matcher.utterance.words().iter().take(word).any(|earlier| earlier.ending != 0)
    }

    fn set_ending(&mut self, word: usize, ending: u8) {
        if let Some(word) = self.matcher.utterance.words_mut().get_mut(word) {
            word.ending = ending;
        }
    }
}
