//! Reasons to doubt the place where one clause ends and the next begins.

use core::ops::Range;

use super::{Plan, Step};
use crate::Reason;
use crate::matcher::Item;
use crate::table::Role;

impl Plan<'_> {
    /// The words from a step on, if they may belong with those before in another way.
    pub(super) fn doubt_seam(&mut self, step: usize) -> Result<Option<Range<usize>>, Reason> {
        let is_doubtful = self.may_continue_wildcard(step)?
            || match self.steps[step].link {
                Step::CORRECTS => {
                    self.may_not_correct(step)
                        || self.may_correct_another(step)
                        || self.may_correct_a_part(step)
                }
                _ => self.may_continue_number(step) || self.may_reach_back(step),
            };
        if !is_doubtful {
            return Ok(None);
        }
        // What is in doubt is not offered as understood: it may be the very thing that was forbidden.
        self.count = step;
        Ok(Some(self.steps[step - 1].end.into()..self.len()))
    }

    /// The items of a step's clause that are its own words, and not shared ones.
    fn said(&self, step: usize) -> impl Iterator<Item = &Item> {
        let words = self.steps[step].words();
        self.clause(step).iter().filter(move |it| words.contains(&it.word()))
    }

    /// The words that tie a step to the one before.
    fn marker(&self, step: usize) -> Range<usize> {
        self.steps[step - 1].end.into()..self.steps[step].start.into()
    }

    fn changes_intent(&self, step: usize) -> bool {
        self.steps[step].reading.intent != self.steps[step - 1].reading.intent
    }

    /// Whether this word tells what a clause is about, and the step has said it too.
    fn repeats(&self, step: usize, word: usize) -> bool {
        let form = |word| self.matcher.utterance.form(word);
        !self.is_function_word(word) && self.said(step).any(|it| form(it.word()) == form(word))
    }

    /// A wildcard takes any words, and so those that govern the next clause too: "announce do not
    /// open the door".
    fn may_continue_wildcard(&mut self, step: usize) -> Result<bool, Reason> {
        let before = self.steps[step - 1].words();
        let end = self.before_closers(before.clone(), true);
        let closing = self.wildcards(step - 1).find(|it| (end..=before.end).contains(&it.end));
        let Some(wildcard) = closing else { return Ok(false) };
        let governs = |word| {
            word + self.phrase(&[Role::Negation, Role::Report, Role::Condition], word)
                >= wildcard.end
        };
        Ok(wildcard.clone().any(governs)
            || match self.steps[step].link {
                Step::BARE => true,
                Step::CORRECTS => self.marker(step).len() == 1 && self.changes_intent(step),
                // "in five minutes lock the door and turn off the lamp"
                _ => wildcard.len() > 1 && self.read_words(self.spare_row(0), wildcard)?,
            })
    }

    /// "a hundred and five" is one number, even where its range ends at a hundred.
    fn may_continue_number(&self, step: usize) -> bool {
        let is_number = |it: &Item| it.is(Item::NUMBER);
        let is_only_number = self.steps[step].source == Step::SHARES_EARLIER
            && self.said(step).all(|it| is_number(it) || !it.is(Item::SLOT));
        self.said(step).next().is_some_and(is_number)
            && (is_only_number || self.said(step - 1).last().is_some_and(is_number))
    }

    /// A time or an amount at the end may be meant for the clause before too, which lacks it.
    fn may_reach_back(&self, step: usize) -> bool {
        let has_number = |step| self.clause(step).iter().any(|it| it.is(Item::NUMBER));
        let is_like = self.steps[step].source == Step::SHARES_EARLIER && !self.changes_intent(step);
        // The first is "lock the door and the gate in five minutes", whose wildcard is a command.
        self.clause(step).first().is_some_and(|it| it.is(Item::WILD))
            || is_like && has_number(step) && !has_number(step - 1)
    }

    /// Whether the words of a correction may have another sense.
    fn may_not_correct(&self, step: usize) -> bool {
        let marker = self.marker(step);
        let has = |role| marker.clone().any(|word| self.starts(role, word));
        // "wait then stop it", "and no heater"
        if has(Role::Joiner) {
            return true;
        }
        // "start the pump, hold on, open the valve"
        if self.steps[step].source == Step::OWN {
            return self.changes_intent(step)
                && !has(Role::Withdrawal)
                && !self.said(step).any(|it| self.repeats(step - 1, it.word()));
        }
        // In "the lamp no heater", the word stands where an article would.
        let takes_article = self.clause(step).windows(2).any(|pair| {
            pair[1].word() == marker.end && self.starts(Role::Determiner, pair[0].word())
        });
        marker.len() == 1
            && has(Role::Withdrawal)
            && takes_article
            && !self.follows_pause(marker.end)
            && self.said(step).all(|it| it.is(Item::LISTED) && !it.is(Item::NUMBER))
    }

    /// A shorter time or duration may replace only a part of the first: "six pm no seven".
    fn may_correct_a_part(&self, step: usize) -> bool {
        let count = |step, marks| self.clause(step).iter().filter(|it| it.is(marks)).count();
        self.steps[step].source == Step::SHARES_EARLIER
            && count(step - 1, Item::LOOSE) > count(step, Item::NUMBER)
    }

    /// After several commands, a correction is taken only if it changes a part of the last alone.
    fn may_correct_another(&self, step: usize) -> bool {
        let has = |step, word| self.clause(step).iter().any(|it| it.word() == word);
        let this = &self.steps[step];
        (0..step - 1).filter(|&earlier| !self.is_corrected(earlier)).any(|earlier| {
            let is_named = |word| self.repeats(earlier, word) && !self.repeats(step - 1, word);
            // "turn on the fan and the lamp no off"
            let is_dropped = |word| {
                has(earlier, word) && !has(step, word) && !self.starts(Role::Determiner, word)
            };
            this.source == Step::OWN
                || self.changes_intent(step)
                || this.reading.digest == self.steps[earlier].reading.digest
                // An aside may say how far it reaches: "no both off", "no just the fan".
                || this.words().any(|word| is_named(word) || self.starts(Role::Aside, word))
                || self.clause(step - 1).iter().any(|it| is_dropped(it.word()))
        })
    }
}
