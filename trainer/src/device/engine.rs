//! A board as the engine behind `parse`'s input and output.

use anyhow::{Context, Result, bail, ensure};
use sprig_core::text::{Class, class};
use sprig_core::{Columns, Model};
use sprig_firmware::protocol::{
    self, Command, Constraint, Cost, Event, Extra, Failure, Input, ModelStatus, Probability,
    Target, Token,
};

use super::replies::{Sentence, sentences};
use super::{Connection, Message};
use crate::parse::{Answers, Engine, Given, Labels, Request, Tags, Word};

/// The most bytes that a request needs besides its text or tokens, and its extras.
const REQUEST_OVERHEAD: usize = 16;

/// What to ask of a board.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wishes {
    /// The most words in a sentence. Without it, the board's largest bound holds.
    pub bound: Option<u16>,
    pub confidence: bool,
    /// The board gives those of them that it has.
    pub columns: Columns,
    /// Whether a sentence of running text is cut at the bound, where it would be refused.
    pub cuts: bool,
}

/// A board that has answered a greeting, and has a model.
pub struct Device {
    connection: Connection,
    greeting: Message,
    tags: Tags,
    bound: u16,
    confidence: bool,
    columns: Columns,
    /// What every request ends in.
    extras: Vec<Extra<'static>>,
    /// The most bytes of text or tokens in a request.
    room: usize,
    work: Work,
    is_answering: bool,
}

/// What the board has done so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    pub sentences: u64,
    pub words: u64,
    pub cost: Cost,
}

impl Device {
    /// Greets the board, and learns which of the wishes it can meet.
    pub fn new(mut connection: Connection, wishes: Wishes) -> Result<Self> {
        let greeting = connection.greet()?;
        let (model, confidence) = (model_status(&greeting)?, wishes.confidence);
        let tags = if model.reads_tags { Tags::Given } else { Tags::Predicted }(model.tag_column);
        let plain = if confidence { model.bound_with_confidence } else { model.bound };
        let (columns, largest) = offer(&mut connection, wishes)?.unwrap_or((Columns::NONE, plain));
        let bound = wishes.bound.unwrap_or(largest.max(1));
        let mut extras = Vec::from_iter(wishes.cuts.then_some(Extra::Cut));
        extras.extend((!columns.is_empty()).then_some(Extra::Columns(columns.bits())));
        let overhead = REQUEST_OVERHEAD + end_to_end(&extras)?.len();
        let room = (greeting.status()?.request_bytes as usize).saturating_sub(overhead);
        ensure!(room >= 256, "the board takes requests of only {room} bytes: enlarge its buffer");

        // An empty text tries the bound before any input is read.
        let input = Input::Text { text: "", continues: false };
        let replies =
            connection.ask(Command::Parse { bound: Some(bound), confidence, input }, &extras)?;
        sentences(&replies).with_context(|| {
            let with = if columns.is_empty() { "" } else { " and its columns" };
            format!("the board cannot take {bound} words with this model{with}, but {largest}")
        })?;
        Ok(Self {
            connection,
            greeting,
            tags,
            bound,
            confidence,
            columns,
            extras,
            room,
            work: Work::default(),
            is_answering: true,
        })
    }

    /// Fails unless the board has this very model.
    pub fn check_model(&self, model: &Model) -> Result<()> {
        let found = model_status(&self.greeting)?;
        let wanted = ModelStatus::new(model, found.bound, found.bound_with_confidence);
        let describe = |model: ModelStatus| {
            format!("{:?} ({} bytes, checksum {:08x})", model.name, model.bytes, model.checksum)
        };
        ensure!(
            found == wanted,
            "the board has the model {}, and not {}: write that to its flash, or leave out --model",
            describe(found),
            describe(wanted)
        );
        Ok(())
    }

    /// Asks the board for its status as it is now.
    pub fn status(&mut self) -> Result<protocol::Status<'_>> {
        self.greeting = self.connection.greet()?;
        self.greeting.status()
    }

    /// Whether the last request got its replies.
    pub fn is_answering(&self) -> bool {
        self.is_answering
    }

    pub fn bound(&self) -> u16 {
        self.bound
    }

    pub fn work(&self) -> Work {
        self.work
    }

    /// The columns that the board gives.
    pub fn columns(&self) -> Columns {
        self.columns
    }

    fn ask(&mut self, input: Input, constraints: &[Extra]) -> Result<Vec<Message>> {
        let command =
            Command::Parse { bound: Some(self.bound), confidence: self.confidence, input };
        let replies = self.connection.ask(command, &[&self.extras, constraints].concat());
        self.is_answering = replies.as_ref().err().is_none_or(|error| error.is::<Failure>());
        replies
    }

    /// Sends text in windows that each fit a request.
    fn parse_text(&mut self, text: &str, answers: &mut Answers) -> Result<()> {
        let (mut rest, mut inside_refused) = (text, false);
        loop {
            rest = with_least_gap(rest);
            if rest.is_empty() {
                return Ok(());
            }
            let offset = text.len() - rest.len();
            let window = &rest[..rest.floor_char_boundary(self.room)];
            let continues = window.len() < rest.len();
            let mut replies = self.ask(Input::Text { text: window, continues }, &[])?;
            let (mut found, mut resume) = sentences(&replies)?;
            if resume == 0 {
                // The board saw too little after the first sentence to be sure of its end.
                replies = self.ask(Input::Text { text: window, continues: false }, &[])?;
                found = sentences(&replies)?.0;
                found.truncate(1);
                let middle = window.floor_char_boundary(window.len() / 2);
                resume = found.first().map_or(middle, |first| first.end.min(middle));
                // An early end has a very long token or gap after it. A late one is the window's.
                if resume == middle {
                    if !std::mem::replace(&mut inside_refused, true) {
                        answers.refuse(offset, self.too_large("the sentence has too many"));
                    }
                    rest = &rest[middle..];
                    continue;
                }
            }
            let mut start = offset;
            for sentence in found {
                let end = offset + sentence.end;
                if !std::mem::take(&mut inside_refused) {
                    self.add(sentence, window, offset, start, answers)?;
                }
                start = end;
            }
            rest = rest.get(resume..).filter(|_| resume > 0).context(OUTSIDE)?;
        }
    }

    /// Parses one sentence. `bytes` is the size of its request, and `text` what its spans refer to.
    fn parse_one(
        &mut self,
        (input, constraints): (Input, &[Extra]),
        bytes: usize,
        text: &str,
        answers: &mut Answers,
    ) -> Result<()> {
        if bytes > self.room {
            answers.refuse(0, self.too_large(&format!("the sentence has {bytes}")));
            return Ok(());
        }
        let replies = self.ask(input, constraints)?;
        let (found, _) = sentences(&replies)?;
        found.into_iter().try_for_each(|sentence| self.add(sentence, text, 0, 0, answers))
    }

    fn parse_tokens(&mut self, given: &[Given], answers: &mut Answers) -> Result<()> {
        let tokens =
            Vec::from_iter(given.iter().map(|&Given { form, tag, .. }| Token { form, tag }));
        let (tokens, constraints) = (end_to_end(&tokens)?, end_to_end(&constraints(given))?);
        let constraints =
            Vec::from_iter((!constraints.is_empty()).then_some(Extra::Constraints(&constraints)));
        let bytes = tokens.len() + end_to_end(&constraints)?.len();
        let text = given.iter().map(|word| word.form).collect::<Vec<_>>().join(" ");
        if let Err(error) =
            self.parse_one((Input::Tokens(&tokens), &constraints), bytes, &text, answers)
        {
            // A board that takes no constraints still parses the sentences that have none.
            match error.downcast_ref() {
                Some(Failure::Malformed | Failure::Constraints { .. })
                    if !constraints.is_empty() =>
                {
                    answers.refuse(0, error);
                }
                _ => return Err(error),
            }
        }
        // A tree keeps each given tag that the model has.
        let words = answers.words().zip(given);
        let lacking = words.filter_map(|(word, given)| given.tag.filter(|&tag| tag != word.tag));
        for tag in lacking.collect::<Vec<_>>() {
            answers.warn_of_unknown_tag(tag);
        }
        Ok(())
    }

    fn too_large(&self, sentence_has: &str) -> String {
        format!("{sentence_has} bytes, and the board takes {}: split it", self.room)
    }

    /// Adds a sentence of `window`. That lies at `offset` in the text, and the sentence at `start`.
    fn add(
        &mut self,
        sentence: Sentence,
        window: &str,
        offset: usize,
        start: usize,
        answers: &mut Answers,
    ) -> Result<()> {
        let (words, cost, confidence) = match sentence.outcome {
            Ok(tree) => tree,
            Err(error) => {
                answers.refuse(start, error);
                return Ok(());
            }
        };
        for (word, labels) in &words {
            let (start, end) = (word.span.0 as usize, word.span.1 as usize);
            ensure!(usize::from(word.head) <= words.len(), "the board sent a head past its tree");
            answers.push(Word {
                form: word.form.or(window.get(start..end)).context(OUTSIDE)?,
                span: offset + start..offset + end,
                continues_token: word.continues_token,
                tag: word.tag,
                head: word.head.into(),
                relation: word.relation,
                confidence: word.confidence.map(Probability::get),
                columns: Labels::from_fn(|column| labels[column as usize].as_deref()),
            });
        }
        answers.end_sentence(confidence.map(Probability::get));
        let work = &mut self.work;
        work.sentences += 1;
        work.words += words.len() as u64;
        work.cost.ticks = work.cost.ticks.saturating_add(cost.ticks);
        work.cost.longest_step = work.cost.longest_step.max(cost.longest_step);
        Ok(())
    }
}

const OUTSIDE: &str = "the board's answer does not lie in the text";

impl Engine for &mut Device {
    fn tags(&self) -> Tags {
        self.tags
    }

    fn columns(&self) -> Columns {
        self.columns
    }

    fn parse(&mut self, request: Request<'_>, answers: &mut Answers) -> Result<()> {
        match request {
            Request::Text(text) => self.parse_text(text, answers),
            Request::Sentence(text) => {
                self.parse_one((Input::Sentence(text), &[]), text.len(), text, answers)
            }
            Request::Tokens(given) => self.parse_tokens(given, answers),
        }
    }
}

fn model_status(greeting: &Message) -> Result<ModelStatus<'_>> {
    greeting.status()?.model.or_else(|problem| bail!("the board has no usable model: {problem}"))
}

/// The wanted columns that the board has, and its largest bound with them. The first release's
/// firmware makes no offer.
fn offer(connection: &mut Connection, wishes: Wishes) -> Result<Option<(Columns, u16)>> {
    let command = Command::Offer { columns: wishes.columns.bits(), confidence: wishes.confidence };
    let replies = match connection.ask(command, &[]) {
        Err(error) if error.downcast_ref() == Some(&Failure::Malformed) => {
            ensure!(
                !wishes.cuts,
                "the firmware cannot cut a sentence: update it, or leave out --cut"
            );
            return Ok(None);
        }
        replies => replies?,
    };
    match replies.first().map(Message::event).transpose()? {
        Some(Event::Offer { columns, bound }) => Ok(Some((Columns::from_bits(columns), bound))),
        other => bail!("the board answered a request for its offer with {other:?}"),
    }
}

fn constraints<'a>(given: &[Given<'a>]) -> Vec<Constraint<'a>> {
    let targets = |word: &Given<'a>| {
        // No sentence has so many words, so the board refuses a head that is larger still.
        let head = word.head.map(|head| Target::Head(head.try_into().unwrap_or(u16::MAX)));
        head.into_iter().chain(word.relation.map(Target::Relation))
    };
    let numbered = (1..=u16::MAX).zip(given);
    numbered
        .flat_map(|(word, given)| {
            targets(given).map(move |target| Constraint { word, holds: true, target })
        })
        .collect()
}

fn end_to_end(values: &[impl serde::Serialize]) -> Result<Vec<u8>> {
    Ok(values.iter().try_fold(Vec::new(), |bytes, value| postcard::to_extend(value, bytes))?)
}

/// Shortens the white space at the start, which may be longer than a request. The tokenizer only
/// asks whether a sentence starts a line, and reads no gap as it reads one with a line break.
fn with_least_gap(text: &str) -> &str {
    const BREAKS: [char; 7] = ['\n', '\x0b', '\x0c', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
    let words = text.trim_start_matches(|character| class(character) == Class::Space);
    let gap = &text[..text.len() - words.len()];
    match gap.char_indices().next_back() {
        Some((last, _)) if !words.is_empty() && !gap.contains(BREAKS) => &text[last..],
        _ => words,
    }
}
