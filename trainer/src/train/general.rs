//! General text as a parent reads it, which fine-tuning mixes in so that it does not forget.

use anyhow::Result;
use sprig_core::Columns;

use super::DevScores;
use crate::parse::{Input, Options};
use crate::treebank::{self, Sentence};
use crate::{Observer, OwnedModel};

/// Each language's sample: model-written sentences, one a line.
const SAMPLES: [(&str, &str); 1] = [("en", include_str!("../../samples/en.txt"))];

/// One sentence in so many is held out, to measure what is lost.
const HELD_OUT: usize = 16;

/// The parent's trees for its language's sample.
#[derive(Default)]
pub struct General {
    pub trees: Vec<Sentence>,
    held_out: Vec<Sentence>,
}

impl General {
    /// Without a sample of the `language`, it has no trees, and warns of that.
    pub fn label(
        parent: &OwnedModel,
        language: Option<&str>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let Some(&(_, text)) = SAMPLES.iter().find(|sample| Some(sample.0) == language) else {
            let cause = match language {
                Some(language) => format!("no general text ships for the language {language}"),
                None => "the parent states no language (for English, --set language=en)".into(),
            };
            observer.warn(format_args!(
                "{cause}, so the model may forget ordinary text: give some with --text, \
                 and the parent as --teacher"
            ));
            return Ok(Self::default());
        };
        let options =
            Options { text: Some(text.into()), input: Some(Input::Lines), ..Options::default() };
        let mut output = Vec::new();
        parent.parse_with(&options, Columns::ALL, &mut output, observer)?;
        let (mut trees, mut numbers) = (treebank::from_text(&String::from_utf8(output)?)?, 1..);
        let is_held_out = |_: &mut _| numbers.next().is_some_and(|number| number % HELD_OUT == 0);
        let held_out = trees.extract_if(.., is_held_out).collect();
        Ok(Self { trees, held_out })
    }

    /// Notes how far the tuned model has moved from its parent.
    pub fn note_loss(&self, tuned: &OwnedModel, observer: &dyn Observer) -> Result<()> {
        if !self.held_out.is_empty() {
            let kept = DevScores::measure(tuned.model(), &self.held_out, observer)?.las;
            observer.note(format_args!(
                "general text: {:.1}% of held-out words have lost their parent's head or relation",
                100.0 - kept
            ));
        }
        Ok(())
    }
}
