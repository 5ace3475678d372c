//! The best template for a clause, which is any list of the utterance's words.

/// A search of a text in a matcher's scratch. It borrows only the fields that it needs.
macro_rules! search {
    ($matcher:expr, $text:expr) => {
        $crate::matcher::search::Search::new(
            $matcher.table,
            $matcher.scene,
            ($text, $matcher.utterance.unspaced),
            &$matcher.sizes,
            $matcher.scratch,
        )
    };
}

mod context;
mod lists;
mod numbers;
mod pairs;
#[cfg(feature = "learned")]
mod probe;
mod search;
mod state;

use core::ops::{ControlFlow, Range};

use bytemuck::{Pod, Zeroable};

#[cfg(feature = "learned")]
pub use context::supplied;
pub use context::{IN_SCENE, context_of};
use pairs::Pairs;
pub use state::{Capture, Choice, Frame, Visit};
use state::{Thread, mix};

use crate::table::{Field, Role, Table};
use crate::text::{Buffer, Utterance};
use crate::workspace::Sizes;
use crate::{Reason, Scene};

/// The most steps for one utterance.
const MAX_STEPS: u32 = 1 << 23;
/// The steps between two calls of the hook.
const POLL_STEPS: u32 = 512;

pub type Hook<'a> = &'a mut dyn FnMut() -> ControlFlow<()>;

/// Counts the work on an utterance, and polls the caller's hook.
pub struct Budget<'w> {
    pub hook: Option<Hook<'w>>,
    pub steps: u32,
    pub next_poll: u32,
}

impl Budget<'_> {
    #[inline]
    pub fn spend(&mut self, steps: u32) -> Result<(), Reason> {
        self.steps += steps;
        if self.steps < self.next_poll { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Result<(), Reason> {
        self.next_poll = self.steps + POLL_STEPS;
        match self.poll() {
            ControlFlow::Break(()) => Err(Reason::Cancelled),
            _ if self.steps > MAX_STEPS => Err(Reason::TooHard),
            _ => Ok(()),
        }
    }

    pub fn poll(&mut self) -> ControlFlow<()> {
        self.hook.as_mut().map_or(ControlFlow::Continue(()), |hook| hook())
    }
}

/// A word of a clause, and what the clause's reading made of it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Item {
    pub word: u8,
    marks: u8,
}

impl Item {
    /// It is in a wildcard, or in another slot.
    pub const WILD: u8 = 1;
    pub const LISTED: u8 = 2;
    pub const SLOT: u8 = Self::WILD | Self::LISTED;
    /// Its slot began in an earlier word.
    pub const INSIDE: u8 = 4;
    /// It is in a number that is not said in plain number words.
    pub const LOOSE: u8 = 8;
    /// It is in a range's value.
    pub const NUMBER: u8 = 16;

    pub fn new(word: usize) -> Self {
        Self { word: word as u8, marks: 0 }
    }

    pub fn word(self) -> usize {
        self.word.into()
    }

    pub fn is(self, marks: u8) -> bool {
        self.marks & marks != 0
    }
}

/// Where an item's word lies in the text that is searched.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Placed {
    start: u16,
    end: u16,
    item: u8,
    word: u8,
}

/// The best match of a clause.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Reading {
    pub template: u32,
    pub intent: u32,
    /// Hashes of the command, and of its slots' names alone.
    pub digest: u32,
    pub shape: u32,
    pub captures: u16,
    pub wildcards: u16,
}

/// Which skip words a text leaves out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Skipping {
    None,
    All,
    AtEnd,
    AtStart,
}

pub struct Matcher<'w> {
    pub table: Table<'w>,
    pub scene: &'w dyn Scene,
    pub utterance: Utterance<'w>,
    /// What the learned models know of each word.
    #[cfg(feature = "learned")]
    pub tokens: &'w mut [crate::learned::Token],
    pub sizes: Sizes,
    pub budget: Budget<'w>,
    pub scratch: &'w mut [u8],
    /// After a reading: the text that it matched, that text's words, and its captures.
    pub text: Buffer<'w>,
    pub placed: &'w mut [Placed],
    pub placed_count: usize,
    pub captures: &'w mut [Capture],
}

impl Matcher<'_> {
    /// Finds the clause's best match as hassil does, and marks the items that fill its slots.
    pub fn read(&mut self, clause: &mut [Item]) -> Result<Option<Reading>, Reason> {
        let all = self.lay_out(clause, Skipping::All)?;
        let mut best = None;
        for skipping in [Skipping::All, Skipping::None, Skipping::AtEnd, Skipping::AtStart] {
            let mut serves = [true; 4];
            if all < clause.len() {
                let [at_end, at_start] = [Skipping::AtEnd, Skipping::AtStart]
                    .map(|it| self.kept(clause, it).count() == all);
                // By `Edge`. As in hassil, skip words may be a template's own, unless a wildcard
                // at its edge keeps some.
                serves = match skipping {
                    Skipping::None => [true, at_end, at_start, true],
                    Skipping::All => [true, false, false, false],
                    Skipping::AtEnd => [false, true, false, false],
                    Skipping::AtStart => [false, false, true, false],
                };
                self.lay_out(clause, skipping)?;
            } else if skipping != Skipping::All {
                break;
            }
            self.search(clause, skipping, serves, &mut best)?;
        }
        clause.iter_mut().for_each(|item| item.marks = 0);
        let Some(Best { template, skipping, thread, .. }) = best else { return Ok(None) };
        if all < clause.len() {
            self.lay_out(clause, skipping)?;
        }
        Ok(Some(self.describe(clause, template, &thread)))
    }

    /// The indices of the items that stay.
    fn kept(&self, clause: &[Item], skipping: Skipping) -> impl Iterator<Item = usize> {
        let skipped = move |index: usize| {
            let Some(item) = clause.get(index) else { return 0 };
            let length = self.utterance.phrase(Role::Skip, item.word());
            let last = clause.get((index + length).wrapping_sub(1));
            if last.is_some_and(|last| last.word() + 1 == item.word() + length) {
                length
            } else {
                0
            }
        };
        let (mut index, mut end) = (0, clause.len());
        while skipping == Skipping::AtStart && skipped(index) > 0 {
            index += skipped(index);
        }
        while skipping == Skipping::AtEnd
            && let Some(start) = (0..end).find(|&start| start + skipped(start) == end)
        {
            end = start;
        }
        core::iter::from_fn(move || {
            while skipping == Skipping::All && skipped(index) > 0 {
                index += skipped(index);
            }
            index += 1;
            (index <= end).then_some(index - 1)
        })
    }

    /// Writes the text to search, and gives its number of words.
    fn lay_out(&mut self, clause: &[Item], skipping: Skipping) -> Result<usize, Reason> {
        let placed = core::mem::take(&mut self.placed);
        let mut count = 0;
        for (place, index) in placed.iter_mut().zip(self.kept(clause, skipping)) {
            (place.item, place.word) = (index as u8, clause[index].word);
            count += 1;
        }
        self.text.clear();
        for place in &mut placed[..count] {
            let (stem, ending) = self.plain_form(place.word.into()).unwrap_or((usize::MAX, &[]));
            let form = self.utterance.form(place.word.into());
            self.text.separate(form.first(), self.utterance.unspaced);
            place.start = self.text.len() as u16;
            self.text.extend(form.get(..stem).unwrap_or(form));
            self.text.extend(ending);
            place.end = self.text.len() as u16;
        }
        (self.placed, self.placed_count) = (placed, count);
        self.text.check().map(|()| count)
    }

    fn search(
        &mut self,
        clause: &[Item],
        skipping: Skipping,
        serves: [bool; 4],
        best: &mut Option<Best>,
    ) -> Result<(), Reason> {
        let (table, text) = (self.table, self.text.get());
        self.budget.spend((text.len() / 4 + table.templates().len() / 16 + 1) as u32)?;
        let pairs = Pairs::of(text, table, self.scene, &mut self.budget)?;
        let has = |hash| pairs.has(hash);
        let mut search = search!(self, text);
        // Templates that start alike fail alike. This is the length of the start that last did.
        let mut dead = u32::MAX;
        for (index, &[a, b, c, d, shared, ..]) in (0..).zip(table.templates()) {
            if u32::from(shared) >= dead {
                continue;
            }
            dead = u32::MAX;
            if !(has(a) & has(b) & has(c) & has(d)) || text.is_empty() {
                continue;
            }
            let template = table.template(index);
            if !serves[template.edge as usize] {
                continue;
            }
            let block = table.block(template.block);
            let is_said =
                |keyword| clause.iter().any(|it| self.utterance.form(it.word()) == keyword);
            if block.keywords != 0 && !table.texts(block.keywords).any(is_said) {
                continue;
            }
            search.start(template.root, block);
            while search.next_match(&mut self.budget)? {
                let thread = search.thread;
                let name = table.text(table.field(Field::BestSlot));
                let is_fixed = table.at(block.slots).find(name).is_some()
                    || table.conditions(block.required).any(|it| table.text(it.slot) == name);
                let named = thread.best.max((is_fixed && !name.is_empty()).into());
                let rank =
                    (named, thread.score(), u16::MAX - template.order, skipping == Skipping::None);
                if best.as_ref().is_none_or(|best| rank > best.rank) {
                    *best = Some(Best { rank, template: index, skipping, thread });
                    self.captures.iter_mut().zip(&*search.captures).for_each(|(to, it)| *to = *it);
                }
            }
            dead = search.dead_start(template.root).unwrap_or(u32::MAX);
        }
        Ok(())
    }

    fn describe(&self, clause: &mut [Item], template: u32, thread: &Thread) -> Reading {
        let block = self.table.block(self.table.template(template).block);
        let (mut digest, mut shape) = (mix(block.intent, block.slots), 0u32);
        for capture in self.captures.iter().take(thread.captures.into()) {
            let is_wild = capture.entry == Capture::WILDCARD;
            let name = mix(0, self.table.slot(capture.slot).name);
            let mut value = mix(mix(name, capture.entry), capture.millionths as u32);
            let mut marks = if is_wild { Item::WILD } else { Item::LISTED };
            marks |= if capture.is_loose != 0 { Item::LOOSE } else { 0 };
            marks |= if capture.entry == Capture::NUMBER { Item::NUMBER } else { 0 };
            for (placed, _) in self.words_of(capture) {
                if let Some(item) = clause.get_mut(usize::from(placed.item)) {
                    item.marks |= marks;
                }
                marks |= Item::INSIDE;
                value = if is_wild { mix(value, placed.word.into()) } else { value };
            }
            (digest, shape) = (digest.wrapping_add(value), shape.wrapping_add(name));
        }
        let Thread { captures, wildcards, .. } = *thread;
        Reading { template, intent: block.intent, digest, shape, captures, wildcards }
    }

    /// The words that a capture touches, each with the folded bytes of it that the capture has.
    fn words_of(&self, capture: &Capture) -> impl Iterator<Item = (Placed, Range<usize>)> {
        let Capture { start, end, .. } = *capture;
        self.placed.iter().take(self.placed_count).filter_map(move |&placed| {
            let (from, to) = (start.max(placed.start), end.min(placed.end));
            let offset = |at: u16| usize::from(at - placed.start);
            (from < to).then(|| (placed, offset(from)..offset(to)))
        })
    }

    /// The bytes of the source that a capture has in each of its words.
    pub fn sources_of(&self, capture: &Capture) -> impl Iterator<Item = Range<usize>> {
        self.words_of(capture).filter_map(|(placed, part)| {
            let word = self.utterance.words().get(usize::from(placed.word))?;
            let is_whole = part.end == usize::from(placed.end - placed.start);
            let end = if is_whole { usize::MAX } else { part.end };
            Some(self.utterance.origin(word, part.start)..self.utterance.origin(word, end))
        })
    }
}

impl<'w> Matcher<'w> {
    /// The length of a word's stem and its new ending, if the ending that it is given fits it.
    pub fn plain_form(&self, word: usize) -> Option<(usize, &'w [u8])> {
        let ending = usize::from(self.utterance.words().get(word)?.ending).checked_sub(1)?;
        let rule = self.table.texts(self.table.field(Field::Endings)).nth(ending)?;
        let (old, new) = rule.split_at(rule.iter().position(|&byte| byte == b' ')?);
        Some((self.utterance.form(word).strip_suffix(old)?.len(), new.get(1..)?))
    }
}

/// The best match so far.
struct Best {
    /// The best slot's length, the score, the template's place, and whether no word was skipped.
    rank: (u16, u32, u16, bool),
    template: u32,
    skipping: Skipping,
    thread: Thread,
}
