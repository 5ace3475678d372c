//! Some of the utterance's words as one clause: its intent, its slots and their values.

use core::ops::Range;

use super::{Finding, Guesser, Places};
use crate::Reason;
use crate::learned::{Guess, Header, Intent, Sentence, Token, features};
use crate::matcher::{Capture, Item, Reading, supplied};
use crate::outcome::Stored;

impl Guesser<'_, '_> {
    pub(super) fn tokens(&self) -> &[Token] {
        self.room.get(..self.length).unwrap_or_default()
    }

    /// The utterance's words from the first of some tokens to the last.
    pub(super) fn words(&self, tokens: Range<usize>) -> Range<usize> {
        let tokens = self.tokens().get(tokens).unwrap_or_default();
        let ends = tokens.first().zip(tokens.last());
        ends.map_or(0..0, |(first, last)| first.word.into()..usize::from(last.word) + 1)
    }

    /// Adds to the tree what else is known of each word, whatever clause it is in.
    pub(super) fn describe(&mut self) -> Result<(), Reason> {
        let (learned, length) = (self.learned, self.plan.len());
        let matcher = &mut self.plan.matcher;
        for (index, (token, word)) in
            matcher.tokens.iter_mut().zip(matcher.utterance.words()).enumerate()
        {
            token.form = features::hash(matcher.utterance.form(index).iter().copied());
            token.lemma = if token.lemma == 0 { token.form } else { token.lemma };
            token.head = if token.tag == 0 { index as u8 } else { token.head };
            token.word = index as u8;
            token.folded = [word.folded().start as u16, word.folded().end as u16];
            learned.look_up(token);
        }
        self.select(&Places::of(0..length));
        self.lay_out(0..length)?;
        let matcher = &mut self.plan.matcher;
        for (bit, node) in learned.nodes(Header::TypedSlots).take(4).enumerate() {
            let mut start = 0;
            while start < length {
                let end = start + matcher.longest_value(node, start)?;
                for (index, token) in matcher.tokens[start..end].iter_mut().enumerate() {
                    token.typed |= (if index == 0 { 1 } else { 16 }) << bit;
                }
                start = end.max(start + 1);
            }
        }
        for node in learned.nodes(Header::GivenSlots) {
            let list = matcher.table.slot(node).list;
            for start in 0..length {
                let end = start + matcher.longest_value(node, start)?;
                matcher.tokens[start..end].iter_mut().for_each(|token| token.given = list);
            }
        }
        Ok(())
    }

    pub(super) fn select(&mut self, words: &Places) {
        let all = self.plan.matcher.tokens.iter().take(self.plan.len());
        self.length = 0;
        for (place, token) in self.room.iter_mut().zip(all.filter(|it| words.has(it.word.into()))) {
            let head =
                usize::from(if words.has(token.head.into()) { token.head } else { token.word });
            *place =
                Token { head: (0..head).filter(|&word| words.has(word)).count() as u8, ..*token };
            self.length += 1;
        }
    }

    /// Gives the matcher some of the clause's tokens to probe.
    fn lay_out(&mut self, tokens: Range<usize>) -> Result<(), Reason> {
        let (row, mut length) = (self.plan.spare_row(0), 0);
        for token in self.room.get(tokens).unwrap_or_default() {
            self.plan.put(row, &mut length, Item::new(token.word.into()));
        }
        let start = row * self.plan.matcher.sizes.words;
        self.plan
            .matcher
            .lay_out_all(self.plan.items.get(start..start + length).unwrap_or_default())
    }

    /// A template's match of these words, unless it needs a wildcard.
    pub(super) fn template(&mut self, words: Range<usize>) -> Result<Option<Reading>, Reason> {
        let reading = self.plan.read_clause(self.plan.spare_row(0), words, 0..0)?;
        Ok(reading.filter(|it| it.wildcards == 0))
    }

    pub(super) fn classify(&mut self, words: &Places) -> Result<Guess, Reason> {
        self.select(words);
        self.plan.matcher.budget.spend(128 * self.length as u32)?;
        let (text, tokens) = (self.plan.matcher.utterance.text(), &self.room[..self.length]);
        Ok(self.learned.classify(Sentence { text, tokens }, self.numbers))
    }

    /// Finds the intent of these words, and labels them with its slots.
    pub(super) fn read(&mut self, words: &Places) -> Result<Guess, Reason> {
        let guess = self.classify(words)?;
        if guess.intent.slot_count > 0 {
            self.mark_values(&guess.intent)?;
            let matcher = &mut self.plan.matcher;
            let clause = (matcher.utterance.text(), &mut self.room[..self.length]);
            self.learned.label(&guess, clause, (self.numbers, self.trail), &mut matcher.budget)?;
        }
        Ok(guess)
    }

    /// Marks the values that the intent's lists have, and those that its slots had in examples.
    pub(super) fn mark_values(&mut self, intent: &Intent) -> Result<(), Reason> {
        self.lay_out(0..self.length)?;
        let (learned, table) = (self.learned, self.plan.matcher.table);
        let tokens = &mut self.room[..self.length];
        for slot in 0..intent.slot_count {
            for node in learned.slot(intent, slot).nodes.into_iter().filter(|&node| node != 0) {
                let mut start = 0;
                while start < tokens.len() {
                    let end = start + self.plan.matcher.longest_value(node, start)?;
                    Token::mark(&mut tokens[start..end], slot);
                    start = end.max(start + 1);
                }
            }
        }
        Token::phrases(tokens, &mut |phrase, run| {
            for name in learned.filled_by(phrase) {
                let has_name =
                    |&slot: &usize| table.slot(learned.slot(intent, slot).nodes[0]).name == name;
                (0..intent.slot_count).filter(has_name).for_each(|slot| Token::mark(run, slot));
            }
        });
        Ok(())
    }

    /// Keeps the command with its slots' values, and says if it is not whole.
    pub(super) fn fill(&mut self, guess: &Guess) -> Result<Option<Finding>, Reason> {
        let (mut said, mut finding) = (0u32, None);
        for start in 0..self.length {
            let Some((index, tokens)) = Sentence::slot_at(self.tokens(), start) else { continue };
            let slot = self.learned.slot(&guess.intent, index);
            // A command has one value for each slot, so a second would be lost.
            let is_new = said >> index & 1 == 0;
            self.lay_out(tokens.clone())?;
            let mut captures = 0;
            for node in slot.nodes.into_iter().filter(|&node| node != 0 && is_new) {
                captures =
                    if captures == 0 { self.plan.matcher.read_value(node)? } else { captures };
            }
            for &capture in self.plan.matcher.captures.iter().take(captures) {
                self.plan.keep(capture, &mut self.results)?;
            }
            if captures == 0 && is_new && slot.is_open {
                self.plan.keep(self.plan.matcher.as_said(slot.nodes[0]), &mut self.results)?;
            } else if captures == 0 {
                finding = finding.or(Some((Reason::UnknownWords, self.words(tokens))));
            }
            said |= 1 << index;
        }
        let forms = || self.learned.forms(&guess.class);
        let whole = forms().find(|&(block, slots)| slots == said && self.has_context(block));
        let block = whole.map(|form| form.0).or(Some(guess.class.free).filter(|&it| it != 0));
        let nearest =
            || forms().min_by_key(|form| (form.1 ^ said).count_ones()).map_or(0, |it| it.0);
        let command = Stored::learned(block.unwrap_or_else(nearest), guess.confidence);
        self.results.push(command)?;
        Ok(finding.or(block.is_none().then_some((Reason::Incomplete, 0..0))))
    }

    /// Whether the scene and the slots' entries give a block the context that it asks for.
    fn has_context(&self, block: u32) -> bool {
        let (table, scene) = (self.plan.matcher.table, self.plan.matcher.scene);
        let block = table.block(block);
        let entries = self.results.pending().iter().map(|it| it.capture.entry);
        let mut sources = entries.filter(|&it| it > Capture::NUMBER).map(Some).chain([None]);
        let keys = sources.try_fold(0, |keys, it| Some(keys | supplied(table, scene, &block, it)?));
        keys.is_some_and(|it| it.count_ones() as usize == table.conditions(block.required).count())
    }
}
