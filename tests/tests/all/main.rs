//! Tests across crates, in one binary so that they are linked once.

#[allow(dead_code, reason = "each topic uses its own few helpers")]
mod support;

mod accuracy;
mod device;
mod interface;
mod model_file;
mod training;
mod eval;
mod get_treebank;
mod parse;
mod treebanks;
mod window;
