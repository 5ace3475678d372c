//! Matches one slot's list and no template, for a learned reading.

use super::{Capture, Item, Matcher, Skipping};
use crate::Reason;
use crate::table::Block;

/// A slot is whole words, and a number's word may end in its unit's sign.
fn bare(text: &[u8]) -> &[u8] {
    text.strip_suffix(b"%").or(text.strip_suffix("°".as_bytes())).unwrap_or(text)
}

impl Matcher<'_> {
    /// Writes these words as the text that the next probes read.
    pub fn lay_out_all(&mut self, words: &[Item]) -> Result<(), Reason> {
        self.lay_out(words, Skipping::None).map(drop)
    }

    /// The words of the longest value of a `SLOT` node that starts at one of the words.
    pub fn longest_value(&mut self, node: u32, first: usize) -> Result<usize, Reason> {
        let placed = self.placed.get(first..self.placed_count).unwrap_or_default();
        let Some(start) = placed.first().map(|it| it.start) else { return Ok(0) };
        let text = self.text.get().get(start.into()..).unwrap_or_default();
        let mut search = search!(self, text);
        search.may_stop_early = true;
        search.start(node, Block::default());
        let mut longest = 0;
        while search.next_match(&mut self.budget)? && search.thread.wildcards == 0 {
            let end = text.get(..search.thread.at.into()).map_or(0, |it| it.trim_ascii_end().len());
            let last = placed.iter().position(|it| {
                text.get(..(it.end - start).into())
                    .is_some_and(|it| [it.len(), bare(it).len()].contains(&end))
            });
            longest = longest.max(last.map_or(0, |last| last + 1));
        }
        Ok(longest)
    }

    /// Reads all of the words as a value of a `SLOT` node, and gives its count of captures.
    pub fn read_value(&mut self, node: u32) -> Result<usize, Reason> {
        for text in [self.text.get(), bare(self.text.get())] {
            let mut search = search!(self, text);
            search.start(node, Block::default());
            if search.next_match(&mut self.budget)? {
                self.captures.iter_mut().zip(&*search.captures).for_each(|(to, it)| *to = *it);
                return Ok(search.thread.captures.into());
            }
        }
        Ok(0)
    }

    /// All of the words, as they were said, for a `SLOT` node.
    pub fn as_said(&self, slot: u32) -> Capture {
        let end = self.text.len() as u16;
        Capture { millionths: 0, slot, entry: Capture::WILDCARD, start: 0, end, is_loose: 0 }
    }
}
