//! What an utterance came to.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::matcher::{Capture, IN_SCENE, context_of};
use crate::table::{Block, Table, node};
use crate::text::utf8;
use crate::{Number, Scene, Value};

/// What to do about an utterance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Carry out its commands, in order.
    Act,
    /// It may hold a request, which is not sure or not wholly understood.
    Ask,
    /// Do nothing.
    Refuse,
}

/// Why an utterance has its [`Verdict`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u8)]
pub enum Reason {
    /// Act: every word is accounted for.
    Understood = 0,
    /// Ask: there are words beside the request that nothing accounts for.
    UnknownWords = 1,
    /// Ask: the request has a condition, a time or an exception that no template covers.
    Conditional = 2,
    /// Refuse: no template matches any part of it.
    NoMatch = 3,
    /// Refuse: it asks that something not be done.
    Negated = 4,
    /// Refuse: the speaker took the request back.
    Withdrawn = 5,
    /// Refuse: it tells, reports or wonders.
    NoRequest = 6,
    /// Refuse: it has more words, bytes or clauses than the bound allows.
    TooLong = 7,
    /// Refuse: the search reached its limit of steps, or the table is damaged.
    TooHard = 8,
    /// Refuse: the hook stopped the work.
    Cancelled = 9,
    /// Ask: a learned reading's confidence is under the threshold for acting.
    Unsure = 10,
    /// Ask: a learned reading lacks a slot or a context that its templates need.
    Incomplete = 11,
    /// Ask: the intent is acted on only when a template matches.
    NeedsTemplate = 12,
    /// Refuse: the best learned reading's confidence is under the threshold for asking.
    OutOfScope = 13,
}

impl Verdict {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Act => "act",
            Self::Ask => "ask",
            Self::Refuse => "refuse",
        }
    }
}

impl Reason {
    /// The verdict that it leads to.
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Understood => Verdict::Act,
            Self::UnknownWords
            | Self::Conditional
            | Self::Unsure
            | Self::Incomplete
            | Self::NeedsTemplate => Verdict::Ask,
            _ => Verdict::Refuse,
        }
    }

    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Understood => "understood",
            Self::UnknownWords => "unknown_words",
            Self::Conditional => "conditional",
            Self::NoMatch => "no_match",
            Self::Negated => "negated",
            Self::Withdrawn => "withdrawn",
            Self::NoRequest => "no_request",
            Self::TooLong => "too_long",
            Self::TooHard => "too_hard",
            Self::Cancelled => "cancelled",
            Self::Unsure => "unsure",
            Self::Incomplete => "incomplete",
            Self::NeedsTemplate => "needs_template",
            Self::OutOfScope => "out_of_scope",
        }
    }
}

/// A command in the workspace: its block, and its run of filled slots.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Stored {
    pub block: u32,
    pub template: u16,
    /// One more than a learned reading's, or 0 for a template's match.
    pub confidence: u16,
    pub filled: [u32; 2],
}

impl Stored {
    pub const MATCHED: Self = Self { block: 0, template: 0, confidence: 0, filled: [0; 2] };

    #[cfg(feature = "learned")]
    pub fn learned(block: u32, confidence: u32) -> Self {
        Self { block, confidence: confidence as u16 + 1, ..Self::MATCHED }
    }

    pub fn confidence(&self) -> Option<u16> {
        self.confidence.checked_sub(1).filter(|_| cfg!(feature = "learned"))
    }
}

/// A capture whose places are in the source, and its words among the outcome's texts.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Filled {
    pub capture: Capture,
    pub words: [u32; 2],
}

/// An utterance's verdict and commands. It borrows the workspace, and so lasts until the next.
#[derive(Clone)]
pub struct Outcome<'a> {
    pub(crate) table: Table<'a>,
    pub(crate) scene: &'a dyn Scene,
    pub(crate) text: &'a str,
    pub(crate) reason: Reason,
    pub(crate) unknown: Range<usize>,
    pub(crate) stored: &'a [Stored],
    pub(crate) filled: &'a [Filled],
    pub(crate) texts: &'a [u8],
}

impl<'a> Outcome<'a> {
    /// The utterance.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// What to do.
    pub fn verdict(&self) -> Verdict {
        self.reason.verdict()
    }

    /// Why.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// The commands to carry out, in order. There are none unless the verdict is to act.
    pub fn commands(&self) -> impl Iterator<Item = Command<'a>> + use<'a> {
        self.understood().take(if self.verdict() == Verdict::Act { usize::MAX } else { 0 })
    }

    /// The commands that were understood, whatever the verdict: something to ask about. After a
    /// refusal it has the best learned reading, which must not be carried out.
    pub fn understood(&self) -> impl Iterator<Item = Command<'a>> + use<'a> {
        let Self { table, scene, filled, texts, .. } = *self;
        self.stored.iter().map(move |stored| {
            let [start, end] = stored.filled.map(|it| it as usize);
            Command {
                table,
                scene,
                stored,
                filled: filled.get(start..end).unwrap_or_default(),
                texts,
            }
        })
    }

    /// The bytes of the words that were not understood, if those are the reason to ask.
    pub fn unknown(&self) -> Option<Range<usize>> {
        matches!(self.reason, Reason::UnknownWords | Reason::Conditional)
            .then(|| self.unknown.clone())
    }
}

/// An intent with its slots.
#[derive(Clone, Copy)]
pub struct Command<'a> {
    table: Table<'a>,
    scene: &'a dyn Scene,
    stored: &'a Stored,
    filled: &'a [Filled],
    texts: &'a [u8],
}

/// A slot of a [`Command`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its value.
    pub value: Value<'a>,
    /// Its bytes in the utterance. A fixed slot and one from the context have none.
    pub span: Option<Range<usize>>,
    /// The `metadata` of the list's entry.
    pub metadata: Option<Value<'a>>,
}

impl<'a> Command<'a> {
    fn block(&self) -> Block {
        self.table.block(self.stored.block)
    }

    #[doc(hidden)]
    pub fn template(&self) -> Option<u32> {
        self.confidence().is_none().then_some(self.stored.template.into())
    }

    /// For a learned reading, the probability from 0 to 1 that the utterance is in scope and has
    /// this intent. A template's match has none.
    pub fn confidence(&self) -> Option<Number> {
        self.stored.confidence().map(|it| Number::from_millionths(i64::from(it) * 1000))
    }

    /// The intent's name.
    pub fn intent(&self) -> &'a str {
        self.table.text(self.block().intent)
    }

    /// The `response` of its templates.
    pub fn response(&self) -> Option<&'a str> {
        Some(self.block().response).filter(|&it| it != 0).map(|it| self.table.text(it))
    }

    /// The `metadata` of its templates.
    pub fn metadata(&self) -> Option<Value<'a>> {
        self.table.at(self.block().metadata).value()
    }

    /// The value of one slot.
    pub fn slot(&self, name: &str) -> Option<Value<'a>> {
        self.slots().find(|slot| slot.name == name).map(|slot| slot.value)
    }

    /// Its slots, each once: those that were said, those from the context, and the fixed ones.
    pub fn slots(&self) -> impl Iterator<Item = Slot<'a>> + use<'a> {
        self.distinct(false)
    }

    /// What `{@list}` matched, which is meant for the response and fills no slot.
    pub fn captures(&self) -> impl Iterator<Item = Slot<'a>> + use<'a> {
        self.distinct(true)
    }

    /// Of two slots with one name, the later that was said wins, and else the earlier.
    fn distinct(self, captures: bool) -> impl Iterator<Item = Slot<'a>> + use<'a> {
        let all = move || (0..).map_while(move |index| self.candidate(index, captures));
        all().enumerate().filter_map(move |(index, slot)| {
            let slot = slot?;
            let mut rivals = all().enumerate().filter_map(|(place, it)| Some((place, it?)));
            let is_hidden = rivals.any(|(place, rival)| {
                let wins = if slot.span.is_some() {
                    place > index && rival.span.is_some()
                } else {
                    place < index
                };
                wins && rival.name == slot.name
            });
            (!is_hidden).then_some(slot)
        })
    }

    /// Counts through all that may be a slot. The outer option ends the count.
    #[inline(never)]
    fn candidate(&self, index: usize, captures: bool) -> Option<Option<Slot<'a>>> {
        let Some(index) = index.checked_sub(self.filled.len()) else {
            return Some(self.said(&self.filled[index], captures));
        };
        let (table, block) = (self.table, Some(self.block()).filter(|_| !captures)?);
        let unsaid = |name, value| Slot { name, value, span: None, metadata: None };
        let conditions = table.conditions(block.required);
        if let Some(condition) = conditions.clone().nth(index) {
            let entries = self.filled.iter().rev().map(|it| it.capture.entry);
            let mut sources = entries.filter(|&it| it > Capture::NUMBER).map(Some).chain([None]);
            let value = sources.find_map(|it| context_of(table, self.scene, it, condition.key));
            let value = value.filter(|_| condition.slot != 0);
            return Some(value.map(|value| unsaid(table.text(condition.slot), value)));
        }
        let (name, value) = table.at(block.slots).pairs().nth(index - conditions.count())?;
        Some(Some(unsaid(name, value)))
    }

    fn said(&self, filled: &Filled, captures: bool) -> Option<Slot<'a>> {
        let Filled { capture, words: [from, to] } = *filled;
        let slot = self.table.slot(capture.slot);
        let (value, metadata) = match capture.entry {
            Capture::WILDCARD => (None, None),
            Capture::NUMBER => {
                (Some(Value::Number(Number::from_millionths(capture.millionths))), None)
            }
            IN_SCENE.. => {
                let (entry, _) = self.scene.entry(capture.entry - IN_SCENE)?;
                (entry.value, entry.metadata)
            }
            node => {
                let entry = self.table.list_value(node);
                (self.table.at(entry.out).value(), self.table.at(entry.metadata).value())
            }
        };
        let words = Value::Text(utf8(self.texts.get(from as usize..to as usize)?));
        (captures == (slot.flags & node::CAPTURE != 0)).then(|| Slot {
            name: self.table.text(slot.name),
            value: value.filter(|_| !captures).unwrap_or(words),
            span: Some(capture.start.into()..capture.end.into()),
            metadata,
        })
    }
}
