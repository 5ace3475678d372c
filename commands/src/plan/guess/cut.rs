//! Where an order ends and another request begins.

use bytemuck::Zeroable;

use super::{Guesser, Places, Step};
use crate::Reason;
use crate::learned::features::{Seen, seen};
use crate::learned::{Guess, Token};
use crate::syntax::kind;
use crate::table::Role;

/// A clause's end, its link, and the next clause's start.
type Cut = (usize, u8, usize);

impl Guesser<'_, '_> {
    /// The first place after `start` where an order ends.
    pub(super) fn cut(&mut self, start: usize) -> Result<Option<Cut>, Reason> {
        let (length, learned) = (self.plan.len(), self.learned);
        let limit = self.plan.withdrawal().map_or(length, |words| words.start);
        let (mut whole, mut inside) = (None, Places::zeroed());
        let mut from = self.plan.after_openers(start..length) + 1;
        while let Some((end, link, next)) = (from..limit).find_map(|end| self.seam(end, limit)) {
            from = next + 1;
            let whole = match whole {
                Some(whole) => whole,
                None => {
                    let guess = *whole.insert(self.read(&Places::of(start..length))?);
                    let slotted = self.tokens().iter().filter(|it| it.label != 0);
                    slotted.for_each(|it| inside.add(it.word.into()));
                    guess
                }
            };
            let verb = self.verb(next);
            if learned.has(seen(Seen::Link, whole.intent.index, verb, 1)) {
                continue;
            }
            let after =
                (from..limit).filter_map(|end| self.seam(end, limit)).find(|it| it.1 != Step::BARE);
            let left = self.rate(start..end)?;
            let right = self.rate(next..after.map_or(length, |it| it.0))?;
            // A template's match is as sure as can be.
            let is_sure = |part: Option<Guess>| part.is_none_or(|it| it.is_sure());
            let is_plain = is_sure(right) && learned.has(seen(Seen::Opening, 0, verb, 0));
            let outweighs =
                |part: Option<Guess>| part.is_none_or(|it| it.confidence > whole.confidence);
            let is_cut = left.is_none_or(|it| it.intent.is_order && it.confidence >= it.intent.ask)
                && match link {
                    Step::BARE => {
                        is_plain && !inside.has(end) && outweighs(left) && outweighs(right)
                    }
                    _ if inside.has(end) => is_plain,
                    _ => whole.intent.is_order || is_sure(right),
                };
            if is_cut {
                return Ok(Some((end, link, next)));
            }
        }
        Ok(None)
    }

    /// None stands for a template's match.
    fn rate(&mut self, words: core::ops::Range<usize>) -> Result<Option<Guess>, Reason> {
        match self.template(words.clone())? {
            Some(_) => Ok(None),
            None => self.classify(&Places::of(words)).map(Some),
        }
    }

    /// The first word from one on that is no courtesy.
    pub(super) fn verb(&self, start: usize) -> u32 {
        let word = self.plan.after_openers(start..self.plan.len());
        self.plan.matcher.tokens.get(word).map_or(0, |token| token.form)
    }

    /// The cut at `end`, if a request may start after it.
    pub(super) fn seam(&self, end: usize, limit: usize) -> Option<Cut> {
        let (plan, (link, next)) = (&*self.plan, self.plan.link(end, limit));
        let word = plan.after_openers(next..limit);
        let is_known = || self.learned.has(seen(Seen::Opening, 0, self.verb(next), 0));
        let is_verb = plan.trees > 0 && plan.is(0, word, kind::VERB | kind::AUXILIARY);
        let binds =
            [Role::Binder, Role::Determiner, Role::Preposition, Role::Negation, Role::Report];
        let opens = match link {
            Step::BARE => {
                is_verb && word + 1 < limit && plan.phrase(&binds, end - 1) == 0 && is_known()
            }
            _ => is_verb || is_known() || plan.starts(Role::Wish, word),
        };
        (opens && next < limit).then_some((end, link, next))
    }

    /// Divides an order with two known values for one slot: "the lamp and the fan", or "the hall
    /// lights, no, the porch lights". It gives a clause with one value, and the words of any others.
    pub(super) fn share(&self, guess: &Guess) -> Option<(Places, Option<Places>)> {
        let tokens = self.tokens();
        let (marker, (link, second)) = (1..tokens.len())
            .filter(|&index| guess.intent.is_order && tokens[index].continues == 0)
            .find_map(|index| Some((index, self.after_link(index)?)))?;
        let slots = tokens[second].begins;
        let first = (0..marker).rev().find(|&index| tokens[index].begins & slots != 0)?;
        let slots = slots & tokens[first].begins;
        let value_end = |start: usize| {
            start
                + 1
                + tokens[start + 1..].iter().take_while(|it| it.continues & slots != 0).count()
        };
        // The words after the first value must follow each of the others too.
        let tail = tokens.get(value_end(first)..marker)?;
        let end_of = |start: usize| {
            let after = tokens.get(value_end(start)..value_end(start) + tail.len())?;
            let is_alike = after.iter().zip(tail).all(|(this, that)| this.form == that.form);
            (is_alike && tokens[start].begins & slots != 0).then(|| value_end(start) + tail.len())
        };
        let mut end = end_of(second)?;
        let without = |dropped: core::ops::Range<usize>| {
            let mut places = Places::zeroed();
            let kept = tokens.iter().enumerate().filter(|it| !dropped.contains(&it.0));
            kept.for_each(|(_, token): (usize, &Token)| places.add(token.word.into()));
            places
        };
        if link == Step::CORRECTS {
            return Some((without(first..second), None));
        }
        while let Some((Step::JOINED, next)) = self.after_link(end) {
            end = end_of(next)?;
        }
        Some((without(marker..end), Some(without(first..second))))
    }

    /// The link at a token, and the first token after it and after any article or preposition.
    fn after_link(&self, index: usize) -> Option<(u8, usize)> {
        let (tokens, plan) = (self.tokens(), &*self.plan);
        let (link, next) = plan.link(tokens.get(index)?.word.into(), plan.len());
        let is_value = |token: &Token| {
            let word = usize::from(token.word);
            word >= next && plan.phrase(&[Role::Determiner, Role::Preposition], word) == 0
        };
        (link != Step::BARE).then(|| Some((link, tokens.iter().position(is_value)?)))?
    }
}
