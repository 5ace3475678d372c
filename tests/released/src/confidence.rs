//! What the `confidence` feature adds to `sprig-core`.

use core::fmt::Debug;

use sprig_core::{Confidence, Model, ParseError, Parser, Tree, Word};

use crate::Plain;

implements!(Confidence: Plain + Copy + Debug + Ord);

fn confidence<'a>() {
    let _: fn(u8) -> Confidence = Confidence::from_percent;
    let _: fn(i32) -> Confidence = Confidence::from_logarithm;
    let _: fn(Confidence) -> i32 = Confidence::logarithm;
    let _: fn(Confidence) -> f32 = Confidence::probability;
    let _: fn(&Model<'a>, usize) -> usize = Model::workspace_size_with_confidence;
    let _: fn(&'a Model<'a>, &'a mut [u8], usize) -> Result<Parser<'a>, ParseError> =
        Parser::with_confidence;
    let _: fn(&Tree<'a>) -> Option<Confidence> = Tree::confidence;
    let _: fn(&Word<'a>) -> Option<Confidence> = Word::confidence;
}
