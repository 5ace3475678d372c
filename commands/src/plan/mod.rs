//! Divides an utterance into clauses that templates match, and gives the verdict.
//!
//! Words come first: an utterance that one template matches without a wildcard needs nothing else.
//! The tree is asked only where a wildcard may have swallowed something, where two readings tie,
//! and to tell a request with loose words from a remark.

mod clause;
mod divide;
mod doubt;
mod seam;
mod share;
mod tree;

use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use sprig_core::Model;

use crate::matcher::{Item, Matcher, Reading};
use crate::outcome::{Filled, Stored};
use crate::table::{Role, flag};
use crate::text::{Buffer, is_cjk};
use crate::workspace::take;
use crate::{MAX_WORDS, Outcome, Reason};

/// A set of places between words.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Places([u32; MAX_WORDS / 32 + 1]);

impl Places {
    fn has(&self, place: usize) -> bool {
        self.0.get(place / 32).is_some_and(|bits| bits >> (place % 32) & 1 != 0)
    }

    fn add(&mut self, place: usize) {
        if let Some(bits) = self.0.get_mut(place / 32) {
            *bits |= 1 << (place % 32);
        }
    }
}

/// A run of the utterance's words, and the clause that it stands for.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Step {
    reading: Reading,
    /// The ends that are worth trying.
    ends: Places,
    start: u16,
    end: u16,
    /// The items of its clause.
    length: u16,
    /// What ties it to the step before.
    link: u8,
    /// Where its clause's other words come from.
    source: u8,
}

impl Step {
    const FIRST: u8 = 0;
    const BARE: u8 = 1;
    const JOINED: u8 = 2;
    /// It replaces the step before.
    const CORRECTS: u8 = 3;

    const OWN: u8 = 0;
    const SHARES_EARLIER: u8 = 1;
    const BORROWS_LATER: u8 = 2;

    fn words(&self) -> Range<usize> {
        self.start.into()..self.end.into()
    }
}

/// A verdict's reason, and for one that asks, the words that it is about.
type Finding = (Reason, Range<usize>);

pub struct Plan<'w> {
    matcher: Matcher<'w>,
    model: Option<&'w Model<'w>>,
    /// The trees that have been asked for, and those that the words have.
    trees_wanted: usize,
    trees: usize,
    /// A row for each step's clause, and two to try others in.
    items: &'w mut [Item],
    steps: &'w mut [Step],
    /// The steps that the outcome shows.
    count: usize,
    /// The row whose reading the matcher still holds.
    last_read: Option<usize>,
}

impl<'w> Plan<'w> {
    pub fn new(
        matcher: Matcher<'w>,
        model: Option<&'w Model<'w>>,
        items: &'w mut [Item],
        steps: &'w mut [Step],
    ) -> Self {
        Self { matcher, model, trees_wanted: 0, trees: 0, items, steps, count: 0, last_read: None }
    }

    pub fn outcome(mut self) -> Outcome<'w> {
        let Matcher { table, scene, .. } = self.matcher;
        let (reason, words) = self.decide().unwrap_or_else(|reason| (reason, 0..0));
        let mut outcome = Outcome {
            table,
            scene,
            text: self.matcher.utterance.source,
            reason,
            unknown: self.matcher.utterance.span(words),
            stored: &[],
            filled: &[],
            texts: &[],
        };
        if reason.verdict() != crate::Verdict::Refuse
            && let Err(reason) = self.store(&mut outcome)
        {
            outcome.reason = reason;
        }
        outcome
    }

    fn decide(&mut self) -> Result<Finding, Reason> {
        let table = self.matcher.table;
        self.matcher.utterance.split()?;
        self.matcher.utterance.mark(table, Role::Skip);
        let (whole, is_plain) = (0..self.len(), table.has(flag::TEMPLATES_ONLY));
        self.steps[0] = Step { end: whole.end as u16, ..Step::zeroed() };
        match self.read_words(0, whole)? {
            true if is_plain || self.steps[0].reading.wildcards == 0 => {
                self.count = 1;
                return Ok((Reason::Understood, 0..0));
            }
            false if is_plain => return Err(Reason::NoMatch),
            _ => {}
        }
        self.matcher.utterance.mark(table, Role::Filler);
        self.matcher.utterance.mark(table, Role::Determiner);
        self.matcher.utterance.drop_fillers()?;
        for &role in Role::ALL {
            self.matcher.budget.spend(8 * self.len() as u32)?;
            self.matcher.utterance.mark(table, role);
        }
        if self.is_withdrawn()? {
            return Err(Reason::Withdrawn);
        }
        match self.divide(0, self.len())? {
            true => self.doubt(),
            false => self.explain(),
        }
    }

    /// Matches each clause once more, and keeps its slots.
    fn store(&mut self, outcome: &mut Outcome<'w>) -> Result<(), Reason> {
        let sizes = self.matcher.sizes;
        let free = &mut core::mem::take(&mut self.matcher.scratch);
        self.matcher.scratch = take(free, sizes.search());
        let stored: &mut [Stored] = take(free, sizes.clauses);
        let filled: &mut [Filled] = take(free, sizes.clauses * sizes.captures);
        let mut texts = Buffer::new(take(free, 2 * sizes.bytes));
        let (mut commands, mut slots) = (0, 0);
        for index in 0..self.count {
            if self.is_corrected(index) {
                continue;
            }
            if self.last_read != Some(index) {
                self.read(index, self.steps[index].length.into())?;
            }
            let (reading, first) = (self.steps[index].reading, slots);
            for &capture in self.matcher.captures.iter().take(reading.captures.into()) {
                *filled.get_mut(slots).ok_or(Reason::TooHard)? = self.spell(capture, &mut texts);
                slots += 1;
            }
            *stored.get_mut(commands).ok_or(Reason::TooHard)? =
                Stored { template: reading.template, filled: [first as u32, slots as u32] };
            commands += 1;
        }
        texts.check()?;
        (outcome.stored, outcome.filled) = (&stored[..commands], filled);
        outcome.texts = texts.finish();
        Ok(())
    }

    /// Writes a capture's words as they were said, with single spaces between.
    fn spell(&self, mut capture: crate::matcher::Capture, texts: &mut Buffer) -> Filled {
        let utterance = &self.matcher.utterance;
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
        Filled { capture, words: [from as u32, texts.len() as u32] }
    }

    fn is_corrected(&self, step: usize) -> bool {
        step + 1 < self.count && self.steps[step + 1].link == Step::CORRECTS
    }

    fn len(&self) -> usize {
        self.matcher.utterance.len()
    }

    fn starts(&self, role: Role, word: usize) -> bool {
        self.matcher.utterance.starts(role, word)
    }

    /// The words of the longest phrase at `word` that has one of these roles.
    fn phrase(&self, roles: &[Role], word: usize) -> usize {
        roles.iter().map(|&role| self.matcher.utterance.phrase(role, word)).max().unwrap_or(0)
    }

    fn follows_pause(&self, word: usize) -> bool {
        self.matcher.utterance.words().get(word).is_some_and(|word| word.follows_pause())
    }
}
