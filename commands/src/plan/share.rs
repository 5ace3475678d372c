//! Clauses that leave words out: "the fan and the lamp", "twenty no twenty two".

use core::ops::Range;

use super::{Plan, Step};
use crate::Reason;
use crate::matcher::{Item, Reading};
use crate::syntax::{TREES, kind};
use crate::table::Role;

/// The most words of a fragment, and of what it replaces.
const MAX_FRAGMENT: usize = 10;
/// The most words that are replaced within a clause, or borrowed from a later one.
const MAX_SHARED: usize = 6;

/// A fragment in the place of some items of the clause before it.
#[derive(Clone)]
struct Splice {
    replaced: Range<usize>,
    score: i32,
    digest: u32,
}

impl Plan<'_> {
    /// Reads a fragment in the place of the most similar part of the step before.
    pub(super) fn share(&mut self, depth: usize, words: Range<usize>) -> Result<bool, Reason> {
        let start = self.after_openers(words.clone());
        let fragment = start..self.before_closers(start..words.end, true);
        let length = usize::from(self.steps[depth - 1].length);
        let corrects = self.steps[depth].link == Step::CORRECTS;
        let (mut best, mut rival) = (None::<Splice>, None);
        for from in (0..=length).filter(|_| fragment.len() <= MAX_FRAGMENT) {
            for to in from..=length.min(from + MAX_FRAGMENT) {
                // Only a correction may add words and replace none, and something must be shared.
                let is_sensible =
                    if from == to { corrects && to == length } else { to - from < length };
                if !is_sensible || to < length && to - from > MAX_SHARED {
                    continue;
                }
                let Some(splice) = self.splice(depth, from..to, fragment.clone())? else {
                    continue;
                };
                match &best {
                    Some(best) if splice.score < best.score => {}
                    Some(best) if splice.score == best.score && splice.digest == best.digest => {}
                    Some(best) if splice.score == best.score => rival = Some(splice),
                    _ => (best, rival) = (Some(splice), None),
                }
            }
        }
        let chosen = match (best, rival) {
            (Some(best), Some(rival)) => self.by_tree(depth, fragment.clone(), [best, rival])?,
            (best, _) => best,
        };
        let Some(chosen) = chosen else { return Ok(false) };
        Ok(self.splice(depth, chosen.replaced, fragment)?.is_some())
    }

    /// Of two equally good splices, the one whose words the fragment hangs on in the best tree
    /// that tells them apart.
    fn by_tree(
        &mut self,
        depth: usize,
        fragment: Range<usize>,
        splices: [Splice; 2],
    ) -> Result<Option<Splice>, Reason> {
        for rank in 0..TREES {
            if !self.has_tree(rank)? {
                break;
            }
            let head = self.head(rank, self.top(rank, fragment.clone()));
            let [first, second] = splices.each_ref().map(|splice| {
                self.clause(depth - 1)[splice.replaced.clone()].iter().any(|it| it.word() == head)
            });
            if first != second {
                return Ok(splices.into_iter().nth(second.into()));
            }
        }
        Ok(None)
    }

    fn splice(
        &mut self,
        depth: usize,
        replaced: Range<usize>,
        fragment: Range<usize>,
    ) -> Result<Option<Splice>, Reason> {
        let Some(likeness) = self.likeness(depth, replaced.clone(), fragment.clone()) else {
            return Ok(None);
        };
        let (before, mut length) = (self.steps[depth - 1], 0);
        self.copy(depth, &mut length, depth - 1, 0..replaced.start);
        self.add(depth, &mut length, fragment.clone(), false);
        self.copy(depth, &mut length, depth - 1, replaced.end..before.length.into());
        let Some(reading) = self.read(depth, length)? else { return Ok(None) };
        let Some(fit) = self.fit(depth, &reading, replaced.clone(), fragment)? else {
            return Ok(None);
        };
        Ok(Some(Splice { replaced, score: likeness + fit, digest: reading.digest }))
    }

    pub(super) fn is_function_word(&self, word: usize) -> bool {
        self.phrase(&[Role::Determiner, Role::Preposition], word) > 0
    }

    /// How alike the fragment and the words that it replaces look, unless it cannot replace them.
    fn likeness(
        &self,
        depth: usize,
        replaced: Range<usize>,
        fragment: Range<usize>,
    ) -> Option<i32> {
        let (clause, corrects) = (self.clause(depth - 1), self.steps[depth].link == Step::CORRECTS);
        let old = clause.get(replaced.clone())?;
        let Some((first, last)) = old.first().zip(old.last()) else { return Some(-4) };
        let next = clause.get(replaced.end);
        // An item in the middle of a list leaves alone what the first has borrowed.
        if self.steps[depth].link == Step::BARE && last.word() >= fragment.end {
            return None;
        }
        let mut score = 0;
        for cut in [Some(first), next].into_iter().flatten().filter(|it| it.is(Item::INSIDE)) {
            if cut.is(Item::WILD) {
                return None;
            }
            score -= 6;
        }
        let is_content = |it: &Item| it.is(Item::SLOT) || !self.is_function_word(it.word());
        if !(corrects || old.iter().any(is_content)) {
            return None;
        }
        let class = |word| [Role::Determiner, Role::Preposition].map(|it| self.starts(it, word));
        let form = |word| self.matcher.utterance.form(word);
        score += match (class(first.word()), class(fragment.start)) {
            _ if form(first.word()) == form(fragment.start) => 8,
            ([false, false], [false, false]) => 0,
            (old, new) if old == new => 7,
            (_, [false, false]) => -1,
            _ => -8,
        };
        score += 4 * i32::from(form(last.word()) == form(fragment.end - 1));
        // A conjunct runs to the clause's end if it can, and a correction changes little.
        score += if corrects { 1 } else { 6 } * i32::from(next.is_none());
        Some(score - old.len().abs_diff(fragment.len()) as i32)
    }

    /// How well the spliced clause agrees with the one before, unless it is not believable.
    fn fit(
        &mut self,
        depth: usize,
        reading: &Reading,
        replaced: Range<usize>,
        fragment: Range<usize>,
    ) -> Result<Option<i32>, Reason> {
        let (before, corrects) = (self.steps[depth - 1], self.steps[depth].link == Step::CORRECTS);
        let (old, new) = (self.clause(depth - 1), self.clause(depth));
        let own = &new[replaced.start..replaced.start + fragment.len()];
        let was_wild = |word| old.iter().any(|it| it.word() == word && it.is(Item::WILD));
        let swallows = |it: &Item| it.is(Item::WILD) && !fragment.contains(&it.word());
        // Only a word of the template's own, such as "off", can change what is to be done.
        let is_news = |it: &Item| !it.is(Item::SLOT) && !self.starts(Role::Determiner, it.word());
        let opens_with_thing =
            |it: &Item| it.is(Item::SLOT) || self.starts(Role::Determiner, it.word());
        let is_same_intent = reading.intent == before.reading.intent;
        // With no word between them, two fragments must be plainly of one kind.
        let is_like =
            reading.shape == before.reading.shape || self.starts(Role::Determiner, fragment.start);
        if self.steps[depth].link == Step::BARE && !(is_same_intent && is_like) {
            return Ok(None);
        }
        if new.iter().any(|it| swallows(it) && !was_wild(it.word()))
            || !(is_same_intent || own.iter().any(is_news))
            || reading.digest == before.reading.digest && !corrects
            || replaced.start == 0 && opens_with_thing(&own[0]) && !opens_with_thing(&old[0])
        {
            return Ok(None);
        }
        let score =
            4 * i32::from(is_same_intent) + 3 * i32::from(reading.shape == before.reading.shape);
        let wild = own.iter().filter(|it| it.is(Item::WILD)).count();
        if wild == 0 {
            return Ok(Some(score));
        }
        // A wildcard takes any words, so it may only take the place of another.
        let reaches_link = was_wild(usize::from(before.end) - 1);
        if !old[replaced.clone()].iter().any(|it| it.is(Item::WILD))
            || replaced.start == 0 && old[0].is(Item::WILD)
            || !corrects && (reaches_link || self.steps[depth].link == Step::BARE)
        {
            return Ok(None);
        }
        // "water the plants" has an object, whatever the tree makes of its first word.
        let has_object = |it: &Item| {
            it.is(Item::INSIDE) && it.is(Item::WILD) && self.starts(Role::Determiner, it.word())
        };
        if !corrects && own.iter().any(has_object) {
            return Ok(None);
        }
        let is_thing = match self.has_tree(0)? {
            true => self.is_thing(fragment)?,
            false => corrects || wild < fragment.len(),
        };
        Ok((is_thing || corrects && reaches_link).then_some(score - 10))
    }

    /// Whether a fragment is a noun phrase. One word alone is often mistaken for a verb, so the
    /// next-best trees are tried for it.
    fn is_thing(&mut self, fragment: Range<usize>) -> Result<bool, Reason> {
        for rank in 0..if fragment.len() == 1 { TREES } else { 1 } {
            let is_clause = |plan: &Self| {
                fragment.clone().any(|word| {
                    plan.is(rank, word, kind::VERB | kind::PRONOUN)
                        && !plan.is(rank, word, kind::DETERMINER)
                })
            };
            if self.has_tree(rank)? && !is_clause(self) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Completes a clause with the last words of a later one: "the kitchen and bedroom lights".
    pub(super) fn borrow(
        &mut self,
        depth: usize,
        words: Range<usize>,
        limit: usize,
    ) -> Result<bool, Reason> {
        let (link, mut next) = self.link(words.end, limit);
        if link == Step::BARE {
            // In a list, only the last two have a word between them.
            let joiner =
                (words.end..limit.min(words.end + 7)).find(|&it| self.starts(Role::Joiner, it));
            let Some(joiner) = joiner else { return Ok(false) };
            next = self.link(joiner, limit).1;
        }
        let reach = limit.min(next + MAX_FRAGMENT + MAX_SHARED);
        for end in next + 2..=reach {
            if end < limit && self.link(end, limit).0 == Step::BARE {
                continue;
            }
            let end = self.before_closers(next..end, true);
            for start in (end.saturating_sub(MAX_SHARED).max(next + 1)..end).rev() {
                let Some(reading) = self.read_clause(depth, words.clone(), start..end)? else {
                    continue;
                };
                let is_wild = |it: &Item| it.is(Item::WILD) && it.word() >= start;
                if reading.wildcards == 0
                    || link == Step::CORRECTS && !self.clause(depth).iter().any(is_wild)
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Gives a clause the closing phrase of the one that shares its verb, where it lacks one:
    /// "close the blinds and the curtains in the hall". It gives the phrase's words if the clause
    /// may as well be meant without them.
    pub(super) fn spread(&mut self, step: usize) -> Result<Option<Range<usize>>, Reason> {
        let (this, next, row) = (self.steps[step], self.steps[step + 1], self.spare_row(0));
        if next.link == Step::CORRECTS || next.source != Step::SHARES_EARLIER {
            return Ok(None);
        }
        let table = self.matcher.table;
        let block = table.block(table.template(this.reading.template).block);
        let is_unplaced = table.conditions(block.required).any(|condition| condition.slot != 0);
        let is_complete = !is_unplaced && this.reading.intent == next.reading.intent;
        for from in 1..usize::from(next.length) {
            let word = self.clause(step + 1)[from].word();
            if word <= next.start.into() || !self.starts(Role::Preposition, word) {
                continue;
            }
            let mut length = 0;
            self.copy(row, &mut length, step, 0..this.length.into());
            self.copy(row, &mut length, step + 1, from..next.length.into());
            let fits = |it: &Reading| it.intent == next.reading.intent && it.wildcards == 0;
            let Some(reading) = self.read(row, length)?.filter(fits) else { continue };
            // "the lamp and the lights in the hall" are not two of a kind.
            if is_complete && reading.shape != next.reading.shape {
                return Ok(Some(word..self.len()));
            }
            self.copy(step, &mut 0, row, 0..length);
            return self.read(step, length).map(|_| None);
        }
        Ok(None)
    }
}
