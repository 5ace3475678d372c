//! A board as the engine behind `parse`'s input and output.

use anyhow::{Context, Result, bail, ensure};
use sprig_core::text::{Class, class};
use sprig_core::{Model, ParseError};
use sprig_firmware::protocol::{
    self, Command, Cost, Event, Input, ModelStatus, Probability, Token,
};

use super::{Connection, Message};
use crate::parse::{Answers, Engine, Given, Request, Tags, Word};

/// The most bytes that a request needs besides its text or tokens.
const REQUEST_OVERHEAD: usize = 16;

/// A board that has answered a greeting, and has a model.
pub struct Device {
    connection: Connection,
    greeting: Message,
    tags: Tags,
    bound: u16,
    confidence: bool,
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

/// The board's answer for one sentence.
struct Sentence<'a> {
    /// The byte of the request's text at which it ends.
    end: usize,
    outcome: Result<(Vec<protocol::Word<'a>>, Cost, Option<Probability>), ParseError>,
}

impl Device {
    /// Greets the board. With no `bound` on a sentence's words, it takes the board's largest.
    pub fn new(mut connection: Connection, bound: Option<u16>, confidence: bool) -> Result<Self> {
        let greeting = connection.greet()?;
        let model = model_status(&greeting)?;
        let tags = if model.reads_tags { Tags::Given } else { Tags::Predicted }(model.tag_column);
        let largest = if confidence { model.bound_with_confidence } else { model.bound };
        let bound = bound.unwrap_or(largest.max(1));
        let room = (greeting.status()?.request_bytes as usize).saturating_sub(REQUEST_OVERHEAD);
        ensure!(room >= 256, "the board takes requests of only {room} bytes: enlarge its buffer");

        // An empty text tries the bound before any input is read.
        let input = Input::Text { text: "", continues: false };
        sentences(&connection.ask(Command::Parse { bound: Some(bound), confidence, input })?)
            .with_context(|| {
                format!("the board cannot take {bound} words with this model, but {largest}")
            })?;
        Ok(Self {
            connection,
            greeting,
            tags,
            bound,
            confidence,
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

    fn ask(&mut self, input: Input) -> Result<Vec<Message>> {
        let replies = self.connection.ask(Command::Parse {
            bound: Some(self.bound),
            confidence: self.confidence,
            input,
        });
        self.is_answering = replies.is_ok();
        replies
    }

    /// Sends text in windows that each fit a request.
    fn parse_text(&mut self, text: &str, answers: &mut Answers) -> Result<()> {
        let is_space = |character| class(character) == Class::Space;
        let (mut rest, mut inside_refused) = (text, false);
        loop {
            rest = rest.trim_start_matches(is_space);
            if rest.is_empty() {
                return Ok(());
            }
            let offset = text.len() - rest.len();
            let window = &rest[..rest.floor_char_boundary(self.room)];
            let continues = window.len() < rest.len();
            let mut replies = self.ask(Input::Text { text: window, continues })?;
            let (mut found, mut resume) = sentences(&replies)?;
            if resume == 0 {
                // The board saw too little after the first sentence to be sure of its end.
                replies = self.ask(Input::Text { text: window, continues: false })?;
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

    /// Parses one sentence. `bytes` is the size of its `input`, and `text` what its spans refer to.
    fn parse_one(
        &mut self,
        input: Input,
        bytes: usize,
        text: &str,
        answers: &mut Answers,
    ) -> Result<()> {
        if bytes > self.room {
            answers.refuse(0, self.too_large(&format!("the sentence has {bytes}")));
            return Ok(());
        }
        let replies = self.ask(input)?;
        let (found, _) = sentences(&replies)?;
        found.into_iter().try_for_each(|sentence| self.add(sentence, text, 0, 0, answers))
    }

    fn parse_tokens(&mut self, given: &[Given], answers: &mut Answers) -> Result<()> {
        if given.iter().any(|word| word.head.is_some() || word.relation.is_some()) {
            answers.refuse(0, "the firmware takes no constraints: use `trainer parse --keep`");
            return Ok(());
        }
        let mut bytes = Vec::new();
        for &Given { form, tag, .. } in given {
            bytes = postcard::to_extend(&Token { form, tag }, bytes)?;
        }
        let text = given.iter().map(|word| word.form).collect::<Vec<_>>().join(" ");
        self.parse_one(Input::Tokens(&bytes), bytes.len(), &text, answers)?;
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
        for word in &words {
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

    fn parse(&mut self, request: Request<'_>, answers: &mut Answers) -> Result<()> {
        match request {
            Request::Text(text) => self.parse_text(text, answers),
            Request::Sentence(text) => {
                self.parse_one(Input::Sentence(text), text.len(), text, answers)
            }
            Request::Tokens(given) => self.parse_tokens(given, answers),
        }
    }
}

fn model_status(greeting: &Message) -> Result<ModelStatus<'_>> {
    greeting.status()?.model.or_else(|problem| bail!("the board has no usable model: {problem}"))
}

/// Gathers a request's replies into sentences, and the byte at which to resume.
fn sentences(replies: &[Message]) -> Result<(Vec<Sentence<'_>>, usize)> {
    let (mut sentences, mut words) = (Vec::new(), Vec::<protocol::Word>::new());
    for reply in replies {
        match reply.event()? {
            Event::Word(word) => words.push(word),
            Event::Tree { cost, confidence } => sentences.push(Sentence {
                end: words.last().map_or(0, |word| word.span.1 as usize),
                outcome: Ok((std::mem::take(&mut words), cost, confidence)),
            }),
            Event::Refused { error, end } => {
                sentences.push(Sentence { end: end as usize, outcome: Err(error) });
            }
            Event::Done { resume } => return Ok((sentences, resume as usize)),
            Event::Failed(failure) => bail!(failure),
            Event::Status(_) => break,
        }
    }
    bail!("the board did not answer with trees")
}
