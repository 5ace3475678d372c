//! Requests and their replies over a line that may damage them.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use sprig_firmware::{
    frame::{self, FrameError, Receiver},
    protocol::{self, Command, Event, Extra, Failure, Reply, Request, Status, UNASKED, WithExtras},
};

use super::Line;

/// How often a request is sent before the line counts as broken.
const ATTEMPTS: usize = 4;

/// The silence after which a greeting, or a request that met damage, is sent again.
const PATIENCE: Duration = Duration::from_secs(1);

/// More than any reply needs.
const REPLY_BYTES: usize = 1 << 16;

/// The bytes of a reply, which its event borrows.
pub struct Message(Vec<u8>);

impl Message {
    fn reply(&self) -> Result<Reply<'_>> {
        postcard::from_bytes(&self.0).context("the board's reply is not of this protocol")
    }

    pub fn event(&self) -> Result<Event<'_>> {
        Ok(self.reply()?.event)
    }

    pub fn status(&self) -> Result<Status<'_>> {
        match self.event()? {
            Event::Status(status) => Ok(status),
            other => bail!("the board answered a greeting with {other:?}"),
        }
    }
}

/// A board at the end of a line. One request is under way at a time.
pub struct Connection {
    line: Box<dyn Line>,
    unread: VecDeque<u8>,
    receiver: Receiver<Vec<u8>>,
    number: u16,
    /// The checksum of the model that the board had when it was greeted.
    model: Option<u32>,
    timeout: Duration,
}

impl Connection {
    /// `timeout` is the longest wait for the next reply.
    pub fn new(line: Box<dyn Line>, timeout: Duration) -> Self {
        let receiver = Receiver::new(vec![0; REPLY_BYTES]);
        Self { line, unread: VecDeque::new(), receiver, model: None, number: UNASKED, timeout }
    }

    /// Asks for the board's status until it answers: it may be booting, or busy for an earlier host.
    pub fn greet(&mut self) -> Result<Message> {
        let deadline = Instant::now() + self.timeout;
        let request = self.next_request(Command::Hello);
        while Instant::now() < deadline {
            self.send(request, &[])?;
            let again = deadline.min(Instant::now() + PATIENCE);
            while let Some(frame) = self.receive(again)? {
                let Ok(message) = frame else { continue };
                let Some(version) = protocol::version_of(&message.0) else { continue };
                ensure!(
                    version == protocol::VERSION,
                    "the board speaks protocol {version}, and this program speaks {}: \
                     build both from one release",
                    protocol::VERSION
                );
                match message.reply()?.request {
                    // The banner: whatever was sent before it is lost.
                    UNASKED => break,
                    number if number == request.number => {
                        self.model = message.status()?.model.ok().map(|model| model.checksum);
                        return Ok(message);
                    }
                    _ => {}
                }
            }
        }
        bail!(
            "no answer from the board in {:?}: check that it runs Sprig's firmware, \
             the wiring and --baud, or raise --timeout",
            self.timeout
        )
    }

    /// Gives all replies to a command, and sends it again if either side gets a damaged frame, or
    /// the board is reset. A command or an extra that it does not know is [`Failure::Malformed`].
    pub fn ask(&mut self, command: Command, extras: &[Extra]) -> Result<Vec<Message>> {
        for _ in 0..ATTEMPTS {
            if let Some(replies) = self.attempt(command, extras)? {
                return Ok(replies);
            }
        }
        bail!(
            "noise or a reset damaged {ATTEMPTS} attempts in a row: check the wiring, the power and --baud"
        )
    }

    fn attempt(&mut self, command: Command, extras: &[Extra]) -> Result<Option<Vec<Message>>> {
        let request = self.next_request(command);
        self.send(request, extras)?;
        let (mut replies, mut whole) = (Vec::new(), true);
        // Damage may have been mere noise between frames, so the board gets a moment to go on.
        let (mut heard, mut damage) = (Instant::now(), None);
        while let Some(frame) =
            self.receive(damage.map_or(heard + self.timeout, |time| time + PATIENCE))?
        {
            let Ok(message) = frame else {
                damage.get_or_insert_with(Instant::now);
                continue;
            };
            let reply = message.reply()?;
            match (reply.request, reply.event) {
                (UNASKED, Event::Status(banner)) => {
                    let model = banner.model.ok().map(|model| model.checksum);
                    ensure!(model == self.model, "the board was reset, and now has another model");
                    return Ok(None);
                }
                (UNASKED, Event::Failed(Failure::Malformed)) => bail!(Failure::Malformed),
                (UNASKED, _) => _ = damage.get_or_insert_with(Instant::now),
                (number, event) if number == request.number => {
                    (heard, damage) = (Instant::now(), None);
                    whole &= reply.index as usize == replies.len();
                    let last = event.is_last();
                    replies.push(message);
                    if last {
                        return Ok(whole.then_some(replies));
                    }
                }
                // The board is still answering an earlier attempt.
                _ => {}
            }
        }
        ensure!(
            damage.is_some() || self.receiver.is_inside_frame(),
            "the board was silent for {:?}: if the model is slow, raise --timeout",
            self.timeout
        );
        Ok(None)
    }

    fn next_request<'a>(&mut self, command: Command<'a>) -> Request<'a> {
        self.number = self.number.checked_add(1).unwrap_or(UNASKED + 1);
        Request { number: self.number, command }
    }

    fn send(&mut self, request: Request, extras: &[Extra]) -> Result<()> {
        let mut wire = Vec::new();
        frame::send(&WithExtras(request, extras), &mut |byte| wire.push(byte));
        self.line.send(&wire)
    }

    /// Gives the next frame, or `None` at the deadline.
    fn receive(&mut self, deadline: Instant) -> Result<Option<Result<Message, FrameError>>> {
        loop {
            while let Some(byte) = self.unread.pop_front() {
                if let Some(frame) = self.receiver.push(byte) {
                    return Ok(Some(frame.map(|bytes| Message(bytes.to_vec()))));
                }
            }
            let Some(wait) = deadline.checked_duration_since(Instant::now()) else {
                return Ok(None);
            };
            self.unread = self.line.receive(wait)?.into();
        }
    }
}
