//! Reasons not to act.

use core::ops::Range;

use super::{Finding, Plan, Step};
use crate::Reason;
use crate::matcher::Item;
use crate::syntax::kind;
use crate::table::Role;

/// The most words before a request that are searched through, to say what was not understood.
const MAX_PREFACE: usize = 16;

impl Plan<'_> {
    fn find(&self, role: Role, mut words: Range<usize>) -> Option<usize> {
        words.find(|&word| self.starts(role, word))
    }

    /// The first negation that is no part of a courtesy such as "if you don't mind".
    fn find_negation(&self, words: Range<usize>) -> Option<usize> {
        let mut word = words.start;
        while word < words.end {
            let courtesy = self.phrase(&[Role::Opener, Role::Aside, Role::Closer], word);
            if self.phrase(&[Role::Negation], word) > courtesy {
                return Some(word);
            }
            word += courtesy.max(1);
        }
        None
    }

    /// The words at the end that would take a request back.
    pub(super) fn withdrawal(&self) -> Option<Range<usize>> {
        let end = self.before_closers(0..self.len(), true);
        let takes_back = |start: usize| {
            let (mut word, mut is_firm) = (start, false);
            while word < end {
                let length = self.phrase(&[Role::Withdrawal, Role::Correction, Role::Skip], word);
                is_firm |= self.phrase(&[Role::Withdrawal], word) > 0;
                if length == 0 {
                    return false;
                }
                word += length;
            }
            is_firm
        };
        (1..end).find(|&start| takes_back(start)).map(|start| start..end)
    }

    /// Whether the utterance is a request, and then words that take it back.
    pub(super) fn is_withdrawn(&mut self) -> Result<bool, Reason> {
        let Some(Range { start, end }) = self.withdrawal() else { return Ok(false) };
        if !self.divide(0, start)? {
            return Ok(false);
        }
        // A wildcard keeps a single word, as in "play doctor no", and the end of a message.
        let Some(wildcard) = self.wildcard_with(self.count - 1, start - 1) else { return Ok(true) };
        let is_marked = self.starts(Role::Correction, start) && end - start > 1;
        Ok(is_marked || end - start > 1 && !self.is_message(wildcard)?)
    }

    /// The verdict on clauses that account for every word, some perhaps only by a wildcard.
    pub(super) fn doubt(&mut self) -> Result<Finding, Reason> {
        let mut unspread = None;
        for step in (1..self.count).rev() {
            unspread = self.spread(step - 1)?.or(unspread);
        }
        let seam =
            (1..self.count).find_map(|step| self.doubt_seam(step).transpose()).transpose()?;
        for step in 0..self.count {
            for index in 0.. {
                let Some(wildcard) = self.wildcards(step).nth(index) else { break };
                let clause = self.clause(step);
                // A template that is one wildcard is there to take anything.
                if self.is_corrected(step) || wildcard.len() >= clause.len() {
                    continue;
                }
                let finding = match clause.first().is_some_and(|it| it.word() == wildcard.start) {
                    true => self.doubt_opening(step, wildcard)?,
                    false => self.doubt_within(step, wildcard)?,
                };
                if let Some((reason, words)) = finding {
                    return Ok((reason, words.start..seam.map_or(words.end, |it| it.end)));
                }
            }
        }
        Ok(seam
            .or(unspread)
            .map_or((Reason::Understood, 0..0), |words| (Reason::UnknownWords, words)))
    }

    /// A wildcard that opens a clause may hold all that makes it no request.
    fn doubt_opening(
        &mut self,
        step: usize,
        wildcard: Range<usize>,
    ) -> Result<Option<Finding>, Reason> {
        if self.read_words(self.spare_row(0), wildcard.clone())?
            && self.row(self.spare_row(0))[..wildcard.len()].iter().all(|it| !it.is(Item::WILD))
        {
            return Ok(None);
        }
        if self.find_negation(wildcard.clone()).is_some() {
            return Err(Reason::Negated);
        }
        if let Some(word) = self.find(Role::Condition, wildcard.clone()) {
            return Ok(Some((Reason::Conditional, word..wildcard.end)));
        }
        if self.is_remark(wildcard.clone())? {
            return Err(Reason::NoRequest);
        }
        // "see you in a minute": words of any kind and an article for a number are too little.
        let is_article = |it: &Item| it.is(Item::LOOSE) && self.starts(Role::Determiner, it.word());
        if self.clause(step).iter().any(is_article) {
            return Err(Reason::NoMatch);
        }
        let correction = self.find(Role::Correction, wildcard.start + 1..wildcard.end);
        Ok(correction.map(|word| (Reason::UnknownWords, word..wildcard.end)))
    }

    /// A later wildcard may have run on into a condition, a report or another request.
    fn doubt_within(
        &mut self,
        step: usize,
        wildcard: Range<usize>,
    ) -> Result<Option<Finding>, Reason> {
        for word in wildcard.start + 1..wildcard.end {
            let (link, next) = self.link(word, wildcard.end);
            let is_corrected = link == Step::CORRECTS && next > word + 1 && next < wildcard.end;
            let reason = if self.starts(Role::Condition, word) {
                Reason::Conditional
            } else if word + self.phrase(&[Role::Report], word) == self.len() {
                Reason::NoRequest
            } else if is_corrected
                || word + self.phrase(&[Role::Negation], word) == wildcard.end
                || link == Step::JOINED && self.runs_on(step, word, next..wildcard.end)?
            {
                Reason::UnknownWords
            } else {
                continue;
            };
            let is_quoted = self.is_message(wildcard.start..word)?;
            return Ok((!is_quoted).then_some((reason, word..wildcard.end)));
        }
        Ok(self.is_predicate(step, wildcard.clone())?.then_some((Reason::UnknownWords, wildcard)))
    }

    /// Whether the template's first word is a noun, of which the wildcard says something: "order
    /// has been restored".
    fn is_predicate(&mut self, step: usize, wildcard: Range<usize>) -> Result<bool, Reason> {
        let first = self.clause(step).first().map_or(0, |it| it.word());
        Ok(first + 1 == wildcard.start
            && self.find(Role::Binder, wildcard.clone()).is_some()
            && self.has_tree(0)?
            && !self.is(0, first, kind::VERB)
            && [first, self.head(0, first)].into_iter().any(|word| {
                self.is(0, word, kind::SUBJECT) && wildcard.contains(&self.head(0, word))
            }))
    }

    /// Whether the clause was whole before a joiner in its wildcard, and the rest is something else.
    fn runs_on(&mut self, step: usize, joiner: usize, rest: Range<usize>) -> Result<bool, Reason> {
        let (row, mut length) = (self.spare_row(0), 0);
        let before = self.clause(step).iter().take_while(|it| it.word() != joiner).count();
        self.copy(row, &mut length, step, 0..before);
        if rest.is_empty() || self.read(row, length)?.is_none() {
            return Ok(false);
        }
        // A verb alone is often a noun misread, as in "rock and roll".
        Ok(!self.row(row)[length - 1].is(Item::WILD)
            || rest.len() > 1 && self.has_tree(0)? && self.is(0, rest.start, kind::VERB))
    }

    /// Whether these words, which open a clause, make it a report, a question or a statement.
    fn is_remark(&mut self, words: Range<usize>) -> Result<bool, Reason> {
        let start = self.after_openers(words.start..self.len());
        Ok(self.find(Role::Report, words.clone()).is_some()
            || self.starts(Role::Musing, start)
            || self.has_subject(start..words.end, words.start..self.len())?)
    }

    /// The verdict on an utterance that has words which nothing accounts for.
    pub(super) fn explain(&mut self) -> Result<Finding, Reason> {
        let length = self.len();
        if self.count > 0 {
            let end = usize::from(self.steps[self.count - 1].end);
            let (link, next) = self.link(end, length);
            if link == Step::CORRECTS && self.find_negation(next..next + 1).is_some() {
                return Err(Reason::Withdrawn);
            }
            if self.find(Role::Report, end..length.min(end + 3)).is_some()
                && !self.starts(Role::Condition, end)
            {
                return Err(Reason::NoRequest);
            }
            // "the lamp is on"
            if !self.opens_with_own_word(0) && self.has_subject(0..end, end..length)? {
                return Err(Reason::NoRequest);
            }
            let is_lone = end == 1 && !self.starts(Role::Condition, end) && link == Step::BARE;
            if is_lone && self.find_negation(0..1).is_some() {
                return Err(Reason::Negated);
            }
            let doubt = self.doubt()?;
            if doubt.0 != Reason::Understood {
                return Ok((doubt.0, doubt.1.start..length));
            }
            if !is_lone {
                return Ok(self.ask(if next < length { next } else { end }..length));
            }
        }
        let first = self.after_openers(0..length);
        let is_conditional = self.starts(Role::Condition, first);
        let mut request = None;
        for start in 1..length.min(MAX_PREFACE + 1) {
            let is_whole = self.divide(start, length)?;
            // One word is too little to go by, and so is a template that opens with a wildcard.
            let is_sure = self.count > 0
                && (is_whole || self.steps[0].words().len() > 1)
                && self.wildcard_with(0, start).is_none();
            if is_sure {
                request = Some(start);
                break;
            }
        }
        self.count = request.map_or(0, |_| self.count);
        let preface = 0..request.unwrap_or(length);
        if !is_conditional {
            if self.find_negation(preface.clone()).is_some() {
                return Err(Reason::Negated);
            }
            if self.is_remark(preface.clone())? {
                return Err(Reason::NoRequest);
            }
        }
        request.map(|_| self.ask(first.min(preface.end - 1)..preface.end)).ok_or(Reason::NoMatch)
    }

    fn ask(&self, words: Range<usize>) -> Finding {
        let is_conditional = self.find(Role::Condition, words.clone()).is_some();
        (if is_conditional { Reason::Conditional } else { Reason::UnknownWords }, words)
    }
}
