//! Reasons not to act on a learned reading. None counts where the intent's examples have it too.

use core::ops::Range;

use super::{Finding, Guesser, Step};
use crate::Reason;
use crate::learned::features::{Seen, seen};
use crate::learned::{Guess, Token};
use crate::syntax::kind;
use crate::table::Role;

const COURTESY: &[Role] =
    &[Role::Skip, Role::Opener, Role::Inflecting, Role::Aside, Role::Closer, Role::Wish];

/// Takes a cue's key, its reason and its tokens.
type Put<'a> = &'a mut dyn FnMut(u32, Reason, Range<usize>);

impl Guesser<'_, '_> {
    /// The gravest doubt that the examples do not answer.
    pub(super) fn doubt(&self, guess: &Guess) -> Option<Finding> {
        let mut found = None::<(Reason, Range<usize>)>;
        if guess.intent.is_order {
            self.cues(guess.intent.index, &mut |key, reason, tokens| {
                let rank = |reason: Reason| (reason == Reason::Withdrawn, reason.verdict() as u8);
                if !self.learned.has(key)
                    && found.as_ref().is_none_or(|it| rank(reason) > rank(it.0))
                {
                    found = Some((reason, tokens));
                }
            });
        }
        let stranger =
            || self.stranger(guess).map(|token| (Reason::UnknownWords, token..token + 1));
        found.or_else(stranger).map(|(reason, tokens)| (reason, self.words(tokens)))
    }

    /// The clause's first token after the courtesy that opens it.
    pub(super) fn opening(&self) -> usize {
        let word = self.plan.after_openers(self.words(0..self.length));
        self.tokens().iter().position(|it| usize::from(it.word) >= word).unwrap_or(0)
    }

    /// The tokens from one on, but for those in a phrase of courtesy.
    fn beside_courtesy(&self, mut index: usize) -> impl Iterator<Item = (usize, &Token)> {
        core::iter::from_fn(move || {
            loop {
                let token = self.tokens().get(index)?;
                let length = self.plan.phrase(COURTESY, token.word.into());
                let other = [Role::Negation, Role::Condition, Role::Joiner, Role::Correction];
                let is_other = self.plan.phrase(&other, token.word.into()) >= length;
                index += if is_other { 1 } else { length };
                if is_other {
                    return Some((index - 1, token));
                }
            }
        })
    }

    /// The first word that may change what is asked for, and that the intent's sentences lack.
    /// Without examples that is any word, as nothing else tells "put milk on the list" from "take
    /// milk off the list". With them it is a reversal in an order: "cancel the transfer".
    fn stranger(&self, guess: &Guess) -> Option<usize> {
        let (learned, opening) = (self.learned, self.opening());
        let matters = |index: usize, token: &Token| match guess.class.free {
            0 => {
                token.label == 0
                    && self.plan.phrase(&[Role::Determiner, Role::Also], token.word.into()) == 0
            }
            _ => {
                guess.intent.is_order
                    && (token.label == 0 || index == opening)
                    && learned.has(seen(Seen::Reversal, 0, token.form, 0))
            }
        };
        let is_own = |it: &Token| learned.has(seen(Seen::Word, guess.intent.index, it.form, 0));
        self.beside_courtesy(opening).find(|it| matters(it.0, it.1) && !is_own(it.1)).map(|it| it.0)
    }

    /// The subject of the clause's main word, unless a slot has one of the two.
    pub(super) fn subject(&self) -> Option<(&Token, &Token)> {
        let (tokens, plan) = (self.tokens(), &*self.plan);
        tokens.iter().skip(self.opening()).find_map(|token| {
            let head = tokens.get(usize::from(token.head))?;
            let is_main = tokens.get(usize::from(head.head))?.word == head.word;
            let is_free =
                token.label == 0 && head.label == 0 && !plan.starts(Role::Wish, token.word.into());
            (plan.trees > 0 && is_main && is_free && plan.is_subject(token.word.into()))
                .then_some((token, head))
        })
    }

    /// Finds all that would keep an order from being carried out.
    pub(super) fn cues(&self, intent: u32, put: Put) {
        let (tokens, plan, opening) = (self.tokens(), &*self.plan, self.opening());
        let Some(first) = tokens.get(opening) else { return };
        let form = |index: usize| tokens.get(index).map_or(0, |it| it.form);
        let mut cue = |what, first, second, reason, tokens| {
            put(seen(what, intent, first, second), reason, tokens)
        };
        let (start, end) = (usize::from(first.word), self.words(0..self.length).end);

        let withdrawal = plan.withdrawal().filter(|it| it.start > start + 1 && end == plan.len());
        let withdrawn = tokens
            .iter()
            .find(|it| withdrawal.as_ref().is_some_and(|words| words.start == it.word.into()));
        if let Some((token, words)) =
            withdrawn.zip(withdrawal).filter(|(it, words)| it.label == 0 || words.len() > 1)
        {
            cue(Seen::Withdrawal, token.form, words.len() as u32, Reason::Withdrawn, 0..0);
        }
        // "did you" and "do i" start with a word that may be courtesy too.
        let is_musing = |word| plan.phrase(&[Role::Musing], word) > plan.phrase(COURTESY, word);
        if !(tokens[0].word.into()..=start).any(|word| plan.starts(Role::Wish, word)) {
            if is_musing(tokens[0].word.into()) {
                cue(Seen::Remark, form(0), form(1), Reason::NoRequest, 0..0);
            } else if is_musing(start) {
                cue(Seen::Remark, first.form, form(opening + 1), Reason::NoRequest, 0..0);
            } else if let Some((subject, head)) = self.subject() {
                cue(Seen::Remark, subject.form, head.lemma, Reason::NoRequest, 0..0);
            }
        }
        // A slot that opens the clause may hold all that makes it no request.
        let preface = opening + tokens[opening..].iter().take_while(|it| it.label != 0).count();
        for (index, token) in self.beside_courtesy(opening) {
            let (word, rest) = (usize::from(token.word), index..tokens.len());
            let is_exposed = token.label == 0 || index < preface;
            if let length @ 1.. = plan.phrase(&[Role::Negation], word)
                && is_exposed
            {
                cue(Seen::Negation, form(index + length), 0, Reason::Negated, 0..0);
            } else if word + plan.phrase(&[Role::Negation], word) == end {
                // A slot has run on: "pay jo don't".
                cue(Seen::Negation, token.form, 1, Reason::UnknownWords, rest);
            } else if plan.starts(Role::Report, word) && (is_exposed || word + 1 == end) {
                cue(Seen::Report, token.form, 0, Reason::NoRequest, 0..0);
            } else if plan.starts(Role::Condition, word) && token.label == 0 {
                cue(Seen::Condition, token.form, 0, Reason::Conditional, rest);
            } else if plan.starts(Role::Condition, word) {
                // A slot that has held one time may hold any, but a clause must have been seen.
                let is_one_word = plan.phrase(&[Role::Condition], word) == 1;
                let opens_clause = is_one_word && (plan.trees == 0 || plan.is(0, word, kind::MARK));
                let (slot, mark) =
                    (token.slot().unwrap_or(0), if opens_clause { token.form } else { 0 });
                cue(Seen::ConditionInSlot, slot as u32, mark, Reason::Conditional, rest);
            } else if let (link @ (Step::JOINED | Step::CORRECTS), next) = plan.link(word, end)
                && token.label == 0
                && index > opening
                && next < end
            {
                let marker = if link == Step::CORRECTS { token.form } else { 0 };
                cue(Seen::Link, marker, 0, Reason::UnknownWords, rest);
            }
        }
    }
}
