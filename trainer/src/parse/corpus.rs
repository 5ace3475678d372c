//! The threaded parser, for programs.

use std::num::NonZeroUsize;
use std::thread;

use anyhow::Result;
use sprig_core::{Columns, Model};

use super::engine::{Answers, Engine, Parsed, Request};
use super::passage::BATCH;
use super::{Host, pipeline, worker};

/// Parses any number of texts on several threads, in order and in bounded memory.
///
/// ```
/// use sprig_core::Model;
/// use sprig_trainer::CorpusParser;
///
/// let model = Model::open(sprig_models::EN)?;
/// let mut roots = Vec::new();
/// CorpusParser::new(&model).parse(["She left. He stayed.", "Birds sing."], |text, sentences| {
///     for word in sentences.iter().flat_map(|sentence| &sentence.words) {
///         if word.head == 0 {
///             roots.push(text[word.span.clone()].to_owned());
///         }
///     }
///     Ok(())
/// })?;
/// assert_eq!(roots, ["left", "stayed", "sing"]);
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct CorpusParser<'a> {
    model: &'a Model<'a>,
    threads: NonZeroUsize,
    confidence: bool,
    columns: Columns,
}

impl<'a> CorpusParser<'a> {
    /// A parser with a thread for each core, which gives every column that the model has.
    pub fn new(model: &'a Model<'a>) -> Self {
        let threads = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        Self { model, threads, confidence: false, columns: Columns::ALL }
    }

    /// Sets the number of threads, which never changes a tree.
    #[must_use]
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads, ..self }
    }

    /// Gives words and sentences their confidence.
    #[must_use]
    pub fn with_confidence(self) -> Self {
        Self { confidence: true, ..self }
    }

    /// Gives only these columns, which saves the others' time.
    #[must_use]
    pub fn with_columns(self, columns: Columns) -> Self {
        Self { columns, ..self }
    }

    /// Calls `each` with every text and its sentences, until it fails.
    ///
    /// One thread parses a whole text, so give a book as its paragraphs.
    pub fn parse<Text: AsRef<str> + Send>(
        &self,
        texts: impl IntoIterator<Item = Text, IntoIter: Send>,
        mut each: impl FnMut(&Text, &[Parsed]) -> Result<()> + Send,
    ) -> Result<()> {
        let host = Host::new(self.model, None)?.with_confidence(self.confidence)?;
        let host = host.with_columns(self.columns);
        worker::check_untagged(host.tags())?;
        let mut texts = texts.into_iter().fuse();
        let batches = std::iter::from_fn(|| {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while bytes < BATCH
                && let Some(text) = texts.next()
            {
                bytes += text.as_ref().len() + 1;
                batch.push(text);
            }
            (!batch.is_empty()).then_some(batch)
        });
        let worker = |mut host: Host<'a>| {
            move |batch: Vec<Text>| -> Result<Vec<_>> {
                let parse = |text: Text| {
                    let mut answers = Answers::default();
                    host.parse(Request::Text(text.as_ref()), &mut answers).map(|()| (text, answers))
                };
                batch.into_iter().map(parse).collect()
            }
        };
        let workers = vec![host; self.threads.get()].into_iter().map(worker).collect();
        pipeline::in_order(batches, workers, |parsed| {
            // A host without a bound refuses no sentence.
            let mut deliver = |(text, answers): (Text, Answers)| {
                each(&text, &Vec::from_iter(answers.sentences().flatten()))
            };
            parsed?.into_iter().try_for_each(&mut deliver)
        })
    }
}
