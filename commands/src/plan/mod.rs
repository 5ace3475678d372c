//! Divides an utterance into clauses that templates match, and gives the verdict.
//!
//! Words come first: an utterance that one template matches without a wildcard needs nothing else.
//! The tree is asked only where a wildcard may have swallowed something, where two readings tie,
//! and to tell a request with loose words from a remark. What they leave open goes to the learned
//! models, if the file has them.

mod clause;
mod divide;
mod doubt;
#[cfg(feature = "learned")]
mod guess;
mod seam;
mod share;
mod store;
mod tree;

use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use sprig_core::Model;

#[cfg(feature = "learned")]
pub use guess::Study;
use store::Results;

use crate::matcher::{Item, Matcher, Reading};
use crate::table::{Role, flag};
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
        let mut outcome = Outcome {
            table,
            scene,
            text: self.matcher.utterance.source,
            reason: Reason::NoMatch,
            unknown: 0..0,
            stored: &[],
            filled: &[],
            texts: &[],
        };
        match self.settle() {
            Ok(((reason, words), results)) => {
                (outcome.reason, outcome.unknown) = (reason, self.matcher.utterance.span(words));
                results.show(&mut outcome);
            }
            Err(reason) => outcome.reason = reason,
        }
        outcome
    }

    /// Fails with a refusal that has no command to show.
    fn settle(&mut self) -> Result<(Finding, Results<'w>), Reason> {
        let finding = self.decide().unwrap_or_else(|reason| (reason, 0..0));
        #[cfg(feature = "learned")]
        if let Some(learned) = crate::learned::Learned::of(self.matcher.table)
            && !matches!(
                finding.0,
                Reason::Understood | Reason::TooLong | Reason::TooHard | Reason::Cancelled
            )
            && self.len() > 0
        {
            return self.guess(learned, finding);
        }
        if finding.0.verdict() == crate::Verdict::Refuse {
            return Err(finding.0);
        }
        let (mut results, _) = self.results();
        self.store_steps(&mut results)?;
        Ok((finding, results))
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
        self.mark_roles()?;
        if table.templates().is_empty() {
            return Err(Reason::NoMatch);
        }
        if self.is_withdrawn()? {
            return Err(Reason::Withdrawn);
        }
        match self.divide(0, self.len())? {
            true => self.doubt(),
            false => self.explain(),
        }
    }

    /// Drops the fillers, and finds the phrases of every role.
    fn mark_roles(&mut self) -> Result<(), Reason> {
        let table = self.matcher.table;
        self.matcher.utterance.mark(table, Role::Filler);
        self.matcher.utterance.mark(table, Role::Determiner);
        self.matcher.utterance.drop_fillers()?;
        for &role in Role::ALL {
            self.matcher.budget.spend(8 * self.len() as u32)?;
            self.matcher.utterance.mark(table, role);
        }
        Ok(())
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
