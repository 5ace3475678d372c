//! `sprig-trainer`.

extern crate alloc;

use alloc::vec::Vec;
use core::fmt::Debug;
use core::num::NonZeroUsize;
use core::ops::Range;

use sprig_core::Model;
use sprig_trainer::{CorpusParser, Parsed, Word};

use crate::Plain;

implements!(CorpusParser: Plain + Copy + Debug);
implements!(Parsed: Plain + Clone + Debug + PartialEq);
implements!(Word: Plain + Clone + Debug + PartialEq);
covariant!(CorpusParser, Parsed, Word);

fn settings<'a>() {
    let _: fn(&'a Model<'a>) -> CorpusParser<'a> = CorpusParser::new;
    let _: fn(CorpusParser<'a>, NonZeroUsize) -> CorpusParser<'a> = CorpusParser::threads;
    let _: fn(CorpusParser<'a>) -> CorpusParser<'a> = CorpusParser::with_confidence;
}

fn parse<Text: AsRef<str> + Send>(
    parser: &CorpusParser,
    texts: impl IntoIterator<Item = Text, IntoIter: Send>,
    each: impl FnMut(&Text, &[Parsed]) -> anyhow::Result<()> + Send,
) -> anyhow::Result<()> {
    parser.parse::<Text>(texts, each)
}

fn parsed<'a>(parsed: Parsed<'a>) -> (Vec<Word<'a>>, Option<f32>) {
    (parsed.words, parsed.confidence)
}

fn word<'a>(word: Word<'a>) -> ([&'a str; 3], Range<usize>, bool, usize, Option<f32>) {
    let Word { form, span, continues_token, tag, head, relation, confidence, .. } = word;
    ([form, tag, relation], span, continues_token, head, confidence)
}
