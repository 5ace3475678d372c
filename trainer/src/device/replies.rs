//! A request's replies, gathered into sentences.

use anyhow::{Context, Result, bail};
use sprig_core::{Column, Columns, ParseError};
use sprig_firmware::protocol::{Cost, Event, Probability, Word};

use super::Message;

/// A word, and its value in each column.
pub type Labelled<'a> = (Word<'a>, [Option<String>; Column::COUNT]);

/// The board's answer for one sentence.
pub struct Sentence<'a> {
    /// The byte of the request's text at which it ends.
    pub end: usize,
    pub outcome: Result<(Vec<Labelled<'a>>, Cost, Option<Probability>), ParseError>,
}

/// The sentences, and the byte at which to resume.
pub fn sentences(replies: &[Message]) -> Result<(Vec<Sentence<'_>>, usize)> {
    let (mut sentences, mut words) = (Vec::new(), Vec::<Labelled>::new());
    for reply in replies {
        match reply.event()? {
            Event::Word(word) => words.push((word, Default::default())),
            Event::Label { column, text } => {
                let (_, labels) = words.last_mut().context("the board sent a label for no word")?;
                for column in Columns::from_bits(column).iter() {
                    labels[column as usize].get_or_insert_default().push_str(text);
                }
            }
            Event::Tree { cost, confidence } => sentences.push(Sentence {
                end: words.last().map_or(0, |(word, _)| word.span.1 as usize),
                outcome: Ok((std::mem::take(&mut words), cost, confidence)),
            }),
            Event::Refused { error, end } => {
                sentences.push(Sentence { end: end as usize, outcome: Err(error) });
            }
            Event::Done { resume } => return Ok((sentences, resume as usize)),
            Event::Failed(failure) => bail!(failure),
            _ => break,
        }
    }
    bail!("the board did not answer with trees")
}
