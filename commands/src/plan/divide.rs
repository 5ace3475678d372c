//! The search for clauses that together account for every word.

use core::ops::Range;

use bytemuck::Zeroable;

use super::{Places, Plan, Step};
use crate::Reason;
use crate::matcher::Item;
use crate::syntax::kind;
use crate::table::Role;

/// The most words of a clause that borrows, or that another follows with no word between.
const MAX_UNMARKED: usize = 24;

impl Plan<'_> {
    /// Fills the steps with clauses from `start` up to `end`. If there are none such, it leaves
    /// those that reach furthest.
    pub(super) fn divide(&mut self, start: usize, end: usize) -> Result<bool, Reason> {
        let furthest = self.search(start, end, end)?;
        if furthest > start && furthest < end {
            self.search(start, end, furthest)?;
        }
        Ok(furthest == end && end > start)
    }

    /// Searches depth first until a clause ends at `goal`, and gives the furthest end of any.
    fn search(&mut self, start: usize, limit: usize, goal: usize) -> Result<usize, Reason> {
        let (mut depth, mut furthest) = (0, start);
        // The places from which the rest cannot be understood.
        let mut dead = Places::zeroed();
        self.count = 0;
        let mut is_read = self.open(0, Step::FIRST, start, limit)?;
        loop {
            let step = &self.steps[depth];
            let after = usize::from(step.end) + 1;
            let Some(end) = (after..=limit).find(|&end| step.ends.has(end) && !dead.has(end))
            else {
                let Some(back) = depth.checked_sub(1) else { return Ok(furthest) };
                dead.add(self.steps[back].end.into());
                (depth, is_read) = (back, None);
                continue;
            };
            self.steps[depth].end = end as u16;
            if is_read.take() != Some(end) && !self.attempt(depth, end, limit)? {
                continue;
            }
            // A clause that borrows words has not accounted for them yet.
            if self.steps[depth].source != Step::BORROWS_LATER {
                furthest = furthest.max(end);
                if end == goal {
                    self.count = depth + 1;
                    return Ok(end);
                }
            }
            let (link, next) = self.link(end, limit);
            if next < limit && self.may_cut(depth, link)? {
                if depth + 1 == self.steps.len() {
                    return if link == Step::BARE { Ok(furthest) } else { Err(Reason::TooLong) };
                }
                depth += 1;
                is_read = self.open(depth, link, next, limit)?;
            }
        }
    }

    /// Starts a step and finds its ends: the furthest, and while the clause has a wildcard, those
    /// within it. It gives the end whose reading the step's row still holds.
    fn open(
        &mut self,
        depth: usize,
        link: u8,
        start: usize,
        limit: usize,
    ) -> Result<Option<usize>, Reason> {
        self.steps[depth] = Step { start: start as u16, end: start as u16, link, ..Step::zeroed() };
        let (mut allowed, mut is_read) = (Places([u32::MAX; _]), None);
        for end in (start + 1..=limit).rev() {
            let is_marked = || end == limit || self.link(end, limit).0 != Step::BARE;
            if !allowed.has(end) || end - start > MAX_UNMARKED && !is_marked() {
                continue;
            }
            is_read = self.attempt(depth, end, limit)?.then_some(end);
            if is_read.is_some() {
                self.steps[depth].ends.add(end);
                allowed = Places::zeroed();
                for item in self.clause(depth) {
                    if item.is(Item::WILD) && item.is(Item::INSIDE) {
                        allowed.add(item.word());
                    }
                }
            }
        }
        Ok(is_read)
    }

    /// What ties the words at `word` to those before, and where the next clause starts.
    pub(super) fn link(&self, mut word: usize, limit: usize) -> (u8, usize) {
        let mut link = Step::BARE;
        loop {
            let joiner = self.phrase(&[Role::Joiner], word);
            let correction = self.phrase(&[Role::Correction], word);
            let length = joiner.max(correction);
            // "no need to" and "and don't" start with a link's word, and are none.
            let is_other = self.phrase(&[Role::Negation, Role::Condition], word) > length;
            if length == 0 || word + length > limit || is_other {
                return (link, word);
            }
            link = match link {
                // "and actually open the door" corrects nothing.
                Step::BARE if correction > joiner => Step::CORRECTS,
                Step::BARE => Step::JOINED,
                Step::JOINED if correction > joiner && !self.starts(Role::Opener, word) => {
                    Step::CORRECTS
                }
                same => same,
            };
            word += length;
        }
    }

    /// Whether a clause may follow this step, or the step's wildcard goes on.
    fn may_cut(&mut self, depth: usize, link: u8) -> Result<bool, Reason> {
        let Step { start, end, .. } = self.steps[depth];
        let (last, end) = (usize::from(end) - 1, usize::from(end));
        let Some(wildcard) = self.wildcard_with(depth, last) else {
            let is_lone = end == usize::from(start) + 1;
            return Ok(link != Step::BARE || !is_lone || self.follows_pause(end));
        };
        let needs_more = self.phrase(&[Role::Determiner, Role::Binder], last) > 0;
        let marker = self.phrase(&[Role::Correction], end);
        Ok(match link {
            Step::JOINED => true,
            Step::CORRECTS if marker > 1 || self.link(end, self.len()).1 > end + marker => true,
            // "no woman no cry", "tea with no sugar"
            Step::CORRECTS if self.starts(Role::Correction, wildcard.start) => false,
            Step::CORRECTS if self.starts(Role::Preposition, last) => false,
            Step::CORRECTS => !needs_more && !self.is_message(wildcard.start..end + 1)?,
            // Only a language's table can tell that a wildcard's words are complete.
            _ => !needs_more && self.matcher.table.phrases(Role::Determiner).next().is_some(),
        })
    }

    /// The words of the step's wildcard that has this word.
    pub(super) fn wildcard_with(&self, step: usize, word: usize) -> Option<Range<usize>> {
        self.wildcards(step).find(|words| words.contains(&word))
    }

    /// The words of each of a step's wildcards.
    pub(super) fn wildcards(&self, step: usize) -> impl Iterator<Item = Range<usize>> {
        let runs = self.clause(step).chunk_by(|before, item| {
            before.is(Item::WILD) && item.is(Item::WILD) && item.is(Item::INSIDE)
        });
        runs.filter_map(|run| {
            let (first, last) = (run.first().filter(|it| it.is(Item::WILD))?, run.last()?);
            Some(first.word()..last.word() + 1)
        })
    }

    /// Makes the step's clause from its words up to `end`.
    fn attempt(&mut self, depth: usize, end: usize, limit: usize) -> Result<bool, Reason> {
        let Step { start, link, .. } = self.steps[depth];
        let words = usize::from(start)..end;
        let has_also = words.clone().any(|word| word + self.phrase(&[Role::Also], word) == end);
        if link == Step::CORRECTS && has_also {
            return Ok(false);
        }
        self.steps[depth].source = Step::OWN;
        let is_whole = self.read_clause(depth, words.clone(), 0..0)?.is_some()
            && self.may_follow(depth, words.clone())?;
        // "the lamp on" can stand alone, but more likely goes on from what came before.
        if is_whole && (link == Step::FIRST || self.opens_with_own_word(depth)) {
            return Ok(true);
        }
        let is_listing =
            |end: usize| (end..limit.min(end + 7)).any(|it| self.starts(Role::Joiner, it));
        let may_share = link > Step::BARE || link == Step::BARE && is_listing(end);
        if may_share && self.share(depth, words.clone())? {
            self.steps[depth].source = Step::SHARES_EARLIER;
            return Ok(true);
        }
        let is_full = words.len() > 2 && !self.starts(Role::Determiner, words.start);
        if is_whole && (link != Step::BARE || is_full || self.follows_pause(words.start)) {
            return Ok(self.read_clause(depth, words, 0..0)?.is_some());
        }
        self.steps[depth].source = Step::BORROWS_LATER;
        Ok(link != Step::BARE && words.len() <= MAX_UNMARKED && self.borrow(depth, words, limit)?)
    }

    pub(super) fn opens_with_own_word(&self, step: usize) -> bool {
        let first = self.clause(step).first();
        first.is_some_and(|it| !it.is(Item::LISTED) && !self.starts(Role::Determiner, it.word()))
    }

    /// Whether a whole clause is believable after the step before it.
    fn may_follow(&mut self, depth: usize, words: Range<usize>) -> Result<bool, Reason> {
        let Some(before) = depth.checked_sub(1) else { return Ok(true) };
        let Step { link, reading, .. } = self.steps[depth];
        if link == Step::BARE && self.steps[before].source == Step::BORROWS_LATER {
            return Ok(false);
        }
        // A name alone may be a command, but after another it is more likely a part of that.
        let is_own = |it: &Item| !it.is(Item::SLOT) && !self.starts(Role::Determiner, it.word());
        if !self.clause(depth).iter().any(is_own) {
            return Ok(false);
        }
        // After two commands, nothing tells which of them a third of another kind replaces.
        let follows_two = (1..depth).any(|step| self.steps[step].link != Step::CORRECTS);
        if link == Step::CORRECTS
            && follows_two
            && reading.intent != self.steps[before].reading.intent
        {
            return Ok(false);
        }
        let last = usize::from(self.steps[before].end) - 1;
        if link == Step::BARE
            && let Some(wildcard) = self.wildcard_with(before, last)
            && (words.len() < 3 || self.is_message(wildcard.start..words.end)?)
        {
            return Ok(false);
        }
        // A wildcard at the start matches anything, so its words must look like a request.
        let first = self.clause(depth).first().map_or(0, |item| item.word());
        let Some(wildcard) = self.wildcard_with(depth, first) else { return Ok(true) };
        Ok(self.read_words(self.spare_row(0), wildcard)?
            || link != Step::BARE && self.has_tree(0)? && self.is(0, first, kind::VERB))
    }
}
