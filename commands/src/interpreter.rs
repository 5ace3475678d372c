//! A grammar and a workspace, which together turn utterances into commands.

use core::ops::ControlFlow;

use sprig_core::Model;

use crate::matcher::{Budget, Hook, Matcher};
use crate::plan::Plan;
use crate::table::Table;
use crate::text::{Buffer, Utterance};
use crate::workspace::{Sizes, aligned, take};
use crate::{Error, Grammar, MAX_WORDS, Outcome, Scene};

/// Understands one utterance at a time, in memory that the caller owns. It costs little to make.
pub struct Interpreter<'a> {
    table: Table<'a>,
    model: Option<&'a Model<'a>>,
    sizes: Sizes,
    workspace: &'a mut [u8],
    hook: Option<Hook<'a>>,
}

impl<'a> Interpreter<'a> {
    /// Makes an interpreter for utterances of up to `max_words` words.
    ///
    /// `workspace` needs [`Grammar::workspace_size`] bytes, and may hold anything.
    pub fn new(
        grammar: &'a Grammar<'a>,
        workspace: &'a mut [u8],
        max_words: usize,
    ) -> Result<Self, Error> {
        Self::of_parts(grammar.table, grammar.model(), workspace, max_words)
    }

    #[doc(hidden)]
    pub fn workspace_size_of_parts(table: Table, model: Option<&Model>, max_words: usize) -> usize {
        Sizes::new(table, model, max_words).total()
    }

    /// For a program that has opened the file's parser itself.
    #[doc(hidden)]
    pub fn of_parts(
        table: Table<'a>,
        model: Option<&'a Model<'a>>,
        workspace: &'a mut [u8],
        max_words: usize,
    ) -> Result<Self, Error> {
        if !(1..=MAX_WORDS).contains(&max_words) {
            return Err(Error::Bound);
        }
        let sizes = Sizes::new(table, model, max_words);
        let (needed, found) = (sizes.total(), workspace.len());
        if found < needed {
            return Err(Error::WorkspaceTooSmall { needed, found });
        }
        Ok(Self { table, model, sizes, workspace: aligned(workspace), hook: None })
    }

    /// Sets a function that is called between short steps of work, to feed a watchdog. When it
    /// breaks, the utterance is refused as [`Cancelled`](crate::Reason::Cancelled).
    pub fn set_hook(&mut self, hook: &'a mut dyn FnMut() -> ControlFlow<()>) {
        self.hook = Some(hook);
    }

    /// Finds the utterance's commands, with the lists and the context of the `scene`.
    pub fn understand<'o>(&'o mut self, utterance: &'o str, scene: &'o dyn Scene) -> Outcome<'o> {
        self.plan(utterance, scene).outcome()
    }

    /// Reads an example for the trainer.
    #[cfg(feature = "learned")]
    #[doc(hidden)]
    pub fn study(
        &mut self,
        example: &str,
        scene: &dyn Scene,
        study: crate::Study,
    ) -> Result<(), crate::Reason> {
        let learned = crate::learned::Learned::of(self.table).ok_or(crate::Reason::NoMatch)?;
        self.plan(example, scene).study(learned, study)
    }

    #[inline(always)]
    fn plan<'o>(&'o mut self, utterance: &'o str, scene: &'o dyn Scene) -> Plan<'o> {
        let Self { table, model, sizes, .. } = *self;
        let free = &mut &mut *self.workspace;
        let (items, steps) = (take(free, sizes.items()), take(free, sizes.clauses));
        let (text, words) = (take(free, sizes.bytes), take(free, sizes.words));
        let hook = self.hook.as_mut().map(|hook| &mut **hook as Hook);
        let matcher = Matcher {
            table,
            scene,
            sizes,
            utterance: Utterance::new(table, utterance, text, words),
            budget: Budget { hook, steps: 0, next_poll: 0 },
            text: Buffer::new(take(free, sizes.bytes)),
            placed: take(free, sizes.words),
            placed_count: 0,
            captures: take(free, sizes.captures),
            #[cfg(feature = "learned")]
            tokens: {
                let tokens = take(free, sizes.tokens);
                bytemuck::fill_zeroes(tokens);
                tokens
            },
            scratch: core::mem::take(free),
        };
        Plan::new(matcher, model, items, steps)
    }
}
