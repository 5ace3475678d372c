//! Every way in which one template matches a text, in hassil's order.
//!
//! It backtracks on a stack in the workspace. A thread stops where another has been with as good a
//! score, so options and permutations do not multiply.

use bytemuck::Zeroable;

use super::Budget;
use super::context::{IN_SCENE, supplied};
use super::numbers::Reciting;
use super::state::{Capture, Choice, Frame, Thread, Visit, mix};
use crate::table::{Block, Cursor, MAX_PERMUTED, Table, first_bit, node};
use crate::text::{count_characters, is_letter, match_phrase};
use crate::workspace::{Sizes, take};
use crate::{Reason, Scene};

/// The steps of a template after which states are remembered. Nearly all end sooner.
const PATIENCE: u32 = 256;

pub struct Search<'s> {
    pub table: Table<'s>,
    pub scene: &'s dyn Scene,
    pub text: &'s [u8],
    pub unspaced: bool,
    /// Whether a match may leave some of the text over.
    pub may_stop_early: bool,
    pub frames: &'s mut [Frame],
    pub choices: &'s mut [Choice],
    pub captures: &'s mut [Capture],
    pub visits: &'s mut [Visit],
    pub block: Block,
    pub thread: Thread,
    /// The choices that wait.
    pub waiting: usize,
    pub steps: u32,
    /// The furthest item that a thread has entered, or the most if the block's context stopped one.
    pub reach: u32,
    /// The visits in use.
    pub remembered: usize,
    pub number: Option<Reciting>,
    /// Some ranges' nodes, each with a place in the text and its count of readings there.
    pub counted: [(u32, u16, u16); 16],
    /// Set when a stack is full, which only a damaged table brings about.
    pub is_broken: bool,
}

/// What a thread does next.
pub(super) enum Next {
    Enter(u32),
    Continue,
    Fail,
}

impl<'s> Search<'s> {
    #[inline(always)]
    pub fn new(
        table: Table<'s>,
        scene: &'s dyn Scene,
        (text, unspaced): (&'s [u8], bool),
        sizes: &Sizes,
        mut free: &'s mut [u8],
    ) -> Self {
        Self {
            table,
            scene,
            text,
            unspaced,
            may_stop_early: false,
            frames: take(&mut free, sizes.frames),
            choices: take(&mut free, sizes.choices),
            captures: take(&mut free, sizes.captures),
            visits: take(&mut free, sizes.visits),
            block: Block::default(),
            thread: Thread::zeroed(),
            waiting: 0,
            steps: 0,
            reach: 0,
            remembered: 0,
            number: None,
            counted: Default::default(),
            is_broken: false,
        }
    }

    pub fn start(&mut self, root: u32, block: Block) {
        (self.block, self.number) = (block, None);
        (self.waiting, self.steps, self.remembered, self.reach) = (0, 0, 0, 0);
        self.thread = Thread { flags: Thread::SPACED, ..Thread::zeroed() };
        self.choose(root, 0);
    }

    /// After the last match: how many of the root's bytes no matching template starts with.
    pub fn dead_start(&self, root: u32) -> Option<u32> {
        // Children precede their parents, so only the root's own items lie past it.
        let length = self.reach.checked_sub(root)?;
        (self.table.at(self.reach).byte() != 0).then_some(length)
    }

    /// Finds the next match, and leaves it in `thread` and `captures`.
    pub fn next_match(&mut self, budget: &mut Budget) -> Result<bool, Reason> {
        let mut next = Next::Fail;
        loop {
            budget.spend(1)?;
            self.steps += 1;
            // The memory of states grows with the need, so that a short search clears little.
            if self.steps >= PATIENCE
                && self.steps.is_power_of_two()
                && self.remembered < self.visits.len()
            {
                self.remembered = self.visits.len().min(self.steps as usize);
                self.visits[..self.remembered].fill(Visit::zeroed());
            }
            let (node, way) = match next {
                Next::Enter(node) => (node, 0),
                Next::Fail if self.is_broken => return Err(Reason::TooHard),
                Next::Fail => {
                    let Some(last) = self.waiting.checked_sub(1) else { return Ok(false) };
                    let choice = &self.choices[last];
                    (self.waiting, self.thread) = (last, choice.thread);
                    (choice.node, choice.way)
                }
                Next::Continue => {
                    let mut items = self.table.at(self.thread.cursor);
                    match items.index() {
                        0 if self.thread.frame == 0 && self.finish() => return Ok(true),
                        0 => {
                            next = self.leave().unwrap_or(Next::Fail);
                            continue;
                        }
                        item => {
                            let rest = items.at;
                            self.reach = self.reach.max(rest);
                            self.thread.cursor = if items.byte() == 0 { 0 } else { rest };
                            (item, 0)
                        }
                    }
                }
            };
            next = self.enter(node, way, budget)?.unwrap_or(Next::Fail);
        }
    }

    fn enter(&mut self, node: u32, way: u32, budget: &mut Budget) -> Result<Option<Next>, Reason> {
        let mut fields = self.table.at(node);
        Ok(match fields.byte() {
            node::TEXT => {
                fields.byte();
                let weight = fields.byte();
                self.literal(node, way, fields.bytes(), weight)
            }
            node::SEQUENCE => {
                let is_ready = self.thread.cursor == 0 || self.push(0, 0).is_some();
                self.thread.cursor = fields.at;
                is_ready.then_some(Next::Continue)
            }
            node::ALTERNATIVES if way == 0 && self.was_here(node, 0) => None,
            node::ALTERNATIVES => {
                self.alternative(node, if way == 0 { fields } else { self.table.at(way) })
            }
            node::PERMUTATION => self.permute(node, way, fields),
            node::RULE => {
                Some(Next::Enter(fields.index())).filter(|_| self.may_start(node, self.letter()))
            }
            node::SLOT if way == 0 && self.was_here(node, 0) => None,
            node::SLOT => return self.slot(node, way, budget),
            node::VALUE => self
                .enter_value(node)
                .and_then(|it| self.allow(it))
                .map(|()| Next::Enter(fields.index())),
            node::WILDCARD => self.open_wildcard(),
            node::RANGE => self.enter_range(node, way, fields),
            node::ADD => {
                self.thread.sum = self.thread.sum.saturating_add(fields.number());
                Some(Next::Continue)
            }
            node::DIGITS => self.digits(fields.byte()),
            node::AHEAD => {
                let rest = self.rest().trim_ascii_start();
                rest.starts_with(fields.bytes()).then_some(Next::Continue)
            }
            _ if node == IN_SCENE => self.given_again(way),
            _ => None,
        })
    }

    pub(super) fn rest(&self) -> &[u8] {
        self.text.get(self.thread.at.into()..).unwrap_or_default()
    }

    pub(super) fn choose(&mut self, node: u32, way: u32) {
        match self.choices.get_mut(self.waiting) {
            Some(choice) => {
                *choice = Choice { thread: self.thread, node, way };
                self.waiting += 1;
            }
            None => self.is_broken = true,
        }
    }

    pub(super) fn frame(&self) -> Option<&Frame> {
        self.frames.get(usize::from(self.thread.frame).checked_sub(1)?)
    }

    /// Enters a node, and remembers what follows it.
    pub(super) fn push(&mut self, node: u32, done: u16) -> Option<()> {
        let Thread { sum, cursor, slot, frame: parent, at, flags, .. } = self.thread;
        let mut path = mix(self.frame().map_or(0, |frame| frame.path), cursor);
        if node != 0 {
            let place = u32::from(at) << 16 | u32::from(flags);
            path = [node, done.into(), slot, place, sum as u32].into_iter().fold(path, mix);
        }
        let frame = self.frames.get_mut(usize::from(self.thread.frames));
        self.is_broken |= frame.is_none();
        *frame? = Frame { sum, cursor, slot, node, path, parent, at, flags, done };
        self.thread.frames += 1;
        (self.thread.frame, self.thread.cursor) = (self.thread.frames, 0);
        Some(())
    }

    /// Ends the innermost node.
    fn leave(&mut self) -> Option<Next> {
        let frame = *self.frame()?;
        let mut fields = self.table.at(frame.node);
        let kind = fields.byte();
        (self.thread.cursor, self.thread.frame) = (frame.cursor, frame.parent);
        match kind {
            node::PERMUTATION => return self.leave_part(&frame, fields),
            node::RANGE => self.leave_range(&frame, fields)?,
            _ if kind == node::VALUE || frame.node >= IN_SCENE => {
                self.thread.set(Thread::SPACED, frame.flags & Thread::SPACED != 0);
                self.fill(&frame, frame.node, 0)?;
            }
            _ => {}
        }
        Some(Next::Continue)
    }

    /// Whether the template and the text have both ended, with the context that the block needs.
    fn finish(&mut self) -> bool {
        let has_ended = match self.thread.has(Thread::OPEN) {
            true => self.close_wildcard(self.text.len()).is_some(),
            false => self.may_stop_early || self.rest().trim_ascii().is_empty(),
        };
        let keys =
            || supplied(self.table, self.scene, &self.block, None).map(|it| it | self.thread.keys);
        let required = || self.table.conditions(self.block.required).count();
        has_ended && keys().is_some_and(|keys| keys.count_ones() as usize == required())
    }

    fn was_here(&mut self, node: u32, way: u32) -> bool {
        if self.remembered == 0 || self.number.is_some() {
            return false;
        }
        let Thread { sum, cursor, slot, at, keys, best, flags, .. } = self.thread;
        let pair = |high: u16, low: u16| u32::from(high) << 16 | u32::from(low);
        let state = [way, cursor, slot, pair(at, flags), pair(keys, best), sum as u32]
            .into_iter()
            .fold(self.frame().map_or(0, |frame| frame.path), mix);
        let index = mix(state, node) as usize & (self.remembered - 1);
        let Some(visit) = self.visits.get_mut(index) else { return false };
        let score = self.thread.score();
        if (visit.node, visit.state) == (node, state) && visit.score >= score {
            return true;
        }
        *visit = Visit { node, state, score };
        false
    }

    /// The next letter, or 0 at the end. After an open wildcard it may be any.
    pub(super) fn letter(&self) -> Option<u8> {
        let next = || self.rest().iter().copied().find(|&byte| is_letter(byte)).unwrap_or(0);
        (!self.thread.has(Thread::OPEN)).then(next)
    }

    /// False only if the node cannot start with this letter.
    #[inline]
    fn may_start(&self, mut node: u32, letter: Option<u8>) -> bool {
        let Some(letter) = letter else { return true };
        for _ in 0..4 {
            let mut fields = self.table.at(node);
            match fields.byte() {
                node::TEXT => return [0, letter].contains(&fields.byte()),
                node::SEQUENCE | node::VALUE | node::RANGE => node = fields.index(),
                node::RULE => {
                    fields.index();
                    return fields.word() & first_bit(letter) != 0;
                }
                node::DIGITS => return letter.is_ascii_digit(),
                _ => break,
            }
        }
        true
    }

    fn alternative(&mut self, node: u32, mut items: Cursor) -> Option<Next> {
        let letter = self.letter();
        let mut next = || loop {
            let (way, item) = (items.at, items.index());
            if item == 0 || self.may_start(item, letter) {
                break (item != 0).then_some((way, item));
            }
        };
        let (_, item) = next()?;
        if let Some((way, _)) = next() {
            self.choose(node, way);
        }
        Some(Next::Enter(item))
    }

    /// A way is the set of parts that have matched, above the number of the next to try.
    fn permute(&mut self, node: u32, way: u32, items: Cursor) -> Option<Next> {
        let (done, from) = (way >> 8, way & 0xff);
        let mut left = (items.offsets().take(MAX_PERMUTED).zip(0u32..))
            .filter(|&(_, index)| index >= from && done >> index & 1 == 0);
        let (item, index) = left.next()?;
        if let Some((_, other)) = left.next() {
            self.choose(node, done << 8 | other);
        }
        // Parts that match nothing need only one order, so just the first that is left may do so.
        // Any other's frame keeps one more than the captures, to tell whether it has.
        let may_be_empty = index == done.trailing_ones();
        self.thread.slot = if may_be_empty { 0 } else { u32::from(self.thread.captures) + 1 };
        self.push(node, (done | 1 << index) as u16)?;
        self.thread.slot = 0;
        Some(Next::Enter(item))
    }

    fn leave_part(&mut self, frame: &Frame, items: Cursor) -> Option<Next> {
        let matched = self.text.get(frame.at.into()..self.thread.at.into())?;
        if frame.slot == u32::from(self.thread.captures) + 1 && matched.trim_ascii().is_empty() {
            return None;
        }
        let way = u32::from(frame.done) << 8;
        match frame.done.count_ones() as usize == items.offsets().count() {
            true => Some(Next::Continue),
            false if self.was_here(frame.node, way) => None,
            false => self.permute(frame.node, way, items),
        }
    }

    fn literal(&mut self, node: u32, way: u32, phrase: &[u8], weight: u8) -> Option<Next> {
        if self.thread.has(Thread::OPEN) {
            if phrase.first() == Some(&b' ') {
                self.thread.flags |= Thread::SPACED | Thread::WHOLE_WORDS;
            }
            let Some(&first) = phrase.trim_ascii_start().first() else {
                return Some(Next::Continue);
            };
            let end = self.wildcard_end(way, Some(first).filter(|&it| is_letter(it)))?;
            self.choose(node, end as u32 + 1);
            self.close_wildcard(end)?;
        }
        let is_exact = self.advance(phrase)?;
        if is_exact && !self.thread.has(Thread::MUTED) {
            self.thread.literal = self.thread.literal.saturating_add(weight.into());
        }
        Some(Next::Continue)
    }

    pub(super) fn advance(&mut self, whole: &[u8]) -> Option<bool> {
        let (mut phrase, mut at) = (whole, usize::from(self.thread.at));
        if self.thread.has(Thread::SPACED) {
            phrase = phrase.trim_ascii_start();
            at += usize::from(self.text.get(at) == Some(&b' '));
        }
        let (end, is_exact) = match_phrase(self.text, at, phrase, self.unspaced)?;
        self.thread.at = end as u16;
        self.thread.set(Thread::SPACED, whole.last() == Some(&b' '));
        Some(is_exact)
    }

    fn open_wildcard(&mut self) -> Option<Next> {
        // Nothing would tell where one wildcard ends and the next begins.
        if self.thread.has(Thread::OPEN) {
            return None;
        }
        let slot = core::mem::take(&mut self.thread.slot);
        self.capture(Capture { slot, start: self.thread.at, ..Capture::zeroed() })?;
        if self.table.slot(slot).flags & node::BEST != 0 {
            self.thread.best = 0;
        }
        self.thread.flags |= Thread::OPEN;
        self.thread.wildcards = self.thread.wildcards.saturating_add(1);
        Some(Next::Continue)
    }

    /// The first place from `from` on where the open wildcard can end, before this byte if given.
    pub(super) fn wildcard_end(&self, from: u32, next: Option<u8>) -> Option<usize> {
        let start = self.text.len() - self.rest().trim_ascii_start().len();
        let whole_words = self.thread.has(Thread::WHOLE_WORDS) && !self.unspaced;
        ((start + 1).max(from as usize)..self.text.len()).find(|&end| {
            let (before, byte) = (self.text[end - 1], self.text[end]);
            next.is_none_or(|next| next == byte)
                && !matches!(byte, b' ' | 0x80..=0xbf)
                && (before == b' ' || !whole_words)
                && !(before.is_ascii_digit() && byte.is_ascii_digit())
        })
    }

    pub(super) fn close_wildcard(&mut self, end: usize) -> Option<()> {
        let words = self.text.get(self.thread.at.into()..end)?.trim_ascii();
        let length = Some(count_characters(words) as u16).filter(|&length| length > 0)?;
        self.captures.get_mut(usize::from(self.thread.captures).checked_sub(1)?)?.end = end as u16;
        self.thread.swallowed = self.thread.swallowed.saturating_add(length);
        self.thread.at = end as u16;
        self.thread.flags = self.thread.flags & Thread::MUTED | Thread::SPACED;
        Some(())
    }

    pub(super) fn capture(&mut self, capture: Capture) -> Option<()> {
        let place = self.captures.get_mut(usize::from(self.thread.captures));
        self.is_broken |= place.is_none();
        *place? = capture;
        self.thread.captures += 1;
        Some(())
    }
}
