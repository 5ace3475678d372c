//! Questions to the utterance's trees, which are parsed when the first is asked.

use core::ops::Range;

use super::Plan;
use crate::Reason;
use crate::syntax::{self, TREES, kind};

impl Plan<'_> {
    /// Whether there is a tree of this rank, counted from 0.
    pub(super) fn has_tree(&mut self, rank: usize) -> Result<bool, Reason> {
        if let Some(model) = self.model.filter(|_| rank >= self.trees_wanted) {
            self.trees_wanted = if rank == 0 { 1 } else { TREES };
            let matcher = &mut self.matcher;
            self.trees = syntax::parse(
                model,
                matcher.scratch,
                matcher.sizes.words,
                &mut matcher.utterance,
                #[cfg(feature = "learned")]
                matcher.tokens,
                self.trees_wanted,
                &mut matcher.budget,
            )?;
        }
        Ok(rank < self.trees)
    }

    pub(super) fn is(&self, rank: usize, word: usize, kinds: u8) -> bool {
        let word = self.matcher.utterance.words().get(word);
        word.is_some_and(|word| word.arcs[rank].kinds & kinds != 0)
    }

    pub(super) fn head(&self, rank: usize, word: usize) -> usize {
        self.matcher.utterance.words().get(word).map_or(word, |word| word.arcs[rank].head.into())
    }

    /// The first of these words whose head is not among them.
    pub(super) fn top(&self, rank: usize, words: Range<usize>) -> usize {
        let is_top = |&word: &usize| {
            let head = self.head(rank, word);
            head == word || !words.contains(&head)
        };
        words.clone().find(is_top).unwrap_or(words.start)
    }

    /// Whether one of `subjects` is the subject of one of `predicates`.
    pub(super) fn has_subject(
        &mut self,
        mut subjects: Range<usize>,
        predicates: Range<usize>,
    ) -> Result<bool, Reason> {
        Ok(self.has_tree(0)?
            && subjects
                .any(|word| predicates.contains(&self.head(0, word)) && self.is_subject(word)))
    }

    /// In the best tree. A bare noun does not count, because a terse request often looks so.
    pub(super) fn is_subject(&self, word: usize) -> bool {
        let head = self.head(0, word);
        let has = |head: usize, kind| {
            (0..self.len()).any(|it| self.head(0, it) == head && self.is(0, it, kind))
        };
        self.is(0, word, kind::SUBJECT)
            && (self.is(0, word, kind::PRONOUN)
                || has(word, kind::DETERMINER) && self.is(0, head, kind::VERB)
                || has(head, kind::AUXILIARY | kind::MARK))
    }

    /// Whether a wildcard's words are a sentence of their own, as an announcement is. What is said
    /// within one is not said to the device.
    pub(super) fn is_message(&mut self, words: Range<usize>) -> Result<bool, Reason> {
        self.has_subject(words.clone(), words.start..self.len())
    }
}
