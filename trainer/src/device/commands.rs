//! A board that turns utterances into commands.

use anyhow::{Context, Result, anyhow, bail, ensure};
use sprig_firmware::protocol::{Command, Cost, Event, Failure, GrammarStatus};

use super::{Connection, Message};
use crate::Home;

/// The most bytes that a request needs besides its utterance and its lists.
const REQUEST_OVERHEAD: usize = 16;

/// A board that has answered a greeting, and has a file of commands.
pub struct Listener {
    connection: Connection,
    pub grammar: GrammarStatus,
    pub bound: u16,
    /// The most bytes of an utterance and its lists.
    room: usize,
    /// Of each utterance so far.
    pub costs: Vec<Cost>,
}

impl Listener {
    /// Without a `bound`, the board's largest holds.
    pub fn new(mut connection: Connection, bound: Option<u16>) -> Result<Self> {
        let room =
            (connection.greet()?.status()?.request_bytes as usize).saturating_sub(REQUEST_OVERHEAD);
        let replies =
            connection.ask(Command::Grammar, &[]).map_err(|error| match error.downcast_ref() {
                Some(Failure::Malformed) => {
                    anyhow!("the firmware gives no commands: build it with `commands`")
                }
                _ => error,
            })?;
        let grammar = match replies.last().context("the board sent no reply")?.event()? {
            Event::Grammar(Ok(grammar)) => grammar,
            Event::Grammar(Err(problem)) => {
                bail!("the board has no commands: {}", problem.escape_debug())
            }
            other => bail!("the board answered a request for its commands with {other:?}"),
        };
        let (largest, bound) = (grammar.bound, bound.unwrap_or(grammar.bound.max(1)));
        ensure!(
            bound <= largest,
            "the board cannot take {bound} words with these commands, but {largest}: lower \
             --max-words, or build them with a smaller parser or none"
        );
        Ok(Self { connection, grammar, bound, room, costs: Vec::new() })
    }

    /// Fails unless the board has this very file.
    pub fn check_file(&self, file: &[u8]) -> Result<()> {
        let GrammarStatus { bytes, checksum, .. } = self.grammar;
        ensure!(
            file.get(..bytes as usize).is_some_and(|file| file.ends_with(&checksum.to_le_bytes())),
            "the board has other commands ({bytes} bytes, checksum {checksum:08x}): write these to \
             its flash, or give --commands without --model"
        );
        Ok(())
    }

    /// Adds the board's line of JSON to `line`.
    pub fn understand(&mut self, text: &str, home: &Home, line: &mut String) -> Result<()> {
        let (scene, room) = (home.packed(), self.room);
        let bytes = text.len() + scene.len();
        ensure!(
            bytes <= room,
            "the utterance and its lists have {bytes} bytes, and the board takes {room}: shorten them"
        );
        for reply in
            self.connection.ask(Command::Understand { bound: self.bound, text, scene }, &[])?
        {
            match reply.event()? {
                Event::Json(piece) => line.push_str(piece),
                Event::Understood(cost) => self.costs.push(cost),
                Event::Failed(failure) => bail!(failure),
                other => bail!("the board answered an utterance with {other:?}"),
            }
        }
        Ok(())
    }

    /// Asks the board for its status as it is now.
    pub fn greet(&mut self) -> Result<Message> {
        self.connection.greet()
    }
}
